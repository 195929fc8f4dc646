"""What the slower sections of the right-hand column have in common."""

from __future__ import annotations

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGraphicsOpacityEffect, QToolButton, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.widgets.basic import link
from linreg_gui.model.fitting.result import Result
from linreg_gui.present.results.effect_lines import FEW_COEFFICIENTS

# A shorter wait than this would show as a flicker.
_PATIENCE_MILLISECONDS = 300
_FADED = 0.4


def lists_effects(result: Result | None) -> bool:
    """A model with many coefficients is listed by its features."""
    return result is not None and result.coding.width > FEW_COEFFICIENTS


def all_tables_link(state: AppState) -> QToolButton:
    return link(
        "All tables",
        lambda: state.set_view(tab="fit", picture="tables"),
        tip="Every coefficient, ANOVA, descriptives and more, at full width.",
    )


class ResultSection(QWidget):
    """Faded while it keeps the user waiting after an edit, so that old findings never pass for new ones."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self._waiting = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)
        # Disabling the section would grey it too, but Qt would then leave no control with the keyboard.
        self._fading = QGraphicsOpacityEffect(self, opacity=_FADED)
        self._fading.setEnabled(False)
        self.setGraphicsEffect(self._fading)
        self._waiting.timeout.connect(lambda: self._fading.setEnabled(True))
        state.document_changed.connect(self._await_result)

    def caught_up(self) -> None:
        self._waiting.stop()
        self._fading.setEnabled(False)

    def _await_result(self) -> None:
        if not self._waiting.isActive():
            self._waiting.start()
