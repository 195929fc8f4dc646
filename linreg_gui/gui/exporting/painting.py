"""A canvas as PNG, SVG or PDF."""

from __future__ import annotations

import re
import time
from collections.abc import Generator, Iterator
from typing import Any, TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPainterPath, QPdfWriter, QPen
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem

from linreg_gui.gui.plots.canvas import Canvas

# Pixels in a picture for each on screen, which makes 288 to the inch.
SHARPNESS = 3
SCREEN_DPI = 96
# A third quicker than Qt's usual compression, for a file an eighth larger. It loses nothing.
_PNG_QUALITY = 60
_INCHES_A_METRE = 39.37
_SLICE_SECONDS, _MARKERS_A_PIECE = 0.005, 200
_Flag = QGraphicsItem.GraphicsItemFlag

T = TypeVar("T")
# Pauses now and then, so that the window stays alive, and returns the picture.
Painting = Generator[bool, None, T]


def open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def bytes_in(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())


def _widened(pen: QPen) -> QPen:
    """A cosmetic pen is measured in the picture's own pixels, and would come out as a hairline."""
    wide = QPen(pen)
    wide.setWidthF(pen.widthF() * (SHARPNESS if pen.isCosmetic() else 1))
    return wide


class _SharpPainter(QPainter):
    def setPen(self, pen: Any) -> None:
        super().setPen(_widened(pen) if isinstance(pen, QPen) else pen)


def as_image(canvas: Canvas) -> Painting[QImage]:
    image = QImage(canvas.size() * SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(SHARPNESS)
    yield from _paint(canvas, _SharpPainter(image))
    image.setDevicePixelRatio(1)
    # Word sizes a picture by these.
    image.setDotsPerMeterX(round(SHARPNESS * SCREEN_DPI * _INCHES_A_METRE))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def png_bytes(image: QImage) -> bytes:
    image.save(buffer := open_buffer(), "PNG", _PNG_QUALITY)  # type: ignore[call-overload]
    return bytes_in(buffer)


class _PlainPainter(QPainter):
    """Few programs but browsers know SVG's stroke that does not scale, so shapes are scaled here."""

    def drawPath(self, path: QPainterPath) -> None:
        transform = self.transform()
        self.resetTransform()
        super().drawPath(transform.map(path))
        self.setTransform(transform)


def as_svg(canvas: Canvas) -> Painting[bytes]:
    # The default version cannot clip lines to their plot.
    svg, buffer = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11), open_buffer()
    svg.setOutputDevice(buffer)
    svg.setResolution(canvas.logicalDpiX())
    svg.setSize(canvas.size())
    svg.setViewBox(canvas.rect())
    svg.setTitle(canvas.accessibleName())
    yield from _paint(canvas, _PlainPainter(svg))
    drawing = re.sub(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]", b" ", bytes_in(buffer))
    # The system's name for its font may mean nothing to whatever shows the drawing.
    return re.sub(rb'(font-family="[^"]*)"', rb'\1, Arial, sans-serif"', drawing)


def as_pdf(canvas: Canvas) -> Painting[bytes]:
    pdf = QPdfWriter(buffer := open_buffer())
    pdf.setResolution(canvas.logicalDpiX())
    inches = QSizeF(canvas.size()) / canvas.logicalDpiX()
    pdf.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    pdf.setPageMargins(QMarginsF())
    pdf.setTitle(canvas.accessibleName())
    yield from _paint(canvas, QPainter(pdf))
    return bytes_in(buffer)


def _paint(canvas: Canvas, painter: QPainter) -> Painting[None]:
    """Item by item. Qt's own `render` cannot pause, and in an SVG it leaves one item's clip on the next."""
    with painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        painter.fillRect(canvas.rect(), Qt.GlobalColor.white)
        paused = time.perf_counter()
        for item in _pieces(canvas):
            _paint_item(canvas, item, painter)
            if time.perf_counter() - paused > _SLICE_SECONDS:
                yield True
                paused = time.perf_counter()


def _pieces(canvas: Canvas) -> Iterator[QGraphicsItem]:
    """What is drawn, from the back. An item of many markers comes several times, with a few at a time."""
    # A scene with no index sorts its items only when asked for those in an area.
    area, touching = canvas.mapToScene(canvas.rect()), Qt.ItemSelectionMode.IntersectsItemBoundingRect
    for item in canvas.scene().items(area, touching, Qt.SortOrder.AscendingOrder):
        if not item.isVisible() or item.flags() & _Flag.ItemHasNoContents:
            continue
        if not isinstance(item, pg.ScatterPlotItem):
            yield item
            continue
        spots = item.data
        for start in range(0, len(spots), _MARKERS_A_PIECE):
            item.data = spots[start : start + _MARKERS_A_PIECE]
            yield item
        item.data = spots


def _paint_item(canvas: Canvas, item: QGraphicsItem, painter: QPainter) -> None:
    if hasattr(item, "setExportMode"):
        # Markers are then drawn as shapes, and not copied from pictures made for the screen.
        item.setExportMode(True, {"antialias": True})
    view, clip, above = canvas.viewportTransform(), QRectF(canvas.rect()), item
    while above := above.parentItem():
        if above.flags() & _Flag.ItemClipsChildrenToShape:
            clip &= view.mapRect(above.sceneBoundingRect())
    option = QStyleOptionGraphicsItem()
    option.exposedRect = item.boundingRect()
    painter.save()
    painter.setClipRect(clip)
    painter.setTransform(QGraphicsItem.deviceTransform(item, view))
    painter.setOpacity(item.effectiveOpacity())
    item.paint(painter, option, canvas)
    painter.restore()
