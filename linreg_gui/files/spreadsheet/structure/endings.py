"""Where the observations end, if the last rows are unlike them though they are no sums."""

import numpy as np

from .evidence import ENOUGH, HINT, WORD
from .runs import PROBE, UP, Rows

MOST_AT_END = 10


def odd_ending(rows: Rows, found: np.ndarray, first: int) -> int:
    """Where the last rows start that go with a summary and are unlike the rest, as tax and changes are."""
    n = len(found)
    for start in range(max(2, n - MOST_AT_END, first), n):
        if found[start] or (rows.marks[start] >= HINT and found[start:].any()):
            # A row of the least or the greatest values is odd too.
            are_within = _beyond(rows.numbers[start:], rows.numbers[:start][~found[:start]]) < 0
            is_odd = (are_within.mean(axis=1) <= 0.5) | (rows.marks[start:] > 0)
            is_odd = (is_odd & (rows.needed[start:] == ENOUGH))[~found[start:]]
            if len(is_odd) <= min(np.count_nonzero(~found[:start]) / 2, 2 * is_odd.sum()):
                return start
    return n


def ending_apart(rows: Rows, found: np.ndarray, start: int, may_be_cases: bool) -> int:
    """The same for rows with no summary among them, which something sets apart. All must be unlike.

    If their labels say that they `may_be_cases`, they must be far smaller in every number, as changes are.
    """
    n = len(found)
    if not max(8, n - MOST_AT_END) <= start < n:
        return n
    body, tail = rows.numbers[:start][~found[:start]], rows.numbers[start:]
    # A series, whose steps are small beside its spread, may leave its range by a step with each row.
    step = np.quantile(np.nan_to_num(np.abs(np.diff(body[-PROBE:], axis=0, append=np.nan))), 0.75, axis=0)
    step *= step < np.ma.masked_invalid(body).std(axis=0).filled(0)
    n_usual = (_beyond(tail, body) <= np.outer(np.arange(1, len(tail) + 1), step)).sum(axis=1)
    n_stated = np.isfinite(tail).sum(axis=1)
    is_small = np.abs(tail) < np.fmin.reduce(np.abs(body), initial=np.inf) / 5
    if may_be_cases and is_small.sum() < max(4, n_stated.sum()):
        return n
    return start if (2 * n_usual < n_stated.clip(1)).all() else n


def _beyond(numbers: np.ndarray, body: np.ndarray) -> np.ndarray:
    """How far each number lies outside the range of its column. It is negative for those within."""
    low, high = np.fmin.reduce(body, initial=np.inf), np.fmax.reduce(body, initial=-np.inf)
    return np.asarray(np.maximum(low - numbers, numbers - high))


def labelled_ending(rows: Rows, found: np.ndarray, regions: np.ndarray) -> int:
    """Where the last rows start whose labels together are enough, as those of regions under countries are."""
    n = len(found)
    # With no sum to bear it out, only a whole label counts, and not a word in a name such as Pro Max.
    marks = np.where((rows.marks >= WORD) | np.isin(np.arange(n), regions), rows.marks.clip(max=WORD), 0)
    # A row of numbers with no such label speaks against it. A heading does not, nor a total for it.
    worths = np.where(found, 0, marks - 0.5 * np.isfinite(rows.numbers).any(axis=1))
    totals = worths[max(2, n // 4, n - 5 * MOST_AT_END) :][UP].cumsum()[UP]
    start = n - len(totals) + int(totals.argmax())
    # Labels that are common further up, too, are those of the observations.
    stands_out = 3 * rows.marks[:start].mean() < rows.marks[start:].mean() or rows.marks[start:].min() >= WORD
    return start if totals.max() >= ENOUGH and stands_out else n
