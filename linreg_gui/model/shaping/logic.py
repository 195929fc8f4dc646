"""Comparing and choosing. A missing value gives a missing answer, unless the answer does not hang on it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Kind

from .values import alike, as_numbers, measured

MISSING_LEVEL = "Missing"


def compare(test: np.ufunc, first: Column, second: Column) -> Column:
    left, right = alike(first, second)
    if left.is_date != right.is_date:
        raise Refusal('A date can be compared only with a date. Write one in quotes, as in "2024-03-31".')
    if left.is_category and not left.ordered and test not in (np.equal, np.not_equal):
        text = first if first.is_category else second
        raise Refusal(f"{text.name} is text with no order, so it can be compared only with = or !=.")
    return measured(
        Kind.BOOLEAN, np.where(left.missing | right.missing, np.nan, test(left.values, right.values))
    )


def _truth(column: Column) -> np.ndarray:
    values = as_numbers(column).values
    if not column.is_boolean and ((values != 0) & (values != 1) & ~column.missing).any():
        raise Refusal(f"{column.name} is not true or false. Compare it with something, as in x > 0.")
    return values


def negation(column: Column) -> Column:
    return measured(Kind.BOOLEAN, 1 - _truth(column))


def both(first: Column, second: Column) -> Column:
    a, b = _truth(first), _truth(second)
    return measured(Kind.BOOLEAN, np.where((a == 0) | (b == 0), 0.0, a * b))


def either(first: Column, second: Column) -> Column:
    a, b = _truth(first), _truth(second)
    return measured(Kind.BOOLEAN, np.where((a == 1) | (b == 1), 1.0, a + b))


def choose(test: Column, then: Column, otherwise: Column) -> Column:
    truth = _truth(test)
    given = [column for column in (then, otherwise) if not column.is_empty] or [then]
    then, otherwise = alike(then, otherwise)
    values = np.where(truth == 1, then.values, otherwise.values)
    values[np.isnan(truth)] = then.gap
    if then.is_category:
        return replace(then, values=values)
    kinds = {as_numbers(column).kind for column in given}
    return measured(kinds.pop() if len(kinds) == 1 else Kind.NUMBER, values, then.unit or otherwise.unit)


def is_missing(column: Column) -> Column:
    return measured(Kind.BOOLEAN, column.missing.astype(float))


def fill(column: Column, value: Column) -> Column:
    return choose(is_missing(column), value, column)
