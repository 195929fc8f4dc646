"""A canvas as PNG, SVG or PDF."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter, QPen
from PySide6.QtSvg import QSvgGenerator

from ..plots.canvas import Canvas

# Pixels in a picture for each on screen, which makes 288 to the inch.
SHARPNESS = 3
SCREEN_DPI = 96
_INCHES_A_METRE = 39.37


def written(write: Callable[[QIODevice], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def _widened(pen: QPen) -> QPen:
    """A cosmetic pen is measured in the picture's own pixels, and would come out as a hairline."""
    wide = QPen(pen)
    wide.setWidthF(pen.widthF() * (SHARPNESS if pen.isCosmetic() else 1))
    return wide


class _SharpPainter(QPainter):
    def setPen(self, pen: Any) -> None:
        super().setPen(_widened(pen) if isinstance(pen, QPen) else pen)


def as_image(canvas: Canvas) -> QImage:
    image = QImage(canvas.size() * SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(SHARPNESS)
    _paint(canvas, _SharpPainter(image))
    image.setDevicePixelRatio(1)
    # Word sizes a picture by these.
    image.setDotsPerMeterX(round(SHARPNESS * SCREEN_DPI * _INCHES_A_METRE))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def png_bytes(image: QImage) -> bytes:
    return written(lambda buffer: image.save(buffer, "PNG"))  # type: ignore[call-overload]


def as_svg(canvas: Canvas) -> bytes:
    def write(buffer: QIODevice) -> None:
        # The default version cannot clip lines to their plot.
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(buffer)
        svg.setResolution(canvas.logicalDpiX())
        svg.setSize(canvas.size())
        svg.setViewBox(canvas.rect())
        svg.setTitle(canvas.accessibleName())
        _paint(canvas, QPainter(svg))

    drawing = re.sub(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]", b" ", written(write))
    # The system's name for its font may mean nothing to whatever shows the drawing.
    return re.sub(rb'(font-family="[^"]*)"', rb'\1, Arial, sans-serif"', drawing)


def as_pdf(canvas: Canvas) -> bytes:
    def write(buffer: QIODevice) -> None:
        pdf = QPdfWriter(buffer)
        pdf.setResolution(canvas.logicalDpiX())
        inches = QSizeF(canvas.size()) / canvas.logicalDpiX()
        pdf.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        pdf.setPageMargins(QMarginsF())
        pdf.setTitle(canvas.accessibleName())
        _paint(canvas, QPainter(pdf))

    return written(write)


def _paint(canvas: Canvas, painter: QPainter) -> None:
    for item in canvas.scene().items():
        if hasattr(item, "setExportMode"):
            # Markers are then drawn as shapes, and not copied from pictures made for the screen.
            item.setExportMode(True, {"antialias": True})
    with painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        painter.fillRect(canvas.rect(), Qt.GlobalColor.white)
        canvas.render(painter, QRectF(canvas.rect()), QRect(canvas.rect()))
