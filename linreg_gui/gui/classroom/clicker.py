"""The keys that a presentation clicker sends."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.state.app_state import AppState

_TURNING = {"PgDown": 1, "PgUp": -1}
# These have other uses in a control.
_SHARED = {"Right": 1, "Space": 1, "Left": -1}


class Clicker(QObject):
    """Turns a lesson's steps from anywhere in the window, for as long as `bar` is visible."""

    def __init__(self, bar: QWidget, state: AppState, turn: Callable[[int], None]) -> None:
        super().__init__(bar)
        self._state = state
        keys = {
            key: QShortcut(QKeySequence(key), bar, partial(turn, by))
            for key, by in (_TURNING | _SHARED).items()
        }
        self._shared = [keys[key] for key in _SHARED]
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._on_focus)

    def _on_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        """A control keeps its keys, unless it was clicked in front of a class."""
        if focused is not None:
            clicked = focused.underMouse() or bool(QApplication.mouseButtons())
            for key in self._shared:
                key.setEnabled(isinstance(focused, Canvas) or (clicked and self._state.look.presenting))


class Curtain(QFrame):
    """Blacks out a window, until any key or click."""

    def __init__(self, window: QWidget, lifted: Callable[[], None]) -> None:
        super().__init__(window)
        self._lifted = lifted
        self.setAccessibleName("Blank screen")
        self.setStyleSheet("background: black")
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.hide()

    def drop(self) -> None:
        self.setGeometry(self.window().rect())
        self.show()
        self.raise_()
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        if event.type() in (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress):
            self._lifted()
            self.hide()
            return True
        return super().event(event)
