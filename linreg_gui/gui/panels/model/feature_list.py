"""Every column that could be a feature, to tick, with its correlation with the target."""

from __future__ import annotations

import math

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, TIGHT
from linreg_gui.gui.widgets.basic import tooltip
from linreg_gui.gui.widgets.styling import font, icon
from linreg_gui.model.formulas.column_roles import correlation, is_identifier
from linreg_gui.model.progress import Progress
from linreg_gui.model.table import Column, Table
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.numbers import fixed

_NAME, _R, _SHAPE = range(3)
_MOST_ROWS_SHOWN = 9
_QUICK_CELLS = 200_000


class FeatureList(QTreeWidget):
    toggled = Signal(str, bool)
    # The feature whose form is to be chosen, and where on the screen its menu belongs.
    shape_asked = Signal(str, QPoint)

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._worker = state.new_worker()
        self._items: dict[str, QTreeWidgetItem] = {}
        self._measured: tuple[Table, str] | None = None
        self._search = ""
        self.setAccessibleName("Features")
        self.setAccessibleDescription("Space ticks a feature. Enter offers its forms and interactions.")
        self.setColumnCount(3)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setIconSize(QSize(16, 16))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(1)
        self.header().setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(_SHAPE, 24)
        state.document_changed.connect(self.refresh)
        state.look_changed.connect(self._rebuild)
        self.refresh()

    def item_for(self, name: str) -> QTreeWidgetItem:
        return self._items[name]

    def search(self, text: str) -> None:
        self._search = text.strip().casefold()
        for name, item in self._items.items():
            item.setHidden(self._search not in name.casefold())

    def refresh(self) -> None:
        table, formula = self._state.document.table, self._state.document.spec.formula
        target, used = formula.target.columns[0], set(formula.features)
        names = [name for name in table.names if name != target]
        if names != list(self._items):
            self._fill(names)
            if first := next((item for name, item in self._items.items() if name in used), None):
                self.scrollToItem(first)
        for name, item in self._items.items():
            if item.data(_SHAPE, Qt.ItemDataRole.UserRole) != (name in used):
                self._mark(item, name in used)
        if self._measured is None or self._measured[0] is not table or self._measured[1] != target:
            self._measure(table, target)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if (item := self.itemAt(at)) is None:
            return
        self.setCurrentItem(item)
        on_shape = self.columnAt(at.x()) == _SHAPE and item.checkState(_NAME) == Qt.CheckState.Checked
        self._act(item, shape=on_shape or event.button() == Qt.MouseButton.RightButton)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shape = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Menu)
        if (shape or event.key() == Qt.Key.Key_Space) and (item := self.currentItem()) is not None:
            self._act(item, shape)
        else:
            super().keyPressEvent(event)

    def _act(self, item: QTreeWidgetItem, shape: bool) -> None:
        if shape:
            self.shape_asked.emit(
                item.text(_NAME), self.viewport().mapToGlobal(self.visualItemRect(item).topRight())
            )
        else:
            self.toggled.emit(item.text(_NAME), item.checkState(_NAME) != Qt.CheckState.Checked)

    def _rebuild(self) -> None:
        self._items = {}
        self.refresh()

    def _fill(self, names: list[str]) -> None:
        self.clear()
        self._items = {name: QTreeWidgetItem([name]) for name in names}
        self._measured = None
        height = self._state.look.px(24)
        for name, item in self._items.items():
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
            item.setSizeHint(_NAME, QSize(0, height))
            item.setToolTip(_NAME, tooltip(name))
            item.setForeground(_R, QColor(self._state.look.muted))
            item.setTextAlignment(_R, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.addTopLevelItems(list(self._items.values()))
        # Half a row at the bottom shows that the list scrolls.
        shown = max(len(names), 1) if len(names) <= _MOST_ROWS_SHOWN else _MOST_ROWS_SHOWN - 0.5
        self.setFixedHeight(round(shown * height) + 4)
        self.search(self._search)

    def _mark(self, item: QTreeWidgetItem, used: bool) -> None:
        item.setData(_SHAPE, Qt.ItemDataRole.UserRole, used)
        item.setCheckState(_NAME, Qt.CheckState.Checked if used else Qt.CheckState.Unchecked)
        item.setData(
            _SHAPE, Qt.ItemDataRole.DecorationRole, icon("shape", self._state.look.accent) if used else None
        )
        item.setToolTip(_SHAPE, tooltip("Log, curve, category, interactions…") if used else "")

    def _measure(self, table: Table, target: str) -> None:
        def measure(progress: Progress) -> dict[str, tuple[str, str]]:
            found = {}
            for i, column in enumerate(table.columns):
                progress(i / len(table.columns))
                found[column.name] = _remark(column, table[target])
            return found

        quick = table.n_rows * len(table.columns) <= _QUICK_CELLS
        self._measured = (table, target)
        if not quick:
            self._show_remarks({})
        self._worker.run(measure, self._show_remarks, lambda _: None, quick=quick, low_priority=True)

    def _show_remarks(self, remarks: dict[str, tuple[str, str]]) -> None:
        longest = max(("9 levels", *(text for text, _ in remarks.values())), key=len)
        self.setColumnWidth(_R, QFontMetrics(font(self._state.look)).horizontalAdvance(longest) + GAP + TIGHT)
        for name, item in self._items.items():
            text, meaning = remarks.get(name, ("", ""))
            if (text, tooltip(meaning)) != (item.text(_R), item.toolTip(_R)):
                item.setText(_R, text)
                item.setToolTip(_R, tooltip(meaning))


def _remark(column: Column, target: Column) -> tuple[str, str]:
    """What stands beside a feature, and what that means."""
    if column.doubt:
        return "unclear", column.doubt
    if is_identifier(column):
        return "ID", "Nearly every row has its own value."
    if column.is_category:
        levels = len(column.levels)
        return counted(
            levels, "level"
        ) if levels < 100 else "text", f"A category with {counted(levels, 'level')}."
    r = correlation(column, target)
    if math.isnan(r):
        return "", ""
    return (
        f"r {fixed(r, 2)}",
        f"Its correlation with {target.name}, from −1 to 1, on the rows that have both.",
    )
