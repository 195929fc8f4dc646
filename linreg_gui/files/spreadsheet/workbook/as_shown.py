"""A sheet's markup applied to its finished table. Each thing is decided for a column, never for a cell."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.receipt import SHOWN, Receipt, rows_phrase
from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.model.wording import counted
from linreg_gui.source import ImportNote, column_letters

from .markup import PERCENT, Markup

HOURS = "hours"
_RECALCULATE = "Open the workbook in Excel or LibreOffice, save it there, and then reload it."


def as_shown(
    table: Table, positions: Sequence[int], markup: Markup, text_rows: list[np.ndarray], receipt: Receipt
) -> Table:
    """`positions` are the places in the sheet of the table's columns. `text_rows` is by such places."""
    rows, shown = table.row_numbers() - 1, {}
    for j, column in zip(positions, table.columns, strict=True):
        if j in markup.durations:
            column = _with_durations(column, np.isin(rows, list(markup.durations[j])), receipt)
        if j in markup.percents and column.kind is Kind.NUMBER and column.unit != HOURS:
            column = _in_percents(column, rows, markup.percents[j], text_rows[j], receipt)
        spans = [(top, bottom) for left, top, bottom in markup.merged if left == j]
        shown[j] = _filled_down(column, rows, spans, receipt) if spans else column
    shown |= _uncalculated(shown, rows, markup, receipt)
    return _with_hidden_rows(Table(tuple(shown.values()), table.sheet_rows), rows, markup, receipt)


def _uncalculated(
    columns: dict[int, Column], rows: np.ndarray, markup: Markup, receipt: Receipt
) -> dict[int, Column]:
    """The columns that have formulas with no result, each with that as its doubt."""
    doubted = {}
    for j, empty in markup.uncalculated.items():
        if len(lost := np.intersect1d(rows, empty)):
            name = columns[j].name if j in columns else None
            what = f"{name or f'Column {column_letters(j)}'} has {counted(len(lost), 'formula')}"
            message = f"{what} with no result, as the workbook was never calculated. {_RECALCULATE}"
            receipt.add(ImportNote("uncalculated", message, name, _numbers(lost), doubtful=True))
            if name is not None:
                doubted[j] = replace(columns[j], doubt=message)
    return doubted


def _numbers(rows: np.ndarray) -> tuple[int, ...]:
    return tuple((rows[:SHOWN] + 1).tolist())


def _with_durations(column: Column, is_duration: np.ndarray, receipt: Receipt) -> Column:
    if column.kind is Kind.DATE:
        # Among dates, a number of hours would pass for a day number.
        return replace(column, values=np.where(is_duration, np.nan, column.values))
    if column.kind is not Kind.NUMBER or not is_duration.any():
        return column
    receipt.add(ImportNote("durations", f"{column.name} holds durations, read as hours.", column.name))
    return replace(column, unit=HOURS)


def _in_percents(
    column: Column, rows: np.ndarray, percents: list[int], text_rows: np.ndarray, receipt: Receipt
) -> Column:
    """A sheet that shows 12.5% stores 0.125. A cell that was left out of the format stores the same."""
    numbers, formatted = ~column.missing & ~np.isin(rows, text_rows), np.isin(rows, percents)
    if not formatted.any():
        return column
    others = numbers & ~formatted
    is_percent = column.unit == PERCENT or np.count_nonzero(formatted) >= np.count_nonzero(others)
    if others.any():
        reading = "percents, so 0.125 is 12.5%" if is_percent else "they are stored, so 12.5% is 0.125"
        odd = rows[others if is_percent else formatted]
        message = (
            f"{column.name} has a percent format in some cells only: see {rows_phrase(odd + 1)}. "
            f"All its numbers were read as {reading}."
        )
        receipt.add(ImportNote("percent_format", message, column.name, _numbers(odd)))
    if not is_percent:
        return column
    scaled = pl.Series(column.values * 100).round_sig_figs(15).to_numpy()
    return replace(column, values=np.where(numbers, scaled, column.values), unit=PERCENT)


def _filled_down(column: Column, rows: np.ndarray, spans: list[tuple[int, int]], receipt: Receipt) -> Column:
    origins = np.arange(len(rows))
    for top, bottom in spans:
        first, end = np.searchsorted(rows, (top, bottom + 1))
        if first < end and rows[first] == top:
            origins[first:end] = first
    filled = column.missing & ~column.missing[origins]
    if not filled.any() or f"group_labels:{column.name}" in receipt.options.undone:
        return column
    message = f"The merged cells of {column.name} count for each row that they cover."
    note = ImportNote("merged_cells", message, column.name, _numbers(rows[filled]))
    return column.take(origins) if receipt.decide(note, "Count them for their first row only") else column


def _with_hidden_rows(table: Table, rows: np.ndarray, markup: Markup, receipt: Receipt) -> Table:
    hidden = np.isin(rows, markup.hidden_rows)
    if hidden.all() or not hidden.any():
        return table
    count = f"{np.count_nonzero(hidden):,} of the {len(rows):,} rows"
    message = f"{'A filter' if markup.has_filter else 'The sheet'} hides {count}. All were read."
    note = ImportNote("hidden_rows", message, rows=_numbers(rows[hidden]))
    return table if receipt.decide(note, "Read only the rows shown") else table.take(np.flatnonzero(~hidden))
