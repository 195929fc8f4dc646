"""A key that runs along the top of a canvas and wraps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from linreg_gui.gui.state.look import GAP, LIGHT, SMALL, Look
from linreg_gui.gui.widgets.painting import set_type
from linreg_gui.gui.widgets.styling import metrics, translucent
from linreg_gui.model.fitting.result import Result
from linreg_gui.present.scenes.cloud import EXCLUDED, HELD_OUT, OTHER, STRAY, TEST
from linreg_gui.present.scenes.colouring import Colouring

from .markers import KEY_DOT, marker

_SWATCH, _POINT_SWATCH, _AFTER_SWATCH, _BETWEEN, _LINE_HEIGHT = 18, 9, 5, 13, 19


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


def with_colouring(keys: Sequence[Key], colours: Colouring) -> list[Key]:
    """The entries for a column's colours, then `keys`, less what they say of the colours of points."""
    heading = Key(f"{colours.name}:")
    if heading in keys:
        return list(keys)
    grey = {0: OTHER, TEST: HELD_OUT + OTHER, HELD_OUT: HELD_OUT + OTHER}
    rest = [
        key
        if key.style is None
        else replace(key, style=None if key.colour else grey.get(key.style, key.style))
        for key in keys
    ]
    return [heading, *(Key(text, style=style) for style, text in colours.meanings.items()), *rest]


class Legend(pg.GraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self.keys: tuple[Key, ...] = ()
        self._look, self._dense = LIGHT, False
        # The pixels at the end of the first line that the page's buttons cover.
        self._reserved = 0
        self._placed: list[tuple[Key, str, QPointF]] = []
        self.setFixedHeight(0)
        self.geometryChanged.connect(self._place)

    def show_keys(self, keys: Sequence[Key], look: Look, dense: bool = False) -> None:
        """In a `dense` plot every group's points are round."""
        if (tuple(keys), look, dense) != (self.keys, self._look, self._dense):
            self.keys, self._look, self._dense = tuple(keys), look, dense
            self._place()

    def reserve(self, pixels: int) -> None:
        if pixels != self._reserved:
            self._reserved = pixels
            self._place()

    def _place(self) -> None:
        px, sizes = self._look.px, metrics(self._look, SMALL)
        x = y = 0
        self._placed = []
        for key in self.keys:
            text = sizes.elidedText(key.text, Qt.TextElideMode.ElideRight, px(230))
            width = self._indent(key) + sizes.horizontalAdvance(text)
            if x and x + width > self.width() - (0 if y else self._reserved and self._reserved + GAP):
                x, y = 0, y + px(_LINE_HEIGHT)
            self._placed.append((key, text, QPointF(x, y)))
            x += width + px(_BETWEEN if self._indent(key) else _AFTER_SWATCH)
        self.setFixedHeight(y + px(_LINE_HEIGHT) if self.keys or self._reserved > GAP else 0)
        self.update()

    def _indent(self, key: Key) -> int:
        if not key.colour and key.style is None:
            return 0
        return self._look.px((_SWATCH if key.colour else _POINT_SWATCH) + _AFTER_SWATCH)

    def paint(self, painter: QPainter, *_: object) -> None:
        look, px = self._look, self._look.px
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for key, text, corner in self._placed:
            width = self._indent(key) - px(_AFTER_SWATCH)
            swatch = QRectF(corner.x(), corner.y() + px(4), width, px(_LINE_HEIGHT - 8))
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
                shape = ("o", px(KEY_DOT.diameter)) if self._dense else (drawn.symbol, drawn.size)
                drawSymbol(painter, *shape, drawn.pen, drawn.brush)
                painter.restore()
            set_type(painter, look, SMALL, look.muted)
            place = QRectF(corner.x() + self._indent(key), corner.y(), px(240), px(_LINE_HEIGHT))
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, text)
