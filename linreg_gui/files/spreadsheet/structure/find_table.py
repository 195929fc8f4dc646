"""Cuts the table out of a sheet: its names and the cells of its observations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from linreg_gui.files.spreadsheet.cell_types import NUMBER
from linreg_gui.files.spreadsheet.cells import FILLED, Cells, Row, Sheet, SheetGrid
from linreg_gui.files.spreadsheet.patterns import HEAD, Line, Pattern, lines_of, longest_run
from linreg_gui.files.spreadsheet.receipt import SHOWN, Receipt, quoted, rows_phrase
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import counted, listed
from linreg_gui.source import Ambiguity, Choice, ImportNote, column_letters

from . import body, groups
from .header import SheetHeader, find_header, first_observation
from .names import distinct_names, joined_names, own_names, tidy
from .ragged_rows import check_not_cut_off, fit_long_rows

MOST_TABLES_OFFERED = 8
# Among several tables, one that is this many times the size of any other is read unasked.
CLEAR_LEAD = 5


@dataclass(frozen=True)
class FoundTable:
    names: Row
    grid: SheetGrid
    # The sheet row number of the names, or 0.
    header_row: int
    pattern: Pattern
    # The names, and each row of the header as it is written, which later pages may repeat.
    header_rows: list[Row]
    # The position in the sheet of each column, counted from 0.
    positions: tuple[int, ...] = ()


def find_table(sheet: Sheet, receipt: Receipt, separator: str | None, progress: Progress) -> FoundTable:
    options, notes_before = receipt.options, len(receipt.notes)
    top = max(0, options.header_row - SHOWN) if options.header_row else _past_preamble(sheet)
    found = _below(sheet, top, HEAD, options.header_row, receipt, progress)
    last_row = found.grid.sheet_rows[-1:]
    starts = body.later_tables(found.grid, found.header_rows, found.pattern) if options.table != 0 else []
    if starts:
        numbers = [found.header_row or 1, *found.grid.sheet_rows[starts].tolist(), last_row[0] + 1]
        names = [found.names, *found.grid.rows(np.array(starts[:MOST_TABLES_OFFERED]))]
        sizes = body.table_sizes(found.grid, starts)
        if k := _choose_table([f"from row {number}" for number in numbers[:-1]], names, sizes, receipt):
            del receipt.notes[notes_before:-1]
            n_rows = min(HEAD, numbers[k + 1] - numbers[k])
            found = _below(sheet, numbers[k] - 1, n_rows, None, receipt, progress)
        found = replace(found, grid=found.grid.take(np.flatnonzero(found.grid.sheet_rows < numbers[k + 1])))
    grid = body.drop_footer(found.grid, found.pattern, receipt)
    for row in found.header_rows:
        grid = body.drop_repeated_names(grid, row, receipt)
    if len(grid) and grid.sheet_rows[-1] == last_row[0] and sheet.cut_off():
        grid = check_not_cut_off(grid, receipt)
    if not len(grid):
        raise Refusal(f"There are names in row {found.header_row} but no data under them.", code="no_data")
    return _name_columns(found, grid, separator, receipt, may_split=not starts)


def _past_preamble(sheet: Sheet) -> int:
    """Where to look for the names, if the sheet starts with very many titles, comments or empty rows."""
    first_filled = None
    for top in range(0, 100 * HEAD, HEAD // 2):
        rows = sheet.rows(top, HEAD // 2)
        lines = lines_of(rows, top)
        first_filled = top if first_filled is None and lines else first_filled
        if starts := [line for line in lines if (line.n_filled > 1 or line.n_values) and not line.is_comment]:
            # A list of words, one of which holds a separator, is a table from its first row.
            is_late = starts[0].place > HEAD // 4 and longest_run(lines_of(sheet.rows(starts[0].place, HEAD)))
            return starts[0].place - HEAD // 4 if is_late else first_filled or 0
        if len(rows) < HEAD // 2:
            break
    return first_filled or 0


def _first_header(lines: list[Line], header_row: int | None) -> SheetHeader:
    if header_row == 0:
        return SheetHeader(find_header(lines).pattern, None)
    if header_row is not None:
        chosen = next((line for line in lines if line.place == header_row - 1), None)
        if chosen is None:
            raise Refusal(f"There is nothing in row {header_row} to take the names from.", code="no_data")
        return find_header(lines, chosen)
    header = find_header(lines)
    top = min((line.place for line in (*header.above, header.names) if line), default=0)
    run = longest_run(earlier := [line for line in lines if line.place < top])
    # A smaller table may come first, with names of its own, and a gap under it or the same columns.
    if len(run) > 2 and not any(line.first.endswith(":") for line in run):
        other = _first_header(earlier, None)
        if top - run[-1].place == 1 and other.pattern.values != header.pattern.values:
            return header
        is_numeric = 3 * len(other.pattern.values) >= other.pattern.width
        if other.names and is_numeric and (other.names.place == run[0].place - 1 or other.pattern.width > 2):
            return other
    return header


def _below(
    sheet: Sheet, top: int, n_rows: int, header_row: int | None, receipt: Receipt, progress: Progress
) -> FoundTable:
    """The names, and every row under them."""
    rows = sheet.rows(top, n_rows)
    if not (lines := lines_of(rows, top)):
        raise Refusal("There is no data: every cell is empty.", code="empty_file")
    header = _first_header(lines, header_row)
    pattern = header.pattern
    first = header.names or (lines[0] if header_row == 0 else first_observation(lines, pattern))
    names, used = _names(header, first, header_row is None, receipt)
    start = max(line.place for line in used) + bool(header.names)
    if titles := [line for line in lines if line.place < first.place and line not in used]:
        # Rows that fit the body make a close rival of the reading that starts higher up.
        alike = [
            line for line in titles if 2 * pattern.fit(line).agreeing > pattern.width + 2 < 2 * line.n_values
        ]
        other = next(
            (line for line in reversed(titles) if not alike or line.place < alike[0].place), titles[0]
        )
        instead = Choice(f"Take the names from row {other.place + 1}", "header_row", other.place + 1)
        note = _note(
            "title_rows", f", above the table ({quoted(titles[0].first)}), set aside.", titles, instead
        )
        receipt.add(
            replace(note, doubtful=len(alike) > 2 and header_row is None and not receipt.options.table)
        )
    receipt.remarks += [cell for line in lines if line.place < start for cell in line.cells]
    grid = body.drop_empty_rows(sheet.grid(start, list(filter(any, rows[start - top :])), progress), receipt)
    written = [line.cells for line in used if header.names and line.n_filled > 1 and line.cells != names]
    return FoundTable(names, grid, first.place + 1 if header.names else 0, pattern, [names, *written])


def _note(code: str, message: str, lines: Sequence[Line], *choices: Choice) -> ImportNote:
    numbers, cells = [line.place + 1 for line in lines], tuple(tuple(line.cells) for line in lines[:SHOWN])
    message = rows_phrase(numbers).capitalize() + message
    return ImportNote(code, message, None, tuple(numbers[:SHOWN]), cells, choices)


def _names(header: SheetHeader, first: Line, is_guess: bool, receipt: Receipt) -> tuple[Row, list[Line]]:
    """The names, and the lines that went into them or were set aside under them."""
    if header.names is None:
        choice = Choice("Use it as names", "header_row", first.place + 1)
        receipt.add(_note("no_header", " holds data, so the columns are named by letter.", [first], choice))
        return [], [first]
    if is_guess and NUMBER in first.types:
        choice = Choice("Keep it as data", "header_row", 0)
        receipt.add(_note("number_names", " gives the names, though some are numbers.", [first], choice))
    if header.below:
        message = f", more about the columns ({quoted(header.below[0].first)}), set aside."
        if not receipt.decide(_note("header_rows", message, header.below), "Keep as data"):
            header = header._replace(below=())
    names, used = own_names(first, header.pattern), [*header.above[-3:], first, *header.below]
    joined, note = joined_names(header, names), _note("group_names", " make the names together.", used)
    if joined != names and receipt.decide(note, f"Use row {first.place + 1} alone"):
        return joined, used
    return names, [first, *header.below]


def _choose_table(places: list[str], names: list[Row], sizes: list[int], receipt: Receipt) -> int:
    """The position of the table that the user chose, or that leads by far. Otherwise the file is refused."""
    firsts = [f", {quoted(next(filter(None, row)), 12)}" if any(row) else "" for row in names]
    choices = [Choice(f"Table {places[k]}{first}", "table", k + 1) for k, first in enumerate(firsts)]
    choices.append(Choice("All as one table", "table", 0))
    chosen, (second, largest) = receipt.options.table, sorted(sizes)[-2:]
    if chosen is None and largest >= max(12, CLEAR_LEAD * second):
        chosen = sizes.index(largest) + 1
    if chosen is None or not 0 < chosen <= len(places):
        count = "two" if len(places) == 2 else len(places)
        message = f"There are {count} tables in this sheet: {listed(places)}."
        raise Ambiguity(message, code="several_tables", choices=tuple(choices))
    others = tuple(choice for choice in choices if choice.value != chosen)
    message = f"Of {len(places)} tables, the one {places[chosen - 1]} was read."
    receipt.add(ImportNote("several_tables", message, choices=others))
    return chosen - 1


def _name_columns(
    found: FoundTable, grid: SheetGrid, separator: str | None, receipt: Receipt, may_split: bool
) -> FoundTable:
    n_columns = max(len(grid.columns), len(found.names))
    grid = replace(grid, columns=[*grid.columns, *[Cells.empty(len(grid))] * (n_columns - len(grid.columns))])
    grid, headings = groups.with_headings(grid, found.pattern, receipt)
    grid, names = body.drop_remarks(grid, found.pattern, receipt), found.names
    grid = body.drop_longer_periods(grid, found.pattern, receipt)
    if separator is not None:
        grid, names = fit_long_rows(grid, names, found.pattern, separator, receipt)
    names = [*map(tidy, names), *[""] * n_columns][:n_columns]
    kept = [j for j, name in enumerate(names) if name or grid.columns[j].holds(FILLED).any()]
    blocks = [[j for _, j in run] for _, run in groupby(enumerate(kept), lambda pair: pair[1] - pair[0])]
    if may_split and receipt.options.table != 0 and _are_separate(blocks, names, grid):
        places = [f"in columns {column_letters(b[0])} to {column_letters(b[-1])}" for b in blocks]
        kept = blocks[_choose_table(places, [[names[j] for j in block] for block in blocks], [1, 1], receipt)]
        grid = grid.without(grid.lacking(FILLED, kept))
    elif skipped := sorted(set(range(max(kept, default=0))) - set(kept)):
        letters = listed([column_letters(j) for j in skipped])
        note = ImportNote("empty_columns", f"{counted(len(skipped), 'empty column')} skipped: {letters}.")
        kept = kept if receipt.decide(note, "Keep them as columns") else list(range(kept[-1] + 1))
    columns, written = [grid.columns[j] for j in kept], [names[j] for j in kept]
    if headings is not None:
        columns, written, kept = [*columns, headings(grid)], [*written, "Group"], [*kept, n_columns]
    final = distinct_names(written, kept)
    if found.header_row and (changed := [new for old, new in zip(written, final, strict=True) if old != new]):
        message = f"Columns with no name or a repeated one are called {listed(changed)}."
        receipt.add(ImportNote("renamed_columns", message, None, (found.header_row,), (tuple(written),)))
    grid = groups.filled_down(SheetGrid(columns, grid.sheet_rows), final, receipt)
    return replace(found, names=final, grid=grid, positions=tuple(kept))


def _are_separate(blocks: list[list[int]], names: Row, grid: SheetGrid) -> bool:
    """Whether blocks of columns with a gap between them are tables of their own, not parts of one."""
    if len(blocks) < 2 or min(map(len, blocks)) < 2:
        return False
    ends = [np.delete(np.arange(len(grid)), grid.lacking(FILLED, block)).max(initial=-1) for block in blocks]
    same_names = len({tuple(names[j] for j in block) for block in blocks}) == 1 and any(names)
    return min(ends) >= 0 and (same_names or max(ends) - min(ends) > 1)
