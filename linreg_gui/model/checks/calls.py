"""How well chances call a yes or a no: the counts at any threshold, the ROC curve and its area."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linreg_gui.model.fitting.result import Result


class Scored(NamedTuple):
    """The rows on which chances are judged: the held-out ones, if there are any."""

    chances: np.ndarray
    outcomes: np.ndarray
    weights: np.ndarray | None
    held_out: bool


class Confusion(NamedTuple):
    true_yes: float
    false_no: float
    false_yes: float
    true_no: float


@dataclass(frozen=True, eq=False)
class Calls:
    # The distinct chances, falling.
    chances: np.ndarray
    # From none, the weight of events and of other rows that have at least each of those chances.
    true_yes: np.ndarray
    false_yes: np.ndarray

    def at(self, threshold: float) -> Confusion:
        """A row is called yes if its chance is at least `threshold`."""
        called = len(self.chances) - int(np.searchsorted(self.chances[::-1], threshold))
        right, wrong = float(self.true_yes[called]), float(self.false_yes[called])
        return Confusion(right, float(self.true_yes[-1]) - right, wrong, float(self.false_yes[-1]) - wrong)

    @property
    def roc(self) -> tuple[np.ndarray, np.ndarray]:
        """False and true positive rates. NaN if only one outcome occurs."""
        with np.errstate(invalid="ignore"):
            return self.false_yes / self.false_yes[-1], self.true_yes / self.true_yes[-1]

    @property
    def area(self) -> float:
        """The chance that an event outranks another row, with ties counting half."""
        x, y = self.roc
        return float(np.diff(x) @ (y[1:] + y[:-1]) / 2)


def scored_rows(result: Result) -> Scored:
    points = result.points
    held_out, weights = result.scored_points(test=True)
    if not held_out.any():
        overall = result.overall
        return Scored(overall.fitted, overall.y, overall.weights, False)
    return Scored(points.fitted[held_out], points.actual[held_out], weights, True)


def calls(scored: Scored) -> Calls:
    order = np.argsort(-scored.chances)
    chances, events = scored.chances[order], scored.outcomes[order]
    weights = 1.0 if scored.weights is None else scored.weights[order]
    last = np.append(np.flatnonzero(np.diff(chances)), len(chances) - 1)
    true_yes, false_yes = (np.append(0, np.cumsum(own * weights)[last]) for own in (events, 1 - events))
    return Calls(chances[last], true_yes, false_yes)
