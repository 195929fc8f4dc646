"""The 3D view's box: the three far walls, their grid, and labelled axes on the outer edges.

Places on the screen are complex numbers here. For so few points they are quicker than arrays.
"""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from linreg_gui.gui.plots.sketch import Sketch
from linreg_gui.gui.state.look import BODY
from linreg_gui.present.scenes.plane import PlaneScene, to_box

from .camera import Camera

_TICKS = 6
_NAME_WIDTH, _NAME_LINES = 18, 2
_SQUARE = ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))
_GAP = complex(np.nan, np.nan)
# For each axis, its ticks' places from -1 to 1 and their texts.
Ticks = list[dict[float, str]]


def draw_box(walls: Sketch, labels: Sketch, scene: PlaneScene, camera: Camera) -> None:
    most = round(_TICKS / walls.look.scale**0.5)
    ticks = [
        {to_box(value, ends): text for value, text in axis.ticks(*ends, most).items()}
        for axis, ends in zip(scene.axes, scene.ranges, strict=True)
    ]
    units = [complex(x, y) for x, y in camera.project(np.eye(3)).T.tolist()]
    # The middle of the far wall across each axis.
    far = [-unit if towards > 0 else unit for unit, towards in zip(units, camera.towards_eye, strict=True)]
    with walls:
        _draw_walls(walls, units, far, ticks)
    with labels:
        _draw_labels(labels, units, far, ticks, [axis.label for axis in scene.axes])


def _draw_walls(sketch: Sketch, units: list[complex], far: list[complex], ticks: Ticks) -> None:
    look = sketch.look
    rims = [
        [*(far[wall] + u * units[wall - 1] + v * units[wall - 2] for u, v in _SQUARE), _GAP]
        for wall in range(3)
    ]
    grid = [
        far[wall] + place * units[lined] + end
        for wall, lined, across in permutations(range(3))
        for place in ticks[lined]
        for end in (-units[across], units[across], _GAP)
    ]
    sketch.polygon(*_apart(rims[0] + rims[1]), look.panel, 0.55)
    sketch.polygon(*_apart(rims[2]), look.panel, 1)
    sketch.line(*_apart(rims[0] + rims[1] + rims[2]), look.border, 1)
    sketch.line(*_apart(grid), look.border, 1, opacity=0.6)


def _draw_labels(
    sketch: Sketch, units: list[complex], far: list[complex], ticks: Ticks, names: list[str]
) -> None:
    look = sketch.look
    # The level axes go on the lowest edges, and the upright one on whichever outer corner is on the left.
    lowest = (min(wall, -wall, key=lambda z: z.imag) - units[2] for wall in (far[1], far[0]))
    middles = (*lowest, min(far[0] - far[1], far[1] - far[0], key=lambda z: z.real))
    taken: list[complex] = []
    for axis, (unit, middle) in enumerate(zip(units, middles, strict=True)):
        length = 2 * abs(unit)
        # An axis that points at the eye has no room for its ticks.
        if length < 0.45:
            continue
        outward = unit / abs(unit) * -1j
        outward *= 1 if (outward * middle.conjugate()).real > 0 else -1
        anchor = _anchor(outward)
        placed = [(middle + place * unit + 0.02 * outward, text) for place, text in ticks[axis].items()]
        for at, text in placed[:: 1 if length > 1.1 or len(placed) < 4 else 2]:
            # Two axes meet at each corner, and only one has room for a tick there.
            if all(abs(at - other) > 0.12 * look.scale for other in taken):
                sketch.text(at.real, at.imag, text, look.muted, anchor)
        taken += [at for at, _ in placed]
        name = textwrap.fill(names[axis], _NAME_WIDTH, max_lines=_NAME_LINES, placeholder="…")
        if axis == 2:
            at, anchor = middle + unit + 0.07j, (0.5, 1)
        else:
            widest = max(map(len, ticks[axis].values()), default=0)
            at = middle + outward * (0.15 + 0.04 * widest * abs(outward.real)) * look.scale
            # A long name runs away from a slanting axis, or it would cross the ticks.
            anchor = (float(outward.real < 0) if abs(outward.real) > 0.4 else anchor[0], anchor[1])
        sketch.text(at.real, at.imag, name, look.ink, anchor, BODY, bold=True)


def _apart(places: Sequence[complex]) -> tuple[np.ndarray, np.ndarray]:
    both = np.array(places, dtype=complex)
    return both.real, both.imag


def _anchor(outward: complex) -> tuple[float, float]:
    """The point of a label's box that faces the axis."""
    towards = outward / max(abs(outward.real), abs(outward.imag))
    return 0.5 - 0.5 * towards.real, 0.5 + 0.5 * towards.imag
