"""Finds total rows. A label alone is not enough, as a firm may be called Total: the numbers must add up."""

from collections.abc import Sequence

import numpy as np

from linreg_gui.files.spreadsheet.cells import NO_ROWS, SheetGrid, matches
from linreg_gui.files.spreadsheet.columns.labels import as_series
from linreg_gui.files.spreadsheet.receipt import Receipt, rows_phrase
from linreg_gui.files.spreadsheet.vocabulary import is_word
from linreg_gui.model.table import Column, Kind

from .header import first_cell
from .row_labels import BALANCE, ONLY_TOTAL, TOTAL, rows_labelled
from .subtotals import outline_totals
from .summaries import full_marks, summaries_at_end
from .sums import adding_up, exceeds_the_rest, is_last_total

LISTED_SINGLY = 4


def find_totals(grid: SheetGrid, columns: Sequence[Column], receipt: Receipt) -> np.ndarray:
    """The positions of the rows to set aside."""
    numbers = [column.values for column in columns if column.kind is Kind.NUMBER]
    n_rows = len(grid.sheet_rows)
    if not numbers or n_rows < 3:
        return NO_ROWS
    with np.errstate(all="ignore"):
        summaries = summaries_at_end(columns, numbers, n_rows)
        end = n_rows - len(summaries)
        labelled = rows_labelled(columns, TOTAL)
        labelled = labelled[labelled < end]
        bare = rows_labelled(columns, ONLY_TOTAL) if len(labelled) else NO_ROWS
        totals = adding_up(labelled, [values[:end] for values in numbers])
        totals = _without_coincidences(totals, columns, end)
        if any(column.is_category for column in columns):
            last = labelled[labelled == end - 1]
            others = np.delete(np.arange(end), np.append(totals, last))
            totals = np.union1d(totals, outline_totals(numbers, others, bool(len(last))))
        if end - 1 not in totals:
            others = np.delete(np.arange(end), totals)
            if is_last_total(columns, others, labelled) or (
                end - 1 in bare and exceeds_the_rest(numbers, others)
            ):
                totals = np.append(totals, end - 1)
    # Where a number or a date belongs, the bare word cannot name an observation.
    misplaced = rows_labelled([column for column in columns if not column.is_category], ONLY_TOTAL)
    balances = rows_labelled([column for column in columns if column.kind is Kind.DATE], BALANCE)
    found = np.unique(np.concatenate([totals, summaries, misplaced, balances, full_marks(columns, numbers)]))
    kept = np.setdiff1d(bare, found)
    return _record(grid, found, kept if len(kept) <= LISTED_SINGLY else NO_ROWS, receipt)


def _record(grid: SheetGrid, found: np.ndarray, kept: np.ndarray, receipt: Receipt) -> np.ndarray:
    dropped = [NO_ROWS]
    for rows in np.split(found, len(found)) if 0 < len(found) <= LISTED_SINGLY else [found]:
        if len(rows):
            cells = grid.rows(rows[:1])[0]
            label = first_cell([cell for cell in cells if is_word(cell)]) or "a sum of other rows"
            place = rows_phrase(grid.sheet_rows[rows]).capitalize()
            message = f"{place}, {label if len(rows) == 1 else 'totals'}, set aside."
            key = f"total:{grid.sheet_rows[rows[0]]}" if len(rows) == 1 else "totals"
            if receipt.decide(grid.note("total_row", message, rows), "Keep as data", key):
                dropped.append(rows)
    for row in kept.reshape(-1, 1):
        number = grid.sheet_rows[row[0]]
        message = f"Row {number} is labelled as a total but is not the sum of other rows, so it was kept."
        if not receipt.decide(grid.note("total_kept", message, row), "Set it aside", f"kept:{number}"):
            dropped.append(row)
    return np.sort(np.concatenate(dropped))


def _without_coincidences(totals: np.ndarray, columns: Sequence[Column], n_rows: int) -> np.ndarray:
    """A label such as ALL on many rows, few of which add up, is a group of observations."""
    for column in columns:
        if column.is_category and len(totals):
            codes, size = column.values[totals], len(column.levels) + 1
            n_rows_with = np.bincount(column.values + 1, minlength=size)[codes + 1]
            n_adding_up = np.bincount(codes + 1, minlength=size)[codes + 1]
            says_total = np.append(matches(as_series(column.levels), TOTAL), False)[codes]
            is_common = says_total & (2 * n_adding_up < n_rows_with)
            totals = totals[~is_common | ((totals == n_rows - 1) & (n_rows_with <= LISTED_SINGLY))]
    return totals
