"""The Compare view: models side by side, what would help, and ridge, lasso and Huber regression."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from linreg_gui.gui.widgets.basic import link
from linreg_gui.gui.window.commands import Command
from linreg_gui.gui.window.main_window import MainWindow
from linreg_gui.gui.window.tabs import LazyPage

from .pinning import pin


def install(window: MainWindow) -> None:
    def page() -> QWidget:
        from .page import ComparePage

        return ComparePage(window.state)

    def pin_and_show() -> None:
        pin(window.state)
        window.state.set_view(tab="compare", compare_page=None)

    suggest = link(
        "Suggest",
        lambda: window.state.set_view(tab="compare", compare_page="help"),
        tip="Rank the unused columns by how much each would help.",
    )
    window.model_panel.aids.addWidget(suggest)
    window.views.add_page("compare", "Compare", LazyPage(page))
    window.commands.add(Command("pin", "P&in this model to compare", pin_and_show, "Ctrl+K"))
