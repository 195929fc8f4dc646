"""The offer to change a target that was only guessed."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QFrame

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP
from linreg_gui.gui.widgets.basic import STRETCH, label, link, row
from linreg_gui.model.formulas.spec import Spec
from linreg_gui.source import FileSource


class TargetGuess(QFrame):
    """Shown from the opening of a file until the first edit."""

    def __init__(self, state: AppState, picker: QComboBox) -> None:
        super().__init__()
        self._state = state
        self.setProperty("role", "info")
        self.choose = link("Choose the target", picker.showPopup)
        self.setLayout(row(label("A guess."), self.choose, STRETCH, gap=0))
        self.setContentsMargins(GAP, 0, 0, 0)
        self._opened: Spec | None = None
        state.document_replaced.connect(self._note_opening)
        state.document_changed.connect(self._offer)
        self.hide()

    def _note_opening(self) -> None:
        self._opened = self._state.document.spec

    def _offer(self) -> None:
        document = self._state.document
        formula = document.spec.formula
        from_file = isinstance(document.source, FileSource)
        # A model with more to it than this was the user's choice, and no guess.
        spec = replace(document.spec, logistic=None, event=None, references=())
        bare = len(formula.terms) <= 1 and formula.target.is_column and spec == Spec(formula)
        self.setVisible(from_file and bare and document.spec is self._opened)
