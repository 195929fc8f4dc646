"""Turning chances into calls: the ROC curve, and the right and wrong calls at a threshold."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linreg_gui.model.answers.features import once_a_fit
from linreg_gui.model.checks.calls import Calls, calls, scored_rows
from linreg_gui.model.fitting.event import Event
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.numbers import fixed, percent

_CURVE_POINTS = 600


class Tile(NamedTuple):
    """One of the four kinds of call. Its row is what happened, and its column what was called."""

    row: int
    column: int
    text: str
    # Of the rows with this outcome.
    share: float


@dataclass(frozen=True, eq=False)
class ThresholdScene:
    event: Event
    calls: Calls
    roc: tuple[np.ndarray, np.ndarray]
    area: float
    judged_on: str
    # Of the fitted rows. A rare event's chance may never reach a half, so calls start from this.
    event_share: float

    def threshold(self, chosen: float) -> float:
        return self.event_share if chosen < 0 else min(chosen, 1)

    def tiles(self, threshold: float) -> list[Tile]:
        counts = np.reshape(self.calls.at(threshold), (2, 2))
        return [
            Tile(
                i,
                j,
                fixed(count, 0 if count % 1 == 0 or counts.sum() > 100 else 1),
                _of(count, counts[i].sum()),
            )
            for (i, j), count in np.ndenumerate(counts)
        ]

    def caption(self, threshold: float) -> str:
        found = self.calls.at(threshold)
        total, called = sum(found), found.true_yes + found.false_yes
        right, guessed = (found.true_yes + found.true_no) / total, (found.true_yes + found.false_no) / total
        text = f"At {percent(threshold, 3)}, {percent(right, 3)} of all calls are right."
        if called:
            text += (
                f" Of the rows called {self.event.level}, {percent(found.true_yes / called, 3)} are so, "
                f"against {percent(guessed, 3)} of all rows."
            )
        return f"{text} {self.judged_on}"


@once_a_fit
def threshold_scene(result: Result) -> ThresholdScene:
    assert result.event is not None
    scored = scored_rows(result)
    found = calls(scored)
    x, y = found.roc
    # Evenly along the curve, which may have a step for each of a million rows.
    kept = np.unique(np.searchsorted(x + y, np.linspace(0, 2, _CURVE_POINTS)).clip(max=len(x) - 1))
    kept = kept if len(x) > _CURVE_POINTS else np.arange(len(x))
    rows = counted(len(scored.chances), "held-out row" if scored.held_out else "fitted row")
    note = f"Judged on the {rows}" + (", by weight" if scored.weights is not None else "")
    note += "." if scored.held_out else ", which flatters it a little."
    event_share = round(float(np.average(result.overall.y, weights=result.overall.weights)), 4)
    return ThresholdScene(result.event, found, (x[kept], y[kept]), found.area, note, event_share)


def _of(part: float, whole: float) -> float:
    return part / whole if whole else math.nan
