"""Errors that nothing expected go to a log file and a dialog, and the app carries on."""

from __future__ import annotations

import faulthandler
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from PySide6.QtCore import QObject, QSysInfo, Qt, Signal, qVersion

from linreg_gui import __version__

if TYPE_CHECKING:
    from linreg_gui.gui.window.main_window import MainWindow

    from .error_dialog import ErrorDialog

_LARGEST_LOG = 1_000_000
_REPEAT_SECONDS = 30


class ErrorReporter(QObject):
    _caught = Signal(object)

    def __init__(self, path: Path, parent: QObject) -> None:
        super().__init__(parent)
        # The window that the dialog belongs to, once the app has started.
        self.window: MainWindow | None = None
        self._path = path
        self._dialog: ErrorDialog | None = None
        self._last_seen: dict[object, float] = {}
        self._file: TextIO | None = None
        # The dialog opens on the GUI thread, and not in the middle of what failed.
        self._caught.connect(self._announce, Qt.ConnectionType.QueuedConnection)
        # A read-only disk must not stop the app; the dialog still has the details.
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            full = path.exists() and path.stat().st_size > _LARGEST_LOG
            self._file = path.open("w" if full else "a", encoding="utf-8", errors="replace", buffering=1)

    def catch_everything(self) -> None:
        sys.excepthook = lambda _kind, error, _trace: self.catch(error)
        threading.excepthook = lambda failure: self.catch(failure.exc_value or failure.exc_type())
        if self._file is not None:
            faulthandler.enable(self._file)

    def catch(self, error: BaseException) -> None:
        """A line that keeps failing is reported once, since one that paints can fail on every frame."""
        lines = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        cause, now = (type(error), *lines[-1:]), time.monotonic()
        previous, self._last_seen[cause] = self._last_seen.get(cause), now
        if previous is None or now - previous > _REPEAT_SECONDS:
            self._caught.emit(self._write(error))

    def refuse_to_start(self, error: BaseException) -> None:
        self._show(self._write(error)).exec()

    def _announce(self, entry: str) -> None:
        if self.window is not None and self.window.isFullScreen():
            # No dialog may interrupt a presentation unasked.
            details = ("Details", lambda: self._show(entry))
            self.window.state.tell("That did not work. Your work is still open.", details, trouble=True)
        else:
            self._show(entry)

    def _show(self, entry: str) -> ErrorDialog:
        from .error_dialog import ErrorDialog

        self._dialog = self._dialog or ErrorDialog(self.window, self._path if self._file else None)
        self._dialog.tell(entry)
        return self._dialog

    def _write(self, error: BaseException) -> str:
        entry = f"{time.strftime('%Y-%m-%d %H:%M:%S')}  {versions()}\n"
        entry += "".join(traceback.format_exception(error))
        for stream in filter(None, (self._file, sys.stderr)):
            with suppress(OSError):
                print(entry, file=stream)
        return entry


def versions() -> str:
    system = f"{QSysInfo.prettyProductName()}, {QSysInfo.currentCpuArchitecture()}"
    return f"Linreg {__version__}, Python {sys.version.split()[0]}, Qt {qVersion()}, {system}"
