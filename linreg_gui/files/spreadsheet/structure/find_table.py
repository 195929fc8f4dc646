"""Cuts the table out of a sheet: its names and the cells of its observations."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from linreg_gui.files.spreadsheet.cells import FILLED, Cells, Row, Sheet, SheetGrid
from linreg_gui.files.spreadsheet.lines import HEAD, Line, each_line, lines_of
from linreg_gui.files.spreadsheet.patterns import Pattern
from linreg_gui.files.spreadsheet.receipt import SHOWN, Receipt
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import counted, listed
from linreg_gui.source import ImportNote, column_letters

from . import body, groups
from . import several_tables as several
from .header import SheetHeader, find_header, first_observation
from .lone_cells import without_lone_cells
from .names import distinct_names, tidy
from .ragged_rows import check_not_cut_off, fit_long_rows
from .tick_boxes import with_answers
from .titles import decide_names, note_titles


@dataclass(frozen=True)
class FoundTable:
    names: Row
    grid: SheetGrid
    pattern: Pattern
    # The sheet row number of the names, or 0.
    header_row: int = 0
    # The names, and each row of the header as it is written, which later pages may repeat.
    header_rows: tuple[Row, ...] = ()
    # The text straight above the header, which heads the first group if the header is repeated for each.
    title: str = ""
    # The position in the sheet of each column, counted from 0, or negative if the reader made it.
    positions: tuple[int, ...] = ()


def find_table(sheet: Sheet, receipt: Receipt, separator: str | None, progress: Progress) -> FoundTable:
    options, notes_before = receipt.options, len(receipt.notes)
    lines = _first_lines(sheet, max(0, (options.header_row or 0) - SHOWN))
    found = _below(sheet, lines, options.header_row, receipt, progress)
    end = int(found.grid.sheet_rows.max(initial=0))
    starts = []
    if options.table != 0:
        starts = several.later_tables(found.grid, found.header_rows, found.pattern, options.table is None)
        starts = [start for start in starts if not receipt.is_kept(found.grid.sheet_rows[start])]
    if starts:
        k, first, stop = several.choose_stacked(found.grid, found.names, found.header_row, starts, receipt)
        if k:
            del receipt.notes[notes_before:-1]
            lines = lines_of(sheet.rows(first - 1, min(HEAD, stop - first)), first - 1)
            found = _below(sheet, lines, None, receipt, progress)
        found = replace(found, grid=found.grid.take(np.flatnonzero(found.grid.sheet_rows < stop)))
    return _with_columns(_body(found, sheet, end, receipt), separator, receipt, may_split=not starts)


def _body(found: FoundTable, sheet: Sheet, last_row: int, receipt: Receipt) -> FoundTable:
    grid = body.drop_footer(found.grid, found.pattern, receipt)
    n_rows = len(grid)
    for row in found.header_rows:
        grid = body.drop_repeated_names(grid, row, receipt)
    if last_row in grid.sheet_rows[-1:] and sheet.cut_off():
        grid = check_not_cut_off(grid, receipt)
    if not len(grid):
        raise Refusal(f"There are names in row {found.header_row} but no data under them.", code="no_data")
    return replace(found, grid=grid, title=found.title if len(grid) < n_rows else "")


def _first_lines(sheet: Sheet, top: int) -> list[Line]:
    """Enough to show the body, however many titles, comments or empty rows come first."""
    for n_rows in (HEAD, 10 * HEAD, 100 * HEAD):
        rows, lines, n_like_data = sheet.rows(top, n_rows), list[Line](), 0
        for line in each_line(rows, top):
            lines.append(line)
            n_like_data += _is_like_data(line)
            if n_like_data == HEAD:
                break
        if 2 * n_like_data >= HEAD or len(rows) < n_rows:
            break
    return lines


def _is_like_data(line: Line) -> bool:
    return not line.is_comment and (line.n_values > 0 or (line.n_filled > 1 and not line.is_spaced))


def _header(lines: list[Line], header_row: int | None) -> SheetHeader:
    chosen = next((line for line in lines if line.place + 1 == header_row), None)
    if header_row and chosen is None:
        raise Refusal(f"There is nothing in row {header_row} to take the names from.", code="no_data")
    if not lines:
        raise Refusal("There is no data: every cell is empty.", code="empty_file")
    if header_row == 0:
        return SheetHeader(find_header(lines).pattern, None)
    return find_header(lines, chosen) if chosen else several.first_header(lines)


def _below(
    sheet: Sheet, lines: list[Line], header_row: int | None, receipt: Receipt, progress: Progress
) -> FoundTable:
    """The names among the lines, and every row under them."""
    header = _header(lines, header_row)
    first = header.names or (lines[0] if header_row == 0 else first_observation(lines, header.pattern))
    names, used = decide_names(header, first, header_row is None, receipt)
    start = used[-1].place + 1 if header.names else first.place
    titles = [line for line in lines if line.place < first.place and line not in used]
    note_titles(titles, header, receipt)
    receipt.remarks += chain.from_iterable(line.cells for line in lines if line.place < start)
    grid = sheet.grid(start, [line.cells for line in lines if line.place >= start], progress)
    found = FoundTable(names, body.drop_empty_rows(grid, receipt), header.pattern)
    return _under_names(found, first, used, titles) if header.names else found


def _under_names(found: FoundTable, first: Line, used: list[Line], titles: list[Line]) -> FoundTable:
    written = [line.cells for line in used if line.n_filled > 1 and line.cells != found.names]
    title = titles[-1].first if titles else ""
    return replace(found, header_row=first.place + 1, header_rows=(found.names, *written), title=title)


def _with_columns(found: FoundTable, separator: str | None, receipt: Receipt, may_split: bool) -> FoundTable:
    """Without the rows that stand between the observations, and with a name for each column that is used."""
    grid, names, pattern = found.grid, found.names, found.pattern
    n_columns = max(len(grid.columns), len(names), *(j + 1 for j in pattern.used))
    grid = replace(grid, columns=[*grid.columns, *[Cells.empty(len(grid))] * (n_columns - len(grid.columns))])
    grid, headings = without_lone_cells(grid, pattern, found.title, receipt)
    grid = body.drop_longer_periods(grid, pattern, receipt)
    if separator is not None:
        grid, names = fit_long_rows(grid, names, pattern, separator, receipt)
    names = [*map(tidy, names), *[""] * n_columns][:n_columns]
    grid, kept = _used_columns(grid, names, may_split and receipt.options.table != 0, receipt)
    columns, written = [grid.columns[j] for j in kept], [names[j] for j in kept]
    if headings is not None:
        columns, written, kept = [*columns, headings(grid)], [*written, "Group"], [*kept, -1]
    final = distinct_names(written, kept)
    if found.header_row and (changed := [new for old, new in zip(written, final, strict=True) if old != new]):
        message = f"Where a name was missing or repeated, it is now {listed(changed)}."
        receipt.add(ImportNote("renamed_columns", message, None, (found.header_row,), (tuple(written),)))
    grid = groups.filled_down(SheetGrid(columns, grid.sheet_rows), final, receipt)
    grid, final, positions = with_answers(grid, final, tuple(kept), receipt) if final else (grid, final, ())
    return replace(found, names=final, grid=grid, positions=positions)


def _used_columns(
    grid: SheetGrid, names: Row, may_split: bool, receipt: Receipt
) -> tuple[SheetGrid, list[int]]:
    kept = [j for j, name in enumerate(names) if name or grid.columns[j].holds(FILLED).any()]
    if may_split and (block := several.choose_side_by_side(kept, names, grid, receipt)):
        return grid.without(grid.lacking(FILLED, block)), block
    if skipped := sorted(set(range(max(kept, default=0))) - set(kept)):
        letters = listed(list(map(column_letters, skipped)))
        note = ImportNote("empty_columns", f"{counted(len(skipped), 'empty column')} skipped: {letters}.")
        kept = kept if receipt.decide(note, "Keep them as columns") else list(range(kept[-1] + 1))
    return grid, kept
