"""The application object."""

from __future__ import annotations

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from linreg_gui.gui.runtime.user_folders import place_settings


class Application(QApplication):
    # Carries a Path. Finder opens files with an event, where other systems pass an argument.
    file_opened = Signal(object)

    def __init__(self) -> None:
        super().__init__(sys.argv[:1])
        self.setOrganizationName("linreg_gui")
        self.setApplicationName("linreg_gui")
        place_settings()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)
