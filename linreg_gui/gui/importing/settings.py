"""The import settings, between the file as it is written and the table that it becomes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QMenu, QWidget

from linreg_gui.files.spreadsheet import AUTOMATIC, open_source
from linreg_gui.files.spreadsheet.text.encodings import ENCODINGS
from linreg_gui.files.spreadsheet.text.separator import SEPARATORS
from linreg_gui.gui.data_grid.grid import GridView, Rows
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.background import Message, ways_to_read
from linreg_gui.gui.state.look import PAD, TIGHT
from linreg_gui.gui.widgets.banner import Banner
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    ElidedLabel,
    Picker,
    button,
    column,
    heading,
    holder,
    label,
    link,
    row,
)
from linreg_gui.gui.widgets.dialog import Dialog
from linreg_gui.gui.widgets.menus import add_choice
from linreg_gui.gui.widgets.number_controls import NumberBox
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import KIND_WORDS, Column, Table
from linreg_gui.model.wording import counted
from linreg_gui.present.scenes.data_table import ShownColumn
from linreg_gui.source import Choice, FileSource, ImportOptions

from .written_cells import WrittenCells

_WRITTEN_ROWS = 50
_PICKED = {
    "sheet": ("Sheet", {}),
    "separator": ("Separator", SEPARATORS),
    "encoding": ("Encoding", ENCODINGS),
    "decimal": ("Decimal mark", {".": "Point (1.5)", ",": "Comma (1,5)"}),
    "date_order": ("Dates", {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}),
    "turn": ("Layout", {"periods": "Periods into rows", "transpose": "Rows and columns swapped"}),
}


@dataclass(frozen=True)
class Preview:
    source: FileSource
    first_row: int
    written: list[list[str]]
    outcome: Table | Refusal


def _preview(source: FileSource, progress: Progress) -> Preview:
    """The whole file is read, as a late cell can change a column."""
    from linreg_gui.files.spreadsheet.reader import read_table

    sheet, source = open_source(source, source.options, progress)
    top = max(0, (source.options.header_row or 0) - _WRITTEN_ROWS // 2)
    written = sheet.rows(top, _WRITTEN_ROWS)
    try:
        table, source = read_table(sheet, source, progress)
    except Refusal as refusal:
        return Preview(source, top + 1, written, refusal)
    return Preview(source, top + 1, written, table)


class ImportSettings(Dialog):
    def __init__(
        self, parent: QWidget, state: AppState, source: FileSource, apply: Callable[[FileSource], None]
    ) -> None:
        super().__init__(parent, f"Import settings for {source.name}")
        self._worker, self._source = state.previewing, source
        self.pickers = {key: Picker(name, partial(self._set, key), 10) for key, (name, _) in _PICKED.items()}
        self.header_row = NumberBox("Row of names", 0, 1e6, lambda row: self._set("header_row", int(row)))
        self.header_row.setSpecialValueText("None")
        self.header_row.setMinimumWidth(state.look.px(80))
        self._fields = {key: _field(picker) for key, picker in self.pickers.items()}
        fields = row(_field(self.header_row), *self._fields.values())
        self.written = WrittenCells(state)
        self.written.clicked.connect(self._use_as_names)
        self.trouble = Banner(state, closable=False)
        self.result_view = GridView(state, "The table as it will be read")
        self.result_view.column_clicked.connect(self.result_view.ask_for_menu)
        self.result_view.menu_wanted.connect(self._fill_menu)
        self._kind_hint = label("Click a column's name to change its kind.", "small")
        self.summary = ElidedLabel(role="muted")
        self.apply_button = button("Apply", self.accept, "primary")
        reset = link("Back to automatic", lambda: self._read(AUTOMATIC))
        layout = column(
            fields,
            row(
                heading("In the file"),
                label("Click a row's number to take the names from it.", "small"),
                STRETCH,
            ),
            self.written,
            row(heading("As read"), self._kind_hint, STRETCH),
            self.trouble,
            self.result_view,
            row(self.summary, STRETCH, reset, button("Cancel", self.reject), self.apply_button),
            margin=PAD,
        )
        layout.setStretchFactor(self.written, 2)
        layout.setStretchFactor(self.result_view, 3)
        self.setLayout(layout)
        self.resize_on_screen(940, 660)
        self.accepted.connect(lambda: apply(self._source))
        self.finished.connect(self._worker.abandon)
        state.document_replaced.connect(self.reject)
        self._show_settings()
        self._read(source.options)

    def _set(self, setting: str, value: Any) -> None:
        self._choose(Choice("", setting, value))

    def _choose(self, choice: Choice) -> None:
        self._read(self._source.options.choose(choice))

    def _use_as_names(self, cell: QModelIndex) -> None:
        if cell.column() == 0:
            self.header_row.setValue(int(cell.data()))

    def _fill_menu(self, menu: QMenu, shown: ShownColumn) -> None:
        add_kinds(menu, shown.column, self._choose)

    def _read(self, options: ImportOptions) -> None:
        source = self._source = replace(self._source, options=options)
        self.summary.setText("Reading…")
        self._worker.run(
            partial(_preview, source), self._show, lambda refusal: self._show(Preview(source, 1, [], refusal))
        )

    def _show(self, preview: Preview) -> None:
        source, table = preview.source, preview.outcome
        self._source = source
        self._show_settings()
        numbers = range(preview.first_row, preview.first_row + len(preview.written))
        self.apply_button.setEnabled(isinstance(table, Table))
        self.result_view.setVisible(isinstance(table, Table))
        self._kind_hint.setVisible(isinstance(table, Table))
        if isinstance(table, Refusal):
            self.written.show_rows(numbers, preview.written)
            self.result_view.show_rows([], Rows())
            self.summary.setText("")
            self.trouble.show_message(Message(str(table), ways_to_read(table, self._choose)))
            return
        kept = {table.sheet_row(i) for i in range(min(table.n_rows, numbers.stop))}
        kept, names_row = set(numbers) if source.options.turn else kept, source.used.header_row
        self.written.show_rows(numbers, preview.written, (), names_row, set(numbers) - kept - {names_row})
        self.result_view.show_rows([ShownColumn(column) for column in table.columns], Rows(table))
        counts = ((table.n_rows, "row"), (len(table.columns), "column"), (len(source.notes), "import note"))
        self.summary.setText(", ".join(counted(*pair) for pair in counts))
        self.trouble.show_message(None)

    def _show_settings(self) -> None:
        source = self._source
        for key, picker in self.pickers.items():
            names = {name: name for name in source.sheets} if key == "sheet" else _PICKED[key][1]
            chosen, used = getattr(source.options, key), getattr(source.used, key)
            automatic = (
                "Automatic" if chosen is not None or used is None else f"Auto: {names.get(used, used)}"
            )
            automatic = "As in the file" if key == "turn" else automatic
            extra = [] if chosen is None or chosen in names else [(chosen, chosen)]
            picker.offer(
                [(automatic, None), *((text, value) for value, text in names.items()), *extra], chosen
            )
        self._fields["sheet"].setVisible(bool(source.sheets))
        self._fields["separator"].setVisible(not source.sheets)
        self._fields["encoding"].setVisible(not source.sheets and source.path is not None)
        rows = (source.options.header_row, source.used.header_row, 1)
        self.header_row.show_value(next(number for number in rows if number is not None))


def _field(control: QWidget) -> QWidget:
    return holder(column(label(control.accessibleName(), "muted"), control, gap=TIGHT))


def add_kinds(menu: QMenu, column: Column, choose: Callable[[Choice], None]) -> None:
    """Menu entries that read a column as another kind."""
    for kind, words in KIND_WORDS.items():
        choice = Choice(f"Read as {words.title.lower()}", "kind", kind, column.name)
        add_choice(menu, choice.label, kind is column.kind, partial(choose, choice))
