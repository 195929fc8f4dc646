"""Whether a row's numbers are the sums of other rows, allowing for rounding and for chance."""

from collections.abc import Sequence

import numpy as np

from linreg_gui.model.table import Column, Kind

# With fewer rows than this, a row with a name of its own may equal their sum by chance.
LEAST_FOR_UNLABELLED = 5


def last_place(values: np.ndarray) -> float:
    """The step between the numbers as they are written, such as 0.01."""
    sample = np.concatenate([values[:200], values[-200:]])
    sample = sample[np.isfinite(sample)]
    return next((10.0**-places for places in range(10) if (sample.round(places) == sample).all()), 0.0)


def _is_sum(stated: np.ndarray, total: np.ndarray, n: np.ndarray, step: float) -> np.ndarray:
    """Each term may have been rounded for display, but never by enough to matter much."""
    slack = np.minimum(step * np.sqrt(n), np.abs(total) * (0.005 if step == 1 else 0.02))
    return (np.abs(stated - total) <= slack + 1e-9 * np.abs(total)) & (n > 0) & (total != 0)


def adding_up(labelled: np.ndarray, numbers: list[np.ndarray]) -> np.ndarray:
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
            stated, step = values[labelled], last_place(values)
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
        if confirmed.any() or np.count_nonzero(exact) > max(1, len(labelled) / 2):
            confirmed |= exact
        if confirmed.all():
            break
    return labelled[confirmed]


def exceeds_the_rest(numbers: list[np.ndarray], rows: np.ndarray) -> bool:
    """Whether the last of the rows is more than all others together, as the total under a top ten is.

    A row of errors, which is what a spreadsheet makes of a sum over errors, counts too.
    """
    stated = [(values[rows[-1]], values[rows[:-1]]) for values in numbers if np.isfinite(values[rows[-1]])]
    n_more = sum(bool(value > np.nansum(np.abs(others)) > 0) for value, others in stated)
    return len(rows) > LEAST_FOR_UNLABELLED and (2 * n_more > len(stated) or not stated)


def is_last_total(columns: Sequence[Column], rows: np.ndarray, labelled: np.ndarray) -> bool:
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
            n_sums += bool(_is_sum(stated, total, np.array(np.count_nonzero(values)), last_place(values)))
    is_long = len(rows) > LEAST_FOR_UNLABELLED
    if last in labelled:
        return is_long and 2 * n_near >= n_filled > 0
    has_gap = any(column.missing[last] and column.n_missing == 1 for column in columns) if n_sums else False
    return (n_sums == n_filled > 1 and (is_long or has_gap)) or (
        has_gap and n_near > 0 and 2 * n_sums >= n_filled
    )
