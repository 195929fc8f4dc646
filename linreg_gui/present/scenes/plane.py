"""What the 3D view draws: points and surfaces in a box that runs from -1 to 1 on each axis."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

import numpy as np

from linreg_gui.model.answers.curves import adjusted_points, averaged_values
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.fitting.event import Event
from linreg_gui.model.fitting.result import Result, Role
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.model.subsample import subsample
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.present.formatting.axes import Axis, Range, span
from linreg_gui.view_settings import ViewSettings

from .cloud import BELOW, HELD_OUT, STRAY, TEST, ends_in_view, outside, point_styles
from .colouring import colouring
from .fit import averaging_caption
from .grouping import grouping
from .panels import true_values
from .scales import FeatureScale, feature_scale, target_axis

Values = TypeVar("Values", float, np.ndarray)

GRID = 25
_MOST_STEMS, _MOST_SHADOWS = 400, 1_000
# Among more points than this, stems are only a haze.
_MOST_WITH_STEMS = 2_000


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


class _Sheet(NamedTuple):
    """A surface before it is put in the box: GRID by GRID values along each axis."""

    x: np.ndarray
    y: np.ndarray
    z: np.ndarray


def plane_scene(result: Result, truth: Generator | None, view: ViewSettings) -> PlaneScene | None:
    """The scene over the two features that the view names, or the first two. None if the model has fewer."""
    features, points, choices = features_of(result), result.points, _number_features(result)
    if len(choices) < 2:
        return None
    names, group, held = _roles(result, choices, view)
    scales = {name: feature_scale(result, features[name]) for name in names}
    x, y = (scale.places for scale in scales.values())
    on_surface = adjusted_points(result, [name for name in features if name not in held])
    z, feet = on_surface if view.adjusted else points.actual, on_surface - points.residual
    style = point_styles(points, group.level_positions(points.rows) if group else None)
    x_ends, y_ends, z_ends = (ends_in_view(values, style) for values in (x, y, z))
    sheets = _fitted_sheets(result, scales, (x_ends, y_ends), group)
    true_sheets = _true_sheets(result, truth, scales, (x_ends, y_ends))
    z_range = span(z_ends, *(sheet.z for sheet in sheets + true_sheets), margin=0.03)
    ranges = (span(x_ends, margin=0.03), span(y_ends, margin=0.03), z_range)

    below, drawn = z < feet, np.isfinite(x + y + z - feet)
    order = np.append(np.flatnonzero(drawn & below), np.flatnonzero(drawn & ~below))
    colours = colouring(result, view.colour_by)
    coloured = bool(group or colours)
    strays = outside(x, ranges[0]) | outside(y, ranges[1]) | outside(z, ranges[2])
    style = _with_sides(colours.styles(points.rows, style) if colours else style, below, strays, coloured)
    boxed = _boxed(ranges, x[order], y[order], z[order]).clip(-1, 1).astype(np.float32)
    shadows = boxed[:, subsample(len(order), _MOST_SHADOWS)].copy()
    shadows[2] = -1
    # Outcomes of yes and no cannot be adjusted.
    event = result.event if result.link.curved else None
    return PlaneScene(
        result=result,
        choices=choices,
        names=names,
        axes=(*(scale.axis for scale in scales.values()), target_axis(result)),
        ranges=ranges,
        points=boxed,
        n_below=int(np.count_nonzero(below[order])),
        rows=points.rows[order],
        style=None if style is None else style[order],
        feet=to_box(feet[order], z_range).clip(-1, 1).astype(np.float32),
        residual=points.residual[order].astype(np.float32),
        coloured=coloured,
        stems=_stems(len(order), event),
        shadows=shadows,
        event=event,
        group=group,
        surfaces=_surfaces(sheets, ranges, group),
        truth=next(iter(_surfaces(true_sheets, ranges)), None),
        has_strays=style is not None and STRAY in style,
        adjustable=bool(held) and not event,
        caption=_caption(held, group, None if event else view.adjusted),
    )


def _number_features(result: Result) -> tuple[str, ...]:
    """A column of 0s and 1s fills only two edges of the plane, so it comes last."""
    features = features_of(result)
    categories = {name for variable in result.coding.levels for name in variable.columns}
    numbers = [n for n, f in features.items() if n not in categories and not f.column.is_boolean]
    return tuple(sorted(numbers, key=lambda name: bool(features[name].levels)))


def _roles(
    result: Result, choices: tuple[str, ...], view: ViewSettings
) -> tuple[tuple[str, ...], Feature | None, list[str]]:
    """The two features on show, any whose levels each get a surface, and those that are averaged over."""
    names = tuple(dict.fromkeys([*(name for name in view.plane_pair if name in choices), *choices]))[:2]
    group = grouping(result, features_of(result), view.colour_by)
    group = None if group and group.name in names else group
    shown = (*names, group.name) if group else names
    return names, group, [name for name in result.feature_names if name not in shown]


def _sheet(
    scales: dict[str, FeatureScale], ends: Iterable[Range], heights: Callable[..., np.ndarray]
) -> _Sheet:
    """`heights` takes the two features' values by name."""
    x, y = np.meshgrid(*(np.linspace(*each, GRID) for each in ends), indexing="ij")
    varied = {
        name: scales[name].values_at(places.ravel()) for name, places in zip(scales, (x, y), strict=True)
    }
    return _Sheet(x, y, heights(varied).reshape(GRID, GRID))


