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
_MANY_ROWS = 500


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
    features, points, focus, adjusted = features_of(result), result.points, view.focus, view.adjusted
    one_case = view.prediction_band is not False
    group = grouping(result, features, view.colour_by, focus if focus in features else None)
    if focus not in features and len(features) == 2 and group is not None:
        # The other feature, split by the group's levels, shows the whole model.
        focus = next(name for name in features if name != group.name)
    style = point_styles(points, None if group is None else group.level_positions(points.rows))
    first = view.fit_page * PANELS_A_PAGE if view.fit_page * PANELS_A_PAGE < len(features) else 0
    shown = [str(focus)] if focus in features else list(features)[first : first + PANELS_A_PAGE]

    panels, kept = [], []
    for i, name in enumerate(shown):
        progress(i / len(shown))
        feature, partner = features[name], moderator(result, features[name], group)
        kept = list(dict.fromkeys(each.name for each in (feature, group, partner) if each))
        adjusting = adjusted and len(kept) < len(features)
        y = point_heights(result, adjusted_points(result, kept) if adjusting else points.actual)
        if feature.levels:
            panels.append(level_panel(result, feature, group, y, adjusting, style))
        else:
            panels.append(curve_panel(result, feature, partner or group, y, adjusting, style, truth, plain_x))
    if not features:
        panels.append(mean_panel(result, style))
    elif focus not in features and len(features) > 1:
        panels.append(actual_against_predicted(result, style))

    held = [name for name in features if len(shown) > 1 or name not in kept]
    lines = [
        values
        for panel in panels
        for curve in panel.curves
        for values in _extent(panel, curve, result, one_case)
    ]
    y_ends = span(*(panel.cloud.y_ends for panel in panels), margin=0)
    if len(points.rows) > _MANY_ROWS:
        # A line that runs on to one far point must not squash all the others.
        lines = [values.clip(*span(y_ends, margin=0.08)) for values in lines]
    strip = None
    if len(panels) == 1 and len(panels[0].cloud) == len(points.rows) and not result.link.curved:
        strip = Cloud.of(panels[0].cloud.x, points.residual, points.rows, style, points.residual)
    adjustable = len(features) > 1 and bool(held)
    axis, marks = target_axis(result), words_for(result).marks
    notes = [averaging_caption(held if len(shown) == 1 else [], adjusted, marks=marks)] if adjustable else []
    notes += [TIES_NOTE] if any(panel.cloud.spread for panel in panels) else []
    return FitScene(
        result=result,
        panels=tuple(panels),
        axis=axis,
        y_range=CHANCE_RANGE if axis.is_share else span(y_ends, *lines),
        group=group,
        adjustable=adjustable,
        caption=" ".join(notes),
        strip=strip,
        has_strays=sum(len(cloud.strays) for cloud in (*(p.cloud for p in panels), strip or NO_POINTS)) > 0,
    )


def averaging_caption(
    others: list[str], adjusted: bool, subject: str = "Lines are", marks: str = "Points"
) -> str:
    points = "are adjusted to match" if adjusted else "are raw, so they carry those effects too"
    return f"{subject} averaged over {listed(others, most=3) or 'the other features'}. {marks} {points}."


def _extent(panel: Panel, curve: Curve, result: Result, one_case: bool) -> list[np.ndarray]:
    """What the y axis makes room for. With few rows to spare, a line's bands would dwarf the data."""
    found = curve.prediction
    if result.df_resid <= 5 and not panel.axis.levels:
        return [found.fit]
    # Groups start without their prediction bands. A line's label needs the room too.
    if curve.label or (one_case and curve.group is None):
        return [found.pi_low, found.pi_high]
    return [found.ci_low, found.ci_high]
