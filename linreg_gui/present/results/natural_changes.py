"""For each feature of a model, the changes and the values that are natural to talk about."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.answers.averages import average_move, averages, by_delta_method, most_cases
from linreg_gui.model.answers.features import (
    features_of,
    once_a_fit,
    partners_of,
    reference_value,
    terms_reading,
)
from linreg_gui.model.answers.means import Means, commonest_levels, level_means, with_sure_levels
from linreg_gui.model.fitting.inference import Estimates
from linreg_gui.model.fitting.joint_tests import JointTest, joint_test
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import DAYS_A_YEAR
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Column
from linreg_gui.model.time.order import in_years
from linreg_gui.model.wording import counted, listed
from linreg_gui.present.formatting.quantities import difference, quantity

# With more than this, a category is described by its range, and not level by level.
MANY_LEVELS = 7
_ENOUGH_ROWS, _MOST_LEVELS = 5_000, 400
_OUTLINE_POINTS, _MOSTLY = 21, 0.9
# A logged column is described by a rise of 10%, and not 1%, if its values span this ratio.
_WIDE = 1.3
_NUMERAL = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_PERIODS = {"1 year": DAYS_A_YEAR, "30 days": 30.0, "1 week": 7.0, "1 day": 1.0}
_PERIODS |= {"1 hour": 1 / 24, "1 minute": 1 / 1_440}


@dataclass(frozen=True)
class Change:
    start: float
    end: float
    # Completes "where the feature is …".
    words: str
    # Completes "per …", for a change that means the same from any start.
    per: str = ""
    is_ratio: bool = False

    def from_own(self, values: np.ndarray) -> np.ndarray:
        return values * (self.end / self.start) if self.is_ratio else values + (self.end - self.start)


@dataclass(frozen=True, eq=False)
class FeatureChanges:
    """Values are in the terms of `feature.column.values`."""

    feature: Feature
    # The column as the table has it, with its unit.
    column: Column
    # The median, or the reference level.
    baseline: float
    # The levels, or a low and a high value. Of very many levels, the commonest.
    settings: tuple[float, ...]
    discrete: bool = True
    changes: tuple[Change, ...] = ()

    def spell(self, value: float) -> str:
        if not self.feature.column.is_category:
            return quantity(value, self.column, 10)
        return self.spell_level(self.feature.column.levels[int(value)])

    def spell_level(self, level: str) -> str:
        # Numbers used as a category keep their unit.
        return (
            quantity(float(level), self.column, 10)
            if self.column.unit and _NUMERAL.fullmatch(level)
            else level
        )

    def quote(self, value: float) -> str:
        """For a sentence, in which a level such as "not" or "very" would read as one of its words."""
        return f"“{self.spell(value)}”" if self.column.is_category else self.spell(value)

    def between(self, start: float, end: float) -> Change:
        return Change(start, end, f"{self.quote(end)} rather than {self.quote(start)}")


@once_a_fit
def natural_changes(result: Result, progress: Progress = unwatched) -> dict[str, FeatureChanges]:
    features, changes = features_of(result), {}
    for i, (name, feature) in enumerate(features.items()):
        progress(i / len(features) / 2)
        changes[name] = _of_levels(result, feature) if feature.levels else _of_number(result, feature)
    return changes


def _of_levels(result: Result, feature: Feature) -> FeatureChanges:
    levels = commonest_levels(result, feature, min(_MOST_LEVELS, max(2, most_cases(result) // 16)))
    values = dict.fromkeys((reference_value(result, feature), *(feature.levels[level] for level in levels)))
    return _discrete(result, feature, tuple(values))


def _discrete(result: Result, feature: Feature, values: tuple[float, ...]) -> FeatureChanges:
    found = FeatureChanges(feature, result.table[feature.name], values[0], values)
    return replace(found, changes=tuple(found.between(values[0], value) for value in values[1:]))


def _of_number(result: Result, feature: Feature) -> FeatureChanges:
    column = feature.column
    values = np.sort(column.values[result.rows[subsample(result.n_used, _ENOUGH_ROWS)]])
    if np.count_nonzero(np.diff(values)) <= 1:
        # The subsample may have missed a rare value.
        values = np.sort(column.values[result.design.rows])
    if np.count_nonzero(np.diff(values)) <= 1:
        return _discrete(result, feature, tuple(dict.fromkeys((feature.low, feature.high))))

    low, baseline, high = (float(values[int(share * (len(values) - 1))]) for share in (0.2, 0.5, 0.8))
    if low == high:
        low, high = float(values[0]), float(values[-1])
    # A law is 0 or 1 in all but the year that it came in.
    whole = np.mean(values == np.round(values)) >= _MOSTLY and values[-1] - values[0] >= 1
    size, amount = _stride(column, (high - low) / 1.7, bool(whole), np.diff(np.unique(values)).min())
    low, baseline, high = (
        _rounded(value, min(size, (high - low) / 4), values) for value in (low, baseline, high)
    )
    found = FeatureChanges(feature, column, baseline, (low, high), False)
    step = _constant_step(result, column, baseline, size, amount, is_wide=values[-1] >= _WIDE * values[0])
    return replace(found, changes=(step,) if step else _steps_along_curve(result, found, size, values))


def _constant_step(
    result: Result, column: Column, start: float, size: float, amount: str, is_wide: bool
) -> Change | None:
    """The change that has one effect from any start, if the model is straight in the column or its log."""
    terms, plain = [entry.term for entry in terms_reading(result, [column.name])], Expr.column(column.name)
    uses = [[variable for variable in term if column.name in variable.columns] for term in terms]
    # A column times a function of itself is a curve, however plain each factor is.
    if any(len(each) > 1 for each in uses):
        return None
    variables = {variable for (variable,) in uses}
    if variables <= {plain, plain.through("years")}:
        words = f"{amount} {'later' if column.is_date or _is_year(column) else 'higher'}"
        per = "unit" if amount == "1" else amount.removeprefix("1 ").replace("percentage ", "")
        return Change(start, start + size, words, per)
    if all(variable.is_sum_of_logs for variable in variables):
        rise = 10 if is_wide else 1
        words = f"{1 + rise / 100} times as high" if column.percent_sign else f"{rise}% higher"
        return Change(start, start * (1 + rise / 100), words, f"{rise}% more", True)
    return None


def _steps_along_curve(
    result: Result, found: FeatureChanges, size: float, values: np.ndarray
) -> tuple[Change, ...]:
    if found.column.is_date or _is_year(found.column):
        # Along a curve in time, people ask how far it has come, and where it is going now.
        first, last = found.feature.low, found.feature.high
        starts = dict.fromkeys((first, max(first, last - (round(size) or size))))
        return tuple(found.between(start, last) for start in starts)
    (low, high), size = found.settings, round(size) if size > 1 else size
    starts = dict.fromkeys((low, high if high + size <= values[-1] else max(low, high - size)))
    steps = (found.between(start, start + size) for start in starts)
    return (*_from_bottom_to_top(result, found, size, values), *steps)


def outline(result: Result, column: Column) -> tuple[np.ndarray, np.ndarray]:
    """Values across the bulk of the data, and the average prediction at each."""
    ends = np.quantile(column.values[result.design.rows], (0.025, 0.975))
    grid = np.linspace(ends[0], ends[1], min(_OUTLINE_POINTS, most_cases(result)))
    return grid, averages(result, {column.name: grid}).value


def _from_bottom_to_top(
    result: Result, feature: FeatureChanges, grain: float, values: np.ndarray
) -> list[Change]:
    """Of a curve that turns, people ask where it peaks and by how much. Any other gets no such change."""
    if partners_of(result, feature.column.name):
        # Where it turns depends on them.
        return []
    grid, height = outline(result, feature.column)
    ends = {i: _rounded(_vertex(grid, height, i), grain, values) for i in (height.argmin(), height.argmax())}
    turns = [feature.spell(value) for i, value in ends.items() if 0 < i < len(grid) - 1]
    # Both ends fall on one value where the curve has a gap, or a spike too narrow to name.
    if not turns or len(set(ends.values())) == 1:
        return []
    change = feature.between(*ends.values())
    return [replace(change, words=f"{change.words} (the curve turns near {listed(turns)})")]


def _vertex(grid: np.ndarray, height: np.ndarray, i: np.intp) -> float:
    """A turn lies between the points of the grid, where the parabola through the nearest three has it."""
    if not 0 < i < len(grid) - 1 or not np.isfinite(near := height[i - 1 : i + 2]).all():
        return float(grid[i])
    rise, fall = np.diff(near)
    return float(grid[i] + (grid[1] - grid[0]) * (rise + fall) / (2 * (rise - fall)))


def measure(
    result: Result, name: str, changes: Sequence[Change], given: Mapping[str, np.ndarray] | None = None
) -> Estimates:
    """What each change of a feature does to the average prediction. `given` has a value for each change."""
    if result.link.curved and changes[0].per:
        # The same step changes a chance most near a half, so it is taken from where each row stands.
        each = ({other: values[i] for other, values in (given or {}).items()} for i in range(len(changes)))
        moves = (average_move(result, name, c.from_own, own) for c, own in zip(changes, each, strict=True))
        return _with_doubt_of_its_coefficient(result, name, stacked(move.estimates() for move in moves))
    settings = {other: np.tile(values, 2) for other, values in (given or {}).items()}
    settings[name] = np.array([change.start for change in changes] + [change.end for change in changes])
    return averages(result, settings).differences(slice(len(changes), None), slice(len(changes))).estimates()


def _with_doubt_of_its_coefficient(result: Result, name: str, moves: Estimates) -> Estimates:
    """A step that takes every chance to 0 or 1 would look certain, even if its coefficient may be nothing."""
    entry, *others = terms_reading(result, [name])
    z = abs(result.coefficients.t[entry.positions.start])
    if others or not z < result.critical_t < abs(moves.t[0]):
        return moves
    return by_delta_method(result, moves.estimate, np.abs(moves.estimate) / z, are_differences=True)


@dataclass(frozen=True)
class Extremes:
    """The highest and the lowest of a category's levels, like for like."""

    means: Means
    # Their positions among its levels.
    high: int
    low: int
    # The change from one to the other. There is none to measure if a logistic fit left either out as sure.
    changes: tuple[Change, ...]
    gap: float
    # Whether the gap is more than chance would give the furthest of so many pairs.
    is_clear: bool


