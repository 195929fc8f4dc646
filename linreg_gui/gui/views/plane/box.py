"""The 3D view's box: the three far walls, their grid, and labelled axes on the outer edges.

Places on the screen are complex numbers here. For so few points they are quicker than arrays.
"""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from linreg_gui.gui.plots.axis_text import fitted_title
from linreg_gui.gui.plots.sketch import Sketch
from linreg_gui.gui.state.look import BODY, SMALL, Look
from linreg_gui.gui.widgets.styling import metrics
from linreg_gui.present.formatting.axes import Range
from linreg_gui.present.scenes.plane import PlaneScene, to_box

from .camera import Camera

_TICKS = 6
_SQUARE = ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))
# The box stretches to fill the view, up to these ratios of width to height.
_WIDEST, _NARROWEST = 2.4, 0.9
# In pixels.
_TICK_GAP, _SHORTEST_AXIS, _LEAST_TITLE = 3, 50, 170


@dataclass(frozen=True)
class Box:
    names: list[str]
    # For each axis, its ticks' places from -1 to 1 and their texts.
    ticks: list[dict[float, str]]
    # The width of each axis's widest tick.
    widths: list[int]
    # What the plot shows of the camera's screen, and that screen's pixels to a unit, across and up.
    view: tuple[Range, Range]
    scale: tuple[float, float]


def fitted_box(scene: PlaneScene, look: Look, width: float, height: float) -> Box:
    """As large as the plot's pixels allow, with margins for the labels."""
    most = round(_TICKS / look.scale**0.5)
    ticks = [
        {to_box(value, ends): text for value, text in axis.ticks(*ends, most).items()}
        for axis, ends in zip(scene.axes, scene.ranges, strict=True)
    ]
    names = [axis.label for axis in scene.axes]
    widths = [max(map(metrics(look, SMALL).horizontalAdvance, each.values()), default=0) for each in ticks]
    line = metrics(look, BODY, True).height()
    lines = [len(fitted_title(name, int(min(width, height) / 2), look, BODY, True).lines) for name in names]
    left = max(widths[1:]) + look.px(14) + line * max(lines[1:])
    right, below, above = look.px(10) + max(widths[:2]), look.px(22) + line * max(lines[:2]), look.px(6)
    across, up = max(width - left - right, 20) / 2, max(height - below - above, 20) / 2
    across, up = min(across, _WIDEST * up), min(up, across / _NARROWEST)
    x, y = (right - left) / 2, (above - below) / 2
    view = (
        ((x - width / 2) / across, (x + width / 2) / across),
        ((y - height / 2) / up, (y + height / 2) / up),
    )
    return Box(names, ticks, widths, view, (across, up))


def draw_box(walls: Sketch, labels: Sketch, box: Box, camera: Camera) -> None:
    units = [complex(x, y) for x, y in camera.project(np.eye(3)).T.tolist()]
    # The middle of the far wall across each axis.
    far = [-unit if towards > 1e-9 else unit for unit, towards in zip(units, camera.towards_eye, strict=True)]
    with walls:
        _draw_walls(walls, units, far, box)
    # The level axes go on the lowest edges, and the upright one on whichever outer corner is on the left.
    lowest = [(wall if camera.elevation < 0 else -wall) - units[2] for wall in (far[1], far[0])]
    if abs(camera.elevation) == 90:
        lowest = [min(wall, -wall, key=lambda z: z.real + z.imag) for wall in (far[1], far[0])]
    upright = min(far[0] - far[1], far[1] - far[0], key=lambda z: z.real)
    with labels:
        taken: list[complex] = []
        for axis, middle in ((2, upright), *enumerate(lowest)):
            _draw_axis(labels, box, axis, units[axis], middle, taken)


def _draw_walls(sketch: Sketch, units: list[complex], far: list[complex], box: Box) -> None:
    look = sketch.look
    rims = [[far[wall] + u * units[wall - 1] + v * units[wall - 2] for u, v in _SQUARE] for wall in range(3)]
    grid = [
        [far[wall] + place * units[lined] + end for end in (-units[across], units[across])]
        for wall, lined, across in permutations(range(3))
        for place in box.ticks[lined]
    ]
    sketch.polygon(*_apart(rims[2]), look.panel, 1, smooth=False)
    sketch.line(*_apart(grid), look.grid, 1)
    sketch.line(*_apart(rims), look.border, 1)


def _draw_axis(
    sketch: Sketch, box: Box, axis: int, unit: complex, middle: complex, taken: list[complex]
) -> None:
    """`taken` holds the middles of the ticks' texts so far, in pixels."""
    look, line = sketch.look, metrics(sketch.look, SMALL).height()

    def in_pixels(place: complex) -> complex:
        return complex(place.real * box.scale[0], place.imag * box.scale[1])

    along = in_pixels(unit)
    # An axis that points at the eye has no room for its ticks.
    if 2 * abs(along) < look.px(_SHORTEST_AXIS):
        return
    outward = along / abs(along) * -1j
    outward *= 1 if (outward * in_pixels(middle).conjugate()).real > 0 else -1
    width = box.widths[axis]
    # How far a tick's text reaches outwards from its middle.
    reach = (abs(outward.real) * width + abs(outward.imag) * line) / 2
    out = outward * (look.px(_TICK_GAP) + reach)
    for place, text in box.ticks[axis].items():
        at = middle + place * unit
        centre = in_pixels(at) + out
        if all(abs((centre - z).real) > width + 4 or abs((centre - z).imag) > line - 3 for z in taken):
            taken.append(centre)
            sketch.text(at.real, at.imag, text, look.muted, size=SMALL, shift=(out.real, out.imag))
    _draw_title(sketch, box, box.names[axis], middle, along, outward, look.px(_TICK_GAP + 4) + 2 * reach)


def _draw_title(
    sketch: Sketch, box: Box, name: str, middle: complex, along: complex, outward: complex, clear: float
) -> None:
    """Parallel to its axis and `clear` pixels from it, unless that would take it out of the view."""
    look = sketch.look
    lines, size = fitted_title(
        name, max(int(2 * abs(along)), look.px(_LEAST_TITLE)) // 10 * 10, look, BODY, True
    )
    sizes = metrics(look, size, True)
    length, depth = max(map(sizes.horizontalAdvance, lines), default=0), len(lines) * sizes.height()
    out = outward * (clear + depth / 2)
    # A name as short as x1 reads best upright.
    slant = 90 - (90.001 - math.degrees(cmath.phase(along))) % 180 if len(name) > 2 else 0
    run, rise = abs(math.cos(math.radians(slant))), abs(math.sin(math.radians(slant)))
    halves = (length * run + depth * rise) / 2, (length * rise + depth * run) / 2
    right, up = (
        min(max(shift, (low - at) * scale + half), (high - at) * scale - half)
        for shift, at, half, (low, high), scale in zip(
            (out.real, out.imag), (middle.real, middle.imag), halves, box.view, box.scale, strict=True
        )
    )
    text = "\n".join(lines)
    sketch.text(
        middle.real, middle.imag, text, look.ink, size=size, bold=True, shift=(right, up), slant=slant
    )


def _apart(places: list[complex] | list[list[complex]]) -> tuple[np.ndarray, np.ndarray]:
    both = np.array(places, dtype=complex)
    return both.real, both.imag
