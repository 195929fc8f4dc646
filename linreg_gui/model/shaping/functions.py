"""The operators that only a computed column can hold. It can hold the arithmetic of a formula as well."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np

from linreg_gui.model.formulas import operators
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import DIVIDE, SUBTRACT, Operator
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Kind

from . import levels, logic
from .date_functions import OF_DATES
from .function import AS_DATE, Function, function
from .lags import Timeline
from .values import as_numbers

MOST_SCORES = 30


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
    for answer, worth in levels.scores([each.name for each in answers]).items():
        score = Expr(IF, (Expr(EQUAL, (subject, Expr.quote(answer))), Expr.number(worth), score))
    return score


def _even_bands(call: Expr, column: Column) -> Expr:
    return Expr(BANDS, (call.args[0], *map(Expr.number, levels.even_limits(column, call.args[1].value))))


_ROUNDED = "{m}sign({{0}}) * {m}floor({m}abs({{0}}) * 10{p}{{1}} * (1 + 1e-15) + 0.5) / 10{p}{{1}}"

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
IF = function(
    "if(test, a, b)", "a where the test is true, and b where it is false", "...",
    "IF({0},{1},{2})", "ifelse({0}, {1}, {2})", "np.where({0}, {1}, {2})", apply=logic.choose,
)  # fmt: skip
MISSING = function(
    "missing(x)", "True where x is missing", ".",
    "1*ISERROR({0})", "1 * !is.finite({0})", "1.0 * ~np.isfinite({0})", apply=logic.is_missing,
)  # fmt: skip
FILL = function(
    "fill(x, value)", "x with missing values filled: by default with the median or the level Missing", "..?",
    "IFERROR({0},{1})", "ifelse(is.finite({0}), {0}, {1})", "np.where(np.isfinite({0}), {0}, {1})",
    apply=logic.fill, learn=_filled, tidies=True,
)  # fmt: skip
BANDS = function(
    "bands(x, 18, 65)", "A category whose bands start at those limits", "e[nt]+", apply=levels.banded
)
ORDER = function(
    'order(x, "Low", "High")', "x with its levels in that order", "e[nt]*", apply=levels.in_order, tidies=True
)
MERGE = function(
    'merge(x, "New", "Old", "Older")', "x with the old levels merged or renamed as the new one", "e[nt][nt]+",
    apply=levels.merged, tidies=True,
)  # fmt: skip
POOL = function(
    "pool(x, 10)", "x with each level of fewer rows pooled as Other", "en", learn=_pooled, tidies=True
)

_OF_NUMBERS = (
    IF,
    function(
        "min(a, b)", "The least of them on each row, or of one whole column", ".{1,30}",
        "MIN({0},{1})", "pmin({0}, {1})", "np.minimum({0}, {1})",
        evaluate=np.minimum, gives=None, learn=_extreme(np.min),
    ),
    function(
        "max(a, b)", "The greatest of them on each row, or of one whole column", ".{1,30}",
        "MAX({0},{1})", "pmax({0}, {1})", "np.maximum({0}, {1})",
        evaluate=np.maximum, gives=None, learn=_extreme(np.max),
    ),
    function(
        "round(x, places)", "x rounded, with halves going away from zero", ".n?",
        "ROUND({0},{1})", _ROUNDED.format(m="", p="^"), _ROUNDED.format(m="np.", p=".0**"),
        evaluate=_rounded, gives=None,
        learn=lambda call, _: replace(call, args=(*call.args, Expr.number(0))[:2]),
    ),
    function("standardise(x)", "x less its mean, in standard deviations", "e", learn=_standardised),
    function("mean(x)", "The mean of the whole column", "e", learn=lambda _, x: _statistic(np.mean, x)),
    function("median(x)", "The whole column's median", "e", learn=lambda _, x: _statistic(np.median, x)),
)  # fmt: skip
_OVER_TIME = tuple(
    function(f"{name}(x, k, time, group)", about, "ene*", look_back=getattr(Timeline, name))
    for name, about in (
        ("lag", "x in the same group k periods earlier. The group can be left out"),
        ("change", "x less its value k periods earlier"),
        ("moving_average", "The mean of x over this period and the k − 1 before"),
    )
)
_OF_LEVELS = (
    BANDS,
    function(
        "equal_bands(x, 4)", "That many bands, with about as many rows in each", "en", learn=_even_bands
    ),
    function(
        'score(x, "Low", "Medium", "High")',
        "1 for the first level named, 2 for the next, or their own numbers. Any other is missing",
        f"et{{2,{MOST_SCORES}}}",
        learn=_scored,
    ),
    *(ORDER, MERGE, POOL, FILL, MISSING),
)

FUNCTIONS: dict[str, Operator] = operators.FUNCTIONS | {
    each.name: each for each in (*_OF_NUMBERS, *OF_DATES, *_OVER_TIME, *_OF_LEVELS)
}
SYNONYMS = {
    "ln": "log",
    "ifelse": "if",
    "standardize": "standardise",
    "scale": "standardise",
    "diff": "change",
}
SIGNS: dict[str, Operator] = operators.SIGNS | {sign.name: sign for sign in (*COMPARISONS, AND, OR)}
