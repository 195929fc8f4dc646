"""Huber regression: least squares in which rows far from the fit count for less."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from .progress import Progress, unwatched
from .refusal import Refusal
from .result import Result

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
    done = 0.0
    for _ in range(_MOST_STEPS):
        sizes = np.abs(residuals * roots)
        scale = float(np.median(sizes)) / _NORMAL_MAD
        if scale <= rounding:
            # Over half of the rows lie on the fit, and the rest have no say.
            weights = (sizes <= 1e3 * rounding).astype(float)
            break
        weights = TUNING * scale / np.maximum(sizes, TUNING * scale)
        step = _step(result, residuals * roots, weights, progress, done)
        # A step of one scale moves the estimates by about one standard error.
        distance = float(np.linalg.norm(step)) / (1e-14 * n * scale + 0.1 * rounding * math.sqrt(n))
        if distance <= 1:
            break
        done = max(done, 1 - math.log10(distance) / 12)
        shifted += solution.basis @ step
        for part, block in result.design.blocks(solution.shift):
            np.subtract(target[part], shifted @ block, out=residuals[part])
    else:
        raise Refusal(
            "Huber regression did not settle on this data. It needs more rows for each coefficient."
        )
    shifted[0] += solution.y_shift - solution.shift @ shifted
    return HuberFit(result, np.where(solution.kept, shifted, np.nan), scale, residuals, weights)


def _step(
    result: Result, residuals: np.ndarray, weights: np.ndarray, progress: Progress, done: float
) -> np.ndarray:
    """The weighted fit to the residuals, in the orthonormal basis."""
    gram, moments = np.zeros((result.rank, result.rank)), np.zeros(result.rank)
    for part, block in result.orthonormal_blocks():
        progress(done)
        roots = np.sqrt(weights[part])
        block *= roots
        gram += block @ block.T
        moments += block @ (residuals[part] * roots)
    return np.linalg.lstsq(gram, moments)[0]
