"""The offer to change a target that was only guessed."""

from __future__ import annotations

from PySide6.QtWidgets import QComboBox, QFrame, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP
from linreg_gui.gui.widgets.basic import STRETCH, label, link, row


class TargetGuess(QFrame):
    """Shown from the opening of a file until the first edit."""

    def __init__(self, state: AppState, picker: QComboBox, features: QWidget) -> None:
        super().__init__()
        self._state, self._features = state, features
        self.setProperty("role", "info")
        self.choose = link("Choose the target", picker.showPopup)
        self.setLayout(row(label("A guess."), self.choose, STRETCH, gap=0))
        self.setContentsMargins(GAP, 0, 0, 0)
        state.document_changed.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        """It stays while the pointer is on the features, or they would jump away between two ticks."""
        spec, guess = self._state.document.spec, self._state.document.guess
        stays = self.isVisible() and self._features.underMouse()
        self.setVisible(
            spec is guess or bool(stays and guess and spec.formula.target == guess.formula.target)
        )
