"""The model that a file opens with: a sensible target, and its best feature."""

from __future__ import annotations

import re

import numpy as np

from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Column, Kind, Table

from .column_roles import (
    as_feature,
    best_feature,
    explainers,
    frequency_column,
    is_identifier,
    named_like_block,
    named_like_id,
    some_values,
    words,
)
from .expression import Expr
from .formula import Formula
from .restating import echoes

# From the surest sign of an outcome to the weakest. The last explain one about as often as they are one.
_OUTCOME_WORDS = (
    {"y", "target", "outcome", "response"},
    {
        "price",
        "salary",
        "pay",
        "wage",
        "earnings",
        "sales",
        "quantity",
        "qty",
        "revenue",
        "profit",
        "cost",
        "score",
        "yield",
        "rent",
        "tip",
        "prestige",
    },
    {"mass", "weight", "mpg"},
)
# Things that happen. A column of two values with such a name is what the other columns are there for.
_EVENT = re.compile(
    r"((is|has|was|did) )?(y|target|outcome|response|churn(ed)?|attrition|exited|surviv(ed|al)|default(ed)?"
    r"|fraud|converted|purchased?|(re)?admitted|approved|cancell?ed|den(y|ied)|died|clicked|spam"
    r"|(received )?call ?back)( (flag|label))?"
)
_VERDICTS = {"class", "label", "status", "result"}
# A price or a cost explains these, more often than the other way round.
_TAKINGS = {"sales", "revenue", "profit", "quantity", "qty"}
# When, where, how old, how many or under what treatment: these are given, and not explained.
_GIVEN = re.compile(
    r"x|(year|month|week|day|hour|quarter|index|row|age)s?|(zip|post|postal) ?(code)?"
    r"|lat(itude)?|lon(g|gitude)?|lng|sex|gender|(fe)?male|race|educ(ation)?|exper(ience)?|group|type"
    r"|n|size|trials|cases|pop(ulation)?|temp(erature)?|station|site|dose|drug"
)
_TREATMENT = re.compile(r"treat(ment|ed)?|trt|arm|variant|condition|intervention")
_FEWEST_NUMBERED, _FEWEST_FOR_EVENTS, _MOST_COMPARED, _MOST_ARMS = 30, 5, 40, 8
# How much better the other columns must explain the first than the last, where sheets keep the outcome.
_CLEARLY = 0.03
# A column that the others explain better than this is likely worked out from them.
_BY_DEFINITION = 0.95


def first_formula(table: Table) -> Formula:
    target = _target(table)
    # Features are ranked against numbers, which the positions of two levels are.
    numbers = Column(target.name, Kind.NUMBER, np.where(target.missing, np.nan, target.values))
    scored = table.with_columns([numbers]) if target.is_category else table
    # Where nothing can track the target, a fit with any whole column of numbers says why not.
    others = (
        c for c in explainers(table) if c is not target and not (c.is_category or c.doubt or c.n_missing)
    )
    cases = frequency_column(table)
    dull = [c.name for c in table.columns if _stem(c) == _stem(target) or named_like_block(c) or c is cases]
    feature = (
        next((c for c in table.columns if c is not target and _is_treatment(c)), None)
        or best_feature(scored, target.name, dull)
        or best_feature(scored, target.name)
        or next(others, None)
    )
    return Formula(Expr.column(target.name), ((as_feature(feature),),) if feature else ())


def _target(table: Table) -> Column:
    surest = [column for column in table.columns if column.name.lower() in _OUTCOME_WORDS[0]]
    events = (column for column in surest or table.columns if _is_event(column, table))
    if len(table.columns) > 1 and (event := next(events, None)):
        return event
    merits = {column: _merit(column, table) for column in table.columns}
    ranked = sorted(table.columns, key=merits.__getitem__)[::-1]
    originals = (column for column in ranked[:_MOST_COMPARED] if not _is_derived(column, table))
    target = next(originals, ranked[0])
    if outcome := _happening(table, target):
        return outcome
    equals = (column for column in table.columns if merits[column] == merits[target])
    first = next((column for column in equals if not _is_derived(column, table)), target)
    if (
        _stem(first) != _stem(target)
        and _explained(target, table) + _CLEARLY < _explained(first, table) < _BY_DEFINITION
    ):
        return first
    return target


def _happening(table: Table, number: Column) -> Column | None:
    """A yes or no, or a count of events, that is a likelier outcome than the best column of numbers."""
    measured = [column for column in explainers(table) if not named_like_id(column)]
    if len(measured) < 2:
        return None
    first, *middle, last = measured
    # Sheets keep the outcome at one end. But a yes or no that ends a row of others is only a flag.
    found = [c for c in (first, last) if len(c.levels) == 2 and c.name.lower() in _VERDICTS]
    if middle and not named_as_outcome(number):
        flags = any(_is_yes_or_no(column) and not _is_given(column) for column in middle)
        found += [first] if _is_yes_or_no(first) or _counts_events(first) else []
        found += [last] if last.is_yes_no and not flags else []
    # In a survey or a trial the only number may be an age or an ID.
    if _is_given(number) or number.is_category or number not in measured:
        found += [last] if len(last.levels) == 2 else []
        found += filter(_is_yes_or_no, measured)
    return next((column for column in found if _could_happen(column, table)), None)


