"""The offer to change a target that was only guessed."""

from __future__ import annotations

from PySide6.QtWidgets import QComboBox, QFrame

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP
from linreg_gui.gui.widgets.basic import STRETCH, label, link, row


class TargetGuess(QFrame):
    """Shown from the opening of a file until the first edit."""

    def __init__(self, state: AppState, picker: QComboBox) -> None:
        super().__init__()
        self._state = state
        self.setProperty("role", "info")
        self.choose = link("Choose the target", picker.showPopup)
        self.setLayout(row(label("A guess."), self.choose, STRETCH, gap=0))
        self.setContentsMargins(GAP, 0, 0, 0)
        state.document_changed.connect(self._offer)
        self.hide()

    def _offer(self) -> None:
        self.setVisible(self._state.document.spec is self._state.document.guess)
