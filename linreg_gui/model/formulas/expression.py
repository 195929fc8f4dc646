"""One variable of a model: a column, or arithmetic on columns."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .operators import (
    COLUMN,
    DIVIDE,
    FACTOR,
    LOG,
    LOWEST_BINDING,
    MULTIPLY,
    NEGATE,
    NUMBER,
    OPERATORS,
    POWER,
    SPLINE,
    TEXT,
    Operator,
)

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_ONE_CALL = re.compile(r"[\w.]+\((\{\d\}[,;]? ?)+\)")
BARE_NAME = r"[^\W\d][\w.]*"


def quoted(name: str) -> str:
    """A column name as a formula spells it."""
    return name if re.fullmatch(BARE_NAME, name) else "`" + name.replace("`", "``") + "`"


@dataclass(frozen=True)
class Expr:
    """A column, a number, or an operator and its operands."""

    operator: Operator
    args: tuple[Expr, ...] = ()
    name: str = ""
    value: float = 0.0

    @classmethod
    def column(cls, name: str) -> Expr:
        return cls(COLUMN, name=name)

    @classmethod
    def number(cls, value: float) -> Expr:
        return cls(NUMBER, value=float(value))

    @classmethod
    def quote(cls, text: str) -> Expr:
        return cls(TEXT, name=text)

    def renamed(self, names: Mapping[str, str]) -> Expr:
        if self.is_column:
            return Expr.column(names.get(self.name, self.name))
        return replace(self, args=tuple(arg.renamed(names) for arg in self.args))

    def through(self, function: str) -> Expr:
        return Expr(OPERATORS[function], (self,))

    def to_power(self, power: float) -> Expr:
        return Expr(POWER, (self, Expr.number(power)))

    @property
    def is_column(self) -> bool:
        return self.operator is COLUMN

    @property
    def is_factor(self) -> bool:
        """Whether it is C(x)."""
        return self.operator is FACTOR

    @property
    def is_spline(self) -> bool:
        return self.operator is SPLINE

    @property
    def whole(self) -> Expr:
        """The variable of the formula that it belongs to: itself, unless it is one column of a spline."""
        return self.args[0] if self.args and self.args[0].is_spline else self

    @property
    def is_computed(self) -> bool:
        return not (self.is_column or self.is_factor)

    @property
    def log_base(self) -> float | None:
        return self.operator.log_base

    @property
    def unlogged(self) -> Expr:
        return self.args[0] if self.log_base else self

    @property
    def is_sum_of_logs(self) -> bool:
        """As log(x) and log(price/cpi) are: each column then has an effect of its own, by ratios."""
        allowed = (COLUMN, NUMBER, MULTIPLY, DIVIDE)
        return bool(self.log_base) and all(part.operator in allowed for part in self.unlogged.parts)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The names of the columns it reads."""
        if self.is_column:
            return (self.name,)
        return tuple(dict.fromkeys(name for arg in self.args for name in arg.columns))

    @property
    def parts(self) -> list[Expr]:
        """Itself and everything in it."""
        return [self, *(part for arg in self.args for part in arg.parts)]

    @property
    def whole_power(self) -> int:
        """k if this is something to a whole power k of 2 or more, else 0."""
        power = self.args[1].value if self.operator is POWER else 0
        return int(power) if power >= 2 and power == int(power) else 0

    @property
    def text(self) -> str:
        """As it stands in a formula."""
        inner = self._spell(readable=False)
        return f"I({inner})" if self.operator.binding else inner

    @property
    def label(self) -> str:
        """As people read it: no backticks, no I() or C(), ln for the natural log and x² for a square."""
        return self._spell(readable=True)

    def _spell(self, readable: bool, within: int = LOWEST_BINDING) -> str:
        operator, binding = self.operator, self.operator.binding
        if operator is COLUMN:
            return self.name if readable else quoted(self.name)
        if operator is NUMBER:
            return repr(self.value).removesuffix(".0")
        if operator is TEXT:
            return '"' + self.name.replace('"', '""') + '"'
        if not binding:
            return self._spell_call(readable)
        spelt = self._spell_sign(readable)
        return f"({spelt})" if binding < within else spelt

    def _spell_call(self, readable: bool) -> str:
        if self.whole is not self:
            along = self.whole.args[0].label
            return f"curve({along}) at {self.name}" if readable else f"{self.whole.text}[{self.value:g}]"
        if self.is_spline and readable:
            return f"curve({self.args[0].label})"
        inner = ", ".join(arg._spell(readable) for arg in self.args)
        name = "ln" if readable and self.operator is LOG else self.operator.name
        return inner if readable and self.is_factor else f"{name}({inner})"

    def _spell_sign(self, readable: bool) -> str:
        operator, binding = self.operator, self.operator.binding
        left = self.args[0]._spell(readable, binding + 1 if operator is POWER else binding)
        if operator.arity == 1:
            return f"-{left}" if operator is NEGATE else f"{operator.name} {left}"
        if readable and self.whole_power:
            return left + str(self.whole_power).translate(_SUPERSCRIPTS)
        sign = f" {operator.name} " if binding <= 1 else operator.name
        return left + sign + self.args[1]._spell(readable, binding + 1)

    def exported(self, spelling: Callable[[Operator], str], leaf: Callable[[Expr], str], nested: bool) -> str:
        """In another language. If `nested`, in brackets unless it is a leaf or one call."""
        if not self.args:
            return leaf(self)
        pattern = spelling(self.operator)
        is_call = bool(_ONE_CALL.fullmatch(pattern))
        text = pattern.format(*(arg.exported(spelling, leaf, not is_call) for arg in self.args))
        return f"({text})" if nested and not is_call else text

    def evaluate(self, numbers: Callable[[str], np.ndarray]) -> np.ndarray:
        """Its values, given each column's. Where it is undefined the value is NaN or infinite."""
        if not self.args:
            return numbers(self.name) if self.is_column else np.asarray(self.value)
        with np.errstate(all="ignore"):
            return self.operator.evaluate(*(arg.evaluate(numbers) for arg in self.args))
