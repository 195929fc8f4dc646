"""A plot's axis, with our ticks and with its label kept as text."""

from __future__ import annotations

import html
from functools import lru_cache

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from linreg_gui.gui.state.look import BODY, SMALL, Look
from linreg_gui.gui.widgets.styling import font
from linreg_gui.present.formatting.axes import Axis

_TICK_GAP = 5
# A tick's position, its text and that text's width.
Tick = tuple[float, str, int]


class AxisItem(pg.AxisItem):
    def __init__(self, side: str) -> None:
        self.axis = Axis()
        self._look: Look | None = None
        self._label_size = BODY
        self._shown_label: tuple[str, Look, int] | None = None
        super().__init__(side, maxTickLength=0)
        self.enableAutoSIPrefix(False)

    def describe(self, axis: Axis, look: Look, label_size: int = BODY) -> None:
        if (axis, look, label_size) == (self.axis, self._look, self._label_size):
            return
        self.axis, self._look, self._label_size = axis, look, label_size
        if self.orientation == "bottom":
            self.setHeight(look.px(SMALL + 8) + self._label_room())
        # pyqtgraph centres the label only on a resize.
        self.resizeEvent()
        self.update()

    def needed_width(self) -> int:
        """For an upright axis, the room that its ticks and label take, rounded up so that it seldom moves."""
        if self._look is None:
            return 0
        ticks = self._ticks(self._look, max(self.size().height(), 200)) if self.style["showValues"] else ()
        widest = max((width for _, _, width in ticks), default=0)
        return (widest + self._look.px(8)) // 8 * 8 + 8 + self._label_room()

    def boundingRect(self) -> QRectF:
        # The grid crosses the whole plot, and a tick's text may overhang the end of its axis.
        plot, reach = self.parentItem(), self._look.px(2 * SMALL) if self._look else 0
        whole = QRectF(-self.pos(), plot.size()) if plot else self.rect()
        return whole.adjusted(-reach, -reach, reach, reach)

    def paint(self, painter: QPainter, *_: object) -> None:
        """With one level of ticks this takes a fifth of pyqtgraph's time, which counts with many panels."""
        look, (low, high) = self._look, self.range
        if look is None or low == high:
            return
        upright, plot = self.orientation == "left", self.mapRectFromParent(self.linkedView().geometry())
        ticks, metrics = self._ticks(look, plot.height() if upright else plot.width()), _metrics(look)
        edge, lines, texts = self.getViewWidget().width() - self.scenePos().x() - 1, [], []
        for value, text, width in ticks:
            share = (value - low) / (high - low)
            if upright:
                y = plot.bottom() - share * plot.height()
                lines.append(QLineF(plot.left(), y, plot.right(), y))
                start = QPointF(plot.left() - look.px(_TICK_GAP) - width, y + metrics.capHeight() / 2)
            else:
                x = plot.left() + share * plot.width()
                lines.append(QLineF(x, plot.top(), x, plot.bottom()))
                start = QPointF(
                    min(x - width / 2, edge - width), plot.bottom() + look.px(_TICK_GAP) + metrics.ascent()
                )
            texts.append((start, text))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(QColor(look.grid), 1))
        painter.drawLines(lines)
        painter.setPen(QPen(QColor(look.border), 1))
        painter.drawLine(plot.bottomLeft(), plot.topLeft() if upright else plot.bottomRight())
        painter.setPen(QColor(look.muted))
        painter.setFont(font(look, SMALL))
        for start, text in texts if self.style["showValues"] else ():
            painter.drawText(start, text)

    def resizeEvent(self, event: object = None) -> None:
        self._fit_label()
        super().resizeEvent(event)
        if self.label is not None and self.orientation == "bottom":
            # pyqtgraph hangs the label below the axis, where it would crowd the next plot.
            self.label.setY(self.size().height() - self.label.boundingRect().height() + 3)

    def _ticks(self, look: Look, length: float) -> tuple[Tick, ...]:
        return _ticks(self.axis, min(self.range), max(self.range), length, self.orientation == "left", look)

    def _label_room(self) -> int:
        return self._look.px(self._label_size + 3) if self._look and self.axis.label else 0

    def _fit_label(self) -> None:
        if self._look is None:
            return
        length = int(self.size().height() if self.orientation == "left" else self.size().width())
        room = max(length, self._look.px(80))
        # Smaller type says more than a title with its middle cut out.
        for type_size in (self._label_size, SMALL):
            text = _metrics(self._look, type_size).elidedText(
                self.axis.label, Qt.TextElideMode.ElideMiddle, room
            )
            if text == self.axis.label:
                break
        if self._shown_label != (shown := (text, self._look, type_size)):
            self._shown_label = shown
            size = self._look.px(type_size)
            self.setLabel(html.escape(text), **{"color": self._look.ink, "font-size": f"{size}px"})


def _metrics(look: Look, size: int = SMALL) -> QFontMetrics:
    return QFontMetrics(font(look, size))


@lru_cache(maxsize=128)
def _ticks(axis: Axis, low: float, high: float, length: float, upright: bool, look: Look) -> tuple[Tick, ...]:
    metrics = _metrics(look)

    def measured(ticks: dict[float, str]) -> tuple[Tick, ...]:
        return tuple((at, text, metrics.horizontalAdvance(text)) for at, text in ticks.items())

    if axis.levels:
        names = axis.ticks(low, high, int(length / (1.3 * metrics.height() if upright else 26 * look.scale)))
        room = int(170 * look.scale if upright else length / max(len(names), 1)) - 3
        for cut in (Qt.TextElideMode.ElideRight, Qt.TextElideMode.ElideMiddle):
            short = {at: metrics.elidedText(name, cut, room) for at, name in names.items()}
            if len(set(short.values())) == len(short):
                break
        return measured(short)
    for most in range(max(4, int(length / ((36 if upright else 56) * look.scale))), 0, -1):
        ticks = measured(axis.ticks(low, high, most))
        if upright or all(len(ticks) * (width + metrics.height()) <= length for _, _, width in ticks):
            break
    return ticks
