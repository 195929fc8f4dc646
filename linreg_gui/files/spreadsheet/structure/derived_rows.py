"""Finds the rows that are a statistic of the rows above or below them, such as totals and means.

A row is set aside on enough `evidence`. So a firm called Total stays, and a mean is found in any language.
"""

from collections.abc import Iterable, Sequence
from itertools import takewhile

import numpy as np

from linreg_gui.files.spreadsheet.cells import NO_ROWS, SHORT
from linreg_gui.files.spreadsheet.vocabulary import PART_LABEL, REGION_LABEL
from linreg_gui.model.table import Column, Kind

from . import evidence
from .evidence import ENOUGH, HINT, MOST_COLUMNS, WORD
from .runs import LONG, Rows, closed_runs

MOST_LEVELS, MOST_AT_END, MOST_KEYS = 5, 10, 6
# A longer table is searched only if these first rows, or its ends, give cause.
PROBE = 450
UP = slice(None, None, -1)


@np.errstate(all="ignore")
def derived_rows(columns: Sequence[Column], sheet_rows: np.ndarray) -> np.ndarray:
    """The positions of the rows that are worked out from others."""
    n = len(sheet_rows)
    if n < 3 or not (numbers := evidence.amounts(columns)):
        return NO_ROWS
    labels = _labels(columns)
    marks = evidence.of_labels(labels, n, _n_leading(columns, labels, numbers))
    if n > PROBE and not _gives_cause(numbers, marks):
        is_probed = n <= LONG or marks[:PROBE].any()
        if not is_probed or not _subtotals(_first_rows(columns, numbers, marks[:PROBE]), NO_ROWS)[0].any():
            return NO_ROWS
    rows = _first_rows(columns, numbers, marks)
    found, end_of_groups = _subtotals(rows, _labelled(labels, PART_LABEL))
    found = _with_their_like(rows, found) | (marks > ENOUGH)
    n_new = max(map(evidence.n_new_at_end, labels[:1]), default=0)
    found[_summaries(rows, found, MOST_AT_END, n_new)] = True
    found[0] |= marks[0] >= ENOUGH or len(_summaries(rows.take(UP), found[UP], 1)) > 0
    starts = _odd_ending(rows, found, end_of_groups), _ending_apart(rows, found, sheet_rows)
    found[min(*starts, _labelled_ending(rows, found, _labelled(labels, REGION_LABEL))) :] = True
    return np.flatnonzero(found)


def _labels(columns: Sequence[Column]) -> list[Column]:
    """The columns in which a word or a gap may mark a row."""
    found = [c for c in columns if c.is_category or c.unparsed or c.kind is Kind.DATE][:MOST_COLUMNS]
    return found + [c for c in columns[:1] if c.n_missing == 1]


def _labelled(labels: list[Column], pattern: str) -> np.ndarray:
    return np.concatenate([NO_ROWS, *(evidence.labelled(column, pattern) for column in labels)])


def _n_leading(columns: Sequence[Column], labels: list[Column], numbers: list[np.ndarray]) -> int:
    """How many of the labels stand before the amounts, and so say what a row is. At least one does."""
    leading = takewhile(lambda column: column.values is not numbers[0], columns)
    return max(1, sum(column in labels for column in leading))


def _first_rows(columns: Sequence[Column], numbers: list[np.ndarray], marks: np.ndarray) -> Rows:
    n, labels = len(marks), _labels(columns)
    keys = [c.values[:n] for c in columns[:MOST_KEYS] if id(c.values) not in map(id, numbers)]
    # A row with a date, with the labels of others and no mark, or in a table without labels, is more likely
    # an observation.
    is_dated = np.any([np.isfinite(c.values[:n]) for c in labels if c.kind is Kind.DATE], axis=0)
    is_usual = _have_usual_labels([c.values[:n] for c in labels[:MOST_KEYS] if c.is_category])
    needed = np.full(n, ENOUGH + (not labels)) + (is_dated | (is_usual & (marks == 0)))
    return Rows(np.array([values[:n] for values in numbers]).T, marks, needed, np.reshape(keys, (-1, n)).T)


def _have_usual_labels(columns: list[np.ndarray]) -> np.ndarray:
    """Which rows have a label that recurs, and no blank one."""
    recurs = np.any([np.bincount(codes + 1)[codes + 1] > 2 for codes in columns], axis=0)
    return np.asarray(recurs & np.all([codes >= 0 for codes in columns], axis=0))


