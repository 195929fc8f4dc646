"""Looks over the finished table, whatever it came from, for what would spoil a fit without a word."""

import re

import numpy as np

from linreg_gui.model.table import Table
from linreg_gui.source import Choice, ImportNote

from .cells import NO_ROWS, SHORT, matches, spread
from .columns.labels import as_series
from .receipt import SHOWN, Receipt, quoted, rows_phrase
from .structure.derived_rows import LONG, MOST_COLUMNS, amounts
from .vocabulary import AVERAGE_LABEL, TOTAL_LABEL


def doubtful_rows(table: Table, receipt: Receipt) -> Table:
    """Name the rows that look like totals but were kept, as nothing showed them to be."""
    for code, find, why in (
        ("total_kept", _labelled_totals, "labelled as a total or an average, but not that of other rows"),
        ("extreme_row", _extreme_row, "far above the rest in every column, as a total would be"),
    ):
        settling = ("total:", "totals", f"sound:{code}")
        is_settled = any(key.startswith(settling) for key in receipt.options.undone)
        if is_settled or not 0 < len(rows := find(table)) < table.n_rows:
            continue
        numbers = table.row_numbers(rows)
        cells = tuple(tuple(c.text(row) for c in table.columns[:MOST_COLUMNS]) for row in rows[:SHOWN])
        label = next((c.text(rows[0]) for c in table.columns if c.is_category), cells[0][0])
        message = f"{rows_phrase(numbers).capitalize()} ({quoted(label)}): {why}. Kept as data."
        keep = (Choice("Keep as data", "undone", f"sound:{code}"),)
        note = ImportNote(code, message, None, tuple(numbers[:SHOWN].tolist()), cells, keep, doubtful=True)
        if not receipt.decide(note, "Set aside", f"kept:{numbers[0]}"):
            table = table.take(np.delete(np.arange(table.n_rows), rows))
        elif code == "total_kept":
            break
    return table


def _labelled_totals(table: Table) -> np.ndarray:
    rows = [NO_ROWS]
    for column in [c for c in table.columns if 1 < len(c.levels) <= 5 * LONG][:MOST_COLUMNS]:
        if (is_total := matches(as_series(column.levels), TOTAL_LABEL)).any():
            rows.append(np.flatnonzero(spread(is_total, column.values, False)))
        if re.match(AVERAGE_LABEL, column.text(-1)):
            alike = np.flatnonzero(column.values == column.values[-1])
            rows.append(alike if len(alike) == 1 else NO_ROWS)
    return np.unique(np.concatenate(rows))


@np.errstate(all="ignore")
def _extreme_row(table: Table) -> np.ndarray:
    """The row, if any, that is the largest by far in nearly every column of amounts."""
    tops, columns = [], amounts(table.columns)
    for values in columns if table.n_rows > 7 else ():
        sample = np.sort(values[:: len(values) // SHORT + 1])
        low, high = sample[np.array([1, 3]) * (np.count_nonzero(sample == sample) - 1) // 4]
        top = np.fmax.reduce(values)
        if top > high + 6 * (high - low) > low and 10 * top > np.nansum(np.abs(values)):
            tops += np.flatnonzero(values == top)[:2].tolist()
    return np.array([row for row in set(tops) if tops.count(row) >= max(2, 0.7 * len(columns))], dtype=int)
