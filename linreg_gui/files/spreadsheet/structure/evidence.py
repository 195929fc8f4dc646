"""How strongly a row's numbers and labels say that it is worked out from others.

Evidence is counted in powers of ten against chance, so that it adds up: a number that matches gives about as
much as it has telling digits, and a label gives a little. A row whose label gives any is called marked.
"""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cells import NO_ROWS, SHORT, matches, spread
from linreg_gui.files.spreadsheet.columns.labels import as_series
from linreg_gui.files.spreadsheet.vocabulary import BALANCE_LABEL, ROW_WORDS
from linreg_gui.model.table import Column, Kind

ENOUGH = 3
# The weights of ROW_WORDS: a label that holds such a word, or is blank, and one that is the word alone.
HINT, WORD = 1, 2
MOST_COLUMNS, MOST_LABELS = 16, 100_000
# The rows from an opening to a closing balance, with the sums of debits and credits between them.
LONGEST_SUMMARY = 4
# Labels of more letters than this, on average, are prose.
PROSE = 50
# Columns go together, so that many of them say no more than this many would.
INDEPENDENT_COLUMNS = 4
# The shares of a row's numbers that may have to match. Rates do not add up, so some will do for a sum.
SOME, MOST = 0.2, 0.6
# The odds against each column that is picked for matching while others do not.
PICKING = 30


def amounts(columns: Sequence[Column]) -> list[np.ndarray]:
    """The columns that could be added up, which leaves out years and those that count the rows."""
    numbers = (c.values for c in columns[: 8 * MOST_COLUMNS] if c.kind is Kind.NUMBER and not c.is_years)
    found = [v for v in numbers if len(v) > 1 and np.mean(np.diff(v[:SHORT]) == 1) <= 0.75]
    # Where years run across the top, the first are often empty, so the fullest columns are taken.
    n_filled = np.array([np.count_nonzero(np.isfinite(values[:SHORT])) for values in found])
    fullest = [found[j] for j in np.sort(np.argsort(-n_filled, kind="stable")[:MOST_COLUMNS]) if n_filled[j]]
    return _distinct(fullest) if fullest else []


def _distinct(columns: list[np.ndarray]) -> list[np.ndarray]:
    """Less those that rise and fall in proportion with an earlier one, as tax does, and add no evidence."""
    sizes = np.abs([values[:50] for values in columns])
    growth, rounding = np.diff(np.log(sizes)), (last_place(sizes) / sizes).clip(0.0025, 0.015)
    slack = rounding[:, 1:] + rounding[:, :-1]
    moves = np.isfinite(growth) & (np.abs(growth) > 0.05)
    n_alike = (moves[:, None] & (np.abs(growth[:, None] - growth) < slack)).sum(axis=2)
    n_moves = moves.sum(axis=1)
    follows = np.tril(n_alike > 0.75 * np.maximum.outer(n_moves, n_moves), -1).any(axis=1)
    return [columns[j] for j in np.flatnonzero(~follows)]


def labelled(column: Column, pattern: str) -> np.ndarray:
    """The rows whose label, or word among numbers, holds the pattern. Of very many labels, only the ends."""
    if rows := [*column.unparsed] if len(column.levels) <= MOST_LABELS else [0, len(column.values) - 1]:
        return np.array(rows)[matches(pl.Series([column.text(row) for row in rows]), pattern)]
    is_found = matches(as_series(column.levels), pattern)
    return np.flatnonzero(spread(is_found, column.values, False)) if is_found.any() else NO_ROWS


def of_labels(labels: Sequence[Column], n_rows: int, n_leading: int) -> np.ndarray:
    """Each row's evidence. A label counts once, so the rows that bear it share its weight.

    After the leading labels, a blank says nothing, and a word such as Average is more likely a rating.
    """
    marks = np.zeros(n_rows)
    for j, column in enumerate(labels):
        # A stray word among later numbers is only a missing value.
        may_be_blank = j == 0 or column.is_date or (j < n_leading and column.kind is not Kind.NUMBER)
        if may_be_blank and 0 < 2 * column.n_missing < n_rows:
            marks = np.maximum(marks, column.missing * (HINT / column.n_missing))
        if j == 0 or not _is_prose(column):
            _mark_words(column, j < n_leading, marks)
        marks[_balances(column)] = ENOUGH + HINT
    return marks


def _balances(column: Column) -> np.ndarray:
    """A statement ends on its closing balance. The opening one comes first, or heads a last summary."""
    if not re.match(BALANCE_LABEL, column.text(-1)):
        return NO_ROWS
    rows = labelled(column, BALANCE_LABEL)
    if len(rows) != 2 or column.text(rows[0]) == column.text(-1):
        return NO_ROWS
    opening, closing = rows
    if opening == 0:
        return rows
    return np.arange(opening, closing + 1) if closing - opening < min(LONGEST_SUMMARY, opening) else NO_ROWS


