"""Predictions with their intervals, on the scale of the formula's left-hand side."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .cross_products import combined, mapped_blocks
from .design import Design
from .solver import Solution

if TYPE_CHECKING:
    from .result import Result


@dataclass(frozen=True, eq=False)
class Prediction:
    """One value a row. NaN where a row lacks a feature or has a level that the model never saw."""

    fit: np.ndarray
    se_fit: np.ndarray
    ci_low: np.ndarray
    ci_high: np.ndarray
    pi_low: np.ndarray
    pi_high: np.ndarray
    # x inv(X'WX) x', which is the row's leverage if its weight is 1.
    leverage: np.ndarray
    # False where the row breaks a relation for which a column was dropped, so the data cannot say.
    estimable: np.ndarray


def predicted_values(solution: Solution, design: Design) -> np.ndarray:
    with np.errstate(all="ignore"):
        values = combined(design, solution.shift, solution.shifted)
    values += solution.y_shift
    values[~design.usable] = np.nan
    return values


def predict(result: Result, design: Design, weights: np.ndarray | float) -> Prediction:
    solution = result.solution
    se, leverage = np.empty(design.n), np.empty(design.n)
    estimable = np.ones(design.n, dtype=bool)
    relations = np.array(list(solution.relations.values())).reshape(-1, len(solution.shift))
    typical = solution.lengths / np.sqrt(result.total_weight)
    with np.errstate(all="ignore"):
        for part, directions in mapped_blocks(design, solution.shift, solution.basis):
            se[part] = result.covariance.standard_errors(directions.T)
            leverage[part] = np.einsum("ij,ij->j", directions, directions)
        for part, block in design.blocks(solution.shift) if len(relations) else ():
            scale = np.abs(relations) @ (np.abs(block) + typical[:, None])
            estimable[part] = (np.abs(relations @ block) <= 1e-6 * scale).all(axis=0)
        se[~design.usable] = leverage[~design.usable] = np.nan
        fit = predicted_values(solution, design)
        for_mean = result.critical_t * se
        scatter = result.summary.sigma**2 / np.where(weights > 0, weights, np.nan)
        for_case = result.critical_t * np.sqrt(se**2 + scatter)
        return Prediction(
            fit, se, fit - for_mean, fit + for_mean, fit - for_case, fit + for_case, leverage, estimable
        )
