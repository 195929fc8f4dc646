"""A group's label that is written once, in its first row, goes to all its rows."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cell_types import NUMBER, WORD, YEAR, cell_type
from linreg_gui.files.spreadsheet.cells import FILLED, SHORT, Cells, Row, SheetGrid
from linreg_gui.files.spreadsheet.columns.dates import Dates
from linreg_gui.files.spreadsheet.receipt import Receipt

# Full columns, such as an ID and a year, that may stand before a label written once.
MOST_KEYS = 2
# The share of its cells that such a column fills at most.
MOST_FILLED = 2 / 3


def filled_down(grid: SheetGrid, names: Row, receipt: Receipt) -> SheetGrid:
    """Such labels are in the first columns, after at most a few full ones."""
    columns, head, follows_full = list(grid.columns), grid.take(np.arange(min(SHORT, len(grid)))), False
    for j, (cells, beside) in enumerate(pairwise(head.columns)):
        filled = np.flatnonzero(cells.holds(FILLED))
        if len(filled) == len(head) and j < MOST_KEYS:
            follows_full = True
            continue
        if filled[:1].tolist() != [0] or len(filled) > MOST_FILLED * len(head):
            break
        # In a long table, the first group may fill all of the head.
        if n_groups(np.flatnonzero(grid.columns[j].holds(FILLED)), len(grid)) < 2:
            break
        labels, cells_beside = cells.shown(filled), beside.shown(np.arange(len(head)))
        if not (_are_in_turn(labels, j == 0) and _start_groups(labels, filled, cells_beside, follows_full)):
            break
        columns[j] = _filled(grid, j, names[j], receipt)
    return replace(grid, columns=columns)


def n_groups(labelled: np.ndarray, n_rows: int) -> int:
    """How many of the rows that bear a label have other rows under them."""
    return int(np.count_nonzero(np.diff(labelled, append=n_rows) > 1))


def _are_in_turn(labels: Row, is_outermost: bool) -> bool:
    """No group follows its namesake, the outermost ones come once or, if they are days, in order."""
    # A block of changes or sums under a series may take up its last years again.
    if set(map(cell_type, labels)) == {YEAR} and labels[:-1] == sorted(set(labels[:-1])) and len(labels) > 2:
        return labels[-1] >= labels[-3]
    if not is_outermost:
        return all(label != following for label, following in pairwise(labels))
    if not (dates := Dates.of(pl.Series(labels))).is_date.all():
        return len(set(labels)) == len(labels)
    steps = [np.diff(days[dates.codes]) for days in (dates.by_order | dates.by_period).values()]
    return any((step >= 0).all() != (step <= 0).all() for step in steps)


def _filled(grid: SheetGrid, j: int, name: str, receipt: Receipt) -> Cells:
    message = f"{name} is written once for each group, and counts for the blank cells under it."
    note, cells = grid.note("group_labels", message, np.arange(min(12, len(grid)))), grid.columns[j]
    rows = np.flatnonzero(is_filled := cells.holds(FILLED))
    # Gaps that fall at random leave many labels with no row under them.
    if 4 * n_groups(rows, len(grid)) < 3 * len(rows):
        question = f"The blank cells of {name} were filled from the label above, but may be missing values."
        note = receipt.doubted(replace(note, message=question), "Keep them filled")
    if not receipt.decide(note, "Leave them blank", f"group_labels:{name}"):
        return cells
    origins = np.maximum.accumulate(np.where(is_filled, np.arange(len(grid)), 0))
    return Cells(cells.as_text().text.gather(origins))


def _start_groups(labels: Row, rows: np.ndarray, beside: Row, follows_full: bool) -> bool:
    """Remarks and rare measurements leave blanks too, but the next column does not count anew from each."""
    types, is_regular = set(map(cell_type, labels)), len(set(np.diff(rows).tolist())) < 2
    if not follows_full and (NUMBER not in types or is_regular):
        return True
    groups = [beside[a:b] for a, b in pairwise([*rows, len(beside)])]
    counts_anew = len(set(beside)) > 2 and all(map(partial(_counts_from, beside[0]), groups))
    if types <= {WORD, YEAR}:
        return counts_anew or (len(groups) > 2 and len(set(map(len, groups))) == 1)
    # Numbers that label groups are codes, which come in order.
    return (
        counts_anew
        and len(labels) > 2
        and all(map(str.isdecimal, labels))
        and labels == sorted(labels, key=float)
    )


def _counts_from(first: str, cells: Row) -> bool:
    return cells[0] == first and len(set(cells)) == len(cells)
