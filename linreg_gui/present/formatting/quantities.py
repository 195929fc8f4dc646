"""Values and differences in a column's own unit."""

from __future__ import annotations

import math
import unicodedata

from linreg_gui.model.table import DAYS, Column, Kind
from linreg_gui.model.wording import figure, singular, values_of

from .numbers import MINUS, UNDEFINED, number, spoken


def quantity(value: float, column: Column | None, digits: int = 4) -> str:
    """Such as $1,200, 12% or 2024-03-31."""
    if column and column.kind in (Kind.DATE, Kind.BOOLEAN):
        return column.spell(value)
    text, unit = spoken(abs(value), digits), column.unit if column else ""
    if is_currency(unit):
        text = unit + text + ("0" if len(text.partition(".")[2]) == 1 else "")
    elif unit:
        unit = singular(unit) if text == "1" else unit
        text += unit if unit in ("%", "°") else f" {unit}"
    elif column and column.is_years:
        text = text.replace(",", "")
    return figure(MINUS + text if value < 0 else text, value)


def estimated(value: float, column: Column | None, digits: int = 4) -> str:
    """As `quantity`, for a mean or a prediction, which need not be a value that the column could hold."""
    if column and column.is_date:
        return estimated_date(value, column)
    if column and column.is_boolean:
        return number(value, digits)
    return quantity(value, column, digits)


def is_currency(unit: str) -> bool:
    return bool(unit) and unicodedata.category(unit[-1]) == "Sc"


def estimated_date(days: float, column: Column) -> str:
    """A model's value for a column of dates, with a time of day only if they have one."""
    if not DAYS[0] < days < DAYS[1] - 1:
        return UNDEFINED
    return column.spell(round(days)) if column.is_whole else column.spell(days)[:16]


def difference(size: float, column: Column | None, digits: int = 4) -> str:
    """The gap between two values: percentages differ by points, and dates by days."""
    if column and column.is_date:
        return _of(size, "day", digits)
    if column and (column.is_yes_no or column.percent_sign):
        return _of(100 * size if column.is_yes_no else size, "percentage point", digits)
    return quantity(size, column, digits)


def points(chance: float, digits: int = 4, unit: str = "point") -> str:
    """The gap between two chances."""
    return _of(100 * chance, unit, digits)


def signed(value: float, size: str) -> str:
    """A gap in brief, such as +$1,200 or −3 points, given its size in words."""
    text = (MINUS if value < 0 else "+" if value else "") + size.replace("percentage ", "")
    return figure(text, *(math.copysign(each, value) for each in values_of(size)))


def _of(size: float, unit: str, digits: int) -> str:
    text = number(size, digits)
    return figure(f"{text} {unit}{'' if text == '1' else 's'}", size)
