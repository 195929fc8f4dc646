"""Marks at places in a plot. They are painted in pixels, so an SVG keeps their digits at any scale."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QPainter, QPainterPath, QPen, QTransform

from .spanning import Spanning

_MARGIN = 4
# Pixel coordinates beyond this are out of any view, and slow to clip.
_FAR = 1e5


class Mark(Protocol):
    def paint(self, painter: QPainter, to_pixels: QTransform) -> None: ...


class Marks(Spanning):
    """Many marks in one item, which is several times quicker than an item for each."""

    marks: Sequence[Mark] = ()

    def show_marks(self, marks: Sequence[Mark]) -> None:
        self.marks = marks
        self.setVisible(bool(marks))
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        to_pixels = painter.transform()
        for mark in self.marks:
            painter.save()
            painter.setTransform(QTransform())
            mark.paint(painter, to_pixels)
            painter.restore()


def in_pixels(to: QTransform, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.clip([x * to.m11() + to.dx(), y * to.m22() + to.dy()], -_FAR, _FAR)


@dataclass(eq=False)
class Stroke:
    """A line or a filled shape. NaN breaks it."""

    x: np.ndarray
    y: np.ndarray
    pen: QPen
    brush: QBrush
    smooth: bool

    @cached_property
    def _path(self) -> QPainterPath:
        known = np.isfinite(self.x + self.y).nonzero()[0]
        joined = "all" if len(known) == len(self.x) else np.append(known[1:] - known[:-1] == 1, False)
        return pg.arrayToQPath(self.x[known], self.y[known], joined, finiteCheck=False)

    def paint(self, painter: QPainter, to_pixels: QTransform) -> None:
        path = to_pixels.map(self._path)
        path.setFillRule(Qt.FillRule.WindingFill)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.smooth)
        painter.setPen(self.pen)
        painter.setBrush(self.brush)
        painter.drawPath(path)


class Text(NamedTuple):
    text: str
    at: QPointF
    # The point of the text's box, from (0, 0) at top left, that goes at its place.
    anchor: tuple[float, float]
    colour: QColor
    font: QFont
    # Pixels to the right and up by which it is then moved, and degrees by which it is turned anticlockwise.
    shift: tuple[float, float]
    slant: float

    def paint(self, painter: QPainter, to_pixels: QTransform) -> None:
        text, at, (across, down), colour, font, (right, up), slant = self
        painter.translate(to_pixels.map(at) + QPointF(right, -up))
        painter.rotate(-slant)
        painter.setFont(font)
        painter.setPen(colour)
        size = QSizeF(painter.fontMetrics().size(0, text)) + QSizeF(2 * _MARGIN, 2 * _MARGIN)
        corner = QPointF(-across * size.width(), -down * size.height())
        painter.drawText(QRectF(corner, size), Qt.AlignmentFlag.AlignCenter, text)


class Rings(NamedTuple):
    # A row of x and a row of y.
    centres: np.ndarray
    radius: float
    colour: str
    fill: str

    def paint(self, painter: QPainter, to_pixels: QTransform) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(self.colour), self.radius / 2.5))
        painter.setBrush(QColor(self.fill))
        for centre in in_pixels(to_pixels, *self.centres).T.tolist():
            painter.drawEllipse(QPointF(*centre), self.radius, self.radius)
