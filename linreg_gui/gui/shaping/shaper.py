"""Every way into the steps that shape the data. The dialogs cost nothing until one is opened."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from linreg_gui.document import Document
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.window.opener import Opener
from linreg_gui.model.formulas.forms import with_commonest_reference
from linreg_gui.model.shaping.ideas import filling
from linreg_gui.model.shaping.recipes import Computed, Rename
from linreg_gui.model.shaping.shaped_table import QUICK_ROWS
from linreg_gui.model.table import Column, Kind
from linreg_gui.model.wording import counted


class Shaper(QObject):
    def __init__(self, window: QWidget, state: AppState, opener: Opener) -> None:
        super().__init__(window)
        self._window, self._state, self._opener = window, state, opener

    def new_column(self, source: str | None = None) -> None:
        from .column_dialog import ColumnDialog

        ColumnDialog(self._window, self._state, source).open()

    def roll_up(self) -> None:
        from .roll_up_dialog import RollUpDialog

        RollUpDialog(self._window, self._state).open()

    def tidy_levels(self, name: str, as_target: bool = False) -> None:
        from .levels_dialog import LevelsDialog

        LevelsDialog(self._window, self._state, name, as_target).open()

    def rename(self, name: str) -> None:
        from .naming import RenameDialog

        RenameDialog(self._window, self._state, name).open()

    def new_table(self) -> None:
        from .naming import NewTableDialog

        NewTableDialog(self._window, self._opener).open()

    def edit_step(self, position: int) -> None:
        from .column_dialog import ColumnDialog
        from .roll_up_dialog import RollUpDialog

        recipe = self._state.document.recipes[position]
        if isinstance(recipe, Rename):
            self.rename(recipe.name)
        else:
            dialog = ColumnDialog if isinstance(recipe, Computed) else RollUpDialog
            dialog(self._window, self._state, position=position).open()

    def remove_step(self, position: int) -> None:
        self._change("Remove a step", lambda document: document.without_recipe(position))

    def fill(self, name: str) -> None:
        def filled(document: Document) -> Document:
            document = reduce(Document.with_recipe, filling(document.table, name), document)
            spec, flag = document.spec, document.flag_of(name)
            if name not in spec.formula.features:
                return document
            # Missing may now be the commonest level.
            spec = replace(spec, references=tuple(pair for pair in spec.references if pair[0] != name))
            document = replace(document, spec=with_commonest_reference(spec, document.table, name))
            return document.with_feature(flag) if flag else document

        self._change(f"Fill the missing values of {name}", filled)

    def fill_menu(self, menu: QMenu, name: str) -> None:
        """What can be done to one column, for its menu in the list of features or in the Data view."""
        document = self._state.document
        column = document.table[name]
        menu.addSeparator()
        menu.addAction("New column from it…", partial(self.new_column, name))
        if column.is_category and not column.doubt:
            menu.addAction("Order, merge or score levels…", partial(self.tidy_levels, name))
        has_gaps = 0 < column.n_missing < document.table.n_rows
        if has_gaps and not column.doubt and name not in document.spec.formula.target.columns:
            menu.addAction(_offer_to_fill(column), partial(self.fill, name))
        menu.addAction("Rename…", partial(self.rename, name))

    def _change(self, label: str, change: Callable[[Document], Document]) -> None:
        quick = self._state.document.unshaped.n_rows <= QUICK_ROWS
        self._state.edit_in_background(label, change, "Shaping the data", quick)


def _offer_to_fill(column: Column) -> str:
    missing = counted(column.n_missing, "missing value")
    if column.kind in (Kind.CATEGORY, Kind.BOOLEAN):
        return f"Count its {missing} as a level"
    return f"Fill its {missing} with the median, and flag them"
