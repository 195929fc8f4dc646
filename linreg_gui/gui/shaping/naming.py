"""Giving columns their names: another for one column, or the first for those of a new table."""

from __future__ import annotations

import re

from PySide6.QtWidgets import QLineEdit, QWidget

from linreg_gui.document import Document
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.widgets.basic import button, label, named, set_role
from linreg_gui.gui.widgets.dialog import Dialog
from linreg_gui.gui.window.opener import Opener
from linreg_gui.model.shaping.recipes import Rename
from linreg_gui.view_settings import ViewSettings

from .step_dialog import StepDialog

_NAMES_HINT = "The last is the target. Then type the rows, with Tab and Enter as in a spreadsheet."
_RENAME_HINT = "The model and the steps will follow the new name."
_MOST_COLUMNS = 50


class RenameDialog(StepDialog):
    def __init__(self, parent: QWidget, state: AppState, name: str) -> None:
        super().__init__(parent, state, "Rename a column", "Rename")
        self._old, self.step = name, f"Rename {name}"
        self.name = named(QLineEdit(name), "New name")
        self.name.selectAll()
        self.name.textEdited.connect(self._try)
        self.lay_out(label("New name"), self.name, self.message, buttons=[self.apply_button])
        self.setMinimumWidth(state.look.px(380))
        self._try()

    @property
    def _new(self) -> str:
        return " ".join(self.name.text().split())

    def _try(self) -> None:
        recipe = Rename(self._new, self._old)
        if self._new == self._old:
            self.withhold(_RENAME_HINT)
        else:
            self.attempt(lambda document: document.with_recipe(recipe))

    def show_outcome(self, outcome: Document) -> None:
        self.say(_RENAME_HINT)

    def accept(self) -> None:
        view, outcome = self.state.view.renamed(self._old, self._new), self.outcome
        super().accept()
        if outcome is not None:
            self.state.set_view(**view.differences(self.state.view))


class NewTableDialog(Dialog):
    def __init__(self, parent: QWidget, opener: Opener) -> None:
        super().__init__(parent, "New table")
        self._opener = opener
        self.names = named(QLineEdit("x, y"), "Names of the columns")
        self.names.selectAll()
        self.message = label(_NAMES_HINT, "muted", wrap=True)
        start = button("Start typing", self.accept, "primary")
        start.setDefault(True)
        self.lay_out(
            label("Name the columns, with commas between"), self.names, self.message, buttons=[start]
        )
        self.setMinimumWidth(400)

    def accept(self) -> None:
        names = [name for part in re.split("[,;\t]", self.names.text()) if (name := " ".join(part.split()))]
        if not 2 <= len(set(names)) == len(names) <= _MOST_COLUMNS:
            self.message.setText(f"Give 2 to {_MOST_COLUMNS} different names, such as Height, Arm span.")
            set_role(self.message, "warning")
            return
        super().accept()
        self._opener.take(Document.blank(names), ViewSettings(tab="data"))
