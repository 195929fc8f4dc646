"""Correlations as a grid of shaded cells."""

from __future__ import annotations

import math

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, SMALL, TIGHT, Look
from linreg_gui.gui.widgets.basic import tooltip
from linreg_gui.gui.widgets.cell_table import set_up_table
from linreg_gui.gui.widgets.painting import LEFT, RIGHT, CellPainter, Index, set_type, write
from linreg_gui.gui.widgets.styling import metrics, translucent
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
        set_type(painter, look, SMALL, look.accent if current else look.ink)
        if upright:
            painter.translate(rect.bottomLeft())
            painter.rotate(-90)
            rect = QRect(0, 0, rect.height(), rect.width())
        names = self._grid.names
        write(painter, rect.adjusted(TIGHT, 0, -TIGHT, 0), names[index], LEFT if upright else RIGHT, names)
        painter.restore()


class CorrelationGrid(QTableWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.names: tuple[str, ...] = ()
        self.r = np.empty((0, 0))
        self.name_length = 0
        set_up_table(self, "Correlations")
        self.setHorizontalHeader(_Names(Qt.Orientation.Horizontal, self))
        self.setVerticalHeader(_Names(Qt.Orientation.Vertical, self))
        self.setItemDelegate(CellPainter(self, self._paint_cell))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setStyleSheet(
            "QTableView, QTableCornerButton::section { border: none; background: transparent }"
        )
        self.setShowGrid(False)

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

    def _paint_cell(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        look, r = self.look, float(self.r[index.row(), index.column()])
        cell = option.rect.adjusted(1, 1, -1, -1)
        if index.row() == index.column():
            painter.fillRect(cell, QColor(look.grid))
        else:
            strength = 0.0 if math.isnan(r) else abs(r)
            painter.fillRect(cell, translucent(look.groups[0] if r > 0 else look.fit, 0.03 + 0.55 * strength))
            set_type(painter, look, SMALL, look.ink)
            text = fixed(r, 2)
            if painter.fontMetrics().horizontalAdvance("−0.00") > cell.width() - TIGHT:
                text = text.replace("0.", ".").replace("1.00", "1")
            painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(QColor(look.ink), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(cell)

    def _measure(self) -> None:
        look = self.look
        longest = max(map(metrics(look, SMALL).horizontalAdvance, self.names), default=0)
        self.name_length = min(longest, look.px(_LONGEST_NAME)) + GAP + 2
        room = (min(self.width(), self.height()) - self.name_length - 2) // max(len(self.names), 1)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setDefaultSectionSize(min(max(room, look.px(_SMALLEST_CELL)), look.px(_LARGEST_CELL)))
        self.updateGeometries()
        self.viewport().update()
