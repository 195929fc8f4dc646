"""Chooses the sheet of a workbook that holds the data."""

import re
from dataclasses import replace
from itertools import chain

from linreg_gui.files.spreadsheet.cell_types import NUMBER, WORD, cell_type
from linreg_gui.files.spreadsheet.cells import WIDEST, Row, Sheet
from linreg_gui.files.spreadsheet.lines import HEAD
from linreg_gui.files.spreadsheet.patterns import consistency
from linreg_gui.files.spreadsheet.vocabulary import CONTENTS_NAME
from linreg_gui.files.spreadsheet.workbook.book import Workbook
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import listed
from linreg_gui.source import Choice, FileSource, ImportNote, ImportOptions

MOST_SHEETS_OFFERED = 8
# A later sheet must score this many times as much as an earlier one, up to an ample score.
LEAD, AMPLE = 2, 24


def best_sheet(book: Workbook, source: FileSource, progress: Progress) -> tuple[Sheet, FileSource]:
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
