"""How far each coefficient would move without one row, in its standard errors."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.model.design.cross_products import mapped_blocks
from linreg_gui.model.fitting.result import Result

from .diagnostics import Diagnostics
from .trials import plain_effects

# An effect that moves by more standard errors than this leaves its own interval.
_SWAYING = 2


@dataclass(frozen=True)
class Sway:
    """One row, by its position in the table, and how many standard errors it moves one effect by."""

    row: int
    label: str
    errors: float


def largest_sway(diagnostics: Diagnostics) -> Sway | None:
    """Cook's distance averages over the coefficients, so among many it misses a row that decides just one."""
    result = diagnostics.result
    positions = [entry.positions.start for entry in plain_effects(result)]
    # No coefficient moves by more than the row's own fitted value does, which is quick to see.
    if not positions or not (np.abs(diagnostics.dffits) > _SWAYING).any():
        return None
    (row,), (moves,) = largest_dfbetas(result, positions, 1)
    worst = np.abs(moves).argmax()
    label, errors = result.coding.coefficients[positions[worst]].label, abs(moves[worst])
    return Sway(row, label, errors) if errors > _SWAYING else None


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
