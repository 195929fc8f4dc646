"""Huber regression: least squares in which rows far from the fit count for less."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.design.cross_products import combined
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.numerics.medians import median
from linreg_gui.model.numerics.weights import by_weight
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.solving.solver import solve
from linreg_gui.model.table import Table

# Residuals beyond this many scales lose weight. It keeps 95% of least squares' efficiency on normal errors.
TUNING = 1.345
_NORMAL_MAD = 0.6745
_MOST_STEPS = 1_000
_SAFE_CONDITION = 1e4


@dataclass(frozen=True, eq=False)
class HuberFit:
    result: Result
    # NaN for a coefficient that least squares dropped.
    estimate: np.ndarray
    # The median absolute residual over 0.6745.
    scale: float
    # For each fitted row. A weight of 1 is a full say.
    residuals: np.ndarray
    weights: np.ndarray
    # What it adds to the least-squares coefficients of the shifted columns.
    _change: np.ndarray

    def predict_values(self, table: Table) -> np.ndarray:
        result = self.result
        design = result.design_of(table)
        return result.predict_values(table) + combined(design, result.centres, self._change)


def fit_huber(result: Result, progress: Progress = unwatched) -> HuberFit:
    """Reweighted least squares from the ordinary fit, with the scale found afresh at each step."""
    result.family.require_squares("Huber regression")
    solution, n = result.solution, result.n_used
    roots = 1.0 if result.precisions is None else np.sqrt(result.precisions)
    target = result.y - solution.y_shift
    rounding = 1e-13 * float(np.median(np.abs(target * roots)) or np.abs(target * roots).mean())
    shifted, residuals = solution.shifted.copy(), result.residuals.copy()
    stepper, previous, done = _Stepper(result), math.inf, 0.0

    def watch(_: float) -> None:
        progress(done)

    for _ in range(_MOST_STEPS):
        progress(done)
        sizes = np.abs(residuals * roots)
        scale = median(sizes, result.frequencies) / _NORMAL_MAD
        if scale <= rounding:
            # Over half of the rows lie on the fit, and the rest have no say.
            weights = (sizes <= 1e3 * rounding).astype(float)
            break
        weights = TUNING * scale / np.maximum(sizes, TUNING * scale)
        step, size, moves = stepper.step(residuals, weights, watch)
        # A step of one scale is about one standard error. Tiny steps that stop shrinking are rounding.
        distance = size / (stepper.tolerance * scale + 0.1 * rounding * math.sqrt(n))
        if distance <= 1 or (distance >= previous and size < 1e-5 * scale):
            break
        previous, done = distance, max(done, 1 - math.log10(distance) / 12)
        shifted += step
        # Residuals found afresh shed the rounding that a wild row leaves, but collinear terms would add more.
        residuals = (
            target - combined(result.design, solution.shift, shifted) if moves is None else residuals - moves
        )
    else:
        raise Refusal(
            "Huber regression did not settle on this data. It needs more rows for each coefficient."
        )
    change = shifted - solution.shifted
    shifted[0] += solution.y_shift - solution.shift @ shifted
    return HuberFit(result, np.where(solution.kept, shifted, np.nan), scale, residuals, weights, change)


class _Stepper:
    def __init__(self, result: Result) -> None:
        self._result, self._steering, self._inverse = result, np.ones(result.n_used), np.eye(result.n_axes)
        self._collinear = result.solution.condition > _SAFE_CONDITION
        # A level of a few rows settles slowly, and long after it has ceased to matter.
        self.tolerance = 1e-4 * math.sqrt(result.n_used) if result.coding.absorbed else 1e-14 * result.n_used

    def step(
        self, residuals: np.ndarray, weights: np.ndarray, progress: Progress
    ) -> tuple[np.ndarray, float, np.ndarray | None]:
        """The weighted fit to the residuals: its coefficients, its length, and its values if needed."""
        result, solution = self._result, self._result.solution
        both = by_weight(weights, result.weights)
        if solution.absorbed:
            found = solve(result.design, residuals, both, progress)
            found.shifted[0] += found.y_shift
            moves = combined(result.design, solution.shift, found.shifted)
            return found.shifted, float(np.sqrt(moves**2 @ both)), moves
        # The matrix sets the speed, not the answer, so it is reused until the weights have drifted.
        drift = weights / self._steering
        if drift.max() > 1.3 or drift.min() < 0.7:
            gram = result.orthonormal_products(weights, progress=progress)[:-1, :-1]
            self._steering, self._inverse = weights, np.linalg.pinv(gram, hermitian=True)
        pulls = residuals * both
        if not self._collinear:
            along = self._inverse @ (solution.basis.T @ result.column_sums(pulls))
            return solution.basis @ along, float(np.linalg.norm(along)), None
        # Orthogonalising each row first makes the rounding the same at every step.

        along = self._inverse @ sum(block @ pulls[part] for part, block in solution.axes(result.design))
        moves = np.concatenate([along @ block for _, block in solution.axes(result.design)])
        return solution.basis @ along, float(np.linalg.norm(along)), moves
