"""What the Fit view draws: a panel for each feature, with the model's curves through it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.answers.averages import Settings, most_cases
from linreg_gui.model.answers.curves import adjusted_points, averaged_prediction
from linreg_gui.model.answers.features import features_of, partners_of
from linreg_gui.model.answers.means import commonest_levels
from linreg_gui.model.fitting.intervals import Prediction
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import term_columns
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.table import Table
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.axes import Axis, Range, span
from linreg_gui.present.results.natural_changes import natural_changes

from .chances import CHANCE_RANGE, Shares, observed_shares, point_heights
from .cloud import MOST_GROUPS, NO_POINTS, Cloud, point_styles
from .scales import feature_scale, log_axis
from .ties import TIES_NOTE, jitter, spread_ties

PANELS_A_PAGE, MOST_STRIPS = 15, 50
_CURVE_POINTS = 101
_STRIP_WIDTH = 0.7
_FEW_FEATURES = 3
_MANY_ROWS = 500


@dataclass(frozen=True, eq=False)
class Curve:
    """The model along a feature: a line, or one mean for each level."""

    x: np.ndarray
    # The features' values along it, so that another fit can be drawn through the same ones.
    settings: Settings
    prediction: Prediction
    group: int | None = None
    # The value of a number on which the slope depends, such as "radio = 40".
    label: str = ""


@dataclass(frozen=True, eq=False)
class Panel:
    axis: Axis
    x_range: Range
    cloud: Cloud
    curves: tuple[Curve, ...] = ()
    truth: tuple[np.ndarray, np.ndarray] | None = None
    # None for actual against predicted.
    feature: str | None = None
    # For levels, half the width of each one's strip of points.
    half_width: float = 0.0
    shares: tuple[Shares, ...] = ()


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
    *,
    focus: str | None = None,
    page: int = 0,
    adjusted: bool = True,
    plain_x: bool = False,
    colour_by: str | None = None,
    one_case: bool = True,
    progress: Progress = unwatched,
) -> FitScene:
    """The panels for one page of features, or for the feature in `focus` alone.

    With `plain_x`, each point stands at its own value: no log scale, and no spreading of ties.
    With `one_case`, the y axis makes room for the prediction band.
    """
    features = features_of(result)
    points = result.points
    group = grouping(result, features, colour_by, focus if focus in features else None)
    if focus not in features and len(features) == 2 and group is not None:
        # The other feature, split by the group's levels, shows the whole model.
        focus = next(name for name in features if name != group.name)
    style = point_styles(points, None if group is None else group.level_positions(points.rows))
    first = page * PANELS_A_PAGE if page * PANELS_A_PAGE < len(features) else 0
    shown = [str(focus)] if focus in features else list(features)[first : first + PANELS_A_PAGE]

    panels, kept = [], []
    for i, name in enumerate(shown):
        progress(i / len(shown))
        feature, partner = features[name], _moderator(result, features[name], group)
        kept = list(dict.fromkeys(each.name for each in (feature, group, partner) if each))
        adjusting = adjusted and len(kept) < len(features)
        y = point_heights(result, adjusted_points(result, kept) if adjusting else points.actual)
        if feature.levels:
            panels.append(_level_panel(result, feature, group, y, adjusting, style))
        else:
            panels.append(
                _curve_panel(result, feature, partner or group, y, adjusting, style, truth, plain_x)
            )
    if not features:
        panels.append(_mean_panel(result, style))
    elif focus not in features and len(features) > 1:
        panels.append(actual_against_predicted(result, style))

    held = [name for name in features if len(shown) > 1 or name not in kept]
    lines = [
        values for panel in panels for curve in panel.curves for values in _extent(curve, result, one_case)
    ]
    y_ends = span(*(panel.cloud.y_ends for panel in panels), margin=0)
    if len(points.rows) > _MANY_ROWS:
        # A line that runs on to one far point must not squash all the others.
        lines = [values.clip(*span(y_ends, margin=0.08)) for values in lines]
    strip = None
    if len(panels) == 1 and len(panels[0].cloud) == len(points.rows) and not result.link.curved:
        strip = Cloud.of(panels[0].cloud.x, points.residual, points.rows, style, points.residual)
    adjustable = len(features) > 1 and bool(held)
    marks = "Shares" if result.link.curved else "Points"
    notes = [averaging_caption(held if len(shown) == 1 else [], adjusted, marks=marks)] if adjustable else []
    notes += [TIES_NOTE] if any(panel.cloud.spread for panel in panels) else []
    return FitScene(
        result=result,
        panels=tuple(panels),
        axis=target_axis(result),
        y_range=CHANCE_RANGE if result.link.curved else span(y_ends, *lines),
        group=group,
        adjustable=adjustable,
        caption=" ".join(notes),
        strip=strip,
        has_strays=sum(len(cloud.strays) for cloud in (*(p.cloud for p in panels), strip or NO_POINTS)) > 0,
    )


def actual_against_predicted(result: Result, style: np.ndarray | None) -> Panel:
    points, axis = result.points, target_axis(result)
    cloud = Cloud.of(points.fitted, point_heights(result, points.actual), points.rows, style, points.residual)
    across = replace(axis, label="Predicted chance" if axis.is_share else f"Predicted {axis.label}")
    return Panel(across, span(cloud.x_ends), cloud, shares=observed_shares(result, points.fitted))


def target_axis(result: Result) -> Axis:
    target, curved = result.spec.formula.target, result.link.curved
    if result.event is not None:
        return Axis(f"Chance of {result.event.label}" if curved else result.event.label, is_share=curved)
    if target.log_base:
        return log_axis(variable_axis(result, target.args[0]), target.log_base)
    return Axis.of(result.target_column) if result.target_column else Axis(target.label)


def variable_axis(result: Result, variable: Expr) -> Axis:
    column = result.plain_column(variable)
    return Axis.of(column) if column else Axis(variable.label)


def averaging_caption(
    others: list[str], adjusted: bool, subject: str = "Lines are", marks: str = "Points"
) -> str:
    points = "are adjusted to match" if adjusted else "are raw, so they carry those effects too"
    return f"{subject} averaged over {listed(others, most=3) or 'the other features'}. {marks} {points}."


def true_values(truth: Generator, table: Table, varied: Mapping[str, np.ndarray]) -> np.ndarray:
    """The true mean of y along the varied features, with the others at their means."""
    shape = next(iter(varied.values())).shape
    return truth.truth(
        [varied[x] if x in varied else np.full(shape, np.nanmean(table[x].values)) for x in truth.features]
    )


def _extent(curve: Curve, result: Result, one_case: bool) -> list[np.ndarray]:
    """What the y axis makes room for. With few rows to spare, the bands would dwarf the data."""
    found = curve.prediction
    if curve.group is not None or result.df_resid <= 5:
        return [found.fit]
    # A line's label needs the room too.
    return [found.pi_low, found.pi_high] if one_case or curve.label else [found.ci_low, found.ci_high]


def grouping(
    result: Result, features: Mapping[str, Feature], colour_by: str | None = None, focus: str | None = None
) -> Feature | None:
    """The category whose levels each get a colour and a line, preferring one that changes a slope."""
    interacting = {name for term in result.spec.formula.terms if len(term) > 1 for name in term_columns(term)}
    fitting = [feature for feature in features.values() if 1 < len(feature.levels) <= MOST_GROUPS]
    if colour_by is not None and colour_by in result.table:
        fitting = [feature for feature in fitting if feature.name == colour_by]
    elif len(features) > _FEW_FEATURES:
        # One category among many would multiply every line, and say little.
        fitting = [f for f in fitting if f.name in (partners_of(result, focus) if focus else interacting)]
    partners = partners_of(result, focus) if focus else []
    best = max(
        fitting, key=lambda f: (f.name in partners, f.name in interacting, f.column.is_category), default=None
    )
    return best if len(features) > 1 else None


def is_split(result: Result, name: str) -> bool:
    """Whether its effect depends on a few levels of another feature, which its overall means would hide."""
    counts = {variable.columns[0]: len(levels) for variable, levels in result.coding.levels.items()}
    return any(
        counts[other] <= MOST_GROUPS if other in counts else result.table[other].is_yes_no
        for other in partners_of(result, name)
    )


def _moderator(result: Result, feature: Feature, group: Feature | None) -> Feature | None:
    """A number on which this number's slope depends, unless the lines are already split by what does."""
    partners = [features_of(result)[name] for name in partners_of(result, feature.name)]
    numbers = [] if feature.levels or group in partners else [each for each in partners if not each.levels]
    return numbers[0] if numbers else None


