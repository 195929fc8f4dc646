"""Notices that a sheet holds several tables, under or beside each other, and which of them to read."""

from collections.abc import Sequence
from itertools import chain, dropwhile, pairwise, takewhile
from typing import NamedTuple

import numpy as np

from linreg_gui.files.spreadsheet.cell_types import NUMBER, WORD, cell_type
from linreg_gui.files.spreadsheet.cells import FILLED, SHORT, WIDEST, Row, SheetGrid
from linreg_gui.files.spreadsheet.lines import Line
from linreg_gui.files.spreadsheet.patterns import CLASHES, Pattern, longest_run
from linreg_gui.files.spreadsheet.receipt import SHOWN, Receipt, quoted
from linreg_gui.model.wording import listed
from linreg_gui.source import Ambiguity, Choice, ImportNote, column_letters

from .body import MOST_EXAMINED, PLAIN_NUMBER, lines_at, wordy_rows
from .header import SheetHeader, find_header, naming

MOST_TABLES_OFFERED = 8
# A table of at least this many rows, and this many times the bulk of any other, is read unasked.
AMPLE, CLEAR_LEAD = 12, 5
# The lines that are looked at round one that may start a table, and how well that one must name it.
LINES_ABOVE, LINES_UNDER = 4, 6
FAIR_NAMES, GOOD_NAMES = 0.45, 0.9


class Size(NamedTuple):
    n_rows: int
    # Between the numbers of rows and of figures, so that width counts but length counts more.
    bulk: float


def first_header(lines: list[Line]) -> SheetHeader:
    """A smaller table may come before the main one, with a gap under it or the same columns."""
    header = find_header(lines)
    top = min((line.place for line in (*header.above, header.names) if line), default=0)
    run = longest_run(earlier := [line for line in lines if line.place < top])
    if len(run) < 3 or any(line.first.endswith(":") for line in run):
        return header
    names, pattern = (other := first_header(earlier)).names, other.pattern
    is_apart = top - run[-1].place > 1 or pattern.values == header.pattern.values
    is_named = names and (names.place == run[0].place - 1 or pattern.width > 2)
    return other if is_apart and is_named and 3 * len(pattern.values) >= pattern.width else header


def later_tables(grid: SheetGrid, header: tuple[Row, ...], pattern: Pattern, may_join: bool) -> list[int]:
    """The position of the first row of each further table, or of the titles over it."""
    has_gaps = len(grid) and grid.sheet_rows[-1] - grid.sheet_rows[0] >= len(grid)
    after_gap = np.flatnonzero(np.diff(grid.sheet_rows) > 1 if has_gaps else [])[:MOST_EXAMINED] + 1
    suspects = np.unique(np.add.outer(np.append(after_gap, wordy_rows(grid, pattern)), (0, 1)))
    suspects = suspects[(suspects > 0) & (suspects < len(grid) - 2)]
    lines = lines_at(
        grid,
        np.unique(np.add.outer(suspects, np.arange(-LINES_ABOVE, LINES_UNDER + 1)).clip(0, len(grid) - 1)),
    )
    repeats = {i for i, line in lines.items() if _filled(line.cells) in map(_filled, header)}
    is_paged = may_join and bool(repeats) and _goes_on(grid, sorted(repeats), pattern)
    starts = sorted({_start(lines, i, repeats, is_paged, pattern) for i in suspects.tolist()} - {0})
    # With no values between them, two starts are rows of one header.
    apart = (b for a, b in pairwise(starts) if any(k not in lines or lines[k].n_values for k in range(a, b)))
    return [*starts[:1], *apart]


def _filled(row: Row) -> Row:
    return [cell.strip("\ufeff").casefold() for cell in row[:WIDEST] if cell]


def _goes_on(grid: SheetGrid, repeats: list[int], pattern: Pattern) -> bool:
    """Whether repeated names only start the next page or group, and not other figures for the same cases."""
    keys = grid.columns[pattern.cases].spelt()
    parts = (keys[a + 1 : b].head(SHORT).drop_nulls() for a, b in pairwise([-1, *repeats[:SHOWN], len(grid)]))
    first, *others = [part for part in parts if len(part) > 2] or [keys]
    has_same_cases = _are_same_cases(first.to_list(), set(chain(*others)))
    if not pattern.is_timed:
        return len(repeats) > 1 and not has_same_cases
    # Figures for years are no sequel to those for months.
    return len({cell_type(part[0].strip()) for part in (first, *others[:1])}) == 1 and not has_same_cases


def _are_same_cases(first: Row, later: set[str]) -> bool:
    is_key = 2 * len(set(first)) > len(first) + 1
    return is_key and 2 * len(later.intersection(first)) > min(len(first), len(later))


def _start(lines: dict[int, Line], i: int, repeats: set[int], is_paged: bool, pattern: Pattern) -> int:
    """Where the table that line `i` names starts, or 0 if it names none."""
    above = (lines[k] for k in range(i - 1, max(0, i - LINES_ABOVE), -1))
    titles = list(takewhile(lambda line: _is_no_row(line, pattern), above))
    start = i - len(titles)
    # A printed list repeats its title and its names, with no gap between them.
    top = i if i in repeats else start
    has_gap = lines[i].place - lines[top - 1].place > i - top + 1
    is_apart = has_gap or any(line.n_filled == 1 for line in titles[: 1 if i - 1 in repeats else None])
    if repeats & {i, i + 1}:
        return start if i in repeats and is_apart and not is_paged else 0
    under = [lines[k] for k in range(i + 1, i + LINES_UNDER + 1) if k in lines]
    is_case = lines[i].n_values and pattern.fit(lines[i]) > 0
    return start if not is_case and _heads_table(lines[i], under, is_apart) else 0


