"""How predicted values are written: in a column's unit, as dates, or as chances."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.predicting.predictor import Predictor
from linreg_gui.model.table import Column, Table, estimates
from linreg_gui.present.formatting.axes import Axis
from linreg_gui.present.formatting.numbers import UNDEFINED, interval, percent, share
from linreg_gui.present.formatting.quantities import (
    difference,
    estimated,
    points,
    signed,
)


@dataclass(frozen=True)
class Scale:
    label: str
    # The column in whose units the values are, if there is one.
    column: Column | None = None
    is_chance: bool = False

    @classmethod
    def of(cls, predictor: Predictor) -> Scale:
        column = predictor.units.column
        if predictor.is_chance:
            return cls(predictor.name, None, True)
        # A straight line through true and false gives plain numbers.
        return cls(predictor.label, None if column and column.is_boolean else column)

    @property
    def axis(self) -> Axis:
        plain = Axis.of(self.column) if self.column else Axis(is_share=self.is_chance)
        return replace(plain, label=self.label)

    def text(self, value: float, digits: int = 4) -> str:
        if not math.isfinite(value):
            return UNDEFINED
        if self.is_chance:
            # Only a certainty reads as 100%.
            return percent(value, max(digits - 1, min(len(share(value)) - 2, 6) if value > 0.99 else 0))
        return estimated(value, self.column, digits)

    def interval(self, low: float, high: float) -> str:
        if math.isinf(low) and math.isinf(high):
            return "any value"
        if math.isinf(low) or math.isinf(high):
            return f"{self.text(low)} or more" if math.isinf(high) else f"{self.text(high)} or less"
        return interval(low, high, 4, self.text)

    def gap(self, value: float) -> str:
        """A difference, with its sign."""
        if not math.isfinite(value):
            return UNDEFINED
        size = abs(value)
        return signed(value, points(size, 3) if self.is_chance else difference(size, self.column, 3))

    def as_column(self, name: str, values: np.ndarray) -> Column:
        return estimates(name, values, self.column)


def cell_text(column: Column, row: int, model: Table) -> str:
    """Written as the `model`'s own column is. A few cases may look like years where the data does not."""
    like = model[column.name]
    if column.is_category or like.is_yes_no or column.missing[row]:
        return column.text(row)
    return Scale(column.name, like).text(float(column.values[row]))
