"""Every function and sign that an expression can hold: how it is worked out, undone and exported."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

DAYS_A_YEAR = 365.25
EPOCH_YEAR = 1970
LOWEST_BINDING = -4

# One move on the way back from a transformed value: add, multiply, exp, log or power, and its constant.
Inverse = tuple[str, float]


@dataclass(frozen=True, eq=False, repr=False)
class Operator:
    name: str
    arity: int
    evaluate: Callable[..., np.ndarray] = np.asarray
    # In each language {0}, {1} stand for the operands. A spelling that is not a call is put in brackets.
    excel: str = ""
    r: str = ""
    python: str = ""
    # The way back to one operand, given the value of the other and whether that other comes second.
    inverse: Callable[[float, bool], list[Inverse]] = lambda *_: []
    # The values for which it is defined, in words.
    domain: str = ""
    # How tightly a sign binds. A function has 0, and comparisons and logic have less.
    binding: int = 0
    log_base: float | None = None

    def __repr__(self) -> str:
        return self.name


def _logarithm(name: str, base: float, excel: str) -> Operator:
    back = [("exp", 0.0)] if base == math.e else [("multiply", math.log(base)), ("exp", 0.0)]
    call = name + "({0})"
    return Operator(
        name, 1, getattr(np, name), excel, call, f"np.{call}", lambda *_: back, "above 0", log_base=base
    )


def _sign(name: str, binding: int, evaluate: np.ufunc, inverse: Callable[..., list[Inverse]]) -> Operator:
    sign = name.replace("**", "^")
    spellings = f"{{0}}{sign}{{1}}", f"{{0}} {sign} {{1}}", f"{{0}} {name} {{1}}"
    return Operator(name, 2, evaluate, *spellings, inverse, binding=binding)


def _undo_division(constant: float, by_it: bool) -> list[Inverse]:
    if by_it:
        return [("multiply", constant)]
    return [("multiply", 1 / constant), ("power", -1)] if constant else []


TEXT = Operator("text", 0)
COLUMN, NUMBER, FACTOR = Operator("column", 0), Operator("number", 0), Operator("C", 1)
ADD = _sign("+", 1, np.add, lambda c, _: [("add", -c)])
SUBTRACT = _sign(
    "-", 1, np.subtract, lambda c, last: [("add", c)] if last else [("multiply", -1), ("add", c)]
)
MULTIPLY = _sign("*", 2, np.multiply, lambda c, _: [("multiply", 1 / c)] if c else [])
DIVIDE = _sign("/", 2, np.divide, _undo_division)
NEGATE = Operator("neg", 1, np.negative, "-{0}", "-{0}", "-{0}", lambda *_: [("multiply", -1)], binding=3)
POWER = _sign("**", 4, np.power, lambda c, last: [("power", 1 / c)] if last and c else [])
LOG = _logarithm("log", math.e, "LN({0})")
LOGARITHMS = (LOG, _logarithm("log2", 2.0, "LN({0})/LN(2)"), _logarithm("log10", 10.0, "LOG10({0})"))
SQRT = Operator(
    "sqrt", 1, np.sqrt, "{0}^(1/2)", "sqrt({0})", "np.sqrt({0})", lambda *_: [("power", 2)], "of 0 or more"
)
EXP = Operator("exp", 1, np.exp, "EXP({0})", "exp({0})", "np.exp({0})", lambda *_: [("log", 0)])
_IN_YEARS = f"{EPOCH_YEAR} + {{0}} / {DAYS_A_YEAR}"
YEARS = Operator(
    "years",
    1,
    lambda days: EPOCH_YEAR + days / DAYS_A_YEAR,
    *(_IN_YEARS.replace(" ", ""), _IN_YEARS, _IN_YEARS),
    lambda *_: [("add", -EPOCH_YEAR), ("multiply", DAYS_A_YEAR)],
)

ABS = Operator("abs", 1, np.abs, "ABS({0})", "abs({0})", "np.abs({0})")
# A fit swaps it for several curves of x. Alone it stands for x, along which they run.
SPLINE = Operator("spline", 2, lambda x, _: x, "{0}", "{0}", "{0}")

FUNCTIONS = {function.name: function for function in (*LOGARITHMS, SQRT, EXP, YEARS, ABS)}
SIGNS = {sign.name: sign for sign in (ADD, SUBTRACT, MULTIPLY, DIVIDE, NEGATE, POWER)}
# Those that a formula can hold.
OPERATORS = FUNCTIONS | SIGNS | {whole.name: whole for whole in (FACTOR, SPLINE)}
