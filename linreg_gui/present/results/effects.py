"""One sentence an effect, in the data's own units.

Each is the difference between two averaged predictions, so the same code is right for
logs, curves, categories and interactions, under any kind of standard error.
"""

from __future__ import annotations

import itertools
import math
import re
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.answers.averages import most_cases
from linreg_gui.model.answers.features import estimated_features, partners_of
from linreg_gui.model.answers.importance import importance
from linreg_gui.model.answers.means import Means
from linreg_gui.model.checks.serial import residuals_wander
from linreg_gui.model.fitting.inference import Estimates
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import named_like_block
from linreg_gui.model.predicting.series import forecasting_aids, own_past
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.table import Column
from linreg_gui.model.teaching.line_loss import is_straight
from linreg_gui.model.time.order import time_order
from linreg_gui.model.wording import counted, listed, set_off
from linreg_gui.present.formatting.family_words import words_for
from linreg_gui.present.formatting.logarithms import relative_change, signed_change, times
from linreg_gui.present.formatting.numbers import UNDEFINED, percent
from linreg_gui.present.formatting.quantities import difference, points, signed

from .flipped_signs import flip_remarks
from .natural_changes import (
    MANY_LEVELS,
    Change,
    FeatureChanges,
    ends_in_a_sure_level,
    extremes,
    measure,
    natural_changes,
)

MOST_A_FEATURE = 6
BY_CHANCE = " Chance alone could give that gap."
ONE_STEP = "With the past held fixed, an effect is only its first step: more follows in later periods."
_MOST_CANDIDATES = 400
_CLEAR_T = 2
_SLOPE_DIGITS = 4


@dataclass(frozen=True)
class Sentence:
    feature: str
    before: str
    # The part of the text that gives the size of the effect, for emphasis. Empty in a closing remark.
    size: str = ""
    after: str = ""

    @property
    def parts(self) -> tuple[str, str, str]:
        return self.before, self.size, self.after

    @property
    def text(self) -> str:
        return "".join(self.parts)


@dataclass(frozen=True)
class _Comparison:
    feature: str
    change: Change
    # The values of the features that the effect depends on.
    given: dict[str, float]


def effect_sentences(
    result: Result, progress: Progress = unwatched, focus: str | None = None, most: int | None = None
) -> list[Sentence]:
    """Of the `most` first features: the focus, then the others by importance, and any controls last."""
    names, sentences = list(importance(result, progress).features), []
    last, past = controls(result), own_past(result)
    names.sort(key=lambda name: (name != focus, name in last))
    for i, name in enumerate(names[:most]):
        progress((1 + i / len(names)) / 2)
        sentences += (own := feature_sentences(result, name))
        if own and past and name not in past:
            sentences.append(Sentence(name, ONE_STEP))
    return sentences


def controls(result: Result) -> list[str]:
    """Blocks, a panel's groups and periods, a year's parts and a forecast's aids: none is the point."""
    names = result.feature_names
    order = time_order(result.table) if result.coding.levels and len(names) > 1 else None
    found = [column.name for column in (order.panel, order.part) if column] if order else []
    if order and order.panel and order.panel.name in names:
        found += [order.time.name for v in result.coding.levels if v.columns == (order.time.name,)]
    return found + forecasting_aids(result) + [name for name in names if named_like_block(result.table[name])]


def feature_sentences(result: Result, name: str, say_held: bool = True) -> list[Sentence]:
    feature, others = natural_changes(result)[name], [x for x in estimated_features(result) if x != name]
    if len(feature.feature.levels) > MANY_LEVELS:
        return _range(result, feature, others)
    sentences = _compared(result, name, others if say_held else [])
    flip = flip_remarks(result).get(name) if sentences else None
    if ends_in_a_sure_level(result, feature):
        sentences = [*_range(result, feature, others), *sentences]
    return [*sentences, Sentence(name, flip)] if flip else sentences


