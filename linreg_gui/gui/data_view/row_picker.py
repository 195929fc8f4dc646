"""Selecting rows of a grid with the mouse and keys, through the selection that the plots share."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent

from linreg_gui.gui.data_grid.grid import GridView
from linreg_gui.gui.state.app_state import AppState

Key, Modifier = Qt.Key, Qt.KeyboardModifier
_MOVES = (Key.Key_Up, Key.Key_Down, Key.Key_PageUp, Key.Key_PageDown)


class RowPicker(QObject):
    """A click or drag selects, Shift extends, and Ctrl adds or removes."""

    def __init__(self, view: GridView, state: AppState) -> None:
        super().__init__(view)
        self._view, self._state = view, state
        self._anchor = 0
        # What was selected before a Ctrl-click, and whether that click adds rows.
        self._base: np.ndarray | None = None
        self._adding = True
        self._surfaces = (view.viewport(), view.verticalHeader().viewport())
        for watched in (view, *self._surfaces):
            watched.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.buttons() & Qt.MouseButton.LeftButton:
            if watched in self._surfaces:
                self._on_mouse(event)
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and watched is self._view:
            return self._on_key(event)
        return False

    def _on_mouse(self, event: QMouseEvent) -> None:
        line = self._view.rowAt(round(event.position().y()))
        if not 0 <= line < self._view.cells.rows.table.n_rows:
            return
        if event.type() == QEvent.Type.MouseButtonPress:
            self._begin(line, event.modifiers())
        self._select_to(line)

    def _on_key(self, event: QKeyEvent) -> bool:
        view, n_rows = self._view, self._view.cells.rows.table.n_rows
        line = min(view.currentIndex().row(), n_rows - 1)
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self._state.select(np.ones(n_rows, dtype=bool))
        elif event.key() == Key.Key_Escape and self._state.selection is not None:
            self._state.select(None)
        elif event.key() == Key.Key_Space and line >= 0:
            self._begin(line, Modifier.ControlModifier)
            self._select_to(line)
        elif event.key() in _MOVES and event.modifiers() & Modifier.ShiftModifier and line >= 0:
            selected = self._state.selection
            if selected is None or not selected[view.cells.rows.at(line)]:
                self._begin(line, Modifier.NoModifier)
            view.keyPressEvent(event)
            self._select_to(view.currentIndex().row())
        else:
            return False
        return True

    def _begin(self, line: int, modifiers: Qt.KeyboardModifier) -> None:
        self._base = self._state.selection if modifiers & Modifier.ControlModifier else None
        self._adding = self._base is None or not self._base[self._view.cells.rows.at(line)]
        if not modifiers & Modifier.ShiftModifier:
            self._anchor = line

    def _select_to(self, line: int) -> None:
        rows = self._view.cells.rows
        n_rows, selected = rows.table.n_rows, self._state.selection
        mask = (
            self._base.copy()
            if self._base is not None and len(self._base) == n_rows
            else np.zeros(n_rows, bool)
        )
        lines = slice(min(self._anchor, line), max(self._anchor, line) + 1)
        mask[lines if rows.order is None else rows.order[lines]] = self._adding
        if selected is None or not np.array_equal(mask, selected):
            self._state.select(mask)
