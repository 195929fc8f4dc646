"""Rows that describe the others: means and the like under a table, and full marks over a gradebook."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cells import NO_ROWS, matches
from linreg_gui.model.table import Column

from .row_labels import FIRST_COLUMNS, FULL_MARKS, TOTAL, rows_labelled
from .sums import last_place

_STATISTICS: dict[str, Callable[[np.ndarray], float]] = {
    "mean|average|avg|mittelwert|durchschnitt|moyenne|media|promedio|ø": np.mean,
    "median|médiane": np.median,
    "min|minimum": np.min,
    "max|maximum": np.max,
    "count|n|anzahl": len,
    r"sd|st(?:d|andard)?\.? ?dev(?:iation)?|std": lambda values: values.std(ddof=1),
}
# These count only under a row that is seen to be a total or a statistic.
_UNCHECKED = (
    r"var|variance|se|sem|st(?:d|andard)?\.? ?err(?:or)?|range|mode|cv|iqr"
    r"|tax|vat|mwst|tva|iva|discount|shipping|change|difference|share|target|budget"
    r"|(?:prior|previous|last) year|of which|dont|davon|darunter"
)
TAIL = 20


def _label(words: str) -> str:
    """One more word may stand on either side, as in Class average."""
    return rf"(?i)^\W*(?:\w+ )?(?:{words})(?:\W+\w+)?\W*$"


_STATISTIC = _label("|".join([*_STATISTICS, _UNCHECKED]))


def summaries_at_end(columns: Sequence[Column], numbers: list[np.ndarray], n_rows: int) -> np.ndarray:
    """The last rows labelled mean, maximum, total and so on, from the first that holds just that."""
    worded = [column for column in columns if column.is_category or column.unparsed][:FIRST_COLUMNS]
    block: list[pl.Series] = []
    for row in range(n_rows - 1, max(2, n_rows - TAIL), -1):
        labels = pl.Series([column.text(row) for column in worded], dtype=pl.String)
        if not matches(labels, f"{_STATISTIC}|{TOTAL}").any():
            break
        block.insert(0, labels)
    # A lone total is for the tests that allow for subtotals and rounding.
    if not block or (len(block) == 1 and not matches(block[0], _STATISTIC).any()):
        return NO_ROWS
    end = n_rows - len(block)
    # Max is also a name, and Average a grade. Those are told apart by their company or by several columns.
    alone = len(block) == 1 and len(rows_labelled(worded, _STATISTIC)) > 1
    tests = {TOTAL: np.sum} | {_label(words): statistic for words, statistic in _STATISTICS.items()}
    for row, labels in enumerate(block, end):
        for statistic in (test for pattern, test in tests.items() if matches(labels, pattern).any()):
            stated = [(values[row], values[:end]) for values in numbers if np.isfinite(values[row])]
            agree = sum(_holds(value, statistic, above) for value, above in stated)
            # The other columns may hold rates, which do not add up.
            by_half = 2 * agree >= len(stated) and agree > (statistic is not np.sum or len(block) == 1)
            if by_half or (3 * agree > 2 * len(stated) and agree > alone):
                return np.arange(row, n_rows)
    return NO_ROWS


def _holds(stated: float, statistic: Callable[[np.ndarray], float], values: np.ndarray) -> bool:
    values = values[np.isfinite(values)]
    slack = last_place(np.array([stated])) / 2 + 1e-9 * abs(stated)
    return len(values) > 1 and abs(stated - statistic(values)) <= slack


def full_marks(columns: Sequence[Column], numbers: list[np.ndarray]) -> np.ndarray:
    """The first row of a gradebook, if it gives the most that can be scored."""
    labels = pl.Series([column.text(0) for column in columns[:FIRST_COLUMNS]])
    if not matches(labels, FULL_MARKS).any():
        return NO_ROWS
    tops = [np.mean(values[1:] > values[0]) < 0.25 for values in numbers if np.isfinite(values[0])]
    return np.array([0]) if 2 * sum(tops) > len(tops) else NO_ROWS
