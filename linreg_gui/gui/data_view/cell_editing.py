"""Changing the Data view's cells: typing, clearing, pasting and adding a row."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence

from linreg_gui.document import Document
from linreg_gui.gui.importing.importer import Importer
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.scenes.data_table import ShownColumn

from .pasted_cells import Block, belongs_under, read_block, with_block, with_entries
from .typing_grid import TypingGrid

_QUICK_CELLS = 500_000


class CellEditing(QObject):
    def __init__(
        self, grid: TypingGrid, state: AppState, importer: Importer, refused: Callable[[Refusal], None]
    ) -> None:
        super().__init__(grid)
        self._grid, self._state, self._refused = grid, state, refused
        self._importer = importer
        self._changing = state.new_worker()
        grid.cells.edit = self._edit
        grid.installEventFilter(self)

    def add_row(self) -> None:
        state, old = self._state, self._state.document

        def added(document: Document) -> None:
            if state.document is not old:
                return
            state.select(None)
            state.edit("Add row", document)
            grid = self._grid
            index = grid.cells.index(grid.cells.rows.line_of(old.table.n_rows), 0)
            grid.setFocus()
            grid.setCurrentIndex(index)
            grid.scrollTo(index)

        quick = old.table.n_rows * len(old.table.columns) <= _QUICK_CELLS
        self._changing.run(
            lambda _: _with_added_row(old), added, state.report, quick=quick, title="Adding a row"
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keys that act on the current cell, ahead of the window's shortcuts."""
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        index = self._grid.currentIndex()
        if not index.isValid() or self._grid.state() == TypingGrid.State.EditingState:
            return False
        if event.type() == QEvent.Type.ShortcutOverride and event.text().isalpha():
            # Among labels, X starts a word rather than excluding rows.
            # On Windows, ~ of a modifier lacks the others, and every Ctrl shortcut would pass for typing.
            typing = event.modifiers() in (Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier)
            column = self._grid.cells.columns[index.column()].column
            event.setAccepted(typing and (column.is_category or column.n_missing == len(column.values)))
        act: Callable[[], object]
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            act = partial(self._grid.cells.setData, index, "")
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            act = partial(self._grid.edit, index)
        elif event.matches(QKeySequence.StandardKey.Paste):
            act = partial(self._paste, block) if (block := self._copied_cells()) else self._importer.paste
        else:
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            act()
        return True

    def _edit(self, position: int, shown: ShownColumn, text: str) -> None:
        state, name = self._state, shown.column.name
        try:
            state.edit(f"Edit {name}", with_entries(state.document, name, {position: text}))
        except Refusal as refusal:
            self._grid.refused = self._grid.state() == TypingGrid.State.EditingState
            self._refused(refusal)

    def _copied_cells(self) -> Block:
        """Empty for a copied file or a whole table, which is opened as new data."""
        copied = QGuiApplication.clipboard().mimeData()
        if copied is None or any(url.isLocalFile() for url in copied.urls()):
            return []
        block, columns = read_block(copied.text()), self._state.document.table.columns
        return block if belongs_under(block, columns[self._grid.currentIndex().column() :]) else []

    def _paste(self, block: Block) -> None:
        state, old, at = self._state, self._state.document, self._grid.currentIndex()
        rows = list(map(self._grid.cells.rows.at, range(at.row(), old.table.n_rows)[: len(block)]))

        def pasted(document: Document) -> None:
            if state.document is old:
                state.edit("Paste cells", document)

        self._changing.run(
            lambda _: with_block(old, block, rows, old.table.names[at.column() :]),
            pasted,
            self._refused,
            quick=100 * sum(map(len, block)) + len(block[0]) * old.table.n_rows <= _QUICK_CELLS,
            title="Pasting",
        )


def _with_added_row(document: Document) -> Document:
    document = document.with_added_row()
    # The panels read these on the GUI thread, so they are worked out here.
    _ = [column.n_missing for column in document.table.columns]
    return document
