"""A solution with the rows that it was fitted to: what is known before any standard error."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.model.design.coding import Coding
from linreg_gui.model.design.cross_products import cross_products, mapped_blocks, moments
from linreg_gui.model.design.matrix import Design, evaluate
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.spec import Spec, WeightKind
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.solving.reweighting import Reweighting
from linreg_gui.model.solving.solution import Solution
from linreg_gui.model.table import Column, Table

from .event import Event
from .family import LINEAR, Family, Link
from .row_selection import RowSelection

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
    family: Family = LINEAR
    # Set if `y` is 1 where this happened and 0 where it did not.
    event: Event | None = None
    reweighting: Reweighting | None = None

    @property
    def link(self) -> Link:
        return self.family.link

    @property
    def has_squares(self) -> bool:
        return self.family.has_squares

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
    def n_axes(self) -> int:
        """The rank, less the absorbed levels."""
        return self.solution.basis.shape[1]

    @property
    def precisions(self) -> np.ndarray | None:
        return self.weights if self.spec.weight_kind is WeightKind.PRECISION else None

    @property
    def counts(self) -> np.ndarray | None:
        return self.weights if self.spec.weight_kind is WeightKind.COUNT else None

    @property
    def frequencies(self) -> np.ndarray | None:
        """The weights, if they say how many cases a row stands for: survey weights or counts."""
        return self.weights if self.precisions is None else None

    @property
    def n_cases(self) -> int:
        return self.n_used if self.counts is None else round(self.total_weight)

    @property
    def n_events(self) -> int:
        return round(float(self.y.sum() if self.counts is None else self.y @ self.counts))

    @property
    def df_resid(self) -> int:
        return self.n_cases - self.rank

    @cached_property
    def total_weight(self) -> float:
        return self.n_used if self.weights is None else float(self.weights.sum())

    @cached_property
    def rows(self) -> np.ndarray:
        """The positions in the table of the rows that were fitted."""
        return np.flatnonzero(self.row_selection.train)

    def by_table_row(self, values: np.ndarray) -> np.ndarray:
        """The fitted rows' values in their places in the table, with NaN on the other rows."""
        if self.n_used == self.n_total:
            return values
        placed = np.full(self.n_total, np.nan)
        placed[self.rows] = values
        return placed

    @cached_property
    def deviance(self) -> float:
        """What the fit makes smallest: the residual sum of squares, or twice the summed log loss."""
        if self.has_squares:
            return self.solution.rss
        return (
            float(np.average(self.family.deviances(self.y, self.linear), weights=self.weights))
            * self.total_weight
        )

    @cached_property
    def null_deviance(self) -> float:
        if self.has_squares:
            return self.solution.explained + self.solution.rss
        return self.family.null_deviance(self.y, self.weights, self.spec.formula.intercept)

    @property
    def gain(self) -> float:
        """What the features take off the deviance."""
        return self.solution.explained if self.has_squares else max(self.null_deviance - self.deviance, 0.0)

    @property
    def tss(self) -> float:
        """The total sum of squares of the solver's problem."""
        return self.solution.explained + self.solution.rss

    @property
    def dispersion(self) -> float:
        """The variance of a weighted residual."""
        return self.solution.rss / (self.df_resid or np.nan) if self.has_squares else 1.0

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
        return self.solution.lengths / np.sqrt(
            self.total_weight if self.reweighting is None else self.reweighting.weights.sum()
        )

    def plain_column(self, variable: Expr) -> Column | None:
        """The column, if the variable is simply one."""
        return self.table[variable.name] if variable.is_column else None

    @property
    def target_column(self) -> Column | None:
        """The column in whose units the fitted values are, if there is one."""
        column = self.plain_column(self.spec.formula.target)
        return None if column is None or (self.event and self.event.numbers != (1, 0)) else column

    def target_values(self, table: Table, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return (
            self.event.indicator(table, rows)
            if self.event
            else evaluate(self.spec.formula.target, table, rows)
        )

    @property
    def yes_no_target(self) -> bool:
        return bool(self.event or (self.target_column and self.target_column.is_yes_no))

    @cached_property
    def linear(self) -> np.ndarray:
        """The fitted values on the link's scale."""
        if self.reweighting:
            return self.reweighting.linear
        if self.solution.residuals is not None:
            return self.y - self.solution.residuals
        return self.solution.values(self.design)

    @cached_property
    def fitted(self) -> np.ndarray:
        return self.link.inverse(self.linear)

    @cached_property
    def residuals(self) -> np.ndarray:
        exact = None if self.reweighting else self.solution.residuals
        return self.y - self.fitted if exact is None else exact

    @cached_property
    def scores(self) -> np.ndarray:
        """Each row's pull on the coefficients is this times its columns."""
        return self.residuals if self.weights is None else self.residuals * self.weights

    @property
    def working_weights(self) -> np.ndarray | None:
        """Those of the least-squares problem that was solved last."""
        return self.reweighting.weights if self.reweighting else self.weights

    @property
    def case_weights(self) -> np.ndarray | None:
        """The working weight of one case. A counted row holds several, and any other row is one."""
        if self.counts is None:
            return self.working_weights
        return self.reweighting.weights / self.counts if self.reweighting else None

    @cached_property
    def working_residuals(self) -> np.ndarray:
        return self.scores / self.reweighting.weights if self.reweighting else self.residuals

    @cached_property
    def weighted_residuals(self) -> np.ndarray:
        """In a logistic fit these are Pearson's."""
        weights = self.working_weights
        return self.residuals if weights is None else self.working_residuals * np.sqrt(weights)

    @cached_property
    def scaled_residuals(self) -> np.ndarray:
        """They have one spread if the model is right. Only weights that are precisions say anything of it."""
        residuals = self.weighted_residuals
        return residuals if self.frequencies is None else residuals / np.sqrt(self.frequencies)

    @cached_property
    def leverage(self) -> np.ndarray:
        """Of one case of each row."""
        leverage = np.empty(self.n_used)
        for part, block in mapped_blocks(self.design, self.solution.shift, self.solution.basis):
            np.einsum("ij,ij->j", block, block, out=leverage[part])
        if absorbed := self.solution.absorbed:
            leverage += absorbed.inverse_weights[absorbed.codes]
        return leverage if self.case_weights is None else leverage * self.case_weights

    def orthonormal_blocks(self) -> Iterator[tuple[slice, np.ndarray]]:
        """Q of the weighted design's QR, transposed, a block of rows at a time."""
        for part, block in mapped_blocks(self.design, self.solution.shift, self.solution.basis):
            if self.working_weights is not None:
                block *= np.sqrt(self.working_weights[part])
            yield part, block

    def unexplained(
        self, columns: Callable[[slice], np.ndarray]
    ) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """What the model leaves of some new columns, weighted, a block of rows at a time.

        `columns` gives one row for each new column. Each block comes with the columns' whole sums of squares.
        """
        solution, weights = self.solution, self.working_weights
        weighted = columns if weights is None else lambda part: columns(part) * weights[part]
        found = moments(self.design, solution.shift, weighted)
        slopes = solution.basis @ (solution.basis.T @ found)
        if absorbed := solution.absorbed:
            at = absorbed.entry.positions
            slopes[at] += found[at] * absorbed.inverse_weights[absorbed.skipped :, None]
        for part, explained in mapped_blocks(self.design, solution.shift, slopes):
            new = columns(part)
            rest = new - explained
            if weights is not None:
                root = np.sqrt(weights[part])
                new, rest = new * root, rest * root
            yield part, rest, np.einsum("ij,ij->i", new, new)

    def design_among(self, positions: np.ndarray | None) -> Design:
        return (
            self.design if positions is None else Design(self.coding, self.table, self.rows[positions], True)
        )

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
        residuals, weights = self.working_residuals[at], factors
        if self.working_weights is not None:
            weights = self.working_weights[at] if factors is None else self.working_weights[at] * factors
        if not solution.absorbed and solution.condition < _SAFE_CONDITION:
            change = np.pad(solution.basis, (0, 1))
            change[-1, -1] = 1.0
            return (
                change.T @ cross_products(design, solution.shift, residuals, 0.0, weights, progress) @ change
            )
        # Orthogonalising each row before multiplying costs more, and keeps the digits.
        products = np.zeros((self.n_axes + 1, self.n_axes + 1))
        for part, block in mapped_blocks(design, solution.shift, solution.basis):
            progress(part.start / design.n)
            block = np.vstack([block, residuals[part]]) * (1.0 if weights is None else np.sqrt(weights[part]))
            products += block @ block.T
        return products

    def score_products(self, factors: np.ndarray | float) -> np.ndarray:
        """Cross-products of the rows' scores in the orthonormal basis, each counted `factors` times."""
        # These are fourth powers of the data, which overflow unless the residuals are brought near 1.
        size = float(np.abs(self.weighted_residuals).max()) or 1.0
        return self.orthonormal_products((self.weighted_residuals / size) ** 2 * factors)[:-1, :-1] * size**2

    @cached_property
    def plain_score_products(self) -> np.ndarray:
        return self.score_products(1.0)
