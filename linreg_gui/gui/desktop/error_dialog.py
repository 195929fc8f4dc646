"""What the user sees of an unexpected error."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from linreg_gui.gui.widgets.dialog import MessageBox

_ADVICE = (
    "Linreg ran into a fault of its own. Your data and model are still open, and you can carry on. "
    "If anything looks wrong, save your work and start Linreg again."
)


class ErrorDialog(MessageBox):
    """It never blocks the window, and later errors join the same dialog."""

    def __init__(self, window: QWidget | None, log: Path | None) -> None:
        """Without a `window`, the app could not start. Without a `log`, none could be written."""
        super().__init__(window, "Linreg", "That did not work" if window else "Linreg could not start")
        self.setModal(False)
        advice = _ADVICE if window else "None of your files were changed."
        kept = f"The details are in {log}" if log else "The details could not be written to a log file."
        self.setInformativeText(f"{advice}\n\n{kept}\nNothing is sent anywhere.")
        if window and (save := window.findChild(QAction, "save")):
            self.add_offer("Save my work", save.trigger)
        self.add_way_out("Carry on" if window else "Close")

    def tell(self, entry: str) -> None:
        self.setDetailedText(self.detailedText() + entry)
        self.show()
