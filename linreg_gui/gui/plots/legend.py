"""A key that runs along the top of a canvas and wraps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from linreg_gui.gui.state.look import LIGHT, SMALL, Look
from linreg_gui.gui.widgets.styling import font, translucent
from linreg_gui.model.fitting.result import Result
from linreg_gui.present.scenes.cloud import EXCLUDED, HELD_OUT, STRAY, TEST

from .markers import KEY_DOT, marker

_SWATCH, _AFTER_SWATCH, _BETWEEN, _LINE_HEIGHT = 18, 5, 14, 19
_RESET_BUTTON = 8


@dataclass(frozen=True)
class Key:
    """An entry: a point `style`, a `line` in a colour, a fill of some `opacity`, or bare text."""

    text: str
    colour: str = ""
    style: int | None = None
    line: Qt.PenStyle | None = None
    opacity: float | None = None


def role_keys(result: Result, has_strays: bool, grouped: bool = False) -> list[Key]:
    """The entries that tell training, test and excluded rows apart."""
    keys = []
    if result.spec.split is not None:
        keys += [Key("Train", style=0), Key("Test", style=HELD_OUT if grouped else TEST)]
    keys += [Key("Excluded", style=EXCLUDED)] if result.row_selection.excluded.any() else []
    return [*keys, Key("Excluded, off the scale", style=STRAY)] if has_strays else keys


class Legend(pg.GraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self.keys: tuple[Key, ...] = ()
        self._look = LIGHT
        self._placed: list[tuple[Key, str, QPointF]] = []
        self.setFixedHeight(0)
        self.geometryChanged.connect(self._place)

    def show_keys(self, keys: Sequence[Key], look: Look) -> None:
        if (tuple(keys), look) != (self.keys, self._look):
            self.keys, self._look = tuple(keys), look
            self._place()

    def _place(self) -> None:
        px, metrics = self._look.px, QFontMetrics(font(self._look, SMALL))
        x = y = 0
        self._placed = []
        for key in self.keys:
            text = metrics.elidedText(key.text, Qt.TextElideMode.ElideRight, px(230))
            width = self._indent(key) + metrics.horizontalAdvance(text)
            if x and x + width > self.width() - px(_RESET_BUTTON):
                x, y = 0, y + px(_LINE_HEIGHT)
            self._placed.append((key, text, QPointF(x, y)))
            x += width + px(_BETWEEN if self._indent(key) else _AFTER_SWATCH)
        self.setFixedHeight(y + px(_LINE_HEIGHT) if self.keys else 0)
        self.update()

    def _indent(self, key: Key) -> int:
        return self._look.px(_SWATCH + _AFTER_SWATCH) if key.colour or key.style is not None else 0

    def paint(self, painter: QPainter, *_: object) -> None:
        look, px = self._look, self._look.px
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font(look, SMALL))
        for key, text, corner in self._placed:
            swatch = QRectF(corner.x(), corner.y() + px(4), px(_SWATCH), px(_LINE_HEIGHT - 8))
            middle = swatch.center()
            if key.opacity is not None:
                painter.fillRect(swatch, translucent(key.colour, key.opacity))
            if key.line is not None:
                painter.setPen(QPen(QColor(key.colour), 2 * look.scale, key.line, Qt.PenCapStyle.FlatCap))
                painter.drawLine(QPointF(swatch.left(), middle.y()), QPointF(swatch.right(), middle.y()))
            if key.style is not None:
                drawn = marker(look, key.style, KEY_DOT)
                painter.save()
                painter.translate(middle)
                drawSymbol(painter, drawn.symbol, drawn.size, drawn.pen, drawn.brush)
                painter.restore()
            painter.setPen(QColor(look.muted))
            place = QRectF(corner.x() + self._indent(key), corner.y(), px(240), px(_LINE_HEIGHT))
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, text)
