"""Chooses the sheet of a workbook that holds the data."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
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
# What a word is worth beside a value, and what is left of the score of a list of contents.
WORD_WORTH, AS_CONTENTS = 0.1, 1 / 8
# A sheet with this many times the rows of the one that is read is its close rival.
MUCH_LONGER = 3


class _Rival(NamedTuple):
    sheet: WorkbookSheet
    score: float
    # Whether it holds a table, and nothing but its looks says that it is a list of contents.
    may_be_data: bool


def best_sheet(book: Workbook, source: FileSource, progress: Progress) -> tuple[Sheet, FileSource]:
    """A cover, notes or a list of contents may come before the data, and so may a summary."""
    if not book.names:
        raise Refusal(f"{source.name} has no sheet of cells.", code="empty_file")
    names = book.visible if source.options.sheet is None else [source.options.sheet]
    unseen = (_scored(book, name, progress) for name in names)
    seen = [best := next(unseen)]
    while LEAD * best.score < AMPLE and (rival := next(unseen, None)):
        seen.append(rival)
        best = rival if rival.score > LEAD * best.score else best
    # Opening a sheet takes time, so a long table is trusted.
    later = islice(unseen, MOST_SHEETS_OFFERED if best.sheet.n_rows < HEAD else 0)
    notes = _notes(best.sheet, book.names, _longer(best.sheet, chain(seen, later)))
    used = ImportOptions(sheet=best.sheet.name)
    return best.sheet, replace(source, notes=notes, used=used, sheets=book.names)


def _scored(book: Workbook, name: str, progress: Progress) -> _Rival:
    progress(0.05)
    sheet = book.sheet(name)
    rows = sheet.rows(0, HEAD)
    # Any cell at all beats an empty sheet.
    score = min(_either_way(rows) + (0.01 if any(map(any, rows)) else 0), AMPLE)
    # Index is also what a sheet of prices may be called.
    n_measures = sum(bool(re.fullmatch(r"[0-9]+\.[0-9]{2,}", cell)) for cell in chain(*rows))
    is_named = bool(re.search(CONTENTS_NAME, name)) and 2 * n_measures <= len(rows)
    names_sheets = 2 * len(set(book.names) & set(chain(*rows)) - {name}) >= len(book.names)
    may_be_data = LEAD * score >= AMPLE and not (is_named or names_sheets)
    is_contents = is_named or names_sheets or _lists_titles(rows)
    return _Rival(sheet, AS_CONTENTS * score if is_contents else score, may_be_data)


def _either_way(rows: list[Row]) -> float:
    """A few series with their periods across the top make as good a table as they would on their side."""
    if (upright := consistency(rows, WORD_WORTH)) >= AMPLE:
        return upright
    columns = islice(zip(*filter(any, rows), strict=True), WIDEST)
    return max(upright, consistency(list(map(list, columns)), WORD_WORTH))


def _longer(read: WorkbookSheet, rivals: Iterator[_Rival]) -> WorkbookSheet | None:
    # A fault in another sheet does not keep this one from opening.
    with suppress(Refusal):
        for rival in rivals:
            if rival.may_be_data and rival.sheet.n_rows > MUCH_LONGER * read.n_rows:
                return rival.sheet
    return None


def _notes(
    read: WorkbookSheet, names: tuple[str, ...], longer: WorkbookSheet | None
) -> tuple[ImportNote, ...]:
    if longer:
        message = (
            f"The sheet {read.name} was read, but {longer.name} is much longer ({longer.n_rows:,} rows)."
        )
        choices = (
            Choice(f"Read {longer.name}", "sheet", longer.name),
            Choice(f"Keep {read.name}", "sheet", read.name),
        )
        return (ImportNote("sheet", message, choices=choices, doubtful=True),)
    if not (others := [name for name in names if name != read.name]):
        return ()
    message = f"The sheet {read.name} was read. The workbook also has {listed(others)}."
    offers = tuple(Choice(f"Read {name}", "sheet", name) for name in others[:MOST_SHEETS_OFFERED])
    return (ImportNote("sheet", message, choices=offers),)


def _lists_titles(rows: list[Row]) -> bool:
    """Whether most rows have a title of their own and hardly a figure, beyond a number and a count."""
    lines = [row[:WIDEST] for row in rows if any(row)]
    titles = {cell for row in lines for cell in row if cell.count(" ") > 2 and cell_type(cell) == WORD}
    if 2 * len(titles) <= len(lines):
        return False
    figures = [cell for row in lines for cell in row if cell_type(cell) == NUMBER]
    return len(figures) <= 2 * len(lines) and all(map(str.isdigit, figures))
