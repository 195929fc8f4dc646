"""Rows that hold a label alone: the headings of groups, remarks, or observations with nothing but gaps."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cell_types import WORD, cell_type
from linreg_gui.files.spreadsheet.cells import FILLED, NO_ROWS, Cells, SheetGrid
from linreg_gui.files.spreadsheet.patterns import Pattern
from linreg_gui.files.spreadsheet.receipt import Receipt, quoted, rows_phrase
from linreg_gui.files.spreadsheet.vocabulary import PART_LABEL

from .body import MOST_EXAMINED, PLAIN_NUMBER, lines_at, set_aside, wordy_rows
from .groups import n_groups

# Where every other row fills this many cells, a label alone is no observation.
FULL_ROW = 4
# Headings are at most this share of the rows. A total or two may stand above the first.
MOST_HEADINGS, MOST_ABOVE = 0.4, 2
# Gives each row that is kept in the end its group.
GroupColumn = Callable[[SheetGrid], Cells]


def without_lone_cells(
    grid: SheetGrid, pattern: Pattern, title: str, receipt: Receipt
) -> tuple[SheetGrid, GroupColumn | None]:
    """The observations, and any new column of headings. `title` is a first heading above the names."""
    if len(pattern.used) < 2:
        return grid, None
    rows = np.union1d(_lone_cells(grid, pattern), _in_the_margin(grid, pattern))
    columns = _are_filled(grid, rows).argmax(axis=0)
    is_open = ~receipt.is_kept(grid.sheet_rows[rows])
    rows, columns, headings = rows[is_open], columns[is_open], NO_ROWS
    if len(rows):
        labels = grid.columns[columns[0]].spelt().fill_null("")
        if _are_cases(labels, rows):
            rows = columns = NO_ROWS
        elif _are_headings(labels, rows[columns == columns[0]], columns[0], pattern, bool(title)):
            headings = rows[columns == columns[0]]
    remarks = np.setdiff1d(_remarks(grid, rows, columns, pattern), headings)
    kept = set_aside(grid, remarks, "remarks", "text between the rows", receipt)
    if not len(headings):
        return kept, None
    headings = np.searchsorted(kept.sheet_rows, grid.sheet_rows[headings])
    return _under_headings(
        kept, headings, range(columns[0], max(columns[0] + 1, pattern.indent)), title, receipt
    )


def _are_filled(grid: SheetGrid, rows: np.ndarray) -> np.ndarray:
    """By column, whether each of the rows has something there."""
    if not len(rows):
        return np.empty((1, 0), dtype=bool)
    return np.array([cells.holds(FILLED) for cells in grid.take(rows).columns])


def _in_the_margin(grid: SheetGrid, pattern: Pattern) -> np.ndarray:
    """Rows that are written left of the observations, as an account's number and name are in a ledger.

    Of the figures, such a row holds a balance at most.
    """
    if not 1 < pattern.indent < pattern.used[-1]:
        return NO_ROWS
    outdented = np.delete(np.arange(len(grid)), grid.lacking(FILLED, range(pattern.indent)))
    rows = grid.lacking(FILLED, [pattern.indent], outdented)
    # Where observations stand beside such labels, a row with few figures is one too.
    if len(rows) < len(outdented):
        return NO_ROWS
    cells = grid.take(rows).columns[pattern.indent :]
    n_figures, n_filled = (sum(c.holds(what) for c in cells) for what in (PLAIN_NUMBER, FILLED))
    return rows[(n_figures < 2) & (2 * n_filled < pattern.width)]


def _lone_cells(grid: SheetGrid, pattern: Pattern) -> np.ndarray:
    """A value alone among its like is an observation, and does not count."""
    if pattern.values:
        rows = grid.lacking(PLAIN_NUMBER, pattern.values)
    else:
        rows = grid.lacking(FILLED, pattern.used[1:])
    is_filled = _are_filled(grid, rows)
    is_lone, columns = is_filled.sum(axis=0) == 1, is_filled.argmax(axis=0)
    for j in set(columns[is_lone].tolist()) & set(pattern.values):
        among = is_lone & (columns == j)
        is_lone[among] = [cell_type(cell) == WORD for cell in grid.columns[j].shown(rows[among])]
    return rows[is_lone]


def _are_cases(labels: pl.Series, rows: np.ndarray) -> bool:
    """Whether most also label other rows, or fall into an alphabetical list, as cases with no figures do."""
    own, above, under = (labels[(rows + step).clip(0, len(labels) - 1)] for step in (0, -1, 1))
    is_listed = (above != "") & (above < own) & (own < under)
    is_known = own.is_in(labels.clone().scatter(rows, None).implode()) & (own != "")
    return bool(2 * (is_listed | is_known).sum() > len(rows))


def _are_headings(
    labels: pl.Series, rows: np.ndarray, column: int, pattern: Pattern, has_title: bool
) -> bool:
    """Whether the lone cells of a column start at the top, or its other labels start again under each."""
    if n_groups(rows, len(labels)) + has_title < 2 or len(rows) > MOST_HEADINGS * len(labels):
        return False
    if column > pattern.key and (rows[0] > 0 or len(pattern.used) == 2):
        return False
    # Beside one column of values, a label alone is most often a case with its value missing.
    is_at_top = rows[0] <= MOST_ABOVE
    if has_title or (is_at_top and len(pattern.used) > 2):
        return True
    firsts = labels[np.setdiff1d(np.append(0, rows + 1), np.append(rows, len(labels)))]
    return 2 * firsts.n_unique() <= len(firsts) and bool(firsts[-1] or is_at_top)


def _remarks(grid: SheetGrid, rows: np.ndarray, columns: np.ndarray, pattern: Pattern) -> np.ndarray:
    """Comments, and the lone cells that cannot be observations. “Of which” stays for the audit."""
    if min(line.n_filled for line in pattern.lines) < FULL_ROW:
        follows_gap = (rows > 0) & (grid.sheet_rows[rows] - grid.sheet_rows[rows - 1] > 1)
        rows = rows[np.isin(columns, pattern.values) | follows_gap]
    lines = lines_at(grid, np.union1d(wordy_rows(grid, pattern), rows[:MOST_EXAMINED]))
    comments = np.array([i for i, line in lines.items() if line.is_comment], dtype=int)
    parts = [i for i, line in lines.items() if re.match(PART_LABEL, line.first)]
    return np.union1d(np.setdiff1d(rows, parts), comments)


def _under_headings(
    grid: SheetGrid, rows: np.ndarray, margin: range, title: str, receipt: Receipt
) -> tuple[SheetGrid, GroupColumn | None]:
    """The headings fill their own columns if those hold little else. Otherwise they make a new one."""
    labels = {j: grid.columns[j].take(rows).spelt().str.strip_chars() for j in margin}
    key, numbers = margin[0], grid.sheet_rows[rows]
    example = quoted(labels[key][0])
    message = f"Headings such as {example}, in {rows_phrase(numbers)}, label the rows under them."
    if not receipt.sets_aside(grid.note("group_headings", message, rows), numbers, "Keep them as rows"):
        return grid, None

    def groups(kept: SheetGrid, j: int = key) -> Cells:
        above = np.searchsorted(numbers, kept.sheet_rows) - 1
        return Cells(labels[j].extend_constant(title if title and j == key else None, 1).gather(above))

    grid = grid.without(rows)
    if 2 * grid.columns[key].holds(FILLED).sum() > len(grid):
        return grid, groups
    columns = list(grid.columns)
    for j in margin:
        columns[j] = Cells(
            columns[j].spelt().zip_with(pl.Series(columns[j].holds(FILLED)), groups(grid, j).text)
        )
    return replace(grid, columns=columns), None
