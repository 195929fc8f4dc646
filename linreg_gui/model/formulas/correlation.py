"""How closely two columns go together, and which column tracks a target best."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from linreg_gui.model.numerics.group_means import one_way
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Column, Table

from .column_roles import explainers, is_code, named_like_id
from .restating import echoes

# A category of more levels than this makes no first picture.
_MOST_PLOTTED = 50


def correlation(a: Column, b: Column, rows: np.ndarray | slice = slice(None)) -> float:
    """Pearson's r on the rows where both have a number. NaN if there is none."""
    if a.is_category or b.is_category or a.doubt or b.doubt:
        return np.nan
    x, y = a.values[rows], b.values[rows]
    if a.n_missing or b.n_missing:
        both = ~(a.missing[rows] | b.missing[rows])
        x, y = x[both], y[both]
    if len(x) < 2:
        return np.nan
    with np.errstate(all="ignore"):
        # Taking off the first value first leaves a constant column exactly zero.
        x, y = x - x[0], y - y[0]
        x -= x.mean()
        y -= y.mean()
        return float(np.clip(x @ y / (np.sqrt(x @ x) * np.sqrt(y @ y)), -1, 1))


def _level_correlation(category: Column, target: Column, rows: np.ndarray | slice) -> float:
    """How closely the levels' means track the target, less what so many levels would do by chance."""
    known = ~(category.missing[rows] | target.missing[rows])
    r = one_way(target.values[rows][known], category.values[rows][known]).share ** 0.5
    # One that fixes the target, as a product does its price, leaves nothing to study.
    return 0.0 if r > 1 - 1e-9 else r


def best_feature(table: Table, target: str, besides: Collection[str] = ()) -> Column | None:
    """The column that tracks the target most closely, other than a code or the target in another form."""
    some = subsample(table.n_rows)

    def merit(column: Column) -> float:
        r = abs(correlation(column, table[target], some))
        if 1 < len(column.levels) <= _MOST_PLOTTED:
            # A line makes the better first picture, so a category has to do twice as well.
            r = _level_correlation(column, table[target], some) / 2
        # NaN where it cannot be tried.
        return r * (1 - column.n_missing / table.n_rows)

    merits = {
        column: merit(column)
        for column in explainers(table)
        if column.name not in (target, *besides) and not column.doubt
    }
    ranked = sorted((column for column in merits if merits[column] >= 0), key=lambda c: -merits[c])
    amounts = (c for c in ranked if c.is_category or not (named_like_id(c) or is_code(c)))
    useful = (c for c in amounts if not echoes(c, table[target]))
    return next(useful, ranked[0] if ranked else None)
