"""Finds the rows that are a statistic of the rows above or below them, such as totals and means.

A row is set aside on enough `evidence`. So a firm called Total stays, and a mean is found in any language.
"""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from linreg_gui.files.spreadsheet.cells import NO_ROWS, SHORT
from linreg_gui.files.spreadsheet.vocabulary import PART_LABEL, REGION_LABEL
from linreg_gui.model.table import Column, Kind

from . import evidence
from .endings import MOST_AT_END, ending_apart, labelled_ending, odd_ending
from .evidence import ENOUGH, HINT, MOST_COLUMNS
from .runs import LONG, PROBE, UP, Rows
from .subtotals import subtotals
from .summaries import near_mean, summaries

MOST_KEYS = 6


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
        if not is_probed or not subtotals(_first_rows(columns, numbers, marks[:PROBE]), NO_ROWS)[0].any():
            return NO_ROWS
    rows = _first_rows(columns, numbers, marks)
    found, end_of_groups = subtotals(rows, _labelled(labels, PART_LABEL))
    found |= marks > ENOUGH
    n_new = max(map(evidence.n_new_at_end, labels[:1]), default=0)
    while len(more := summaries(rows, found, MOST_AT_END, n_new)):
        found[more] = True
    found[0] |= marks[0] >= ENOUGH or len(summaries(rows.take(UP), found[UP], 1)) > 0
    starts = odd_ending(rows, found, end_of_groups), _first_apart(rows, found, columns[0], sheet_rows)
    found[min(*starts, labelled_ending(rows, found, _labelled(labels, REGION_LABEL))) :] = True
    return np.flatnonzero(found)


def _first_apart(rows: Rows, found: np.ndarray, key: Column, sheet_rows: np.ndarray) -> int:
    """The first gap sets rows apart, and so do words in a first column of numbers."""
    gap = int((np.diff(sheet_rows) > 1).argmax()) + 1
    start = ending_apart(rows, found, gap, rows.needed[gap:].max() > ENOUGH)
    if key.is_number and key.unparsed and rows.numbers.shape[1] > 1:
        return min(start, ending_apart(rows, found, min(key.unparsed), may_be_cases=True))
    return start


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
    # A label that comes once, as Mean 1/2002 does among months, ends a run as a blank does.
    keys += [np.where(new[:n], -1, np.arange(n)) for new in map(evidence.are_new, labels[:1]) if new.any()]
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
    return marks[ends].max() >= HINT or len(near_mean(numbers, ends % len(marks))) > 0
