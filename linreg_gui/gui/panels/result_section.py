"""What the slower sections of the right-hand column have in common."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from ..state import AppState, is_quick


class ResultSection(QWidget):
    """Greyed from an edit until it is next drawn, so that old findings never pass for new ones."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        state.document_changed.connect(self._await_result)

    def _await_result(self) -> None:
        self.setEnabled(is_quick(self.state.document))
