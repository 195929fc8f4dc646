"""Getting spreadsheets in: the receipt, the import settings, paste and reload."""

from __future__ import annotations

from PySide6.QtGui import QKeySequence

from linreg_gui.gui.widgets.basic import link
from linreg_gui.gui.window.commands import Command
from linreg_gui.gui.window.main_window import MainWindow
from linreg_gui.source import FileSource

from .importer import Importer
from .receipt import ReceiptPanel


def install(window: MainWindow) -> None:
    state, importer = window.state, Importer(window, window.state, window.opener)
    settings = link("Import settings…", importer.show_settings)

    def enable() -> None:
        source = state.document.source
        settings.setVisible(isinstance(source, FileSource))
        window.commands.actions["reload"].setEnabled(isinstance(source, FileSource) and bool(source.path))

    window.data_panel.header.addWidget(settings)
    window.data_panel.body.addWidget(ReceiptPanel(state, importer))
    window.commands.add(
        Command("reload", "Re&load", importer.reload, "Ctrl+R"),
        Command("paste", "&Paste cells as new data", importer.paste, QKeySequence.StandardKey.Paste),
    )
    window.model_panel.complained.connect(importer.ask_about)
    state.document_changed.connect(enable)
    enable()
