"""Is a bend left in the residuals?"""

from __future__ import annotations

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.numerics.distributions import f_tail

from .finding import Finding
from .residual_tests import ADDS_NOTHING, fitted_values_vary
from .trials import numeric_effects

SHARE = 0.02


def bend(result: Result) -> Finding:
    """The share of the leftover variation that one more power of a feature, or of the fit, would explain."""
    residuals = result.weighted_residuals
    df, rss = result.df_resid - 1, float(residuals @ residuals)
    places: list[tuple[Expr | None, np.ndarray]] = [
        (v, result.design.values[v]) for v in numeric_effects(result) if not v.whole_power
    ]
    if len(result.feature_names) > 1 and fitted_values_vary(result):
        places.append((None, result.linear))
    if not places or df < 1 or rss == 0:
        return Finding()
    centres = np.array([[values.mean()] for _, values in places])
    scales = np.array([[values.std() or 1.0] for _, values in places])

    def powers(part: slice) -> np.ndarray:
        z = (np.array([values[part] for _, values in places]) - centres) / scales
        square = z * z
        return np.vstack([square, square * z])

    sums: np.ndarray = np.zeros((6, 2 * len(places)))
    for part, rest, whole in result.unexplained(powers):
        e, square = residuals[part], rest * rest
        cubed, fourth = (square * rest) @ e, np.einsum("ij,ij->i", square, square)
        sums += (whole, square.sum(axis=1), rest @ e, square @ (e * e), cubed, fourth)
    new = np.flatnonzero(sums[1] > 1e4 * ADDS_NOTHING * sums[0])
    if not len(new):
        return Finding()
    _, left, along, scatter, cubed, fourth = sums[:, new]
    slope = along / left
    share: np.ndarray = np.minimum(slope * along / rss, 1.0)
    # The larger of the classical and the robust variance, so that a fan does not pass for a bend.
    variance = np.maximum(left * rss * (1 - share) / df, scatter - 2 * slope * cubed + slope**2 * fourth)
    f = along**2 / np.maximum(variance, ADDS_NOTHING * left * rss / df)
    # Most of the variation in a yes or no is luck, which no curve can explain.
    least = SHARE if result.has_squares else SHARE / 4
    found = []
    for i in np.flatnonzero((share >= least) | (share == share.max())).tolist():
        p = min(1.0, f_tail(float(f[i]), 1, df) * len(new))
        found.append(Finding(float(share[i]), least, p, places[new[i] % len(places)][0]))
    # A feature is the more useful culprit, unless the fit as a whole bends far more.
    return max(found, key=lambda s: (s.serious, s.suggestive, s.size * (1 if s.variable else 0.5)))
