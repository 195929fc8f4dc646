"""The one way points are drawn: markers while few are in view, and a density picture when many are."""

from __future__ import annotations

import math
import time

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QTransform

from linreg_gui.gui.state.look import LIGHT, Look
from linreg_gui.present.scenes.cloud import NO_POINTS, SELECTED, Cloud

from .density import Binning
from .markers import MOST_MARKERS, Marker, dot_for, marker, ramps
from .spanning import Spanning

# A picture with more pixels than this is made coarser and stretched.
_MOST_PIXELS, _MOST_PIXELS_ON_PAPER = 450_000, 3_000_000


class _Markers(pg.ScatterPlotItem):
    """Markers that all look alike, which spares pyqtgraph's Python loop over them."""

    data: np.ndarray

    def __init__(self) -> None:
        super().__init__(antialias=True)
        self._marker: Marker | None = None

    def place(self, x: np.ndarray, y: np.ndarray, marker: Marker) -> None:
        if marker is not self._marker or not len(self.data):
            self._marker = marker
            self.setData(x[:1], y[:1], **vars(marker))
        self.data = self.data[:1].repeat(len(x))
        self.data["x"], self.data["y"] = x, y
        self.bounds = [None, None]
        self.update()

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def mouseClickEvent(self, event: object) -> None:
        """Leave clicks to the plot, which finds the row in numpy."""


class PointLayer(Spanning):
    def __init__(self, style: int = 0) -> None:
        """`style` serves a cloud that has none of its own."""
        super().__init__()
        self.cloud = NO_POINTS
        self.image: QImage | None = None
        self._only: np.ndarray | None = None
        self._style = style
        self._look = LIGHT
        # How many times as crowded the plot is as this layer's own points would make it.
        self._crowding = 1.0
        self._dense = self._always_dense = False
        self._markers: dict[int, _Markers] = {}
        self._binning: Binning | None = None
        self._covered = QRectF()
        self._pixels = np.empty(0)

    def set_cloud(
        self,
        cloud: Cloud,
        look: Look,
        crowd: int = 0,
        *,
        only: np.ndarray | None = None,
        always_dense: bool = False,
    ) -> None:
        """`crowd` is how many points the plot holds in all, which sets the size of markers.

        `only` picks positions in the cloud. Many of them are gathered as they are counted, and not copied.
        """
        if only is not None and len(only) <= MOST_MARKERS:
            cloud, only = cloud.subset(only), None
        if not (len(cloud) or len(self.cloud)):
            return
        self.cloud, self._only = cloud, only
        self._look, self._crowding = look, max(1, crowd / max(len(cloud if only is None else only), 1))
        self._always_dense = always_dense
        self._dense = bool(len(cloud)) and (always_dense or len(cloud) > MOST_MARKERS)
        self._binning = self.image = None
        self._show_markers(NO_POINTS if self._dense else cloud)
        self.update()

    def advance(self, deadline: float, repaint: bool, sharpness: float | None = None) -> bool:
        """Bring the picture up to date with the view, until `deadline`. Return whether it is complete.

        `sharpness` is the picture's pixels for each of the plot's, if it is not for the screen.
        """
        view = self.getViewBox()
        if not self._dense or view is None or view.width() < 1 or view.height() < 1:
            return True
        x, y = map(tuple, view.viewRange())
        most = _MOST_PIXELS if sharpness is None else _MOST_PIXELS_ON_PAPER
        affordable = math.sqrt(most / (view.width() * view.height()))
        sharpness = min(sharpness or self.getViewWidget().devicePixelRatioF(), affordable)
        columns, rows = (max(2, round(length * sharpness)) for length in (view.width(), view.height()))
        binning = self._binning
        if binning is None or not binning.serves(x, y, columns, rows):
            binning = self._binning = Binning(self.cloud, self._only, x, y, columns, rows)
        elif binning.finished:
            return True
        if time.perf_counter() >= deadline:
            return False
        binning.advance(deadline)
        if repaint:
            self.update()
        in_view = binning.in_view
        if binning.finished and not self._always_dense and in_view <= MOST_MARKERS:
            self.image = None
            drawn = self.cloud if self._only is None else self.cloud.subset(self._only)
            self._show_markers(drawn.subset(drawn.within(x, y)))
            return True
        self._show_markers(NO_POINTS)
        dot = dot_for(in_view * self._crowding)
        shades, fullest, x, y = binning.picture(dot.diameter * self._look.scale * sharpness)
        styles = range(self._style, self._style + 1) if self.cloud.style is None else range(SELECTED)
        # The image borrows this array, so the array has to outlive it.
        self._pixels = ramps(self._look, styles, dot.opacity, in_view, fullest).take(shades, mode="clip")
        height, width = shades.shape
        self.image = QImage(self._pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
        self._covered = QRectF(x[0], y[0], x[1] - x[0], y[1] - y[0])
        return binning.finished

    def paint(self, painter: QPainter, *_: object) -> None:
        if self.image is None:
            return
        # Drawn in device coordinates, which keeps its digits when x is a timestamp.
        target = painter.transform().mapRect(self._covered)
        painter.setTransform(QTransform(1, 0, 0, -1, target.left(), target.bottom()))
        stretched = target.width() * painter.device().devicePixelRatioF() > 1.02 * self.image.width()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, stretched)
        painter.drawImage(QRectF(0, 0, target.width(), target.height()), self.image)

    def _show_markers(self, cloud: Cloud) -> None:
        styles = np.full(len(cloud), self._style) if cloud.style is None else cloud.style
        present = set(np.flatnonzero(np.bincount(styles)).tolist())
        for style in self._markers.keys() - present:
            if self._markers[style].isVisible():
                self._markers[style].clear()
                self._markers[style].hide()
        dot = dot_for(len(cloud) * self._crowding)
        for style in present:
            if style not in self._markers:
                self._markers[style] = _Markers()
                self._markers[style].setParentItem(self)
                self._markers[style].setZValue(style)
            own = styles == style
            self._markers[style].place(cloud.x[own], cloud.y[own], marker(self._look, style, dot))
            self._markers[style].show()
