"""The window comes back as it was left. Qt moves it onto a screen if its own is gone."""

from __future__ import annotations

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QSplitter, QWidget


def restore_layout(window: QWidget, splitter: QSplitter) -> None:
    settings = QSettings()
    if isinstance(geometry := settings.value("window/geometry"), QByteArray):
        window.restoreGeometry(geometry)
    if isinstance(panels := settings.value("window/panels"), QByteArray):
        splitter.restoreState(panels)


def save_layout(window: QWidget, splitter: QSplitter) -> None:
    """The next start should have neither Present mode's full screen nor a hidden panel."""
    settings = QSettings()
    if not window.isFullScreen():
        settings.setValue("window/geometry", window.saveGeometry())
    if all(splitter.sizes()):
        settings.setValue("window/panels", splitter.saveState())
