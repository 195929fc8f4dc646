"""The lines of the list of effects: a feature, or one of the coefficients that it opens to."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.model.answers.features import terms_reading
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.present.formatting.numbers import number, p_value

from .effects import signed_size
from .feature_effects import Effect, feature_effects
from .natural_changes import measure

# With more coefficients than this, the window lists features.
FEW_COEFFICIENTS = 6
_MOST_OPENED = 60

# An interval's ends and its estimate, scaled so that the furthest from zero is at ±1.
Bar = tuple[float, float, float]


@dataclass(frozen=True)
class FeatureLine:
    effect: Effect
    # The effect in words or, while rows are selected, its size with and without them.
    words: str


@dataclass(frozen=True)
class LevelLine:
    feature: str
    label: str
    # The coefficient's position, or None for a remark.
    position: int | None = None
    estimate: str = ""
    p: str = ""
    bar: Bar | None = None


def feature_lines(result: Result, without: Result | None, progress: Progress) -> list[FeatureLine]:
    lines = []
    for effect in feature_effects(result, progress):
        words = effect.brief
        if without is not None and effect.changes:
            progress(0.5)
            sizes = (
                measure(fit, effect.feature, effect.changes[:1]).estimate[0] for fit in (result, without)
            )
            words = "{} → {} without the selected".format(*(signed_size(result, size) for size in sizes))
        lines.append(FeatureLine(effect, words))
    return lines


def level_lines(result: Result, name: str) -> list[LevelLine]:
    """A category's levels are sorted, on one scale. Of very many, only the highest and lowest are listed."""
    found, lines = result.coefficients, []
    for entry in terms_reading(result, [name]):
        if entry.is_category and entry.spare:
            reference = result.coding.levels[entry.variable][0]
            lines.append(LevelLine(name, f"Coefficients and p, against {reference}"))
        at = np.arange(entry.positions.start, entry.positions.stop)
        if entry.is_category or len(at) > _MOST_OPENED:
            at = at[np.argsort(-found.estimate[at], kind="stable")]
        hidden = len(at) - _MOST_OPENED
        at = np.delete(at, slice(_MOST_OPENED // 2, -_MOST_OPENED // 2)) if hidden > 0 else at
        ends = np.array([found.ci_low[at], found.estimate[at], found.ci_high[at]])
        reach = np.nan_to_num(np.abs(ends)).max(initial=0)
        for i, (j, bar) in enumerate(zip(at.tolist(), ends.T, strict=True)):
            if hidden > 0 and i == _MOST_OPENED // 2:
                lines.append(LevelLine(name, f"{hidden:,} more in All tables"))
            column = result.coding.coefficients[j]
            label = str(column.parts[0][1]) if entry.is_category else column.label
            estimate = "dropped" if found.aliased[j] else number(found.estimate[j])
            scaled = tuple(bar / reach) if np.isfinite(bar).all() and reach else None
            lines.append(LevelLine(name, label, j, estimate, p_value(found.p[j]), scaled))
    return lines
