"""The 3D view's box: the three far walls, their grid, and labelled axes on the near edges."""

from __future__ import annotations

import textwrap
from collections.abc import Sized
from typing import Any

import numpy as np

from ...present.plane_scene import PlaneScene, to_box
from ..look import BODY
from .camera import Camera
from .sketch import Sketch

_TICKS = 6
_NAME_WIDTH, _NAME_LINES = 18, 2


def draw_box(walls: Sketch, labels: Sketch, scene: PlaneScene, camera: Camera) -> None:
    look = walls.look
    far = np.where(camera.towards_eye > 0, -1.0, 1.0)
    ticks = [
        axis.ticks(*ends, round(_TICKS / look.scale**0.5))
        for axis, ends in zip(scene.axes, scene.ranges, strict=True)
    ]
    places = [to_box(np.array(list(found)), ends) for found, ends in zip(ticks, scene.ranges, strict=True)]
    with walls:
        starts, ends = [], []
        for wall in range(3):
            u, v = (axis for axis in range(3) if axis != wall)
            corners = _points({wall: far[wall], u: [-1, 1, 1, -1, -1], v: [-1, -1, 1, 1, -1]})
            x, y = camera.project(corners)
            walls.polygon(x, y, look.panel, 1 if wall == 2 else 0.55)
            walls.line(x, y, look.border, 1)
            for lined, across in ((u, v), (v, u)):
                starts.append(_points({wall: far[wall], lined: places[lined], across: -1}))
                ends.append(_points({wall: far[wall], lined: places[lined], across: 1}))
        (x0, y0), (x1, y1) = camera.project(np.hstack(starts)), camera.project(np.hstack(ends))
        walls.segments((x0, y0), (x1, y1), look.border, 1, opacity=0.6)

    # The upright axis goes on whichever outer corner is on the left.
    corner = min(((far[0], -far[1]), (-far[0], far[1])), key=lambda c: camera.project(np.array([*c, 0.0]))[0])
    edges = ({1: -far[1], 2: far[2]}, {0: -far[0], 2: far[2]}, {0: corner[0], 1: corner[1]})
    taken: list[np.ndarray] = []
    with labels:
        for axis, edge in enumerate(edges):
            x, y = camera.project(_points({**edge, axis: [-1, 1]}))
            along = np.array([x[1] - x[0], y[1] - y[0]])
            length = float(np.hypot(*along))
            # An axis that points at the eye has no room for its ticks.
            if length < 0.45:
                continue
            middle = np.array([x.mean(), y.mean()])
            outward = np.array([along[1], -along[0]]) / length
            outward *= 1 if outward @ middle > 0 else -1
            anchor = _anchor(outward)
            step = 1 if length > 1.1 else 2
            at = camera.project(_points({**edge, axis: places[axis]})).T + 0.02 * outward
            for place, text in list(zip(at, ticks[axis].values(), strict=True))[::step]:
                # Two axes meet at each corner, and only one has room for a tick there.
                if all(np.hypot(*(place - other)) > 0.12 * look.scale for other in taken):
                    labels.text(place[0], place[1], text, look.muted, anchor)
            taken.extend(at)
            name = textwrap.fill(scene.axes[axis].label, _NAME_WIDTH, max_lines=_NAME_LINES, placeholder="…")
            if axis == 2:
                labels.text(x[1], y[1] + 0.07, name, look.ink, (0.5, 1), BODY, bold=True)
                continue
            widest = max(map(len, ticks[axis].values()), default=0)
            name_x, name_y = middle + outward * (0.15 + 0.04 * widest * abs(outward[0])) * look.scale
            # A long name runs away from a slanting axis, or it would cross the ticks.
            side = float(outward[0] < 0) if abs(outward[0]) > 0.4 else anchor[0]
            labels.text(name_x, name_y, name, look.ink, (side, anchor[1]), BODY, bold=True)


def _points(coordinates: dict[int, Any]) -> np.ndarray:
    """3 by n, from a value or a list of values for each axis."""
    points = np.empty((3, max(len(values) for values in coordinates.values() if isinstance(values, Sized))))
    for axis, values in coordinates.items():
        points[axis] = values
    return points


def _anchor(outward: np.ndarray) -> tuple[float, float]:
    """The point of a label's box that faces the axis."""
    across, up = outward / np.abs(outward).max()
    return 0.5 - 0.5 * float(across), 0.5 + 0.5 * float(up)
