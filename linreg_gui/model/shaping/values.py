"""Columns as the values of an expression: making them, and turning one kind into another."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from linreg_gui.model.formulas.column_roles import group_codes
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import DAYS, Column, Kind
from linreg_gui.model.wording import places_of

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
QUARTERS = ("Q1", "Q2", "Q3", "Q4")
WEEKS = tuple(f"W{week:02}" for week in range(1, 53))
# These labels also count as numbers from 1, as in month(date) >= 6.
_COUNTED = (MONTHS, WEEKDAYS, QUARTERS, WEEKS)
_ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d([ T]\d\d:\d\d(:\d\d)?)?)?")


def calendar_numbers(column: Column) -> list[int]:
    """Each level's number, if they are months, weekdays, quarters or weeks."""
    starts = [level[:3].title() for level in column.levels] if column.ordered else []
    names = next((names for names in _COUNTED if set(starts) <= set(names)), None)
    return [names.index(start) + 1 for start in starts] if names else []


def as_numbers(column: Column) -> Column:
    """With NaN for missing. Text counts only if it is a date in quotes, or a part of the calendar."""
    if not column.is_category:
        gaps = column.n_missing and np.isinf(column.values).any()
        return replace(column, values=np.where(column.missing, np.nan, column.values)) if gaps else column
    if numbers := calendar_numbers(column):
        return Column(column.name, Kind.NUMBER, np.array([*numbers, np.nan])[column.values])
    if len(column.levels) == 1 and _ISO_DATE.fullmatch(column.levels[0]):
        with suppress(ValueError):
            day = Column.from_values("", [np.datetime64(column.levels[0], "s")]).values[0]
            return Column(column.name, Kind.DATE, np.where(column.missing, np.nan, day))
    raise Refusal(f"{column.name} is text, and a number is needed there.")


def measured(kind: Kind, values: np.ndarray, unit: str = "") -> Column:
    if kind is Kind.DATE:
        values = np.where((values >= DAYS[0]) & (values < DAYS[1]), values, np.nan)
    return Column("", kind, values, unit=unit if kind is Kind.NUMBER else "")


def labelled(codes: np.ndarray, levels: Sequence[str], ordered: bool) -> Column:
    return Column("", Kind.CATEGORY, codes.astype(np.int32, copy=False), tuple(levels), ordered=ordered)


def blank(like: Column, n_rows: int) -> Column:
    return like.holding(np.full(n_rows, like.gap))


def picked(column: Column, rows: np.ndarray) -> Column:
    """The cells of some rows, with a missing one wherever the row is -1."""
    return column.holding(np.append(column.values, column.gap)[rows])


def relabelled(category: Column, labels: Sequence[str], levels: Sequence[str]) -> np.ndarray:
    """Each row's position in `levels`, once the category's own levels are called `labels`."""
    return np.array([*places_of(labels, levels), -1], np.int32)[category.values]


def alike(first: Column, second: Column) -> tuple[Column, Column]:
    """Two columns as one kind. Categories come with the same levels, in order if either has one."""
    if not (first.is_category or second.is_category):
        return as_numbers(first), as_numbers(second)
    if first.is_category != second.is_category:
        with suppress(Refusal):
            if not (second if first.is_category else first).is_empty:
                return as_numbers(first), as_numbers(second)
    first, second = first.as_category, second.as_category
    if first.levels == second.levels:
        return first, second
    lead, other = (second, first) if second.ordered and not first.ordered else (first, second)
    levels = tuple(dict.fromkeys((*lead.levels, *other.levels)))
    levels = levels if lead.ordered else tuple(sorted(levels))
    first, second = (
        replace(each, values=relabelled(each, each.levels, levels), levels=levels, ordered=lead.ordered)
        for each in (first, second)
    )
    return first, second


def stacked(upper: Column, lower: Column) -> Column:
    upper, lower = alike(upper, lower)
    return upper.holding(np.concatenate([upper.values, lower.values]))


def joint_codes(columns: Sequence[Column], n_rows: int) -> np.ndarray:
    """A code from 0 for each combination of values, in their order, or -1 where one is missing."""
    columns = [column.as_category if column.unparsed else column for column in columns]
    known = np.ones(n_rows, dtype=bool)
    for column in columns:
        known &= ~column.missing
    rows = np.flatnonzero(known)
    key = np.zeros(len(rows), np.intp)
    for column in columns:
        codes = group_codes(column, rows)
        key = key * (codes.max(initial=0) + 1) + codes
        if key.max(initial=0) > 4 * n_rows:
            key = np.unique(key, return_inverse=True)[1]
        else:
            key = (np.cumsum(np.bincount(key) > 0) - 1)[key]
    found = np.full(n_rows, -1)
    found[rows] = key
    return found
