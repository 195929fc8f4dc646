"""Marks that stand at places in a plot, but are sized in pixels whatever the zoom."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QTransform

from .spanning import Spanning

_MARGIN = 4
# Pixel coordinates beyond this are out of any view, and slow to clip.
_FAR = 1e5


class Mark(Protocol):
    def paint(self, painter: QPainter, to_pixels: QTransform) -> None: ...


class Marks(Spanning):
    """Many marks in one item. With a TextItem for each, the 3D view's ticks took a tenth of a frame."""

    marks: Sequence[Mark] = ()

    def paint(self, painter: QPainter, *_: object) -> None:
        to_pixels = painter.transform()
        for mark in self.marks:
            painter.setTransform(QTransform())
            mark.paint(painter, to_pixels)


def in_pixels(to: QTransform, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.clip([x * to.m11() + to.dx(), y * to.m22() + to.dy()], -_FAR, _FAR)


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
