"""The model that a file opens with: a sensible target, and its best feature."""

from __future__ import annotations

import re
from collections.abc import Collection

import numpy as np

from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Column, Kind, Table, are_whole, count_distinct

from .column_roles import (
    explainers,
    frequency_column,
    is_identifier,
    is_survey_weight,
    named_like_block,
    named_like_treatment,
    some_values,
    words,
)
from .correlation import best_feature, correlation
from .formula import Formula
from .restating import echoes, summed_with

_SURE = re.compile("y|target|outcome|response")
# Things that happen. A column of two values with such a name is what the other columns are there for.
_EVENT = re.compile(
    r"((is|has|was|did) )?(y|target|outcome|response|class|label|status|result|churn(ed)?|attrition|exited"
    r"|surviv(ed|al)|default(ed)?|fraud|converted|purchased?|(re)?admitted|approved|cancell?ed|den(y|ied)"
    r"|died|dead|death|clicked|spam|(received )?call ?back)( (flag|label))?"
)
# A price or a cost explains these, more often than the other way round.
_TAKINGS = re.compile("sales|revenue|profit|amount|quantity|qty")
# The name may be that of its logarithm, as lwage is.
_OUTCOME = re.compile("(ln?|log)?(price|salary|pay|wage|earnings|cost|score|yield|rent|tip|prestige)")
# These explain an outcome about as often as they are one.
_SIZE = re.compile("mass|weight|mpg")
# When, where, how old, how many or at what dose: these are given, and not explained.
_GIVEN = re.compile(
    r"x\d*|(year|month|week|day|hour|quarter|index|row|age)s?|(zip|post|postal) ?(code)?"
    r"|lat(itude)?|lon(g|gitude)?|lng|sex|gender|(fe)?male|race|educ(ation)?|exper(ience)?|group|type"
    r"|n|size|trials|cases|pop(ulation)?|temp(erature)?|station|site|dose|drug|baseline .*"
)
_MANY, _MOST_COMPARED, _MOST_ARMS, _FEW_VALUES = 30, 40, 8, 10
_FEWEST_FOR_EVENTS, _SAMPLE_ROWS = 5, 5_000
# Of two equals, the first must be tracked clearly better to beat the last.
_POINTS_FOR_AN_END, _LEAD_OF_THE_LAST = 2, 1.15
# A category of more levels than there are months makes a crowded first picture.
_MOST_LEVELS = 12
_FEWEST_A_LEVEL, _POINTS_OFF_A_TAG = 3, 4
# Numbers that differ by less than this share have their first four digits or so in common.
_SAME_START = 1e-4


def first_formula(table: Table, file_name: str = "") -> Formula:
    target = _target(table, file_name.rpartition(".")[0].lower())
    feature = first_feature(table, target)
    return Formula.of(target.name, [feature.name] if feature else [])


def first_feature(table: Table, target: Column, besides: Collection[str] = ()) -> Column | None:
    """An experiment's treatment, or else what tracks the target best. Those `besides` are a last resort."""
    # Features are ranked against numbers, which the positions of two levels are.
    numbers = Column(target.name, Kind.NUMBER, np.where(target.missing, np.nan, target.values))
    scored = table.with_columns([numbers]) if target.is_category else table
    # Where nothing can track the target, a fit with any whole column of numbers says why not.
    others = (
        c for c in explainers(table) if c is not target and not (c.is_category or c.doubt or c.n_missing)
    )
    dull = _dull_features(table, target)
    unfit = [
        c.name for c in table.columns if c.name in besides or _foretells(c, target) or _is_thin(c, target)
    ]
    unfit += summed_with(target, explainers(table)[:_MOST_COMPARED])
    return (
        next((c for c in table.columns if c is not target and _is_treatment(c)), None)
        or best_feature(scored, target.name, dull + unfit)
        or best_feature(scored, target.name, dull)
        or best_feature(scored, target.name)
        or next(others, None)
    )


