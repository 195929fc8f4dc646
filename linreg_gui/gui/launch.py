"""`linreg-gui`: start the app."""

from __future__ import annotations

import argparse
import gc
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import __version__
from .system_libraries import missing_library_advice


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="linreg-gui", description="Explore linear regressions.")
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="a spreadsheet or a project")
    parser.add_argument("--formula", metavar="F", help='the model to start with, such as "price ~ area"')
    parser.add_argument("--version", action="version", version=f"linreg-gui {__version__}")
    args = parser.parse_args(arguments)
    if advice := missing_library_advice():
        print(advice, file=sys.stderr)
        return 2

    # Collecting while the libraries load only costs time. The window takes over collecting from here.
    gc.disable()
    from PySide6.QtWidgets import QApplication

    app = QApplication.instance() or QApplication(sys.argv[:1])
    app.setOrganizationName("linreg_gui")
    app.setApplicationName("linreg_gui")

    from .window import MainWindow

    window = MainWindow()
    window.show()
    window.opener.start_with(args.file, args.formula)
    gc.freeze()
    return app.exec()
