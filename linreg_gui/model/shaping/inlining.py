"""Computed columns written out as arithmetic on the source's cells, for a spreadsheet or a script.

A level becomes 1 where the row has it and 0 where it has another. A missing value is an error.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import ADD, DIVIDE, MULTIPLY, NUMBER, SUBTRACT, TEXT, Operator
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Kind, Table

from .evaluation import Evaluation
from .functions import AT_LEAST, BANDS, COMPARISONS, EQUAL, FILL, IF, LESS, MERGE, MISSING, ORDER, UNEQUAL
from .levels import OTHER
from .new_cases import CaseRecipes
from .values import alike, as_numbers

_ONE, _ZERO = Expr.number(1), Expr.number(0)
ERROR = Expr(DIVIDE, (_ZERO, _ZERO))
# Far more than a spreadsheet's formula can hold.
_MOST_PARTS = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class Holds(Operator):
    """A leaf that is 1 where the column of the Expr's `name` has this level."""

    level: str = ""


class Inliner:
    """The leaves are the columns that `recipes` asks a case for. None of its steps may look back."""

    def __init__(self, table: Table, recipes: CaseRecipes) -> None:
        self._table, self._stages = table, recipes.stages
        self._evaluations: dict[int, Evaluation] = {}
        self._parts = 0

    def number(self, variable: Expr) -> Expr:
        self._parts = 0
        return self._number(variable, len(self._stages))

    def level(self, name: str, level: str) -> Expr:
        self._parts = 0
        return self._level(Expr.column(name), level, len(self._stages))

    def _followed(self, node: Expr, place: int) -> tuple[Expr, int]:
        """What a column stands for, and before which step that is to be read."""
        self._parts += 1
        if self._parts > _MOST_PARTS:
            raise Refusal("The computed columns are too long to be written out.")
        for earlier in reversed(range(place if node.is_column else 0)):
            stage = self._stages[earlier]
            if stage.recipe.name == node.name and stage.learnt:
                return self._followed(stage.learnt, earlier)
        return node, place

    def _column(self, node: Expr, place: int) -> Column:
        table = self._stages[place].before if place < len(self._stages) else self._table
        return self._evaluations.setdefault(place, Evaluation(table)).column(node)

    def _number(self, node: Expr, place: int) -> Expr:
        node, place = self._followed(node, place)
        if node.operator is NUMBER:
            return node if np.isfinite(node.value) else ERROR
        if place < len(self._stages) and not getattr(node.operator, "levels", ()):
            column = self._column(node, place)
            if column.is_category:
                codes = replace(column, values=np.arange(len(column.levels), dtype=np.int32))
                worths = zip(column.levels, as_numbers(codes).values, strict=True)
                return _sum(_times(Expr.number(worth), self._level(node, x, place)) for x, worth in worths)
            if node.operator is MISSING and (inner := self._column(node.args[0], place)).is_category:
                return Expr(MISSING, (self._level(node.args[0], next(iter(inner.levels), ""), place),))
            if node.operator in COMPARISONS and (found := self._labels_compared(node, place)):
                return found
        return replace(node, args=tuple(self._number(arg, place) for arg in node.args))

    def _labels_compared(self, node: Expr, place: int) -> Expr | None:
        first, second = (self._column(arg, place) for arg in node.args)
        joint, (a, b) = alike(first, second)[0], node.args
        if not joint.is_category:
            return None
        if node.operator not in (EQUAL, UNEQUAL):
            return replace(node, args=tuple(self._rank(arg, joint.levels, place) for arg in node.args))
        shared = (first if a.operator is TEXT else second).as_category.levels
        equal = _sum(_times(self._level(a, x, place), self._level(b, x, place)) for x in shared)
        return equal if node.operator is EQUAL else Expr(SUBTRACT, (_ONE, equal))

    def _rank(self, node: Expr, order: Sequence[str], place: int) -> Expr:
        """The position of its level in `order`. Dividing by zero makes any other level an error."""
        has = {x: self._level(node, x, place) for x in self._column(node, place).as_category.levels}
        ranks = (_times(Expr.number(order.index(x)), found) for x, found in has.items())
        return Expr(DIVIDE, (_sum(ranks), _sum(has.values())))

    def _level(self, node: Expr, level: str, place: int) -> Expr:
        node, place = self._followed(node, place)
        operator, column = node.operator, self._column(node, place)
        if operator is TEXT:
            return ERROR if not node.name else _ONE if node.name == level else _ZERO
        if node.is_column and (column.is_category or level in column.as_category.levels):
            return Expr(Holds("holds", 0, level=level), name=node.name)
        if not column.is_category or getattr(operator, "levels", None):
            return self._value_is(node, column, level, place)
        if operator is IF:
            return Expr(
                IF,
                (self._number(node.args[0], place), *(self._level(x, level, place) for x in node.args[1:])),
            )
        if operator is FILL:
            return Expr(FILL, tuple(self._level(arg, level, place) for arg in node.args))
        if operator is BANDS:
            x, *cuts = (self._number(arg, place) for arg in node.args)
            if level not in column.levels:
                return _times(x, _ZERO)
            band = column.levels.index(level)
            above = [Expr(AT_LEAST, (x, cuts[band - 1]))] if band else []
            return reduce(_times, [*above, *(Expr(LESS, (x, cut)) for cut in cuts[band : band + 1])])
        return self._tidied(node, column, level, place)

    def _value_is(self, node: Expr, column: Column, level: str, place: int) -> Expr:
        labels, number = column.as_category, self._number(node, place)
        if level not in labels.levels:
            return _times(number, _ZERO)
        code = labels.levels.index(level)
        value = code + 1 if column.is_category else column.values[np.argmax(labels.values == code)]
        # A spreadsheet may round differently from the app in the last digit.
        if column.kind in (Kind.NUMBER, Kind.DATE) and value % 1:
            gap = Expr(SUBTRACT, (number, Expr.number(value))).through("abs")
            return Expr(LESS, (gap, Expr.number(1e-12 * abs(value))))
        return Expr(EQUAL, (number, Expr.number(value)))

    def _tidied(self, node: Expr, column: Column, level: str, place: int) -> Expr:
        """After order(), merge() or pool()."""
        inner = node.args[0]

        def any_of(levels: Iterable[str]) -> Expr:
            return _sum(self._level(inner, old, place) for old in levels)

        nothing = _times(any_of([level]), _ZERO)
        if node.operator is ORDER:
            return any_of([level])
        if node.operator is not MERGE:
            kept = [each for each in column.levels if each != OTHER]
            other = Expr(SUBTRACT, (_ONE, any_of(kept) if kept else nothing))
            return other if level == OTHER else any_of([level]) if level in kept else nothing
        new, *old = (self._column(arg, place).text(0) for arg in node.args[1:])
        if level == new:
            found = any_of(dict.fromkeys([*old, new]))
        else:
            found = nothing if level in old else any_of([level])
        return found if new else Expr(DIVIDE, (found, Expr(SUBTRACT, (_ONE, any_of(old)))))


def _sum(parts: Iterable[Expr]) -> Expr:
    """Halved each time, so that many parts do not make a deep tree."""
    every = list(parts)
    if len(every) < 2:
        return every[0] if every else _ZERO
    return Expr(ADD, (_sum(every[: len(every) // 2]), _sum(every[len(every) // 2 :])))


def _times(a: Expr, b: Expr) -> Expr:
    return b if a == _ONE else a if b == _ONE else Expr(MULTIPLY, (a, b))
