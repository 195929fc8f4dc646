"""Predictions for new cases in the target's own units, with what is doubtful about each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from linreg_gui.model.fitting.design import MISSING, UNSEEN, Design
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.row_filter import passes
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table

from .back_transform import Units, original_units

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
    # These come with one.
    OUTSIDE = "outside"
    UNUSUAL = "unusual"
    FILTERED = "filtered"
    WEIGHTLESS = "weightless"


@dataclass(frozen=True, eq=False)
class Flag:
    """One trouble, and the positions among the predicted rows that have it."""

    trouble: Trouble
    rows: np.ndarray
    subject: str = ""
    # The cells at fault: for each of `rows`, a position in `words`.
    codes: np.ndarray | None = None
    words: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Predictions:
    """One value a row, NaN where there is none. ci is for the centre of such cases, and pi for one case."""

    fit: np.ndarray
    ci_low: np.ndarray
    ci_high: np.ndarray
    pi_low: np.ndarray
    pi_high: np.ndarray
    flags: tuple[Flag, ...]


class Predictor:
    """Predicts for any table that has the model's features. Making one costs a pass over the fitted rows."""

    def __init__(self, result: Result) -> None:
        self.result = result
        self.units: Units = original_units(result)
        leverage = result.leverage if result.weights is None else result.leverage / result.weights
        self.greatest_leverage = float(leverage.max())
        measured = (
            n for v in result.spec.formula.variables if v not in result.coding.levels for n in v.columns
        )
        fitted = ((name, result.table[name].values[result.design.rows]) for name in dict.fromkeys(measured))
        self.ranges = {name: (float(values.min()), float(values.max())) for name, values in fitted}

    def predict(self, table: Table, progress: Progress = unwatched) -> Predictions:
        n = table.n_rows
        figures, leverage, estimable = np.empty((5, n)), np.empty(n), np.empty(n, dtype=bool)
        for start in range(0, n, _CHUNK_ROWS):
            progress(start / n)
            part = slice(start, start + _CHUNK_ROWS)
            found = self.result.predict(table, part)
            figures[:, part] = (
                self.units.restore(found.fit),
                *self.units.restore_interval(found.ci_low, found.ci_high),
                *self.units.restore_interval(found.pi_low, found.pi_high),
            )
            leverage[part], estimable[part] = found.leverage, found.estimable
        design = Design(self.result.coding, table, slice(None))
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
        if self.result.spec.weights:
            weightless = np.isnan(figures[3]) & ~np.isnan(figures[1])
            flags.append(Flag(Trouble.WEIGHTLESS, np.flatnonzero(weightless), self.result.spec.weights))
        fit, ci_low, ci_high, pi_low, pi_high = figures
        return Predictions(
            fit, ci_low, ci_high, pi_low, pi_high, tuple(flag for flag in flags if len(flag.rows))
        )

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
    gaps = [result.table[name].missing for name in result.spec.formula.target.columns]
    return np.flatnonzero(np.logical_or.reduce(gaps))