def _compared(result: Result, name: str, others: list[str]) -> list[Sentence]:
    features = natural_changes(result)
    if not (comparisons := _comparisons(result, features, name)):
        return []
    given = {other: np.array([c.given[other] for c in comparisons]) for other in comparisons[0].given}
    found = measure(result, name, [comparison.change for comparison in comparisons], given)
    held = [other for other in others if other not in given]
    shown = _worth_saying(found, bool(given), features[name].discrete)
    sentences, last = [], None
    for i in shown:
        figures, again = (found.estimate[i], found.ci_low[i], found.ci_high[i]), comparisons[i].change == last
        sentences.append(_worded(result, features, comparisons[i], figures, [] if again else held, again))
        last = comparisons[i].change
    if (count := int(np.isfinite(found.estimate).sum())) > len(shown):
        remark = f"Those are the clearest {len(shown)} of {counted(count, 'comparison')} for {name}."
        sentences.append(Sentence(name, f"{remark} Among so many, some stand out by chance."))
    return sentences


def _worth_saying(found: Estimates, has_partners: bool, of_levels: bool) -> list[int]:
    """The comparisons that can be estimated, the clearest first unless their own order tells more."""
    every, clarity = np.flatnonzero(np.isfinite(found.estimate)).tolist(), np.nan_to_num(np.abs(found.t))
    # The first sentence may be the only one read, and must not say "no different" of a feature that matters.
    starts_unclear = every and found.ci_low[every[0]] < 0 < found.ci_high[every[0]]
    stands_out = not has_partners and (of_levels or starts_unclear) and clarity.max() > _CLEAR_T
    if len(every) > MOST_A_FEATURE or stands_out:
        every.sort(key=lambda i: (-clarity[i], -abs(found.estimate[i])))
    return every[:MOST_A_FEATURE]


def _range(result: Result, feature: FeatureChanges, others: list[str]) -> list[Sentence]:
    """It has no interval, which would not allow for the two levels being picked as the extremes."""
    if (ends := extremes(result, feature)) is None:
        return []
    means, name, size = ends.means, feature.column.name, effect_size(result, ends.gap)
    high, low = (f"“{means.levels[i]}” ({counted(int(means.n[i]), 'row')})" for i in (ends.high, ends.low))
    text = f"Where {set_off(name)} is {high} rather than {low}, {_outcome(result)} "
    rest = f"{_held_fixed(others)}. Those are the extremes of its {len(means.levels):,} levels"
    rest += f"{passed_over(means)}."
    return [Sentence(name, text, size, rest if ends.is_clear else rest + BY_CHANCE)]


def passed_over(means: Means) -> str:
    """Said of the levels that are too rare to rank, or cannot be compared."""
    count = len(means.levels) - len(means.ranked)
    return f", leaving out {count:,} with too few rows" if count else ""


def _outcome(result: Result) -> str:
    """Such as "price is typically"."""
    target = result.target
    name = f"“{result.event.label}”" if result.event else set_off(target.unlogged.label)
    name = words_for(result).outcome.format(name) if result.yes_no_target else name
    return f"{name} is {'typically' if target.log_base else 'on average'}"


def _held_fixed(names: list[str]) -> str:
    which = listed(names, spell=set_off) if len(names) <= 2 else "the other features"
    return f", with {which} held fixed" if names else ""


