"""Teaching: activities, lessons and Present mode. Only the menu entries exist until one is used."""

from __future__ import annotations

from linreg_gui.gui.window.main_window import MainWindow


def install(window: MainWindow) -> None:
    from .teach_menu import Teaching

    Teaching(window)
