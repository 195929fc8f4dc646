"""Rows at the end of a table that hold a statistic of all its observations."""

from collections.abc import Iterable

import numpy as np

from linreg_gui.files.spreadsheet.cells import NO_ROWS

from . import evidence
from .evidence import ENOUGH, HINT, WORD
from .runs import LONG, PROBE, Rows


def near_mean(numbers: Iterable[np.ndarray], rows: np.ndarray) -> np.ndarray:
    """Those of a few rows that may be the mean of all above them or, at the top, below. A quick test."""
    for values in numbers:
        if len(values) > LONG or not len(rows):
            return NO_ROWS
        means = (np.nancumsum(values) / np.isfinite(values).cumsum())[rows - 1]
        rows = rows[~(np.abs(values[rows] - means) > evidence.last_place(values[rows]).clip(max=1) / 2)]
    return rows


def summaries(rows: Rows, found: np.ndarray, n_last: int, n_new: int = 0) -> np.ndarray:
    """Those of the last rows that hold a statistic of all the observations above them."""
    n = len(found)
    starts = np.arange(max(3, n - n_last), n)
    if n > PROBE:
        suspects = [*starts[rows.marks[starts] > 0], *near_mean(rows.numbers.T, starts)]
        starts = starts[starts >= min(suspects, default=n)]
    for start in starts:
        if found[start] or np.count_nonzero(~found[:start]) < 3:
            continue
        body, tail = rows.numbers[:start][~found[:start]], rows.take(slice(start, None))
        # One summary is often followed by another.
        marks = np.maximum(tail.marks, HINT * ((np.arange(start, n) >= n - n_new) | found[start - 1 : -1]))
        exact = _summing_up(tail._replace(marks=marks), body) + marks
        rough = _as_rough_totals(tail, body) + tail.marks
        # A summary is seldom followed by rows with no mark.
        n_tried = (1 + np.count_nonzero(marks[1:] < HINT)) ** 2
        hits = (np.maximum(exact, rough) - np.log10(n_tried) >= tail.needed) & ~found[start:]
        if hits[0] or (hits.any() and marks[0]):
            return start + np.flatnonzero(hits)
    return NO_ROWS


def _summing_up(rows: Rows, body: np.ndarray) -> np.ndarray:
    """The evidence that each row is the body's sum, mean, spread, extreme, count, median or last change."""
    stated, is_marked = rows.numbers, rows.marks >= HINT
    place = evidence.last_place(stated)
    most = evidence.rarity(stated, body) * evidence.is_new(stated, body[-1])
    n, total = (body == body).sum(axis=0), np.nansum(body, axis=0)
    scatter = np.sqrt(np.nansum((body - total / n) ** 2, axis=0) / (n - 1))
    # The end of a sorted table may well repeat its extremes, so with no mark it takes a second row.
    exact = [np.fmin.reduce(body), np.fmax.reduce(body)] if len(stated) > 1 or is_marked.any() else []
    medians = [np.nanmedian(np.where(n > 0, body, 0), axis=0)] if is_marked.any() else []
    # That of whole numbers may end in a half, which a spreadsheet shows rounded up.
    exact += [np.where(stated == median + 0.5, stated, median) for median in medians]
    change = body[-1] - body[-2]
    moments = np.broadcast_arrays(total / n, scatter, change, 100 * change / body[-2], stated)[:-1]
    values = [*moments, *(np.where(stated == x, x, np.nan) for x in exact)]
    digits = np.minimum(evidence.as_mean(stated, place, np.array(values), scatter), most)
    # A mean may leave out a column's codes for missing, so only most of its numbers need match.
    is_mean = np.arange(len(values))[:, None] == 0
    others = evidence.of_numbers(stated, digits, np.where(is_marked | is_mean, evidence.MOST, 1)).max(axis=0)
    # With no mark, such a row must match more closely. With no word, it must not repeat an observation.
    n_stated = (np.abs(stated) > 0).sum(axis=1)
    is_copy = np.array([((body == row) | np.isnan(row)).all(axis=1).any() for row in stated])
    others -= np.select([rows.marks >= WORD, is_copy, is_marked], [0, np.inf, 0], 1)
    # A count is a sum of ones.
    as_count = np.where((stated == n) & (is_marked | (n_stated > 1))[:, None], np.log10(n), np.nan)
    as_sum = np.fmax(evidence.as_sum(stated, place, total, n), as_count)
    sums = evidence.of_numbers(stated, np.minimum(as_sum, most), 0.1)
    # The sum of a whole table is what its end most often holds.
    return np.asarray(np.maximum(others, sums + np.where(is_marked, 0.7, 0.3)))


def _as_rough_totals(rows: Rows, body: np.ndarray) -> np.ndarray:
    """The evidence of a total that does not add up.

    Terms may be withheld, or cut from a top ten. The rate of the whole lies amid those of its parts, and a
    sum over errors is an error.
    """
    sizes, parts = np.abs(rows.numbers), np.ma.masked_invalid(body)
    n_stated, is_large = (sizes > 0).sum(axis=1), (sizes > 0.9 * abs(parts).sum(axis=0)).filled(False)
    is_amid = (abs(rows.numbers - parts.mean(axis=0)) < parts.std(axis=0) / 2).filled(False)
    is_sum = is_large.sum(axis=1) > np.minimum(1, n_stated / 2)
    is_rate = (is_large | is_amid).sum(axis=1) > np.maximum(evidence.INDEPENDENT_COLUMNS, 0.75 * n_stated)
    is_error = np.isnan(sizes).all(axis=1)
    cases = is_sum & (len(body) > 4), is_error | (is_rate & (len(body) > 4))
    return np.select(cases, [ENOUGH - HINT, ENOUGH - WORD], -np.inf)
