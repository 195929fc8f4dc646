"""The Data tab: the table, to read, sort and edit."""

from PySide6.QtWidgets import QWidget

from linreg_gui.gui.importing.importer import Importer
from linreg_gui.gui.shaping.shaper import Shaper
from linreg_gui.gui.window.main_window import MainWindow
from linreg_gui.gui.window.tabs import LazyPage


def install(window: MainWindow) -> None:
    def page() -> QWidget:
        from .page import DataPage

        (importer,) = window.findChildren(Importer)
        (shaper,) = window.findChildren(Shaper)
        return DataPage(window.state, importer, shaper)

    window.views.add_page("data", "Data", LazyPage(page))
