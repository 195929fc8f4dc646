"""Every table of statistics, each figure explained on hover or focus."""

from __future__ import annotations

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPoint, QRect, Qt
from PySide6.QtGui import QFontMetrics, QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QTableView, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower, Snapshot
from linreg_gui.gui.state.look import GAP, SMALL, TIGHT
from linreg_gui.gui.widgets.basic import column, label, reveal
from linreg_gui.gui.widgets.explanation_card import Explainer
from linreg_gui.gui.widgets.styling import font
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.progress import Progress
from linreg_gui.present.formatting.numbers import abbreviated
from linreg_gui.present.results.all_tables import TABLES, anova_table
from linreg_gui.present.results.fit_tables import ResultTable
from linreg_gui.present.results.glossary import Explanation
from linreg_gui.present.results.tables import TextTable

from .result_section import ResultSection

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_KEYS = ("fit", "anova2", "anova1", "standardised", "vif", "tests")
_ROW_HEIGHT, _MOST_ROWS, _NARROWEST_NAME = 20, 16, 64


def _prepare(snapshot: Snapshot, progress: Progress) -> dict[str, ResultTable]:
    diagnostics, found = Diagnostics(snapshot.result), {}
    for i, key in enumerate(_KEYS):
        progress(i / len(_KEYS))
        # Sums of squares in full would not fit the column.
        found[key] = (
            anova_table(key, diagnostics, abbreviated) if "anova" in key else TABLES[key](diagnostics)
        )
    return {key: table for key, table in found.items() if table.rows}


class _Cells(QAbstractTableModel):
    table = TextTable("", (), ())

    def show_table(self, table: TextTable) -> None:
        if table.rows and (table.header, len(table.rows)) == (self.table.header, len(self.table.rows)):
            self.table = table
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))
        else:
            self.beginResetModel()
            self.table = table
            self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.header)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        return self._cell(self.table.rows[index.row()], index.column(), role)

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        return self._cell(self.table.header, section, role) if side == Qt.Orientation.Horizontal else None

    def _cell(self, line: tuple[str, ...], i: int, role: int) -> object:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if i else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        return line[i] if role == Qt.ItemDataRole.DisplayRole else None


class StatisticsTable(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._table: ResultTable | None = None
        self._dressed = 0.0
        self.title = label(role="small", wrap=True)
        self.cells = _Cells(self)
        self.view = view = QTableView(showGrid=False, wordWrap=False)
        view.setTabKeyNavigation(False)
        view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        view.setModel(self.cells)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        view.verticalHeader().hide()
        view.verticalHeader().setMinimumSectionSize(1)
        view.horizontalHeader().setMinimumSectionSize(1)
        view.horizontalHeader().setHighlightSections(False)
        self.explainer = Explainer(view, state, self._explain)
        self.setLayout(column(self.title, view, gap=TIGHT))

    def show_table(self, table: ResultTable) -> None:
        self._table = table
        self.title.setText(table.title)
        self.view.setAccessibleName(table.title)
        self.cells.show_table(table)
        self._measure()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()

    def _measure(self) -> None:
        look, view, table = self._state.look, self.view, self.cells.table
        if self._dressed != look.scale:
            self._dressed = look.scale
            view.setStyleSheet(
                f"* {{ font-size: {look.px(SMALL)}px }} QHeaderView::section {{ padding: 3px }}"
            )
            view.verticalHeader().setDefaultSectionSize(look.px(_ROW_HEIGHT))
        metrics = QFontMetrics(font(look, SMALL))
        figures = list(zip(table.header, *table.rows, strict=True))[1:]
        widths = [max(map(metrics.horizontalAdvance, sorted(c, key=len)[-3:])) + GAP + 2 for c in figures]
        room = self.width() - 2 - sum(widths) - (10 if len(table.rows) > _MOST_ROWS else 0)
        for i, width in enumerate([max(room, look.px(_NARROWEST_NAME)), *widths]):
            view.setColumnWidth(i, width)
        headed = table.header[:1] == ("Term",)
        view.horizontalHeader().setVisible(headed)
        header = view.horizontalHeader().sizeHint().height() if headed else 0
        scroll_bar = 10 if room < look.px(_NARROWEST_NAME) else 0
        view.setFixedHeight(min(len(table.rows), _MOST_ROWS) * look.px(_ROW_HEIGHT) + header + scroll_bar + 2)

    def _explain(self, at: QPoint | None) -> tuple[list[Explanation], QRect]:
        i = max(self.view.currentIndex().row(), 0) if at is None else self.view.rowAt(at.y())
        if not (self.isEnabled() and self._table and 0 <= i < len(self._table.rows)):
            return [], QRect()
        return [self._table.explain(i)], self.view.visualRect(self.cells.index(i, 0))


class AllStatistics(ResultSection):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.tables = {key: StatisticsTable(state) for key in _KEYS}
        self.setLayout(column(*self.tables.values()))
        self._just_opened = True
        self._draw({})
        self.follower = Follower(
            self, state, _prepare, self._draw, lambda _: self._draw({}), low_priority=True
        )

    def hideEvent(self, event: QHideEvent) -> None:
        self._just_opened = True

    def showEvent(self, event: QShowEvent) -> None:
        self._scroll_here()

    def _draw(self, found: dict[str, ResultTable]) -> None:
        self.caught_up()
        for key, table in self.tables.items():
            if key in found:
                table.show_table(found[key])
            table.setVisible(key in found)
        self._scroll_here()

    def _scroll_here(self) -> None:
        """It opens at the foot of the column, where nothing would seem to have happened."""
        if self._just_opened and self.tables["fit"].isVisible():
            self._just_opened = False
            reveal(self.tables["fit"])