def _comparisons(result: Result, features: dict[str, FeatureChanges], name: str) -> list[_Comparison]:
    changes, partners = features[name].changes, [features[other] for other in partners_of(result, name)]
    # Numeric partners are shown low and high only where that stays a short list.
    brief = len(partners) > 1 or len(changes) > 1
    settings = [(p.baseline,) if brief and not p.discrete else p.settings for p in partners]
    pairs = ((values, change) for change in changes for values in itertools.product(*settings))
    return [
        _Comparison(name, change, {p.column.name: value for p, value in zip(partners, values, strict=True)})
        for values, change in itertools.islice(pairs, min(_MOST_CANDIDATES, most_cases(result) // 2))
    ]


def _target_column(result: Result) -> Column | None:
    """The target without its log, if that is simply a column."""
    return None if result.event else result.plain_column(result.target.unlogged)


def _amount(result: Result, value: float, digits: int) -> str:
    base = result.target.log_base
    if result.event:
        return points(abs(value), digits, words_for(result).point)
    if base is None:
        return difference(abs(value), _target_column(result), digits)
    return times(value, base, digits) or percent(abs(relative_change(value, base)), digits)


def _direction(result: Result, value: float) -> str:
    if (base := result.target.log_base) and times(value, base):
        return "as high"
    column = _target_column(result)
    up, down = ("later", "earlier") if column and column.is_date else words_for(result).directions
    return up if value > 0 else down


def effect_size(result: Result, value: float, digits: int = 3) -> str:
    """A difference in the target, such as "$1,200 higher", "3.1% lower" or "25 times as high"."""
    return f"{_amount(result, value, digits)} {_direction(result, value)}"


def signed_size(result: Result, value: float, digits: int = 3) -> str:
    """A difference in the target in brief, such as "+$1,200" or "−3.1%"."""
    if not math.isfinite(value):
        return UNDEFINED
    base = result.target.log_base
    return signed_change(value, base, digits) if base else signed(value, _amount(result, value, digits))


def _worded(
    result: Result,
    features: dict[str, FeatureChanges],
    comparison: _Comparison,
    figures: tuple[float, float, float],
    held: list[str],
    again: bool,
) -> Sentence:
    """`again` where the sentence before was about the same change, at other values of its partners."""
    before = "It is " if again else f"{_where(comparison)}, {_outcome(result)} "
    given = [f"{set_off(name)} is {features[name].quote(value)}" for name, value in comparison.given.items()]
    when = f" when {listed(given)}" if given else ""
    size, ends = _size_and_interval(result, *figures)
    after = f"{when}{ends}{_held_fixed(held)}.{_extrapolation(result, features, comparison)}"
    return Sentence(comparison.feature, before, size, after)


def _where(comparison: _Comparison) -> str:
    name, change = comparison.feature, comparison.change
    # Not "Where year is 1 year later".
    if name.lower() == "year" and "year" in change.per:
        return "With each later year" if change.per == "year" else f"With every {change.per} that pass"
    return f"Where {set_off(name)} is {change.words}"


def _size_and_interval(result: Result, estimate: float, low: float, high: float) -> tuple[str, str]:
    """Such as "$5 higher" and " (95% interval: $3 to $7)"."""
    digits = 3
    if high > low and estimate:
        # Enough digits to tell the ends of the interval apart.
        digits = min(8, max(digits, 2 + int(math.log10(abs(estimate) / (high - low)))))
    size_digits = max(digits, _SLOPE_DIGITS) if _is_lone_slope(result, estimate) else digits
    size = effect_size(result, estimate, size_digits) if estimate else "no different"
    if not high > low:
        is_withheld = np.isnan(high) and result.covariance.defined
        return size, " (these standard errors can give it no interval)" if is_withheld else ""
    if residuals_wander(result):
        return size, " (with no interval, as the series wanders)"
    # An end needs its own direction unless it shares that of the size.
    if low < 0 < high or len({_direction(result, value) for value in (estimate, low, high)}) > 1:
        ends = " to ".join(effect_size(result, end, digits) for end in (low, high))
        ends += ", so perhaps no different" if estimate and low < 0 < high else ""
    else:
        ends = " to ".join(_amount(result, end, digits) for end in sorted((low, high), key=abs))
    if result.yes_no_target or "percentage" in size:
        # The size has just named the unit.
        ends = re.sub("( percentage)? points?| likely", "", ends)
    return size, f" ({percent(result.spec.level)} interval: {ends})"


def _is_lone_slope(result: Result, estimate: float) -> bool:
    """Then it has the digits that an equation usually gives it, so that a student sees it is the same."""
    in_own_units = not (result.target.log_base or result.yes_no_target)
    return in_own_units and is_straight(result) and math.isclose(estimate, result.coefficients.estimate[1])


def _extrapolation(result: Result, features: dict[str, FeatureChanges], comparison: _Comparison) -> str:
    """A warning where levels are compared at a value that one of them never reaches."""
    feature, change = features[comparison.feature], comparison.change
    measured = {name: value for name, value in comparison.given.items() if not features[name].discrete}
    if not (feature.discrete and measured):
        return ""
    own = feature.feature.column
    for level in (change.start, change.end):
        has_level = own.values == level
        for name, value in measured.items():
            seen = result.table[name].values[has_level & result.row_selection.train]
            if not seen.min() <= value <= seen.max():
                way = "high" if value > seen.max() else "low"
                where = f"{own.name} is {feature.quote(level)}"
                return f" This extrapolates: {name} is never so {way} where {where}."
    return ""
