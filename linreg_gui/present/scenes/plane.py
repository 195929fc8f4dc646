"""What the 3D view draws: points and surfaces in a box that runs from -1 to 1 on each axis."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.typical_rows import adjusted_values, describe_features, typical_table
from linreg_gui.model.table import Kind
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.present.formatting.axes import Axis, Range, span

from .cloud import STRAY, ends_in_view, outside, point_styles
from .fit import holding_caption, target_axis, true_values

Values = TypeVar("Values", float, np.ndarray)

GRID = 13
_MOST_STEMS = 400


@dataclass(frozen=True, eq=False)
class PlaneScene:
    result: Result
    # The model's number features, and the two on show.
    choices: tuple[str, ...]
    axes: tuple[Axis, Axis, Axis]
    ranges: tuple[Range, Range, Range]
    # 3 by n, sorted by `side`: 2 if above the fitted surface, plus 1 if above the true plane.
    points: np.ndarray
    side: np.ndarray
    rows: np.ndarray
    style: np.ndarray | None
    # The positions of the points that get a stem, and the surface's height under each.
    stems: np.ndarray
    stem_feet: np.ndarray
    # Each 3 by GRID by GRID.
    surface: np.ndarray
    truth: np.ndarray | None
    flat: bool
    truth_flat: bool
    has_strays: bool
    caption: str


def plane_scene(
    result: Result, truth: Generator | None = None, *, pair: tuple[str, ...] = (), adjusted: bool = True
) -> PlaneScene | None:
    """The scene over the two features in `pair`, or the first two. None if the model has fewer."""
    features = describe_features(result)
    categories = {name for variable in result.coding.levels for name in variable.columns}
    numbers = [n for n, f in features.items() if n not in categories and f.column.kind is not Kind.BOOLEAN]
    # A column of 0s and 1s fills only two edges of the plane, so it comes last.
    choices = tuple(sorted(numbers, key=lambda name: bool(features[name].levels)))
    if len(choices) < 2:
        return None
    shown = list(dict.fromkeys([*(name for name in pair if name in choices), *choices]))[:2]
    points = result.points
    x, y = (points.of(features[name].column) for name in shown)
    at_typical = adjusted_values(result, features, shown)
    z, feet = at_typical if adjusted else points.actual, at_typical - points.residual

    style = point_styles(points)
    x_ends, y_ends, z_ends = (ends_in_view(values, style) for values in (x, y, z))
    mesh = np.meshgrid(np.linspace(*x_ends, GRID), np.linspace(*y_ends, GRID), indexing="ij")
    varied = {name: values.ravel() for name, values in zip(shown, mesh, strict=True)}
    heights = result.predict_values(typical_table(features, varied)).reshape(GRID, GRID)
    known = truth if truth is not None and set(shown) <= set(truth.features) else None
    true_heights = true_values(known, result.table, varied).reshape(GRID, GRID) if known else heights
    ranges = (
        span(x_ends, margin=0.03),
        span(y_ends, margin=0.03),
        span(z_ends, heights, true_heights, margin=0.03),
    )

    side = (z >= feet) * np.uint8(2)
    if known:
        side += z >= true_values(known, result.table, dict(zip(shown, (x, y), strict=True)))
    order = np.argsort(side, kind="stable")
    order = order[np.isfinite(z - feet)[order]]
    stems = np.arange(len(order))[:: len(order) // _MOST_STEMS + 1]
    if style is not None:
        style[outside(x, ranges[0]) | outside(y, ranges[1]) | outside(z, ranges[2])] = STRAY
    surface = _boxed(ranges, *mesh, heights)
    true_surface = _boxed(ranges, *mesh, true_heights) if known else None
    held = [name for name in features if name not in shown]
    return PlaneScene(
        result=result,
        choices=choices,
        axes=(Axis.of(features[shown[0]].column), Axis.of(features[shown[1]].column), target_axis(result)),
        ranges=ranges,
        points=_boxed(ranges, x[order], y[order], z[order]).clip(-1, 1).astype(np.float32),
        side=side[order],
        rows=points.rows[order],
        style=None if style is None else style[order],
        stems=stems,
        stem_feet=to_box(feet[order[stems]], ranges[2]).clip(-1, 1),
        surface=surface,
        truth=true_surface,
        flat=_is_flat(surface[2]),
        truth_flat=true_surface is None or _is_flat(true_surface[2]),
        has_strays=style is not None and STRAY in style,
        caption=holding_caption("The surface holds", held, adjusted) if held else "",
    )


def to_box(values: Values, ends: Range) -> Values:
    return (values - ends[0]) * (2 / (ends[1] - ends[0])) - 1


def _is_flat(heights: np.ndarray) -> bool:
    """Whether every step along the grid rises as much as the first."""
    rises = (heights[1:] - heights[:-1], heights[:, 1:] - heights[:, :-1])
    return all(np.ptp(rise) < 1e-6 for rise in rises)


def _boxed(ranges: tuple[Range, ...], *coordinates: np.ndarray) -> np.ndarray:
    return np.array([to_box(values, ends) for values, ends in zip(coordinates, ranges, strict=True)])
