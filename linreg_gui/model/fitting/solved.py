"""A solution with the rows that it was fitted to: what is known before any standard error."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from linreg_gui.model.design.coding import CodedTerm
from linreg_gui.model.design.cross_products import cross_products, mapped_blocks, moments
from linreg_gui.model.numerics.weights import by_weight, weights_at
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.solving.solution import Solution

from .family import LINEAR, Family, Link
from .fitted_rows import FittedRows

# Cross-products lose the square of this in accuracy.
_SAFE_CONDITION = 100


@dataclass(frozen=True, eq=False)
class SolvedFit(FittedRows):
    """By least squares. `LogisticResult` overrides whatever differs in a logistic fit."""

    solution: Solution
    family: ClassVar[Family] = LINEAR

    @property
    def link(self) -> Link:
        return self.family.link

    @property
    def has_squares(self) -> bool:
        return self.family.has_squares

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def n_slopes(self) -> int:
        """The rank, less the intercept."""
        return self.rank - self.has_intercept

    @property
    def needs_refitting(self) -> bool:
        """Whether other rows or terms take a fit of their own, since cross-products do not give it."""
        return bool(self.coding.absorbed)

    @property
    def n_axes(self) -> int:
        """The rank, less the absorbed levels."""
        return self.solution.basis.shape[1]

    @property
    def df_resid(self) -> int:
        return self.n_cases - self.rank

    @property
    def df_tests(self) -> float:
        """For t and F, unless the errors are clustered. Infinite for z and chi-squared."""
        return self.df_resid

    @property
    def deviance(self) -> float:
        """What the fit makes smallest: the residual sum of squares."""
        return self.solution.rss

    @property
    def null_deviance(self) -> float:
        return self.tss

    @property
    def gain(self) -> float:
        """What the features take off the deviance."""
        return self.solution.explained

    @property
    def tss(self) -> float:
        """The total sum of squares of the solver's problem."""
        return self.solution.explained + self.solution.rss

    @property
    def dispersion(self) -> float:
        """The variance of a weighted residual."""
        return self.solution.rss / (self.df_resid or np.nan)

    @property
    def scatter(self) -> float:
        """The variance of one case of weight 1 about its prediction."""
        return self.dispersion

    @property
    def target_spread(self) -> float:
        """The root sum of squares by which effects are standardised."""
        return math.sqrt(self.tss or self.total_weight)

    @property
    def n_parameters(self) -> int:
        """The coefficients, and the spread."""
        return self.rank + 1

    @property
    def log_likelihood(self) -> float:
        n, rss = self.n_cases, self.deviance
        log_weights = 0.0 if self.precisions is None else float(np.log(self.precisions).sum())
        return (log_weights - n * (math.log(2 * math.pi * rss / n) + 1)) / 2 if rss else math.nan

    @property
    def kept(self) -> np.ndarray:
        """False for each coefficient whose column the earlier ones determine."""
        return self.solution.kept

    def kept_in(self, entry: CodedTerm) -> np.ndarray:
        """The positions of a term's coefficients that were estimated."""
        return np.flatnonzero(self.kept[entry.positions]) + entry.positions.start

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
        weights = self.working_weights
        return self.solution.lengths / np.sqrt(self.n_used if weights is None else weights.sum())

    @cached_property
    def linear(self) -> np.ndarray:
        """The fitted values on the link's scale."""
        if self.solution.residuals is not None:
            return self.y - self.solution.residuals
        return self.solution.values(self.design)

    @cached_property
    def fitted(self) -> np.ndarray:
        return self.link.inverse(self.linear)

    @cached_property
    def residuals(self) -> np.ndarray:
        exact = self.solution.residuals
        return self.y - self.fitted if exact is None else exact

    @cached_property
    def scores(self) -> np.ndarray:
        """Each row's pull on the coefficients is this times its columns."""
        return by_weight(self.residuals, self.weights)

    @property
    def working_weights(self) -> np.ndarray | None:
        """Those of the least-squares problem that was solved last."""
        return self.weights

    @property
    def case_weights(self) -> np.ndarray | None:
        """The working weight of one case. A counted row holds several, and any other row is one."""
        return self.weights if self.counts is None else None

    @property
    def working_residuals(self) -> np.ndarray:
        return self.residuals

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
        for part, block in self.solution.axes(self.design):
            np.einsum("ij,ij->j", block, block, out=leverage[part])
        if absorbed := self.solution.absorbed:
            leverage += absorbed.inverse_weights[absorbed.codes]
        return by_weight(leverage, self.case_weights)

    def column_sums(self, weights: np.ndarray) -> np.ndarray:
        """Of each column less its centre, with a weight for each fitted row."""
        return moments(self.design, self.centres, lambda part: weights[None, part])[:, 0]

    def weighted_blocks(self, among: np.ndarray | slice = slice(None)) -> Iterator[tuple[slice, np.ndarray]]:
        """Q of the weighted design's QR, transposed, over the weighted residuals, a block of rows at a time.

        `among` picks positions among the fitted rows.
        """
        residuals, weights = self.working_residuals[among], weights_at(self.working_weights, among)
        for part, axes in self.solution.axes(self.design_among(among)):
            block = np.vstack([axes, residuals[part]])
            if weights is not None:
                block *= np.sqrt(weights[part])
            yield part, block

    def unexplained(
        self, columns: Callable[[slice], np.ndarray]
    ) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """What the model leaves of some new columns, weighted, a block of rows at a time.

        `columns` gives one row for each new column. Each block comes with the columns' whole sums of squares.
        """
        solution, weights = self.solution, self.working_weights
        found = moments(
            self.design, solution.shift, lambda part: by_weight(columns(part), weights_at(weights, part))
        )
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

    def orthonormal_products(
        self,
        factors: np.ndarray | None = None,
        among: np.ndarray | slice = slice(None),
        progress: Progress = unwatched,
    ) -> np.ndarray:
        """Cross-products of `weighted_blocks`, with each row counted `factors` times."""
        solution, residuals = self.solution, self.working_residuals[among]
        if not solution.absorbed and solution.condition < _SAFE_CONDITION:
            weights = weights_at(self.working_weights, among)
            weights = factors if weights is None else by_weight(weights, factors)
            change = np.pad(solution.basis, (0, 1))
            change[-1, -1] = 1.0
            products = cross_products(
                self.design_among(among), solution.shift, residuals, 0.0, weights, progress
            )
            return change.T @ products @ change
        # Orthogonalising each row before multiplying costs more, and keeps the digits.
        products = np.zeros((self.n_axes + 1, self.n_axes + 1))
        for part, block in self.weighted_blocks(among):
            progress(part.start / len(residuals))
            if factors is not None:
                block *= np.sqrt(factors[part])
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
