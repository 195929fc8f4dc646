"""Huber regression: least squares in which rows far from the fit count for less."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.cross_products import combined, moments
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal

# Residuals beyond this many scales lose weight. It keeps 95% of least squares' efficiency on normal errors.
TUNING = 1.345
_NORMAL_MAD = 0.6745
_MOST_STEPS = 1_000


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


def fit_huber(result: Result, progress: Progress = unwatched) -> HuberFit:
    """Reweighted least squares from the ordinary fit, with the scale found afresh at each step."""
    solution, n = result.solution, result.n_used
    roots = 1.0 if result.weights is None else np.sqrt(result.weights)
    target = result.y - solution.y_shift
    rounding = 1e-13 * float(np.median(np.abs(target * roots)) or np.abs(target * roots).mean())
    shifted, residuals = solution.shifted.copy(), result.residuals.copy()
    steering, inverse = np.ones(n), np.eye(result.rank)
    previous, done = math.inf, 0.0

    def watch(_: float) -> None:
        progress(done)

    for _ in range(_MOST_STEPS):
        sizes = np.abs(residuals * roots)
        scale = float(np.median(sizes)) / _NORMAL_MAD
        if scale <= rounding:
            # Over half of the rows lie on the fit, and the rest have no say.
            weights = (sizes <= 1e3 * rounding).astype(float)
            break
        weights = TUNING * scale / np.maximum(sizes, TUNING * scale)
        # The matrix sets the speed, not the answer, so it is reused until the weights have drifted.
        drift = weights / steering
        if drift.max() > 1.3 or drift.min() < 0.7:
            gram = result.orthonormal_products(weights, progress=watch)[:-1, :-1]
            steering, inverse = weights, np.linalg.pinv(gram, hermitian=True)
        watch(0.0)
        step = inverse @ _gradient(result, residuals * weights * roots**2)
        # A step of one scale is about one standard error. Tiny steps that stop shrinking are rounding.
        distance = float(np.linalg.norm(step)) / (1e-14 * n * scale + 0.1 * rounding * math.sqrt(n))
        if distance <= 1 or (distance >= previous and np.linalg.norm(step) < 1e-5 * scale):
            break
        previous, done = distance, max(done, 1 - math.log10(distance) / 12)
        shifted += solution.basis @ step
        residuals = target - combined(result.design, solution.shift, shifted)
    else:
        raise Refusal(
            "Huber regression did not settle on this data. It needs more rows for each coefficient."
        )
    shifted[0] += solution.y_shift - solution.shift @ shifted
    return HuberFit(result, np.where(solution.kept, shifted, np.nan), scale, residuals, weights)


def _gradient(result: Result, values: np.ndarray) -> np.ndarray:
    """In the orthonormal basis, where it is well conditioned."""
    solution = result.solution
    return solution.basis.T @ moments(result.design, solution.shift, lambda part: values[None, part])[:, 0]
