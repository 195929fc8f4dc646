"""A fitted model, with the table and spec that made it. Anything that costs a pass waits until asked for."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from linreg_gui.model.notices import Notice
from linreg_gui.model.table import Column, Table

from .covariance import Covariance, estimate_covariance
from .design import Design, evaluate
from .fit_notices import fit_notices
from .inference import Coefficients, Estimates, HoldoutScore, Summary, infer, score_holdout, summarise
from .intervals import Prediction, predict
from .solved import SolvedFit


class Role(IntEnum):
    TRAIN = 0
    TEST = 1
    EXCLUDED = 2


@dataclass(frozen=True, eq=False)
class Points:
    """Every row that a plot shows: fitted, held out or excluded. `rows` are positions in the table."""

    rows: np.ndarray
    role: np.ndarray
    actual: np.ndarray
    fitted: np.ndarray
    residual: np.ndarray

    def of(self, column: Column) -> np.ndarray:
        """A column's values on these rows."""
        return column.values if len(self.rows) == len(column.values) else column.values[self.rows]


@dataclass(frozen=True, eq=False)
class Result(SolvedFit):
    """The solved fit, with its inference, its notices and its predictions."""

    @cached_property
    def covariance(self) -> Covariance:
        return estimate_covariance(self, self.spec.errors)

    @property
    def critical_t(self) -> float:
        return self.covariance.critical(self.spec.level)

    @cached_property
    def coefficients(self) -> Coefficients:
        kept, columns = self.solution.kept, self.coding.coefficients
        found = infer(
            self, self.covariance, np.where(kept, self.solution.estimate, np.nan), self.solution.raw_basis
        )
        names, labels = tuple(c.name for c in columns), tuple(c.label for c in columns)
        return Coefficients(**vars(found), names=names, labels=labels, aliased=~kept)

    def contrasts(self, weights: np.ndarray) -> Estimates:
        """Inference for weighted sums of the coefficients, one sum for each row of `weights`."""
        return infer(
            self, self.covariance, weights @ self.solution.estimate, weights @ self.solution.raw_basis
        )

    @cached_property
    def summary(self) -> Summary:
        return summarise(self, self.covariance)

    @cached_property
    def test(self) -> HoldoutScore | None:
        if self.spec.split is None:
            return None
        points = self.points
        scored = (points.role == Role.TEST) & np.isfinite(points.residual)
        weights = self.table[self.spec.weights].values[points.rows[scored]] if self.spec.weights else None
        return score_holdout(points.actual[scored], points.fitted[scored], weights)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        unscored = int(np.count_nonzero(self.row_selection.test)) - self.test.n if self.test else 0
        return (*self.row_selection.notices, *fit_notices(self, self.covariance, unscored))

    @cached_property
    def points(self) -> Points:
        chosen = self.row_selection
        if not (chosen.test.any() or chosen.excluded.any()):
            return Points(self.rows, np.zeros(self.n_used, np.uint8), self.y, self.fitted, self.residuals)
        rows = np.flatnonzero(chosen.train | chosen.test | chosen.excluded)
        role = (chosen.test * np.uint8(Role.TEST) + chosen.excluded * np.uint8(Role.EXCLUDED))[rows]
        actual = evaluate(self.spec.formula.target, self.table, rows)
        fitted = np.empty(len(rows))
        fitted[role == Role.TRAIN] = self.fitted
        fitted[role != Role.TRAIN] = self.predict_values(self.table, rows[role != Role.TRAIN])
        return Points(rows, role, actual, fitted, actual - fitted)

    def predict_values(self, table: Table, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Predictions alone, for any table that has the features."""
        return self.solution.values(Design(self.coding, table, rows))

    def predict(self, table: Table, rows: np.ndarray | slice = slice(None)) -> Prediction:
        """Predictions with intervals. A table without the weights column gets the average weight."""
        weights: np.ndarray | float = 1.0
        if self.spec.weights is not None and self.weights is not None:
            known = self.spec.weights in table and not table[self.spec.weights].is_category
            weights = table[self.spec.weights].values[rows] if known else float(self.weights.mean())
        return predict(self, self.covariance, Design(self.coding, table, rows), weights)
