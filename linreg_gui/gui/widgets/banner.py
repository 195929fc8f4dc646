"""A message shown in place, with buttons for the ways out."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.background import Message
from linreg_gui.gui.state.look import GAP

from .basic import button, column, empty, icon_button, label, row, set_paragraph, set_role, wrapping_row
from .styling import icon


class Banner(QFrame):
    # With the text that is now on show, which is empty if there is none.
    changed = Signal(str)

    def __init__(self, state: AppState, closable: bool = True) -> None:
        super().__init__()
        self._state = state
        self.message: Message | None = None
        self._icon = QLabel()
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offers = row()
        self._below = wrapping_row()
        self._close = icon_button("Dismiss", lambda: self.show_message(None))
        line = row(self._icon, self.text, self._offers, self._close, grow=self.text)
        self._layout = column(line, self._below, margin=GAP)
        self.setLayout(self._layout)
        self._close.setVisible(closable)
        self.hide()

    def show_message(self, message: Message | None) -> None:
        if message is None and self.message is None:
            return
        self.message = message
        self.changed.emit(message.text if message else "")
        empty(self._offers)
        empty(self._below)
        self.setVisible(message is not None)
        if message is None:
            return
        look = self._state.look
        set_role(self, "trouble" if message.trouble else "info")
        picture = icon("warning", look.warning) if message.trouble else icon("info", look.accent)
        self._icon.setPixmap(picture.pixmap(look.px(18)))
        self._close.setIcon(icon("close", look.muted))
        set_paragraph(self.text, message.text)
        # Long offers beside the text would squeeze it.
        beside = sum(len(text) for text, _ in message.offers) <= 24
        for i, (text, _) in enumerate(message.offers):
            (self._offers if beside else self._below).addWidget(button(text, partial(self._take, message, i)))
        if not beside:
            self._below.addStretch(1)

    def height_at(self, width: int) -> int:
        """Qt would answer for the message before, until it next lays the window out."""
        self._layout.activate()
        return self._layout.totalHeightForWidth(width)

    def _take(self, message: Message, offer: int) -> None:
        if not self._close.isHidden():
            self.show_message(None)
        message.offers[offer][1]()