def are_new(column: Column) -> np.ndarray:
    """Which rows have a label that comes once, if most come again. That hints in any language."""
    if not column.is_category or 3 * len(column.levels) > len(column.values):
        return np.zeros(len(column.values), dtype=bool)
    return spread(np.bincount(column.values + 1, minlength=1)[1:] == 1, column.values, False)


def n_new_at_end(column: Column) -> int:
    """How many such rows there are, if they are the last."""
    n_new = int((is_new := are_new(column)).sum())
    return n_new if is_new[-n_new:].all() else 0


def _is_prose(column: Column) -> bool:
    """Any long text holds a word such as average here and there."""
    some = column.levels[:10]
    return sum(map(len, some)) > PROSE * len(some)


def _mark_words(column: Column, is_leading: bool, marks: np.ndarray) -> None:
    for pattern, weight in ROW_WORDS.items():
        rows = labelled(column, pattern)
        if column.is_category:
            worth = (weight if is_leading else HINT) / np.bincount(column.values[rows])[column.values[rows]]
        else:
            # Where a number or a date belongs, such a word cannot name an observation.
            worth = weight + ENOUGH if weight >= WORD or column.is_date else weight
        marks[rows] = np.maximum(marks[rows], worth)


def last_place(values: np.ndarray) -> np.ndarray:
    """Of each number as it is written: 0.01 for 3.25, and 100 for 1,200."""
    # Numbers that were stored in single precision come out as 0.30000001.
    found, noise = np.full(values.shape, 1e-7), 1e-6 * np.abs(values).clip(max=100)
    for decimals in range(6, -4, -1):
        found[np.abs(values.round(decimals) - values) <= noise] = 10.0**-decimals
    return found


def rarity(stated: np.ndarray, table: np.ndarray) -> np.ndarray:
    """The most digits that each number can tell: few if it recurs in its column, as prices and scores do."""
    sample = np.sort(table[:: len(table) // (2 * SHORT) + 1], axis=0)
    pairs = zip(sample.T, stated.T, strict=True)
    n_others = np.array([s.searchsorted(v, "right") - s.searchsorted(v) - 1 for s, v in pairs]).T.clip(0)
    return np.log10(len(sample) / n_others**2).clip(0, 6)


def is_new(stated: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """A number tells nothing if it repeats the one before it, or doubles it as in 1, 1, 2, 4, 8."""
    return (stated != previous) & (stated != 2 * previous)


def as_sum(stated: np.ndarray, place: np.ndarray, total: np.ndarray, n_terms: np.ndarray) -> np.ndarray:
    """Each number's telling digits, or NaN if it is not the sum. Several terms may have been rounded."""
    miss, size = np.abs(stated - total), np.abs(total)
    slack = np.minimum(1.5 * place * np.sqrt(n_terms), 0.01 * size) + 1e-9 * size
    digits = np.log10(size / np.maximum(place, 2 * miss)).clip(0) * (n_terms > 1)
    return np.where(miss <= np.where(n_terms > 1, slack, place / 2), digits, np.nan)


def as_mean(stated: np.ndarray, place: np.ndarray, mean: np.ndarray, scatter: np.ndarray) -> np.ndarray:
    """As `as_sum`, for a statistic that any row may come near: within about 2.5 times the scatter."""
    place = place.clip(max=1)
    digits = np.fmax(np.log10(2.5 * np.fmin(scatter, np.abs(mean)) / place), 0)
    return np.where(np.abs(stated - mean) <= 0.5001 * place, digits, np.nan)


def of_numbers(stated: np.ndarray, digits: np.ndarray, least_share: float | np.ndarray) -> np.ndarray:
    """Each row's evidence, from its numbers' digits, if so many of them match."""
    counts = np.abs(stated) > 0
    is_match = counts & ~np.isnan(digits)
    n_matches = is_match.sum(axis=-1)
    share = n_matches / counts.sum(axis=-1)
    total = np.where(is_match, digits, 0).sum(axis=-1) * (INDEPENDENT_COLUMNS / n_matches).clip(max=1)
    # Long numbers that match are no chance however many others do not, beyond the cost of picking them.
    picked = total - n_matches.clip(max=INDEPENDENT_COLUMNS) * np.log10(PICKING / share)
    # Below the least share that holds for sums alone, as other statistics match too easily.
    as_sums = np.where(least_share < MOST, picked, -np.inf)
    return np.where(share >= least_share, np.maximum(total * share, picked), np.fmax(as_sums, -np.inf))