def _dull_features(table: Table, target: Column) -> list[str]:
    """The target's namesakes, the bookkeeping of a study, and categories of many levels."""
    cases = frequency_column(table)
    return [
        c.name
        for c in table.columns
        if _stem(c) == _stem(target) or _is_bookkeeping(c) or c is cases or len(c.levels) > _MOST_LEVELS
    ]


def _target(table: Table, title: str) -> Column:
    """The column with the most signs of being an outcome. Of equals, the one that the others track best."""
    samples = {column: some_values(column, _SAMPLE_ROWS) for column in explainers(table)}
    points = {c: _points(c, some, table, title) for c, some in samples.items() if _could_be_target(c, some)}
    if not points:
        # A doubt can be settled, and a few answers scored. Free text, IDs and dates explain nothing.
        return min(
            reversed(table.columns),
            key=lambda c: (c.is_empty, len(c.levels) in (1, 2), not (c.doubt or c.levels), len(c.levels)),
        )
    likely = sorted(points, key=points.__getitem__)[-_MOST_COMPARED:]
    for column in likely:
        points[column] -= _POINTS_OFF_A_TAG * _is_a_tag(column, samples[column], table)
    originals = [c for c in points if c in likely and not _is_derived(c, table)] or likely
    # Sheets keep the outcome at one end, apart from what was given.
    measured = [column for column in originals if points[column] >= 0] or originals
    for column in (measured[0], measured[-1]):
        points[column] += _POINTS_FOR_AN_END
    some = subsample(table.n_rows, _SAMPLE_ROWS)

    def merit(column: Column) -> tuple[int, float]:
        tracked = np.nansum([correlation(column, other, some) ** 2 for other in originals])
        return points[column], tracked * _LEAD_OF_THE_LAST if column is measured[-1] else tracked

    return max(originals, key=merit)


def _could_be_target(column: Column, some: np.ndarray) -> bool:
    if column.is_category:
        return len(column.levels) == 2 and len(some) > _FEWEST_FOR_EVENTS
    return not (column.doubt or column.is_date) and len(some) > 0


def _points(column: Column, some: np.ndarray, table: Table, title: str) -> int:
    """For and against its being the outcome, by its name and by some of its values."""
    name = " ".join(words(column))
    values, counts = np.unique(some, return_counts=True)
    is_coordinate = name == "y" and ",x,y,z," in f",{','.join(table.names)},".lower()
    # A table of frequencies lists each value equally often, and its outcome is the frequency.
    happens = len(counts) == 2 and counts[0] != counts[1]
    # Such as visits or claims, of which most people have none.
    counts_events = len(counts) > 2 and values[counts.argmax()] == 0
    signs = [
        (20, _SURE.fullmatch(name) and not is_coordinate),
        (15, happens and _EVENT.fullmatch(name)),
        (8, _says(column, _TAKINGS)),
        (5, _says(column, _OUTCOME)),
        (4, _is_subject(column, title)),
        (3, _says(column, _SIZE)),
        (1, len(counts) > min(_FEW_VALUES, len(some) / 4)),
        (1, counts_events),
        (1, happens),
        (-4, _is_laid_out(some)),
        (-4, column.n_missing > table.n_rows / 2),
        (-5, _GIVEN.fullmatch(name)),
        (-10, _is_bookkeeping(column) or named_like_treatment(column) or _is_clock(column, some, table)),
        (-16, column.n_missing > table.n_rows * 2 / 3),
        (-40, len(counts) == 1 and not _SURE.fullmatch(name)),
    ]
    return sum(points for points, holds in signs if holds)


def _says(column: Column, pattern: re.Pattern[str]) -> bool:
    return any(map(pattern.fullmatch, words(column)))


def _is_subject(column: Column, title: str) -> bool:
    """Whether the file is named after it, as airfares is after fare. Two letters would match by chance."""
    own = (word in title for word in words(column) if len(word) > 2)
    return any(own) or any(word in column.name.lower() for word in re.findall(r"[^\W\d_]{4,}", title))


