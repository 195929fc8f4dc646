"""A table that asks for its cells only as they come into view."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import BODY, GAP, PAD
from linreg_gui.gui.widgets.styling import metrics
from linreg_gui.present.tables.text_table import TextTable

from .basic import tooltip
from .eliding import elided
from .keys import CHOOSING_KEYS, DELETE_KEYS
from .painting import LEFT, RIGHT, ROOT, Index
from .styling import font, translucent

_Role = Qt.ItemDataRole
_ROW_HEIGHT, _WIDEST, _WIDEST_BESIDE = 25, 540, 330
_NARROWEST_TEXT, _ROWS_MEASURED = 150, 40


@dataclass(frozen=True)
class TableCell:
    text: str = ""
    # Text aligns left, and figures right.
    is_text: bool = False
    colour: str = ""
    bold: bool = False
    tip: str = ""
    # The share of the cell that a bar fills.
    bar: float = 0.0
    # Takes the text that is typed over it. Without this it cannot be edited.
    edit: Callable[[str], None] | None = None
    struck: bool = False


def _no_cell(row: int, column: int) -> TableCell:
    return TableCell()


def set_up_table(view: QTableView, name: str) -> None:
    """Name it for screen readers, and let Tab leave it."""
    view.setAccessibleName(name)
    view.setTabKeyNavigation(False)
    # Qt's corner button would select every cell.
    view.setCornerButtonEnabled(False)
    for corner in view.findChildren(QAbstractButton):
        corner.setAccessibleName(f"{name}, corner")


class _Model(QAbstractTableModel):
    def __init__(self, view: QTableView, state: AppState) -> None:
        super().__init__(view)
        self._state = state
        self.header: Sequence[TableCell] = ()
        self.n_rows = 0
        self.cell: Callable[[int, int], TableCell] = _no_cell

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.n_rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.header)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        return self._answer(lambda: self.cell(index.row(), index.column()), role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_editable = index.isValid() and self.cell(index.row(), index.column()).edit
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if is_editable else Qt.ItemFlag.NoItemFlags)

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        cell = self.cell(index.row(), index.column())
        if cell.edit and value != cell.text:
            cell.edit(value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        across = orientation == Qt.Orientation.Horizontal and section < len(self.header)
        return self._answer(lambda: self.header[section], role) if across else None

    def _answer(self, cell: Callable[[], TableCell], role: int) -> Any:
        match role:
            case _Role.DisplayRole | _Role.EditRole:
                return cell().text
            case _Role.ToolTipRole:
                return tooltip(cell().tip or cell().text)
            case _Role.TextAlignmentRole:
                return LEFT if cell().is_text else RIGHT
            case _Role.ForegroundRole if colour := cell().colour:
                return QColor(colour)
            case _Role.FontRole:
                chosen = QFont(font(self._state.look, BODY, cell().bold))
                chosen.setStrikeOut(cell().struck)
                return chosen
        return None


class _Cells(QStyledItemDelegate):
    def __init__(self, view: QTableView, model: _Model, state: AppState) -> None:
        super().__init__(view)
        self._model, self._state = model, state

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        nearby = range(max(index.row() - _ROWS_MEASURED, 0), self._model.n_rows)[: 2 * _ROWS_MEASURED]
        neighbours = (self._model.cell(i, index.column()).text for i in nearby)
        option.text = elided(option.text, option.fontMetrics, option.rect.width() - PAD, neighbours)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if share := self._model.cell(index.row(), index.column()).bar:
            bar = QRectF(option.rect).adjusted(0, GAP - 1, -GAP, 1 - GAP)
            bar.setWidth(max(1, bar.width() * share))
            painter.fillRect(bar, translucent(self._state.look.accent, 0.75))


class CellTable(QTableView):
    # In pixels, how far the stretching column gives way before the table scrolls.
    narrowest = 80
    # Columns of text that are cut, the widest first, before the table scrolls.
    yielding: tuple[int, ...] = ()
    # Carries the row on which Enter or Delete was pressed.
    entered_row = Signal(int)
    deleted_row = Signal(int)

    def __init__(self, state: AppState, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._state, self.cells = state, _Model(self, state)
        self._stretch = self._wanted_width = 0
        self._widths: list[int] = []
        self.setModel(self.cells)
        self.setItemDelegate(_Cells(self, self.cells, state))
        set_up_table(self, name)
        self.setStyleSheet("QTableView::item { padding: 0 3px; }")
        self.setEditTriggers(self.editTriggers() | QTableView.EditTrigger.SelectedClicked)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setMinimumSectionSize(PAD)

    def text(self, row: int, column: int) -> str:
        return str(self.cells.index(row, column).data())

    def wipe(self) -> None:
        self.show_cells((), 0, _no_cell)

    def show_cells(
        self,
        header: Sequence[TableCell],
        n_rows: int,
        cell: Callable[[int, int], TableCell],
        stretch: int = 0,
    ) -> None:
        """The column at `stretch` takes the width that the others leave."""
        model, look = self.cells, self._state.look
        same_shape = (len(header), n_rows) == (len(model.header), model.n_rows)
        current = self.currentIndex().row()
        if not same_shape:
            model.beginResetModel()
        model.header, model.n_rows, model.cell, self._stretch = header, n_rows, cell, stretch
        if same_shape:
            self.viewport().update()
            self.horizontalHeader().viewport().update()
        else:
            model.endResetModel()
            self.setCurrentIndex(model.index(min(current, n_rows - 1), 0))
        self.verticalHeader().setDefaultSectionSize(look.px(_ROW_HEIGHT))
        plain, bold = (metrics(look, BODY, bold=heavy) for heavy in (False, True))
        self._widths = []
        for j, title in enumerate(header):
            cells = (title, *(cell(i, j) for i in range(min(n_rows, _ROWS_MEASURED))))
            width = max((bold if each.bold else plain).size(0, each.text).width() for each in cells)
            self._widths.append(min(width + PAD + 2, look.px(_WIDEST)))
            self.setColumnWidth(j, self._widths[j])
        self._fill_width()

    def show_text(self, table: TextTable, stretch: int = 0) -> None:
        names = table.name_columns
        header = [TableCell(text, j < names) for j, text in enumerate(table.header)]
        self.show_cells(header, len(table.rows), lambda i, j: TableCell(table.rows[i][j], j < names), stretch)

    def show_beside(self, table: TextTable) -> None:
        """Show a narrow table at the side of a plot. It widens as needed, but never jitters narrower."""
        self.show_text(table)
        wanted = min(sum(self._widths) + PAD, self._state.look.px(_WIDEST_BESIDE))
        if wanted > self._wanted_width:
            self._wanted_width = wanted
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        usual = super().sizeHint()
        return QSize(self._wanted_width or usual.width(), usual.height())

    def fit_height(self, most_rows: int) -> None:
        rows = min(self.cells.n_rows, most_rows) * self.verticalHeader().defaultSectionSize()
        too_wide = self.horizontalHeader().length() > self.maximumViewportSize().width()
        edges = 2 * self.frameWidth() + (self.horizontalScrollBar().sizeHint().height() if too_wide else 0)
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + edges)

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._fill_width()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.currentIndex().row()
        if row >= 0 and event.key() in CHOOSING_KEYS:
            self.entered_row.emit(row)
        elif row >= 0 and event.key() in DELETE_KEYS:
            self.deleted_row.emit(row)
        else:
            super().keyPressEvent(event)

    def _fill_width(self) -> None:
        px, widths = self._state.look.px, self._widths
        excess = sum(widths) - self.viewport().width()
        for j in sorted((j for j in self.yielding if j < len(widths)), key=lambda j: -widths[j]):
            cut = max(0, min(excess, widths[j] - px(_NARROWEST_TEXT)))
            self.setColumnWidth(j, widths[j] - cut)
            excess -= cut
        if 0 <= self._stretch < len(widths):
            others = self.horizontalHeader().length() - self.columnWidth(self._stretch)
            least = min(widths[self._stretch], px(self.narrowest))
            self.setColumnWidth(self._stretch, max(self.viewport().width() - others, least))
