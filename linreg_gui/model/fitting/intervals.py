"""Predictions with their intervals, on the scale of the formula's left-hand side."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .covariance import Covariance
from .cross_products import mapped_blocks
from .design import Design
from .solved import SolvedFit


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


def predict(
    model: SolvedFit, covariance: Covariance, design: Design, weights: np.ndarray | float
) -> Prediction:
    solution = model.solution
    se, leverage = np.empty(design.n), np.empty(design.n)
    estimable = np.ones(design.n, dtype=bool)
    aliasing = np.array(list(solution.aliasing.values())).reshape(-1, len(solution.shift))
    with np.errstate(all="ignore"):
        for part, directions in mapped_blocks(design, solution.shift, solution.basis):
            se[part] = covariance.standard_errors(directions.T)
            leverage[part] = np.einsum("ij,ij->j", directions, directions)
        for part, block in design.blocks(solution.shift) if len(aliasing) else ():
            scale = np.abs(aliasing) @ (np.abs(block) + model.spreads[:, None])
            estimable[part] = (np.abs(aliasing @ block) <= 1e-6 * scale).all(axis=0)
        se[~design.usable] = leverage[~design.usable] = np.nan
        fit = solution.values(design)
        for_mean = covariance.critical(model.spec.level) * se
        scatter = (
            np.float64(solution.rss) / (model.df_resid or np.nan) / np.where(weights > 0, weights, np.nan)
        )
        for_case = covariance.critical(model.spec.level) * np.sqrt(se**2 + scatter)
        return Prediction(
            fit, se, fit - for_mean, fit + for_mean, fit - for_case, fit + for_case, leverage, estimable
        )
