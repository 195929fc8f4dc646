"""The model's columns measured from their means, and their spreads."""

from __future__ import annotations

import numpy as np

from linreg_gui.model.progress import unwatched
from linreg_gui.model.solving.solver import solve

from .solved import SolvedFit


def centred_columns(fit: SolvedFit) -> np.ndarray:
    """The kept columns in an orthonormal basis, less their means if there is an intercept.

    Those of absorbed levels are left as zeros.
    """
    return _centred(fit, fit.working_weights)


def standardiser(fit: SolvedFit) -> np.ndarray:
    """Each column's standard deviation, over the target's unless that is log odds. NaN if it has none.

    Without an intercept both are taken about 0.
    """
    spreads = np.linalg.norm(_centred(fit, fit.weights), axis=0)
    if absorbed := fit.solution.absorbed:
        totals = np.bincount(absorbed.codes, fit.weights)[absorbed.skipped :]
        rest = 1 - totals / fit.total_weight if fit.has_intercept else 1
        spreads[absorbed.entry.positions] = np.sqrt(totals * rest)
    return np.where(spreads > 0, spreads / fit.target_spread, np.nan)


def _centred(fit: SolvedFit, weights: np.ndarray | None) -> np.ndarray:
    solution, (others, places) = fit.solution, fit.coding.without_absorbed
    if solution.absorbed or weights is not fit.working_weights:
        solution = solve(fit.design.under(others), fit.y, weights, unwatched, refined=False)
    columns = np.zeros((solution.rank, fit.coding.width))
    columns[:, places[solution.kept]] = np.linalg.inv(solution.basis[solution.kept])
    return columns[int(fit.has_intercept) :]
