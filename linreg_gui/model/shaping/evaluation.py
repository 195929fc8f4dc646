"""Working out an expression on a table."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from linreg_gui.model.fitting.row_selection import settled
from linreg_gui.model.formulas.column_roles import repeats
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import ABS, ADD, DIVIDE, NEGATE, NUMBER, SUBTRACT, TEXT, Operator
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.model.time.order import time_order
from linreg_gui.model.time.periods import Period

from .function import Function
from .lags import MOST_PERIODS, Timeline
from .tokens import spelt_name
from .values import as_numbers, joint_codes, labelled, measured

_MOST_GROUPS_TRIED = 20


class Failure(Exception):
    """A refusal, and the part of the expression that caused it."""

    def __init__(self, refusal: Refusal, part: Expr) -> None:
        self.refusal, self.part = refusal, part


class Evaluation:
    """With a `history`, the table holds new cases, whose lags look back into it."""

    def __init__(self, table: Table, history: Evaluation | None = None) -> None:
        self.table, self._history = table, history
        # By reason, the rows on which some part had all its values and still no answer.
        self.undefined: dict[str, np.ndarray] = {}
        self.periods: dict[Expr, Period] = {}
        self._known: dict[Expr, Column] = {}

    def learnt(self, node: Expr) -> Expr:
        """With means, limits and the like written in, so that new cases are treated as these rows were."""
        found = replace(node, args=tuple(map(self.learnt, node.args)))
        with _blaming(node):
            if isinstance(node.operator, Function) and node.operator.learn:
                found = node.operator.learn(found, self.column(found.args[0]))
            # Each part is worked out here, while it is known how the user wrote it.
            self.column(found)
        return found

    def column(self, node: Expr) -> Column:
        if node.is_column:
            return settled(self.table[node.name])
        if node not in self._known:
            with np.errstate(all="ignore"):
                self._known[node] = replace(self._worked_out(node), name=node.label[:80])
        return self._known[node]

    def keep_only(self, names: tuple[str, ...]) -> None:
        """Let go of the parts' values, and of every column but those."""
        self.table = Table(tuple(self.table[name] for name in names) or self.table.columns[:1])
        self.undefined.clear()
        self._known.clear()

    def _worked_out(self, node: Expr) -> Column:
        operator, n_rows = node.operator, self.table.n_rows
        if operator is NUMBER:
            return measured(Kind.NUMBER, np.broadcast_to(node.value, n_rows))
        if operator is TEXT:
            levels = [node.name] if node.name else []
            return labelled(np.broadcast_to(np.int32(len(levels) - 1), n_rows), levels, ordered=False)
        args = [self.column(arg) for arg in node.args]
        if isinstance(operator, Function) and operator.look_back:
            return operator.look_back(self._timeline(node, args), args[0], int(node.args[1].value))
        if isinstance(operator, Function) and operator.apply:
            return operator.apply(*args)
        return self._arithmetic(operator, args)

    def _arithmetic(self, operator: Operator, given: list[Column]) -> Column:
        of_dates = isinstance(operator, Function) and operator.of_dates
        args = [_dates(arg, operator) if of_dates else as_numbers(arg) for arg in given]
        gaps = [arg.missing for arg in args if arg.n_missing]
        lacking = np.logical_or.reduce(gaps) if gaps else np.False_
        inputs = [np.where(lacking, 0.0, arg.values) if gaps else arg.values for arg in args]
        values = np.asarray(operator.evaluate(*inputs), dtype=float)
        undefined = ~np.isfinite(values) & ~lacking
        if undefined.any():
            reason = "division by zero" if operator is DIVIDE else "a result that is undefined or too large"
            reason = f"{operator.name}(), which needs values {operator.domain}" if operator.domain else reason
            self.undefined[reason] = undefined | self.undefined.get(reason, False)
        if gaps or undefined.any():
            values = np.where(undefined | lacking, np.nan, values)
        if isinstance(operator, Function) and operator.levels:
            return labelled(np.nan_to_num(values) - 1, operator.levels, ordered=True)
        kind, unit = _outcome(operator, args)
        return measured(kind, values, unit)

    def _timeline(self, node: Expr, args: list[Column]) -> Timeline:
        x, _, *placing = args
        back = node.args[1].value
        if back % 1 or not 0 < abs(back) <= MOST_PERIODS:
            raise Refusal(f"k counts periods, so it must be a whole number from 1 to {MOST_PERIODS:,}.")
        if self._history is not None:
            past = [self._history.column(arg) for arg in (node.args[0], *node.args[2:])]
            return Timeline.continuing(self._history.periods[node], int(back), past, [x, *placing])
        if not placing:
            order = time_order(self.table)
            names = [spelt_name(c.name) for c in (order.time, order.panel) if c] if order else ["date"]
            raise Refusal(f"Name the column of times, as in {_extended(node, names)}.")
        try:
            timeline = Timeline.of(x, placing[0], placing[1:])
        except Refusal as refusal:
            if refusal.code != "repeated_periods":
                raise
            group = separating_column(self.table, placing)
            way = (
                f"Name the group: {_extended(node, [spelt_name(group)])}"
                if group
                else "Roll the rows up first"
            )
            raise Refusal(f"{refusal} {way}.") from None
        self.periods[node] = timeline.period
        return timeline


def separating_column(table: Table, placing: list[Column]) -> str | None:
    """The column with the fewest groups that leaves one row a period, given the time and any groups."""
    found: dict[str, int] = {}
    labels_first = sorted(table.columns, key=lambda column: not column.is_category)
    groups = [c for c in labels_first if c not in placing and not c.is_date and repeats(c)]
    for column in groups[:_MOST_GROUPS_TRIED]:
        codes = joint_codes([*placing, column], table.n_rows)
        if np.count_nonzero(codes >= 0) == codes.max() + 1 > table.n_rows / 2:
            found[column.name] = int(joint_codes([column], table.n_rows).max())
    return min(found, key=found.__getitem__, default=None)


def _extended(call: Expr, names: list[str]) -> str:
    return f"{call.text.removesuffix(')')}, {', '.join(names)})"


def _dates(column: Column, function: Operator) -> Column:
    found = as_numbers(column) if len(column.levels) < 2 else column
    if not found.is_date:
        raise Refusal(f"{function.name}() needs a date, and {column.name} is not one.")
    return found


def _outcome(operator: Operator, args: list[Column]) -> tuple[Kind, str]:
    """The kind and the unit of a result. Sums and extremes keep those of what went in."""
    if isinstance(operator, Function) and operator.gives:
        return operator.gives, ""
    if not isinstance(operator, Function) and operator not in (ADD, SUBTRACT, NEGATE, ABS):
        return Kind.NUMBER, ""
    dates = [arg.is_date for arg in args]
    if operator is SUBTRACT and all(dates):
        return Kind.NUMBER, "days"
    if (operator is ADD and sum(dates) == 1) or (dates[0] and operator not in (ADD, NEGATE, ABS)):
        return Kind.DATE, ""
    units = {arg.unit for arg in args} - {""}
    return Kind.NUMBER, units.pop() if len(units) == 1 else ""


@contextmanager
def _blaming(part: Expr) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Failure(refusal, part) from None
