"""Logistic regression by iteratively reweighted least squares, which is Newton's method."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.design.matrix import Design
from linreg_gui.model.numerics.weights import by_weight
from linreg_gui.model.progress import Progress, stage
from linreg_gui.model.refusal import Refusal

from .solution import Solution
from .solver import solve

_MOST_STEPS, _LEVEL_STEPS, _BLOCK_ROWS = 100, 4, 16_384
# These are changes in a row's log odds. Standard errors are right to the last, and the fit to its square.
_SETTLED, _ROUNDING, _SAFE_STEP = 1e-7, 1e-4, 1.0
# Beyond these log odds against and for a row's own outcome, its working values would overflow.
_MARGINS = (-30.0, 200.0)


@dataclass(frozen=True, eq=False)
class Reweighting:
    """The weights of the last least-squares problem, and the log odds that it gave."""

    weights: np.ndarray
    linear: np.ndarray


class Diverged(Exception):
    """The likelihood has no maximum: it rises for ever along `direction`, a change in the coefficients."""

    def __init__(self, rows: np.ndarray, direction: np.ndarray, last: tuple[Solution, Reweighting]) -> None:
        # A mask of the rows whose chance goes to 0 or 1.
        self.rows = rows
        self.direction, self.last = direction, last


def log_losses(margins: np.ndarray) -> np.ndarray:
    """Minus the log of the chance given to what happened, from its log odds."""
    return np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)


def reweight(
    design: Design,
    y: np.ndarray,
    weights: np.ndarray | None,
    progress: Progress,
    start: np.ndarray | None,
    for_errors: bool = True,
) -> tuple[Solution, Reweighting]:
    """Without `for_errors`, only the coefficients and the log odds are wanted, and those settle sooner."""
    signs, settled = 2 * y - 1, _SETTLED if for_errors else _ROUNDING
    linear = _first_guess(design, y, weights) if start is None else _levels_moved(design, y, weights, start)
    earlier, previous = np.zeros(design.coding.width), math.inf
    target, working = np.empty(design.n), np.empty(design.n)
    edges = range(0, design.n + _BLOCK_ROWS, _BLOCK_ROWS)

    def loss(linear: np.ndarray) -> float:
        return float(np.average(log_losses(signs * linear), weights=weights))

    for step in range(_MOST_STEPS):
        for part in map(slice, edges, edges[1:]):
            against = np.exp(-np.clip(signs[part] * linear[part], *_MARGINS))
            inverse_chance = 1 + against
            np.divide(against, inverse_chance**2, out=working[part])
            np.add(linear[part], signs[part] * inverse_chance, out=target[part])
        if weights is not None:
            working *= weights
        watch = stage(progress, step, step + 3)
        solution = solve(design, target, working, watch, refined=False)
        reached = solution.values(design)
        gains = np.subtract(reached, linear, out=target)
        gains *= signs
        size = max(float(gains.max()), -float(gains.min()))
        found = solution, Reweighting(working, reached)
        if size <= settled or previous / 2 < size <= _ROUNDING:
            return found
        if ((reached > 0) == (y > 0)).all() and reached.all():
            raise Diverged(np.ones(design.n, dtype=bool), solution.shifted, found)
        # A step that helps some rows and harms none could be repeated for ever.
        if step and size > _SAFE_STEP / 2 and gains.min() > -_SETTLED:
            raise Diverged(gains > _ROUNDING, solution.shifted - earlier, found)
        # A guess need not be a fit of this model, so its loss is no standard for the first step.
        if size > _SAFE_STEP and step:
            before = loss(linear)
            while size > _SAFE_STEP and loss(reached) > before * (1 + 1e-12):
                reached, size = (linear + reached) / 2, size / 2
        linear, earlier, previous = reached, solution.shifted, size
    raise Refusal(
        "The logistic fit did not settle, because the features all but separate the two outcomes. "
        "Use fewer features, or more rows.",
        code="separation",
    )


def _first_guess(design: Design, y: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """The log odds of the share of events, within each level if some are absorbed."""
    entry = design.coding.absorbed
    codes = design.values[entry.variable] if entry else np.zeros(design.n, np.intp)
    counts = np.bincount(2 * codes + (y > 0), weights, 2 * (codes.max() + 1)).reshape(-1, 2)
    counts = counts + 0.01 * counts.sum() / design.n
    return np.log(counts[:, 1] / counts[:, 0])[codes]


def _levels_moved(design: Design, y: np.ndarray, weights: np.ndarray | None, start: np.ndarray) -> np.ndarray:
    """A guess from other rows is furthest off in the absorbed levels, whose own Newton steps are cheap."""
    if not (entry := design.coding.absorbed):
        return start
    codes = design.values[entry.variable]
    events = np.bincount(codes, by_weight(y, weights))
    against, moves = np.exp(-start.clip(*_MARGINS)), np.zeros(len(events))
    for _ in range(_LEVEL_STEPS):
        chance = 1 / (1 + against * np.exp(-moves)[codes])
        expected = by_weight(chance, weights)
        gaps, spreads = events - np.bincount(codes, expected), np.bincount(codes, expected * (1 - chance))
        steps = gaps / np.maximum(spreads, np.abs(gaps) / _SAFE_STEP + 1e-300)
        moves += steps
        if np.abs(steps).max() ** 2 <= _ROUNDING:
            break
    return start + moves[codes]