def _fitted_sheets(
    result: Result, scales: dict[str, FeatureScale], ends: tuple[Range, Range], group: Feature | None
) -> list[_Sheet]:
    if group is None:
        return [_sheet(scales, ends, partial(averaged_values, result))]

    def of_level(level: float) -> _Sheet:
        """It stops where the level's own data does."""
        own = (result.points.of(group.column) == level) & (result.points.role != Role.EXCLUDED)
        spans = (span(scale.places[own], margin=0) for scale in scales.values())
        within = (np.clip(each, *whole).tolist() for each, whole in zip(spans, ends, strict=True))
        return _sheet(scales, within, lambda varied: averaged_values(result, varied | {group.name: level}))

    return list(map(of_level, group.levels.values()))


def _true_sheets(
    result: Result, truth: Generator | None, scales: dict[str, FeatureScale], ends: tuple[Range, Range]
) -> list[_Sheet]:
    if truth is None or not set(scales) <= set(truth.features):
        return []
    return [_sheet(scales, ends, partial(true_values, truth, result.table))]


def _surfaces(
    sheets: list[_Sheet], ranges: tuple[Range, ...], group: Feature | None = None
) -> tuple[Surface, ...]:
    return tuple(Surface(_boxed(ranges, *sheet), i if group else None) for i, sheet in enumerate(sheets))


def _stems(n_points: int, event: Event | None) -> np.ndarray:
    """A stem from each yes and no to the surface would be a thicket."""
    wanted = 0 if event or n_points > _MOST_WITH_STEMS else n_points
    return np.arange(wanted, step=n_points // _MOST_STEMS + 1)


def _caption(held: list[str], group: Feature | None, adjusted: bool | None) -> str:
    return averaging_caption(held, adjusted, "Surfaces are" if group else "The surface is") if held else ""


def to_box(values: Values, ends: Range) -> Values:
    return (values - ends[0]) * (2 / (ends[1] - ends[0])) - 1


def _with_sides(
    style: np.ndarray | None, below: np.ndarray, strays: np.ndarray, coloured: bool
) -> np.ndarray | None:
    """Hollow means below here, so test rows all take the one style that they have among plain points."""
    if style is None:
        return None
    fitted = style < HELD_OUT
    style = np.where(fitted | (style >= TEST), style, TEST).astype(np.uint8)
    style[fitted & below] += HELD_OUT if coloured else BELOW
    style[strays] = STRAY
    return style


def _boxed(ranges: tuple[Range, ...], *coordinates: np.ndarray) -> np.ndarray:
    return np.array([to_box(values, ends) for values, ends in zip(coordinates, ranges, strict=True)])
