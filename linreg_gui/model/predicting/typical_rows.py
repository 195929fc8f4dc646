"""Rows that vary some features and hold the others at typical values: the mean or the commonest level."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.design.matrix import level_codes
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.level_order import shown_order
from linreg_gui.model.numerics.weights import weights_at
from linreg_gui.model.table import Column, Table


@dataclass(frozen=True, eq=False)
class Feature:
    """A column of the model, as the fitted rows have it. All values are in the terms of `column.values`."""

    column: Column
    # The mean, or the commonest level.
    typical: float
    low: float
    high: float
    # For a category or a yes/no column, each level and its value, in the order shown. Otherwise empty.
    levels: dict[str, float]

    @property
    def name(self) -> str:
        return self.column.name

    def level_positions(self, rows: np.ndarray) -> np.ndarray:
        """Each row's position in `levels`, or -1 for a level that was not fitted."""
        known, values = np.array(list(self.levels.values())), self.column.values[rows]
        if self.column.is_category:
            lookup = np.full(len(self.column.levels) + 1, -1)
            lookup[known.astype(np.intp)] = np.arange(len(known))
            return lookup[values]
        positions = np.searchsorted(known, values).clip(max=len(known) - 1)
        return np.where(known[positions] == values, positions, -1)

    def values_of(self, other: Column) -> np.ndarray:
        """Another table's cells in this feature's terms, with -1 for a level that its column lacks."""
        if not self.column.is_category:
            return other.values
        return np.maximum(level_codes(other, tuple(self.column.levels), slice(None)), -1)


def describe_inputs(result: Result, columns: Collection[Column]) -> dict[str, Feature]:
    """For any columns: features, or those from which features are computed."""
    uses: dict[str, list[bool]] = {column.name: [] for column in columns}
    for variable in result.spec.formula.variables:
        for name in uses.keys() & variable.columns:
            uses[name].append(variable in result.coding.levels)
    return {c.name: _describe(result, c, uses[c.name] or [c.is_category]) for c in columns}


def _describe(result: Result, column: Column, uses: list[bool]) -> Feature:
    """`uses` says, for each variable that reads the column, whether it is a category."""
    column = column.as_category if all(uses) else column
    values, weights = column.values[result.design.rows], result.frequencies
    if column.n_missing:
        known = ~column.missing[result.design.rows]
        values, weights = values[known], weights_at(weights, known)
    if not any(uses) and not column.is_yes_no:
        mean = float(np.average(values, weights=weights))
        return Feature(column, mean, float(values.min()), float(values.max()), {})
    distinct, counts = np.unique(values, return_counts=True)
    if weights is not None:
        counts = np.bincount(np.searchsorted(distinct, values), weights)
    spell = tuple(column.levels).__getitem__ if column.is_category else column.spell
    shown = shown_order(column, distinct.tolist()) if column.is_category else distinct.tolist()
    levels = {spell(value): float(value) for value in shown}
    return Feature(column, float(distinct[counts.argmax()]), float(distinct[0]), float(distinct[-1]), levels)


def typical_table(features: Mapping[str, Feature], varied: Mapping[str, np.ndarray | float]) -> Table:
    """Rows with the `varied` values, and every other feature at its typical value."""
    n = max((np.size(values) for values in varied.values()), default=1)
    columns = [
        f.column.holding(np.broadcast_to(np.asarray(varied.get(name, f.typical), f.column.values.dtype), n))
        for name, f in features.items()
    ]
    # A model with no features still needs a column to count its rows by.
    return Table(tuple(columns)) if columns else Table.from_mapping({"": np.zeros(n)})
