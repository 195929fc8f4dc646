"""A few rows as the file has them, under their sheet row numbers and column letters."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP
from linreg_gui.gui.widgets.cell_table import set_up_table
from linreg_gui.source import column_letters

_MOST_COLUMNS = 40
_MOST_LETTERS = 120


class WrittenCells(QTableWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        set_up_table(self, "Cells as the file has them")
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setWordWrap(False)
        self.horizontalHeader().setStretchLastSection(True)

        self.horizontalHeader().setMinimumSectionSize(state.look.px(56))
        self.horizontalHeader().setDefaultAlignment(self.verticalHeader().defaultAlignment())
        self.verticalHeader().setDefaultSectionSize(state.look.px(23))

    def show_rows(
        self,
        numbers: Sequence[int],
        rows: Sequence[Sequence[str]],
        names: Sequence[str] = (),
        header_row: int | None = None,
        set_aside: Collection[int] = (),
    ) -> None:
        look = self._state.look
        width = max(
            (j + 1 for cells in rows for j, cell in enumerate(cells[:_MOST_COLUMNS]) if cell), default=1
        )
        self.ensurePolished()
        self.clear()
        self.setRowCount(len(rows))
        self.setColumnCount(width)
        self.setHorizontalHeaderLabels(list(names) or [column_letters(j) for j in range(width)])
        self.setVerticalHeaderLabels([str(number) for number in numbers])
        for i, (number, cells) in enumerate(zip(numbers, rows, strict=True)):
            font = self.font()
            font.setBold(number == header_row)
            font.setStrikeOut(number in set_aside)
            for j, cell in enumerate(cells[:width]):
                item = QTableWidgetItem(cell[:_MOST_LETTERS].replace("\n", " "))
                item.setFont(font)
                if number == header_row or number in set_aside:
                    item.setForeground(QColor(look.accent if number == header_row else look.excluded))
                self.setItem(i, j, item)
        self.resizeColumnsToContents()
        for j in range(width - 1):
            self.setColumnWidth(j, min(self.columnWidth(j) + GAP, look.px(220)))

    def fit_height(self, most_rows: int) -> None:
        rows = min(self.rowCount(), most_rows) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(rows + self._state.look.px(38))
