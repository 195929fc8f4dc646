"""A CSV that a spreadsheet opened with the wrong separator, and saved with each row in one cell."""

from linreg_gui.files.spreadsheet.cells import FILLED, Sheet
from linreg_gui.files.spreadsheet.lines import lines_of
from linreg_gui.files.spreadsheet.receipt import Receipt
from linreg_gui.files.spreadsheet.text.sheet import TextSheet
from linreg_gui.model.progress import Progress
from linreg_gui.source import ImportNote

SAMPLE_ROWS = 20


def unpacked(sheet: Sheet, receipt: Receipt, progress: Progress) -> tuple[Sheet, str] | None:
    """The table inside the first column, and its separator, if there is one."""
    rows = sheet.rows(0, SAMPLE_ROWS)
    lines = [row[0] for row in rows if row[0]]
    if len(lines) < 3 or any(any(row[1:]) for row in rows) or lines_of(rows)[0].n_values:
        return None
    separator = max(",;\t", key=lines[0].count)
    inner = TextSheet("\n".join(lines).encode(), separator).rows(0, SAMPLE_ROWS)
    widths = set(map(len, inner))
    # “Size, cm” over “1,5” is one column, and so are addresses.
    is_phrase = len(inner[0]) == 2 and ", " in lines[0]
    if (
        len(widths) > 1
        or widths == {1}
        or is_phrase
        or not any(line.n_values for line in lines_of(inner[-1:]))
    ):
        return None
    message = f"Each row was all in one cell, and was split into {len(inner[0])} columns."
    note = ImportNote("packed_rows", message, None, (1,), ((lines[0],),))
    first, *others = sheet.grid(0, rows, progress).columns
    if any(cells.holds(FILLED).any() for cells in others) or not receipt.decide(note, "Keep as one column"):
        return None
    text = first.spelt().fill_null("").str.join("\n").item()
    return TextSheet(f"{text}\n".encode(), separator), separator
