"""The extensions that add themselves to the window, in the order of their tabs."""

from linreg_gui.document import Document

from . import (
    classroom,
    comparing,
    correlations,
    data_view,
    desktop,
    exporting,
    importing,
    predicting,
    projects,
    shaping,
)
from .window.main_window import MainWindow

EXTENSIONS = (
    predicting,
    comparing,
    importing,
    shaping,
    data_view,
    correlations,
    projects,
    exporting,
    classroom,
    desktop,
)


def full_window(document: Document | None = None) -> MainWindow:
    return MainWindow(document, [extension.install for extension in EXTENSIONS])
