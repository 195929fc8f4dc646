"""A grid whose rows are selected with the mouse and keys, through the selection that the plots share."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent

from linreg_gui.gui.data_grid.grid import GridView
from linreg_gui.gui.state.app_state import AppState

Key, Modifier = Qt.Key, Qt.KeyboardModifier
_MOVES = (Key.Key_Up, Key.Key_Down, Key.Key_PageUp, Key.Key_PageDown)


class PickingGrid(GridView):
    """A click or drag selects, Shift extends, and Ctrl adds or removes."""

    def __init__(self, state: AppState, name: str) -> None:
        super().__init__(state, name)
        self._anchor = 0
        # What was selected before a Ctrl-click, and whether that click adds rows.
        self._base: np.ndarray | None = None
        self._adding = True
        numbers = self.verticalHeader()
        numbers.sectionPressed.connect(lambda line: self._begin(line, QGuiApplication.keyboardModifiers()))
        numbers.sectionEntered.connect(self._select_to)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._begin(self.rowAt(round(event.position().y())), event.modifiers())
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._select_to(self.rowAt(round(event.position().y())))
        super().mouseMoveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows, selected = self.cells.rows, self._state.selection
        line = min(self.currentIndex().row(), rows.table.n_rows - 1)
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self._state.select(np.ones(rows.table.n_rows, dtype=bool))
        elif event.key() == Key.Key_Escape and selected is not None:
            self._state.select(None)
        elif event.key() == Key.Key_Space and line >= 0:
            self._begin(line, Modifier.ControlModifier)
        elif event.key() in _MOVES and event.modifiers() & Modifier.ShiftModifier and line >= 0:
            if selected is None or not selected[rows.at(line)]:
                self._begin(line, Modifier.NoModifier)
            super().keyPressEvent(event)
            self._select_to(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def _begin(self, line: int, modifiers: Qt.KeyboardModifier) -> None:
        if 0 <= line < self.cells.rows.table.n_rows:
            self._base = self._state.selection if modifiers & Modifier.ControlModifier else None
            self._adding = self._base is None or not self._base[self.cells.rows.at(line)]
            if not modifiers & Modifier.ShiftModifier:
                self._anchor = line
            self._select_to(line)

    def _select_to(self, line: int) -> None:
        rows, selected = self.cells.rows, self._state.selection
        if 0 <= line < rows.table.n_rows:
            mask = self._state.mask_from(self._base)
            lines = slice(min(self._anchor, line), max(self._anchor, line) + 1)
            mask[lines if rows.order is None else rows.order[lines]] = self._adding
            if selected is None or not np.array_equal(mask, selected):
                self._state.select(mask)