def extremes(result: Result, feature: FeatureChanges) -> Extremes | None:
    levels = feature.feature.levels
    means = with_sure_levels(level_means(result, feature.feature), result, feature.feature)
    if len(ranked := means.ranked) < 2:
        return None
    high, low, values = int(ranked[0]), int(ranked[-1]), means.adjusted.estimate
    changes: tuple[Change, ...] = ()
    if sure := [i for i in (low, high) if means.levels[i] not in levels]:
        # How often so many rows would all have that outcome, at the fitted rows' chance of it.
        usual = np.average(result.y, weights=result.weights)
        p = ((1 - np.abs(values[sure] - usual)) ** means.n[sure]).min() * len(ranked)
    else:
        changes = (feature.between(levels[means.levels[low]], levels[means.levels[high]]),)
        p = measure(result, feature.column.name, changes).p[0] * math.comb(len(ranked), 2)
    return Extremes(
        means, high, low, changes, float(values[high] - values[low]), not p > 1 - result.spec.level
    )


def ends_in_a_sure_level(result: Result, feature: FeatureChanges) -> bool:
    """A level with one outcome has no coefficient, yet may be all that sets the levels apart."""
    if result.row_selection.separated is None or not feature.feature.levels:
        return False
    return (ends := extremes(result, feature)) is not None and not ends.changes


