"""The Data view: the table, with the model's columns held in sight beside it."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from linreg_gui.document import Document
from linreg_gui.gui.data_grid.grid import GridView, Rows
from linreg_gui.gui.importing.importer import Importer
from linreg_gui.gui.importing.settings import add_kinds
from linreg_gui.gui.shaping.shaper import Shaper
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower
from linreg_gui.gui.state.look import GAP, PAD, TIGHT
from linreg_gui.gui.widgets.basic import ElidedLabel, button, checkbox, column, row, set_role, tooltip
from linreg_gui.model.shaping.shaped_table import source_name
from linreg_gui.model.table import Column
from linreg_gui.model.wording import counted
from linreg_gui.present.scenes.data_table import (
    FURTHEST,
    ModelColumns,
    ShownColumn,
    model_columns,
    sorted_rows,
)
from linreg_gui.source import FileSource

from .grid_pair import GridPair
from .typing_grid import TypingGrid

_QUICK_SORT_ROWS = 20_000
_FURTHEST_FIRST = (FURTHEST, True, True)
_HINT = "Click a name to sort, or right-click it for more. Double-click a cell to edit it."
_TYPING_HINT = "Type a value. Tab moves across, and Enter moves on to the next row."
_ROLLED_HINT = "Each row stands for several. Remove the roll-up to edit them."


class DataPage(QWidget):
    """The sort is the view setting "data_sort": a name, whether it is the model's, and the direction."""

    def __init__(self, state: AppState, importer: Importer, shaper: Shaper) -> None:
        super().__init__()
        self._state, self._importer, self._shaper = state, importer, shaper
        self._sorting = state.new_worker()
        self._shown: dict[Column, ShownColumn] = {}
        self._modelled = ModelColumns()
        self._order: np.ndarray | None = None
        # The column and direction that `_order` follows, or will once it is worked out.
        self._sorted: tuple[Column, bool] | None = None
        self.pair = GridPair(state, TypingGrid(state, importer.paste))
        self.grid, self.beside = self.pair.grid, self.pair.beside
        self.grid.turned_down.connect(lambda refusal: self._say(str(refusal), "warning"))
        self.grid.itemDelegate().closeEditor.connect(self._after_edit)
        self._ran_out = False
        self.grid.ran_out.connect(self._offer_line)
        for view in (self.grid, self.beside):
            view.column_clicked.connect(partial(self._cycle_sort, view))
            view.menu_wanted.connect(self._fill_menu)
        self.hint = ElidedLabel(_HINT, "small")
        self.add_button = button(
            "Add row", self.grid.add_row, tip="Leave its target empty to have it predicted."
        )
        self.furthest = checkbox("Furthest from the fit first", self._sort_by_distance)
        bar = row(self.hint, self.furthest, self.add_button, grow=self.hint)
        self.setLayout(column(bar, self.pair, gap=TIGHT + 2, margin=(PAD, TIGHT + 2, GAP, 0)))
        self.setMinimumWidth(1)
        Follower(
            self,
            state,
            lambda snapshot, progress: model_columns(snapshot.result, progress),
            self._take_modelled,
            lambda _: self._take_modelled(ModelColumns()),
        )
        state.document_changed.connect(self._refresh)
        state.document_replaced.connect(self._start_afresh)
        state.selection_changed.connect(self._show_selection)
        state.on_view(["data_sort"], self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self._show_selection()
        self._invite_typing()

    def _offer_line(self) -> None:
        self._ran_out = True
        self._refresh()

    def _invite_typing(self) -> None:
        document = self._state.document
        if self.isVisible() and document.is_typed and not document.edits:
            self.grid.setCurrentIndex(self.grid.cells.index(0, 0))
            self.grid.setFocus()

    def _start_afresh(self) -> None:
        self._shown, self._modelled, self._order, self._sorted = {}, ModelColumns(), None, None
        self._ran_out = False
        self._sorting.abandon()
        for view in (self.grid, self.beside):
            view.show_rows([], Rows())
        self._refresh()
        self._invite_typing()

    def _take_modelled(self, columns: ModelColumns) -> None:
        changed = any(
            a.about != b.about or a.predicted or b.predicted
            for a, b in zip(columns.shown, self._modelled.shown, strict=False)
        )
        self._modelled = columns
        self._refresh()
        if changed:
            self.beside.measure_again()
            self.pair.share_width()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        document = self._state.document
        table = document.table
        self._shown = {
            c: self._shown.get(c) or ShownColumn(c, made=source_name(table, c.name) is None)
            for c in table.columns
        }
        if self._modelled.distance and len(self._modelled.distance.values) != table.n_rows:
            # The fit has yet to catch up, and its values would stand on the wrong rows.
            self._modelled = ModelColumns()
        if self._order is not None and len(self._order) != table.n_rows:
            kept = self._order[self._order < table.n_rows]
            self._order = np.append(kept, np.arange(len(kept), table.n_rows))
        self._sort()
        self._draw(self._rows(document))
        self.add_button.setVisible(not document.is_rolled_up)
        self._say(_hint(document))

    def _rows(self, document: Document) -> Rows:
        table, drawn = document.table, self.grid.cells.rows
        # A sort that ends during typing must wait, or the entry would land on whichever row took the line.
        is_typing = self.grid.state() == GridView.State.EditingState and drawn.table.n_rows == table.n_rows
        goes_on = self._ran_out or (document.is_typed and bool(document.edits))
        return Rows(
            table,
            drawn.order if is_typing else self._order,
            self._state.selection,
            document.spec.excluded(table.n_rows) if document.spec.exclusions else None,
            _edited_cells(document),
            spare=goes_on and not document.is_rolled_up,
        )

    def _draw(self, rows: Rows) -> None:
        self.pair.draw(list(self._shown.values()), self._modelled, rows)
        self.furthest.setVisible(not self.beside.isHidden())

    def _say(self, text: str, role: str = "small") -> None:
        self.hint.setText(text)
        self.hint.setToolTip(tooltip(text))
        set_role(self.hint, role)

    def _show_selection(self) -> None:
        grid, mask = self.grid, self._state.selection
        rows = grid.cells.rows
        if not self.isVisible() or (mask is not None and len(mask) != rows.table.n_rows):
            return
        self._draw(replace(rows, selected=mask))
        if mask is not None and not (grid.underMouse() or self.beside.underMouse() or grid.hasFocus()):
            first = int(np.argmax(mask if rows.order is None else mask[rows.order]))
            grid.scrollTo(grid.cells.index(first, max(0, grid.columnAt(0))))

    def _wanted_order(self) -> tuple[Column, bool] | None:
        """The column to sort by, and whether downwards."""
        sort = self._state.view.data_sort
        if sort is None:
            return None
        if sort == _FURTHEST_FIRST and self._modelled.distance:
            return self._modelled.distance, True
        name, is_modelled, descending = sort
        columns = self._modelled.every if is_modelled else self._shown.values()
        return next(((shown.column, descending) for shown in columns if shown.column.name == name), None)

    def _sort(self) -> None:
        wanted = self._wanted_order()
        self.grid.header.sorted_by = self.beside.header.sorted_by = wanted
        self.furthest.setChecked(self._state.view.data_sort == _FURTHEST_FIRST)
        if wanted == self._sorted:
            return
        self._sorted = wanted
        if wanted is None:
            self._sorting.abandon()
            self._order = None
            return
        quick = len(wanted[0].values) <= _QUICK_SORT_ROWS
        self._sorting.run(
            lambda _: sorted_rows(*wanted), self._take_order, self._state.report, quick=quick, title="Sorting"
        )

    def _take_order(self, order: np.ndarray) -> None:
        self._order = order
        self._refresh()

    def _set_sort(self, shown: ShownColumn, descending: bool | None) -> None:
        setting = None if descending is None else (shown.column.name, bool(shown.about), descending)
        self._state.set_view(data_sort=setting)
        self.grid.scrollToTop()

    def _sort_by_distance(self, wanted: bool) -> None:
        self._state.set_view(data_sort=_FURTHEST_FIRST if wanted else None)
        self.grid.scrollToTop()

    def _cycle_sort(self, view: GridView, position: int) -> None:
        """Upwards, then downwards, then back to the file's order."""
        shown, now = view.cells.columns[position], view.header.sorted_by
        if now is None or now[0] is not shown.column:
            self._set_sort(shown, False)
        else:
            self._set_sort(shown, None if now[1] else True)

    def _fill_menu(self, menu: QMenu, shown: ShownColumn) -> None:
        for text, descending in (("Sort upwards", False), ("Sort downwards", True), ("File order", None)):
            menu.addAction(text, partial(self._set_sort, shown, descending))
        if shown.about:
            return
        document, name = self._state.document, shown.column.name
        self._shaper.fill_menu(menu, name)
        read_as = source_name(document.table, name)
        if read_as and self._importer.source is not None:
            menu.addSeparator()
            add_kinds(menu, document.unshaped[read_as], self._importer.choose)

    def _after_edit(self) -> None:
        if self.grid.cells.rows.order is not self._order:
            self._refresh()


def _edited_cells(document: Document) -> dict[tuple[int, str], str]:
    """What each held before, by its row and the name that its column now has."""
    if document.is_rolled_up or document.is_typed:
        return {}
    names = {source_name(document.table, name): name for name in document.table.names}
    return {(edit.row, names.get(edit.column, "")): edit.before for edit in document.edits}


def _hint(document: Document) -> str:
    if document.is_rolled_up:
        return _ROLLED_HINT
    if document.is_typed:
        return _TYPING_HINT
    counts = {"edited cell": len(document.edits), "added row": document.added_rows}
    changes = ", ".join(counted(count, what) for what, count in counts.items() if count)
    if changes and isinstance(document.source, FileSource):
        return f"{changes}. The file itself is not changed."
    return f"{changes}." if changes else _HINT
