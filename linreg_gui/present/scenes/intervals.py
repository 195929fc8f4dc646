"""Estimates with their intervals, one to a line: a category's means, or each group's effect."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.answers.cases import weights_of, with_sure_rows
from linreg_gui.model.answers.means import Means, level_means, with_sure_levels
from linreg_gui.model.fitting.inference import Estimates
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.axes import Axis, Range, span
from linreg_gui.present.formatting.right_to_left import in_place
from linreg_gui.present.results.natural_changes import levels_test
from linreg_gui.present.tables.answer_tables import differences_table, mean_order, target_value
from linreg_gui.present.tables.fit_tables import ResultTable
from linreg_gui.present.tables.group_effects import tested

from .choosing import FEW_LEVELS
from .scales import target_axis

# Up to this many levels leave room for their differences beneath, and for their values.
MOST_LABELLED = 7
_A_COLUMN = 25


@dataclass(frozen=True, eq=False)
class Intervals:
    """Parallel arrays, from the top line down."""

    axis: Axis
    x_range: Range
    names: tuple[str, ...]
    estimate: np.ndarray
    low: np.ndarray
    high: np.ndarray
    # The estimates in figures, where there is room for them.
    texts: tuple[str, ...] = ()
    raw: np.ndarray | None = None
    # The value for all the rows together, and the value that means no effect.
    overall: float = math.nan
    zero: float = math.nan
    # How many lines to make room for, if it must match a neighbour.
    lines: int = 0
    # Which of the groups' colours each one has, if they do not all have the first.
    colours: tuple[int, ...] = ()
    # What the names are levels of.
    label: str = ""


@dataclass(frozen=True, eq=False)
class MeansScene:
    result: Result
    title: str
    columns: tuple[Intervals, ...]
    caption: str
    differences: ResultTable | None


def means_scene(result: Result, feature: Feature) -> MeansScene:
    means = with_sure_levels(level_means(result, feature), result, feature)
    others = [name for name in result.feature_names if name != feature.name]
    found, order, few = means.adjusted, mean_order(result, feature, means), len(means.levels) <= FEW_LEVELS
    if len(order) > 2 * _A_COLUMN:
        order = _highest_and_lowest(found.estimate)
    raw = means.raw if others else None
    x_range = range_of(found, order, *([] if raw is None else [raw[order]]))
    rows = with_sure_rows(result)
    overall = np.average(result.target_values(result.table, rows), weights=weights_of(result, rows))
    parts = np.array_split(order, 1 if len(order) <= _A_COLUMN else 2)
    columns = tuple(
        Intervals(
            target_axis(result),
            x_range,
            tuple(f"{in_place(means.levels[i])} ({means.n[i]:,})" for i in part),
            found.estimate[part],
            found.ci_low[part],
            found.ci_high[part],
            tuple(target_value(result, value) for value in found.estimate[part])
            if len(order) <= MOST_LABELLED
            else (),
            None if raw is None else raw[part],
            overall,
            lines=len(parts[0]),
            label=feature.name if part is parts[0] else "",
        )
        for part in parts
    )
    title = f"{target_axis(result).name} by {feature.name}"
    paired = differences_table(result, feature) if few and len(feature.levels) > 1 else None
    return MeansScene(result, title, columns, " ".join(_notes(result, feature, means, others)), paired)


def _highest_and_lowest(values: np.ndarray) -> np.ndarray:
    order = np.argsort(-values)[: np.count_nonzero(np.isfinite(values))]
    return order if len(order) <= 2 * _A_COLUMN else np.append(order[:_A_COLUMN], order[-_A_COLUMN:])


def _notes(result: Result, feature: Feature, means: Means, others: list[str]) -> Iterator[str]:
    # The test knows nothing of the levels that were left out for their sure outcome.
    if len(means.levels) == len(feature.levels):
        yield from _whether_they_differ(result, feature)
    if len(means.levels) > 2 * _A_COLUMN:
        yield f"The highest and lowest of {len(means.levels):,} levels."
    if others:
        yield f"Adjusted means are like for like: averaged over the same {listed(others, 3)}."
    yield f"Brackets count the {'rows' if result.counts is None else 'cases'}."
    if result.target.log_base:
        yield "Means of a log are geometric."
    if unknown := [means.levels[i] for i in np.flatnonzero(np.isnan(means.adjusted.estimate))]:
        yield f"The data cannot give an adjusted mean for {listed(unknown, 3)}."


def _whether_they_differ(result: Result, feature: Feature) -> list[str]:
    """One test for all the levels. Two have theirs in the table."""
    test = levels_test(result, feature.name) if len(feature.levels) > 2 else None
    return [tested(result, test, f"levels of {feature.name} differ")] if test else []


def range_of(found: Estimates, shown: np.ndarray, *others: np.ndarray) -> Range:
    """One very wide interval runs off the edge, so as not to squash the rest."""
    values, low, high = found.estimate[shown], found.ci_low[shown], found.ci_high[shown]
    widths = (high - low)[np.isfinite(high - low)]
    reach = 2 * float(np.median(widths)) if len(widths) else 0.0
    return span(
        values, np.maximum(low, values - reach), np.minimum(high, values + reach), *others, margin=0.09
    )


def as_effects(result: Result, found: Estimates, title: str) -> tuple[Estimates, Axis]:
    """Differences as they are spoken of: in percent for a logged target, and in points for a chance."""
    ends = np.array([found.estimate, found.ci_low, found.ci_high])
    if base := result.target.log_base:
        ends, axis = 100 * np.expm1((ends * math.log(base)).clip(max=50)), Axis(title, unit="%")
    elif result.yes_no_target:
        ends, axis = 100 * ends, Axis(f"{title} (points)")
    else:
        axis = target_axis(result).of_gaps(title)
    return replace(found, estimate=ends[0], ci_low=ends[1], ci_high=ends[2]), axis
