"""A table view that stays quick at ten million rows.

Qt's own selection visits every selected cell, so it is switched off and the shared row mask is drawn instead.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFont, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QMenu, QStyle, QStyleOptionViewItem, QTableView

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, Look
from linreg_gui.gui.widgets.basic import keep_in_step, tooltip
from linreg_gui.gui.widgets.cell_table import set_up_table
from linreg_gui.gui.widgets.painting import LEFT, RIGHT, ROOT, CellPainter, Index, write
from linreg_gui.gui.widgets.styling import metrics
from linreg_gui.model.table import Table
from linreg_gui.present.scenes.data_table import ShownColumn

from .column_header import ColumnHeader

Role = Qt.ItemDataRole
_EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsEditable
_ROW_HEIGHT, _NARROWEST, _WIDEST = 24, 76, 220
_MOST_LETTERS, _LONGEST_TIP = 200, 1_000


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows shown, and their marks. A row is a position in the table, a line one on screen."""

    table: Table = field(default_factory=lambda: Table(()))
    # The row on each line, or None for the file's order.
    order: np.ndarray | None = None
    selected: np.ndarray | None = None
    excluded: np.ndarray | None = None
    # What an edited cell held before, by row and column name.
    edited: Mapping[tuple[int, str], str] = field(default_factory=dict)
    # Whether an empty line follows the last row. Typing in it adds a row.
    spare: bool = False

    def at(self, line: int) -> int:
        return line if self.order is None or line >= len(self.order) else int(self.order[line])

    def line_of(self, row: int) -> int:
        return row if self.order is None else int(np.argmax(self.order == row))


class GridModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: Sequence[ShownColumn] = ()
        self.rows = Rows()
        # Takes the row, the column and the typed text. Without it, the cells cannot be edited.
        self.edit: Callable[[int, ShownColumn, str], None] | None = None

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.rows.table.n_rows + self.rows.spare

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if self.edit else Qt.ItemFlag.ItemIsEnabled

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole):
            return None
        shown, row = self.columns[index.column()], self.rows.at(index.row())
        if row >= self.rows.table.n_rows:
            return ""
        if role == Role.DisplayRole:
            return shown.text(row)
        if role == Role.EditRole:
            return shown.column.text(row)
        return tooltip(self._describe(shown, row))

    def _describe(self, shown: ShownColumn, row: int) -> str:
        lines = [shown.in_full(row)[:_LONGEST_TIP]]
        if row in shown.column.unparsed:
            lines.append("This cannot be read, so it counts as missing.")
        if (before := self.rows.edited.get((row, shown.column.name))) is not None:
            lines.append(f"Edited. It was {before or 'empty'}.")
        if self.rows.excluded is not None and self.rows.excluded[row]:
            lines.append("Excluded from the fit.")
        return "\n".join(lines).strip()

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if self.edit is not None and value != self.data(index, Role.EditRole):
            self.edit(self.rows.at(index.row()), self.columns[index.column()], value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role != Role.DisplayRole:
                return None
            return (
                str(self.rows.table.sheet_row(self.rows.at(section)))
                if section < self.rows.table.n_rows
                else "+"
            )
        if role not in (Role.DisplayRole, Role.ToolTipRole) or section >= len(self.columns):
            return None
        shown = self.columns[section]
        lines = (shown.column.name, shown.column.doubt or shown.kind_line, shown.missing_line)
        return shown.column.name if role == Role.DisplayRole else tooltip("\n".join(filter(None, lines)))


def _paint_value(
    painter: QPainter, option: QStyleOptionViewItem, look: Look, shown: ShownColumn, rows: Rows, row: int
) -> None:
    column, rect = shown.column, option.rect
    if rows.selected is not None and rows.selected[row]:
        painter.fillRect(rect, QColor(look.accent_wash))
    elif shown.about or shown.made:
        painter.fillRect(rect, QColor(look.panel))
    excluded = rows.excluded is not None and bool(rows.excluded[row])
    unparsed = row in column.unparsed
    # Blue italics mark what the file does not hold: an edit or a prediction.
    edited = shown.case(row) is not None if shown.about else (row, column.name) in rows.edited
    font = QFont(option.font)
    font.setStrikeOut(excluded and not shown.about)
    font.setItalic(edited or unparsed)
    painter.setFont(font)
    marked = ((excluded, look.excluded), (unparsed, look.warning), (edited, look.accent))
    painter.setPen(QColor(next((colour for applies, colour in marked if applies), look.ink)))
    align = RIGHT if column.is_number else LEFT
    write(painter, rect.adjusted(GAP, 0, -GAP + 1, 0), shown.text(row)[:_MOST_LETTERS], align)


class GridView(QTableView):
    # Carries the column's position.
    column_clicked = Signal(int)
    # Carries a menu to fill, and the column that it is for.
    menu_wanted = Signal(object, object)

    def __init__(self, state: AppState, name: str) -> None:
        super().__init__()
        self._state = state
        self.cells, self.header, self.menu = GridModel(self), ColumnHeader(state), QMenu(self)
        self._measured: set[str] = set()
        set_up_table(self, name)
        self.setProperty("role", "grid")
        self.setHorizontalHeader(self.header)
        self.setModel(self.cells)
        self.setItemDelegate(CellPainter(self, self._paint_cell))
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        # By whole rows, Qt shifts a view at its end by part of a row, out of line with the one beside it.
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.header.sectionClicked.connect(self.column_clicked)
        self.header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.header.customContextMenuRequested.connect(
            lambda at: self.ask_for_menu(self.header.logicalIndexAt(at))
        )
        self.horizontalScrollBar().valueChanged.connect(self._measure)
        self.verticalHeader().setSectionResizeMode(ColumnHeader.ResizeMode.Fixed)
        self.verticalHeader().setDefaultAlignment(RIGHT)
        keep_in_step(self._restyle, state.look_changed)

    def show_rows(self, columns: Sequence[ShownColumn], rows: Rows) -> None:
        model = self.cells
        names = [shown.column.name for shown in columns]
        same_columns = names == [shown.column.name for shown in model.columns]
        reshaped = not same_columns or rows.table.n_rows + rows.spare != model.rowCount()
        widths = [self.columnWidth(j) for j in range(len(names))] if same_columns and reshaped else []
        if reshaped:
            model.beginResetModel()
        model.columns, model.rows, self.header.columns = columns, rows, columns
        if reshaped:
            model.endResetModel()
        for j, width in enumerate(widths):
            self.setColumnWidth(j, width)
        if not same_columns:
            self._measured.clear()
        self._measure()
        last = rows.table.sheet_row(rows.table.n_rows - 1) if rows.table.n_rows else 0
        self.verticalHeader().setFixedWidth(self.fontMetrics().horizontalAdvance(f"{last:02}") + 2 * GAP + 2)
        for part in (self, self.header, self.verticalHeader()):
            part.viewport().update()

    def measure_again(self) -> None:
        self._measured.clear()
        self._measure()

    def ask_for_menu(self, position: int, at: QPoint | None = None) -> None:
        if 0 <= position < len(self.cells.columns):
            self.menu.clear()
            self.menu_wanted.emit(self.menu, self.cells.columns[position])
            corner = QPoint(self.header.sectionViewportPosition(position), self.header.height())
            self.menu.popup(at or self.header.mapToGlobal(corner))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self.ask_for_menu(self.currentIndex().column())
        else:
            self.ask_for_menu(self.columnAt(event.pos().x()), event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A notice that an edit brings up above the table must not push that cell out of sight."""
        super().resizeEvent(event)
        cell, is_active = (
            self.visualRect(self.currentIndex()),
            self.hasFocus() or self.state() == self.State.EditingState,
        )
        if is_active and event.size().height() <= cell.bottom() <= event.oldSize().height():
            self.scrollTo(self.currentIndex())

    def keyboardSearch(self, search: str) -> None:
        """Qt would read every row in turn."""

    def _paint_cell(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rows = self.cells.rows
        if index.row() < rows.table.n_rows:
            _paint_value(
                painter,
                option,
                self._state.look,
                self.cells.columns[index.column()],
                rows,
                rows.at(index.row()),
            )
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QPen(QColor(self._state.look.accent), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(option.rect.adjusted(1, 1, -1, -1))

    def _restyle(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self._state.look.px(_ROW_HEIGHT))
        self.measure_again()

    def _measure(self) -> None:
        """Fit the columns near the view to a few of their cells."""
        look, n_rows, first = self._state.look, self.cells.rows.table.n_rows, max(0, self.columnAt(0))
        rows = sorted({*range(min(n_rows, 12)), *range(0, n_rows, n_rows // 12 + 1)})
        for j, shown in enumerate(self.cells.columns[first : first + 30], first):
            if shown.column.name not in self._measured:
                self._measured.add(shown.column.name)
                own = rows + (shown.predicted.rows[-12:].tolist() if shown.predicted else [])
                longest = max((shown.text(row)[:_MOST_LETTERS] for row in own), key=len, default="")
                width = max(metrics(look).horizontalAdvance(longest) + 3 * GAP, self.header.width_for(shown))
                self.setColumnWidth(j, min(max(width, look.px(_NARROWEST)), look.px(_WIDEST)))
