"""A plot's axis, with our ticks and with its label kept as text."""

from __future__ import annotations

import html

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics

from ...present.axes import Axis
from ..look import BODY, SMALL, Look
from ..theme import font


class AxisItem(pg.AxisItem):
    def __init__(self, side: str) -> None:
        self.axis = Axis()
        self._look: Look | None = None
        self._labels: dict[float, str] = {}
        self._label_size = BODY
        self._shown_label: tuple[str, Look, int] | None = None
        super().__init__(side, maxTickLength=0)
        self.enableAutoSIPrefix(False)
        self.setStyle(autoExpandTextSpace=False, hideOverlappingLabels=False, textFillLimits=[(0, 2.0)])

    def describe(self, axis: Axis, look: Look, label_size: int = BODY) -> None:
        if (axis, look, label_size) == (self.axis, self._look, self._label_size):
            return
        self.axis, self._look, self._label_size = axis, look, label_size
        self.setPen(look.border)
        self.setTextPen(look.muted)
        self.setTickPen(look.grid)
        self.setStyle(tickFont=font(look, SMALL), tickTextOffset=look.px(5), tickAlpha=255)
        # Those pens recolour the label too, so it has to be set again.
        self._shown_label = None
        self._fit_label()
        if self.orientation == "bottom":
            self.setHeight(look.px(SMALL + 8) + self._label_room())

    def needed_width(self) -> int:
        """For an upright axis, the room that its ticks and label take, rounded up so that it seldom moves."""
        if self._look is None:
            return 0
        metrics = QFontMetrics(font(self._look, SMALL))
        ticks = self._ticks(min(self.range), max(self.range), max(self.height(), 200))
        widest = (
            max(map(metrics.horizontalAdvance, ticks.values()), default=0) if self.style["showValues"] else 0
        )
        return (widest + self._look.px(8)) // 8 * 8 + 8 + self._label_room()

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        self._labels = self._ticks(min(low, high), max(low, high), size)
        return [(1.0, list(self._labels))]

    def tickStrings(self, values: list[float], *_: float) -> list[str]:
        return [self._labels.get(value, "") for value in values]

    def boundingRect(self) -> QRectF:
        # With a grid, pyqtgraph drops a tick's label if it overhangs the end of the axis at all.
        reach = self._look.px(SMALL) if self._look else 0
        return super().boundingRect().adjusted(-reach, -reach, reach, reach)

    def resizeEvent(self, event: object = None) -> None:
        self._fit_label()
        super().resizeEvent(event)
        if self.label is not None and self.orientation == "bottom":
            # pyqtgraph hangs the label below the axis, where it would crowd the next plot.
            self.label.setY(self.height() - self.label.boundingRect().height() + 3)

    def _ticks(self, low: float, high: float, size: float) -> dict[float, str]:
        if self._look is None:
            return {}
        metrics = QFontMetrics(font(self._look, SMALL))
        upright, scale = self.orientation == "left", self._look.scale
        if self.axis.levels:
            ticks = self.axis.ticks(
                low, high, int(size / (1.3 * metrics.height() if upright else 26 * scale))
            )
            room = int(170 * scale if upright else size / max(len(ticks), 1)) - 3
            return {
                at: metrics.elidedText(text, Qt.TextElideMode.ElideRight, room) for at, text in ticks.items()
            }
        most = max(4, int(size / ((36 if upright else 56) * scale)))
        ticks = self.axis.ticks(low, high, most)
        while not upright and most > 1 and _length(metrics, ticks) > size:
            most -= 1
            ticks = self.axis.ticks(low, high, most)
        return ticks

    def _label_room(self) -> int:
        return self._look.px(self._label_size + 3) if self._look and self.axis.label else 0

    def _fit_label(self) -> None:
        if self._look is None:
            return
        length = int(self.height() if self.orientation == "left" else self.width())
        metrics = QFontMetrics(font(self._look, self._label_size))
        text = metrics.elidedText(self.axis.label, Qt.TextElideMode.ElideMiddle, max(length, 80))
        if self._shown_label != (shown := (text, self._look, self._label_size)):
            self._shown_label = shown
            size = self._look.px(self._label_size)
            self.setLabel(html.escape(text), **{"color": self._look.ink, "font-size": f"{size}px"})


def _length(metrics: QFontMetrics, ticks: dict[float, str]) -> int:
    return len(ticks) * (max(map(metrics.horizontalAdvance, ticks.values()), default=0) + metrics.height())
