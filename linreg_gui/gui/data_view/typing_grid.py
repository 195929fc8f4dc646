"""The Data view's grid, in which Tab and Enter move on as they do in a spreadsheet."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractItemDelegate, QWidget

from linreg_gui.gui.data_grid.grid import GridView
from linreg_gui.gui.state.app_state import AppState

Hint = QAbstractItemDelegate.EndEditHint


class TypingGrid(GridView):
    # A run of Tabs has reached the end of the table, and could go on into a spare line.
    ran_out = Signal()

    def __init__(self, state: AppState, name: str) -> None:
        super().__init__(state, name)
        # Whether the last entry was turned down, so that the cell is to stay the current one.
        self.refused = False
        # The line, the column that a run of Tabs began in, and the one that it has reached.
        self._run: tuple[int, int, int] | None = None

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        super().closeEditor(editor, Hint.NoHint)
        line, place = self.currentIndex().row(), self.currentIndex().column()
        run, refused, self._run, self.refused = self._run, self.refused, None, False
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