def _is_no_row(line: Line, pattern: Pattern) -> bool:
    return line.n_filled == 1 or not line.n_values or pattern.is_undated(line) or pattern.fit(line) < CLASHES


def _heads_table(line: Line, under: list[Line], is_apart: bool) -> bool:
    body = _body_under(under)
    if body is None or line.is_comment or line.n_filled < 2 or body.fit(line) >= 0:
        return False
    words = line.under(body.values, WORD)
    # One word in the place of every value, such as withheld, says why they are missing.
    if len(set(words)) == 1 < len(words) and line.under(body.columns_of(WORD), WORD):
        return False
    # Two rows of words, one of them with no label, are set apart enough.
    if is_apart or not (under[0].n_values or (line.cells[0] and under[0].cells[0])):
        is_summary = body.is_labelled(line) and NUMBER in line.types
        return naming(line, body) > FAIR_NAMES and not is_summary
    # With nothing to set it apart, a label and two stray words is more likely a row of data.
    return not line.n_values and len(set(words)) >= min(3, body.width) and naming(line, body) > GOOD_NAMES


def _body_under(lines: list[Line]) -> Pattern | None:
    """Two rows that are alike. More names, units or a heading may stand before them."""
    rows = list(dropwhile(lambda row: not row.n_values, lines))[:2]
    body = Pattern(rows)
    is_body = len(longest_run(rows)) == 2 and all(2 * row.n_values >= len(body.values) for row in rows)
    return body if is_body else None


def choose_stacked(
    grid: SheetGrid, names: Row, header_row: int, starts: list[int], receipt: Receipt
) -> tuple[int, int, int]:
    """The position of the table to read, its first row in the sheet, and the row after its last."""
    rows = [header_row or 1, *grid.sheet_rows[starts].tolist(), int(grid.sheet_rows[-1]) + 1]
    sizes = [_size(part) for part in np.split(_n_figures(grid, range(len(grid.columns))), starts)]
    tops = [names, *grid.rows(np.array(starts[:MOST_TABLES_OFFERED]))]
    # Names that the user pointed to are those of the first table.
    likely = 1 if receipt.options.header_row else _far_largest(sizes)
    k = _choose([f"from row {row}" for row in rows[:-1]], tops, likely, receipt)
    return k, rows[k], rows[k + 1]


def _n_figures(grid: SheetGrid, columns: Sequence[int]) -> np.ndarray:
    """In each row."""
    return np.sum([grid.columns[j].holds(PLAIN_NUMBER) for j in columns[:WIDEST]], axis=0)


def _size(n_figures: np.ndarray) -> Size:
    n_rows = int(np.count_nonzero(n_figures))
    return Size(n_rows, (n_rows * int(n_figures.sum())) ** 0.5)


def _far_largest(sizes: list[Size]) -> int | None:
    """Its number, counted from 1, if one table is."""
    *_, second, largest = sorted(sizes, key=lambda size: size.bulk)
    leads = largest.n_rows >= AMPLE and largest.bulk >= CLEAR_LEAD * second.bulk
    return sizes.index(largest) + 1 if leads else None


def choose_side_by_side(used: list[int], names: Row, grid: SheetGrid, receipt: Receipt) -> list[int]:
    """The columns of the table to read, or none if blocks with a gap between them are parts of one."""
    blocks = [block.tolist() for block in np.split(used, np.flatnonzero(np.diff(used) > 1) + 1)]
    if len(blocks) < 2 or min(map(len, blocks)) < 2 or not _are_tables(blocks, names, grid):
        return []
    places = [f"in columns {column_letters(b[0])} to {column_letters(b[-1])}" for b in blocks]
    likely = _far_largest([_size(_n_figures(grid, block)) for block in blocks])
    return blocks[_choose(places, [names[b[0] : b[-1] + 1] for b in blocks], likely, receipt)]


def _are_tables(blocks: list[list[int]], names: Row, grid: SheetGrid) -> bool:
    ends = [np.delete(np.arange(len(grid)), grid.lacking(FILLED, block)).max(initial=-1) for block in blocks]
    same_names = len({tuple(names[j] for j in block) for block in blocks}) == 1 and any(names)
    return min(ends) >= 0 and (same_names or max(ends) - min(ends) > 1)


def _choose(places: list[str], names: list[Row], likely: int | None, receipt: Receipt) -> int:
    """The position of the table that the user chose, or of the likely one, which is counted from 1."""
    firsts = [f", {quoted(next(filter(None, row)), 12)}" if any(row) else "" for row in names]
    choices = [Choice(f"Table {places[k]}{first}", "table", k + 1) for k, first in enumerate(firsts)]
    choices.append(Choice("All as one table", "table", 0))
    chosen = likely if receipt.options.table is None else receipt.options.table
    if chosen is None or not 0 < chosen <= len(places):
        count = "two" if len(places) == 2 else len(places)
        message = f"There are {count} tables in this sheet: {listed(places)}."
        raise Ambiguity(message, code="several_tables", choices=tuple(choices))
    others = tuple(choice for choice in choices if choice.value != chosen)
    message = f"Of {len(places)} tables, the one {places[chosen - 1]} was read."
    receipt.add(ImportNote("several_tables", message, choices=others))
    return chosen - 1
