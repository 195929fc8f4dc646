"""Chooses the sheet of a workbook that holds the data."""

import re
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from linreg_gui.files.spreadsheet.cell_types import NUMBER, WORD, cell_type
from linreg_gui.files.spreadsheet.cells import WIDEST, Row, Sheet
from linreg_gui.files.spreadsheet.lines import HEAD
from linreg_gui.files.spreadsheet.patterns import consistency
from linreg_gui.files.spreadsheet.vocabulary import CONTENTS_NAME
from linreg_gui.files.spreadsheet.workbook.book import Workbook
from linreg_gui.files.spreadsheet.workbook.sheet import WorkbookSheet
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import listed
from linreg_gui.source import Choice, FileSource, ImportNote, ImportOptions

MOST_SHEETS_OFFERED = 8
# A later sheet must score this many times as much as an earlier one, up to an ample score.
LEAD, AMPLE = 2, 24


class _Rival(NamedTuple):
    sheet: WorkbookSheet
    score: float
    is_list: bool


def best_sheet(book: Workbook, source: FileSource, progress: Progress) -> tuple[Sheet, FileSource]:
    """A cover, notes or a list of contents may come before the data."""
    if not book.names:
        raise Refusal(f"{source.name} has no sheet of cells.", code="empty_file")
    best, has_table = None, False
    for name in book.visible if source.options.sheet is None else [source.options.sheet]:
        progress(0.05)
        rival = _scored(book, name)
        has_table |= rival.score > LEAD and not rival.is_list
        if best is None or rival.score > LEAD * best.score:
            best = rival
        if LEAD * best.score >= AMPLE and has_table:
            break
    assert best is not None
    notes = _notes(best.sheet.name, book.names, best.is_list and has_table)
    return best.sheet, replace(
        source, notes=notes, used=ImportOptions(sheet=best.sheet.name), sheets=book.names
    )


def _scored(book: Workbook, name: str) -> _Rival:
    sheet = book.sheet(name)
    rows = sheet.rows(0, HEAD)
    score = min(consistency(rows, 0.1) + 0.01 * any(map(any, rows)), AMPLE)
    is_list = len(book.visible) > 1 and _lists_titles(rows)
    is_index = is_list and 2 * len(set(book.names) & set(chain(*rows)) - {name}) >= len(book.names)
    return _Rival(sheet, score / 8 if is_index or re.search(CONTENTS_NAME, name) else score, is_list)


def _notes(read: str, names: tuple[str, ...], is_doubtful: bool) -> tuple[ImportNote, ...]:
    if not (others := [name for name in names if name != read]):
        return ()
    choices = tuple(Choice(f"Read {name}", "sheet", name) for name in others[:MOST_SHEETS_OFFERED])
    message = f"The sheet {read} was read. The workbook also has {listed(others)}."
    if is_doubtful:
        message += " The sheet that was read may be only a list of contents."
        choices += (Choice(f"Keep {read}", "sheet", read),)
    return (ImportNote("sheet", message, choices=choices, doubtful=is_doubtful),)


def _lists_titles(rows: list[Row]) -> bool:
    """Whether most rows have a title of their own and hardly a figure, beyond a number and a count."""
    lines = [row[:WIDEST] for row in rows if any(row)]
    titles = {cell for row in lines for cell in row if cell.count(" ") > 2 and cell_type(cell) == WORD}
    if 2 * len(titles) <= len(lines):
        return False
    figures = [cell for row in lines for cell in row if cell_type(cell) == NUMBER]
    return len(figures) <= 2 * len(lines) and all(map(str.isdigit, figures))
