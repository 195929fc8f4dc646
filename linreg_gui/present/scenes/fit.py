"""What the Fit view draws: a panel for each feature, with the model's curves through it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.model.answers.curves import adjusted_points
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.axes import Axis, Range, span
from linreg_gui.present.formatting.family_words import words_for
from linreg_gui.view_settings import DEFAULT_VIEW, ViewSettings

from .chances import CHANCE_RANGE, point_heights
from .cloud import NO_POINTS, Cloud, point_styles
from .grouping import grouping, moderator
from .panels import Curve, Panel, actual_against_predicted, curve_panel, level_panel, mean_panel
from .scales import target_axis
from .ties import TIES_NOTE

PANELS_A_PAGE = 15
_MANY_ROWS, _MOST_NAMED = 500, 16


@dataclass(frozen=True, eq=False)
class FitScene:
    result: Result
    panels: tuple[Panel, ...]
    axis: Axis
    y_range: Range
    group: Feature | None
    # Whether a panel leaves some feature out of sight, so that its points can be adjusted.
    adjustable: bool
    caption: str
    # Residuals along a lone panel's x axis.
    strip: Cloud | None
    has_strays: bool


def fit_scene(
    result: Result,
    truth: Generator | None = None,
    view: ViewSettings = DEFAULT_VIEW,
    progress: Progress = unwatched,
    plain_x: bool = False,
) -> FitScene:
    """The panels for one page of features, or for the feature in focus alone.

    With `plain_x`, each point stands at its own value: no log scale, and no spreading of ties.
    """
    features, points = features_of(result), result.points
    focus, group = _focus_and_group(result, view)
    style = point_styles(points, group.level_positions(points.rows) if group else None)
    shown, panels = [focus] if focus else _page_of(list(features), view.fit_page), []
    # A small panel has no room to name many levels. Such a category is shown when it is in focus.
    shown = [name for name in shown if len(features[name].levels) <= _MOST_NAMED] or shown
    for i, name in enumerate(shown):
        progress(i / len(shown))
        panels.append(_panel(result, features[name], group, view.adjusted, style, truth, plain_x))
    if not features:
        panels.append(mean_panel(result, style))
    elif not focus and len(features) > 1:
        panels.append(actual_against_predicted(result, style))

    strip = _strip(result, panels, style)
    averaging = _averaging(result, shown, group, view.adjusted)
    ties = TIES_NOTE if any(panel.cloud.spread for panel in panels) else ""
    axis, clouds = target_axis(result), (*(panel.cloud for panel in panels), strip or NO_POINTS)
    return FitScene(
        result=result,
        panels=tuple(panels),
        axis=axis,
        y_range=CHANCE_RANGE
        if axis.is_share
        else _y_range(result, panels, view.prediction_band is not False),
        group=group,
        adjustable=bool(averaging),
        caption=f"{averaging} {ties}".strip(),
        strip=strip,
        has_strays=any(len(cloud.strays) for cloud in clouds),
    )


def _focus_and_group(result: Result, view: ViewSettings) -> tuple[str | None, Feature | None]:
    features = features_of(result)
    focus = view.focus if view.focus in features else None
    group = grouping(result, features, view.colour_by, focus)
    if focus is None and len(features) == 2 and group is not None:
        # The other feature, split by the group's levels, shows the whole model.
        focus = next(name for name in features if name != group.name)
    return focus, group


def _page_of(names: list[str], page: int) -> list[str]:
    """The first page stands in for one that is past the end."""
    return names[page * PANELS_A_PAGE :][:PANELS_A_PAGE] or names[:PANELS_A_PAGE]


def _in_sight(result: Result, feature: Feature, group: Feature | None) -> list[str]:
    """The features that a panel shows: its own, and those that split its line."""
    return list(
        dict.fromkeys(each.name for each in (feature, group, moderator(result, feature, group)) if each)
    )


def _panel(
    result: Result,
    feature: Feature,
    group: Feature | None,
    adjusted: bool,
    style: np.ndarray | None,
    truth: Generator | None,
    plain_x: bool,
) -> Panel:
    kept = _in_sight(result, feature, group)
    adjusted = adjusted and len(kept) < len(result.feature_names)
    y = point_heights(result, adjusted_points(result, kept) if adjusted else result.points.actual)
    if feature.levels:
        return level_panel(result, feature, group, y, adjusted, style)
    return curve_panel(
        result, feature, moderator(result, feature, group) or group, y, adjusted, style, truth, plain_x
    )


def _strip(result: Result, panels: list[Panel], style: np.ndarray | None) -> Cloud | None:
    points, cloud = result.points, panels[0].cloud
    if len(panels) > 1 or len(cloud) < len(points.rows) or result.link.curved:
        return None
    return Cloud.of(cloud.x, points.residual, points.rows, style, points.residual)


def _averaging(result: Result, shown: list[str], group: Feature | None, adjusted: bool) -> str:
    """The caption on the features that are out of sight. Empty if there are none."""
    features, marks = features_of(result), words_for(result).marks
    if len(shown) > 1:
        return averaging_caption([], adjusted, marks=marks)
    in_sight = _in_sight(result, features[shown[0]], group) if shown else []
    held = [name for name in features if name not in in_sight]
    return averaging_caption(held, adjusted, marks=marks) if held else ""


def averaging_caption(
    others: list[str], adjusted: bool | None, subject: str = "Lines are", marks: str = "Points"
) -> str:
    """`adjusted` is None for points that cannot be adjusted."""
    caption = f"{subject} averaged over {listed(others, most=3) or 'the other features'}."
    points = "are adjusted to match" if adjusted else "are raw, so they carry those effects too"
    return caption if adjusted is None else f"{caption} {marks} {points}."


def _y_range(result: Result, panels: list[Panel], one_case: bool) -> Range:
    y_ends = span(*(panel.cloud.y_ends for panel in panels), margin=0)
    lines = [
        values
        for panel in panels
        for curve in panel.curves
        for values in _extent(panel, curve, result, one_case)
    ]
    if len(result.points.rows) > _MANY_ROWS:
        # A line that runs on to one far point must not squash all the others.
        lines = [values.clip(*span(y_ends, margin=0.08)) for values in lines]
    return span(y_ends, *lines)


def _extent(panel: Panel, curve: Curve, result: Result, one_case: bool) -> list[np.ndarray]:
    """What the y axis makes room for. With few rows to spare, a line's bands would dwarf the data."""
    found = curve.prediction
    if result.df_resid <= 5 and not panel.axis.levels:
        return [found.fit]
    # Groups start without their prediction bands. A line's label needs the room too.
    if curve.label or (one_case and curve.group is None):
        return [found.pi_low, found.pi_high]
    return [found.ci_low, found.ci_high]
