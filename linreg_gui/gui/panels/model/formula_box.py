"""A box for one formula, which wraps and grows so that all of it can be read."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit

from linreg_gui.gui.widgets.keys import ENTER_KEYS

_MOST_LINES = 3


class FormulaBox(QPlainTextEdit):
    # On Enter, and on leaving the box.
    finished = Signal()

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName("Formula")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(1)
        self.document().documentLayout().documentSizeChanged.connect(lambda _: self._fit_height())

    def text(self) -> str:
        return self.toPlainText().replace("\n", " ")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.finished.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def _fit_height(self) -> None:
        lines, frame = min(self.document().lineCount(), _MOST_LINES), self.contentsMargins()
        whole, bar = lines == self.document().lineCount(), Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(bar.ScrollBarAlwaysOff if whole else bar.ScrollBarAlwaysOn)
        # Spare pixels would show the top of a further line.
        spare = lines + 3 if whole else 2
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + spare + frame.top() + frame.bottom())
