"""Least squares, by the cheapest route that keeps the digits.

Ordinary data needs one pass of shifted cross-products. If those would lose too much, a blocked QR takes
over and finds redundant columns. If that too would lose digits, the answer is refined in double-double.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from linreg_gui.model.design.matrix import Design
from linreg_gui.model.numerics import double_double as dd
from linreg_gui.model.numerics.weights import by_weight, sum_of_squares, weights_at
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal

from .problem import Problem, WithinLevels
from .solution import REFINING_ROWS, Solution

_EPSILON = float(np.finfo(np.float64).eps)
# A column is redundant when the earlier ones leave less than this share of its spread.
_RANK_TOLERANCE = 1e-11
# The share of the target's spread beyond which residuals are never put down to the columns' rounding.
_MOST_ROUNDING = 1e-6
LARGEST = 1e100
_REFINEMENTS = 3
_QR_ROWS = 2_048


def solve(
    design: Design, y: np.ndarray, weights: np.ndarray | None, progress: Progress, refined: bool = True
) -> Solution:
    with np.errstate(all="ignore"):
        if design.coding.absorbed:
            problem: Problem = WithinLevels(design, y, weights, progress)
        else:
            problem = Problem(design, y, weights, progress, refined)
        triangle = _cholesky(problem)
        if triangle is None:
            return problem.finished(_by_qr(problem))
        inverse = np.linalg.inv(triangle[:-1, :-1])
        found = _solution(problem, triangle, inverse, triangle[:-1, -1], abs(triangle[-1, -1]), {})
        return problem.finished(found)


def _in_range(lengths: np.ndarray) -> np.ndarray:
    return (lengths > 1 / LARGEST) & (lengths < LARGEST)


def _too_extreme(problem: Problem, column: int) -> Refusal:
    coding = problem.design.coding
    name = coding.coefficients[column].label if column < coding.width else coding.formula.target.label
    if problem.weights is not None:
        name = "the weights" if column < problem.intercept else f"{name} or the weights"
    return Refusal(f"The values of {name} are too large or small to fit (beyond 1e±100). Change their units.")


def _cholesky(problem: Problem) -> np.ndarray | None:
    """The triangular factor from cross-products, or None if it cannot be trusted."""
    products, lengths = problem.products()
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


def _qr_triangle(problem: Problem) -> np.ndarray:
    triangle = np.zeros((0, problem.width + 1))
    step = max(_QR_ROWS, 8 * problem.width)
    for block in problem.blocks():
        pieces = [np.linalg.qr(block[:, i : i + step].T, mode="r") for i in range(0, block.shape[1], step)]
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, *pieces]), mode="r"))
    return triangle


def _by_qr(problem: Problem) -> Solution:
    triangle = _qr_triangle(problem)
    lengths = problem.lengths(triangle)
    if (extreme := (lengths != 0) & ~_in_range(lengths)).any():
        raise _too_extreme(problem, int(extreme.argmax()))
    # How much of each column could be no more than the rounding of its values.
    noise = 4 * _EPSILON * (lengths + np.abs([*problem.shift, problem.y_shift]) * lengths[0])

    # Room for every column, as growing these one at a time would copy them over and over.
    all_axes = np.empty((len(triangle), problem.width), order="F")
    all_basis = np.empty((problem.width + 1, problem.width), order="F")
    aliasing: dict[int, np.ndarray] = {}
    for j, column in enumerate(triangle.T):
        rank = j - len(aliasing)
        axes, basis = all_axes[:, :rank], all_basis[:, :rank]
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
            all_axes[:, rank], all_basis[:, rank] = rest / size, combination / size

    # So far the basis is a left inverse of the triangle. With rounding that is not quite a right inverse,
    # which refinement needs in order to converge.
    kept = [j for j in range(problem.width) if j not in aliasing]
    basis[kept] = np.linalg.inv(np.triu(axes.T @ triangle[:, kept]))
    solution = _solution(problem, triangle, basis[:-1], along, size, aliasing)
    if solution.rank == 0:
        return solution
    # Nearly collinear columns can raise the floor above real scatter, which refinement still finds.
    exact = size <= min(floor, noise[-1] + _MOST_ROUNDING * lengths[-1]) or solution.rank == problem.design.n
    if problem.refined:
        solution = _with_lost_digits(problem, solution, size / lengths[-1] if size else 0.0, exact)
    return _as_exact(problem, solution, floor) if exact else solution


def _with_lost_digits(problem: Problem, solution: Solution, left_over: float, exact: bool) -> Solution:
    """Refined in double-double where needed. `left_over` is the residuals' length over the target's."""
    condition = solution.condition
    # The usual least-squares bound, and the cancellation in the residuals of a near-exact fit.
    error = _EPSILON * max(condition + condition**2 * left_over, 1 / left_over if left_over else np.inf)
    if not (error <= problem.tolerated or (exact and _EPSILON * condition <= problem.tolerated / 10)):
        solution = _refine(problem, solution)
    return _reorthogonalise(problem, solution) if _EPSILON * condition > problem.tolerated else solution


def _solution(
    problem: Problem,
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
    estimate[:1] += problem.y_shift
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
        lengths=problem.lengths(triangle)[:-1],
        explained=float(np.sum(effects[problem.intercept :] ** 2)),
        rss=float(residual_length) ** 2,
        means=triangle[0, :-1] / triangle[0, 0] if problem.intercept else None,
    )


def _refine(problem: Problem, solution: Solution) -> Solution:
    """Iterative refinement with the residuals and X'r both in double-double."""
    shifted = dd.exact(solution.shifted)
    residuals = np.empty(problem.design.n)
    weights = problem.weights
    for _ in range(_REFINEMENTS):
        gradient = dd.exact(np.zeros(problem.width))
        for part in problem.design.parts(REFINING_ROWS):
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
        rss = sum_of_squares(residuals, weights)
        if step @ step <= problem.tolerated**2 * rss:
            break
    estimate = shifted[0].copy()
    offset = dd.total(dd.multiply(shifted, dd.exact(-problem.shift)), axis=0)
    start = dd.add((shifted[0][0], shifted[1][0]), dd.exact(np.asarray(problem.y_shift)))
    estimate[0] = dd.add(start, offset)[0]
    rounding = _EPSILON * np.abs(shifted[0]) @ solution.raw_lengths
    harmless = _MOST_ROUNDING * np.hypot(rss**0.5, _MOST_ROUNDING * solution.explained**0.5)
    exact = shifted if rounding > harmless else None
    return replace(solution, shifted=shifted[0], estimate=estimate, rss=rss, residuals=residuals, exact=exact)


