"""The Data view's grid, whose cells are typed in, cleared and pasted over as in a spreadsheet."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QWidget

from linreg_gui.document import Document
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.widgets.file_dialogs import local_files
from linreg_gui.gui.widgets.keys import DELETE_KEYS, ENTER_KEYS
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.scenes.data_table import ShownColumn

from .pasted_cells import belongs_under, read_block, with_block, with_entries
from .picking_grid import PickingGrid

Hint = QAbstractItemDelegate.EndEditHint


_QUICK_CELLS = 500_000


class TypingGrid(PickingGrid):
    # A run of Tabs has reached the end of the table, and could go on into a spare line.
    ran_out = Signal()

    # Carries the Refusal of an entry or a paste.
    turned_down = Signal(object)

    def __init__(self, state: AppState, paste_table: Callable[[], None]) -> None:
        super().__init__(state, "Data")
        self.setObjectName("data_view")
        self._paste_table = paste_table
        self.cells.edit = self._enter
        # Whether the last entry was turned down, so that the cell is to stay the current one.
        self._refused = False
        # The line, the column that a run of Tabs began in, and the one that it has reached.
        self._run: tuple[int, int, int] | None = None

    def add_row(self) -> None:
        table = self._state.document.table

        def go_there() -> None:
            self.setFocus()
            self._go(self.cells.rows.line_of(table.n_rows), 0)
            self.scrollTo(self.currentIndex())

        quick = table.n_rows * len(table.columns) <= _QUICK_CELLS
        self._state.edit_in_background("Add row", _with_added_row, "Adding a row", quick, done=go_there)

    def event(self, event: QEvent) -> bool:
        """The keys that act on the current cell go ahead of the window's shortcuts."""
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and self._is_on_cell()
        ):
            column = self.cells.columns[self.currentIndex().column()].column
            # On Windows, ~ of a modifier lacks the others, and every Ctrl shortcut would pass for typing.
            plain = event.modifiers() in (Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier)
            # Among labels, X starts a word rather than excluding rows.
            takes_words = column.is_category or column.n_missing == len(column.values)
            if event.matches(QKeySequence.StandardKey.Paste) or (
                plain and takes_words and event.text().isalpha()
            ):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._is_on_cell() and event.key() in DELETE_KEYS:
            self.cells.setData(self.currentIndex(), "")
        elif self._is_on_cell() and event.key() in ENTER_KEYS:
            self.edit(self.currentIndex())
        elif self._is_on_cell() and event.matches(QKeySequence.StandardKey.Paste):
            self._paste()
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        super().closeEditor(editor, Hint.NoHint)
        line, place = self.currentIndex().row(), self.currentIndex().column()
        run, refused, self._run, self._refused = self._run, self._refused, None, False
        start = run[1] if run and (run[0], run[2]) == (line, place) else place
        if line < 0 or hint not in (Hint.SubmitModelCache, Hint.EditNextItem, Hint.EditPreviousItem):
            return
        self.setFocus()
        if line == self.cells.rowCount() - 1 and (start != place or hint == Hint.EditNextItem):
            self.ran_out.emit()
        if refused:
            self._run = line, start, place
        elif hint == Hint.SubmitModelCache:
            self._go(line + 1, start)
        else:
            self._tab(line, place, start, 1 if hint == Hint.EditNextItem else -1)

    def _tab(self, line: int, place: int, start: int, way: int) -> None:
        """The next cell that can be typed in opens, so Tab stays in the grid until Enter or Esc."""
        typed = [j for j, shown in enumerate(self.cells.columns) if not shown.made][::way] or [place]
        further = [j for j in typed if (j - place) * way > 0]
        line, place, start = (line, further[0], start) if further else (line + way, typed[0], typed[0])
        if self._go(line, place):
            self._run = line, start, place
            self.edit(self.currentIndex())

    def _go(self, line: int, place: int) -> bool:
        index = self.cells.index(line, place)
        if index.isValid():
            self.setCurrentIndex(index)
        return index.isValid()

    def _is_on_cell(self) -> bool:
        return self.currentIndex().isValid() and self.state() != self.State.EditingState

    def _enter(self, position: int, shown: ShownColumn, text: str) -> None:
        state, name = self._state, shown.column.name
        try:
            state.edit(f"Edit {name}", with_entries(state.document, name, {position: text}))
        except Refusal as refusal:
            self._refused = self.state() == self.State.EditingState
            self.turned_down.emit(refusal)

    def _paste(self) -> None:
        """A copied file, or a whole table, is opened as new data."""
        clipboard, table, at = QGuiApplication.clipboard(), self._state.document.table, self.currentIndex()
        block = [] if local_files(clipboard.mimeData()) else read_block(clipboard.text())
        if not belongs_under(block, table.columns[at.column() :]):
            self._paste_table()
            return
        rows = list(map(self.cells.rows.at, range(at.row(), table.n_rows)[: len(block)]))
        paste = partial(with_block, block=block, rows=rows, names=table.names[at.column() :])
        quick = 100 * sum(map(len, block)) + len(block[0]) * table.n_rows <= _QUICK_CELLS
        self._state.edit_in_background("Paste cells", paste, "Pasting", quick, refused=self.turned_down.emit)


def _with_added_row(document: Document) -> Document:
    document = document.with_added_row()
    # The panels read these on the GUI thread, so they are worked out here.
    _ = [column.n_missing for column in document.table.columns]
    return document
