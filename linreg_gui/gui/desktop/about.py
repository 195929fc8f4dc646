"""The About box: the version, and what the app is built on."""

from __future__ import annotations

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from linreg_gui import __version__
from linreg_gui.gui.runtime.user_folders import log_file
from linreg_gui.gui.widgets.dialog import MessageBox
from linreg_gui.gui.widgets.file_dialogs import open_outside
from linreg_gui.shipped import RESOURCES

from .errors import versions

# Written by the build. Installed with pip, each library has its licence in its own package.
NOTICES = RESOURCES / "third-party-notices.txt"

_PURPOSE = "Explore linear regressions. Your data stays on this computer."
_LIBRARIES = (
    "Qt and PySide6, © The Qt Company Ltd. and other contributors, are used under the GNU Lesser General "
    "Public License, version 3. You may replace them with your own build of them.\n\n"
    "Linreg also uses Python, NumPy, pyqtgraph, Polars, chardet, python-calamine, xlrd, "
    "python-docx and XlsxWriter."
)


class About(MessageBox):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, "About Linreg", f"Linreg {__version__}")
        self.setIconPixmap(window.windowIcon().pixmap(QSize(64, 64), self.devicePixelRatio()))
        self.setInformativeText(f"{_PURPOSE}\n\n{_LIBRARIES}\n\n{versions()}")
        if NOTICES.exists():
            self.add_offer("Licences", lambda: open_outside(NOTICES))
        self.add_offer("Open the log folder", lambda: open_outside(log_file().parent))
        self.add_way_out("Close")
