"""Long plain text to read and copy, folded away until it is asked for."""

from __future__ import annotations

from PySide6.QtWidgets import QPlainTextEdit

from linreg_gui.gui.state.look import SMALL

_HEIGHT = 280


class ReadingBox(QPlainTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setStyleSheet(f"font-family: Consolas, Menlo, monospace; font-size: {SMALL}px;")
        self.hide()

    def unfold(self) -> None:
        dialog = self.window()
        dialog.resize(dialog.width(), dialog.height() + _HEIGHT)
        self.show()
        self.setFocus()
