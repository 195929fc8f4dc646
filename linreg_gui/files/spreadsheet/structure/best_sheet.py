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
    # Whether it was marked down as a list of contents on its looks alone.
    may_be_data: bool


def best_sheet(book: Workbook, source: FileSource, progress: Progress) -> tuple[Sheet, FileSource]:
    """A cover, notes or a list of contents may come before the data."""
    if not book.names:
        raise Refusal(f"{source.name} has no sheet of cells.", code="empty_file")
    best, is_doubtful = None, False
    for name in book.visible if source.options.sheet is None else [source.options.sheet]:
        progress(0.05)
        rival = _scored(book, name)
        if best is None or rival.score > LEAD * best.score:
            best, is_doubtful = rival, best is not None and best.may_be_data
        if LEAD * best.score >= AMPLE:
            break
    assert best is not None
    notes, used = _notes(best.sheet.name, book.names, is_doubtful), ImportOptions(sheet=best.sheet.name)
    return best.sheet, replace(source, notes=notes, used=used, sheets=book.names)


def _scored(book: Workbook, name: str) -> _Rival:
    sheet = book.sheet(name)
    rows = sheet.rows(0, HEAD)
    score = min(consistency(rows, 0.1) + 0.01 * any(map(any, rows)), AMPLE)
    # Index is also what a sheet of prices may be called.
    has_measures = sum(bool(re.fullmatch(r"[0-9]+\.[0-9]{2,}", cell)) for cell in chain(*rows)) > len(rows)
    is_list, is_named = _lists_titles(rows), not has_measures and re.search(CONTENTS_NAME, name)
    names_sheets = 2 * len(set(book.names) & set(chain(*rows)) - {name}) >= len(book.names)
    may_be_data = is_list and LEAD * score >= AMPLE and not (is_named or names_sheets)
    return _Rival(sheet, score / 8 if is_list or is_named else score, may_be_data)


def _notes(read: str, names: tuple[str, ...], is_doubtful: bool) -> tuple[ImportNote, ...]:
    if not (others := [name for name in names if name != read]):
        return ()
    choices = tuple(Choice(f"Read {name}", "sheet", name) for name in others[:MOST_SHEETS_OFFERED])
    message = f"The sheet {read} was read. The workbook also has {listed(others)}."
    if is_doubtful:
        message += " An earlier sheet was taken for a list of contents."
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
