"""A few words of confirmation that float over the plots, move nothing, and go by themselves."""

from __future__ import annotations

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QLabel, QWidget

from linreg_gui.gui.state.look import PAD

from .basic import label

_SHOWN_MS = 3_500


def toast(over: QWidget, text: str) -> None:
    for earlier in over.findChildren(QLabel, "toast"):
        earlier.hide()
    note = label(text, "card")
    note.setObjectName("toast")
    note.setParent(over)
    note.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    note.adjustSize()
    note.move(max(0, over.width() - note.width()) // 2, over.height() - note.height() - PAD)
    note.show()
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(note, text))
    QTimer.singleShot(_SHOWN_MS, note, note.deleteLater)
