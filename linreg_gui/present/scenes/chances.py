"""What a plot of a chance shows beside its curve: the outcomes, and their share in bins."""

from __future__ import annotations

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
    """Where `result.points` go. An outcome cannot be adjusted, so for a chance `y` is not used."""
    if not result.link.curved:
        return y
    actual = result.points.actual
    return actual + (2 * actual - 1) * (_CLEARANCE + _STRIP_HEIGHT * (jitter(~result.points.rows) + 0.5))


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
    result: Result, x: np.ndarray, y: np.ndarray, group: Feature | None = None, each_value: bool = False
) -> tuple[Shares, ...]:
    """Among the fitted rows, for each level of `group` apart. Empty unless the model is of a chance."""
    if not result.link.curved:
        return ()
    fitted, weights = result.points.role == Role.TRAIN, result.weights
    x, y = x[fitted], y[fitted]
    if group is None:
        return (shares_in_bins(result, x, y, weights, each_value),)
    levels = group.level_positions(result.rows)
    members = [levels == i for i in range(len(group.levels))]
    return tuple(
        shares_in_bins(result, x[own], y[own], None if weights is None else weights[own], each_value, i)
        for i, own in enumerate(members)
    )
