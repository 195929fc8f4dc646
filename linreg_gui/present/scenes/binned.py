"""The diagnostic plots of a chance. A single row's residual says little there, so they show bins of rows."""

from __future__ import annotations

import numpy as np

from linreg_gui.model.checks.binning import binned, equal_cuts
from linreg_gui.model.checks.calls import scored_rows
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.numerics.distributions import t_critical
from linreg_gui.present.formatting.axes import Axis, span
from linreg_gui.present.formatting.numbers import percent

from .chances import shares_in_bins
from .cloud import NO_POINTS, Cloud
from .figure import Figure, about_zero

_HALF_LEVEL = 0.4


def binned_residuals(result: Result, axis: Axis, x: np.ndarray) -> Figure:
    """`x` runs parallel to the fitted rows."""
    bins = binned(result, x, np.arange(1, len(axis.levels)) if axis.levels else equal_cuts(x), result.weights)
    along, gaps, level = bins.mean(x), 100 * bins.mean(result.residuals), result.spec.level
    reach = (
        100 * t_critical(level, np.inf) * np.sqrt(bins.mean(result.fitted * (1 - result.fitted)) / bins.sizes)
    )
    outside = f"{np.count_nonzero(np.abs(gaps) > reach):,} of {len(gaps):,}"
    caption = (
        f"Each point is a bin of rows, and {outside} lie outside the band. A good fit leaves about "
        f"{percent(1 - level)} there, and no long run on one side of zero."
    )
    edges, limits, x_range = along, reach, span(along)
    if axis.levels:
        edges, limits = np.add.outer(along, [-_HALF_LEVEL, _HALF_LEVEL]).ravel(), reach.repeat(2)
        x_range = (-0.6, len(axis.levels) - 0.4)
    return Figure(
        axis,
        Axis("Observed less fitted, in points"),
        Cloud(along, gaps),
        x_range,
        about_zero(gaps, reach),
        caption,
        band=(f"{percent(level)} by chance", edges, -limits, limits),
    )


def calibration(result: Result, axis: Axis) -> Figure:
    scored = scored_rows(result)
    shares = shares_in_bins(result, scored.chances, scored.outcomes, scored.weights)
    ends = span(shares.x, shares.low, shares.high)
    return Figure(
        axis,
        Axis("Observed share", is_share=True),
        NO_POINTS,
        ends,
        ends,
        f"Of the {'held-out' if scored.held_out else 'fitted'} rows given a chance of 30%, about 30% should "
        "happen. Chances that can be taken at their word follow the diagonal.",
        level=None,
        guide=("As predicted", (np.array([0.0, 1.0]), np.array([0.0, 1.0]))),
        shares=(f"Share in a bin, with its {percent(result.spec.level)} interval", shares),
    )
