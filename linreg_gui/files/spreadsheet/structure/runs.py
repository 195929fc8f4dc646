"""Finds the rows that hold the sum or the mean of the run of rows just above them."""

from math import log10
from typing import NamedTuple

import numpy as np

from . import evidence

# In a longer table, only marked rows and the last are tried.
LONG = 20_000
# A longer table than this is searched only if these first rows, or its ends, give cause.
PROBE = 450
UP = slice(None, None, -1)
# The digits that each number of a mean loses where no label speaks for it.
UNMARKED_MEAN = 0.4


class Rows(NamedTuple):
    numbers: np.ndarray
    # The evidence of each row's labels, and how much in all it takes to set the row aside.
    marks: np.ndarray
    needed: np.ndarray
    # The first columns that are no amounts. A value that comes round again, as month 13, may end a run.
    keys: np.ndarray

    def take(self, rows: np.ndarray | slice) -> "Rows":
        return Rows(*(part[rows] for part in self))


class Chain(NamedTuple):
    """Runs that follow one another, as groups do, and so vouch for each other."""

    evidence: float
    start: int
    last_run: range
    earlier: "Chain | None" = None


def closed_runs(rows: Rows) -> list[range]:
    """The runs of the best chains that have the evidence needed. The row at each one's `stop` is derived."""
    n, runs = len(rows.marks), []
    is_taken = np.zeros(n, dtype=bool)
    ranked = sorted((log10(n - row) - chain.evidence, row, chain) for row, chain in _chains(rows).items())
    for against, row, chain in ranked:
        if -against >= rows.needed[row] and not is_taken[chain.start : row + 1].any():
            is_taken[chain.start : row + 1] = True
            while chain.earlier:
                runs.append(chain.last_run)
                chain = chain.earlier
    return runs


def _chains(rows: Rows) -> dict[int, Chain]:
    """The best chain that ends at each row.

    Whatever had to be tried costs its logarithm: the number of rows before a chain and after it, and a change
    in the length of its runs where no mark shows their end. Each higher total that is stepped over costs 1.
    """
    chains: dict[int, Chain] = {}
    for run, digits, mark in _matching_runs(rows):
        row = run.stop
        options = [(Chain(-log10(1 + run.start), run.start, range(0)), 0)]
        options += [(chains[run.start - 1 - k], k) for k in range(3) if run.start - 1 - k in chains]
        for before, n_skipped in options:
            n_tried = 1.5 if mark or len(run) == 1 else 3 + 2 * abs(len(run) - len(before.last_run))
            total = before.evidence + digits + mark - log10(n_tried) - n_skipped
            if row not in chains or total > chains[row].evidence:
                chains[row] = Chain(total, before.start, run, before)
    return chains


def _matching_runs(rows: Rows) -> list[tuple[range, float, float]]:
    """Each run that the next row matches, in order, with the evidence of that row's numbers and its mark."""
    table, filled = rows.numbers, np.nan_to_num(rows.numbers)
    running = np.zeros((4, len(table) + 1, table.shape[1]))
    for sums, terms in zip(running, (filled, table == table, filled**2, filled != 0), strict=True):
        np.cumsum(terms, axis=0, out=sums[1:])
    starts, stops = _runs_to_try(rows, running[0])
    # Most runs come near in no column, which is quick to see.
    stated, (total, n) = table[stops], running[:2, stops] - running[:2, starts]
    is_near = (np.abs(stated - total) <= 0.011 * np.abs(total)) | (np.abs(stated - total / n) <= 0.501)
    starts, stops = starts[is_near.any(axis=1)], stops[is_near.any(axis=1)]
    stated, is_marked = table[stops], rows.marks[stops] > 0
    total, n, squares, n_terms = running[:, stops] - running[:, starts]
    place, mean = evidence.last_place(stated), np.where(n > 1, total / n, np.nan)
    as_mean = evidence.as_mean(stated, place, mean, np.sqrt(squares / n - mean**2))
    as_sum = evidence.as_sum(stated, place, total, n_terms)
    # Any row may come near a mean, so with no mark all of its numbers must match.
    share = np.isfinite(np.fmax(as_sum, as_mean)).sum(axis=1) / np.isfinite(stated).sum(axis=1)
    as_mean[~is_marked & (share < 1)] = np.nan
    digits = np.fmax(as_sum, as_mean - np.where(is_marked, 0, UNMARKED_MEAN)[:, None])
    rarity = evidence.rarity(stated, table)
    # A number tells no more for standing in another column too.
    is_again = np.tril(stated[:, :, None] == stated[:, None, :], -1).any(axis=2)
    digits = np.minimum(digits, rarity * (evidence.is_new(stated, table[stops - 1]) & ~is_again))
    found = evidence.of_numbers(stated, digits, np.where(stops - starts > 1, evidence.SOME, evidence.MOST))
    # The credit that balances some debits has their sum too, but on the other side.
    is_moved_from = (stated == 0) & (total != 0)
    is_moved_to = (np.abs(stated) > 0) & (n > n_terms) & (total == 0)
    found[is_moved_from.any(axis=1) & is_moved_to.any(axis=1)] = -np.inf
    # An opening balance of zero is the sum of no rows.
    found[(starts == stops) & is_marked & (np.fmax.reduce(np.abs(stated), axis=1) == 0)] = 0
    # Any row matches in numbers that are common, so then its mark proves nothing.
    is_common = (~np.isnan(digits) <= (rarity == 0)).all(axis=1) & (starts < stops)
    marks = np.where(is_common, 0, rows.marks[stops])
    return [(range(starts[k], stops[k]), found[k], marks[k]) for k in np.flatnonzero(found >= 0)]


def _runs_to_try(rows: Rows, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each starts and stops.

    A run goes back to the top, to the last row with a mark or with the same key, over the rows that share
    their key, or as far as it takes for a column to add up.
    """
    n, is_marked = len(rows.marks), rows.marks > 0
    stops = np.arange(n) if n <= LONG else np.union1d(np.flatnonzero(is_marked)[-LONG:], n - 1)
    starts = [np.zeros_like(stops), stops * is_marked[stops]]
    for key in (is_marked[stops], *rows.keys[stops].T):
        order, since = key.argsort(kind="stable"), np.zeros_like(stops)
        since[order[1:]] = np.where(key[order[1:]] == key[order[:-1]], stops[order[:-1]] + 1, 0)
        starts.append(since)
    for key in rows.keys.T:
        starts.append(np.maximum.accumulate(np.arange(n) * (key != np.roll(key, 1)))[stops - 1] * (stops > 0))
    for running, stated in zip(sums.T, rows.numbers.T, strict=True) if n <= LONG else ():
        levels, places = np.unique(running, return_index=True)
        wanted = running[:-1] - stated
        nearest = places[np.searchsorted((levels[1:] + levels[:-1]) / 2, wanted)]
        starts.append(
            nearest * (np.abs(running[nearest] - wanted) <= 0.01 * np.abs(stated)) * (nearest < stops)
        )
    stops, firsts = np.divmod(np.unique(stops * n + starts), n)
    return firsts, stops
