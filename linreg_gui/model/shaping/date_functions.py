"""The functions that take dates apart, and put them together."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import ADD, EPOCH_YEAR, MULTIPLY, SUBTRACT
from linreg_gui.model.table import SECONDS_A_DAY, Column, Kind
from linreg_gui.model.time.periods import (
    day_of_week,
    days_from_parts,
    month_number,
    month_start,
    week_of_year,
)

from .function import AS_DATE, Function, function
from .values import MONTHS, QUARTERS, WEEKDAYS, WEEKS


def _from_decimal_years(call: Expr, column: Column) -> Expr:
    """1949.083 is February 1949. Ten days on, rounding cannot put it back into January."""
    if column.is_whole or not column.holding(column.values // 1).is_years:
        return call
    years = Expr(SUBTRACT, (call.args[0], Expr.number(EPOCH_YEAR)))
    days = Expr(MULTIPLY, (years, Expr.number(365.2425)))
    return replace(call, args=(Expr(AS_DATE, (Expr(ADD, (days, Expr.number(10))),)),))


def _of_date(
    name: str, about: str, evaluate: Callable[..., np.ndarray], *spelt: str, **fields: Any
) -> Function:
    """In the spellings, @ is the date as each language holds it."""
    dates = (
        '({0}+"1970-01-01")',
        'as.POSIXlt({0} * 86400, origin = "1970-01-01", tz = "UTC")',
        "np.floor({0})",
    )
    spellings = (text.replace("@", date) for text, date in zip(spelt, dates, strict=False))
    return function(f"{name}(date)", about, ".", *spellings, evaluate=evaluate, of_dates=True, **fields)


_MONTHS_IN_PYTHON = "np.asarray(@, int).astype('M8[D]').astype('M8[M]').astype(int)"
_YEAR_START_IN_PYTHON = "np.asarray(@, int).astype('M8[D]').astype('M8[Y]').astype('M8[D]').astype(int)"
_START = {"gives": Kind.DATE}

OF_DATES = (
    _of_date(
        "year", "The year, as a number", lambda days: month_number(days) // 12 + 1970,
        "YEAR@", "@$year + 1900", f"{_MONTHS_IN_PYTHON} // 12 + 1970", learn=_from_decimal_years,
    ),
    _of_date(
        "quarter", "Q1 to Q4", lambda days: month_number(days) % 12 // 3 + 1,
        "INT((MONTH@+2)/3)", "@$mon %/% 3 + 1", f"{_MONTHS_IN_PYTHON} % 12 // 3 + 1",
        levels=QUARTERS, learn=_from_decimal_years,
    ),
    _of_date(
        "month", "Jan to Dec", lambda days: month_number(days) % 12 + 1,
        "MONTH@", "@$mon + 1", f"{_MONTHS_IN_PYTHON} % 12 + 1", levels=MONTHS, learn=_from_decimal_years,
    ),
    _of_date(
        "week", "W01 to W52, counted from 1 January", week_of_year,
        "MIN(INT((INT@-DATE(YEAR@,1,1))/7)+1,52)", "pmin(@$yday %/% 7 + 1, 52)",
        f"np.minimum((@ - {_YEAR_START_IN_PYTHON}) // 7 + 1, 52)",
        levels=WEEKS,
    ),
    _of_date(
        "weekday", "Mon to Sun", lambda days: day_of_week(days) + 1,
        "MOD(INT({0})+3,7)+1", "(floor({0}) + 3) %% 7 + 1", "(@ + 3) % 7 + 1", levels=WEEKDAYS,
    ),
    _of_date(
        "day", "The day of the month", lambda days: np.floor(days) - month_start(month_number(days)) + 1,
        "DAY@", "@$mday",
    ),
    _of_date(
        "hour", "The hour, from 0 to 23", lambda days: np.round(days * SECONDS_A_DAY) // 3600 % 24,
        "HOUR@", "round({0} * 86400) %/% 3600 %% 24", "np.round({0} * 86400) // 3600 % 24",
    ),
    function(
        "days(first, last)", "The days from the first date to the last", "..",
        "{1}-{0}", "{1} - {0}", "{1} - {0}",
        evaluate=lambda first, last: last - first, of_dates=True,
    ),
    function(
        "date(year, month, day)", "A date from its parts. The day can be left out", "...?",
        'DATE({0},{1},{2})-"1970-01-01"', "as.numeric(ISOdate({0}, {1}, {2}, 0)) / 86400",
        evaluate=days_from_parts, learn=lambda call, _: replace(call, args=(*call.args, Expr.number(1))[:3]),
        **_START,
    ),
    _of_date("day_start", "The date without its time", np.floor, "INT({0})", "floor({0})", "@", **_START),
    _of_date(
        "week_start", "The Monday of that week", lambda days: np.floor(days) - day_of_week(days),
        "INT(({0}+3)/7)*7-3", "({0} + 3) %/% 7 * 7 - 3", "({0} + 3) // 7 * 7 - 3", **_START,
    ),
    _of_date(
        "month_start", "The first day of that month", lambda days: month_start(month_number(days)),
        "INT({0})-DAY@+1", "floor({0}) - @$mday + 1", **_START,
    ),
    _of_date(
        "quarter_start", "The first day of that quarter",
        lambda days: month_start(month_number(days) // 3 * 3),
        'DATE(YEAR@,MONTH@-MOD(MONTH@-1,3),1)-"1970-01-01"', **_START,
    ),
)  # fmt: skip
