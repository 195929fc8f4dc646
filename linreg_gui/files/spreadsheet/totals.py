"""Finds total rows. A label alone is not enough, as a firm may be called Total: the numbers must add up."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from ...model.table import Column, Kind
from .cells import NO_ROWS, Grid, matches
from .heading import first_cell
from .labels import as_series
from .receipt import Receipt, rows_phrase
from .spelling import is_word

_TOTAL_WORDS = (
    "(?:grand|sub|sous|zwischen|end|gesamt)?[- ]?(?:totals?|totale?s?|totaal|totalt|totaux|sums?|summe|suma"
    "|summa|somme|soma|gesamt|ergebnis|insgesamt|ensemble|i alt|razem|celkem|yhteensä|toplam"
    "|итого|всего|合计|合計|总计|小計|합계)"
)
TOTAL = rf"(?i)^\W*(?:{_TOTAL_WORDS}(?:\W.*)?|.*\W{_TOTAL_WORDS}\W*|all(?: .*)?|overall|combined|σ)$"
_ONLY_TOTAL = rf"(?i)^\W*{_TOTAL_WORDS}\W*$"
_STATISTICS: dict[str, Callable[[np.ndarray], float]] = {
    "mean|average|avg|mittelwert|durchschnitt|moyenne|media|promedio": np.mean,
    "median|médiane": np.median,
    "min|minimum": np.min,
    "max|maximum": np.max,
    "count|n|anzahl": len,
    r"sd|st(?:d|andard)?\.? ?dev(?:iation)?|std": lambda values: values.std(ddof=1),
}
_STATISTIC = rf"(?i)^\W*(?:{'|'.join(_STATISTICS)})\W*$"
# With fewer rows than this, a row with a name of its own may equal their sum by chance.
LEAST_FOR_UNLABELLED = 5
LISTED_SINGLY = 4


def find_totals(grid: Grid, columns: Sequence[Column], receipt: Receipt) -> np.ndarray:
    """The positions of the rows to set aside."""
    numbers = [column.values for column in columns if column.kind is Kind.NUMBER]
    n_rows = len(grid.sheet_rows)
    if not numbers or n_rows < 3:
        return NO_ROWS
    with np.errstate(all="ignore"):
        summaries = _summaries(columns, numbers, n_rows)
        end = n_rows - len(summaries)
        labelled = _labelled(columns, TOTAL)
        labelled = labelled[labelled < end]
        totals = _adding_up(labelled, [values[:end] for values in numbers])
        totals = _without_coincidences(totals, columns, end)
        if end - 1 not in totals and _is_last_total(columns, np.delete(np.arange(end), totals), labelled):
            totals = np.append(totals, end - 1)
    # Where a number or a date belongs, the bare word cannot name an observation.
    misplaced = _labelled([column for column in columns if not column.is_category], _ONLY_TOTAL)
    found = np.unique(np.concatenate([totals, summaries, misplaced]))
    kept = np.setdiff1d(_labelled(columns, _ONLY_TOTAL), found) if len(labelled) else NO_ROWS
    return _record(grid, found, kept if len(kept) <= LISTED_SINGLY else NO_ROWS, receipt)


def _record(grid: Grid, found: np.ndarray, kept: np.ndarray, receipt: Receipt) -> np.ndarray:
    dropped = [NO_ROWS]
    for rows in np.split(found, len(found)) if 0 < len(found) <= LISTED_SINGLY else [found]:
        if len(rows):
            cells = grid.rows(rows[:1])[0]
            label = first_cell([cell for cell in cells if is_word(cell)]) or "the sum of the rows above"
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


def _labelled(columns: Sequence[Column], pattern: str) -> np.ndarray:
    rows = [NO_ROWS]
    for column in columns:
        if column.is_category and (found := matches(as_series(column.levels), pattern)).any():
            rows.append(np.flatnonzero(np.append(found, False)[column.values]))
        elif column.strays:
            words = pl.Series(list(column.strays.values()))
            rows.append(np.fromiter(column.strays, np.int64)[matches(words, pattern)])
    return np.unique(np.concatenate(rows))


def _last_place(values: np.ndarray) -> float:
    """The step between the numbers as they are written, such as 0.01."""
    sample = np.concatenate([values[:200], values[-200:]])
    sample = sample[np.isfinite(sample)]
    return next((10.0**-places for places in range(10) if (sample.round(places) == sample).all()), 0.0)


def _is_sum(stated: np.ndarray, total: np.ndarray, n: np.ndarray, step: float) -> np.ndarray:
    """Each term may have been rounded for display, but never by enough to matter much."""
    slack = np.minimum(step * np.sqrt(n), np.abs(total) * (0.005 if step == 1 else 0.02))
    return (np.abs(stated - total) <= slack + 1e-9 * np.abs(total)) & (n > 0) & (total != 0)


def _adding_up(labelled: np.ndarray, numbers: list[np.ndarray]) -> np.ndarray:
    """Those of the labelled rows that sum their group or the whole table, whether above or below them."""
    if not len(labelled):
        return labelled
    confirmed = np.zeros(len(labelled), dtype=bool)
    n_rows = len(numbers[0])
    before, after = np.append(0, labelled[:-1] + 1), np.append(labelled[1:], n_rows)
    spans = [(before, labelled), (labelled + 1, after), (labelled * 0, labelled * 0 + n_rows)]
    # The second pass counts, as the observations they are, the labelled rows that the first did not confirm.
    for first_pass in (True, False):
        sums, means, filled = np.zeros((3, len(spans), len(labelled)), dtype=int)
        sizes, terms = np.zeros((2, *sums.shape), dtype=int)
        for values in numbers:
            stated, step = values[labelled], _last_place(values)
            counts = np.isfinite(values)
            counts[labelled if first_pass else labelled[confirmed]] = False
            running = np.append(0, np.cumsum(np.where(counts, values, 0)))
            tally = np.append(0, np.cumsum(counts))
            for k, (start, stop) in enumerate(spans):
                own = counts[labelled] & (k == 2)
                total = running[stop] - running[start] - np.where(own, stated, 0)
                n = tally[stop] - tally[start] - own
                is_sum = _is_sum(stated, total, n, step)
                sums[k] += is_sum
                means[k] += ~is_sum & (np.abs(stated - total / n) <= step / 2 + 1e-9 * np.abs(stated))
                filled[k] += np.isfinite(stated)
                sizes[k] = np.maximum(sizes[k], n)
                terms[k] = np.maximum(terms[k], n * is_sum)
        at_edge = (labelled == 0) | (labelled == n_rows - 1)
        enough = (sums > 0) & (
            (2 * (sums + means) > filled) | ((sums > 1) & (3 * sums >= filled)) | (at_edge & (terms > 2))
        )
        averaged = at_edge & (means == filled) & (means > 1) & (sizes > 3)
        # The sum of one or two rows is easily met by chance, and only counts among other totals.
        confirmed |= ((enough & (sizes > 2 - at_edge)) | averaged).any(axis=0)
        exact = ((sums + means == filled) & (sums > 0)).any(axis=0)
        if confirmed.any() or np.count_nonzero(exact) > 1:
            confirmed |= exact
        if confirmed.all():
            break
    return labelled[confirmed]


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


def _is_last_total(columns: Sequence[Column], rows: np.ndarray, labelled: np.ndarray) -> bool:
    """Whether the last of the rows sums the others, though it has no label or some terms are withheld."""
    last, n_sums, n_near, n_filled = rows[-1], 0, 0, 0
    if len(rows) <= 3:
        return False
    for column in columns:
        stated = column.values[last]
        if column.kind is not Kind.NUMBER or not np.isfinite(stated):
            continue
        n_filled += 1
        values = column.values[:last] if len(rows) == last + 1 else column.values[rows[:-1]]
        total = values.sum()
        total = np.nansum(values) if np.isnan(total) else total
        # In 1, 1, 2, 4, 8 every number is the sum of those before it.
        if abs(stated - total) <= 0.1 * abs(total) and total != 2 * values[-1]:
            n_near += bool(abs(stated) > 2 * np.nanmax(np.abs(values), initial=0))
            n_sums += bool(_is_sum(stated, total, np.array(np.count_nonzero(values)), _last_place(values)))
    is_long = len(rows) > LEAST_FOR_UNLABELLED
    if last in labelled:
        return is_long and 2 * n_near >= n_filled > 0
    has_gap = any(column.missing[last] and column.n_missing == 1 for column in columns) if n_sums else False
    return (n_sums == n_filled > 1 and (is_long or has_gap)) or (
        has_gap and n_near > 0 and 2 * n_sums >= n_filled
    )


def _summaries(columns: Sequence[Column], numbers: list[np.ndarray], n_rows: int) -> np.ndarray:
    """The last rows, if they are labelled mean, maximum and so on, and hold just that."""
    labelled = _labelled(columns, _STATISTIC)
    if not len(labelled) or len(labelled) > 2 * len(_STATISTICS):
        return NO_ROWS
    block = set(np.union1d(labelled, _labelled(columns, TOTAL)).tolist())
    end = n_rows
    while end - 1 in block:
        end -= 1
    if end < 3:
        return NO_ROWS
    agree, filled = np.zeros((2, n_rows - end), dtype=int)
    tests = {TOTAL: np.sum} | {rf"(?i)^\W*(?:{words})\W*$": f for words, f in _STATISTICS.items()}
    for pattern, statistic in tests.items():
        for row in (row for row in _labelled(columns, pattern) if row >= end):
            for values in numbers:
                data = values[:end][np.isfinite(values[:end])]
                if np.isfinite(values[row]) and len(data) > 1:
                    filled[row - end] += 1
                    slack = _last_place(values[row : row + 1]) / 2 + 1e-9 * abs(values[row])
                    agree[row - end] += abs(values[row] - statistic(data)) <= slack
    # Max is also a name, and Average a grade. Those are told apart by their company or by several columns.
    alone = n_rows - end == 1 and len(labelled) > 1
    confirmed = (3 * agree > 2 * filled) & (agree > alone)
    return np.arange(end + int(np.argmax(confirmed)), n_rows) if confirmed.any() else NO_ROWS
