"""The way back from a transformed target, such as log(price), to the units that people think in."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.design.matrix import evaluate
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import SQRT, Inverse
from linreg_gui.model.table import Column

_STEPS: dict[str, Callable[[np.ndarray, float], np.ndarray]] = {
    "add": np.add,
    "multiply": np.multiply,
    "exp": lambda values, _: np.exp(values),
    "log": lambda values, _: np.log(np.maximum(values, 0)),
    # A root cannot be negative, and squaring one that is would fold the interval over.
    "power": lambda values, power: np.maximum(values, 0) ** power,
}


@dataclass(frozen=True)
class Units:
    """`steps` turn a value of the formula's left-hand side into one of `quantity`."""

    quantity: Expr
    steps: tuple[Inverse, ...]
    # The column whose unit the values then have. None for a chance, or for what is not simply a column.
    column: Column | None

    @property
    def is_median(self) -> bool:
        """A curved transformation carries the median back, but not the mean."""
        return any(op not in ("add", "multiply") for op, _ in self.steps)

    def restore(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            for op, constant in self.steps:
                values = _STEPS[op](values, constant)
        return values

    def restore_interval(self, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        low, high = self.restore(low), self.restore(high)
        return np.minimum(low, high), np.maximum(low, high)


def original_units(result: Result, variable: Expr | None = None) -> Units:
    """Undo as much of the transformation of the target, or of another variable, as has one answer."""
    quantity, steps = variable or result.target, []
    if variable is None and result.event:
        # What is fitted is the event's chance, however its two values were written.
        return Units(quantity, (), None)
    while len(varying := [arg for arg in quantity.args if arg.columns]) == 1:
        undoing = _undoing(quantity, varying[0])
        if not undoing:
            break
        folds = quantity.operator is not SQRT and any(op == "power" for op, _ in undoing)
        if folds and evaluate(varying[0], result.table, result.design.rows).min() < 0:
            break
        quantity = varying[0]
        steps += undoing
    return Units(quantity, tuple(steps), result.plain_column(quantity))


def _undoing(outer: Expr, inner: Expr) -> list[Inverse]:
    others = [float(arg.evaluate(np.asarray)) for arg in outer.args if arg is not inner]
    return outer.operator.inverse(others[0] if others else 0.0, outer.args[0] is inner)
