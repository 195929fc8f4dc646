"""What Fit by group draws: each group's effects, and for one number each group's line."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.model.answers.averages import most_cases
from linreg_gui.model.answers.curves import averaged_values
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.level_order import has_own_order
from linreg_gui.model.progress import Progress
from linreg_gui.present.formatting.axes import Axis, span
from linreg_gui.present.formatting.right_to_left import in_place
from linreg_gui.present.results.effects import signed_size
from linreg_gui.present.tables.fit_tables import ResultTable
from linreg_gui.present.tables.group_effects import (
    GroupEffect,
    GroupEffects,
    group_effects,
    groups_table,
    verdict,
)

from .cloud import MOST_GROUPS, NO_POINTS, Cloud, point_styles
from .intervals import MOST_LABELLED, Intervals, as_effects, range_of
from .scales import target_axis

_MOST_PANELS, _LINE_POINTS = 3, 41
_REACH_OF_ZERO = 3


@dataclass(frozen=True, eq=False)
class GroupLines:
    x_axis: Axis
    y_axis: Axis
    cloud: Cloud
    # By group, its x and y.
    lines: dict[str, tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True, eq=False)
class GroupsScene:
    result: Result
    column: str
    lines: GroupLines | None
    effects: tuple[Intervals, ...]
    table: ResultTable
    caption: str


def groups_scene(result: Result, by: str, focus: str | None, progress: Progress) -> GroupsScene:
    found = group_effects(result, by, focus, progress)
    shown = [effect for effect in found.effects if effect.feature == focus] or found.effects[:_MOST_PANELS]
    lone = len(shown) == 1 and not features_of(result)[shown[0].feature].levels
    lines = _lines(found, shown[0].feature) if lone and len(found.groups.fits) <= MOST_GROUPS else None
    names = list(found.groups.fits)
    order = np.arange(len(names))
    if shown and not has_own_order(result.table[by]):
        order = np.argsort(-shown[0].found.estimate[:-1], kind="stable")
    effects = tuple(_intervals(found, effect, order, coloured=lines is not None) for effect in shown)
    return GroupsScene(result, by, lines, effects, groups_table(found), verdict(found, focus))


def _intervals(found: GroupEffects, effect: GroupEffect, order: np.ndarray, coloured: bool) -> Intervals:
    names, (spoken, axis) = list(found.groups.fits), as_effects(found.result, effect.found, effect.title)
    texts = tuple(signed_size(found.result, value) for value in effect.found.estimate[order])
    low, high = range_of(spoken, order, spoken.estimate[-1:])
    # Zero is shown unless it is so far off that the differences could not be seen.
    near = max(abs(low), abs(high)) < _REACH_OF_ZERO * (high - low)
    return Intervals(
        axis,
        range_of(spoken, order, np.array([0.0, spoken.estimate[-1]])) if near else (low, high),
        tuple(in_place(names[i]) for i in order),
        spoken.estimate[order],
        spoken.ci_low[order],
        spoken.ci_high[order],
        texts if len(order) <= MOST_LABELLED else (),
        overall=spoken.estimate[-1],
        zero=0.0,
        colours=tuple(order.tolist()) if coloured else (),
        label=found.groups.column,
    )


def _lines(found: GroupEffects, name: str) -> GroupLines:
    """With points only where no other feature moves them off the lines."""
    result, fits, lines = found.result, found.groups.fits, {}
    column, group = result.table[name], np.full(result.n_total, -1)
    for i, (level, fit) in enumerate(fits.items()):
        x = np.linspace(*span(column.values[fit.rows], margin=0), min(_LINE_POINTS, most_cases(fit)))
        lines[level], group[fit.rows] = (x, averaged_values(fit, {name: x})), i
    points, cloud = result.points, NO_POINTS
    if found.groups.formula.features == (name,) and not result.yes_no_target:
        own = group[points.rows]
        cloud = Cloud.of(
            np.where(own < 0, np.nan, points.of(column)),
            points.actual,
            points.rows,
            point_styles(points, own),
        )
    return GroupLines(Axis.of(column), target_axis(result), cloud, lines)
