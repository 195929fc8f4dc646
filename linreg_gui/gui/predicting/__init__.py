"""The Predict view: what-if plots, and files of new cases."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from linreg_gui.gui.window.main_window import MainWindow
from linreg_gui.gui.window.tabs import LazyPage


def install(window: MainWindow) -> None:
    def page() -> QWidget:
        from .page import PredictPage

        return PredictPage(window.state)

    window.views.add_page("predict", "Predict", LazyPage(page))
