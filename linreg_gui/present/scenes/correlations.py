"""The correlations between a table's columns, and one pair of them as points."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import is_informative
from linreg_gui.model.formulas.correlation import correlation
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column
from linreg_gui.present.formatting.axes import Axis, Range, span

from .cloud import EXCLUDED, Cloud
from .ties import spread_ties

MOST_COLUMNS = 30
# Rows times pairs beyond which a regular sample of the rows has to do.
_MOST_WORK = 60_000_000


@dataclass(frozen=True, eq=False)
class Correlations:
    names: tuple[str, ...]
    r: np.ndarray
    note: str


@dataclass(frozen=True, eq=False)
class Pair:
    x_axis: Axis
    y_axis: Axis
    cloud: Cloud
    x_range: Range
    y_range: Range
    r: float


def _measured(result: Result) -> list[Column]:
    """The columns that can be correlated, with the target first."""
    columns = [c for c in result.table.columns if not (c.is_category or c.doubt) and is_informative(c)]
    return sorted(columns, key=lambda column: column.name not in result.target.columns)


def _stride(result: Result, pairs: int) -> slice:
    return slice(None, None, result.n_total * pairs // _MOST_WORK + 1)


def _closest(result: Result, columns: list[Column]) -> list[Column]:
    """The columns after the first, those that track it most closely first."""
    rows = _stride(result, 10 * len(columns))
    return sorted(columns[1:], key=lambda c: -np.nan_to_num(abs(correlation(columns[0], c, rows))))


def correlations(result: Result, progress: Progress) -> Correlations:
    columns = _measured(result)
    note = "Pearson's r, on the rows of the table that have both values. Categories and IDs are left out."
    if len(columns) > MOST_COLUMNS:
        note += f" Of {len(columns):,} columns, these are the closest to {columns[0].name}."
        columns = [columns[0], *_closest(result, columns)[: MOST_COLUMNS - 1]]
    pairs = list(itertools.combinations(range(len(columns)), 2))
    rows, r = _stride(result, len(pairs)), np.eye(len(columns))
    note += f" The grid is from one row in {rows.step:,}." if rows.step > 1 else ""
    for done, (i, j) in enumerate(pairs):
        progress(done / len(pairs))
        r[i, j] = r[j, i] = correlation(columns[i], columns[j], rows)
    return Correlations(tuple(column.name for column in columns), r, note)


def pair(result: Result, names: Sequence[str]) -> Pair:
    """The (y, x) named or, failing that, the target and its closest column."""
    columns = _measured(result)
    if len(columns) < 2:
        raise Refusal("Correlations need two columns of numbers.")
    chosen = [column for name in names for column in columns if column.name == name]
    y, x = chosen if len(chosen) == 2 else (columns[0], _closest(result, columns)[0])
    style = result.spec.excluded(result.n_total) * np.uint8(EXCLUDED) if result.spec.exclusions else None
    cloud = spread_ties(Cloud.of(x.values, y.values, np.arange(result.n_total), style))
    return Pair(Axis.of(x), Axis.of(y), cloud, span(cloud.x_ends), span(cloud.y_ends), correlation(x, y))
