"""What the widgets that paint their own text and cells share."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem

from linreg_gui.gui.state.look import Look

from .eliding import elided
from .styling import font

Index = QModelIndex | QPersistentModelIndex
# The parent of every row in a table or a list.
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def set_type(painter: QPainter, look: Look, size: int, colour: str, bold: bool = False) -> None:
    painter.setFont(font(look, size, bold))
    painter.setPen(QColor(colour))


def write(
    painter: QPainter, rect: QRect, text: str, align: Qt.AlignmentFlag = LEFT, among: Iterable[str] = ()
) -> None:
    """One line. If it is too long, it is cut so as to differ from the texts that it stands `among`."""
    painter.drawText(rect, align, elided(text, painter.fontMetrics(), rect.width() + 1, among))


class CellPainter(QStyledItemDelegate):
    """Has each of a view's cells painted by a function."""

    def __init__(
        self, view: QAbstractItemView, paint: Callable[[QPainter, QStyleOptionViewItem, Index], None]
    ) -> None:
        super().__init__(view)
        self._paint = paint

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self._paint(painter, option, index)
