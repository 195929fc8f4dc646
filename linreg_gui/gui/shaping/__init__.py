"""Shaping the data in the window: new columns, levels, roll-ups, their list, and a new table."""

from PySide6.QtGui import QKeySequence

from linreg_gui.gui.window.commands import Command
from linreg_gui.gui.window.main_window import MainWindow

from .shaper import Shaper
from .step_list import StepList


def install(window: MainWindow) -> None:
    shaper = Shaper(window, window.state, window.opener)
    window.data_panel.body.addWidget(StepList(window.state, shaper))
    window.model_panel.menu_wanted.connect(shaper.fill_menu)
    window.model_panel.scale_wanted.connect(lambda name: shaper.tidy_levels(name, as_target=True))
    window.commands.add(
        Command("new_table", "New ta&ble…", shaper.new_table, QKeySequence.StandardKey.New),
        Command("new_column", "New co&lumn…", shaper.new_column, "Ctrl+Shift+N"),
    )
