"""One variable of a model: a column, or arithmetic on columns."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

DAYS_A_YEAR = 365.25
EPOCH_YEAR = 1970

FUNCTIONS: dict[str, Callable[..., np.ndarray]] = {
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "years": lambda days: EPOCH_YEAR + days / DAYS_A_YEAR,
}
LOG_BASES = {"log": math.e, "log2": 2.0, "log10": 10.0}
_OPERATORS: dict[str, Callable[..., np.ndarray]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "**": np.power,
    "neg": np.negative,
}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "neg": 3, "**": 4}
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
BARE_NAME = r"[^\W\d][\w.]*"


def quoted(name: str) -> str:
    """A column name as a formula spells it."""
    return name if re.fullmatch(BARE_NAME, name) else "`" + name.replace("`", "``") + "`"


@dataclass(frozen=True)
class Expr:
    """A node of an expression. `op` is "column", "number", "C", a function or an operator."""

    op: str
    args: tuple[Expr, ...] = ()
    name: str = ""
    value: float = 0.0

    @classmethod
    def column(cls, name: str) -> Expr:
        return cls("column", name=name)

    def through(self, function: str) -> Expr:
        return Expr(function, (self,))

    def to_power(self, power: float) -> Expr:
        return Expr("**", (self, Expr("number", value=float(power))))

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the columns it reads."""
        if self.op == "column":
            return (self.name,)
        return tuple(dict.fromkeys(name for arg in self.args for name in arg.columns))

    @property
    def whole_power(self) -> int:
        """k if this is something to a whole power k of 2 or more, else 0."""
        if self.op != "**" or self.args[1].op != "number":
            return 0
        power = self.args[1].value
        return int(power) if power >= 2 and power == int(power) else 0

    @property
    def text(self) -> str:
        """As it stands in a formula."""
        inner = self._spell(readable=False)
        return f"I({inner})" if self.op in _OPERATORS else inner

    @property
    def label(self) -> str:
        """As people read it: no backticks, no I() or C(), and x² for a square."""
        return self._spell(readable=True)

    def _spell(self, readable: bool, within: int = 0) -> str:
        if self.op == "column":
            return self.name if readable else quoted(self.name)
        if self.op == "number":
            return repr(self.value).removesuffix(".0")
        if self.op not in _OPERATORS:
            inner = self.args[0]._spell(readable)
            return inner if readable and self.op == "C" else f"{self.op}({inner})"
        binding = _BINDING[self.op]
        left = self.args[0]._spell(readable, binding + (self.op == "**"))
        if self.op == "neg":
            spelt = f"-{left}"
        elif readable and self.whole_power:
            spelt = left + str(self.whole_power).translate(_SUPERSCRIPTS)
        else:
            sign = f" {self.op} " if binding == 1 else self.op
            spelt = left + sign + self.args[1]._spell(readable, binding + 1)
        return f"({spelt})" if binding < within else spelt

    def evaluate(self, numbers: Callable[[str], np.ndarray]) -> np.ndarray:
        """Its values, given each column's. Where it is undefined the value is NaN or infinite."""
        if self.op == "column":
            return numbers(self.name)
        if self.op == "number":
            return np.asarray(self.value)
        with np.errstate(all="ignore"):
            return (FUNCTIONS | _OPERATORS)[self.op](*(arg.evaluate(numbers) for arg in self.args))
