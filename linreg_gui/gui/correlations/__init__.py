"""The correlation overview, opened from the model panel or the View menu."""

from __future__ import annotations

from linreg_gui.gui.widgets.basic import link
from linreg_gui.gui.window.commands import Command
from linreg_gui.gui.window.main_window import MainWindow


def install(window: MainWindow) -> None:
    def show() -> None:
        from .overview import CorrelationOverview

        overview = window.findChild(CorrelationOverview) or CorrelationOverview(window, window.state)
        overview.show()
        overview.raise_()
        overview.activateWindow()

    opener = link("Correlations", show, tip="See which columns move together, and plot any pair")
    window.model_panel.aids.addWidget(opener)
    window.commands.add(Command("correlations", "C&orrelations", show))
