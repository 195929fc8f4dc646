"""Predictions with their intervals, on the scale of the formula's left-hand side, or as chances."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.model.design.matrix import Design

from .covariance import Covariance, Directions
from .solved import SolvedFit


@dataclass(frozen=True, eq=False)
class Prediction:
    """One value a row. NaN where a row lacks a feature or has a level that the model never saw."""

    fit: np.ndarray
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
    """`weights` are the new rows' precisions."""
    solution, link = model.solution, model.link
    se, leverage = np.empty(design.n), np.empty(design.n)
    absorbed = solution.absorbed
    codes = np.maximum(design.values[absorbed.entry.variable], 0) if absorbed else None
    with np.errstate(all="ignore"):
        for part, axes in solution.axes(design):
            se[part] = covariance.standard_errors(Directions(axes.T, None if codes is None else codes[part]))
            leverage[part] = np.einsum("ij,ij->j", axes, axes)
        if absorbed:
            leverage += absorbed.inverse_weights[codes]
        se[~design.usable] = leverage[~design.usable] = np.nan
        linear, critical = solution.values(design), covariance.critical(model.spec.level)
        scatter = model.scatter / np.where(weights > 0, weights, np.nan)
        # One case's interval rests on the classical scatter, so it need not go where `se` is withheld.
        variance = np.where(np.isnan(se), model.dispersion * leverage, se**2) if covariance.blind else se**2
        margins = (critical * se, critical * np.sqrt(variance + scatter))
        ci_low, ci_high, pi_low, pi_high = (
            link.inverse(linear + way * m) for m in margins for way in (-1, 1)
        )
        estimable = estimable_rows(model, design)
        return Prediction(link.inverse(linear), ci_low, ci_high, pi_low, pi_high, leverage, estimable)


def estimable_rows(model: SolvedFit, design: Design) -> np.ndarray:
    estimable = np.ones(design.n, dtype=bool)
    if model.aliasing:
        relations, (others, places) = np.array(list(model.aliasing.values())), model.coding.without_absorbed
        sizes, levels = np.abs(relations[:, places]), model.coding.absorbed
        for part, block in design.under(others).blocks(model.centres[places]):
            broken = relations[:, places] @ block
            scale = sizes @ (np.abs(block) + model.spreads[places, None])
            if levels:
                cell, value = design.cells(levels, part)
                broken += relations[:, cell] * value
            estimable[part] = (np.abs(broken) <= 1e-6 * scale).all(axis=0)
    return estimable
