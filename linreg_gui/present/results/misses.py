"""How far off the predictions are, as a figure that is true of half of the rows."""

from __future__ import annotations

import numpy as np

from linreg_gui.model.fitting.result import Result, Role
from linreg_gui.model.numerics.medians import median
from linreg_gui.present.formatting.logarithms import relative_change
from linreg_gui.present.formatting.numbers import percent
from linreg_gui.present.formatting.quantities import difference

_ROUNDING = 1e-11


def median_miss(result: Result, role: Role = Role.TRAIN) -> str:
    """In the target's unit or, if it is logged, as a share of the prediction. Empty if there is none."""
    chosen, weights = result.scored_points(role is Role.TEST)
    if not (chosen.any() and result.df_resid) or result.yes_no_target:
        return ""
    gaps = result.points.residual[chosen]
    weights = None if result.frequencies is None else weights
    miss = median(np.abs(gaps), weights)
    # Where most rows are fitted exactly, as levels of one row are, only rounding is left.
    if not result.summary.rss or miss <= _ROUNDING * np.abs(gaps).max():
        return ""
    if base := result.target.log_base:
        return percent(median(np.abs(relative_change(gaps, base)), weights), 2)
    return difference(miss, result.target_column, 3)
