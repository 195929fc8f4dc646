"""The import receipt in the data panel: a line for each decision, which opens to show its cells."""

from __future__ import annotations

from textwrap import shorten

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import LONG_NAME, TIGHT
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    LineButton,
    Picker,
    column,
    empty,
    holder,
    keep_in_step,
    label,
    link,
    row,
)
from linreg_gui.gui.widgets.styling import icon
from linreg_gui.model.wording import counted
from linreg_gui.source import Choice, FileSource, ImportNote

from .importer import Importer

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
        self.lines: list[LineButton] = []
        self.sheet = Picker("Sheet", lambda name: importer.choose(Choice("", "sheet", name)))
        self._sheet_row = holder(row(label("Sheet"), self.sheet, grow=self.sheet))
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
        empty(self._list)
        self.lines = []
        if source is None:
            return
        self._sheet_row.setVisible(len(source.sheets) > 1)
        self.sheet.offer(source.sheets, source.used.sheet)
        for note in source.notes[: self._n_shown]:
            self.lines.append(self._line_for(note))
            self._list.addWidget(self.lines[-1])
        hidden = len(source.notes) - self._n_shown
        more = f"{hidden:,} more" if self.lines else counted(hidden, "note")
        self.more.setText(more if hidden > 0 else "Fewer")
        self.more.setVisible(len(source.notes) > self._n_first)

    def _line_for(self, note: ImportNote) -> LineButton:
        def open_card() -> None:
            from .note_card import NoteCard

            card = NoteCard(self, self._state, note, self._importer.choose)
            card.popup(line.mapToGlobal(line.rect().topRight()))

        look, mark = self._state.look, QLabel(alignment=Qt.AlignmentFlag.AlignTop)
        picture = icon("warning", look.warning) if note.doubtful else icon("info", look.accent)
        mark.setPixmap(picture.pixmap(look.px(13)))
        text = label(_in_brief(note.message), "doubt" if note.doubtful else "small", wrap=True)
        tip = "Choose how to read it" if note.doubtful else "Show the cells, or reverse this"
        line = LineButton(note.message, row(mark, text, margin=2, gap=TIGHT + 1, grow=text), open_card, tip)
        return line


def _in_brief(message: str) -> str:
    """A short last sentence says what was done, so the cut comes before it."""
    start, stop, last = message.rpartition(". ")
    if len(message) <= _LONGEST_NOTE or not stop or len(last) > _LONGEST_NOTE // 2:
        return shorten(message, _LONGEST_NOTE, placeholder=" …")
    return f"{shorten(f'{start}.', _LONGEST_NOTE - len(last) - 1, placeholder=' …')} {last}"
