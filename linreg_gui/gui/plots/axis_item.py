"""A plot's axis: its grid lines, ticks and title, all painted as plain text."""

from __future__ import annotations

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen
from shiboken6 import isValid

from linreg_gui.gui.state.look import BODY, SMALL, Look
from linreg_gui.gui.widgets.painting import set_type
from linreg_gui.gui.widgets.styling import metrics
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.axes import Axis

from .axis_text import Ticks, Title, fitted_title, level_ticks, number_ticks

_TICK_GAP = 5
# The most of a plot's width or height that the names of levels may take.
_NAMES_SHARE = 0.4


class AxisItem(pg.AxisItem):
    def __init__(self, side: str) -> None:
        self.axis = Axis()
        self.plot: pg.PlotItem = None
        self._look: Look | None = None
        self._title_size, self._ticked = BODY, True
        super().__init__(side, maxTickLength=0)
        self.enableAutoSIPrefix(False)
        self._upright = side == "left"

    def describe(self, axis: Axis, look: Look, title_size: int, ticked: bool) -> None:
        if (axis, look, title_size, ticked) != (self.axis, self._look, self._title_size, self._ticked):
            self.axis, self._look, self._title_size, self._ticked = axis, look, title_size, ticked
            self.update()

    @property
    def shown_ticks(self) -> Ticks:
        view = self.linkedView()
        return self._ticks(view.height() if self._upright else view.width())

    @property
    def title(self) -> Title:
        assert self._look is not None
        text, size = self.axis.label, self.plot.size()
        if text and self.axis.levels and not self.shown_ticks.ticks:
            text += f" ({counted(len(self.axis.levels), 'level')})"
        room = max(int(size.height() if self._upright else size.width()), self._look.px(60))
        return fitted_title(text, room, self._look, self._title_size)

    def needed_room(self) -> int:
        """The width of an upright axis, or the height of a level one."""
        if (look := self._look) is None:
            return 0
        if not self._ticked:
            depth = 0
        elif self.axis.levels:
            depth = self.shown_ticks.depth
        elif not self._upright:
            depth = metrics(look, SMALL).height()
        else:
            depth = self._ticks(max(self.linkedView().height(), 200)).depth
        lines, size = self.title
        return depth + look.px(_TICK_GAP + (3 if self._upright else 0)) + len(lines) * look.px(size + 3)

    def set_room(self, room: int) -> None:
        if room != (self.fixedWidth if self._upright else self.fixedHeight):
            (self.setWidth if self._upright else self.setHeight)(room)

    def boundingRect(self) -> QRectF:
        # The grid crosses the whole plot, and a tick's text may overhang the end of its axis.
        # Qt also asks while the plot is being destroyed, when a call to `parentItem` corrupts memory.
        plot, reach = self.plot, self._look.px(4 * SMALL) if self._look else 0
        whole = QRectF(-self.pos(), plot.size()) if plot and isValid(plot) else self.rect()
        return whole.adjusted(-reach, -reach, reach, reach)

    def paint(self, painter: QPainter, *_: object) -> None:
        """With one level of ticks this takes a fifth of pyqtgraph's time, which counts with many panels."""
        look, (low, high) = self._look, self.range
        if look is None or low == high:
            return
        plot, ticks = self.mapRectFromParent(self.linkedView().geometry()), self.shown_ticks
        shares = [(tick.value - low) / (high - low) for tick in ticks.ticks]
        if self._upright:
            places = [plot.bottom() - share * plot.height() for share in shares]
            lines = [QLineF(plot.left(), y, plot.right(), y) for y in places]
        else:
            places = [plot.left() + share * plot.width() for share in shares]
            lines = [QLineF(x, plot.top(), x, plot.bottom()) for x in places]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(QColor(look.grid), 1))
        painter.drawLines(lines)
        painter.setPen(QPen(QColor(look.border), 1))
        painter.drawLine(plot.bottomLeft(), plot.topLeft() if self._upright else plot.bottomRight())
        if self._ticked:
            self._paint_ticks(painter, look, plot, ticks, places)
        self._paint_title(painter, look, plot)

    def _ticks(self, length: float) -> Ticks:
        assert self._look is not None
        along = (self.axis, min(self.range), max(self.range), max(length, 1), self._upright, self._look)
        if not self.axis.levels:
            return number_ticks(*along)
        size = self.plot.size()
        ticks = level_ticks(*along, int(_NAMES_SHARE * (size.width() if self._upright else size.height())))
        # In a small panel, naming some of the levels is not worth the room.
        some = len(ticks.ticks) > 1 and ticks.ticks[1].value - ticks.ticks[0].value > 1
        return Ticks() if some and self._title_size == SMALL else ticks

    def _paint_ticks(
        self, painter: QPainter, look: Look, plot: QRectF, ticks: Ticks, places: list[float]
    ) -> None:
        sizes, gap = metrics(look, ticks.size), look.px(_TICK_GAP)
        edge = self.getViewWidget().width() - self.scenePos().x() - 1
        set_type(painter, look, ticks.size, look.ink if self.axis.levels else look.muted)
        for tick, at in zip(ticks.ticks, places, strict=True):
            for i, text in enumerate(tick.lines):
                width = tick.width if len(tick.lines) == 1 else sizes.horizontalAdvance(text)
                if self._upright:
                    down = (i - (len(tick.lines) - 1) / 2) * sizes.height() + sizes.capHeight() / 2
                    painter.drawText(QPointF(plot.left() - gap - width, at + down), text)
                elif ticks.slant:
                    painter.save()
                    painter.translate(at, plot.bottom() + gap + 1)
                    painter.rotate(-ticks.slant)
                    painter.drawText(QPointF(-width, sizes.capHeight() / 2), text)
                    painter.restore()
                else:
                    down = gap - 1 + sizes.ascent() + i * sizes.height()
                    painter.drawText(QPointF(min(at - width / 2, edge - width), plot.bottom() + down), text)

    def _paint_title(self, painter: QPainter, look: Look, plot: QRectF) -> None:
        (lines, size), whole = self.title, self.mapRectFromParent(self.plot.rect())
        sizes, pitch = metrics(look, size), look.px(size + 3)
        set_type(painter, look, size, look.ink)
        if self._upright:
            painter.rotate(-90)
            first, middle, last, top = -whole.bottom(), -plot.center().y(), -whole.top(), 0.0
        else:
            first, middle, last = whole.left(), plot.center().x(), whole.right()
            top = self.size().height() - len(lines) * pitch
        for i, text in enumerate(lines):
            width = sizes.horizontalAdvance(text)
            start = max(first, min(middle - width / 2, last - width))
            painter.drawText(QPointF(start, top + (i + 1) * pitch - look.px(4)), text)
