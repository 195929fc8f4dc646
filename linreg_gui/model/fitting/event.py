"""A target with two values, one of which is the event whose chance is modelled."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.design.coding import is_category
from linreg_gui.model.design.matrix import evaluate
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.spec import Spec
from linreg_gui.model.numerics.sorting import distinct
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.model.wording import listed

# With fewer rows, two distinct numbers are as likely to be a measurement.
_FEWEST_TWO_VALUED = 8
_MANY_LEVELS, _FEW_ROWS = 20, 10


@dataclass(frozen=True)
class Event:
    target: Expr
    level: str
    other: str
    # The two as numbers, where the target is no category.
    numbers: tuple[float, float] = (np.nan, np.nan)

    @property
    def label(self) -> str:
        return (
            self.target.label
            if self.level in ("TRUE", self.target.label)
            else f"{self.target.label}: {self.level}"
        )

    def indicator(self, table: Table, rows: np.ndarray | slice) -> np.ndarray:
        """1 for the event, 0 for the other value, and NaN for anything else."""
        column = _column(self.target, table)
        values = column.values[rows]
        yes, no = self.numbers
        if column.is_category:
            yes, no = (column.levels.index(x) if x in column.levels else -2 for x in (self.level, self.other))
        happened = values == yes
        found = happened.astype(float)
        found[~happened & (values != no)] = np.nan
        return found


def two_values(column: Column) -> list[str]:
    """The two, in order, if the column as a target asks for a logistic fit. Otherwise none."""
    if column.is_category:
        return list(column.levels) if len(column.levels) == 2 else []
    enough = len(column.values) - column.n_missing >= _FEWEST_TWO_VALUED
    if column.is_date or column.unit or not (enough or column.is_boolean):
        return []
    if len(_distinct(column, subsample(len(column.values), 50))) > 2:
        return []
    values = _distinct(column, slice(None))
    return [column.spell(value) for value in values] if len(values) == 2 else []


def is_two_valued(column: Column) -> bool:
    return bool(two_values(column))


def too_small_for_logistic(levels: int, rows: float) -> bool:
    """An effect for each of many small levels inflates the other log odds, by about 1 / (rows a level)."""
    return levels >= _MANY_LEVELS and rows < _FEW_ROWS * levels


def has_event(table: Table, spec: Spec) -> bool:
    return bool(spec.logistic) or is_category(spec.formula.target, table)


def as_straight_line(table: Table, spec: Spec) -> Spec:
    """A line through numbers takes them as they are, so only text keeps its event."""
    is_text = table[spec.formula.target.columns[0]].is_category
    return replace(spec, logistic=False, event=spec.event if is_text else None)


def find_event(table: Table, spec: Spec, rows: np.ndarray | slice) -> Event:
    """The event is the one that the model names, or else the later value."""
    target = spec.formula.target
    column = _column(target, table)
    values = _distinct(column, rows)
    levels = [column.levels[int(v)] if column.is_category else column.spell(v) for v in values[:6]]
    if len(levels) > 2:
        raise too_many_values(target, table, levels)
    if len(levels) < 2:
        every = f"is {levels[0]}" if levels else "is undefined"
        message = f"{target.label} {every} in every row used. To fit a chance, both outcomes must occur."
        raise Refusal(message, code="one_outcome")
    if spec.event is not None and spec.event not in levels:
        raise Refusal(f"{target.label} is {' or '.join(levels)}, so {spec.event} cannot be the event.")
    yes = 0 if spec.event == levels[0] else 1
    event = Event(target, levels[yes], levels[1 - yes])
    return event if column.is_category else replace(event, numbers=(values[yes], values[1 - yes]))


def too_many_values(target: Expr, table: Table, some: list[str]) -> Refusal:
    name = target.columns[0]
    if not is_category(target, table):
        message = f"A logistic fit needs a target with two values, and {target.label} has more: "
        return Refusal(f"{message}{listed(some[:3])}.")
    message = f"The target must be numbers or have two values, and {name} is a category with more."
    if all(column.is_category for column in table.columns):
        message += (
            " Every column is text. Answers on a scale can be scored."
            " If some should be numbers, check the separator and the row of names."
        )
    return Refusal(message)


def _column(target: Expr, table: Table) -> Column:
    if target.is_computed:
        return Column(target.label, Kind.NUMBER, evaluate(target, table))
    return table[target.columns[0]]


def _distinct(column: Column, rows: np.ndarray | slice) -> list[float]:
    values = column.values[rows]
    values = values[~column.missing[rows]] if column.n_missing else values
    if not len(values):
        return []
    # Two passes settle the usual case, where sorting would take twenty.
    low, high = values.min(), values.max()
    two = not ((values != low) & (values != high)).any()
    return distinct(np.array([low, high]) if two else values).tolist()
