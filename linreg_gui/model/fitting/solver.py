"""Least squares, by the cheapest route that keeps the digits.

Ordinary data needs one pass of shifted cross-products. If those would lose too much, a blocked QR takes
over and finds redundant columns. If that too would lose digits, the answer is refined in double-double.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.numerics import double_double as dd
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal

from .cross_products import combined, cross_products
from .design import Design, middling

_EPSILON = float(np.finfo(np.float64).eps)
# A column is redundant when the earlier ones leave less than this share of its spread.
_RANK_TOLERANCE = 1e-11
# Relative errors worth more work. A small problem is cheap to refine, so it is held to a higher standard.
_SMALL_WORK, _SMALL_ERROR, _LARGE_ERROR = 200_000, 1e-14, 1e-10
# The share of the target's spread beyond which residuals are never put down to the columns' rounding.
_MOST_ROUNDING = 1e-6
LARGEST = 1e100
_REFINEMENTS = 3
_REFINING_ROWS = 2_048
_QR_ROWS = 2_048


@dataclass(frozen=True, eq=False)
class Solution:
    """The fit y - y_shift = shifted @ (x - shift). Redundant columns have zeros throughout."""

    kept: np.ndarray
    shift: np.ndarray
    y_shift: float
    shifted: np.ndarray
    # The coefficients for unshifted data.
    estimate: np.ndarray
    # Width by rank. basis.T @ (x - shift) has orthonormal rows over the weighted data, in column order.
    basis: np.ndarray
    # The same for unshifted x, so that inv(X'WX) = raw_basis @ raw_basis.T.
    raw_basis: np.ndarray
    # The target in that basis. Its squares are the sequential sums of squares.
    effects: np.ndarray
    # For each redundant column, weights v with v @ (x - shift) = 0 on every fitted row.
    aliasing: dict[int, np.ndarray]
    # The length of each shifted, weighted column.
    lengths: np.ndarray
    rss: float
    # Kept where they were found in double-double, since float64 could not reproduce them.
    residuals: np.ndarray | None = None

    @property
    def rank(self) -> int:
        return self.basis.shape[1]

    @property
    def condition(self) -> float:
        """About how much collinearity magnifies rounding."""
        return float(np.linalg.norm(self.basis * self.lengths[:, None], axis=1).max(initial=1))

    def values(self, design: Design) -> np.ndarray:
        """The fit on any rows. NaN where one lacks a feature or has a level that the model never saw."""
        with np.errstate(all="ignore"):
            values = combined(design, self.shift, self.shifted)
        values += self.y_shift
        values[~design.usable] = np.nan
        return values


class _Problem:
    def __init__(self, design: Design, y: np.ndarray, weights: np.ndarray | None, progress: Progress) -> None:
        self.design, self.y, self.weights, self.progress = design, y, weights, progress
        self.width = design.coding.width
        self.shift = design.typical_row()
        self.intercept = design.coding.formula.intercept
        self.y_shift = float(middling(y[:: design.n // 32 + 1])) if self.intercept else 0.0
        self.tolerated = _SMALL_ERROR if design.n * self.width**2 <= _SMALL_WORK else _LARGE_ERROR

    def blocks(self) -> Iterator[np.ndarray]:
        """Shifted, weighted blocks with the target as their last row."""
        for part, block in self.design.blocks(self.shift, spare=1):
            self.progress(part.start / self.design.n)
            np.subtract(self.y[part], self.y_shift, out=block[-1])
            if self.weights is not None:
                block *= np.sqrt(self.weights[part])
            yield block

    def unshifted(self, shifted: np.ndarray) -> np.ndarray:
        raw = shifted.copy()
        raw[0] -= self.shift @ shifted
        return raw


def solve(design: Design, y: np.ndarray, weights: np.ndarray | None, progress: Progress) -> Solution:
    with np.errstate(all="ignore"):
        problem = _Problem(design, y, weights, progress)
        triangle = _cholesky(problem)
        if triangle is not None:
            inverse = np.linalg.inv(triangle[:-1, :-1])
            return _solution(problem, triangle, inverse, triangle[:-1, -1], abs(triangle[-1, -1]), {})
        return _by_qr(problem)


def _in_range(lengths: np.ndarray) -> np.ndarray:
    return (lengths > 1 / LARGEST) & (lengths < LARGEST)


def _too_extreme(problem: _Problem, column: int) -> Refusal:
    coding = problem.design.coding
    name = coding.coefficients[column].label if column < coding.width else coding.formula.target.label
    if problem.weights is not None:
        name = "the weights" if column < problem.intercept else f"{name} or the weights"
    return Refusal(f"The values of {name} are too large or small to fit (beyond 1e±100). Change their units.")


def _cholesky(problem: _Problem) -> np.ndarray | None:
    """The triangular factor from cross-products, or None if it cannot be trusted."""
    products = cross_products(
        problem.design, problem.shift, problem.y, problem.y_shift, problem.weights, problem.progress
    )
    lengths = np.sqrt(np.diag(products))
    if not _in_range(lengths).all():
        return None
    try:
        lower = np.linalg.cholesky(products / np.outer(lengths, lengths))
        inflation = (np.linalg.inv(lower) ** 2).sum(axis=0).max()
    except np.linalg.LinAlgError:
        return None
    # A column that varies only in its last digits needs the QR route's test for rounding noise.
    offsets = np.abs([*problem.shift, problem.y_shift]) * lengths[0] / lengths
    trusted = inflation * _EPSILON <= problem.tolerated and (offsets * inflation).max() * _EPSILON < 1e-3
    return lower.T * lengths if trusted else None


def _by_qr(problem: _Problem) -> Solution:
    triangle = np.zeros((0, problem.width + 1))
    step = max(_QR_ROWS, 8 * problem.width)
    for block in problem.blocks():
        pieces = [np.linalg.qr(block[:, i : i + step].T, mode="r") for i in range(0, block.shape[1], step)]
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, *pieces]), mode="r"))
    lengths = np.hypot.reduce(triangle, axis=0, initial=0.0)
    if (extreme := (lengths != 0) & ~_in_range(lengths)).any():
        raise _too_extreme(problem, int(extreme.argmax()))
    # How much of each column could be no more than the rounding of its values.
    noise = 4 * _EPSILON * (lengths + np.abs([*problem.shift, problem.y_shift]) * lengths[0])

    axes = np.zeros((len(triangle), 0))
    basis = np.zeros((problem.width + 1, 0))
    aliasing: dict[int, np.ndarray] = {}
    for j, column in enumerate(triangle.T):
        along = axes.T @ column
        rest = column - axes @ along
        rest -= axes @ (axes.T @ rest)
        size = float(np.linalg.norm(rest))
        combination = -(basis @ along)
        combination[j] = 1.0
        floor = float(np.abs(combination) @ noise)
        if j == problem.width:
            break
        if size <= max(floor, _RANK_TOLERANCE * lengths[j]):
            aliasing[j] = combination[:-1]
        else:
            axes, basis = np.column_stack([axes, rest / size]), np.column_stack([basis, combination / size])

    # So far the basis is a left inverse of the triangle. With rounding that is not quite a right inverse,
    # which refinement needs in order to converge.
    kept = [j for j in range(problem.width) if j not in aliasing]
    basis[kept] = np.linalg.inv(np.triu(axes.T @ triangle[:, kept]))
    solution = _solution(problem, triangle, basis[:-1], along, size, aliasing)
    if solution.rank == 0:
        return solution
    condition = solution.condition
    ratio = size / lengths[-1] if size else 0.0
    # The usual least-squares bound, and the cancellation in the residuals of a near-exact fit.
    error = _EPSILON * max(condition + condition**2 * ratio, 1 / ratio if ratio else np.inf)
    # Nearly collinear columns can raise the floor above real scatter, which refinement still finds.
    exact = size <= min(floor, noise[-1] + _MOST_ROUNDING * lengths[-1]) or solution.rank == problem.design.n
    if error > problem.tolerated and not (exact and _EPSILON * condition <= problem.tolerated / 10):
        solution = _refine(problem, solution)
    if _EPSILON * condition > problem.tolerated:
        solution = _reorthogonalise(problem, solution)
    return _as_exact(problem, solution, floor) if exact else solution


def _solution(
    problem: _Problem,
    triangle: np.ndarray,
    basis: np.ndarray,
    effects: np.ndarray,
    residual_length: float,
    aliasing: dict[int, np.ndarray],
) -> Solution:
    kept = np.ones(problem.width, dtype=bool)
    kept[list(aliasing)] = False
    shifted = basis @ effects
    estimate = problem.unshifted(shifted)
    estimate[0] += problem.y_shift
    return Solution(
        kept=kept,
        shift=problem.shift,
        y_shift=problem.y_shift,
        shifted=shifted,
        estimate=estimate,
        basis=basis,
        raw_basis=problem.unshifted(basis),
        effects=effects,
        aliasing=aliasing,
        lengths=np.linalg.norm(triangle[:, :-1], axis=0),
        rss=float(residual_length) ** 2,
    )


def _refine(problem: _Problem, solution: Solution) -> Solution:
    """Iterative refinement with the residuals and X'r both in double-double."""
    shifted = dd.exact(solution.shifted)
    residuals = np.empty(problem.design.n)
    weights = problem.weights
    for _ in range(_REFINEMENTS):
        gradient = dd.exact(np.zeros(problem.width))
        for part in problem.design.parts(_REFINING_ROWS):
            problem.progress(part.start / problem.design.n)
            x = problem.design.exact_block(part, problem.shift)
            y = dd.add(dd.exact(problem.y[part]), dd.exact(np.asarray(-problem.y_shift)))
            r = dd.add(y, dd.combine((-shifted[0], -shifted[1]), x))
            residuals[part] = r[0]
            if weights is not None:
                r = dd.multiply(r, dd.exact(weights[part]))
            gradient = dd.add(gradient, dd.total(dd.multiply(x, r), axis=1))
        step = solution.basis.T @ gradient[0]
        shifted = dd.add(shifted, dd.exact(solution.basis @ step))
        rss = float(residuals @ (residuals if weights is None else residuals * weights))
        if step @ step <= problem.tolerated**2 * rss:
            break
    estimate = shifted[0].copy()
    offset = dd.total(dd.multiply(shifted, dd.exact(-problem.shift)), axis=0)
    start = dd.add((shifted[0][0], shifted[1][0]), dd.exact(np.asarray(problem.y_shift)))
    estimate[0] = dd.add(start, offset)[0]
    return replace(solution, shifted=shifted[0], estimate=estimate, rss=rss, residuals=residuals)


