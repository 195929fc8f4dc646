"""The steps from a sheet of cells to a table."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np

from linreg_gui.model.progress import Progress, stage
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table
from linreg_gui.source import FileSource, ImportNote, ImportOptions

from .audit import doubtful_rows
from .cell_types import WORD, cell_type
from .cells import NO_ROWS, Row, Sheet, SheetGrid
from .columns.kinds import read_columns
from .columns.missing_codes import without_missing_codes
from .receipt import Receipt, rows_phrase
from .structure.derived_rows import derived_rows
from .structure.find_table import find_table
from .structure.one_cell_rows import unpacked
from .structure.turning import less_whole_series, note_turns, turned
from .text.encodings import ENCODINGS
from .text.separator import SEPARATORS

if TYPE_CHECKING:
    from .workbook.sheet import WorkbookSheet

ROUTINE = ("empty_rows", "empty_columns", "number_format", "decimal_comma", "encoding", "sheet")
LISTED_SINGLY = 4


def read_table(sheet: Sheet, source: FileSource, progress: Progress) -> tuple[Table, FileSource]:
    """The table in an opened sheet, and the source with its receipt."""
    options, separator = source.options, source.used.separator
    receipt, is_workbook = Receipt(options), bool(source.sheets)
    if options.separator is None and (inner := unpacked(sheet, receipt, stage(progress, 1, 10, 0))):
        (sheet, separator), is_workbook = inner, False
    found = find_table(sheet, receipt, separator, stage(progress, 1, 10, 6))
    typed = partial(_typed, separator=separator, receipt=receipt)
    # Swapped, a row of totals is a column like any other, and a column of totals is a row.
    is_swapped = options.turn == "transpose"
    table, decimal = typed(found.grid, found.names, not is_swapped, None, stage(progress, 7, 10, 2))
    if is_workbook:
        table = cast("WorkbookSheet", sheet).as_shown(table, found.positions, receipt)
    if options.turn:
        receipt.start_afresh()
        grid, names = turned(table, found.grid, is_workbook, options.turn)
        table, _ = typed(grid, names, is_swapped, "." if is_workbook else decimal, stage(progress, 9, 10))
    note_turns(table, receipt)
    table = doubtful_rows(without_missing_codes(table, " ".join(receipt.remarks), receipt), receipt)
    notes = _by_urgency([*dict.fromkeys([*receipt.notes, *source.notes])])
    used = replace(source.used, header_row=found.header_row, decimal=decimal)
    progress(1)
    positions = () if options.turn else found.positions
    return table, replace(source, notes=notes, used=used, sheet_columns=positions)


def _typed(
    grid: SheetGrid,
    names: Row,
    drop_totals: bool,
    decimal: str | None,
    progress: Progress,
    separator: str | None,
    receipt: Receipt,
) -> tuple[Table, str | None]:
    """The table without its derived rows, and its decimal mark."""
    if not len(grid) or not names:
        raise Refusal("There are no rows of data.", code="no_data")
    kinds = Receipt(receipt.options)
    columns, decimal = read_columns(grid, names, kinds, separator, stage(progress, 0, 2), decimal)
    totals = derived_rows(columns, grid.sheet_rows) if drop_totals else NO_ROWS
    if receipt.options.turn == "periods":
        totals = less_whole_series(columns, totals)
    totals = _set_aside(grid, totals, receipt)
    if 0 < len(totals) < len(grid):
        # A total has no say in the kinds of the columns, but it may be all that shows the decimal mark.
        grid, kinds = grid.without(totals), Receipt(receipt.options)
        columns, decimal = read_columns(grid, names, kinds, separator, stage(progress, 1, 2), decimal)
    receipt.notes += kinds.notes
    rows = grid.sheet_rows
    return Table(tuple(columns), None if rows[0] == 2 and rows[-1] == len(rows) + 1 else rows), decimal


def _set_aside(grid: SheetGrid, found: np.ndarray, receipt: Receipt) -> np.ndarray:
    dropped, found = [NO_ROWS], found[~receipt.is_kept(grid.sheet_rows[found])]
    for rows in found.reshape(-1, 1) if len(found) <= LISTED_SINGLY else [found]:
        words = (cell for cell in grid.rows(rows[:1])[0] if cell_type(cell) == WORD)
        label = next(words, "a sum of other rows") if len(rows) == 1 else "totals"
        message = f"{rows_phrase(grid.sheet_rows[rows]).capitalize()}, {label}, set aside."
        key = f"total:{grid.sheet_rows[rows[0]]}" if len(rows) == 1 else "totals"
        if receipt.decide(grid.note("total_row", message, rows), "Keep as data", key):
            dropped.append(rows)
    return np.concatenate(dropped)


def _by_urgency(notes: list[ImportNote]) -> tuple[ImportNote, ...]:
    """Doubts come first, then what is not routine. After a few of one kind, the others come last."""
    n_alike, ranks = Counter[str](), {}
    for note in notes:
        n_alike[note.code] += 1
        ranks[note] = not note.doubtful, n_alike[note.code] > LISTED_SINGLY, note.code in ROUTINE
    return tuple(sorted(notes, key=ranks.__getitem__))


def describe_reading(used: ImportOptions) -> str:
    """The settings that a file was read with, in one line."""
    separator = used.separator
    parts = [
        used.sheet and f"Sheet {used.sheet}",
        used.encoding and ENCODINGS.get(used.encoding, used.encoding),
        separator and f"separated by {SEPARATORS.get(separator, separator).lower()}",
        used.decimal and f"decimal {'comma' if used.decimal == ',' else 'point'}",
        f"names in row {used.header_row}" if used.header_row else "no row of names",
    ]
    return ", ".join(part for part in parts if part)
