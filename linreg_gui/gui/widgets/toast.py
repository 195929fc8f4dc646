"""Words that float over the window and move nothing."""

from __future__ import annotations

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QLabel, QWidget

from linreg_gui.gui.state.look import PAD

from .basic import label

_SHOWN_MS = 3_500


def floating_card(over: QWidget) -> QLabel:
    """It starts hidden, and the pointer passes through it."""
    card = label(role="card")
    card.setParent(over)
    card.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    card.hide()
    return card


def toast(over: QWidget, text: str) -> None:
    """A few words of confirmation, which go by themselves."""
    for earlier in over.findChildren(QLabel, "toast"):
        earlier.hide()
    note = floating_card(over)
    note.setObjectName("toast")
    note.setText(text)
    note.adjustSize()
    note.move(max(0, over.width() - note.width()) // 2, over.height() - note.height() - PAD)
    note.show()
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(note, text))
    QTimer.singleShot(_SHOWN_MS, note, note.deleteLater)
