"""How far each row is from the fit, in the target's own units."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.table import Column, Kind, Table, estimates

from .back_transform import original_units
from .column_matching import beside


@dataclass(frozen=True, eq=False)
class Gaps:
    """One value for each of `result.points`."""

    # The column in whose units these are, if there is one.
    column: Column | None
    actual: np.ndarray
    expected: np.ndarray
    gap: np.ndarray
    # The gap as a share of the expected value. None unless the target is an amount, counted from zero.
    share: np.ndarray | None
    # The size of the residual, which ranks the rows of a logged target by their ratio.
    distance: np.ndarray

    def furthest(self, count: int) -> np.ndarray:
        return np.argsort(-self.distance, kind="stable")[: min(count, np.isfinite(self.distance).sum())]

    def columns(self) -> list[Column]:
        """Fitted, Residual and, for an amount, Residual %."""
        expected = estimates("Fitted", self.expected, self.column)
        columns = [expected, Column("Residual", Kind.NUMBER, self.gap, unit=expected.unit)]
        return (
            columns
            if self.share is None
            else [*columns, Column("Residual %", Kind.NUMBER, 100 * self.share, unit="%")]
        )


def gaps(result: Result) -> Gaps:
    points, units = result.points, original_units(result)
    column = units.column
    actual, expected = units.restore(points.actual), units.restore(points.fitted)
    # What an exact fit leaves over is rounding error.
    noise = 1e-13 * np.abs(points.actual[np.isfinite(points.actual)]).max(initial=0)
    distance = np.where(np.abs(points.residual) < noise, 0, np.abs(points.residual))
    is_amount = not (result.yes_no_target or (actual < 0).any()) and (
        column is None or (column.is_number and not column.percent_sign and not column.is_years)
    )
    with np.errstate(all="ignore"):
        gap = np.where(distance == 0, 0, actual - expected)
        share = np.where(expected > 0, gap / expected, np.nan) if is_amount else None
    return Gaps(column, actual, expected, gap, share, distance)


def furthest_rows(result: Result, count: int) -> Table:
    """The rows that are furthest from the fit, with the columns of `Gaps` beside their own."""
    found = gaps(result)
    top = found.furthest(count)
    return beside(
        result.table.take(result.points.rows[top]), [column.take(top) for column in found.columns()]
    )
