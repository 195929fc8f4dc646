"""A fitted model, with the table and spec that made it. Anything that costs a pass waits until asked for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.spec import Spec
from linreg_gui.model.notices import Notice
from linreg_gui.model.numerics.distributions import t_critical
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.table import Column, Table

from .coding import Layout
from .covariance import Covariance, estimate_covariance
from .cross_products import cross_products, mapped_blocks
from .design import Design, evaluate
from .fit_notices import fit_notices
from .inference import Coefficients, Estimates, HoldoutScore, Summary, infer, score_holdout, summarise
from .intervals import Prediction, predict, predicted_values
from .row_selection import Sample
from .solver import Solution

# Cross-products lose the square of this in accuracy.
_SAFE_CONDITION = 100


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
class Result:
    """Per-row arrays (y, weights, fitted, residuals, leverage) run parallel to `rows`."""

    table: Table
    spec: Spec
    sample: Sample
    design: Design
    y: np.ndarray
    weights: np.ndarray | None
    solution: Solution

    @property
    def layout(self) -> Layout:
        return self.design.layout

    @property
    def n_total(self) -> int:
        return self.table.n_rows

    @property
    def n_used(self) -> int:
        return self.design.n

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def df_resid(self) -> int:
        return self.n_used - self.rank

    @cached_property
    def total_weight(self) -> float:
        return self.n_used if self.weights is None else float(self.weights.sum())

    @cached_property
    def rows(self) -> np.ndarray:
        """The positions in the table of the rows that were fitted."""
        return np.flatnonzero(self.sample.train)

    @cached_property
    def covariance(self) -> Covariance:
        return estimate_covariance(self, self.spec.errors)

    @property
    def critical_t(self) -> float:
        return t_critical(self.spec.level, self.covariance.df)

    @cached_property
    def coefficients(self) -> Coefficients:
        kept, columns = self.solution.kept, self.layout.coefficients
        found = infer(self, np.where(kept, self.solution.estimate, np.nan), self.solution.raw_basis)
        names, labels = tuple(c.name for c in columns), tuple(c.label for c in columns)
        return Coefficients(**vars(found), names=names, labels=labels, aliased=~kept)

    def contrasts(self, weights: np.ndarray) -> Estimates:
        """Inference for weighted sums of the coefficients, one sum for each row of `weights`."""
        return infer(self, weights @ self.solution.estimate, weights @ self.solution.raw_basis)

    @cached_property
    def summary(self) -> Summary:
        return summarise(self)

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
        return (*self.sample.notices, *fit_notices(self))

    def plain_column(self, variable: Expr) -> Column | None:
        """The column, if the variable is simply one."""
        return self.table[variable.name] if variable.op == "column" else None

    @property
    def target_column(self) -> Column | None:
        """The column in whose units the fitted values are, if there is one."""
        return self.plain_column(self.spec.formula.target)

    @property
    def yes_no_target(self) -> bool:
        return self.target_column is not None and self.target_column.is_yes_no

    @cached_property
    def fitted(self) -> np.ndarray:
        if self.solution.residuals is not None:
            return self.y - self.solution.residuals
        return predicted_values(self.solution, self.design)

    @cached_property
    def residuals(self) -> np.ndarray:
        return self.y - self.fitted if self.solution.residuals is None else self.solution.residuals

    @cached_property
    def weighted_residuals(self) -> np.ndarray:
        return self.residuals if self.weights is None else self.residuals * np.sqrt(self.weights)

    @cached_property
    def leverage(self) -> np.ndarray:
        leverage = np.empty(self.n_used)
        for part, block in self.orthonormal_blocks():
            np.einsum("ij,ij->j", block, block, out=leverage[part])
        return leverage

    def orthonormal_blocks(self, order: np.ndarray | None = None) -> Iterator[tuple[slice, np.ndarray]]:
        """Q of the weighted design's QR, transposed, a block of rows at a time. `order` rearranges them."""
        design = self.design_among(order)
        weights = self.weights if order is None or self.weights is None else self.weights[order]
        for part, block in mapped_blocks(design, self.solution.shift, self.solution.basis):
            if weights is not None:
                block *= np.sqrt(weights[part])
            yield part, block

    def design_among(self, positions: np.ndarray | None) -> Design:
        return self.design if positions is None else Design(self.layout, self.table, self.rows[positions])

    def orthonormal_products(
        self,
        factors: np.ndarray | None = None,
        among: np.ndarray | None = None,
        progress: Progress = unwatched,
    ) -> np.ndarray:
        """Cross-products of Q and, last, the weighted residuals, with each row counted `factors` times.

        `among` picks positions among the fitted rows.
        """
        solution, at = self.solution, slice(None) if among is None else among
        design = self.design_among(among)
        residuals, weights = self.residuals[at], factors
        if self.weights is not None:
            weights = self.weights[at] if factors is None else self.weights[at] * factors
        if solution.condition < _SAFE_CONDITION:
            turn = np.pad(solution.basis, (0, 1))
            turn[-1, -1] = 1.0
            return turn.T @ cross_products(design, solution.shift, residuals, 0.0, weights, progress) @ turn
        # Turning each row before multiplying costs more, and keeps the digits.
        products = np.zeros((self.rank + 1, self.rank + 1))
        for part, block in mapped_blocks(design, solution.shift, solution.basis):
            progress(part.start / design.n)
            block = np.vstack([block, residuals[part]]) * (1.0 if weights is None else np.sqrt(weights[part]))
            products += block @ block.T
        return products

    @cached_property
    def points(self) -> Points:
        sample = self.sample
        if not (sample.test.any() or sample.excluded.any()):
            return Points(self.rows, np.zeros(self.n_used, np.uint8), self.y, self.fitted, self.residuals)
        rows = np.flatnonzero(sample.train | sample.test | sample.excluded)
        role = (sample.test * np.uint8(Role.TEST) + sample.excluded * np.uint8(Role.EXCLUDED))[rows]
        actual = evaluate(self.spec.formula.target, self.table, rows)
        fitted = np.empty(len(rows))
        fitted[role == Role.TRAIN] = self.fitted
        fitted[role != Role.TRAIN] = self.predict_values(self.table, rows[role != Role.TRAIN])
        return Points(rows, role, actual, fitted, actual - fitted)

    def predict_values(self, table: Table, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Predictions alone, for any table that has the features."""
        return predicted_values(self.solution, Design(self.layout, table, rows))

    def predict(self, table: Table, rows: np.ndarray | slice = slice(None)) -> Prediction:
        """Predictions with intervals. A table without the weights column gets the average weight."""
        weights: np.ndarray | float = 1.0
        if self.spec.weights is not None and self.weights is not None:
            known = self.spec.weights in table and not table[self.spec.weights].is_category
            weights = table[self.spec.weights].values[rows] if known else float(self.weights.mean())
        return predict(self, Design(self.layout, table, rows), weights)