def _reorthogonalise(problem: _Problem, solution: Solution) -> Solution:
    """Correct the basis for the rounding in it, which standard errors would inherit."""
    products = np.zeros((solution.rank, solution.rank))
    for part in problem.design.parts(_REFINING_ROWS):
        problem.progress(part.start / problem.design.n)
        high, low = problem.design.exact_block(part, problem.shift)
        z = np.array(
            [
                dd.combine(dd.exact(axis[axis != 0]), (high[axis != 0], low[axis != 0]))[0]
                for axis in solution.basis.T
            ]
        )
        products += z @ (z if problem.weights is None else z * problem.weights[part]).T
    correction = np.linalg.inv(np.linalg.cholesky(products)).T
    raw = solution.basis.copy()
    offset = dd.combine(dd.exact(-problem.shift), dd.exact(solution.basis))
    raw[0] = dd.add(dd.exact(raw[0]), offset)[0]
    return replace(solution, basis=solution.basis @ correction, raw_basis=raw @ correction)


def _as_exact(problem: _Problem, solution: Solution, floor: float) -> Solution:
    """Only rounding is left, so the residuals are zero and so is any coefficient that small."""
    blur = floor * np.linalg.norm(solution.raw_basis, axis=1)
    negligible = np.abs(solution.estimate) <= blur
    # With badly conditioned data the blur can cover a coefficient that the fit really needs.
    size = np.abs(solution.estimate) * (solution.lengths + np.abs(problem.shift) * solution.lengths[0])
    negligible &= size <= 1_000 * floor
    estimate = np.where(negligible, 0.0, solution.estimate)
    return replace(solution, estimate=estimate, rss=0.0, residuals=np.zeros(problem.design.n))
