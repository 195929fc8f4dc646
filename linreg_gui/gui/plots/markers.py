"""How each style of point looks, as a marker and as a colour ramp."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPen

from linreg_gui.gui.state.look import Look
from linreg_gui.gui.widgets.styling import translucent
from linreg_gui.present.scenes.cloud import EXCLUDED, HELD_OUT, MOST_GROUPS, SELECTED, STRAY, TEST

from .density import SHADES

# pyqtgraph's names. Each group has a shape as well as a colour.
_SYMBOLS = ("o", "t1", "s", "d", "t", "p", "star", "h")


@dataclass(frozen=True)
class Marker:
    symbol: str
    size: float
    pen: QPen
    brush: QBrush


def style_colour(look: Look, style: int) -> str:
    special = {TEST: look.test, EXCLUDED: look.excluded, STRAY: look.excluded, SELECTED: look.ink}
    return special.get(style, look.groups[style % MOST_GROUPS])


def marker_size(points: int) -> int:
    return 9 if points <= 120 else 7 if points <= 600 else 5 if points <= 4_000 else 3


@cache
def marker(look: Look, style: int, size: int) -> Marker:
    """Cached, since pyqtgraph keeps its symbol pictures by pen and brush object."""
    colour, scaled = style_colour(look, style), size * look.scale
    hollow = QBrush(Qt.BrushStyle.NoBrush)
    if style == SELECTED:
        return Marker("o", scaled + 4 * look.scale, pg.mkPen(colour, width=1.4 * look.scale), hollow)
    if style == EXCLUDED:
        return Marker("x", scaled + 1, QPen(Qt.PenStyle.NoPen), QBrush(QColor(colour)))
    if style == STRAY:
        return Marker("crosshair", 7 * look.scale, pg.mkPen(colour, width=1.4 * look.scale), hollow)
    symbol = "d" if style == TEST else _SYMBOLS[style % MOST_GROUPS]
    scaled *= 1.0 if symbol in ("o", "s") else 1.25
    if style >= HELD_OUT:
        return Marker(symbol, scaled, pg.mkPen(colour, width=(1.4 if size > 5 else 1) * look.scale), hollow)
    rim = pg.mkPen(translucent(look.paper, 0.7), width=0.7) if size > 5 else QPen(Qt.PenStyle.NoPen)
    return Marker(symbol, scaled, rim, QBrush(translucent(colour, 0.82 if size > 5 else 0.55)))


@cache
def ramps(look: Look) -> np.ndarray:
    """Premultiplied ARGB for each style * SHADES + shade. Fuller bins are more opaque, then deeper."""
    share = np.linspace(0, 1, SHADES)[:, None]
    alpha = np.where(share > 0, np.minimum(0.3 + 0.9 * share, 1), 0)
    ink = np.array(QColor(look.ink).getRgb()[:3])  # type: ignore[index]
    table = []
    for style in range(SELECTED + 1):
        name = look.muted if style == SELECTED else style_colour(look, style)
        colour = np.array(QColor(name).getRgb()[:3])  # type: ignore[index]
        rgb = (colour + (ink - colour) * 0.45 * share**6) * alpha
        table.append(
            np.hstack([255 * alpha, rgb]).astype(np.uint32) @ np.array([1 << 24, 1 << 16, 1 << 8, 1])
        )
    return np.concatenate(table).astype(np.uint32)
