"""Each feature in a line: its share of what is explained, its direction and its effect."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from linreg_gui.model.answers.features import once_a_fit, partners_of
from linreg_gui.model.answers.importance import importance
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.numbers import UNDEFINED, fixed
from linreg_gui.present.formatting.right_to_left import in_place

from .effects import signed_size
from .natural_changes import (
    Change,
    FeatureChanges,
    ends_in_a_sure_level,
    extremes,
    levels_test,
    measure,
    natural_changes,
    outline,
)

# A turn that is smaller than this share of a curve's height is not worth a word.
_SLIGHT = 0.1


class Direction(StrEnum):
    RISES = "▲"
    FALLS = "▼"
    # Levels, or a curve that turns.
    VARIES = "◆"
    UNCLEAR = "○"


@dataclass(frozen=True)
class Effect:
    feature: str
    share: float
    direction: Direction
    # Such as "+10.4% per unit", averaged over the rows.
    brief: str
    # What `brief` measures.
    changes: tuple[Change, ...] = ()

    @property
    def share_text(self) -> str:
        if not np.isfinite(self.share):
            return UNDEFINED
        return f"{fixed(100 * self.share, 0 if 0.0995 <= self.share < 0.995 or self.share >= 0.9995 else 1)}%"


@once_a_fit
def feature_effects(result: Result, progress: Progress = unwatched) -> list[Effect]:
    """The most important first."""
    features, found, effects = natural_changes(result, progress), importance(result, progress), []
    for i, (name, share) in enumerate(zip(found.features, found.share.tolist(), strict=True)):
        progress((1 + i / len(features)) / 2)
        direction, brief, changes = _summed_up(result, features[name])
        if changes and (partners := partners_of(result, name)):
            brief += f", varies with {listed(partners, 2)}"
        effects.append(Effect(name, share, direction, brief, changes))
    return effects


def _summed_up(result: Result, feature: FeatureChanges) -> tuple[Direction, str, tuple[Change, ...]]:
    # Among several levels the reference is just one, so the furthest two are compared.
    by_ends = len(feature.feature.levels) > 2 or ends_in_a_sure_level(result, feature)
    if by_ends and (ends := extremes(result, feature)):
        high, low = (feature.spell_level(ends.means.levels[i]) for i in (ends.high, ends.low))
        brief = _versus(signed_size(result, ends.gap, _digits(result)), high, low)
        # The levels can differ as a whole though no one pair does.
        test = None if ends.is_clear else levels_test(result, feature.column.name)
        if ends.is_clear or (test and test.p < 1 - result.spec.level):
            return Direction.VARIES, brief, ends.changes
        return Direction.UNCLEAR, f"{brief}, perhaps none", ends.changes
    curved = not feature.discrete and not feature.changes[0].per
    changes = (feature.between(*feature.settings),) if curved else feature.changes
    found = measure(result, feature.column.name, changes) if changes else None
    if found is None or not np.isfinite(found.estimate).any():
        return Direction.UNCLEAR, "cannot be estimated from these rows", ()
    if curved and (turning := _turning(result, feature)):
        return Direction.VARIES, turning, changes
    i = int(np.nanargmax(np.abs(np.where(np.isfinite(found.t), found.t, found.estimate))))
    size = signed_size(result, found.estimate[i], _digits(result))
    if feature.discrete:
        brief = _versus(size, feature.spell(changes[i].end), feature.spell(changes[i].start))
    elif curved:
        brief = f"{size} from {' to '.join(map(feature.spell, feature.settings))}, curved"
    else:
        brief = f"{size} per {changes[0].per}"
    if len(changes) > 1:
        direction = Direction.VARIES
    elif np.isnan(found.ci_high[i]) and result.covariance.defined:
        direction, brief = Direction.UNCLEAR, f"{brief}, with no interval"
    elif found.ci_low[i] <= 0 <= found.ci_high[i]:
        direction, brief = Direction.UNCLEAR, f"{brief}, perhaps none"
    else:
        direction = Direction.RISES if found.estimate[i] > 0 else Direction.FALLS
    return direction, brief, (changes[i],)


def _versus(size: str, level: str, other: str) -> str:
    """The size leads, so that long names cannot crowd it out."""
    return f"{size} for {in_place(level)} vs {in_place(other)}"


def _digits(result: Result) -> int:
    """A percentage is taken in at a glance with two."""
    return 2 if result.target.log_base or result.yes_no_target else 3


def _turning(result: Result, feature: FeatureChanges) -> str:
    """How a curve turns within the bulk of the data. Empty if it only rises or only falls."""
    _, height = outline(result, feature.column)
    least = _SLIGHT * np.ptp(height)
    peaks, dips = (
        (np.minimum(y - np.minimum.accumulate(y), y - np.minimum.accumulate(y[::-1])[::-1]) > least).any()
        for y in (height, -height)
    )
    if peaks and dips:
        return "rises and falls by turns"
    return "rises, then falls" if peaks else "falls, then rises" if dips else ""
