"""A note, the cells that it is about, and the other ways to read them, floating beside the receipt."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QColor, QHideEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QGraphicsDropShadowEffect, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, PAD, TIGHT
from linreg_gui.gui.widgets.basic import STRETCH, button, column, label, link, row
from linreg_gui.gui.widgets.keys import ENTER_KEYS
from linreg_gui.gui.widgets.tab_order import move_focus
from linreg_gui.source import Choice, ImportNote

from .written_cells import WrittenCells

_WIDTH = 480
# The letters of choices that fit side by side.
_ROOM = 46


class NoteCard(QFrame):
    """Escape or a click elsewhere closes it."""

    def __init__(
        self, line: QWidget, state: AppState, note: ImportNote, choose: Callable[[Choice], None]
    ) -> None:
        window = line.window()
        super().__init__(window)
        self._line, self._choose = line, choose
        self.setProperty("role", "card")
        self.setAccessibleName(note.message)
        shadow = QGraphicsDropShadowEffect(self, blurRadius=28, color=QColor(0, 0, 0, 90))
        shadow.setOffset(0, 4)
        self.setGraphicsEffect(shadow)
        self.cells = WrittenCells(state)
        layout = column(label(note.message, "strong", wrap=True), self.cells, margin=PAD)
        if len(note.cells) >= note.MOST_ROWS:
            layout.addWidget(label(f"The first {len(note.cells)} are shown.", "small"))
        buttons = [button(choice.label, partial(self._take, choice)) for choice in note.choices]
        close = link("Close", self._close)
        if sum(len(choice.label) for choice in note.choices) < _ROOM:
            layout.addLayout(row(*buttons, STRETCH, close))
        else:
            layout.addLayout(column(*buttons, row(STRETCH, close), gap=TIGHT))
        self.setLayout(layout)
        self.cells.setVisible(bool(note.cells))
        self.cells.show_rows(note.rows, note.cells, [note.column] if note.column else [])
        self.cells.fit_height(most_rows=7)
        self.show()
        width = state.look.px(_WIDTH)
        self.setFixedSize(width, layout.totalHeightForWidth(width))
        at = line.mapTo(window, QPoint(line.width() + GAP, -GAP))
        self.move(at.x(), max(0, min(at.y(), window.height() - self.height() - GAP)))
        (*buttons, close)[0].setFocus()
        if (handle := window.windowHandle()) is not None:
            handle.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        elsewhere = isinstance(event, QMouseEvent) and not self.geometry().contains(
            event.position().toPoint()
        )
        if elsewhere and event.type() == QEvent.Type.MouseButtonPress:
            self.hide()
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close()
        elif event.key() in ENTER_KEYS:
            if isinstance(focused := self.focusWidget(), QAbstractButton):
                focused.click()
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return move_focus(self, forwards)

    def hideEvent(self, event: QHideEvent) -> None:
        if (handle := self.window().windowHandle()) is not None:
            handle.removeEventFilter(self)

    def _close(self) -> None:
        self._line.setFocus()
        self.hide()

    def _take(self, choice: Choice) -> None:
        self._close()
        self._choose(choice)
