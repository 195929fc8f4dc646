"""The columns that people most often make from a column, as the expressions that they could have typed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.formulas.column_roles import (
    days_spanned,
    explainers,
    named_like_id,
    repeats,
    some_values,
)
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.model.time.order import time_order, unit_words
from linreg_gui.model.time.periods import period_of

from .levels import level_counts
from .recipes import Computed, unused_name
from .tokens import spelt_name

_PERIODS_AVERAGED = {"day": 7, "working day": 5, "week": 4, "quarter": 4, "hour": 24}
# For each unit that dates can be rolled up to: its function, and its length in days.
_UNITS = {
    "day": ("day_start", 1),
    "week": ("week_start", 7),
    "month": ("month_start", 30),
    "quarter": ("quarter_start", 91),
    "year": ("year", 365),
}


@dataclass(frozen=True)
class Idea:
    label: str
    recipe: Computed


def ideas(table: Table, name: str) -> list[Idea]:
    column = table[name]
    if column.doubt or column.is_empty:
        return []
    own = {Kind.DATE: _from_date, Kind.NUMBER: _from_number, Kind.CATEGORY: _from_category}.get(column.kind)
    found = [*_from_parts(table, column), *(own(table, column) if own else ()), *_over_time(table, column)]
    return [Idea(label, Computed(unused_name(new, table.names), text)) for label, new, text in found]


def date_from_parts(table: Table) -> Computed | None:
    """Lags and forecasts need one column of time, where the file has a year beside a month or a quarter."""
    year = next((spelt_name(c.name) for c in table.columns if c.is_years and not named_like_id(c)), None)
    parts = [(c, unit_words(c)) for c in table.columns if not c.is_date and not c.is_years]
    month, quarter = (
        next((spelt_name(c.name) for c, name in parts if unit in name), None) for unit in ("month", "quarter")
    )
    if year is None or not (month or quarter):
        return None
    # A day of the week or of the year is no part of a date.
    days = [
        spelt_name(c.name)
        for c, name in parts
        if month and name[:1] in (["day"], ["date"]) and _is_day_of_month(c)
    ]
    arguments = ", ".join([year, month or f"3 * {quarter} - 2", *days[:1]])
    return Computed(unused_name("Date", table.names), f"date({arguments})")


def _is_day_of_month(column: Column) -> bool:
    return column.is_number and 7 < some_values(column).max(initial=0) <= 31


def _from_parts(table: Table, column: Column) -> Iterator[tuple[str, str, str]]:
    if (date := date_from_parts(table)) and column.name in date.reads:
        yield "Date", date.name, date.expression


def part_name(part: str, table: Table) -> str:
    """Such as Month or, where the dates themselves are called that, Month of the year."""
    cycle = {"Hour": "day", "Weekday": "week", "Year": "date"}.get(part, "year")
    return f"{part} of the {cycle}" if part in table else part


def _from_date(table: Table, column: Column) -> Iterator[tuple[str, str, str]]:
    x, others = spelt_name(column.name), [c for c in table.columns if c.is_date and c is not column]
    # Weekly figures all fall on one weekday.
    finest = "Weekday" if (np.diff(some_values(column)) % 7).any() else "Week"
    for part in ("Year", "Quarter", "Month", finest, *(() if column.is_whole else ("Hour",))):
        yield part, f"{part} of {column.name}" if others else part_name(part, table), f"{part.lower()}({x})"
    for other in others[:2]:
        is_later = other.is_empty or np.median(some_values(other)) > np.median(some_values(column))
        first, last = (column.name, other.name) if is_later else (other.name, column.name)
        label = f"Days {'until' if is_later else 'since'} {other.name}"
        yield label, f"Days from {first} to {last}", f"days({spelt_name(first)}, {spelt_name(last)})"


def _from_number(table: Table, column: Column) -> Iterator[tuple[str, str, str]]:
    name, x, some = column.name, spelt_name(column.name), some_values(column)
    others = [c for c in explainers(table) if c.is_number and c is not column]
    if others:
        # Its nearest neighbour in the sheet is as good a start as any.
        place = table.names.index(name)
        other = min(others, key=lambda c: abs(table.names.index(c.name) - place)).name
        yield "Ratio", f"{name} per {other}", f"{x} / {spelt_name(other)}"
    middle = float(np.median(some)) if len(some) else 0.0
    limit = column.spell(round(middle) if column.is_years else float(f"{middle:.2g}"))
    yield "Above a limit", f"High {name}", f"{x} > {limit}"
    yield "Bands", f"{name} band", f"equal_bands({x}, 4)"
    yield "Standardised", f"{name} standardised", f"standardise({x})"


def _from_category(table: Table, column: Column) -> Iterator[tuple[str, str, str]]:
    level = column.levels[int(level_counts(column).argmax())]
    yield "Is one level", f"{column.name} flag", f"{spelt_name(column.name)} = {Expr.quote(level).text}"


def _over_time(table: Table, column: Column) -> Iterator[tuple[str, str, str]]:
    order = time_order(table)
    if not order or not order.is_series or order.part or column in order.columns or column.is_date:
        return
    noun = "year" if order.time.is_years else period_of(order.time).noun
    name, x = column.name, spelt_name(column.name)
    placing = ", ".join(spelt_name(each.name) for each in (order.time, order.panel) if each)
    yield f"Previous {noun}", f"Previous {name}", f"lag({x}, 1, {placing})"
    if column.is_number:
        yield "Change", f"Change in {name}", f"change({x}, 1, {placing})"
        count = _PERIODS_AVERAGED.get(noun, 3)
        yield "Moving average", f"Average {name}", f"moving_average({x}, {count}, {placing})"


def groupings(table: Table) -> list[tuple[str, str | Computed]]:
    """What rows can be rolled up by, each with its label: a column, or a period that is first made of one."""
    found: list[tuple[str, str | Computed]] = []
    for column in (column for column in table.columns if column.is_date and not column.doubt):
        times = np.unique(some_values(column))
        finest = np.median(np.diff(times)) if len(times) > 1 else np.inf
        for unit, (function, days) in _UNITS.items():
            if 1.5 * finest < days < days_spanned(column):
                name = f"{unit.title()} start" if unit.title() in table else unit.title()
                recipe = Computed(unused_name(name, table.names), f"{function}({spelt_name(column.name)})")
                found.append((f"{unit} of {column.name}", recipe))
        found.append((column.name, column.name))
    return found + [
        (c.name, c.name) for c in table.columns if not c.is_date and (c.is_category or repeats(c))
    ]


def filling(table: Table, name: str) -> tuple[Computed, ...]:
    """Missing as a level. A number gets its median, and a flag that gives those rows their own effect."""
    filled = Computed(name, f"fill({spelt_name(name)})")
    if table[name].kind in (Kind.CATEGORY, Kind.BOOLEAN):
        return (filled,)
    return Computed(unused_name(f"{name} missing", table.names), f"missing({spelt_name(name)})"), filled
