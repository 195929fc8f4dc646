"""Columns that say the same thing twice: in other units, as a logarithm, or cut into bands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Column, count_distinct

# Rounding leaves a restatement about this close.
_SAME = 0.9999
_FEWEST_ROWS, _FEWEST_BANDED, _MOST_BANDS = 15, 30, 12
_CLEAR_OF_CUTS = 0.95
# The cosine between two columns that differ only by a factor and by rounding.
_PROPORTIONAL = 1 - 1e-10


def echoes(column: Column, original: Column) -> bool:
    """Whether the column restates the original, holds its earlier values, or is named as made from it."""
    name, stem = column.name.lower(), original.name.lower()
    # As in lwage, wagesq or wage_1, but not average beside age.
    named = len(stem) >= 4 and re.fullmatch(f".{{0,3}}{re.escape(stem)}.{{0,3}}", name)
    return bool(named) or _is_lag(column, original) or restates(column, original)


def _is_lag(column: Column, original: Column) -> bool:
    x, y = column.values[:200], original.values[:200]
    if column.is_category or len(x) < _FEWEST_ROWS or np.mean(y[1:] == y[:-1]) > 0.3:
        return False
    return any(np.mean(a[k:] == b[:-k]) > 0.6 for k in (1, 2) for a, b in ((x, y), (y, x)))


def restates(column: Column, target: Column, bands: bool = True) -> bool:
    some = subsample(len(target.values), 1_000)
    both = ~(column.missing[some] | target.missing[some])
    x, y = column.values[some][both], target.values[some][both]
    if len(x) < _FEWEST_ROWS or column.doubt or target.doubt:
        return False
    n_x, n_y = count_distinct(x), count_distinct(y)
    if min(n_x, n_y) < 2:
        return False
    if column.is_category or target.is_category or min(n_x, n_y) <= _MOST_BANDS:
        if n_x == n_y:
            return n_x == count_distinct(x, y) <= len(x) / 3
        labels, values, measured = (x, y, target) if n_x < n_y else (y, x, column)
        return (
            bands
            and not measured.is_category
            and max(n_x, n_y) > 2 * min(n_x, n_y)
            and _is_banding(labels, values)
        )
    with np.errstate(all="ignore"):
        own, other = list(_scales(x)), list(_scales(y))
        return bool((np.abs(np.corrcoef(own, other)[: len(own), len(own) :]) >= _SAME).any())


def summed_with(target: Column, columns: Sequence[Column]) -> list[str]:
    """The columns that give the target exactly: the parts of a total, or a total and its other parts."""
    some = subsample(len(target.values), 1_000)
    # A column with gaps of its own would leave too few rows to tell by.
    rows = np.arange(len(target.values))[some][~target.missing[some]]
    whole = [c for c in columns if c is not target and c.is_number and not (c.doubt or c.missing[rows].any())]
    if not whole or not target.is_number or target.doubt or len(rows) < len(whole) + _FEWEST_ROWS:
        return []
    with np.errstate(all="ignore"):
        values = np.array([c.values[rows] - c.values[rows].mean() for c in (target, *whole)])
        y, *x = np.nan_to_num(values / np.linalg.norm(values, axis=1, keepdims=True), posinf=0, neginf=0)
    shares = np.linalg.lstsq(np.transpose(x), y, rcond=1e-6)[0]
    is_exact = shares @ x @ y >= _SAME
    return [c.name for c, share in zip(whole, shares, strict=True) if is_exact and share**2 > 1 - _SAME]


def squares_among(series: np.ndarray) -> np.ndarray:
    """The positions of each row of values that is another's square, in any units, and of that other."""
    with np.errstate(all="ignore"):
        own, squared = (x / np.linalg.norm(x, axis=1, keepdims=True) for x in (series, series**2))
    pairs = np.argwhere(own @ squared.T > _PROPORTIONAL)
    # Zeros and ones are their own squares.
    return pairs[(own[pairs[:, 0]] * own[pairs[:, 1]]).sum(axis=1) <= _PROPORTIONAL]


def _scales(values: np.ndarray) -> Iterator[np.ndarray]:
    yield values
    if values.min() >= 0:
        yield from (np.sqrt(values), np.log1p(values))
    if values.min() > 0:
        yield from (np.log(values), 1 / values)


def _is_banding(labels: np.ndarray, values: np.ndarray) -> bool:
    """Whether the labels cut the values into ranges, with no more room at the cuts than elsewhere."""
    order = np.lexsort((labels, values))
    n_labels, labels, values = count_distinct(labels), labels[order], values[order]
    # Rounding can put one value on both sides of a cut, so a few such rows are passed over.
    clear = ~np.isin(values, values[1:][(np.diff(values) == 0) & (np.diff(labels) != 0)])
    gaps, cuts = np.diff(values[clear]), np.diff(labels[clear]) != 0
    if len(values) < _FEWEST_BANDED or clear.mean() < _CLEAR_OF_CUTS or n_labels > _MOST_BANDS:
        return False
    return bool(np.count_nonzero(cuts) == n_labels - 1 and np.median(gaps[cuts]) <= gaps[~cuts].max())
