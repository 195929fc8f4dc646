"""A CSV that a spreadsheet opened with the wrong separator, and saved with each row in one cell."""

import csv
import io

from linreg_gui.files.spreadsheet.cell_types import WORD, cell_type
from linreg_gui.files.spreadsheet.cells import FILLED, Row, Sheet
from linreg_gui.files.spreadsheet.lines import Line
from linreg_gui.files.spreadsheet.receipt import Receipt
from linreg_gui.files.spreadsheet.text.sheet import TextSheet
from linreg_gui.model.progress import Progress
from linreg_gui.source import ImportNote

SAMPLE_ROWS = 20


def unpacked(sheet: Sheet, receipt: Receipt, progress: Progress) -> tuple[Sheet, str] | None:
    """The table inside the first column, and its separator, if there is one."""
    rows = sheet.rows(0, SAMPLE_ROWS)
    lines = [row[0] for row in rows if row[0]]
    if any(any(row[1:]) for row in rows) or not (separator := _inner_separator(lines)):
        return None
    message = "Each row was all in one cell, and was split into columns."
    note = ImportNote("packed_rows", message, None, (1,), ((lines[0],),))
    first, *others = sheet.grid(0, rows, progress).columns
    if any(cells.holds(FILLED).any() for cells in others) or not receipt.decide(note, "Keep as one column"):
        return None
    text = first.spelt().fill_null("").str.join("\n").item()
    return TextSheet(f"{text}\n".encode(), separator), separator


def _inner_separator(cells: Row) -> str:
    """The one that splits names, and values under them, into the same number of parts."""
    if len(cells) < 3 or cell_type(cells[0]) != WORD:
        return ""
    separator = max(",;\t", key=cells[0].count)
    rows = list(csv.reader(io.StringIO("\n".join(cells), newline=""), delimiter=separator))
    # “Size, cm” over “1,5” is one column, and so are addresses.
    is_phrase = len(rows[0]) == 2 and ", " in cells[0]
    is_table = len(set(map(len, rows))) == 1 < len(rows[0]) and Line.of(0, rows[-1]).n_values
    return separator if is_table and not is_phrase else ""
