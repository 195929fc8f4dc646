"""A small table in type as large as the rest of the window's, with no scrolling."""

from __future__ import annotations

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import BODY, PAD, SMALL
from linreg_gui.gui.widgets.basic import shortened
from linreg_gui.gui.widgets.painting import LEFT, RIGHT, set_type
from linreg_gui.gui.widgets.styling import metrics
from linreg_gui.present.tables.text_table import TextTable

_LONGEST_CELL = 36


class TableBoard(QWidget):
    def __init__(self, state: AppState, name: str, size: int = BODY) -> None:
        super().__init__()
        self._state, self._size = state, size
        self.table: TextTable | None = None
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        state.look_changed.connect(self.updateGeometry)

    def show_table(self, table: TextTable | None) -> None:
        self.table = table
        self.setAccessibleDescription(table.as_text() if table else "")
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        lines = len(self.table.rows) + 1 if self.table else 0
        return QSize(1, lines * self._line_height() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint() / 2

    def paintEvent(self, event: QPaintEvent) -> None:
        if (table := self.table) is None:
            return
        look, height = self._state.look, self.height() // (len(table.rows) + 1)
        lines = [[shortened(cell, _LONGEST_CELL) for cell in line] for line in (table.header, *table.rows)]
        # The type shrinks only as far as it must for every digit to show.
        for size in range(self._size, SMALL // 2, -1):
            sizes = metrics(look, size, bold=True)
            widths = [max(map(sizes.horizontalAdvance, cells)) for cells in zip(*lines, strict=True)]
            gap = min((self.width() - sum(widths)) // (len(widths) - 1), look.px(3 * PAD))
            if gap >= PAD and sizes.height() <= height:
                break
        whole = sum(widths) + gap * (len(widths) - 1)
        left = max(0, (self.width() - whole) // 2)
        with QPainter(self) as painter:
            for i, line in enumerate(lines):
                set_type(painter, look, size, look.ink, bold=i == 0 or line[0] == "Sum")
                x = left
                for j, (cell, width) in enumerate(zip(line, widths, strict=True)):
                    painter.drawText(
                        QRect(x, i * height, width, height), LEFT if j < table.name_columns else RIGHT, cell
                    )
                    x += width + gap
                if i == 1 or line[0] == "Sum":
                    painter.setPen(QColor(look.border))
                    painter.drawLine(left, i * height, left + whole, i * height)

    def _line_height(self) -> int:
        return metrics(self._state.look, self._size).height() + 2
