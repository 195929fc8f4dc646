"""Getting spreadsheets in: the receipt, the import settings, paste and reload, and the Data view."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from linreg_gui.gui.window.commands import Command
from linreg_gui.gui.window.tabs import LazyPage
from linreg_gui.source import FileSource

from .importer import Importer
from .receipt import ReceiptPanel

if TYPE_CHECKING:
    from linreg_gui.gui.window.main_window import MainWindow


def install(window: MainWindow) -> None:
    state, importer = window.state, Importer(window, window.state, window.opener)

    def data_page() -> QWidget:
        from linreg_gui.gui.data_view.page import DataPage

        return DataPage(state, importer)

    def enable() -> None:
        source = state.document.source
        window.commands.actions["import_settings"].setEnabled(isinstance(source, FileSource))
        window.commands.actions["reload"].setEnabled(isinstance(source, FileSource) and bool(source.path))

    window.views.add_page("data", "Data", LazyPage(data_page))
    window.data_panel.body.addWidget(ReceiptPanel(state, importer))
    window.commands.add(
        Command("reload", "File", 4, "Re&load", importer.reload, "Ctrl+R"),
        Command("import_settings", "File", 5, "&Import settings…", importer.show_settings),
        Command(
            "paste", "Edit", 30, "&Paste cells as new data", importer.paste, QKeySequence.StandardKey.Paste
        ),
    )
    window.model_panel.complained.connect(importer.ask_about)
    state.document_changed.connect(enable)
    enable()
