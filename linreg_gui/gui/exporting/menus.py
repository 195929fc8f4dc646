"""The commands that copy and export. What they need is loaded when one is first used."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from linreg_gui.gui.window.commands import Command
from linreg_gui.gui.window.main_window import MainWindow

if TYPE_CHECKING:
    from .copier import Copier


def add_commands(window: MainWindow) -> None:
    @cache
    def copier() -> Copier:
        from .copier import Copier

        return Copier(window)

    def run(command: Callable[[Copier], None]) -> Callable[[], None]:
        return lambda: copier().attempt(lambda: command(copier()))

    menu = QMenu(window)
    tip = "Save the findings, plots and checks as a Word document, PDF or web page"
    window.commands.add(
        Command(
            "report",
            "File",
            20,
            "R&eport…",
            run(lambda c: c.compose_report()),
            "Ctrl+Shift+R",
            "report",
            "Report",
            tip,
        ),
        Command("handout", "Teach", 31, "Save the lesson as a &handout…", run(lambda c: c.save_handout())),
        Command("save_plot", "File", 21, "Save plo&t…", run(lambda c: c.save_plot())),
        Command("export_rows", "File", 22, "Export ro&ws…", run(lambda c: c.export_rows()), "Ctrl+E"),
        Command(
            "copy_focused",
            "Edit",
            20,
            "&Copy",
            run(lambda c: c.copy_focused()),
            QKeySequence.StandardKey.Copy,
        ),
        Command(
            "copy",
            "Edit",
            21,
            "Cop&y from the model",
            menu,
            "",
            "copy",
            "Copy",
            "Copy a plot, a table or a script",
        ),
    )
    menu.addAction("Copy &plot", run(lambda c: c.copy_plot()))
    menu.addAction("Copy plot with a &title…", run(lambda c: c.ask_title(c.copy_plot)))
    menu.addAction("Copy &coefficients", run(lambda c: c.copy_coefficients()))
    menu.addAction("Copy fit &statistics", run(lambda c: c.copy_statistics()))
    menu.addAction("Copy &equation and findings", run(lambda c: c.copy_findings()))
    menu.addSeparator()
    after_others = menu.addSeparator()
    menu.addAction("Copy as P&ython", run(lambda c: c.copy_script("Python")))
    menu.addAction("Copy as &R", run(lambda c: c.copy_script("R")))
    menu.addAction(window.commands.actions["copy_excel_formula"])
    menu.aboutToShow.connect(lambda: copier().list_others(menu, after_others))

    beside_table = QMenu(window)

    def offer_table(at: QPoint) -> None:
        widget = window.splitter.childAt(at)
        # The pointer is on a table's viewport, and not on the table itself.
        if widget and (copy := copier().table_at(widget.parentWidget())):
            beside_table.clear()
            beside_table.addAction("Copy table", run(lambda _: copy()))
            beside_table.popup(window.splitter.mapToGlobal(at))

    # A right click that nothing else wants ends up here.
    window.splitter.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    window.splitter.customContextMenuRequested.connect(offer_table)
