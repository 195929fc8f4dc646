"""For each feature of a model, the changes and the values that are natural to talk about."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import Term, term_columns
from linreg_gui.model.formulas.operators import DAYS_A_YEAR
from linreg_gui.model.progress import Progress
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Column, Kind
from linreg_gui.present.formatting.quantities import difference, quantity

_ENOUGH_ROWS = 5_000
_NUMERAL = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_PERIODS = {"1 year": DAYS_A_YEAR, "30 days": 30.0, "1 day": 1.0, "1 hour": 1 / 24, "1 minute": 1 / 1_440}


@dataclass(frozen=True)
class Change:
    start: float
    end: float
    # Completes "where the feature is …".
    words: str


@dataclass(frozen=True, eq=False)
class FeatureChanges:
    """The values of a category are positions in `column.levels`."""

    column: Column
    terms: list[Term]
    # The median, or the reference level.
    baseline: float
    # Every level, or a low and a high value.
    settings: tuple[float, ...]
    changes: tuple[Change, ...]
    discrete: bool = False

    def spell(self, value: float) -> str:
        return _spell(self.column, value)


def natural_changes(result: Result, progress: Progress) -> dict[str, FeatureChanges]:
    terms: dict[str, list[Term]] = {name: [] for name in result.spec.formula.features}
    for term in result.spec.formula.terms:
        for name in term_columns(term):
            terms[name].append(term)
    rows = result.rows[subsample(result.n_used, _ENOUGH_ROWS)]
    changes: dict[str, FeatureChanges] = {}
    for name, own in terms.items():
        progress(len(changes) / len(terms) / 2)
        changes[name] = _feature(result, result.table[name], own, rows)
    return changes


def _spell(column: Column, value: float) -> str:
    if not column.is_category:
        return quantity(value, column, 10)
    level = column.levels[int(value)]
    # Numbers used as a category keep their unit.
    return quantity(float(level), column, 10) if column.unit and _NUMERAL.fullmatch(level) else level


def _rather(column: Column, start: float, end: float) -> Change:
    return Change(start, end, f"{_spell(column, end)} rather than {_spell(column, start)}")


def _feature(result: Result, column: Column, terms: list[Term], rows: np.ndarray) -> FeatureChanges:
    variables = {v for term in terms for v in term if column.name in v.columns}
    categories = [v for v in variables if v in result.coding.levels]
    if len(categories) == len(variables):
        levels = result.coding.levels[categories[0]]
        column = Column(column.name, Kind.CATEGORY, np.empty(0, dtype=np.int32), levels, column.unit)
        return _discrete(column, terms, tuple(range(len(levels))))
    values = np.sort(column.values[rows])
    if np.count_nonzero(np.diff(values)) <= 1:
        # The subsample may have missed a rare value.
        values = np.sort(column.values[result.design.rows])
    if categories or np.count_nonzero(np.diff(values)) <= 1:
        distinct = np.unique(values).tolist()
        return _discrete(column, terms, tuple(distinct if categories else distinct[:2]))

    low, baseline, high = (float(values[int(share * (len(values) - 1))]) for share in (0.2, 0.5, 0.8))
    if low == high:
        low, high = float(values[0]), float(values[-1])
    size, amount = _stride(column, (high - low) / 1.7, whole=bool((values == np.round(values)).all()))
    low, baseline, high = (
        _rounded(value, min(size, (high - low) / 4), values) for value in (low, baseline, high)
    )
    plain = Expr.column(column.name)
    # A column times a function of itself is a curve, however plain each factor is.
    once = all(sum(column.name in v.columns for v in term) == 1 for term in terms)
    changes: tuple[Change, ...]
    if once and variables <= {plain, plain.through("years")}:
        changes = (
            Change(
                baseline, baseline + size, f"{amount} {'later' if column.kind is Kind.DATE else 'higher'}"
            ),
        )
    elif once and all(variable.log_base and variable.unlogged == plain for variable in variables):
        rise = 10 if values[-1] >= 1.3 * values[0] else 1
        words = f"{1 + rise / 100} times as high" if column.unit == "%" else f"{rise}% higher"
        changes = (Change(baseline, baseline * (1 + rise / 100), words),)
    else:
        size = round(size) if size > 1 else size
        starts = dict.fromkeys((low, high if high + size <= values[-1] else max(low, high - size)))
        changes = tuple(_rather(column, start, start + size) for start in starts)
    return FeatureChanges(column, terms, baseline, (low, high), changes)


def _discrete(column: Column, terms: list[Term], values: tuple[float, ...]) -> FeatureChanges:
    changes = tuple(_rather(column, values[0], value) for value in values[1:])
    return FeatureChanges(column, terms, values[0], values, changes, discrete=True)


def _stride(column: Column, spread: float, whole: bool) -> tuple[float, str]:
    """A round change that is neither lost in the data's range nor beyond it, and its name."""
    if column.kind is Kind.DATE:
        name = next((name for name, days in _PERIODS.items() if days <= 2 * spread), "1 minute")
        return _PERIODS[name], name
    size = 1.0 if spread < 50 and (whole or spread >= 0.5) else 10.0 ** math.floor(math.log10(spread))
    return size, difference(size, column)


def _rounded(value: float, grain: float, ordered: np.ndarray) -> float:
    """A round number near `value` that is still inside the data."""
    near = round(value, -math.floor(math.log10(grain)))
    return near if ordered[0] <= near <= ordered[-1] else value
