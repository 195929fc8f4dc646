"""Saying which row a point is."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import label_column
from linreg_gui.model.table import Column, Table
from linreg_gui.model.time.order import time_order
from linreg_gui.model.wording import listed

from .numbers import number
from .quantities import difference, estimated_date, quantity

_MOST_VALUES = 7


def row_name(table: Table, row: int) -> str:
    """The sheet row, after the row's label if the table has a column of them, or its place in a series."""
    labels = label_column(table)
    label = labels.text(row) if labels else ""
    if labels and label and not labels.is_category:
        # A bare number would read as a second row number.
        label = f"{labels.name} {label}"
    order = None if labels else time_order(table)
    if order and order.is_series:
        label = ", ".join(_place(column, row) for column in order.columns)
    return f"{label} (row {table.sheet_row(row):,})" if label else f"Row {table.sheet_row(row):,}"


def _place(column: Column, row: int) -> str:
    """Hours and fractions of a year have endless digits."""
    if column.is_number and not column.missing[row]:
        return f"{column.name} {column.spell(round(column.values[row], 4))}"
    return column.text(row)


def named_rows(table: Table, rows: Sequence[int] | np.ndarray, most: int = 3) -> str:
    return listed(rows, most, lambda row: row_name(table, int(row)))


def point_name(table: Table, labels: Column | None, row: int) -> str:
    """As short as will do beside a point: the row's cell among `labels`, or else its sheet row."""
    return _cell(labels, row) if labels else f"Row {table.sheet_row(row):,}"


def describe_row(result: Result, row: int, also: Sequence[str | None] = ()) -> list[str]:
    """Lines that name a plotted row and give its values: the model's, and `also` those of other columns."""
    table, points = result.table, result.points
    lines = [row_name(table, row)]
    names = dict.fromkeys([*result.spec.columns[:_MOST_VALUES], *also])
    lines += [f"{name}: {_cell(table[name], row)}" for name in names if name is not None and name in table]
    position = min(int(np.searchsorted(points.rows, row)), len(points.rows) - 1)
    if points.rows[position] == row:
        lines.append(_fit_of(result, points.fitted[position], points.residual[position]))
    if result.row_selection.test[row]:
        lines.append("Held out for testing")
    for exclusion in result.spec.exclusions if result.row_selection.excluded[row] else ():
        if row in exclusion.rows:
            lines.append(f"Excluded: {exclusion.reason}" if exclusion.reason else "Excluded")
    return lines


def _fit_of(result: Result, fitted: float, residual: float) -> str:
    target = result.target_column
    if target and target.is_date:
        return f"Fitted {estimated_date(fitted, target)}, residual {number(residual)} days"
    if target and target.unit:
        return f"Fitted {quantity(fitted, target)}, residual {difference(residual, target)}"
    # The line above gives price, so a fitted log(price) must say what it is.
    scale = "" if target else f"{result.target.label} "
    return f"Fitted {scale}{number(fitted)}, residual {number(residual)}"


def _cell(column: Column, row: int) -> str:
    measured = column.is_number and not column.missing[row]
    return quantity(column.values[row], column, 6) if measured else column.text(row)
