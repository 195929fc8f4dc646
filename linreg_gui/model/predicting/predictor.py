"""Predictions for new cases in the target's own units, with what is doubtful about each."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from linreg_gui.model.design.coding import MISSING, UNSEEN
from linreg_gui.model.design.matrix import Design
from linreg_gui.model.fitting.intervals import Prediction
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.row_filter import passes
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.new_cases import CaseRecipes, under_new_names
from linreg_gui.model.table import Table
from linreg_gui.model.wording import listed

from .back_transform import Units, original_units
from .column_matching import namesakes

_CHUNK_ROWS = 131_072
# A fitted row must never count as further out than itself through rounding.
_LEVERAGE_SLACK = 1 + 1e-6


class Trouble(StrEnum):
    # These leave a row without a prediction.
    MISSING = "missing"
    UNREADABLE = "unreadable"
    UNSEEN = "unseen"
    UNDEFINED = "undefined"
    INESTIMABLE = "inestimable"
    IMPOSSIBLE = "impossible"
    NO_SOLUTION = "no_solution"
    SEVERAL = "several"
    # These come with one.
    OUTSIDE = "outside"
    UNUSUAL = "unusual"
    FILTERED = "filtered"
    WEIGHTLESS = "weightless"
    UNBOUNDED = "unbounded"


@dataclass(frozen=True, eq=False)
class Flag:
    """One trouble, and the positions among the predicted rows that have it."""

    trouble: Trouble
    rows: np.ndarray
    subject: str = ""
    # The cells at fault: for each of `rows`, a position in `words`.
    codes: np.ndarray | None = None
    words: Sequence[str] = ()
    # Where a feature that was solved for has several values: a line for each of `rows`, padded with NaN.
    solutions: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Predictions:
    """One value a row, NaN where there is none. ci is for the centre of such cases, and pi for one case."""

    # Five rows: fit, ci_low, ci_high, pi_low and pi_high.
    figures: np.ndarray
    flags: tuple[Flag, ...]
    # Each case's standard deviation on the model's scale, where that is not the model's own.
    scatter: np.ndarray | None = None

    @property
    def fit(self) -> np.ndarray:
        return self.figures[0]

    @cached_property
    def widest(self) -> np.ndarray:
        return widest_interval(self.figures)


def widest_interval(figures: np.ndarray) -> np.ndarray:
    """Of the five figures, both ends for one case or, if the model has no such interval, for the centre."""
    return figures[1:3] if np.isnan(figures[3]).all() else figures[3:]


class Predictor:
    """Predicts for any table that has the model's features."""

    def __init__(
        self, result: Result, recipes: CaseRecipes | None = None, units: Units | None = None
    ) -> None:
        """`recipes` make the features from what a case gives. Without them it gives the features."""
        self.result = result
        self.units: Units = units or original_units(result)
        self.label = (result.event or self.units.quantity).label
        # Carried back from a log, a prediction is a median, and is never called a mean.
        is_median = self.units.is_median
        self.name = f"{'Typical' if is_median else result.family.prediction_name} {self.label}"
        self.centre_name = "typical value" if is_median else result.family.centre_name
        # The column of weights, if they decide how widely single cases scatter.
        are_precisions = result.precisions is not None and not math.isnan(result.scatter)
        self.case_weights = result.spec.weights if are_precisions else None
        self.recipes = recipes or CaseRecipes({n: result.table[n] for n in result.feature_names}, {}, ())
        self.inputs = tuple(self.recipes.columns)

    @classmethod
    def for_typing(cls, result: Result) -> Predictor:
        """Features that come from the same column, such as a date and its month, are asked for as that."""
        table, features = result.table, result.feature_names
        sources = {name: CaseRecipes.for_typing(table, [name]).columns for name in features}
        uses = Counter(source for each in sources.values() for source in each)
        linked = [name for name in features if any(uses[source] > 1 for source in sources[name])]
        recipes = CaseRecipes.for_typing(table, linked)
        asked = (sources[name] if name in linked else {name: table[name]} for name in features)
        columns = {name: recipes.columns.get(name, column) for each in asked for name, column in each.items()}
        return cls(result, replace(recipes, columns=columns))

    @classmethod
    def for_file(cls, result: Result, new: Table, solving: str = "") -> Predictor:
        table = result.table
        offered = {*namesakes(table, under_new_names(table, new), table.names), solving}
        return cls(result, CaseRecipes.for_file(table, result.feature_names, offered))

    def shaped(self, cases: Table) -> Table:
        return self.recipes.shaped(cases)

    def columns_for_solving(self, name: str) -> list[str]:
        """Those that a case must have when `name` is what is asked for. Chances are read apart."""
        if name not in self.inputs:
            raise Refusal(f"{name} is not a feature of the model. It has {listed(self.inputs) or 'none'}.")
        target = () if self.result.event else self.units.quantity.columns
        if name in target:
            raise Refusal(f"{name} is also part of the target, so it cannot be solved for.")
        return [*target, *(other for other in self.inputs if other not in (name, *target))]

    @cached_property
    def greatest_leverage(self) -> float:
        leverage, weights = self.result.leverage, self.result.case_weights
        return float((leverage if weights is None else leverage / np.maximum(weights, 1e-300)).max())

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        result = self.result
        measured = (
            n for v in result.spec.formula.variables if v not in result.coding.levels for n in v.columns
        )
        fitted = ((name, result.table[name].values[result.design.rows]) for name in dict.fromkeys(measured))
        return {name: (float(values.min()), float(values.max())) for name, values in fitted}

    def means(self, predictions: np.ndarray, scatter: np.ndarray | None = None) -> np.ndarray | None:
        """For a logged target, whose predictions are medians, the mean of such cases."""
        if self._mean_ratio is None:
            return None
        ratio: np.ndarray | float = self._mean_ratio
        if scatter is not None and (base := self.result.target.log_base):
            ratio = np.exp((scatter * np.log(base)) ** 2 / 2)
        # In log(y + 1) the ratio applies to y + 1.
        floor = self.units.restore(np.array([-np.inf]))
        return floor + (predictions - floor) * ratio

    @cached_property
    def _mean_ratio(self) -> float | None:
        """One ratio for every case, which makes the fitted rows' means add up to their actual total."""
        result, base = self.result, self.result.target.log_base
        if base is None or sum(op not in ("add", "multiply") for op, _ in self.units.steps) != 1:
            return None
        top = result.y.max()
        actual, fitted = (
            np.average(base ** (v - top), weights=result.weights) for v in (result.y, result.fitted)
        )
        return actual / fitted

    def restored(self, found: Prediction) -> np.ndarray:
        """The five figures in the target's own units."""
        centre = self.units.restore_interval(found.ci_low, found.ci_high)
        one_case = self.units.restore_interval(found.pi_low, found.pi_high)
        figures = [self.units.restore(found.fit), *centre, *one_case]
        return np.where(found.estimable, figures, np.nan)

    def figures(self, table: Table) -> np.ndarray:
        return self.restored(self.result.predict(table))

    def figure_names(self, value: str, centre: str) -> list[str]:
        """Headings for the figures that this model has, given what its value and its centre are called."""
        level = f"{100 * self.result.spec.level:.6g}%"
        ends = [f"{kind} {level} {end}" for kind in (centre, "One case") for end in ("low", "high")]
        return [value, *ends][: self.result.family.n_predicted]

    def predict(self, table: Table, progress: Progress = unwatched) -> Predictions:
        n = table.n_rows
        figures, leverage, estimable = np.empty((5, n)), np.empty(n), np.empty(n, dtype=bool)
        for start in range(0, n, _CHUNK_ROWS):
            progress(start / n)
            part = slice(start, start + _CHUNK_ROWS)
            found = self.result.predict(table, part)
            figures[:, part] = self.restored(found)
            leverage[part], estimable[part] = found.leverage, found.estimable
        design = self.result.design_of(table)
        predicted = design.usable & estimable & np.isfinite(figures[0])
        figures[:, ~predicted] = np.nan
        flags = [
            *self._gaps(design),
            Flag(Trouble.INESTIMABLE, np.flatnonzero(design.usable & ~estimable)),
            Flag(Trouble.IMPOSSIBLE, np.flatnonzero(design.usable & estimable & ~predicted)),
        ]
        inside = predicted.copy()
        for name, (low, high) in self.ranges.items():
            outside = predicted & ((table[name].values < low) | (table[name].values > high))
            flags.append(Flag(Trouble.OUTSIDE, np.flatnonzero(outside), name))
            inside &= ~outside
        unusual = inside & (leverage > self.greatest_leverage * _LEVERAGE_SLACK)
        flags.append(Flag(Trouble.UNUSUAL, np.flatnonzero(unusual)))
        for rule in (rule for rule in self.result.spec.side_conditions if rule.column in table):
            column = table[rule.column]
            # The rule may name a stray word that these cases lack.
            with suppress(Refusal):
                beyond = predicted & ~column.missing & ~passes(column, rule)
                flags.append(Flag(Trouble.FILTERED, np.flatnonzero(beyond), rule.label))
        if self.case_weights:
            weightless = np.isnan(figures[3]) & ~np.isnan(figures[1])
            flags.append(Flag(Trouble.WEIGHTLESS, np.flatnonzero(weightless), self.case_weights))
        return Predictions(figures, tuple(flag for flag in flags if len(flag.rows)))

    def _gaps(self, design: Design) -> Iterator[Flag]:
        """Why rows lack a usable value."""
        if design.usable.all():
            return
        table = design.table
        for name in self.ranges:
            column = table[name]
            unparsed = np.fromiter(column.unparsed, dtype=np.intp)
            yield Flag(Trouble.MISSING, np.setdiff1d(np.flatnonzero(column.missing), unparsed), name)
            yield Flag(
                Trouble.UNREADABLE, unparsed, name, np.arange(len(unparsed)), list(column.unparsed.values())
            )
        for variable, values in design.values.items():
            if variable in design.coding.levels:
                category = table[variable.columns[0]].as_category
                unseen = np.flatnonzero(values == UNSEEN)
                yield Flag(Trouble.UNSEEN, unseen, category.name, category.values[unseen], category.levels)
                if category.name not in self.ranges:
                    yield Flag(Trouble.MISSING, np.flatnonzero(values == MISSING), category.name)
            elif not variable.is_column:
                lacking = np.logical_or.reduce([table[name].missing for name in variable.columns])
                yield Flag(Trouble.UNDEFINED, np.flatnonzero(~np.isfinite(values) & ~lacking), variable.label)


def rows_without_target(result: Result) -> np.ndarray:
    """The positions of the rows of the model's own table that are there to be predicted."""
    gaps = [result.table[name].missing for name in result.target.columns]
    return np.flatnonzero(np.logical_or.reduce(gaps))
