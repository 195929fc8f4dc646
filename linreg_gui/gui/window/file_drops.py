"""Files dropped on the app. Only a copy is ever accepted: after a move, the file manager deletes the file."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDropEvent, QGuiApplication, QWindow
from PySide6.QtWidgets import QWidget

from linreg_gui.gui.widgets.file_dialogs import local_files

_EVENTS = (QEvent.Type.DragEnter, QEvent.Type.DragMove, QEvent.Type.Drop)


class FileDrops(QObject):
    """Watches whole windows, since a text box in any of them would accept a move."""

    def __init__(self, window: QWidget, open_file: Callable[[Path], None]) -> None:
        super().__init__(window)
        self._window, self._open_file = window, open_file
        window.setAcceptDrops(True)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.focusWindowChanged.connect(self.watch)

    def watch(self, window: QWindow | None) -> None:
        if window is not None:
            window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in _EVENTS or not isinstance(event, QDropEvent):
            return False
        return self.take(event, self._window.acceptDrops() and watched is self._window.windowHandle())

    def take(self, event: QDropEvent, wanted: bool = True) -> bool:
        """Answer a drag or drop, and say whether it was of a file."""
        files = local_files(event.mimeData())
        if files:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.setAccepted(wanted and event.dropAction() == Qt.DropAction.CopyAction)
            if event.isAccepted() and event.type() == QEvent.Type.Drop:
                self._open_file(files[0])
        return bool(files)
