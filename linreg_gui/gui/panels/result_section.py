"""What the slower sections of the right-hand column have in common."""

from __future__ import annotations

from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from ..state import AppState, is_quick


class ResultSection(QWidget):
    """Greyed from an edit until it is next drawn, so that old findings never pass for new ones."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        state.document_changed.connect(self._await_result)

    def reveal(self, part: QWidget) -> None:
        """Scroll the column to a part of this section, once it has been laid out."""
        QTimer.singleShot(0, self, lambda: self._scroll_to(part))

    def _scroll_to(self, part: QWidget) -> None:
        area: QWidget | None = part
        while area is not None and not isinstance(area, QScrollArea):
            # A change of size climbs one parent with each round of layout requests.
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            area = area.parentWidget()
        if area is not None:
            area.ensureWidgetVisible(part, 0, 20)

    def _await_result(self) -> None:
        self.setEnabled(is_quick(self.state.document))
