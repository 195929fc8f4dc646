"""Taking the answer away: the clipboard, pictures, reports, rows and scripts.

This file loads no Qt, so that the command line can check for Qt's libraries before it draws.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linreg_gui.gui.window.main_window import MainWindow


def install(window: MainWindow) -> None:
    from .menus import add_commands

    add_commands(window)
