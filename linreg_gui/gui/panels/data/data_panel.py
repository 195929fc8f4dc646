"""What data is open: a file, an example, or the generator with its controls."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from linreg_gui.document import Example
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import TIGHT
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    ElidedLabel,
    column,
    heading,
    holder,
    keep_in_step,
    label,
    row,
    show_text,
    tooltip,
)
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.model.wording import counted
from linreg_gui.source import FileSource

from .generator_panel import GeneratorPanel

_WELCOME = "Made-up data, to play with. For your own, press Open or drop a spreadsheet here."


class DataPanel(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.name = ElidedLabel(role="name")
        self.extent = label(role="muted")
        self.note = label(wrap=True)
        self.credit = label(role="small", wrap=True)
        self._about = holder(column(self.name, self.extent, self.note, self.credit, gap=TIGHT))
        self.generator = GeneratorPanel(state)
        self.generator.body.insertWidget(0, label(_WELCOME, "muted", wrap=True))
        self.header = row(heading("Data"), STRETCH)
        self.body = column(self.header, self._about, self.generator)
        self.setLayout(self.body)
        keep_in_step(self._refresh, state.document_changed)

    def _refresh(self) -> None:
        document, source = self._state.document, self._state.document.source
        self._about.setVisible(not isinstance(source, Generator))
        self.generator.setVisible(isinstance(source, Generator))
        self.name.setText(document.name)
        self.name.setToolTip(tooltip(source.path or "") if isinstance(source, FileSource) else "")
        table = document.table
        self.extent.setText(f"{counted(table.n_rows, 'row')}, {counted(len(table.columns), 'column')}")
        example = source if isinstance(source, Example) else Example("")
        show_text(self.note, example.note)
        show_text(self.credit, example.credit)
