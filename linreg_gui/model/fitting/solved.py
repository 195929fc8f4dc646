"""A solution with the rows that it was fitted to: what is known before any standard error."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.spec import Spec
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.table import Column, Table

from .coding import Coding
from .cross_products import cross_products, mapped_blocks
from .design import Design
from .row_selection import RowSelection
from .solver import Solution

# Cross-products lose the square of this in accuracy.
_SAFE_CONDITION = 100


@dataclass(frozen=True, eq=False)
class SolvedFit:
    """Per-row arrays (y, weights, fitted, residuals, leverage) run parallel to `rows`."""

    table: Table
    spec: Spec
    row_selection: RowSelection
    design: Design
    y: np.ndarray
    weights: np.ndarray | None
    solution: Solution

    @property
    def coding(self) -> Coding:
        return self.design.coding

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
        return np.flatnonzero(self.row_selection.train)

    @property
    def explained(self) -> float:
        """The sum of squares that the features account for."""
        return float(np.sum(self.solution.effects[self.spec.formula.intercept :] ** 2))

    @property
    def tss(self) -> float:
        return self.explained + self.solution.rss

    @property
    def kept(self) -> np.ndarray:
        """False for each coefficient whose column the earlier ones determine."""
        return self.solution.kept

    @property
    def aliasing(self) -> dict[int, np.ndarray]:
        """For each of those, weights v with v @ (x - centres) = 0 on every fitted row."""
        return self.solution.aliasing

    @property
    def centres(self) -> np.ndarray:
        """A middling value of each numeric column, and 0 for the rest."""
        return self.solution.shift

    @cached_property
    def spreads(self) -> np.ndarray:
        """Each column's root mean square distance from its centre."""
        return self.solution.lengths / np.sqrt(self.total_weight)

    def estimate_about(self, centres: np.ndarray) -> np.ndarray:
        """The coefficients for columns measured from `centres`, with 0 for the aliased."""
        solution = self.solution
        if not centres.any():
            return solution.estimate
        estimate = solution.shifted.copy()
        estimate[0] += solution.y_shift + solution.shifted @ (centres - solution.shift)
        return estimate

    @cached_property
    def unscaled_errors(self) -> np.ndarray:
        """The square roots of the diagonal of inv(X'WX)."""
        return np.linalg.norm(self.solution.raw_basis, axis=1)

    @property
    def condition_number(self) -> float:
        """Of the kept columns as they stand, neither centred nor scaled."""
        return float(np.linalg.cond(self.solution.raw_basis[self.kept]))

    @property
    def uncentred_collinearity(self) -> float:
        """About how much rounding grows in a program that scales the columns but does not centre them."""
        solution = self.solution
        lengths = solution.lengths + np.abs(solution.shift) * solution.lengths[0]
        return float(np.abs(solution.raw_basis * lengths[:, None]).max(initial=0))

    def plain_column(self, variable: Expr) -> Column | None:
        """The column, if the variable is simply one."""
        return self.table[variable.name] if variable.is_column else None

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
        return self.solution.values(self.design)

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
        return self.design if positions is None else Design(self.coding, self.table, self.rows[positions])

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
            change = np.pad(solution.basis, (0, 1))
            change[-1, -1] = 1.0
            return (
                change.T @ cross_products(design, solution.shift, residuals, 0.0, weights, progress) @ change
            )
        # Orthogonalising each row before multiplying costs more, and keeps the digits.
        products = np.zeros((self.rank + 1, self.rank + 1))
        for part, block in mapped_blocks(design, solution.shift, solution.basis):
            progress(part.start / design.n)
            block = np.vstack([block, residuals[part]]) * (1.0 if weights is None else np.sqrt(weights[part]))
            products += block @ block.T
        return products
