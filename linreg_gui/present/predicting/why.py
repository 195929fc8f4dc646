"""Why this prediction: the way from the average case to this one, a feature at a time."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.answers.why import prediction_parts
from linreg_gui.model.predicting.predictor import Predictor
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.table import Table
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.right_to_left import in_place

from .scale import Scale, cell_text

_MOST_FEATURES = 10


@dataclass(frozen=True)
class Bar:
    """A move from `start` to `end`, or a total if it has no start."""

    label: str
    text: str
    end: float
    start: float | None = None
    explained: bool = True


def waterfall(
    predictor: Predictor, case: Table, actual: float = math.nan, progress: Progress = unwatched
) -> list[Bar]:
    """For the one row of `case`, largest part first. Empty if it has no prediction."""
    result, scale = predictor.result, Scale.of(predictor)
    if np.isnan(predictor.figures(case)[0, 0]):
        return []
    found = prediction_parts(result, case, progress)
    parts = sorted(zip(found.features, found.parts[:, 0].tolist(), strict=True), key=lambda p: -abs(p[1]))
    kept = len(parts) if len(parts) <= _MOST_FEATURES + 1 else _MOST_FEATURES
    moves = [
        (f"{in_place(name)} = {cell_text(case[name], 0, result.table)}", part) for name, part in parts[:kept]
    ]
    if rest := parts[kept:]:
        moves.append((counted(len(rest), "other feature"), sum(part for _, part in rest)))

    at = found.average
    bars = [Bar("Average case", scale.text(at), at)]
    # Every part is written to the decimals that the largest needs.
    largest = max([1e-9 * abs(at) or 1e-300, *(abs(part) for _, part in parts)])
    decimals = 4 - math.floor(math.log10(largest))
    for label, part in moves:
        bars.append(
            Bar(label, scale.gap(round(part, decimals) if abs(part) > largest / 1_000 else 0), at + part, at)
        )
        at += part
    bars.append(Bar(predictor.name, scale.text(at), at))
    if math.isfinite(actual) and not scale.bounds:
        bars.append(Bar("Not explained", scale.gap(actual - at), actual, at, explained=False))
        bars.append(Bar(f"Actual {scale.label}", scale.text(actual), actual))
    return bars
