"""What makes the app at home on a desktop: About, a remembered layout, an error log and files from Finder."""

from __future__ import annotations

from typing import TYPE_CHECKING

from linreg_gui.gui.window.commands import Command

from .geometry import restore_layout, save_layout

if TYPE_CHECKING:
    from linreg_gui.gui.window.main_window import MainWindow


def install(window: MainWindow) -> None:
    def show_about() -> None:
        from .about import About

        (window.findChild(About) or About(window)).show()

    restore_layout(window, window.splitter)
    window.closed.connect(lambda: save_layout(window, window.splitter))
    window.commands.add(Command("about", "&About Linreg", show_about))