def _reorthogonalise(problem: Problem, solution: Solution) -> Solution:
    """Correct the basis for the rounding in it, which standard errors would inherit."""
    products = np.zeros((solution.rank, solution.rank))
    for part in problem.design.parts(REFINING_ROWS):
        problem.progress(part.start / problem.design.n)
        high, low = problem.design.exact_block(part, problem.shift)
        z = np.array(
            [
                dd.combine(dd.exact(axis[axis != 0]), (high[axis != 0], low[axis != 0]))[0]
                for axis in solution.basis.T
            ]
        )
        products += z @ by_weight(z, weights_at(problem.weights, part)).T
    correction = np.linalg.inv(np.linalg.cholesky(products)).T
    raw = solution.basis.copy()
    offset = dd.combine(dd.exact(-problem.shift), dd.exact(solution.basis))
    raw[0] = dd.add(dd.exact(raw[0]), offset)[0]
    return replace(solution, basis=solution.basis @ correction, raw_basis=raw @ correction)


def _as_exact(problem: Problem, solution: Solution, floor: float) -> Solution:
    """Only rounding is left, so the residuals are zero and so is any coefficient that small."""
    blur = floor * np.linalg.norm(solution.raw_basis, axis=1)
    negligible = np.abs(solution.estimate) <= blur
    # With badly conditioned data the blur can cover a coefficient that the fit really needs.
    size = np.abs(solution.estimate) * solution.raw_lengths
    negligible &= size <= 1_000 * floor
    estimate = np.where(negligible, 0.0, solution.estimate)
    return replace(solution, estimate=estimate, rss=0.0, residuals=np.zeros(problem.design.n))
