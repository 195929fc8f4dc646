"""Subtotals that no word marks, as in a pivot table. Their evidence is that they cover the whole table."""

import numpy as np

from linreg_gui.files.spreadsheet.cells import NO_ROWS

from .row_labels import FIRST_COLUMNS
from .sums import LEAST_FOR_UNLABELLED, last_place

# Outlines are made to be read, so a longer table is not searched.
MOST_ROWS = 20_000
MOST_LEVELS = 3
USUAL_GROUP = 200
# Whole numbers up to SMALL add up by chance, and so do scores with only a few values.
SMALL, FEW_VALUES = 20, 5


def outline_totals(numbers: list[np.ndarray], rows: np.ndarray, has_total: bool) -> np.ndarray:
    """Those of the rows that each sum a group, if every other row is in such a group."""
    if not LEAST_FOR_UNLABELLED < len(rows) <= MOST_ROWS:
        return NO_ROWS
    numbers = [values for values in numbers[:FIRST_COLUMNS] if np.nanmax(np.abs(values), initial=0) > 0]
    steps = np.array([last_place(values) % 1 for values in numbers])
    table = np.nan_to_num([values[rows] for values in numbers]).T
    is_varied = np.array([len(np.unique(values)) > FEW_VALUES for values in table.T])
    least = np.where(is_varied, np.where(steps > 0, 0, SMALL), np.inf)
    for direction in (1, -1) if numbers else ():
        for n_levels in range(MOST_LEVELS, 0, -1):
            totals, others = NO_ROWS, np.arange(len(rows))[::direction]
            for level in range(n_levels, 0, -1):
                heads, evidence = _groups(table[others], level, steps, least)
                if not len(heads):
                    break
                totals, others = np.append(totals, others[heads]), np.delete(others, heads)
            else:
                # Rows that merely come twice are groups of one. A lone last row has tests of its own.
                is_outline = len(others) > 1.5 * len(heads) and (len(totals) > 1 or direction == 1)
                if is_outline and evidence + has_total > 1 + (len(numbers) == 1):
                    return np.sort(rows[totals])
    return NO_ROWS


def _groups(table: np.ndarray, level: int, steps: np.ndarray, least: np.ndarray) -> tuple[np.ndarray, int]:
    """The first row of each group, and how many sums speak for them. None unless all rows are covered.

    The rows under a total hold its amount once for each level of the outline below it. Only sums above
    their column's `least` count as evidence.
    """
    heads, evidence, i = [], 0, 0
    while i < len(table):
        stated = level * table[i]
        filled = stated != 0
        for most in (USUAL_GROUP, MOST_ROWS):
            running = np.cumsum(table[i + 1 : i + 1 + most], axis=0)
            rounding = np.sqrt(np.arange(2, len(running) + 2))[:, None] * steps * level / 2
            agrees = np.abs(running - stated) <= np.minimum(rounding, 0.005 * np.abs(stated)) + 1e-9 * np.abs(
                stated
            )
            n_sums = (agrees & filled).sum(axis=1)
            if n_sums.max(initial=0) >= max(filled.sum() / 2, min(2, filled.sum()), 1):
                break
        else:
            return NO_ROWS, 0
        # The last of the best ends takes in any rows of zeros.
        last = int(np.flatnonzero(n_sums == n_sums.max())[-1])
        if last:
            evidence += int(np.count_nonzero(agrees[last] & (np.abs(stated) > least)))
        heads.append(i)
        i += last + 2
    return np.array(heads, dtype=np.int64), evidence
