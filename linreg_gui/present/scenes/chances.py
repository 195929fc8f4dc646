"""What a plot of a chance shows beside its curve: the outcomes, and their share in bins."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.checks.binning import binned, even_cuts, wilson
from linreg_gui.model.fitting.result import Result, Role
from linreg_gui.model.predicting.typical_rows import Feature

from .ties import jitter

# Outcomes stand in strips just beyond 0 and 1, clear of the curve.
_CLEARANCE, _STRIP_HEIGHT = 0.025, 0.07
CHANCE_RANGE = (-0.125, 1.125)


@dataclass(frozen=True, eq=False)
class Shares:
    x: np.ndarray
    share: np.ndarray
    low: np.ndarray
    high: np.ndarray
    group: int | None = None


def point_heights(result: Result, y: np.ndarray) -> np.ndarray:
    """Where `result.points` go. Outcomes of yes and no are spread over two strips."""
    if not result.link.curved:
        return y
    return y + (2 * y - 1) * (_CLEARANCE + _STRIP_HEIGHT * (jitter(~result.points.rows) + 0.5))


def shares_in_bins(
    result: Result,
    x: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray | None,
    each_value: bool = False,
    group: int | None = None,
) -> Shares:
    known = np.isfinite(x + y)
    if not known.all():
        x, y, weights = x[known], y[known], None if weights is None else weights[known]
    if not len(x):
        return Shares(x, x, x, x, group)
    bins = binned(result, x, np.unique(x)[1:] if each_value else even_cuts(x), weights)
    share = bins.mean(y).clip(0, 1)
    return Shares(bins.mean(x), share, *wilson(share, bins.sizes, result.spec.level), group)


def observed_shares(
    result: Result,
    x: np.ndarray,
    group: Feature | None = None,
    lines: Sequence[tuple[np.ndarray, np.ndarray]] = (),
    each_value: bool = False,
) -> tuple[Shares, ...]:
    """Among the fitted rows, for each level of `group` apart. Empty unless the model is of a chance.

    Given the model's `lines`, a share is adjusted to match: it is the line plus the bin's mean residual.
    """
    if not result.link.curved:
        return ()
    x, weights, found = x[result.points.role == Role.TRAIN], result.weights, []
    levels = None if group is None else group.level_positions(result.rows)
    for i in range(len(group.levels)) if group else [None]:
        own = slice(None) if levels is None else levels == i
        y = result.y[own]
        if own_lines := lines[i : i + 1] if i is not None and len(lines) > 1 else lines:
            y = result.residuals[own] + np.mean([np.interp(x[own], *line) for line in own_lines], axis=0)
        found.append(
            shares_in_bins(result, x[own], y, None if weights is None else weights[own], each_value, i)
        )
    return tuple(found)
