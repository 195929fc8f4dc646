"""The About box: the version, and what the app is built on."""

from __future__ import annotations

from PySide6.QtCore import QSize, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from linreg_gui import __version__
from linreg_gui.gui.runtime.user_folders import log_file
from linreg_gui.gui.state.look import GAP, PAD, TIGHT
from linreg_gui.gui.widgets.basic import STRETCH, button, column, heading, label, link, row
from linreg_gui.gui.widgets.dialog import Dialog
from linreg_gui.shipped import RESOURCES

from .errors import versions
from .reading_box import ReadingBox

# Written by the build. Installed with pip, each library has its licence in its own package.
NOTICES = RESOURCES / "third-party-notices.txt"

_LIBRARIES = (
    "Qt and PySide6, © The Qt Company Ltd. and other contributors, are used under the GNU Lesser General "
    "Public License, version 3. You may replace them with your own build of them.\n\n"
    "Linreg also uses Python, NumPy, pyqtgraph, Polars, chardet, python-calamine, xlrd, "
    "python-docx and XlsxWriter."
)


class About(Dialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, "About Linreg")
        logo = label()
        logo.setPixmap(window.windowIcon().pixmap(QSize(64, 64), self.devicePixelRatio()))
        name = column(
            label(f"Linreg {__version__}", "title"),
            label("Explore linear regressions. Your data stays on this computer.", "muted"),
            gap=TIGHT,
        )
        self.notices = ReadingBox("Licences")
        self.licences = link("Licences", self._show_notices)
        folder = QUrl.fromLocalFile(log_file().parent)
        close = button("Close", self.accept, "primary")
        links = row(
            self.licences,
            link("Open the log folder", lambda: QDesktopServices.openUrl(folder)),
            STRETCH,
            close,
            gap=PAD,
        )
        self.setLayout(
            column(
                row(logo, name, STRETCH, gap=PAD),
                column(heading("Built with"), label(_LIBRARIES, wrap=True), gap=TIGHT),
                label(versions(), "small", wrap=True),
                self.notices,
                links,
                margin=PAD + GAP,
                gap=PAD,
            )
        )
        self.licences.setVisible(NOTICES.exists())
        self.setMinimumWidth(620)
        close.setDefault(True)
        close.setFocus()

    def _show_notices(self) -> None:
        self.notices.setPlainText(NOTICES.read_text(encoding="utf-8"))
        self.notices.unfold()
        self.licences.hide()
