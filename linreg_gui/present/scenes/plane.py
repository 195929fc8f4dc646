"""What the 3D view draws: points and surfaces in a box that runs from -1 to 1 on each axis."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from linreg_gui.model.answers.curves import adjusted_points, averaged_values
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.fitting.event import Event
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.model.subsample import subsample
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.axes import Axis, Range, span
from linreg_gui.view_settings import ViewSettings

from .cloud import BELOW, EXCLUDED, HELD_OUT, STRAY, TEST, ends_in_view, outside, point_styles
from .colouring import colouring
from .fit import averaging_caption
from .grouping import grouping
from .panels import true_values
from .scales import feature_scale, target_axis

Values = TypeVar("Values", float, np.ndarray)

GRID = 25
# Among many more points than this, stems are only a haze.
_MOST_STEMS, _MOST_SHADOWS = 400, 1_000


@dataclass(frozen=True, eq=False)
class Surface:
    # 3 by GRID by GRID.
    grid: np.ndarray
    # Its level's position among the group's, if each has its own.
    group: int | None = None

    @cached_property
    def slopes(self) -> np.ndarray:
        """Along x and along y, for each cell of the grid."""
        x, y, z = self.grid
        steps = max(x[1, 0] - x[0, 0], 1e-12), max(y[0, 1] - y[0, 0], 1e-12)
        return np.nan_to_num([np.diff(z, axis=0)[:, :-1] / steps[0], np.diff(z, axis=1)[:-1] / steps[1]])

    @cached_property
    def flat(self) -> bool:
        return bool(np.ptp(self.slopes.reshape(2, -1), axis=1).max() < 1e-5)


@dataclass(frozen=True, eq=False)
class PlaneScene:
    result: Result
    # The model's number features, and the two on show.
    choices: tuple[str, ...]
    names: tuple[str, ...]
    axes: tuple[Axis, ...]
    ranges: tuple[Range, ...]
    # 3 by n, with those below their surface first. The next four run parallel to them.
    points: np.ndarray
    n_below: int
    rows: np.ndarray
    # None if the points differ only in their side of the surface.
    style: np.ndarray | None
    feet: np.ndarray
    residual: np.ndarray
    # Whether a column colours the points, which are then hollow below the surface.
    coloured: bool
    # The positions of the points that get a stem, and some points' places on the floor.
    stems: np.ndarray
    shadows: np.ndarray
    # What the points above the surface are, if they are outcomes of yes and no.
    event: Event | None
    group: Feature | None
    surfaces: tuple[Surface, ...]
    truth: Surface | None
    has_strays: bool
    # Whether a feature is out of sight, so that the points can be adjusted for it.
    adjustable: bool
    caption: str

    @property
    def flat(self) -> bool:
        return all(surface.flat for surface in self.surfaces)

    @cached_property
    def slopes(self) -> np.ndarray:
        return np.mean([surface.slopes for surface in self.surfaces], axis=0)


def plane_scene(result: Result, truth: Generator | None, view: ViewSettings) -> PlaneScene | None:
    """The scene over the two features that the view names, or the first two. None if the model has fewer."""
    features, points = features_of(result), result.points
    categories = {name for variable in result.coding.levels for name in variable.columns}
    numbers = [n for n, f in features.items() if n not in categories and not f.column.is_boolean]
    # A column of 0s and 1s fills only two edges of the plane, so it comes last.
    choices = tuple(sorted(numbers, key=lambda name: bool(features[name].levels)))
    if len(choices) < 2:
        return None
    names = tuple(dict.fromkeys([*(name for name in view.plane_pair if name in choices), *choices]))[:2]
    others = {name: feature for name, feature in features.items() if name not in names}
    group = grouping(result, features, view.colour_by)
    group = group if group and group.name in others else None
    levels = None if group is None else group.level_positions(points.rows)
    held = [name for name in others if group is None or name != group.name]

    scales = [feature_scale(result, features[name]) for name in names]
    x, y = (scale.places for scale in scales)
    on_surface = adjusted_points(result, [name for name in features if name not in held])
    # An outcome cannot be adjusted, and a stem from each to the surface would be a thicket.
    outcomes = result.link.curved
    z, feet = on_surface if view.adjusted and not outcomes else points.actual, on_surface - points.residual
    style = point_styles(points, levels)
    x_ends, y_ends, z_ends = (ends_in_view(values, style) for values in (x, y, z))

    def mesh(across: Range, along: Range) -> tuple[list[np.ndarray], dict[str, np.ndarray]]:
        places = list(np.meshgrid(np.linspace(*across, GRID), np.linspace(*along, GRID), indexing="ij"))
        return places, {
            name: s.values_at(p.ravel()) for name, s, p in zip(names, scales, places, strict=True)
        }

    whole, varied = mesh(x_ends, y_ends)
    grids = [] if group else [[*whole, averaged_values(result, varied).reshape(GRID, GRID)]]
    for i, level in enumerate(group.levels.values() if group else ()):
        # Each level's plane stops where its own data does.
        own = (levels == i) & (style != EXCLUDED)
        places, settings = mesh(
            *(np.clip(span(v[own], margin=0), *e).tolist() for v, e in ((x, x_ends), (y, y_ends)))
        )
        heights = averaged_values(result, {**settings, group.name: level} if group else settings)
        grids.append([*places, heights.reshape(GRID, GRID)])
    known = truth is not None and set(names) <= set(truth.features)
    true_grids = (
        [[*whole, true_values(truth, result.table, varied).reshape(GRID, GRID)]] if truth and known else []
    )
    z_range = span(z_ends, *(grid[2] for grid in grids + true_grids), margin=0.03)
    ranges = (span(x_ends, margin=0.03), span(y_ends, margin=0.03), z_range)

    below, above = z < feet, z >= feet
    order = np.concatenate([np.flatnonzero(side & np.isfinite(x + y + z - feet)) for side in (below, above)])
    colours = colouring(result, view.colour_by)
    coloured = group is not None or colours is not None
    if colours is not None:
        style = colours.styles(points.rows, style)
    if style is not None:
        style = _with_sides(style, below, coloured)
        style[outside(x, ranges[0]) | outside(y, ranges[1]) | outside(z, ranges[2])] = STRAY
    boxed = _boxed(ranges, x[order], y[order], z[order]).clip(-1, 1).astype(np.float32)
    shadows = boxed[:, subsample(len(order), _MOST_SHADOWS)].copy()
    shadows[2] = -1
    subject = "Surfaces are" if group else "The surface is"
    caption = (
        f"{subject} averaged over {listed(held, most=3)}."
        if outcomes
        else averaging_caption(held, view.adjusted, subject)
    )
    return PlaneScene(
        result=result,
        choices=choices,
        names=names,
        axes=(*(scale.axis for scale in scales), target_axis(result)),
        ranges=ranges,
        points=boxed,
        n_below=int(np.count_nonzero(below[order])),
        rows=points.rows[order],
        style=None if style is None else style[order],
        feet=to_box(feet[order], z_range).clip(-1, 1).astype(np.float32),
        residual=points.residual[order].astype(np.float32),
        coloured=coloured,
        stems=np.arange(0 if outcomes or len(order) > 5 * _MOST_STEMS else len(order))[
            :: len(order) // _MOST_STEMS + 1
        ],
        shadows=shadows,
        event=result.event if outcomes else None,
        group=group,
        surfaces=tuple(Surface(_boxed(ranges, *grid), i if group else None) for i, grid in enumerate(grids)),
        truth=Surface(_boxed(ranges, *true_grids[0])) if true_grids else None,
        has_strays=style is not None and STRAY in style,
        adjustable=bool(held) and not outcomes,
        caption=caption if held else "",
    )


def to_box(values: Values, ends: Range) -> Values:
    return (values - ends[0]) * (2 / (ends[1] - ends[0])) - 1


def _with_sides(style: np.ndarray, below: np.ndarray, coloured: bool) -> np.ndarray:
    """Hollow means below here, so test rows all take the one style that they have among plain points."""
    fitted = style < HELD_OUT
    style = np.where(fitted | (style >= TEST), style, TEST).astype(np.uint8)
    style[fitted & below] += HELD_OUT if coloured else BELOW
    return style


def _boxed(ranges: tuple[Range, ...], *coordinates: np.ndarray) -> np.ndarray:
    return np.array([to_box(values, ends) for values, ends in zip(coordinates, ranges, strict=True)])
