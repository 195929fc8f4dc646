"""Ridge and lasso: the path of the coefficients, and the cross-validated error along it.

Ridge minimises RSS/2n + penalty·Σb²/2 and the lasso RSS/2n + penalty·Σ|b|, where b belongs to columns
scaled to a standard deviation of 1. The intercept is free, and the target is not scaled.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from linreg_gui.model.design.cross_products import cross_products
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import MAX_COEFFICIENTS
from linreg_gui.model.numerics.lasso_path import lasso_knots
from linreg_gui.model.progress import Progress, stage, unwatched
from linreg_gui.model.refusal import Refusal

from .crossval import Folds

_STEPS = 101
_RIDGE_RANGE = (1e-4, 1e3)
# The lasso's least penalty, as a share of the one that leaves no feature.
_LASSO_DEPTH = 1e-4


class Penalty(StrEnum):
    RIDGE = "Ridge"
    LASSO = "Lasso"


class _Standardised:
    """Some rows' cross-products, centred and scaled by those rows alone."""

    def __init__(self, products: np.ndarray, weight: float, intercept: bool) -> None:
        self.first = int(intercept)
        raw = products[self.first :, self.first :] / weight
        self.means = products[0, 1:] / weight if intercept else np.zeros(len(raw))
        centred = raw - np.outer(self.means, self.means)
        variances = np.diag(centred)[:-1]
        varies = variances > 1e-12 * np.diag(raw)[:-1]
        self.scales = np.where(varies, np.sqrt(np.abs(variances)), np.inf)
        self.gram = centred[:-1, :-1] / np.outer(self.scales, self.scales)
        self.moments = centred[:-1, -1] / self.scales

    def solver(self, kind: Penalty, least: float, progress: Progress) -> Callable[[np.ndarray], np.ndarray]:
        """A function from penalties to standardised slopes, a row for each penalty."""
        if kind is Penalty.RIDGE:
            progress(0.0)
            spreads, axes = np.linalg.eigh(self.gram)
            along = axes.T @ self.moments
            return lambda penalties: along / (np.maximum(spreads, 0) + penalties[:, None]) @ axes.T
        knots, path = lasso_knots(self.gram, self.moments, least, progress)

        def between_knots(penalties: np.ndarray) -> np.ndarray:
            place = np.interp(-penalties, -knots, np.arange(len(knots)))
            before, share = place.astype(int), (place % 1)[:, None]
            return path[before] * (1 - share) + path[np.minimum(before + 1, len(path) - 1)] * share

        return between_knots

    def shifted(self, standardised: np.ndarray) -> np.ndarray:
        """Coefficients for the shifted data, a row for each row of standardised slopes."""
        slopes = standardised / self.scales
        return np.column_stack([self.means[-1] - slopes @ self.means[:-1], slopes]) if self.first else slopes


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    result: Result
    kind: Penalty
    folds: Folds
    # Rising. The next three arrays have a row for each.
    penalties: np.ndarray
    # The change in the target for one standard deviation of each column but the intercept.
    standardised: np.ndarray
    # The root mean square error on held-out rows, and its standard error across the folds.
    cv_error: np.ndarray
    cv_spread: np.ndarray
    _problem: _Standardised
    _solve: Callable[[np.ndarray], np.ndarray]

    @property
    def best(self) -> int:
        """The position of the penalty with the least cross-validated error."""
        return int(self.cv_error.argmin())

    @property
    def simplest(self) -> int:
        """The position of the greatest penalty whose error is within one standard error of the least."""
        return int(np.flatnonzero(self.cv_error <= (self.cv_error + self.cv_spread)[self.best])[-1])

    def estimate(self, penalty: float) -> np.ndarray:
        """Every coefficient in its original units, at any penalty from the least of `penalties` up."""
        solution = self.result.solution
        estimate = self._problem.shifted(self._solve(np.array([penalty])))[0]
        estimate[0] += solution.y_shift - solution.shift @ estimate
        return estimate


def penalty_path(result: Result, kind: Penalty, folds: Folds, progress: Progress = unwatched) -> PenaltyPath:
    result.family.require_squares(kind)
    if result.dense is None:
        raise Refusal(
            f"{kind} can shrink up to {MAX_COEFFICIENTS:,} coefficients, and this model has "
            f"{result.coding.width:,}. Untick its largest category to use it."
        )
    result = result.dense
    intercept, width = result.has_intercept, result.coding.width
    if width == int(intercept):
        raise Refusal(f"{kind} shrinks the effects of features, and this model has none. Tick a feature.")
    members, dealt = folds.deal_weighted(result)
    products, weights = _fold_products(result, members, dealt, stage(progress, 0, 2))
    whole = _Standardised(products.sum(axis=0), weights.sum(), intercept)
    emptying = float(np.abs(whole.moments).max()) or 1.0
    decade = 10.0 ** math.floor(math.log10(emptying))
    greatest = math.ceil(emptying / decade) * decade
    low, high = _RIDGE_RANGE if kind is Penalty.RIDGE else (_LASSO_DEPTH * greatest, greatest)
    # Round penalties can be shown, and typed back, exactly.
    penalties = np.array([float(f"{penalty:.2g}") for penalty in np.geomspace(low, high, _STEPS)])
    low = float(penalties[0])

    watch = stage(progress, 1, 2)
    squares = np.empty((len(members), _STEPS))
    for k, held_out in enumerate(products):
        # Summed afresh, since subtracting the fold would leave rounding in a column that only it has.
        others = np.arange(len(members)) != k
        train = _Standardised(
            products.sum(axis=0, where=others[:, None, None]), weights[others].sum(), intercept
        )
        fits = train.shifted(train.solver(kind, low, stage(watch, k, len(members) + 1))(penalties))
        recipes = np.column_stack([-fits, np.ones(_STEPS)])
        squares[k] = np.maximum(np.einsum("ij,ij->i", recipes @ held_out, recipes), 0) / weights[k]
    mean = np.average(squares, axis=0, weights=weights)
    # Relative to the mean, since these are squares already and could overflow.
    shares = squares / np.where(mean > 0, mean, 1) - (mean > 0)
    se = mean * np.sqrt(np.average(shares**2, axis=0, weights=weights) / (len(members) - 1))
    solve = whole.solver(kind, low, stage(watch, len(members), len(members) + 1))
    error = np.sqrt(mean)
    used = Folds(len(members), folds.seed)
    return PenaltyPath(
        result, kind, used, penalties, solve(penalties), error, np.sqrt(mean + se) - error, whole, solve
    )


def _fold_products(
    result: Result, members: list[np.ndarray], dealt: list[np.ndarray | None], progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Each fold's cross-products of the shifted columns and target, and its total weight."""
    solution, products, totals = result.solution, [], []
    for k, (fold, weights) in enumerate(zip(members, dealt, strict=True)):
        progress(k / len(members))
        design = result.design_among(fold)
        products.append(cross_products(design, solution.shift, result.y[fold], solution.y_shift, weights))
        totals.append(len(fold) if weights is None else weights.sum())
    return np.array(products), np.array(totals)
