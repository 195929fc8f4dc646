"""What the lists of coefficients and of effects share: painted rows, their text and their bars."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import (
    QPoint,
    QPointF,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QListWidget, QStyleOptionViewItem

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import Look
from linreg_gui.gui.widgets.keys import CHOOSING_KEYS
from linreg_gui.gui.widgets.painting import LEFT, CellPainter, Index, set_type, write
from linreg_gui.present.results.effect_lines import Bar

LINE, SMALL_LINE = 18, 15


class PaintedList(QListWidget):
    """Its items hold only a row's height, and its words for a screen reader."""

    # Carries the row on which Space or Enter was pressed.
    chosen = Signal(int)

    def __init__(self, state: AppState, name: str) -> None:
        super().__init__()
        self._state = state
        self.setAccessibleName(name)
        self.setItemDelegate(CellPainter(self, self.paint_row))
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        state.on_view(["focus"], self.viewport().update)

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        raise NotImplementedError

    def step(self, row: int, by: int) -> None:
        """Answer the Right key, which is 1, or the Left."""

    def show_rows(self, texts: Sequence[str], heights: Sequence[int]) -> None:
        """The items are kept, and with them the current row and the scrolling."""
        while self.count() > len(texts):
            self.takeItem(len(texts))
        self.addItems(texts[self.count() :])
        for i, (text, height) in enumerate(zip(texts, heights, strict=True)):
            self.item(i).setText(text)
            self.item(i).setSizeHint(QSize(1, height))
        # Qt would put this off, and then paint the rows twice.
        self.doItemsLayout()

    def row_at(self, at: QPoint | None) -> int:
        """The row at a place, or -1. With no place, the current row."""
        return max(self.currentRow(), 0) if at is None else self.indexAt(at).row()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in CHOOSING_KEYS and self.count():
            self.chosen.emit(self.row_at(None))
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and self.count():
            self.step(self.row_at(None), 1 if event.key() == Qt.Key.Key_Right else -1)
        else:
            super().keyPressEvent(event)

    def write(
        self,
        painter: QPainter,
        rect: QRect,
        text: str,
        size: int,
        colour: str,
        align: Qt.AlignmentFlag = LEFT,
        bold: bool = False,
    ) -> None:
        set_type(painter, self._state.look, size, colour, bold)
        write(painter, rect, text, align, among=(self.item(i).text() for i in range(self.count())))


def draw_bar(painter: QPainter, rect: QRect, bar: Bar | None, look: Look) -> None:
    """The interval against zero. The dot is hollow where the interval includes zero."""
    if bar is None:
        return
    zero, y = rect.center().x(), rect.center().y() + 1
    low, estimate, high = (zero + value * (rect.width() / 2 - 3) for value in bar)
    clear_of_zero = low > zero or high < zero
    colour = QColor(look.accent if clear_of_zero else look.muted)
    painter.save()
    painter.setPen(QColor(look.excluded))
    painter.drawLine(zero, y - 6, zero, y + 6)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour, 2, c=Qt.PenCapStyle.RoundCap))
    painter.drawLine(QPointF(low, y), QPointF(high, y))
    painter.setPen(QPen(colour, 1.4))
    painter.setBrush(colour if clear_of_zero else QColor(look.paper))
    painter.drawEllipse(QPointF(estimate, y), 2.6, 2.6)
    painter.restore()
