"""Columns that say the same thing twice: in other units, as a logarithm, or cut into bands."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Column

# Rounding leaves a restatement about this close.
_SAME = 0.9999
_FEWEST_ROWS, _FEWEST_BANDED, _MOST_BANDS = 15, 30, 12


def restates(column: Column, target: Column, bands: bool = True) -> bool:
    some = subsample(len(target.values), 1_000)
    both = ~(column.missing[some] | target.missing[some])
    x, y = column.values[some][both], target.values[some][both]
    if len(x) < _FEWEST_ROWS or column.doubt or target.doubt:
        return False
    n_x, n_y = len(np.unique(x)), len(np.unique(y))
    if min(n_x, n_y) < 2:
        return False
    if column.is_category or target.is_category or min(n_x, n_y) <= _MOST_BANDS:
        if n_x == n_y:
            return n_x == len(np.unique(x + 1j * y)) <= len(x) / 3
        labels, values, measured = (x, y, target) if n_x < n_y else (y, x, column)
        return (
            bands
            and not measured.is_category
            and max(n_x, n_y) > 2 * min(n_x, n_y)
            and _is_banding(labels, values)
        )
    with np.errstate(all="ignore"):
        return any(abs(np.corrcoef(a, b)[0, 1]) >= _SAME for a in _scales(x) for b in _scales(y))


def _scales(values: np.ndarray) -> Iterator[np.ndarray]:
    yield values
    if values.min() >= 0:
        yield from (np.sqrt(values), np.log1p(values))
    if values.min() > 0:
        yield from (np.log(values), 1 / values)


def _is_banding(labels: np.ndarray, values: np.ndarray) -> bool:
    """Whether the labels cut the values into ranges, with no more room at the cuts than elsewhere."""
    order = np.lexsort((labels, values))
    labels, gaps = labels[order], np.diff(values[order])
    cuts = labels[1:] != labels[:-1]
    if len(values) < _FEWEST_BANDED or np.count_nonzero(cuts) >= min(len(np.unique(labels)), _MOST_BANDS):
        return False
    return bool(gaps[cuts].min() > 0 and np.median(gaps[cuts]) <= gaps[~cuts].max())
