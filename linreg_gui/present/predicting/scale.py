"""How predicted values are written: in a column's unit, as dates, or as chances."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from linreg_gui.model.predicting.predictor import Predictor
from linreg_gui.model.table import Column, Table, estimates
from linreg_gui.present.formatting.axes import Axis, Range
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
    # What the values can never leave, if anything.
    bounds: ClassVar[Range | None] = None
    # A value is typed as this many times itself, with this unit.
    typed_as: ClassVar[tuple[int, str]] = (1, "")

    @staticmethod
    def of(predictor: Predictor) -> Scale:
        if predictor.result.link.curved:
            return ChanceScale(predictor.name)
        column = predictor.units.column
        # A straight line through true and false gives plain numbers.
        return Scale(predictor.label, None if column and column.is_boolean else column)

    @property
    def is_amount(self) -> bool:
        """Whether the values can be added up."""
        return not (self.bounds or (self.column and self.column.is_date))

    @property
    def axis(self) -> Axis:
        return replace(Axis.of(self.column), label=self.label) if self.column else Axis(self.label)

    def text(self, value: float, digits: int = 4) -> str:
        return self._value(value, digits) if math.isfinite(value) else UNDEFINED

    def interval(self, low: float, high: float) -> str:
        if math.isinf(low) and math.isinf(high):
            return "any value"
        if math.isinf(low) or math.isinf(high):
            return f"{self.text(low)} or more" if math.isinf(high) else f"{self.text(high)} or less"
        return interval(low, high, 4, self.text)

    def gap(self, value: float) -> str:
        """A difference, with its sign."""
        return signed(value, self._size(abs(value))) if math.isfinite(value) else UNDEFINED

    def as_column(self, name: str, values: np.ndarray) -> Column:
        return estimates(name, values, self.column)

    def _value(self, value: float, digits: int) -> str:
        return estimated(value, self.column, digits)

    def _size(self, gap: float) -> str:
        return difference(gap, self.column, 3)


class ChanceScale(Scale):
    bounds = (0.0, 1.0)
    typed_as = (100, "%")

    @property
    def axis(self) -> Axis:
        return Axis(self.label, is_share=True)

    def _value(self, value: float, digits: int) -> str:
        # Only a certainty reads as 100%.
        return percent(value, max(digits - 1, min(len(share(value)) - 2, 6) if value > 0.99 else 0))

    def _size(self, gap: float) -> str:
        return points(gap, 3)


def cell_text(column: Column, row: int, model: Table) -> str:
    """Written as the `model`'s own column is. A few cases may look like years where the data does not."""
    like = model[column.name]
    if column.is_category or like.is_yes_no or column.missing[row]:
        return column.text(row)
    return Scale(column.name, like).text(float(column.values[row]))