def _gives_cause(numbers: list[np.ndarray], marks: np.ndarray) -> bool:
    """Whether a row at either end is marked or a mean, or it or the best marked rows are sums of many."""
    ends = np.arange(-MOST_AT_END, 1)
    marked = np.flatnonzero(marks == marks.max())[:SHORT] if marks.any() else ends
    for values in numbers:
        huge = 20 * np.quantile(np.nan_to_num(np.abs(values[:: len(values) // PROBE])), 0.97)
        if (np.abs(values[ends]) > huge).any() or np.mean(np.abs(values[marked]) > huge) >= 0.5:
            return True
    return marks[ends].max() >= HINT or len(_near_mean(numbers, ends % len(marks))) > 0


def _near_mean(numbers: Iterable[np.ndarray], rows: np.ndarray) -> np.ndarray:
    """Those of a few rows that may be the mean of all above them or, at the top, below. A quick test."""
    for values in numbers:
        if len(values) > LONG or not len(rows):
            return NO_ROWS
        means = (np.nancumsum(values) / np.isfinite(values).cumsum())[rows - 1]
        rows = rows[~(np.abs(values[rows] - means) > evidence.last_place(values[rows]).clip(max=1) / 2)]
    return rows


def _subtotals(rows: Rows, parts: np.ndarray) -> tuple[np.ndarray, int]:
    """Which rows close a run, and where the lowest groups end. A table has them all below or all above.

    `parts` are the rows that are already counted in another: "of which".
    """
    order = np.setdiff1d(np.arange(len(rows.marks)), parts)
    return max(_closing(rows, order), _closing(rows, order[UP]), key=lambda way: way[0])[1:]


def _closing(rows: Rows, order: np.ndarray) -> tuple[int, np.ndarray, int]:
    """The same for the rows in one order, level by level, after the number of rows that this explains."""
    found, end, n_explained = np.zeros(len(rows.marks), dtype=bool), 0, 0
    for level in range(MOST_LEVELS):
        rest = order[~found[order]]
        if len(rest) < 3 or not (runs := closed_runs(rows.take(rest))):
            break
        found[rest[[run.stop for run in runs]]] = True
        n_explained += sum(len(run) + 1 for run in runs)
        for run in runs if level == 0 else ():
            # The only total may be the first line of a footer, but the last of several is not.
            last = run.stop - 1 if len(runs) == 1 else run.stop
            if rows.marks[rest[run.start]] < WORD:
                end = max(end, 1 + rest[run.start], 1 + rest[last])
        if len(runs) == 1 and _is_coarser(rows.take(rest), runs[0]):
            found[rest[runs[0]]] = True
    return n_explained, found, end


def _is_coarser(rows: Rows, run: range) -> bool:
    """Whether a far longer run gives the same total, as a nation's states do beside its regions."""
    fewest = 4 * len(run)
    if len(run) < 2 or run.start < fewest:
        return False
    others = closed_runs(rows.take(np.append(np.arange(run.start), run.stop)))
    return any(other.stop == run.start and len(other) >= fewest for other in others)


def _with_their_like(rows: Rows, found: np.ndarray) -> np.ndarray:
    """A label that comes once in each group closes all of them or none.

    If it does so nearly every time, a term is withheld in the others. If not, it names a series of its own.
    """
    for key in rows.keys.T if found.any() else ():
        values, codes = np.unique(key, return_inverse=True)
        is_new, counts = np.diff(codes, prepend=-1) != 0, np.bincount(codes)
        # A blank is no label: an observation may have one too.
        recurs = (counts >= 3) & ~np.isnan(values) & (values != -1)
        closes = np.bincount(codes, found & is_new) >= np.maximum(3, 0.75 * counts)
        is_series = recurs & ~closes & (np.bincount(codes, is_new) == counts)
        joins = closes[codes] & (recurs[codes] | (rows.marks >= HINT))
        found = (found & ~(is_series[codes] & (rows.marks == 0))) | joins
    return found


def _summaries(rows: Rows, found: np.ndarray, n_last: int, n_new: int = 0) -> np.ndarray:
    """Those of the last rows that hold a statistic of all the observations above them."""
    n = len(found)
    starts = np.arange(max(3, n - n_last), n)
    if n > PROBE:
        starts = starts[
            starts >= min([n, *starts[rows.marks[starts] > 0], *_near_mean(rows.numbers.T, starts)])
        ]
    for start in starts:
        if found[start] or np.count_nonzero(~found[:start]) < 3:
            continue
        body, tail = rows.numbers[:start][~found[:start]], rows.take(slice(start, None))
        marks = np.maximum(tail.marks, HINT * (np.arange(start, n) >= n - n_new))
        exact = _summing_up(tail._replace(marks=marks), body) + marks
        rough = np.where(_are_rough_totals(tail, body), ENOUGH - HINT, -np.inf) + tail.marks
        # A summary is seldom followed by rows with no mark.
        n_tried = (1 + np.count_nonzero(marks[1:] < HINT)) ** 2
        hits = np.maximum(exact, rough) - np.log10(n_tried) >= tail.needed
        if hits[0] or (hits.any() and marks[0]):
            return start + np.flatnonzero(hits)
    return NO_ROWS


def _summing_up(rows: Rows, body: np.ndarray) -> np.ndarray:
    """The evidence that each row is the body's sum, mean, spread, least, greatest, count or median."""
    stated, is_marked = rows.numbers, rows.marks >= HINT
    place = evidence.last_place(stated)
    most = evidence.rarity(stated, body) * evidence.is_new(stated, body[-1])
    n, total = (body == body).sum(axis=0), np.nansum(body, axis=0)
    scatter = np.sqrt(np.nansum((body - total / n) ** 2, axis=0) / (n - 1))
    # The end of a sorted table may well repeat its extremes, so with no mark it takes a second row.
    exact = [np.fmin.reduce(body), np.fmax.reduce(body)] if len(stated) > 1 or is_marked.any() else []
    exact += [np.nanmedian(np.where(n > 0, body, 0), axis=0)] if is_marked.any() else []
    values = np.broadcast_arrays(total / n, scatter, *(np.where(stated == x, x, np.nan) for x in exact))
    digits = np.minimum(evidence.as_mean(stated, place, np.array(values), scatter), most)
    others = evidence.of_numbers(stated, digits, np.where(is_marked, evidence.MOST, 1)).max(axis=0)
    # With no mark, such a row must match in several columns. With no word, it must not repeat an observation.
    n_stated = (np.abs(stated) > 0).sum(axis=1)
    is_copy = np.array([((body == row) | np.isnan(row)).all(axis=1).any() for row in stated])
    others -= np.select([rows.marks >= WORD, is_copy, is_marked, n_stated > 1], [0, np.inf, 0, 1.5], np.inf)
    # A count is a sum of ones.
    as_count = np.where((stated == n) & (is_marked | (n_stated > 1))[:, None], np.log10(n), np.nan)
    as_sum = np.fmax(evidence.as_sum(stated, place, total, n), as_count)
    sums = evidence.of_numbers(stated, np.minimum(as_sum, most), 0.1)
    # The sum of a whole table is what its end most often holds.
    return np.asarray(np.maximum(others, sums + np.where(is_marked, 0.7, 0.3)))


def _are_rough_totals(rows: Rows, body: np.ndarray) -> np.ndarray:
    """Terms may be withheld, or cut from a top ten. A sum over errors is an error."""
    sizes = np.abs(rows.numbers)
    is_large = (body == body).any(axis=0) & (sizes > 0.9 * np.nansum(np.abs(body), axis=0))
    is_rough = (len(body) > 4) & (is_large.sum(axis=1) > np.minimum(1, (sizes > 0).sum(axis=1) / 2))
    return np.asarray(is_rough | (np.isnan(sizes).all(axis=1) & (rows.marks >= WORD)))


def _odd_ending(rows: Rows, found: np.ndarray, first: int) -> int:
    """Where the last rows start that go with a summary and are unlike the rest, as tax and changes are."""
    n = len(found)
    for start in range(max(2, n - MOST_AT_END, first), n):
        if found[start] or (rows.marks[start] >= HINT and found[start:].any()):
            # A row of the least or the greatest values is odd too.
            are_within = _beyond(rows.numbers[start:], rows.numbers[:start][~found[:start]]) < 0
            is_odd = (are_within.mean(axis=1) <= 0.5) | (rows.marks[start:] > 0)
            is_odd = is_odd[~found[start:]]
            if len(is_odd) <= min(np.count_nonzero(~found[:start]) / 2, 2 * is_odd.sum()):
                return start
    return n


def _ending_apart(rows: Rows, found: np.ndarray, sheet_rows: np.ndarray) -> int:
    """The same for rows with no summary among them, which must follow the first gap, and all be unlike."""
    n, start = len(found), int((np.diff(sheet_rows) > 1).argmax()) + 1
    if start < max(8, n - MOST_AT_END) or rows.needed[start:].max() > ENOUGH:
        return n
    body, tail = rows.numbers[:start][~found[:start]], rows.numbers[start:]
    # A series, whose steps are small beside its spread, may leave its range by a step with each row.
    step = np.quantile(np.nan_to_num(np.abs(np.diff(body[-PROBE:], axis=0, append=np.nan))), 0.75, axis=0)
    step *= step < np.ma.masked_invalid(body).std(axis=0).filled(0)
    n_usual = (_beyond(tail, body) <= np.outer(np.arange(1, len(tail) + 1), step)).sum(axis=1)
    return start if (2 * n_usual < np.isfinite(tail).sum(axis=1).clip(1)).all() else n


def _beyond(numbers: np.ndarray, body: np.ndarray) -> np.ndarray:
    """How far each number lies outside the range of its column. It is negative for those within."""
    low, high = np.fmin.reduce(body, initial=np.inf), np.fmax.reduce(body, initial=-np.inf)
    return np.asarray(np.maximum(low - numbers, numbers - high))


def _labelled_ending(rows: Rows, found: np.ndarray, regions: np.ndarray) -> int:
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
