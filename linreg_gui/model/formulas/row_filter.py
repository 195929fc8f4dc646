"""Which rows pass a filter's rule."""

from __future__ import annotations

import math
import re

import numpy as np

from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column

from .spec import Condition

COMPARISONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_DATE = re.compile(r"\d{4}(-\d\d(-\d\d([ T]\d\d:\d\d(:\d\d)?)?)?)?")
_EPOCH, _DAY = np.datetime64("1970-01-01"), np.timedelta64(1, "D")
# A time of day is a rounded share of the day, so it can fall a hair short of its own second.
_HAIR = 1e-9


def read_condition(text: str) -> Condition:
    match = re.fullmatch(r"\s*(.+?)\s*(<=|>=|!=|==|=|<|>)\s*(.+?)\s*", text)
    if not match:
        raise Refusal(f'--where {text} is not a rule. Write it like "age>=30" or "region=North|South".')
    op = match[2].replace("==", "=")
    return Condition(match[1], op, tuple(match[3].split("|")) if op in ("=", "!=") else (match[3],))


def condition_text(condition: Condition) -> str:
    return f"{condition.column}{condition.op}{'|'.join(condition.values)}"


def passes(column: Column, condition: Condition) -> np.ndarray:
    """A mask of the rows that pass. A missing value passes nothing, but a word among numbers is a label."""
    values, texts = column.values, condition.values
    if condition.op in COMPARISONS:
        first, last = _span(column, texts[0])
        return COMPARISONS[condition.op](values, first if condition.op in ("<", ">=") else last)
    wanted = condition.op == "="
    if column.is_category:
        named = np.isin(values, [column.levels.index(text) for text in texts if text in column.levels])
    else:
        named = np.zeros(len(values), dtype=bool)
        for first, last in (_span(column, text) for text in texts if text not in column.unparsed.values()):
            named |= (values >= first) & (values <= last)
    passing = (named == wanted) & ~column.missing
    passing[list(column.unparsed)] = [(word in texts) == wanted for word in column.unparsed.values()]
    return passing


def _span(column: Column, text: str) -> tuple[float, float]:
    """The first and last value that the text names. A date names all of its day, month or year."""
    if column.is_category:
        raise Refusal(f"{column.name} is text, so it can be compared only with = or !=.")
    try:
        if not column.is_date:
            value = float({"TRUE": "1", "FALSE": "0"}.get(text.upper(), text.replace(column.unit, "")))
            if math.isfinite(value):
                return value, value
        elif _DATE.fullmatch(text):
            start = np.datetime64(text)
            after = (start.astype(np.int64) + 1).astype(start.dtype)
            return float((start - _EPOCH) / _DAY) - _HAIR, float((after - _EPOCH) / _DAY) - 2 * _HAIR
    except ValueError:
        pass
    example = "a date such as 2024-03-31" if column.is_date else "a number such as 1250.5"
    raise Refusal(f"To filter on {column.name}, give {example}.")
