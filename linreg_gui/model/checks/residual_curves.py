"""The numbers behind the diagnostic plots."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.numerics.distributions import f_tail
from linreg_gui.model.numerics.normality import normal_quantiles, plotting_positions
from linreg_gui.model.subsample import subsample

_SMOOTHER_ROWS, _SMOOTHER_POINTS, _SMOOTHER_SPAN = 5_000, 41, 0.6
# The degrees of freedom that the smoother spends beyond a straight line's.
_BEND_DF = 2.6
# A bend shows in full at the first p-value, and not at all at the second.
_BEND_P = (0.005, 0.03)
_ENVELOPE_POINTS = 81


@dataclass(frozen=True, eq=False)
class QuantilePlot:
    # The normal quantile of each value, in the order given.
    expected: np.ndarray
    # The line through the quartiles, and a pointwise envelope round it.
    grid: np.ndarray
    line: np.ndarray
    margin: np.ndarray


def trend(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A line that bends only as far as the rows bear out, and that a few wild values cannot drag.

    It is empty for few rows.
    """
    some = subsample(len(x), _SMOOTHER_ROWS)
    x, y = x[some], y[some]
    known = np.isfinite(x) & np.isfinite(y)
    x, y = x[known], y[known]
    if len(x) < 8 or np.ptp(x) == 0:
        return np.empty(0), np.empty(0)
    low, high = np.quantile(y, (0.1, 0.9))
    y = np.clip(y, 2 * low - high, 2 * high - low)
    grid, bent = smoother(x, y)
    along = (x - x.mean()) / np.ptp(x)
    straight = y.mean() + (along @ y) / (along @ along) * (grid - x.mean()) / np.ptp(x)
    off_straight, off_bent = (float(((y - np.interp(x, grid, line)) ** 2).sum()) for line in (straight, bent))
    df = len(x) - 2 - _BEND_DF
    f = (off_straight - off_bent) / _BEND_DF / max(off_bent / df, 1e-300)
    p = max(f_tail(f, _BEND_DF, df), 1e-300) if f > 0 else 1.0
    return grid, straight + (bent - straight) * np.interp(math.log(p), np.log(_BEND_P), (1, 0))


def smoother(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Local linear regression with tricube weights."""
    grid = np.unique(x)
    if len(grid) > _SMOOTHER_POINTS:
        # The nearest real values, so that the curve does not swing about in a gap.
        grid = np.unique(grid[np.searchsorted(grid, np.linspace(grid[0], grid[-1], _SMOOTHER_POINTS))])
    offsets = (x - grid[:, None]) / np.ptp(x)
    distances = np.abs(offsets)
    nearest = int(_SMOOTHER_SPAN * len(x))
    distances /= np.partition(distances, nearest)[:, nearest, None] + 1e-12
    weights = np.maximum(1 - distances * distances * distances, 0)
    weights *= weights * weights
    weights /= weights.sum(axis=1, keepdims=True)
    centre = (weights * offsets).sum(axis=1)
    offsets -= centre[:, None]
    slope = (weights * offsets) @ y / ((weights * offsets * offsets).sum(axis=1) + 1e-9)
    return grid, weights @ y - slope * centre


def quantile_plot(values: np.ndarray, level: float) -> QuantilePlot:
    """`values` must hold at least one number. NaN gets no quantile."""
    n = int(np.count_nonzero(np.isfinite(values)))
    order = np.argsort(values)[:n]
    quantiles = normal_quantiles(plotting_positions(np.arange(n), n))
    expected = np.full(len(values), np.nan)
    expected[order] = quantiles
    low, high = np.quantile(values[order[:: n // 100_000 + 1]], (0.25, 0.75))
    quartile, critical = normal_quantiles(np.array([0.75, (1 + level) / 2]))
    slope = (high - low) / (2 * quartile)
    grid = np.linspace(quantiles[0], quantiles[-1], _ENVELOPE_POINTS)
    below = np.array([math.erfc(-z / math.sqrt(2)) / 2 for z in grid.tolist()])
    density = np.exp(-grid * grid / 2) / math.sqrt(2 * math.pi)
    margin = critical * slope * np.sqrt(below * (1 - below) / n) / density
    return QuantilePlot(expected, grid, (low + high) / 2 + slope * grid, margin)


def cooks_contour(result: Result, distance: float, leverage: np.ndarray) -> np.ndarray:
    """The standardised residual at which a row of each leverage has this Cook's distance."""
    return np.sqrt(distance * result.rank * (1 - leverage) / leverage)


def added_variable(result: Result, j: int) -> tuple[np.ndarray, np.ndarray]:
    """What the other columns leave of column j, and of the target. The slope between them is its estimate."""
    solution = result.solution
    direction = solution.raw_basis[j]
    recipe = solution.basis @ direction / (direction @ direction)
    x = replace(solution, shifted=recipe, y_shift=0.0, exact=None).values(result.design)
    return x, result.residuals + solution.estimate[j] * x
