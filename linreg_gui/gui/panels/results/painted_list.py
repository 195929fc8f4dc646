"""What the lists of coefficients and of effects share: a view of painted rows, their text and their bars."""

from __future__ import annotations

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyledItemDelegate

from linreg_gui.gui.state.look import Look
from linreg_gui.gui.widgets.styling import font
from linreg_gui.present.results.effect_lines import Bar

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
LINE, SMALL_LINE = 18, 15
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CHOOSING_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)


class PaintedList(QListView):
    def __init__(self, name: str, rows: QAbstractListModel, painter: QStyledItemDelegate) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setModel(rows)
        self.setItemDelegate(painter)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def row_at(self, at: QPoint | None) -> int:
        """The row at a place, or -1. With no place, the current row."""
        return max(self.currentIndex().row(), 0) if at is None else self.indexAt(at).row()


def write(
    painter: QPainter,
    rect: QRect,
    text: str,
    look: Look,
    size: int,
    colour: str,
    align: Qt.AlignmentFlag,
    bold: bool = False,
) -> None:
    painter.setFont(font(look, size, bold))
    painter.setPen(QColor(colour))
    painter.drawText(
        rect, align, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, rect.width() + 1)
    )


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