def _curve(result: Result, x: np.ndarray, settings: Settings, group: int | None = None) -> Curve:
    return Curve(x, settings, averaged_prediction(result, settings), group)


def _lines(curves: list[Curve], wanted: bool) -> list[tuple[np.ndarray, np.ndarray]]:
    return [(curve.x, curve.prediction.fit) for curve in curves] if wanted else []


def _curve_panel(
    result: Result,
    feature: Feature,
    group: Feature | None,
    y: np.ndarray,
    adjusted: bool,
    style: np.ndarray | None,
    truth: Generator | None,
    plain_x: bool,
) -> Panel:
    rows = result.points.rows
    axis, x, values_at = feature_scale(result, feature, plain_x)
    cloud = Cloud.of(x, y, rows, style, result.points.residual)
    grid = np.linspace(*cloud.x_ends, min(_CURVE_POINTS, most_cases(result)))
    cloud = cloud if plain_x else spread_ties(cloud)
    x_range = span(cloud.x_ends, margin=0.04)
    curves = [] if group else [_curve(result, grid, {feature.name: values_at(grid)})]
    if group and not group.levels:
        other = natural_changes(result)[group.name]
        for value in other.settings:
            curve = _curve(result, grid, {feature.name: values_at(grid), group.name: value})
            curves.append(replace(curve, label=f"{group.name} = {other.spell(value)}"))
    elif group:
        levels = result.points.of(group.column)
        for i, level in enumerate(group.levels.values()):
            # Each group's line stops where its own data does.
            own = x[levels == level]
            along = np.linspace(max(np.nanmin(own), grid[0]), min(np.nanmax(own), grid[-1]), len(grid))
            varied: dict[str, np.ndarray | float] = {feature.name: values_at(along), group.name: level}
            curves.append(_curve(result, along, varied, i))
    known = truth is not None and feature.name in truth.features
    line = (
        (grid, true_values(truth, result.table, {feature.name: values_at(grid)})) if truth and known else None
    )
    shares = observed_shares(result, x, group if group and group.levels else None, _lines(curves, adjusted))
    return Panel(axis, x_range, cloud, tuple(curves), line, feature.name, shares=shares)


