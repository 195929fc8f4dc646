"""A row of buttons of which one is down."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from .basic import empty, literal, row


class Switch(QWidget):
    """`picked` hears the user only."""

    def __init__(self, picked: Callable[[str], object]) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        self._picked, self._titles = picked, dict[str, str]()
        self._layout = row(gap=0)
        self.setLayout(self._layout)

    def offer(self, titles: Mapping[str, str], current: str) -> None:
        if titles != self._titles:
            self._titles, self.buttons = dict(titles), {}
            empty(self._layout)
            for key, title in titles.items():
                self.buttons[key] = button = QToolButton()
                button.setText(literal(title))
                button.setCheckable(True)
                button.setAutoExclusive(True)
                button.clicked.connect(lambda _=False, key=key: self._picked(key))
                self._layout.addWidget(button)
        for key, button in self.buttons.items():
            button.setChecked(key == current)
            # The keyboard arrives at the one that is down, and the arrow keys move on from there.
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus if key == current else Qt.FocusPolicy.NoFocus)
