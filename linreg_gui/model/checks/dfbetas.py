"""How far each coefficient would move without one row, in its standard errors."""

from __future__ import annotations

import numpy as np

from linreg_gui.model.design.cross_products import mapped_blocks
from linreg_gui.model.fitting.result import Result

from .diagnostics import Diagnostics


def largest_dfbetas(result: Result, positions: list[int], most: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions in the table of the rows that move any of some coefficients most, and their DFBETAS."""
    solution = result.solution
    pulls = solution.basis @ (solution.raw_basis[positions] / result.unscaled_errors[positions, None]).T
    with np.errstate(all="ignore"):
        weights = 1.0 if result.case_weights is None else result.case_weights
        factors = Diagnostics(result).weighted_rstudent * np.sqrt(weights / (1 - result.leverage))
        largest = np.empty(result.n_used)
        for part, block in mapped_blocks(result.design, solution.shift, pulls):
            largest[part] = np.abs(block).max(axis=0) * np.abs(factors[part])
        chosen = np.argpartition(-largest, min(most, len(largest)) - 1)[:most]
        chosen = chosen[np.argsort(-largest[chosen], kind="stable")]
        blocks = mapped_blocks(result.design_among(chosen), solution.shift, pulls)
        return result.rows[chosen], (np.hstack([block for _, block in blocks]) * factors[chosen]).T
