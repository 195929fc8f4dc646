"""The commands that copy and export. What they need is loaded when one is first used."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from linreg_gui.gui.widgets.menus import FreshMenu
from linreg_gui.gui.window.commands import Command
from linreg_gui.gui.window.main_window import MainWindow

if TYPE_CHECKING:
    from .copier import Copier


_REPORT_TIP = "Save the findings, plots and checks as a Word document, PDF or web page"


def add_commands(window: MainWindow) -> None:
    @cache
    def copier() -> Copier:
        from .copier import Copier

        return Copier(window)

    window.commands.add(
        Command(
            "report", "R&eport…", lambda: copier().compose_report(), "Ctrl+Shift+R", "Report", _REPORT_TIP
        ),
        Command("handout", "Save the lesson as a &handout…", lambda: copier().save_handout()),
        Command("save_plot", "Save plo&t…", lambda: copier().save_plot()),
        Command("export_rows", "Export ro&ws…", lambda: copier().export_rows(), "Ctrl+E"),
        Command("copy_focused", "&Copy", lambda: copier().copy_focused(), QKeySequence.StandardKey.Copy),
        Command(
            "copy",
            "Cop&y from the model",
            FreshMenu(window, lambda menu: copier().fill_menu(menu)),
            button="Copy",
            tip="Copy a plot, a table or a script",
        ),
    )
    beside_table = QMenu(window)

    def offer_table(at: QPoint) -> None:
        widget = window.splitter.childAt(at)
        # The pointer is on a table's viewport, and not on the table itself.
        if widget and (copy := copier().table_at(widget.parentWidget())):
            beside_table.clear()
            beside_table.addAction("Copy table", copier().reported(copy))
            beside_table.popup(window.splitter.mapToGlobal(at))

    # A right click that nothing else wants ends up here.
    window.splitter.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    window.splitter.customContextMenuRequested.connect(offer_table)
