"""From a file's bytes to a sheet of cells: its encoding and separator, or its best sheet."""

import re
from dataclasses import replace
from itertools import chain

from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import listed
from linreg_gui.source import Choice, FileSource, ImportNote, ImportOptions

from .cell_types import NUMBER, WORD, cell_type
from .cells import WIDEST, Row, Sheet
from .patterns import HEAD, consistency
from .text.decoding import detect_encoding, encoding_note, to_utf8
from .text.markup_tables import MARKUP, tables_as_text
from .text.separator import find_separator, split_stated
from .text.sheet import TextSheet
from .vocabulary import CONTENTS_NAME

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MOST_SHEETS_OFFERED = 8
# A later sheet must score this many times as much as an earlier one, up to an ample score.
LEAD, AMPLE = 2, 24


def open_sheet(data: bytes, source: FileSource, progress: Progress) -> tuple[Sheet, FileSource]:
    """The cells, and the source with its sheet, or its encoding and separator, filled in."""
    options = source.options
    if not data:
        message = f"{source.name} is empty." if source.path else "There is nothing to paste."
        raise Refusal(message, code="empty_file")
    progress(0)
    if data.startswith(WORKBOOK_STARTS):
        return _open_workbook(data, source, progress)
    encoding = "utf-8" if source.path is None else options.encoding or detect_encoding(data, source.name)
    is_document = data.startswith((b"{\\rtf", b"%PDF"))
    if not (encoding.startswith("utf") or options.encoding or is_document):
        source = replace(source, notes=(encoding_note(data, encoding),))
    stated, data = split_stated(b"" if is_document else to_utf8(data, encoding, progress))
    if is_document or MARKUP.match(data):
        stated, data = "\t", tables_as_text(data, progress)
        if not data:
            message = (
                f"{source.name} is a web page or a document with no table. Save the data as CSV or .xlsx."
            )
            raise Refusal(message, code="not_a_table")
    separator = options.separator
    if separator is None:
        separator = stated or ("\t" if source.path is None and b"\t" in data else find_separator(data))
    return TextSheet(data, separator), replace(
        source, used=ImportOptions(encoding=encoding, separator=separator)
    )


def _open_workbook(data: bytes, source: FileSource, progress: Progress) -> tuple[Sheet, FileSource]:
    from .workbook.book import Workbook

    book = Workbook(data, source.name, progress)
    if not book.names:
        raise Refusal(f"{source.name} has no sheet of cells.", code="empty_file")
    best, most, lists, n_tables = None, 0.0, set[str](), 0
    for name in book.visible if source.options.sheet is None else [source.options.sheet]:
        progress(0.05)
        sheet = book.sheet(name)
        rows = sheet.rows(0, HEAD)
        # A cover, notes or a list of contents may come before the data.
        score = min(consistency(rows, 0.1), AMPLE) + 0.01 * any(map(any, rows))
        if len(book.visible) > 1 and _lists_titles(rows):
            lists.add(name)
        n_tables += score > LEAD and name not in lists
        is_index = name in lists and 2 * len(set(book.names) & set(chain(*rows)) - {name}) >= len(book.names)
        score /= 8 if is_index or re.search(CONTENTS_NAME, name) else 1
        if best is None or (score > LEAD * most and LEAD * most < AMPLE):
            best, most = sheet, score
        if LEAD * most >= AMPLE and n_tables:
            break
    assert best is not None
    if others := [name for name in book.names if name != best.name]:
        choices = tuple(Choice(f"Read {name}", "sheet", name) for name in others[:MOST_SHEETS_OFFERED])
        message = f"The sheet {best.name} was read. The workbook also has {listed(others)}."
        if is_doubtful := best.name in lists and n_tables > 0:
            message += " The sheet that was read may be only a list of contents."
            choices += (Choice(f"Keep {best.name}", "sheet", best.name),)
        source = replace(source, notes=(ImportNote("sheet", message, choices=choices, doubtful=is_doubtful),))
    return best, replace(source, used=ImportOptions(sheet=best.name), sheets=book.names)


def _lists_titles(rows: list[Row]) -> bool:
    """Whether most rows have a title of their own and hardly a figure, beyond a number and a count."""
    lines = [row[:WIDEST] for row in rows if any(row)]
    titles = {cell for row in lines for cell in row if cell.count(" ") > 2 and cell_type(cell) == WORD}
    if 2 * len(titles) <= len(lines):
        return False
    figures = [cell for row in lines for cell in row if cell_type(cell) == NUMBER]
    return len(figures) <= 2 * len(lines) and all(map(str.isdigit, figures))
