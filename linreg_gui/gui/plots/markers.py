"""How points look: size and opacity by their number, and each style as a marker and a colour ramp."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPen

from linreg_gui.gui.state.look import Look
from linreg_gui.gui.widgets.styling import translucent
from linreg_gui.present.scenes.cloud import EXCLUDED, HELD_OUT, N_SHADES, SELECTED, STRAY, TEST

from .density import COVER

# Up to this many points in view are drawn one by one.
MOST_MARKERS = 2_500
# pyqtgraph's names, for each colour in turn. Each group has a shape as well as a colour.
_SYMBOLS = ("o", "t1", "s", "d", "t", "p", "star", "h", *["o"] * (N_SHADES + 1), "t", "o")
# Dots at some numbers of points. Those between are interpolated.
_CROWDS = np.log([40, 300, 2_500, 10_000, 60_000, 1_000_000])
_DIAMETERS = (9, 7.25, 5.25, 4.5, 3.5, 3)
_OPACITIES = (0.85, 0.68, 0.42, 0.36, 0.3, 0.3)
# How thick the ink may get in the thick of the cloud, where 1 lets a share of 1/e of the paper through.
_THICKEST = 11.0


class Dot(NamedTuple):
    diameter: float
    opacity: float


@dataclass(frozen=True)
class Marker:
    symbol: str
    size: float
    pen: QPen
    brush: QBrush


KEY_DOT = Dot(8, 0.85)


def style_colour(look: Look, style: int) -> str:
    special = {TEST: look.test, EXCLUDED: look.excluded, STRAY: look.excluded, SELECTED: look.ink}
    return (
        special.get(style)
        or (*look.groups, *look.shades, look.excluded, look.below, look.ink)[style % HELD_OUT]
    )


def dot_for(points: float) -> Dot:
    """Rounded too finely to see, so that few markers have to be made."""
    diameter, opacity = (
        np.interp(math.log(max(points, 1)), _CROWDS, ends) for ends in (_DIAMETERS, _OPACITIES)
    )
    return Dot(round(diameter * 8) / 8, round(opacity * 64) / 64)


@cache
def marker(look: Look, style: int, dot: Dot) -> Marker:
    """Cached, since pyqtgraph keeps its symbol pictures by pen and brush object."""
    colour, size = style_colour(look, style), dot.diameter * look.scale
    hollow, no_pen = QBrush(Qt.BrushStyle.NoBrush), QPen(Qt.PenStyle.NoPen)
    if style == SELECTED:
        return Marker("o", size + 4 * look.scale, pg.mkPen(colour, width=1.4 * look.scale), hollow)
    if style == EXCLUDED:
        return Marker("x", size + 1, no_pen, QBrush(QColor(colour)))
    if style == STRAY:
        return Marker("crosshair", 7 * look.scale, pg.mkPen(colour, width=1.4 * look.scale), hollow)
    symbol = "d" if style == TEST else _SYMBOLS[style % HELD_OUT]
    size *= {"o": 1.0, "s": 0.9}.get(symbol, 1.2)
    if style >= HELD_OUT:
        ink = translucent(colour, min(1, dot.opacity + 0.3))
        return Marker(symbol, size * 0.9, pg.mkPen(ink, width=max(1, dot.diameter / 6) * look.scale), hollow)
    # A rim of paper tells large dots apart, and fades as they shrink.
    rim = min(0.7, (dot.diameter - 6) / 3)
    pen = pg.mkPen(translucent(look.paper, rim), width=0.7) if rim > 0 else no_pen
    return Marker(symbol, size, pen, QBrush(translucent(colour, dot.opacity)))


def ramps(look: Look, styles: range, opacity: float, points: int, fullest: int) -> np.ndarray:
    """Premultiplied ARGB for each level of each style. `fullest` is the level of the thick of the cloud.

    At the hand-over from markers, discs add up exactly as theirs did. The more there are beyond that, the
    less each further one adds, so that the thick of the cloud keeps its shape, and deepens in colour.
    """
    beyond = min(max(math.log(max(points, 1) / MOST_MARKERS, 3), 0), 1)
    return _ramps(look, styles, opacity, round(beyond, 2), fullest)


@lru_cache(maxsize=32)
def _ramps(look: Look, styles: range, opacity: float, beyond: float, fullest: int) -> np.ndarray:
    one = -math.log1p(-opacity)
    power = min(1.0, math.log(_THICKEST / one) / math.log(max(COVER[fullest], 2))) ** beyond
    thickness = one * np.minimum(COVER, COVER**power)
    alpha = -np.expm1(-thickness)
    deeper = beyond * 0.6 * (np.log(thickness.clip(1.6) / 1.6) / math.log(_THICKEST / 1.6)).clip(0, 1)
    pixels = (255 * alpha + 0.5).astype(np.uint32) << 24
    colours, ink = np.array([_rgb(style_colour(look, style)) for style in styles]), _rgb(look.ink)
    for channel, shift in enumerate((16, 8, 0)):
        own = colours[:, channel, None]
        pixels = pixels | ((own + (ink[channel] - own) * deeper) * alpha).astype(np.uint32) << shift
    return pixels.ravel()


@cache
def _rgb(name: str) -> tuple[int, int, int]:
    colour = QColor(name)
    return colour.red(), colour.green(), colour.blue()