def _stem(column: Column) -> str:
    """What mpg_city has in common with mpg_road, and pop1992 with pop1995."""
    return "".join(words(column)[:1]).rstrip("0123456789") or column.name


def _is_given(column: Column) -> bool:
    return any(pattern.fullmatch(" ".join(words(column))) for pattern in (_GIVEN, _TREATMENT))


def _is_treatment(column: Column) -> bool:
    named = _TREATMENT.fullmatch(" ".join(words(column))) and not column.doubt
    return bool(named) and 1 < len(np.unique(some_values(column, 5_000))) <= _MOST_ARMS


def _is_yes_or_no(column: Column) -> bool:
    return column.is_yes_no or [level.lower() for level in column.levels[:3]] == ["no", "yes"]


def _counts_events(column: Column) -> bool:
    """Such as visits or claims: whole numbers, of which the commonest is 0."""
    values, counts = np.unique(some_values(column, 5_000), return_counts=True)
    counted = column.kind is Kind.NUMBER and len(values) > 2 and not (values % 1).any()
    return bool(counted and values[0] == counts.argmax() == 0)


def _could_happen(column: Column, table: Table) -> bool:
    if column.doubt or _is_given(column) or column.n_missing > table.n_rows / 2:
        return False
    # A table of frequencies lists each value equally often, and its outcome is the frequency.
    counts = np.unique(column.values[~column.missing], return_counts=True)[1]
    return len(np.unique(counts)) > 1 and bool(counts.sum() > _FEWEST_FOR_EVENTS)


def named_as_outcome(column: Column) -> bool:
    return any(word in known for word in words(column) for known in _OUTCOME_WORDS[:2])


def _is_event(column: Column, table: Table) -> bool:
    named = _EVENT.fullmatch(" ".join(words(column))) and _could_happen(column, table)
    return bool(named) and len(np.unique(column.values[~column.missing])) == 2


def _merit(column: Column, table: Table) -> tuple[bool, ...]:
    some, name = some_values(column, 5_000), words(column)
    counts = np.unique(some, return_counts=True)[1]
    if name == ["y"] and ",x,y,z," in f",{','.join(table.names)},".lower():
        name = []
    return (
        not column.is_category and column.n_missing < table.n_rows,
        not column.doubt,
        column.kind is Kind.NUMBER and not is_identifier(column),
        column.n_missing <= table.n_rows / 2,
        len(name) == 1 and name[0] in _OUTCOME_WORDS[0],
        not named_like_block(column),
        len(counts) > 2 and not _is_given(column),
        bool({*name} & (_OUTCOME_WORDS[0] | _OUTCOME_WORDS[1])),
        bool({*name} & _TAKINGS),
        bool({*name} & _OUTCOME_WORDS[2]),
        not (column.is_years or _is_laid_out(some, counts)),
        len(counts) > min(10, len(some) / 4),
    )


def _is_laid_out(values: np.ndarray, counts: np.ndarray) -> bool:
    """Whether someone chose the values, as with doses or numbered shops and cases."""
    if len(counts) < 2:
        return True
    numbered = len(counts) >= _FEWEST_NUMBERED and values.min() == 1 and values.max() == len(counts)
    steps = np.diff(values)
    in_runs = np.count_nonzero(steps) < min(2 * len(counts), len(values) / 3)
    counting = (
        len(steps) > 8
        and np.mean(steps > 0) > 0.95
        and (not (values % 1).any() or steps.std() < steps.mean() / 10)
    )
    return bool(numbered or in_runs or counting or (counts.min() >= 3 and np.ptp(counts) <= 1))


def _is_derived(column: Column, table: Table) -> bool:
    """Whether it is an earlier column again, as its logarithm, its lag or a product with it."""
    earlier = table.columns[: min(table.columns.index(column), _MOST_COMPARED)]
    return any(
        not other.is_category and not is_identifier(other) and echoes(column, other) for other in earlier
    )


def _explained(target: Column, table: Table) -> float:
    """Adjusted R² on the other columns of numbers, with their gaps filled."""
    numbers = [c for c in explainers(table)[:_MOST_COMPARED] if not (c.is_category or c.doubt or c is target)]
    others = [column for column in numbers if not (echoes(column, target) or echoes(target, column))]
    rows = np.arange(table.n_rows)[subsample(table.n_rows, 1_000)]
    rows = rows[~target.missing[rows]]
    if target.is_category or len(rows) < 2 * len(others) + 4:
        return 0.0
    with np.errstate(all="ignore"):
        x = np.ma.masked_invalid([column.values[rows] for column in (target, *others)]).T
        x = np.nan_to_num(((x - x.mean(axis=0)) / x.std(axis=0)).filled(0), posinf=0, neginf=0)
    left = x[:, 0] - x[:, 1:] @ np.linalg.lstsq(x[:, 1:], x[:, 0])[0]
    return float(1 - left @ left / (len(rows) - len(others) - 1))
