"""The window comes back as it was left, and always where it can be seen."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, QMargins, QObject, QRect, QSettings, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSplitter, QWidget

# Room for a title bar, whose true height is unknown until the window is shown.
_TITLE_BAR = QMargins(0, 32, 0, 0)


class RememberedLayout(QObject):
    def __init__(self, window: QWidget, splitter: QSplitter) -> None:
        super().__init__(window)
        self._window, self._splitter = window, splitter
        settings = QSettings()
        if isinstance(geometry := settings.value("window/geometry"), QByteArray):
            window.restoreGeometry(geometry)
        if isinstance(panels := settings.value("window/panels"), QByteArray):
            splitter.restoreState(panels)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.screenRemoved.connect(self._lose_screen)

    def save(self) -> None:
        # Present mode's full screen and hidden panels are not what the next start should look like.
        if all(self._splitter.sizes()) and not self._window.isFullScreen():
            settings = QSettings()
            settings.setValue("window/geometry", self._window.saveGeometry())
            settings.setValue("window/panels", self._splitter.saveState())

    def _lose_screen(self) -> None:
        # The system gets the first chance to move the window.
        QTimer.singleShot(0, self._window, lambda: bring_on_screen(self._window))


def bring_on_screen(window: QWidget) -> None:
    screens = [screen.availableGeometry() - _TITLE_BAR for screen in QGuiApplication.screens()]
    if screens and not (window.isMaximized() or window.isFullScreen()):
        place = visible_place(window.geometry(), screens)
        if place != window.geometry():
            window.setGeometry(place)


def visible_place(window: QRect, screens: Sequence[QRect]) -> QRect:
    """The window, shrunk and moved onto the screen that has most of it, or else centred on the first."""

    def shared_area(screen: QRect) -> int:
        shared = screen.intersected(window)
        return shared.width() * shared.height()

    screen = max(screens, key=shared_area)
    place = QRect(window.topLeft(), window.size().boundedTo(screen.size()))
    if not shared_area(screen):
        place.moveCenter(screen.center())
    place.moveLeft(max(screen.left(), min(place.left(), screen.right() + 1 - place.width())))
    place.moveTop(max(screen.top(), min(place.top(), screen.bottom() + 1 - place.height())))
    return place
