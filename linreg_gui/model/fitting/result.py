"""A fitted model, with the table and spec that made it. Anything that costs a pass waits until asked for."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from linreg_gui.model.design.matrix import Design
from linreg_gui.model.design.planning import plan_coding
from linreg_gui.model.formulas.formula import MAX_COEFFICIENTS
from linreg_gui.model.formulas.spec import Errors
from linreg_gui.model.notices import Notice, notice
from linreg_gui.model.progress import unwatched
from linreg_gui.model.solving.solver import solve
from linreg_gui.model.table import Column, Table

from .covariance import Covariance, Directions, coefficient_directions, estimate_covariance, unit_covariance
from .fit_notices import fit_notices
from .inference import (
    Coefficients,
    Estimates,
    HoldoutScore,
    Summary,
    infer,
    least_squares_summary,
    score_holdout,
    wald_f,
)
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

    @property
    def statistic_name(self) -> str:
        return "z" if math.isinf(self.covariance.df) else "t"

    @cached_property
    def coefficients(self) -> Coefficients:
        estimate = np.where(self.kept, self.solution.estimate, np.nan)
        found = infer(self, self.covariance, estimate, coefficient_directions(self))
        return Coefficients(**vars(found), aliased=~self.kept, _coding=self.coding)

    def standard_errors(self, errors: Errors) -> np.ndarray:
        """The coefficients' standard errors under any choice, not only the model's own."""
        covariance = self.covariance if errors == self.spec.errors else estimate_covariance(self, errors)
        return np.where(self.kept, covariance.of_coefficients(coefficient_directions(self)), np.nan)

    @cached_property
    def unscaled_errors(self) -> np.ndarray:
        """The square roots of the diagonal of inv(X'WX)."""
        return unit_covariance(self).of_coefficients(coefficient_directions(self))

    def contrasts(self, weights: np.ndarray) -> Estimates:
        """Inference for weighted sums of the coefficients, one sum for each row of `weights`."""
        sums = Directions(weights @ self.solution.raw_basis)
        if absorbed := self.solution.absorbed:
            sums = replace(sums, shared=absorbed.by_level(weights), mix=np.eye(len(weights)))
        return infer(self, self.covariance, weights @ self.solution.estimate, sums)

    def each_level(
        self, weights: np.ndarray, own: np.ndarray | float = 1.0, mix: np.ndarray | None = None
    ) -> Estimates:
        """One sum for each absorbed level: `weights`, and `own` times the level's coefficient if it has one.

        With `mix`, which has a row for each level, a level's weights are its row of mix @ weights.
        """
        solution, absorbed, weights = self.solution, self.solution.absorbed, np.atleast_2d(weights)
        assert absorbed is not None
        count, at, reference = len(absorbed.inverse_weights), absorbed.entry.positions, absorbed.skipped
        mix, own = np.ones((count, 1)) if mix is None else mix, np.broadcast_to(own, count)
        estimate, axes = mix @ (weights @ solution.estimate), mix @ (weights @ solution.raw_basis)
        estimate[reference:] += own[reference:] * solution.estimate[at]
        axes[reference:] += own[reference:, None] * solution.raw_basis[at]
        sums = Directions(axes, np.arange(count), own, absorbed.by_level(weights), mix)
        return infer(self, self.covariance, estimate, sums)

    def estimate_about(self, centres: np.ndarray) -> np.ndarray:
        """The coefficients for columns measured from `centres`, with 0 for the aliased."""
        solution = self.solution
        if not centres.any():
            return solution.estimate
        estimate = solution.shifted.copy()
        estimate[0] += solution.y_shift + solution.shifted @ (centres - solution.shift)
        return estimate

    @cached_property
    def dense(self) -> Result | None:
        """The same fit with nothing absorbed, for what needs every column. None if those are too many."""
        if not self.coding.absorbed:
            return self
        if self.coding.width > MAX_COEFFICIENTS:
            return None
        coding = plan_coding(self.table, self.spec, self.design.rows, self.row_selection.incomplete, False)
        return self.solved_on(self.design.under(coding))

    @property
    def overall(self) -> Result:
        """With any separated rows put back. It has a deviance, a rank and rows, but no sound estimates."""
        return self

    def solved_on(self, design: Design) -> Result:
        """The same fit, with its rows coded another way."""
        return replace(self, design=design, solution=solve(design, self.y, self.weights, unwatched))

    @cached_property
    def summary(self) -> Summary:
        return least_squares_summary(self, self.covariance, self._overall_f())

    def _overall_f(self) -> float:
        """It tests all the features together. In a logistic fit it is chi-squared over its df."""
        tested = self.n_slopes
        if self.spec.errors.is_classical:
            return self.gain / tested / self.dispersion if tested and self.dispersion else math.nan
        dense = self.dense if tested < (self.covariance.groups or math.inf) else None
        if dense is None:
            return math.nan
        return wald_f(dense, dense.covariance, np.eye(dense.rank)[:, self.has_intercept :])

    @cached_property
    def test(self) -> HoldoutScore | None:
        if self.spec.split is None:
            return None
        chosen = self.row_selection
        rows = np.flatnonzero(chosen.tested)
        actual, linear = self.target_values(self.table, rows), self.predict_linear(self.table, rows)
        scored = np.isfinite(actual - linear)
        weights = chosen.weights(self.table, self.spec, rows[scored], test=True) if scored.any() else None
        cases = np.count_nonzero(scored) if weights is None or self.counts is None else weights.sum()
        return score_holdout(self.family, actual[scored], linear[scored], weights, round(cases))

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        unscored = int(np.count_nonzero(self.row_selection.tested)) - self.test.n if self.test else 0
        return (
            *self.row_selection.notices,
            *fit_notices(self, self.covariance, unscored),
            *self._own_notices(),
        )

    def _own_notices(self) -> Iterator[Notice]:
        """Those that only a fit of this family can have."""
        if self.yes_no_target and self.deviance > 0:
            yield notice("yes_no_target", name=self.target.label)
        if not self.has_intercept:
            yield notice("uncentred")

    @property
    def warm_start(self) -> np.ndarray | None:
        """For each row of the table, where a similar fit should start. Least squares needs no start."""
        return None

    @cached_property
    def points(self) -> Points:
        chosen = self.row_selection
        if not (chosen.test.any() or chosen.excluded.any()):
            return Points(self.rows, np.zeros(self.n_used, np.uint8), self.y, self.fitted, self.residuals)
        rows = np.flatnonzero(chosen.train | chosen.test | chosen.excluded)
        role = (chosen.test * np.uint8(Role.TEST) + chosen.excluded * np.uint8(Role.EXCLUDED))[rows]
        actual = self.target_values(self.table, rows)
        fitted = np.empty(len(rows))
        fitted[role == Role.TRAIN] = self.fitted
        fitted[role != Role.TRAIN] = self.predict_values(self.table, rows[role != Role.TRAIN])
        return Points(rows, role, actual, fitted, actual - fitted)

    def scored_points(self, test: bool) -> tuple[np.ndarray, np.ndarray | None]:
        """A mask of the points that score the test, or else the fit, and their weights."""
        points, chosen = self.points, self.row_selection
        mask = (chosen.tested if test else chosen.train)[points.rows] & np.isfinite(points.residual)
        weighted = self.spec.weights is not None and mask.any()
        return mask, chosen.weights(self.table, self.spec, points.rows[mask], test) if weighted else None

    def predict_linear(self, table: Table, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Predictions on the link's scale, for any table that has the features."""
        return self.solution.values(self.design_of(table, rows))

    def predict_values(self, table: Table, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self.link.inverse(self.predict_linear(table, rows))

    def predict(self, table: Table, rows: np.ndarray | slice = slice(None)) -> Prediction:
        """Predictions with intervals. A table without the column of precisions gets their average."""
        weights: np.ndarray | float = 1.0
        if self.spec.weights is not None and self.precisions is not None:
            known = self.spec.weights in table and not table[self.spec.weights].is_category
            weights = table[self.spec.weights].values[rows] if known else float(self.precisions.mean())
        return predict(self, self.covariance, self.design_of(table, rows), weights)
