"""The operators that only a computed column can hold. It can hold the arithmetic of a formula as well."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

import numpy as np

from linreg_gui.model.formulas import operators
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import ADD, DIVIDE, SUBTRACT, Operator
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import SECONDS_A_DAY, Column, Kind
from linreg_gui.model.time.periods import (
    day_of_week,
    days_from_parts,
    month_number,
    month_start,
    week_of_year,
)

from . import levels, logic
from .lags import Timeline
from .values import MONTHS, QUARTERS, WEEKDAYS, WEEKS, as_numbers

MOST_SCORES = 30


@dataclass(frozen=True, eq=False, repr=False)
class Function(Operator):
    """It has one of `evaluate`, which works on numbers row by row, `apply` and `look_back`, or `learn`."""

    # How it is written, and what it gives.
    usage: str = ""
    about: str = ""
    # A pattern for its arguments: n is a plain number, t plain text, and e any other expression.
    takes: str = ""
    # For `evaluate`: whether it needs dates, and what it gives. Levels are given as numbers from 1.
    of_dates: bool = False
    gives: Kind | None = Kind.NUMBER
    levels: tuple[str, ...] = ()
    apply: Callable[..., Column] | None = None
    look_back: Callable[[Timeline, Column, int], Column] | None = None
    # Given its first argument on the whole table, the same thing with what it learns there written in.
    learn: Callable[[Expr, Column], Expr] | None = None
    # Whether it only tidies its first argument, which may then keep its name.
    tidies: bool = False


def _function(usage: str, about: str, takes: str = ".", *spelt: str, **fields: Any) -> Function:
    fields |= zip(("excel", "r", "python"), spelt, strict=False)
    name, arity = usage.partition("(")[0], usage.count(",") + 1
    return Function(name, arity, usage=usage, about=about, takes=takes, **fields)


def _sign(
    name: str, arity: int, binding: int, apply: Callable[..., Column], excel: str, r: str, python: str
) -> Function:
    return Function(name, arity, excel=excel, r=r, python=python, binding=binding, apply=apply)


def _comparison(name: str, test: np.ufunc, excel: str, code: str) -> Function:
    spelt = f"1.0 * ({{0}} {code} {{1}})"
    return _sign(name, 2, -1, partial(logic.compare, test), f"1*({{0}}{excel}{{1}})", spelt, spelt)


def _rounded(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Halves go away from zero, as in a spreadsheet, even when 2.675 is stored a hair short."""
    size = 10.0 ** np.trunc(places)
    return np.sign(values) * np.floor(np.abs(values) * size * (1 + 1e-15) + 0.5) / size


def _statistic(measure: Callable[[np.ndarray], Any], column: Column) -> Expr:
    numbers = as_numbers(column)
    found = Expr.number(np.nan if numbers.is_empty else measure(numbers.present))
    return Expr(AS_DATE, (found,)) if numbers.is_date else found


def _extreme(measure: Callable[[np.ndarray], Any]) -> Callable[[Expr, Column], Expr]:
    def learn(call: Expr, column: Column) -> Expr:
        pairs = reduce(lambda a, b: Expr(call.operator, (a, b)), call.args)
        return pairs if call.args[1:] else _statistic(measure, column)

    return learn


def _standardised(call: Expr, column: Column) -> Expr:
    values = as_numbers(column).values[~column.missing]
    if len(values) < 2 or values.min() == values.max():
        raise Refusal(f"{column.name} does not vary, so it cannot be standardised.")
    centred = Expr(SUBTRACT, (call.args[0], _statistic(np.mean, column)))
    return Expr(DIVIDE, (centred, Expr.number(values.std(ddof=1))))


def _filled(call: Expr, column: Column) -> Expr:
    is_measured = column.kind in (Kind.NUMBER, Kind.DATE)
    if call.args[1:]:
        return call
    usual = _statistic(np.median, column) if is_measured else Expr.quote(logic.MISSING_LEVEL)
    return replace(call, args=(call.args[0], usual))


def _pooled(call: Expr, column: Column) -> Expr:
    kept = levels.common_levels(column, call.args[1].value)
    return Expr(replace(POOL, apply=partial(levels.pooled, kept), learn=None), call.args[:1])


def _scored(call: Expr, _: Column) -> Expr:
    """if(x = "Low", 1, if(x = "High", 2, NA)), which every export can already spell."""
    subject, *answers = call.args
    score = Expr.number(np.nan)
    for place in range(len(answers), 0, -1):
        score = Expr(IF, (Expr(EQUAL, (subject, answers[place - 1])), Expr.number(place), score))
    return score


def _even_bands(call: Expr, column: Column) -> Expr:
    return Expr(BANDS, (call.args[0], *map(Expr.number, levels.even_limits(column, call.args[1].value))))


