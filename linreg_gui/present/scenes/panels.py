"""One panel of the Fit view: the points along a feature, and the model's curves through them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.answers.averages import Settings, most_cases
from linreg_gui.model.answers.curves import averaged_prediction
from linreg_gui.model.answers.means import commonest_levels, sizes_and_means
from linreg_gui.model.fitting.intervals import Prediction
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.level_order import has_own_order, is_numbered
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.model.table import Table
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.present.formatting.axes import Axis, Range, span
from linreg_gui.present.results.natural_changes import natural_changes

from .chances import Shares, observed_shares, point_heights
from .cloud import Cloud
from .scales import feature_scale, target_axis
from .ties import jitter, spread_ties

MOST_STRIPS = 50
_CURVE_POINTS = 101
_STRIP_WIDTH = 0.7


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


def curve_panel(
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


def level_panel(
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
    if len(shown) > 2 and not (has_own_order(feature.column) or is_numbered(feature.column)):
        # Rising means put Low, Medium and High in order, which the alphabet does not.
        means = dict(zip(feature.levels, sizes_and_means(result, feature)[1], strict=True))
        shown.sort(key=means.__getitem__)
    is_coloured = group is feature
    feature = replace(feature, levels={level: feature.levels[level] for level in shown})
    values = np.array(list(feature.levels.values()))
    places = np.arange(len(values), dtype=float)
    positions = feature.level_positions(rows)
    x = np.where(positions < 0, np.nan, positions)
    width = _STRIP_WIDTH
    if group is None or is_coloured:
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


def mean_panel(result: Result, style: np.ndarray | None) -> Panel:
    points = result.points
    x = result.table.row_numbers(points.rows).astype(float)
    ends = np.array(span(x, margin=0))
    curve = _curve(result, ends, {"": ends})
    cloud = Cloud.of(x, point_heights(result, points.actual), points.rows, style, points.residual)
    return Panel(Axis("Row"), span(x), cloud, (curve,), feature="")


def actual_against_predicted(result: Result, style: np.ndarray | None) -> Panel:
    points, axis = result.points, target_axis(result)
    cloud = Cloud.of(points.fitted, point_heights(result, points.actual), points.rows, style, points.residual)
    across = replace(axis, label="Predicted chance" if axis.is_share else f"Predicted {axis.label}")
    return Panel(across, span(cloud.x_ends), cloud, shares=observed_shares(result, points.fitted))


def true_values(truth: Generator, table: Table, varied: Mapping[str, np.ndarray]) -> np.ndarray:
    """The true mean of y along the varied features, with the others at their means."""
    shape = next(iter(varied.values())).shape
    return truth.truth(
        [varied[x] if x in varied else np.full(shape, np.nanmean(table[x].values)) for x in truth.features]
    )


def _curve(result: Result, x: np.ndarray, settings: Settings, group: int | None = None) -> Curve:
    return Curve(x, settings, averaged_prediction(result, settings), group)


def _lines(curves: list[Curve], wanted: bool) -> list[tuple[np.ndarray, np.ndarray]]:
    return [(curve.x, curve.prediction.fit) for curve in curves] if wanted else []
