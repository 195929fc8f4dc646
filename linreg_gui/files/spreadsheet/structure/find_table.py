"""Cuts the table out of a sheet: its names and the cells of its observations."""

from dataclasses import dataclass, replace
from itertools import groupby, zip_longest

import numpy as np

from linreg_gui.files.spreadsheet.cells import Cells, Row, Sheet, SheetGrid
from linreg_gui.files.spreadsheet.receipt import SHOWN, Receipt, quoted, rows_phrase
from linreg_gui.files.spreadsheet.vocabulary import is_number
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import counted, listed
from linreg_gui.source import Ambiguity, Choice, ImportNote, column_letters

from . import body
from . import header as heading

# The names are looked for in this many rows.
HEAD = 120
MOST_TABLES_OFFERED = 8


@dataclass(frozen=True)
class FoundTable:
    names: Row
    grid: SheetGrid
    # The sheet row number of the names, or 0.
    header_row: int
    # The position in the sheet of each column, counted from 0.
    positions: tuple[int, ...] = ()


def find_table(sheet: Sheet, receipt: Receipt, separator: str | None, progress: Progress) -> FoundTable:
    options = receipt.options
    top = _past_preamble(sheet) if options.header_row is None else max(0, options.header_row - SHOWN)
    chosen = None if options.header_row is None else options.header_row - 1 - top
    notes_before = len(receipt.notes)
    found = _below(sheet, top, chosen, receipt, progress)
    values = _value_columns(found.grid)
    starts = body.later_tables(found.grid, found.names, values)
    if starts and options.table != 0:
        numbers = [found.header_row or int(found.grid.sheet_rows[0]), *found.grid.sheet_rows[starts].tolist()]
        names = [found.names, *found.grid.rows(np.array(starts[:MOST_TABLES_OFFERED]))]
        places = [f"from row {number}" for number in numbers]
        k = _choose_table(places, names, receipt)
        if k:
            del receipt.notes[notes_before:-1]
            found = _below(sheet, numbers[k] - 1, 0, receipt, progress)
        if k + 1 < len(numbers):
            found = replace(
                found, grid=found.grid.take(np.flatnonzero(found.grid.sheet_rows < numbers[k + 1]))
            )
        values = _value_columns(found.grid)
    grid = body.drop_repeated_names(found.grid, found.names, values, receipt)
    width = heading.usual_width(grid.rows(np.arange(min(20, len(grid.sheet_rows)))))
    grid = body.drop_remarks(grid, values, width, receipt)
    is_last = len(grid.sheet_rows) and grid.sheet_rows[-1] == found.grid.sheet_rows[-1]
    if is_last and (not starts or options.table in (0, len(starts) + 1)) and sheet.cut_off():
        grid = body.check_not_cut_off(grid, receipt)
    if not len(grid.sheet_rows):
        raise Refusal(f"There are names in row {found.header_row} but no data under them.", code="no_data")
    found = _fit_long_rows(replace(found, grid=grid), separator, receipt)
    return _name_columns(found, receipt, may_split=not starts)


