"""A note and the cells that it is about, in a menu of the other ways to read them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget, QWidgetAction

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP
from linreg_gui.gui.widgets.basic import column, holder, label, literal
from linreg_gui.source import Choice, ImportNote

from .written_cells import WrittenCells

_WIDTH, _ROWS_IN_VIEW = 480, 7


class NoteCard(QMenu):
    def __init__(
        self, parent: QWidget, state: AppState, note: ImportNote, choose: Callable[[Choice], None]
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAccessibleName(note.message)
        width = state.look.px(_WIDTH)
        self.cells = WrittenCells(state)
        layout = column(label(note.message, "strong", wrap=True), self.cells, margin=GAP)
        if len(note.cells) >= note.MOST_ROWS:
            layout.addWidget(label(f"The first {len(note.cells)} are shown.", "small"))
        head = holder(layout)
        # It takes the window's style, and so its true size, only once it is in the menu.
        head.setParent(self)
        self.cells.setFixedWidth(width - 2 * GAP)
        self.cells.setVisible(bool(note.cells))
        self.cells.show_rows(note.rows, note.cells, [note.column] if note.column else [])
        self.cells.fit_height(_ROWS_IN_VIEW)
        head.setFixedSize(width, layout.totalHeightForWidth(width))
        action = QWidgetAction(self)
        action.setDefaultWidget(head)
        self.addAction(action)
        for choice in note.choices:
            self.addAction(literal(choice.label), partial(choose, choice))
