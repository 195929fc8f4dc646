"""The way back from a transformed target, such as log(price), to the units that people think in."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.design import evaluate
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import DAYS_A_YEAR, EPOCH_YEAR, Expr

# An operation and its constant.
Step = tuple[str, float]

_STEPS: dict[str, Callable[[np.ndarray, float], np.ndarray]] = {
    "add": np.add,
    "multiply": np.multiply,
    "exp": lambda values, _: np.exp(values),
    "log": lambda values, _: np.log(np.maximum(values, 0)),
    # A root cannot be negative, and squaring one that is would fold the interval over.
    "power": lambda values, power: np.maximum(values, 0) ** power,
}
_UNDOING: dict[str, list[Step]] = {
    "log": [("exp", 0)],
    "log2": [("multiply", float(np.log(2))), ("exp", 0)],
    "log10": [("multiply", float(np.log(10))), ("exp", 0)],
    "exp": [("log", 0)],
    "sqrt": [("power", 2)],
    "neg": [("multiply", -1)],
    "years": [("add", -EPOCH_YEAR), ("multiply", DAYS_A_YEAR)],
}


@dataclass(frozen=True)
class Units:
    """`steps` turn a value of the formula's left-hand side into one of `quantity`."""

    quantity: Expr
    steps: tuple[Step, ...] = ()

    @property
    def typical(self) -> bool:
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


def original_units(result: Result) -> Units:
    """Undo as much of the target's transformation as has one answer."""
    quantity, steps = result.spec.formula.target, []
    while len(varying := [arg for arg in quantity.args if arg.columns]) == 1:
        undoing = _undoing(quantity, varying[0])
        if not undoing:
            break
        folds = quantity.op != "sqrt" and any(op == "power" for op, _ in undoing)
        if folds and evaluate(varying[0], result.table, result.design.rows).min() < 0:
            break
        quantity = varying[0]
        steps += undoing
    return Units(quantity, tuple(steps))


def _undoing(outer: Expr, inner: Expr) -> list[Step]:
    if outer.op in _UNDOING:
        return _UNDOING[outer.op]
    first = outer.args[0] is inner
    constant = float(outer.args[first].evaluate(np.asarray))
    match outer.op:
        case "+":
            return [("add", -constant)]
        case "-":
            return [("add", constant)] if first else [("multiply", -1), ("add", constant)]
        case "*" if constant:
            return [("multiply", 1 / constant)]
        case "/" if first:
            return [("multiply", constant)]
        case "/" if constant:
            return [("multiply", 1 / constant), ("power", -1)]
        case "**" if first and constant:
            return [("power", 1 / constant)]
    return []
