"""The steps from bytes to a table."""

from dataclasses import replace
from typing import TYPE_CHECKING, cast

from linreg_gui.model.progress import Progress, stage
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table
from linreg_gui.model.wording import listed
from linreg_gui.source import Choice, FileSource, ImportNote, ImportOptions

from .cells import Sheet
from .columns.kinds import read_columns
from .receipt import Receipt
from .structure.find_table import HEAD, find_table
from .structure.header import n_filled
from .structure.one_cell_rows import unpacked
from .structure.totals import find_totals
from .text.decoding import ENCODINGS, detect_encoding, to_utf8
from .text.separator import SEPARATORS, find_separator, split_stated
from .text.sheet import TextSheet
from .vocabulary import is_value

if TYPE_CHECKING:
    from .workbook.sheet import WorkbookSheet

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MOST_SHEETS_OFFERED = 8
ROUTINE = ("empty_rows", "empty_columns", "number_format", "decimal_comma", "encoding", "sheet")


def read_table(sheet: Sheet, source: FileSource, progress: Progress) -> tuple[Table, FileSource]:
    """The table in an opened sheet, and the source with its receipt."""
    receipt, kinds, separator = Receipt(source.options), Receipt(source.options), source.used.separator
    if source.options.separator is None:
        sheet, separator = unpacked(sheet, receipt, stage(progress, 1, 10, 0)) or (sheet, separator)
    found = find_table(sheet, receipt, separator, stage(progress, 1, 10, 6))
    grid = found.grid
    columns, decimal = read_columns(grid, found.names, kinds, separator, stage(progress, 7, 10, 2))
    totals = find_totals(grid, columns, receipt)
    if len(totals):
        # A total has no say in the kinds of the columns, but it may be all that shows the decimal mark.
        grid, kinds = grid.without(totals), Receipt(source.options)
        columns, decimal = read_columns(grid, found.names, kinds, separator, stage(progress, 9, 10), decimal)
    rows = grid.sheet_rows
    if not len(rows):
        raise Refusal(f"{source.name} has no rows of data.", code="no_data")
    table = Table(tuple(columns), None if rows[0] == 2 and rows[-1] == len(rows) + 1 else rows)
    if source.sheets:
        table = cast("WorkbookSheet", sheet).as_shown(table, found.positions, receipt)
    notes = sorted([*receipt.notes, *kinds.notes, *source.notes], key=_urgency)
    used = replace(source.used, header_row=found.header_row, decimal=decimal)
    progress(1)
    return table, replace(source, notes=tuple(notes), used=used, sheet_columns=found.positions)


def _urgency(note: ImportNote) -> int:
    """Doubts come first, and what could hardly have gone another way comes last."""
    return -1 if note.doubtful else note.code in ROUTINE


def open_sheet(data: bytes, source: FileSource, progress: Progress) -> tuple[Sheet, FileSource]:
    """The cells, and the source with its sheet, or its encoding and separator, filled in."""
    options = source.options
    if not data:
        raise Refusal(
            f"{source.name} is empty." if source.path else "There is nothing to paste.", code="empty_file"
        )
    progress(0)
    if data.startswith(WORKBOOK_STARTS):
        return _open_workbook(data, source, progress)
    encoding = "utf-8" if source.path is None else options.encoding or detect_encoding(data, source.name)
    stated, data = split_stated(to_utf8(data, encoding, progress))
    if (
        data[:200]
        .lstrip()
        .lower()
        .startswith((b"<!doctype", b"<html", b"<?xml", b"<table", b"{\\rtf", b"%pdf"))
    ):
        message = f"{source.name} is a web page or a document, not a table. Save the data as CSV or .xlsx."
        raise Refusal(message, code="not_a_table")
    if not encoding.startswith("utf") and not options.encoding:
        others = tuple(
            Choice(ENCODINGS[e], "encoding", e) for e in ("mac-roman", "cp1250", "cp1251") if e != encoding
        )
        message = f"The text was read as {ENCODINGS.get(encoding, encoding)}."
        source = replace(source, notes=(ImportNote("encoding", message, choices=others),))
    separator = options.separator
    if separator is None:
        copied_cells = source.path is None and b"\t" in data
        separator = stated or ("\t" if copied_cells else find_separator(data))
    used = ImportOptions(encoding=encoding, separator=separator)
    return TextSheet(data, separator), replace(source, used=used)


def _open_workbook(data: bytes, source: FileSource, progress: Progress) -> tuple[Sheet, FileSource]:
    from .workbook.book import Workbook

    book = Workbook(data, source.name, progress)
    if not book.names:
        raise Refusal(f"{source.name} has no sheet of cells.", code="empty_file")
    # The first sheet with a table of values is read. A cover or notes may come before it.
    best, most = None, -1
    for name in book.visible if source.options.sheet is None else [source.options.sheet]:
        progress(0.05)
        sheet = book.sheet(name)
        rows = sheet.rows(0, HEAD)
        score = sum(n_filled(row) > 1 and any(map(is_value, row)) for row in rows) + any(map(any, rows))
        if score > most:
            best, most = sheet, score
        if score > 5:
            break
    assert best is not None
    if others := [name for name in book.names if name != best.name]:
        choices = tuple(Choice(f"Read {name}", "sheet", name) for name in others[:MOST_SHEETS_OFFERED])
        message = f"The sheet {best.name} was read. The workbook also has {listed(others)}."
        source = replace(source, notes=(ImportNote("sheet", message, choices=choices),))
    return best, replace(source, used=ImportOptions(sheet=best.name), sheets=book.names)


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
