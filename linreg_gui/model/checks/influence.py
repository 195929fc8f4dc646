"""Does any row lie far off the fit, or steer it?

Outliers can hide each other by pulling the fit their way, so distances come from a high-breakdown fit.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.design.cross_products import combined
from linreg_gui.model.fitting.covariance import FULL_LEVERAGE
from linreg_gui.model.fitting.fit import refit
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.numerics.distributions import t_critical
from linreg_gui.model.numerics.high_breakdown import mm_fit
from linreg_gui.model.subsample import subsample

from .diagnostics import Diagnostics
from .finding import CHANCE

# In standard deviations of the ordinary rows.
_SUSPECT, _WILD = 3.0, 6.0
# Rows stand apart if they are this many times as far off as the next, and far apart past the second.
_GAP, _WIDE_GAP = 1.4, 3.0
_MOST_SUSPECTS, _MOST_NAMED, _MOST_AXES = 2_000, 10, 100
_DECIDING_LEVERAGE = 0.95
# A fit that moves by under two standard errors stays within its own intervals.
_HARMLESS_PULL = 2.0**2


@dataclass(frozen=True, eq=False)
class Influence:
    """Rows are positions among the fitted rows, worst first."""

    # Every row that is worth a look.
    named: np.ndarray
    # Those of them that stand apart from all the rest, as slips do and the end of a long tail does not.
    apart: np.ndarray
    # Rows that are the whole of a level, and so decide its effect and nothing else.
    lone: np.ndarray
    largest_cook: float
    # Whether some row steers the fit by itself, and whether some are many times as far off as the rest.
    steered: bool = False
    gross: bool = False
    # Whether they are neither wild nor able to move the fit much beyond its own error.
    harmless: bool = False


def influential_rows(diagnostics: Diagnostics) -> Influence:
    result, n = diagnostics.result, diagnostics.result.n_used
    cooks = _sizes(diagnostics.cooks)
    lone = _lone_in_level(result)
    deciding = (result.leverage > _DECIDING_LEVERAGE) & ~lone
    deciding &= result.leverage > min(FULL_LEVERAGE, 4 * result.rank / n)
    far = apart = np.zeros(0, np.intp)
    gross = harmless = False
    if result.yes_no_target:
        # A rare outcome is always far from its chance, and is no outlier.
        steering = cooks >= max(0.5, 20 / n)
    else:
        steering = cooks >= min(1, max(0.25, 20 / n))
        if steering.any():
            steering &= _sizes(diagnostics.rstudent) >= np.where(cooks >= 1, 2, 2.5)
        resistant, pull = _resistant_distances(_without_frequencies(diagnostics))
        far, apart = _outliers(result, resistant, pull, bool(steering.any()))
        gross = (
            len(apart) > 0 and np.median(resistant[apart]) >= _WIDE_GAP * np.delete(resistant, apart).max()
        )
        harmless = bool(resistant.max() < _WILD and pull < _HARMLESS_PULL)
        # A sound row seems to steer a fit that outliers have pulled away from it.
        steering &= resistant >= 2 if len(far) else True
    first = np.flatnonzero(deciding | steering)
    first = first[np.argsort(-np.where(deciding[first], np.inf, cooks[first]), kind="stable")]
    named = np.array(list(dict.fromkeys([*apart.tolist(), *first.tolist(), *far.tolist()])), np.intp)
    return Influence(
        named,
        apart,
        np.flatnonzero(lone),
        float(cooks.max()),
        bool(deciding.any() or cooks.max() >= 0.5),
        gross,
        harmless,
    )


def _sizes(values: np.ndarray) -> np.ndarray:
    """Absolute values, with 0 for the undefined and the largest float for the infinite."""
    sizes = np.abs(values)
    return sizes if np.isfinite(sizes).all() else np.nan_to_num(sizes)


def _lone_in_level(result: Result) -> np.ndarray:
    lone = np.zeros(result.n_used, dtype=bool)
    if result.leverage.max() > FULL_LEVERAGE:
        for entry in result.coding.terms:
            if entry.skipped:
                codes = np.ravel_multi_index(
                    [result.design.values[v] for v in entry.skipped],
                    [len(result.coding.levels[v]) for v in entry.skipped],
                )
                # A level with a slope of its own needs two rows.
                lone |= np.bincount(codes)[codes] <= len(entry.term) - len(entry.skipped) + 1
    return lone & (result.leverage > FULL_LEVERAGE)


def _outliers(
    result: Result, distance: np.ndarray, pull: float, steered: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The far rows, farthest first, and those of them that stand apart. Neither, for a mere long tail."""
    n, df = result.n_used, result.df_resid
    critical = t_critical(1 - CHANCE / n, df - 1)
    top = np.flatnonzero(distance >= 2)
    top = top[np.argsort(-distance[top])[: _MOST_SUSPECTS + 1]]
    ranked = np.append(distance[top], 2.0)
    gaps = np.where(ranked[:-1] >= critical, ranked[:-1] / ranked[1:], 0)[: min(n // 3, _MOST_SUSPECTS)]
    # What stays behind the gap has to be ordinary, unless the gap is wide.
    clear = (gaps >= _GAP) & (ranked[1 : len(gaps) + 1] < 1.25 * critical)
    wide = gaps >= _WIDE_GAP
    cuts = np.flatnonzero(wide if wide.any() else clear)
    apart = top[: cuts[-1] + 1 if len(cuts) else 0]
    matters = ranked[0] >= critical and (pull >= 1 if n <= 200 else len(apart) and pull >= 0.1)
    if not (steered or matters or (len(apart) and ranked[0] >= _WILD)):
        return top[:0], top[:0]
    beyond = top[distance[top] >= max(_SUSPECT, 0.75 * critical if n > 200 else 0)]
    # Beside a far larger slip, the others are best judged once it is mended.
    return apart if wide.any() else beyond[: max(len(apart), _MOST_NAMED)], apart


def _without_frequencies(diagnostics: Diagnostics) -> Diagnostics:
    """A row lies no further off for standing for more cases."""
    result = diagnostics.result
    if result.frequencies is None:
        return diagnostics
    return Diagnostics(refit(replace(result, spec=replace(result.spec, weights=None))))


def _resistant_distances(diagnostics: Diagnostics) -> tuple[np.ndarray, float]:
    """Each row's distance from the fit to the ordinary rows, and how far the others move that fit.

    Both are in standard errors of that fit, the second squared.
    """
    result = diagnostics.result
    residuals, solution = result.weighted_residuals, result.solution
    root = 1.0 if result.weights is None else np.sqrt(result.weights)

    def axes(at: np.ndarray) -> np.ndarray:
        return np.hstack([block[:-1] for _, block in result.weighted_blocks(at)]).T

    def less(change: np.ndarray) -> np.ndarray:
        moved = combined(result.design, solution.shift, solution.basis @ change)
        moved *= root
        return np.subtract(residuals, moved, out=moved)

    def unchanged() -> tuple[np.ndarray, float]:
        studentised = _sizes(diagnostics.rstudent)
        # A row without which the fit would be exact is endlessly far off.
        with np.errstate(over="ignore"):
            return studentised, float(np.max(studentised * np.sqrt(result.leverage)) ** 2)

    width = solution.basis.shape[1]
    if solution.absorbed:
        studentised, pull = unchanged()
        # A wild row drags its level's mean, which puts the level's other rows far off too.
        codes, far = solution.absorbed.codes, np.flatnonzero(studentised > _SUSPECT)
        worst = np.zeros(codes.max() + 1)
        np.maximum.at(worst, codes[far], studentised[far])
        return np.where(2 * studentised < worst[codes], 0, studentised), pull
    if width > _MOST_AXES or result.df_resid < max(10, width):
        return unchanged()
    some = np.arange(result.n_used)[subsample(result.n_used, max(500, 10 * width))]
    change, scale = mm_fit(axes(some), residuals[some])
    off = np.abs(less(change))
    # Where most rows fit exactly, as tied values may, the scale says nothing about the rest.
    suspects = np.flatnonzero(off > _SUSPECT * scale) if scale > 1e-9 * result.summary.sigma else some[:0]
    suspects = suspects[np.argsort(-off[suspects])[:_MOST_SUSPECTS]]
    df = result.df_resid - len(suspects)
    if not len(suspects) or df < 5:
        return unchanged()
    own = axes(suspects)
    rest = np.eye(width) - own.T @ own
    if np.linalg.eigvalsh(rest)[0] < 1e-12:
        return unchanged()
    change = -np.linalg.solve(rest, own.T @ residuals[suspects])
    left = less(change)
    ordinary = np.delete(left, suspects)
    sigma = math.sqrt(ordinary @ ordinary / df) or math.nan
    variances = np.maximum(1 - result.leverage, 1 - FULL_LEVERAGE)
    variances[suspects] = 1 + np.einsum("ij,ji->i", own, np.linalg.solve(rest, own.T))
    return _sizes(left / sigma / np.sqrt(variances)), float(change @ rest @ change) / sigma**2
