"""`linreg-gui`: start the app."""

from __future__ import annotations

import argparse
import builtins
import gc
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from linreg_gui import __version__

from .runtime.system_libraries import missing_library_advice
from .runtime.thread_limits import leave_room_for_the_window

# Time for the first plot to reach the screen, before the checks are loaded and run.
_CHECKS_WAIT_MS = 80


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="linreg-gui", description="Explore linear regressions.")
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="a spreadsheet or a project")
    parser.add_argument("--formula", metavar="F", help='the model to start with, such as "price ~ area"')
    parser.add_argument("--version", action="version", version=f"linreg-gui {__version__}")
    args = parser.parse_args(arguments)
    if advice := missing_library_advice():
        print(advice, file=sys.stderr)
        return 2

    leave_room_for_the_window()
    # Collecting while the libraries load only costs time. The window takes over collecting from here.
    gc.disable()
    # In a terminal, Ctrl+C ends the app, and is no fault to report.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    from .runtime.exception_guard import guard_overrides
    from .runtime.lazy_qt import import_pyqtgraph

    # PySide hooks every later import and reads its source, for a `__feature__` option that is not used here.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    guard_overrides()
    import_pyqtgraph()
    from PySide6.QtCore import QTimer

    from .desktop.application import Application
    from .desktop.errors import ErrorReporter
    from .runtime.user_folders import log_file
    from .widgets.dialog import shrink_to_screen

    app = Application()
    errors = ErrorReporter(log_file(), app)
    errors.catch_everything()
    try:
        from .extensions import full_window
        from .projects import offer_recovered_work
        from .state.app_state import NOTHING_YET

        window = full_window(NOTHING_YET if args.file else None)
        shrink_to_screen(window)
        window.results.checks.hide()
        window.show()
    except Exception as error:
        errors.refuse_to_start(error)
        return 1
    errors.window = window
    app.file_opened.connect(window.opener.open)
    try:
        window.opener.start_with(args.file, args.formula)
        offer_recovered_work(window)
    except Exception as error:
        errors.catch(error)
    QTimer.singleShot(_CHECKS_WAIT_MS, window.results.checks.show)
    gc.freeze()
    return app.exec()
