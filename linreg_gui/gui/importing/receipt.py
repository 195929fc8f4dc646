"""The import receipt in the data panel: a line for each decision, which opens to show its cells."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import LONG_NAME, TIGHT
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    Picker,
    column,
    empty,
    holder,
    keep_in_step,
    label,
    link,
    row,
    shortened,
    tooltip,
)
from linreg_gui.gui.widgets.keys import CHOOSING_KEYS
from linreg_gui.gui.widgets.styling import icon
from linreg_gui.model.wording import counted
from linreg_gui.source import Choice, FileSource, ImportNote

from .importer import Importer

if TYPE_CHECKING:
    from .note_card import NoteCard

FIRST_FEW = 3
# Each click on "more" adds up to this many, so a file of 500 columns does not stall the window.
_MORE_AT_ONCE = 40

# Its card has the whole of a longer one.
_LONGEST_NOTE = 110


class ReceiptPanel(QWidget):
    def __init__(self, state: AppState, importer: Importer) -> None:
        super().__init__()
        self._state, self._importer = state, importer
        self._source: FileSource | None = None
        self._n_first = self._n_shown = FIRST_FEW
        self.lines: list[NoteLine] = []
        self.card: NoteCard | None = None
        self.sheet = Picker("Sheet", lambda name: importer.choose(Choice("", "sheet", name)))
        self._sheet_row = holder(row(label("Sheet"), self.sheet))
        self.sheet.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._list = column(gap=0)
        self.more = link("", self._toggle_more)
        self.setLayout(column(self._sheet_row, self._list, row(self.more, STRETCH), gap=TIGHT // 2))
        state.look_changed.connect(self._refresh)
        keep_in_step(self._follow, state.document_changed)
        self.setVisible(self._source is not None)

    def _follow(self) -> None:
        document, source, first = self._state.document, self._importer.source, FIRST_FEW
        if source is not None and (document.recipes or max(map(len, document.table.names)) > LONG_NAME):
            # The steps need the room, and so do a survey's questions, so what is settled folds away.
            first = sum(note.doubtful for note in source.notes[:FIRST_FEW])
        if source is not self._source or first != self._n_first:
            self._source, self._n_first, self._n_shown = source, first, first
            self._refresh()

    def _toggle_more(self) -> None:
        assert self._source is not None
        self._n_shown = (
            self._n_shown + _MORE_AT_ONCE if self._n_shown < len(self._source.notes) else self._n_first
        )
        self._refresh()

    def _refresh(self) -> None:
        source = self._source
        self.setVisible(source is not None)
        self._close_card()
        empty(self._list)
        self.lines = []
        if source is None:
            return
        self._sheet_row.setVisible(len(source.sheets) > 1)
        self.sheet.offer(source.sheets, source.used.sheet)
        for note in source.notes[: self._n_shown]:
            self.lines.append(NoteLine(self._state, note, self._open))
            self._list.addWidget(self.lines[-1])
        hidden = len(source.notes) - self._n_shown
        more = f"{hidden:,} more" if self.lines else counted(hidden, "note")
        self.more.setText(more if hidden > 0 else "Fewer")
        self.more.setVisible(len(source.notes) > self._n_first)

    def _open(self, line: NoteLine) -> None:
        from .note_card import NoteCard

        self._close_card()
        self.card = NoteCard(line, self._state, line.note, self._importer.choose)

    def _close_card(self) -> None:
        if self.card is not None:
            self.card.hide()
            self.card.deleteLater()
        self.card = None


class NoteLine(QFrame):
    """A button whose text wraps."""

    def __init__(self, state: AppState, note: ImportNote, clicked: Callable[[NoteLine], None]) -> None:
        super().__init__()
        self.note, self._clicked = note, clicked
        look = state.look
        self.setProperty("role", "note")
        self.setAccessibleName(note.message)
        self.setToolTip(
            tooltip("Choose how to read it" if note.doubtful else "Show the cells, or reverse this")
        )
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        mark = QLabel(alignment=Qt.AlignmentFlag.AlignTop)
        picture = icon("warning", look.warning) if note.doubtful else icon("info", look.accent)
        mark.setPixmap(picture.pixmap(look.px(13)))
        text = label(shortened(note.message, _LONGEST_NOTE), "doubt" if note.doubtful else "small", wrap=True)
        self.setLayout(row(mark, text, margin=2, gap=TIGHT + 1, grow=text))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.rect().contains(event.position().toPoint()):
            self._clicked(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in CHOOSING_KEYS:
            self._clicked(self)
        else:
            super().keyPressEvent(event)