def _level_panel(
    result: Result,
    feature: Feature,
    group: Feature | None,
    y: np.ndarray,
    adjusted: bool,
    style: np.ndarray | None,
) -> Panel:
    rows, title = result.points.rows, feature.name
    shown = commonest_levels(result, feature, min(MOST_STRIPS, most_cases(result)))
    if len(shown) < len(feature.levels):
        title += f" ({len(shown)} commonest of {len(feature.levels):,})"
        feature = replace(feature, levels={level: feature.levels[level] for level in shown})
    values = np.array(list(feature.levels.values()))
    places = np.arange(len(values), dtype=float)
    positions = feature.level_positions(rows)
    x = np.where(positions < 0, np.nan, positions)
    width = _STRIP_WIDTH
    if group is None or group is feature:
        curves = [_curve(result, places, {feature.name: values})]
    else:
        # Groups stand side by side within each level.
        width /= len(group.levels)
        offsets = (np.arange(len(group.levels)) - (len(group.levels) - 1) / 2) * width
        x += offsets[group.level_positions(rows)]
        curves = [
            _curve(result, places + offsets[i], {feature.name: values, group.name: level}, i)
            for i, level in enumerate(group.levels.values())
        ]
    shares = observed_shares(result, x, group, _lines(curves, adjusted), each_value=True)
    cloud = Cloud.of(x + 0.7 * width * jitter(rows), y, rows, style, result.points.residual)
    axis = Axis(title, levels=tuple(feature.levels))
    return Panel(
        axis, (-0.55, len(values) - 0.45), cloud, tuple(curves), None, feature.name, 0.45 * width, shares
    )


def _mean_panel(result: Result, style: np.ndarray | None) -> Panel:
    points = result.points
    x = result.table.row_numbers(points.rows).astype(float)
    ends = np.array(span(x, margin=0))
    curve = _curve(result, ends, {"": ends})
    cloud = Cloud.of(x, point_heights(result, points.actual), points.rows, style, points.residual)
    return Panel(Axis("Row"), span(x), cloud, (curve,), feature="")
