"""Plain text at places in a plot."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QTransform

from .spanning import Spanning

_MARGIN = 4


class Text(NamedTuple):
    text: str
    at: QPointF
    # The point of the text's box, from (0, 0) at top left, that goes at its place.
    anchor: tuple[float, float]
    colour: QColor
    font: QFont
    # Pixels to the right and up by which it is then moved, and degrees by which it is turned anticlockwise.
    shift: tuple[float, float] = (0, 0)
    slant: float = 0


class Lettering(Spanning):
    """Many texts in one item. With a TextItem for each, the 3D view's ticks took a tenth of a frame."""

    def __init__(self) -> None:
        super().__init__()
        self.texts: list[Text] = []

    def paint(self, painter: QPainter, *_: object) -> None:
        to_device = painter.transform()
        for text, at, (across, down), colour, font, (right, up), slant in self.texts:
            place = to_device.map(at)
            painter.setTransform(QTransform.fromTranslate(place.x() + right, place.y() - up).rotate(-slant))
            painter.setFont(font)
            painter.setPen(colour)
            size = QSizeF(painter.fontMetrics().size(0, text)) + QSizeF(2 * _MARGIN, 2 * _MARGIN)
            corner = QPointF(-across * size.width(), -down * size.height())
            painter.drawText(QRectF(corner, size), Qt.AlignmentFlag.AlignCenter, text)