def levels_test(result: Result, name: str) -> JointTest | None:
    """Of whether a category matters at all. An absorbed crowd would be too slow to test."""
    if result.coding.absorbed:
        return None
    test = joint_test(result, [entry.term for entry in terms_reading(result, [name])])
    return test if math.isfinite(test.p) else None


def stacked(parts: Iterable[Estimates]) -> Estimates:
    return Estimates(*np.hstack([list(vars(part).values()) for part in parts]))


def _stride(column: Column, spread: float, whole: bool, gap: float) -> tuple[float, str]:
    """A round change that is neither lost in the data's range nor beyond it, and its name."""
    if column.is_date:
        # Quarterly figures are never 30 days apart.
        names = [name for name, days in _PERIODS.items() if days >= _MOSTLY * min(gap, DAYS_A_YEAR)]
        name = next((name for name in names if _PERIODS[name] <= 2 * spread), names[-1])
        return _PERIODS[name], name
    size = 1.0 if spread < 50 and (whole or spread >= 0.5) else 10.0 ** math.floor(math.log10(spread))
    return size, counted(int(size), "year") if size >= 1 and _is_year(column) else difference(size, column)


def _is_year(column: Column) -> bool:
    return in_years(column) and any(word in column.name.lower() for word in ("year", "yyyy", "time"))


def _rounded(value: float, grain: float, ordered: np.ndarray) -> float:
    """A round number near `value` that is still inside the data."""
    nearby = (round(value, finer - math.floor(math.log10(grain))) for finer in range(3))
    return next((near for near in nearby if ordered[0] <= near <= ordered[-1]), value)
