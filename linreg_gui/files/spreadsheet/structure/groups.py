"""A group's label that is written once, in its first row or in a heading, goes to all its rows."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cell_types import NUMBER, WORD, YEAR, cell_type
from linreg_gui.files.spreadsheet.cells import FILLED, SHORT, Cells, Row, SheetGrid
from linreg_gui.files.spreadsheet.patterns import Pattern
from linreg_gui.files.spreadsheet.receipt import Receipt, quoted, rows_phrase

# Full columns, such as an ID and a year, that may stand before a label written once.
MOST_KEYS = 2


def with_headings(
    grid: SheetGrid, pattern: Pattern, receipt: Receipt
) -> tuple[SheetGrid, Callable[[SheetGrid], Cells] | None]:
    """The headings fill their own column if it holds little else. Otherwise they come back for a new one."""
    key = next((j for row in grid.rows(np.arange(1)) for j, cell in enumerate(row) if cell), 0)
    rows = grid.lacking(FILLED, [j for j in range(len(grid.columns)) if j != key])
    rows = rows[grid.columns[key].take(rows).holds(FILLED)]
    if len(rows) < 2 or rows[0] > 2 or rows[-1] == len(grid) - 1 or 5 * len(rows) > 2 * len(grid):
        return grid, None
    labels, numbers = grid.columns[key].take(rows).spelt().str.strip_chars(), grid.sheet_rows[rows]
    # A day or a year with nothing beside it, among others, is an observation with gaps.
    if key in pattern.values and cell_type(labels[0]) != WORD:
        return grid, None
    message = f"Headings such as {quoted(labels[0])}, in {rows_phrase(numbers)}, label the rows under them."
    if not receipt.decide(grid.note("group_headings", message, rows), "Keep them as rows"):
        return grid, None

    def headings(kept: SheetGrid) -> Cells:
        return Cells(labels.extend_constant(None, 1).gather(np.searchsorted(numbers, kept.sheet_rows) - 1))

    grid = grid.without(rows)
    is_filled = grid.columns[key].holds(FILLED)
    if 2 * is_filled.sum() > len(grid):
        return grid, headings
    own = Cells(grid.columns[key].spelt().zip_with(pl.Series(is_filled), headings(grid).text))
    return replace(grid, columns=[*grid.columns[:key], own, *grid.columns[key + 1 :]]), None


def filled_down(grid: SheetGrid, names: Row, receipt: Receipt) -> SheetGrid:
    """Such labels are in the first columns, start in the first row, and leave most of their rows blank."""
    columns, follows_full = list(grid.columns), False
    for j, cells in enumerate(columns[:-1]):
        head = cells.take(np.arange(min(SHORT, len(grid))))
        filled = np.flatnonzero(head.holds(FILLED))
        if len(filled) == len(head) and j < MOST_KEYS:
            follows_full = True
            continue
        if (
            not len(filled)
            or filled[0]
            or 3 * len(filled) > 2 * len(head)
            or (len(filled) < 2 and len(grid) <= SHORT)
        ):
            break
        labels = head.shown(filled)
        is_repeated = any(map(str.__eq__, labels, labels[1:])) or (not j and len(set(labels)) < len(labels))
        beside = columns[j + 1].shown(np.arange(len(head)))
        if is_repeated or not _start_groups(labels, filled, beside, follows_full):
            break
        message = f"{names[j]} is written once for each group, and counts for the blank cells under it."
        note = grid.note("group_labels", message, np.arange(min(12, len(grid))))
        if receipt.decide(note, "Leave them blank", f"group_labels:{names[j]}"):
            origins = np.maximum.accumulate(np.where(cells.holds(FILLED), np.arange(len(grid)), 0))
            columns[j] = Cells(cells.as_text().text.gather(origins))
    return replace(grid, columns=columns)


def _start_groups(labels: Row, rows: np.ndarray, beside: Row, follows_full: bool) -> bool:
    """Remarks and rare measurements leave blanks too, but the next column does not count anew from each."""
    types, groups = set(map(cell_type, labels)), [beside[a:b] for a, b in pairwise([*rows, len(beside)])]
    if not follows_full and (NUMBER not in types or len(set(np.diff(rows).tolist())) < 2):
        return True
    counts_anew = len(set(beside)) > 2 and all(g[0] == beside[0] and len(set(g)) == len(g) for g in groups)
    if types <= {WORD, YEAR}:
        return counts_anew or (len(groups) > 2 and len(set(map(len, groups))) == 1)
    # Numbers that label groups are codes, which come in order.
    codes = [int(label) for label in labels if label.isdecimal() and len(label) < 16]
    return counts_anew and len(codes) == len(labels) > 2 and codes == sorted(codes)