def _past_preamble(sheet: Sheet) -> int:
    """Where to look for the names, if the sheet starts with very many titles, comments or empty rows."""
    first_filled = None
    for top in range(0, 100 * HEAD, HEAD // 2):
        rows = sheet.rows(top, HEAD // 2)
        if first_filled is None and any(map(any, rows)):
            first_filled = top
        if starts := [top + i for i, row in enumerate(rows) if heading.could_be_table(row)]:
            if top == first_filled:
                break
            # A list of words, one of which holds a separator, is a table from its first row.
            has_values = heading.value_columns(sheet.rows(starts[0], HEAD))
            return max(0, starts[0] - HEAD // 4) if has_values else first_filled or 0
        if len(rows) < HEAD // 2:
            break
    return first_filled or 0


def _value_columns(grid: SheetGrid) -> list[int]:
    return heading.value_columns(grid.rows(np.arange(min(12, len(grid.sheet_rows)))))


def _below(sheet: Sheet, top: int, names_row: int | None, receipt: Receipt, progress: Progress) -> FoundTable:
    """The names as written, and every row under them that holds something."""
    rows = sheet.rows(top, HEAD)
    if names_row is not None and names_row >= len(rows):
        raise Refusal(f"There is no row {top + names_row + 1} to take the names from.", code="no_data")
    if not any(map(any, rows)):
        raise Refusal("There is no data: every cell is empty.", code="empty_file")
    found = heading.find_heading(rows, names_row)

    def note(code: str, message: str, positions: list[int], *choices: Choice) -> ImportNote:
        shown = positions[:SHOWN]
        cells = tuple(tuple(rows[i]) for i in shown)
        return ImportNote(code, message, None, tuple(top + i + 1 for i in shown), cells, choices)

    def described(positions: list[int], what: str) -> str:
        place = rows_phrase([top + i + 1 for i in positions]).capitalize()
        return f"{place}, {what} ({quoted(heading.first_cell(rows[positions[0]]))}), set aside."

    first = found.data_row if found.names_row is None else found.names_row
    if titles := [i for i in range(first) if any(rows[i])]:
        instead = Choice(f"Take the names from row {top + titles[0] + 1}", "header_row", top + titles[0] + 1)
        message = described(titles, "above the table")
        if top and not receipt.options.table:
            message = f"Rows 1 to {top + first}, above the table, set aside."
        receipt.add(note("title_rows", message, titles, instead))
    start, names = found.data_row, []
    if found.names_row is None:
        message = f"Row {top + first + 1} holds data, not names, so the columns are named by letter."
        receipt.add(
            note("no_header", message, [first], Choice("Use it as names", "header_row", top + first + 1))
        )
    else:
        names = heading.without_framing(rows[first], [row for row in rows[start : start + 20] if any(row)])
        periods = heading.names_periods(names, rows[start : start + 12])
        if names_row is None and any(map(is_number, names)) and not periods:
            message = f"Row {top + first + 1} gives the names, though some of them are numbers."
            receipt.add(note("number_names", message, [first], Choice("Keep it as data", "header_row", 0)))
        if first and (grouped := heading.with_group_names(names, rows[first - 1])) != names:
            message = f"Missing or repeated names were completed from row {top + first}."
            if receipt.decide(note("group_names", message, [first - 1, first]), "Leave them as they are"):
                names = grouped
        if under := list(found.described):
            message = described(under, "more about the columns")
            if receipt.decide(note("header_rows", message, under), "Keep as data"):
                # Where there are many such rows, their first cells name the rows and not the column.
                more = rows[under[0]] if len(under) <= 3 else []
                names = [name or other for name, other in zip_longest(names, more, fillvalue="")]
            else:
                start = first + 1
    grid = body.drop_empty_rows(sheet.grid(top + start, rows[start:], progress), receipt)
    return FoundTable(names, grid, 0 if found.names_row is None else top + first + 1)


def _choose_table(places: list[str], names: list[Row], receipt: Receipt) -> int:
    """The position of the table that the user chose. Without a choice, the file is refused."""
    choices = [
        Choice(
            f"Table {place}" + (f", {quoted(heading.first_cell(row), 12)}" if any(row) else ""), "table", k
        )
        for k, (place, row) in enumerate(zip(places, names, strict=False), 1)
    ]
    choices.append(Choice("All as one table", "table", 0))
    chosen = receipt.options.table
    if chosen is None or not 0 < chosen <= len(places):
        count = "two" if len(places) == 2 else len(places) if len(places) < body.MOST_EXAMINED else "many"
        message = f"There are {count} tables in this sheet: {listed(places)}."
        raise Ambiguity(message, code="several_tables", choices=tuple(choices))
    others = tuple(choice for choice in choices if choice.value != chosen)
    message = f"Of {len(places)} tables, the one {places[chosen - 1]} was read."
    receipt.add(ImportNote("several_tables", message, choices=others))
    return chosen - 1


def _fit_long_rows(found: FoundTable, separator: str | None, receipt: Receipt) -> FoundTable:
    """Deal with rows that have more cells than there are names, as their cells may have slid."""
    names, grid = found.names, found.grid
    everything = np.arange(len(grid.sheet_rows))
    width = len(names)
    if separator is None:
        return found
    if not found.header_row:
        first = grid.rows(everything[:20])
        width = max(j + 1 for row in first for j, cell in enumerate(row) if cell or not j)
    fitting = grid.lacking(body.FILLED, range(width, len(grid.columns)), everything)
    if len(fitting) == len(everything) or (not found.header_row and separator != ","):
        return found
    long = np.setdiff1d(everything, fitting, assume_unique=True)
    way = receipt.options.long_rows
    one_more = len(grid.lacking(body.FILLED, range(width + 1, len(grid.columns)), long)) == len(long)
    if way is None and one_more and separator != "," and 2 * len(long) > len(everything):
        labels = grid.columns[0].spelt()
        is_count = (labels.head(3).to_list() == ["1", "2", "3"]) or 0 not in _value_columns(grid)
        way = "labelled" if is_count and labels.n_unique() == len(labels) else None
    choices = {
        "skip": Choice("Leave those rows out", "long_rows", "skip"),
        "keep": Choice("Keep as extra columns", "long_rows", "keep"),
        "labelled": Choice("The first cell is a row label", "long_rows", "labelled"),
    }
    choices = {key: choice for key, choice in choices.items() if len(fitting) or key != "skip"}
    place = rows_phrase(grid.sheet_rows[long]).capitalize()
    cause = f"{place} {'has' if len(long) == 1 else 'have'} more fields than the header's {width}"
    if way not in choices:
        hint = "A separator may stand inside a cell without quotes."
        if separator == ",":
            hint = (
                "Commas may be both the separator and a decimal or thousands mark. "
                "If so, save the file again with semicolons between the cells."
            )
        offered = list(choices.values())
        if width == 1:
            offered.insert(0, Choice("It is all one column", "separator", ""))
        raise Ambiguity(f"{cause}. {hint}", code="long_rows", choices=tuple(offered))
    assert way is not None
    outcome = {"skip": "set aside", "keep": "kept in extra columns", "labelled": "the first being a label"}
    others = (choice for key, choice in choices.items() if key != way)
    receipt.add(grid.note("long_rows", f"{cause}: {outcome[way]}.", long, *others))
    if way == "skip":
        return replace(found, grid=grid.take(fitting))
    return replace(found, names=["", *names]) if way == "labelled" else found


def _name_columns(found: FoundTable, receipt: Receipt, may_split: bool) -> FoundTable:
    grid, n_rows = found.grid, len(found.grid.sheet_rows)
    columns = [*grid.columns, *[Cells.empty(n_rows)] * (len(found.names) - len(grid.columns))]
    names = [heading.tidy(name) for name in found.names] + [""] * (len(columns) - len(found.names))
    kept = [j for j, name in enumerate(names) if name or columns[j].holds(body.FILLED).any()]
    blocks = [[j for _, j in run] for _, run in groupby(enumerate(kept), lambda pair: pair[1] - pair[0])]
    if may_split and receipt.options.table != 0 and _are_separate(blocks, names, columns):
        places = [f"in columns {column_letters(b[0])} to {column_letters(b[-1])}" for b in blocks]
        kept = blocks[_choose_table(places, [[names[j] for j in block] for block in blocks], receipt)]
        grid = SheetGrid([columns[j] for j in kept], grid.sheet_rows)
        grid = grid.without(body.empty_rows(grid))
    else:
        if skipped := sorted(set(range(kept[-1])) - set(kept)):
            letters = listed([column_letters(j) for j in skipped])
            note = ImportNote("empty_columns", f"{counted(len(skipped), 'empty column')} skipped: {letters}.")
            kept = kept if receipt.decide(note, "Keep them as columns") else list(range(kept[-1] + 1))
        grid = SheetGrid([columns[j] for j in kept], grid.sheet_rows)
    written = [names[j] for j in kept]
    final = heading.distinct_names(written, kept)
    if found.header_row and (changed := [new for old, new in zip(written, final, strict=True) if old != new]):
        message = f"Columns with no name or a repeated one are called {listed(changed)}."
        receipt.add(ImportNote("renamed_columns", message, None, (found.header_row,), (tuple(written),)))
    return FoundTable(final, grid, found.header_row, tuple(kept))


def _are_separate(blocks: list[list[int]], names: Row, columns: list[Cells]) -> bool:
    """Whether blocks of columns with a gap between them are tables of their own, not parts of one."""
    if len(blocks) < 2 or min(map(len, blocks)) < 2:
        return False
    filled = [np.logical_or.reduce([columns[j].holds(body.FILLED) for j in block]) for block in blocks]
    if not all(rows.any() for rows in filled):
        return False
    ends = [int(np.flatnonzero(rows)[-1]) for rows in filled]
    same_names = len({tuple(names[j] for j in block) for block in blocks}) == 1 and any(names)
    return same_names or max(ends) - min(ends) > 1