def _stem(column: Column) -> str:
    """What mpg_city has in common with mpg_road, and pop1992 with pop1995."""
    return "".join(words(column)[:1]).rstrip("0123456789") or column.name


def _foretells(column: Column, target: Column) -> bool:
    """Whether a label or a range has only one of two outcomes, so that a logistic fit has no estimate."""
    if not (target.is_category or target.is_yes_no):
        return False
    some = subsample(len(column.values), _SAMPLE_ROWS)
    known = ~(column.missing[some] | target.missing[some])
    values, outcomes = column.values[some][known], target.values[some][known]
    if column.is_category or count_distinct(outcomes) != 2:
        return count_distinct(values, outcomes) < 2 * count_distinct(values)
    one, other = values[outcomes == outcomes[0]], values[outcomes != outcomes[0]]
    return bool(one.max() <= other.min() or other.max() <= one.min())


def _is_thin(column: Column, target: Column) -> bool:
    """Whether it would leave the fit under half its rows, or half its levels a row or two."""
    some = subsample(len(column.values), _SAMPLE_ROWS)
    rows = ~target.missing[some]
    values = column.values[some][rows & ~column.missing[some]]
    if 2 * len(values) < rows.sum():
        return True
    counts = np.unique(values, return_counts=True)[1] if column.is_category else np.zeros(0)
    return bool(0 < len(counts) <= 2 * np.count_nonzero(counts < _FEWEST_A_LEVEL))


def _is_a_tag(column: Column, some: np.ndarray, table: Table) -> bool:
    """Whether it is a reference, a category's code, or a label that a category settles, such as its unit."""
    if column.unit or not are_whole(some):
        return False
    # References are long, and often start as the one before does.
    steps = np.abs(np.diff(some))
    near = (steps < _SAME_START * some[1:])[steps > 0]
    if len(near) > _FEW_VALUES and near.mean() > 1 / 3:
        return True
    rows = subsample(table.n_rows, _SAMPLE_ROWS)
    known, n = ~column.missing[rows], count_distinct(some)
    most = min(len(some) / _FEWEST_A_LEVEL, np.inf if column.is_category else n)
    for label in table.columns[:_MOST_COMPARED]:
        if label is not column and not label.n_missing and 1 < len(label.levels) <= most:
            labels, value_of = label.values[rows][known], np.zeros(len(label.levels))
            value_of[labels] = some
            if (value_of[labels] == some).all():
                return True
    return False


def _is_clock(column: Column, some: np.ndarray, table: Table) -> bool:
    """Whether it is the time of day of the date before it."""
    at = table.columns.index(column)
    return column.unit == "hours" and at > 0 and table.columns[at - 1].is_date and 12 < some.max() <= 24


def _is_bookkeeping(column: Column) -> bool:
    return named_like_block(column) or is_survey_weight(column)


def _is_treatment(column: Column) -> bool:
    named = named_like_treatment(column) and not column.doubt
    return named and 1 < count_distinct(some_values(column, _SAMPLE_ROWS)) <= _MOST_ARMS


def _is_laid_out(values: np.ndarray) -> bool:
    """Whether the values were set: they count, only rise, step evenly, come in runs or are all as common."""
    counts, steps = np.unique(values, return_counts=True)[1], np.diff(values)
    numbered = len(counts) >= _MANY and (values.max() == len(counts) or steps.min() >= 0)
    in_runs = np.count_nonzero(steps) < min(2 * len(counts), len(values) / 3)
    is_even = len(steps) > 2 and np.ptp(steps) == 0
    return bool(numbered or in_runs or is_even or (counts.min() >= 3 and np.ptp(counts) <= 1))


def _is_derived(column: Column, table: Table) -> bool:
    """Whether it is an earlier column again, as its logarithm, its lag or a product with it."""
    earlier = table.columns[: min(table.columns.index(column), _MOST_COMPARED)]
    amounts = (c for c in earlier if not (c.is_category or c.is_yes_no or is_identifier(c)))
    return any(echoes(column, other) for other in amounts)
