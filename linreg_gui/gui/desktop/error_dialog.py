"""What the user sees of an unexpected error."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QWidget

from linreg_gui.gui.state.look import GAP, PAD
from linreg_gui.gui.widgets.basic import STRETCH, button, column, label, link, row
from linreg_gui.gui.widgets.dialog import Dialog

from .reading_box import ReadingBox

_WIDTH = 520


class ErrorDialog(Dialog):
    """It never blocks the window, and later errors join the same dialog."""

    def __init__(self, window: QWidget | None, log: Path | None) -> None:
        """Without a `window`, the app could not start. Without a `log`, none could be written."""
        super().__init__(window, "Linreg")
        if window is None:
            title, advice = "Linreg could not start", "None of your files were changed."
        else:
            title = "That did not work"
            advice = (
                "Linreg ran into a fault of its own. Your data and model are still open, and you can carry "
                "on. If anything looks wrong, save your work and start Linreg again."
            )
        self.details = ReadingBox("Details of the error")
        self.reveal = link("Show details", self._reveal)
        self.copy = button("Copy details", self._copy)
        self.dismiss = button("Close" if window is None else "Carry on", self.accept, "primary")
        buttons = row(self.reveal, STRETCH, self.copy, self.dismiss)
        if window is not None and (save := window.findChild(QAction, "save")) is not None:
            self.save = button("Save my work", save.trigger)
            buttons.insertWidget(3, self.save)
        kept = f"The details are in {log}" if log else "The details could not be written to a log file."
        self.where = label(f"{kept}\nNothing is sent anywhere.", "small", wrap=True)
        texts = label(title, "name"), label(advice, wrap=True), self.where
        self.setLayout(column(*texts, self.details, buttons, margin=PAD + GAP, gap=PAD))
        self.setMinimumWidth(_WIDTH)
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))
        self.dismiss.setDefault(True)
        self.dismiss.setFocus()

    def tell(self, entry: str) -> None:
        self.details.appendPlainText(entry)
        self.show()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())

    def _reveal(self) -> None:
        self.details.unfold()
        self.reveal.hide()
