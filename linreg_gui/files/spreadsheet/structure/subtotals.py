"""Rows that close a group, level by level, whether they stand under their groups or over them."""

import numpy as np

from .evidence import HINT, WORD
from .runs import UP, Rows, closed_runs

MOST_LEVELS = 5


def subtotals(rows: Rows, parts: np.ndarray) -> tuple[np.ndarray, int]:
    """Which rows close a run, and where the lowest groups end. A table has them all below or all above.

    `parts` are the rows that are already counted in another: "of which".
    """
    order = np.setdiff1d(np.arange(len(rows.marks)), parts)
    _, closing, end = max(_closing(rows, order), _closing(rows, order[UP]), key=lambda way: way[0])
    found = _with_their_like(rows, closing)
    return found, int(np.flatnonzero(found & ~closing).max(initial=end))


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
    # A blank is no label, as an observation may have one too, unless the row has hardly any labels.
    are_blank = np.isnan(rows.keys) | (rows.keys == -1)
    are_blank = are_blank[:, are_blank.mean(axis=0) < 0.5]
    has_other_cause = found | (rows.marks >= HINT) | (are_blank.sum(axis=1) > max(2, are_blank.shape[1] / 2))
    for key in rows.keys.T if found.any() else ():
        values, codes = np.unique(key, return_inverse=True)
        is_new, counts = np.diff(codes, prepend=-1) != 0, np.bincount(codes)
        recurs = (counts >= 3) & ~np.isnan(values) & (values != -1)
        closes = np.bincount(codes, found & is_new) >= np.maximum(3, 0.75 * counts)
        is_series = recurs & ~closes & (np.bincount(codes, is_new) == counts)
        joins = closes[codes] & (recurs[codes] | has_other_cause)
        found = (found & ~(is_series[codes] & (rows.marks == 0))) | joins
    return found
