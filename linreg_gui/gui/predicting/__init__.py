"""The Predict view: what-if plots, files of new cases, and the model as an Excel formula."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from linreg_gui.gui.window.commands import Command
from linreg_gui.gui.window.main_window import MainWindow
from linreg_gui.gui.window.tabs import LazyPage


def install(window: MainWindow) -> None:
    def page() -> QWidget:
        from .page import PredictPage

        return PredictPage(window.state)

    def copy_formula() -> None:
        from .spreadsheet import copy_excel_formula

        copy_excel_formula(window.state)

    window.views.add_page("predict", "Predict", LazyPage(page))
    window.commands.add(Command("copy_excel_formula", "", 0, "Copy as Excel &formula", copy_formula))
