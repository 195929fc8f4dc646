"""Correlations as a grid of shaded cells."""

from __future__ import annotations

import math

import numpy as np
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, SMALL, TIGHT, Look
from linreg_gui.gui.widgets.basic import tooltip
from linreg_gui.gui.widgets.cell_table import quieten_corner
from linreg_gui.gui.widgets.styling import font, metrics, translucent
from linreg_gui.present.formatting.numbers import fixed
from linreg_gui.present.scenes.correlations import Correlations

_SMALLEST_CELL, _LARGEST_CELL, _LONGEST_NAME = 32, 72, 120


class _Names(QHeaderView):
    """The columns' names, which along the top run upwards."""

    def __init__(self, side: Qt.Orientation, grid: CorrelationGrid) -> None:
        super().__init__(side, grid)
        self._grid = grid
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(1)
        self.setStyleSheet("background: transparent")

    def sizeHint(self) -> QSize:
        return QSize(self._grid.name_length, self._grid.name_length)

    def paintSection(self, painter: QPainter, rect: QRect, index: int) -> None:
        look, upright = self._grid.look, self.orientation() == Qt.Orientation.Horizontal
        current = index == (self._grid.currentColumn() if upright else self._grid.currentRow())
        painter.save()
        painter.setFont(font(look, SMALL))
        painter.setPen(QColor(look.accent if current else look.ink))
        if upright:
            painter.translate(rect.bottomLeft())
            painter.rotate(-90)
            rect = QRect(0, 0, rect.height(), rect.width())
        rect = rect.adjusted(TIGHT, 0, -TIGHT, 0)
        name = painter.fontMetrics().elidedText(
            self._grid.names[index], Qt.TextElideMode.ElideRight, rect.width()
        )
        side = Qt.AlignmentFlag.AlignLeft if upright else Qt.AlignmentFlag.AlignRight
        painter.drawText(rect, side | Qt.AlignmentFlag.AlignVCenter, name)
        painter.restore()


class _Shading(QStyledItemDelegate):
    def __init__(self, grid: CorrelationGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        look, r = self._grid.look, float(self._grid.r[index.row(), index.column()])
        cell = option.rect.adjusted(1, 1, -1, -1)
        if index.row() == index.column():
            painter.fillRect(cell, QColor(look.grid))
        else:
            strength = 0.0 if math.isnan(r) else abs(r)
            painter.fillRect(cell, translucent(look.groups[0] if r > 0 else look.fit, 0.03 + 0.55 * strength))
            painter.setFont(font(look, SMALL))
            painter.setPen(QColor(look.ink))
            text = fixed(r, 2)
            if painter.fontMetrics().horizontalAdvance("−0.00") > cell.width() - TIGHT:
                text = text.replace("0.", ".").replace("1.00", "1")
            painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(QColor(look.ink), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(cell)


class CorrelationGrid(QTableWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.names: tuple[str, ...] = ()
        self.r = np.empty((0, 0))
        self.name_length = 0
        self.setAccessibleName("Correlations")
        self.setHorizontalHeader(_Names(Qt.Orientation.Horizontal, self))
        self.setVerticalHeader(_Names(Qt.Orientation.Vertical, self))
        self.setItemDelegate(_Shading(self))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setStyleSheet(
            "QTableView, QTableCornerButton::section { border: none; background: transparent }"
        )
        self.setShowGrid(False)
        quieten_corner(self)
        self.setTabKeyNavigation(False)

    @property
    def look(self) -> Look:
        return self._state.look

    def show_correlations(self, found: Correlations) -> None:
        if found.names != self.names or not np.array_equal(found.r, self.r, equal_nan=True):
            self.names, self.r = found.names, found.r
            self.setRowCount(len(self.names))
            self.setColumnCount(len(self.names))
            for (i, j), r in np.ndenumerate(self.r):
                text = f"{self.names[i]} and {self.names[j]}: r = {fixed(r, 2)}"
                item = QTableWidgetItem(text)
                item.setToolTip(tooltip(text))
                self.setItem(i, j, item)
        self._measure()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._measure()

    def _measure(self) -> None:
        look = self.look
        longest = max(map(metrics(look, SMALL).horizontalAdvance, self.names), default=0)
        self.name_length = min(longest, look.px(_LONGEST_NAME)) + GAP + 2
        room = (min(self.width(), self.height()) - self.name_length - 2) // max(len(self.names), 1)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setDefaultSectionSize(min(max(room, look.px(_SMALLEST_CELL)), look.px(_LARGEST_CELL)))
        self.updateGeometries()
        self.viewport().update()