def _from_decimal_years(call: Expr, column: Column) -> Expr:
    """1949.083 is February 1949. Ten days on, rounding cannot put it back into January."""
    if column.is_whole or not column.holding(column.values // 1).is_years:
        return call
    years = Expr(SUBTRACT, (call.args[0], Expr.number(operators.EPOCH_YEAR)))
    days = Expr(operators.MULTIPLY, (years, Expr.number(365.2425)))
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
    return _function(f"{name}(date)", about, ".", *spellings, evaluate=evaluate, of_dates=True, **fields)


_MONTHS_IN_PYTHON = "np.asarray(@, int).astype('M8[D]').astype('M8[M]').astype(int)"
_YEAR_START_IN_PYTHON = "np.asarray(@, int).astype('M8[D]').astype('M8[Y]').astype('M8[D]').astype(int)"
_ROUNDED = "{m}sign({{0}}) * {m}floor({m}abs({{0}}) * 10{p}{{1}} * (1 + 1e-15) + 0.5) / 10{p}{{1}}"
_START = {"gives": Kind.DATE}

AS_DATE = Function("as_date", 1, np.asarray, "{0}", "{0}", "{0}", gives=Kind.DATE)
EQUAL = _comparison("=", np.equal, "=", "==")
UNEQUAL = _comparison("!=", np.not_equal, "<>", "!=")
LESS = _comparison("<", np.less, "<", "<")
AT_LEAST = _comparison(">=", np.greater_equal, ">=", ">=")
NOT = _sign("not", 1, -2, logic.negation, "1-{0}", "1 - {0}", "1 - {0}")
AND = _sign("and", 2, -3, logic.both, "{0}*{1}", "1 * ({0} & {1})", "1.0 * ({0} != 0) * ({1} != 0)")
OR = _sign("or", 2, -4, logic.either, "MAX({0},{1})", "1 * ({0} | {1})", "np.fmax({0}, {1})")
COMPARISONS = (
    *(EQUAL, UNEQUAL, LESS, AT_LEAST),
    _comparison(">", np.greater, ">", ">"),
    _comparison("<=", np.less_equal, "<=", "<="),
)
IF = _function(
    "if(test, a, b)", "a where the test is true, and b where it is false", "...",
    "IF({0},{1},{2})", "ifelse({0}, {1}, {2})", "np.where({0}, {1}, {2})", apply=logic.choose,
)  # fmt: skip
MISSING = _function(
    "missing(x)", "True where x is missing", ".",
    "1*ISERROR({0})", "1 * !is.finite({0})", "1.0 * ~np.isfinite({0})", apply=logic.is_missing,
)  # fmt: skip
FILL = _function(
    "fill(x, value)", "x with missing values filled: by default with the median or the level Missing", "..?",
    "IFERROR({0},{1})", "ifelse(is.finite({0}), {0}, {1})", "np.where(np.isfinite({0}), {0}, {1})",
    apply=logic.fill, learn=_filled, tidies=True,
)  # fmt: skip
BANDS = _function(
    "bands(x, 18, 65)", "A category whose bands start at those limits", "e[nt]+", apply=levels.banded
)
ORDER = _function(
    'order(x, "Low", "High")', "x with its levels in that order", "e[nt]*", apply=levels.in_order, tidies=True
)
MERGE = _function(
    'merge(x, "New", "Old", "Older")', "x with the old levels merged or renamed as the new one", "e[nt][nt]+",
    apply=levels.merged, tidies=True,
)  # fmt: skip
POOL = _function(
    "pool(x, 10)", "x with each level of fewer rows pooled as Other", "en", learn=_pooled, tidies=True
)

_OF_NUMBERS = (
    IF,
    _function(
        "min(a, b)", "The least of them on each row, or of one whole column", ".{1,30}",
        "MIN({0},{1})", "pmin({0}, {1})", "np.minimum({0}, {1})",
        evaluate=np.minimum, gives=None, learn=_extreme(np.min),
    ),
    _function(
        "max(a, b)", "The greatest of them on each row, or of one whole column", ".{1,30}",
        "MAX({0},{1})", "pmax({0}, {1})", "np.maximum({0}, {1})",
        evaluate=np.maximum, gives=None, learn=_extreme(np.max),
    ),
    _function(
        "round(x, places)", "x rounded, with halves going away from zero", ".n?",
        "ROUND({0},{1})", _ROUNDED.format(m="", p="^"), _ROUNDED.format(m="np.", p=".0**"),
        evaluate=_rounded, gives=None,
        learn=lambda call, _: replace(call, args=(*call.args, Expr.number(0))[:2]),
    ),
    _function("standardise(x)", "x less its mean, in standard deviations", "e", learn=_standardised),
    _function("mean(x)", "The mean of the whole column", "e", learn=lambda _, x: _statistic(np.mean, x)),
    _function("median(x)", "The whole column's median", "e", learn=lambda _, x: _statistic(np.median, x)),
)  # fmt: skip
_OF_DATES = (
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
    _function(
        "days(first, last)", "The days from the first date to the last", "..",
        "{1}-{0}", "{1} - {0}", "{1} - {0}",
        evaluate=lambda first, last: last - first, of_dates=True,
    ),
    _function(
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
_OVER_TIME = tuple(
    _function(f"{name}(x, k, time, group)", about, "ene*", look_back=getattr(Timeline, name))
    for name, about in (
        ("lag", "x in the same group k periods earlier. The group can be left out"),
        ("change", "x less its value k periods earlier"),
        ("moving_average", "The mean of x over this period and the k − 1 before"),
    )
)
_OF_LEVELS = (
    BANDS,
    _function(
        "equal_bands(x, 4)", "That many bands, with about as many rows in each", "en", learn=_even_bands
    ),
    _function(
        'score(x, "Low", "Medium", "High")',
        "1 for the first level named, 2 for the next, and so on. Any other is missing",
        f"e[nt]{{2,{MOST_SCORES}}}",
        learn=_scored,
    ),
    *(ORDER, MERGE, POOL, FILL, MISSING),
)

FUNCTIONS: dict[str, Operator] = operators.FUNCTIONS | {
    function.name: function for function in (*_OF_NUMBERS, *_OF_DATES, *_OVER_TIME, *_OF_LEVELS)
}
SYNONYMS = {
    "ln": "log",
    "ifelse": "if",
    "standardize": "standardise",
    "scale": "standardise",
    "diff": "change",
}
SIGNS: dict[str, Operator] = operators.SIGNS | {sign.name: sign for sign in (*COMPARISONS, AND, OR)}
