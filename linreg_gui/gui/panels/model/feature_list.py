"""Every column that could be a feature, to tick, with its correlation with the target."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, SMALL, TIGHT, Look
from linreg_gui.gui.widgets.basic import tooltip
from linreg_gui.gui.widgets.eliding import elided, on_two_lines
from linreg_gui.gui.widgets.keys import ENTER_KEYS
from linreg_gui.gui.widgets.painting import RIGHT, Index
from linreg_gui.gui.widgets.styling import font, icon, metrics
from linreg_gui.model.design.matrix import evaluate
from linreg_gui.model.fitting.event import find_event, has_event
from linreg_gui.model.fitting.row_selection import choose_rows
from linreg_gui.model.formulas.column_roles import is_code, is_identifier, without_row_numbers
from linreg_gui.model.formulas.correlation import correlation
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.spec import Spec
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.numbers import MINUS, fixed

_NAME, _R, _SHAPE = range(3)
# So short a list keeps the file's order, since all of it can be seen.
_FEW = 9
_FEWEST_ROWS_SHOWN = 5.5
# The pixels of a row that belong to its box.
_BOX = 26
# In pixels: the room beside the widest remark. A wider name gets a second line.
_NAME_ROOM, _LINE, _PADDING = 124, 24, 6
_LONG_NAME = 24
_NOTABLE_LOSS = 0.02
_QUICK_CELLS = 200_000
_ID = ("ID", "Nearly every row has its own value.")


class _Cell(QStyledItemDelegate):
    """A name takes the room that its own remark leaves, however wide the other remarks are."""

    def __init__(self, view: QTreeWidget, state: AppState) -> None:
        super().__init__(view)
        self._view, self._state = view, state

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """Qt would cut a name without regard to where it differs from the others."""
        super().initStyleOption(option, index)
        if index.column() == _NAME:
            fitted = on_two_lines if _is_wide(option.text, self._state.look) else elided
            room = option.rect.width() - self._state.look.px(_BOX + TIGHT)
            option.text = fitted(option.text, option.fontMetrics, room, self._state.document.table.names)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        remark = index.model().index(index.row(), _R).data() or ""
        needed = metrics(self._state.look, SMALL).horizontalAdvance(remark) + GAP + TIGHT
        spare, option = self._view.columnWidth(_R) - needed, QStyleOptionViewItem(option)
        # Only a ticked feature has a button to leave room for.
        has_button = index.model().index(index.row(), _SHAPE).data(Qt.ItemDataRole.DecorationRole)
        free = 0 if has_button else self._view.columnWidth(_SHAPE) - TIGHT
        if index.column() == _NAME:
            option.rect = option.rect.adjusted(0, 0, spare + free, 0)
        elif index.column() == _R:
            option.rect = option.rect.adjusted(spare + free, 0, free, 0)
        else:
            option.rect = option.rect.adjusted(free, 0, 0, 0)
        super().paint(painter, option, index)


class FeatureList(QTreeWidget):
    toggled = Signal(str, bool)
    # The feature whose form is to be chosen, and where on the screen its menu belongs.
    shape_asked = Signal(str, QPoint)

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._worker = state.new_worker()
        self._items: dict[str, QTreeWidgetItem] = {}
        self._measured: tuple[object, ...] = ()
        self._search = ""
        self.setAccessibleName("Features")
        self.setAccessibleDescription("Space ticks a feature. Enter offers its forms and interactions.")
        self.setColumnCount(3)
        self.setItemDelegate(_Cell(self, state))
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setAllColumnsShowFocus(True)
        self.setIconSize(QSize(16, 16))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(1)
        self.header().setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(_SHAPE, 24)
        state.document_changed.connect(self.refresh)
        state.document_replaced.connect(self._arrange)
        state.look_changed.connect(self._rebuild)
        state.on_view(["focus"], self.viewport().update)
        # By column and target. An edit leaves all but one of the columns as they were.
        self._remarks: dict[tuple[Column, Column], tuple[str, str]] = {}
        self.refresh()

    def item_for(self, name: str) -> QTreeWidgetItem:
        return self._items[name]

    def search(self, text: str) -> None:
        self._search = text.strip().casefold()
        self._arrange()

    def refresh(self) -> None:
        table, spec = self._state.document.table, self._state.document.spec
        target, used = spec.formula.target.unlogged, set(spec.formula.features)
        names = [name for name in table.names if target.is_computed or (name,) != target.columns]
        if is_new := names != list(self._items):
            self._fill(names)
        changed = [item for name, item in self._items.items() if _is_ticked(item) != (name in used)]
        for item in changed:
            self._mark(item, not _is_ticked(item))
        # A feature that is ticked here stays under the pointer.
        if is_new or any(_is_ticked(item) and item is not self.currentItem() for item in changed):
            self._arrange()
        gappy = tuple(name for name in spec.columns if name in table and table[name].n_missing)
        measured = (table, spec.formula.target, spec.event, spec.conditions, gappy, _reshaped(spec))
        if measured != self._measured:
            self._measured = measured
            self._measure(table, spec)

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), self.minimumHeight())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A growing formula or note must not push the feature last ticked out of sight."""
        super().resizeEvent(event)
        self.scrollTo(self.currentIndex())

    def drawRow(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        look = self._state.look
        item = self.topLevelItem(index.row())
        if item and item.text(_NAME) == self._state.view.focus and _is_ticked(item):
            painter.fillRect(option.rect, QColor(look.accent_wash))
        super().drawRow(painter, option, index)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A ticked feature's name puts it in focus, and its box takes it out of the model."""
        at = event.position().toPoint()
        if (item := self.itemAt(at)) is None:
            return
        self.setCurrentItem(item)
        ticked, name = _is_ticked(item), item.text(_NAME)
        shape = event.button() == Qt.MouseButton.RightButton or (ticked and self.columnAt(at.x()) == _SHAPE)
        if ticked and not shape and at.x() > self._state.look.px(_BOX):
            self._state.set_focus(None if name == self._state.view.focus else name)
        else:
            self._act(item, shape)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shape = event.key() in (*ENTER_KEYS, Qt.Key.Key_Menu)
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
            self.toggled.emit(item.text(_NAME), not _is_ticked(item))

    def _rebuild(self) -> None:
        self._items = {}
        self.refresh()

    def _fill(self, names: list[str]) -> None:
        self.clear()
        self._items = {name: QTreeWidgetItem([name]) for name in names}
        self._measured = ()
        look = self._state.look
        # Qt leaves out a second line that does not fit, and fonts differ in the height of their lines.
        height, two_lines = look.px(_LINE), 2 * metrics(look).lineSpacing() + look.px(_PADDING)
        heights = {name: two_lines if _is_wide(name, look) else height for name in names}
        for name, item in self._items.items():
            # A selected row would look like the feature in focus.
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            item.setCheckState(_NAME, Qt.CheckState.Unchecked)
            item.setSizeHint(_NAME, QSize(0, heights[name]))
            item.setToolTip(_NAME, tooltip(name))
            item.setForeground(_R, QColor(self._state.look.muted))
            item.setFont(_R, font(self._state.look, SMALL))
            item.setTextAlignment(_R, RIGHT)
        self.setMinimumHeight(round(min(max(len(names), 1), _FEWEST_ROWS_SHOWN) * height) + 4)
        self.setMaximumHeight(max(sum(heights.values()), height) + 4)

    def _arrange(self) -> None:
        """Bring the ticked features into sight. A long list has them at its top."""
        table, names = self._state.document.table, list(self._items)
        if len(names) > _FEW:
            # A new file clears the search before it fills the list.
            constant = {column.name for column in table.columns if column.is_constant}
            names.sort(key=lambda name: 0 if _is_ticked(self._items[name]) else 1 + (name in constant))
        self.invisibleRootItem().takeChildren()
        self.addTopLevelItems([self._items[name] for name in names])
        for name, item in self._items.items():
            item.setHidden(self._search not in name.casefold())
        self.scrollToTop()
        if first := next(filter(_is_ticked, self._items.values()), None):
            self.setCurrentItem(first)

    def _mark(self, item: QTreeWidgetItem, used: bool) -> None:
        item.setCheckState(_NAME, Qt.CheckState.Checked if used else Qt.CheckState.Unchecked)
        item.setData(
            _SHAPE, Qt.ItemDataRole.DecorationRole, icon("shape", self._state.look.accent) if used else None
        )
        item.setToolTip(_SHAPE, tooltip("Log, curve, category, interactions…") if used else "")

    def _measure(self, table: Table, spec: Spec) -> None:
        def measure(progress: Progress) -> dict[str, tuple[str, str]]:
            found, remarks, in_use = {}, {}, np.ones(table.n_rows, bool)
            try:
                target = _as_modelled(table, spec)
                if spec.conditions or any(column.n_missing for column in table.columns):
                    in_use = choose_rows(table, replace(spec, split=None, exclusions=())).train
                if spec.conditions:
                    target = target.holding(np.where(in_use, target.values, np.nan))
            except Refusal:
                target = Column("", Kind.NUMBER, np.full(table.n_rows, np.nan))
            forms = _reshaped(spec)
            for i, column in enumerate(table.columns):
                progress(i / len(table.columns))
                shown = _in_form(column, forms.get(column.name), table)
                remarks[shown, target] = self._remarks.get((shown, target)) or _remark(shown, target)
                found[column.name] = _cost(column, in_use) or remarks[shown, target]
            self._remarks = remarks
            if len(without_row_numbers(table)) < len(table.columns):
                found[table.names[0]] = _ID
            return found

        quick = table.n_rows * len(table.columns) <= _QUICK_CELLS
        if not quick:
            self._show_remarks({})
        self._worker.run(measure, self._show_remarks, lambda _: None, quick=quick, low_priority=True)

    def _show_remarks(self, remarks: dict[str, tuple[str, str]]) -> None:
        texts = {"9 levels", *(text for text, _ in remarks.values())}
        widest = max(map(metrics(self._state.look, SMALL).horizontalAdvance, texts))
        self.setColumnWidth(_R, widest + GAP + TIGHT)
        for name, item in self._items.items():
            text, meaning = remarks.get(name, ("", ""))
            if (text, tooltip(meaning)) != (item.text(_R), item.toolTip(_R)):
                item.setText(_R, text)
                item.setToolTip(_R, tooltip(meaning))


def _is_wide(name: str, look: Look) -> bool:
    return metrics(look).horizontalAdvance(name) > look.px(_NAME_ROOM)


def _is_ticked(item: QTreeWidgetItem) -> bool:
    return item.checkState(_NAME) == Qt.CheckState.Checked


def _reshaped(spec: Spec) -> dict[str, Expr]:
    """The features that enter as a logarithm or as a category, which their own r would misdescribe."""
    forms = ((v, Expr.column(v.columns[0])) for v in spec.formula.variables)
    return {own.name: v for v, own in forms if v != own and (v.unlogged == own or v == own.through("C"))}


def _in_form(column: Column, form: Expr | None, table: Table) -> Column:
    if form is None or column.doubt or column.is_category:
        return column
    return column.holding(evaluate(form, table, slice(None))) if form.log_base else column.as_category


def _as_modelled(table: Table, spec: Spec) -> Column:
    """The target's values after any logarithm or arithmetic, or 1 for the event and 0 for its absence."""
    target, rows = spec.formula.target, slice(None)
    if has_event(table, spec):
        event = find_event(table, spec, rows)
        return Column(event.label, Kind.NUMBER, event.indicator(table, rows))
    if target.is_column:
        return table[target.name]
    doubt = "".join(table[name].doubt for name in target.columns)
    return Column(target.label, Kind.NUMBER, evaluate(target, table, rows), doubt=doubt)


def _cost(column: Column, in_use: np.ndarray) -> tuple[str, str] | None:
    """The rows that a tick would lose, where they matter more than anything else about the column."""
    lost = int(np.count_nonzero(column.missing & in_use)) if column.n_missing and not column.doubt else 0
    if lost and column.is_empty:
        return "empty", "It has no value on any row."
    if lost <= _NOTABLE_LOSS * np.count_nonzero(in_use):
        return None
    meaning = f"It has no value on {counted(lost, 'row')} now in use, which a tick would leave out."
    return f"{MINUS}{counted(lost, 'row')}", f"{meaning} Right-click it to fill them in."


def _remark(column: Column, target: Column) -> tuple[str, str]:
    """What stands beside a feature, and what that means."""
    if column.doubt:
        return "unclear", column.doubt
    if column.is_constant:
        return "constant", "It is the same on every row, so it can explain nothing."
    if is_identifier(column):
        return _ID
    if column.is_category:
        levels = counted(len(column.levels), "level")
        # A long name needs the room more.
        return levels if len(column.name) <= _LONG_NAME else "", f"A category with {levels}."
    if is_code(column):
        return "codes", "Its numbers name groups, so it enters the model as a category."
    r = correlation(column, target)
    if math.isnan(r):
        return "", ""
    return (
        f"r {fixed(r, 2)}",
        f"Its correlation with {target.name}, from −1 to 1, on the rows that have both and pass any filter.",
    )
