"""What the app's dialogs share."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from linreg_gui.gui.state.look import PAD

from .basic import STRETCH, Item, button, column, row
from .tab_order import move_focus

_TITLE_BAR = QSize(0, 40)


class Dialog(QDialog):
    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)

    def lay_out(
        self, *parts: Item, buttons: Sequence[QWidget], beside: Sequence[QWidget] = (), leave: str = "Cancel"
    ) -> None:
        """The parts stand over a row that has `beside` on the left, and then `leave` and the `buttons`."""
        self.setLayout(
            column(*parts, row(*beside, STRETCH, button(leave, self.reject), *buttons), margin=PAD)
        )

    def resize_on_screen(self, width: int, height: int) -> None:
        """At 150%, a laptop's screen is too low for a large dialog's buttons to show."""
        self.resize(QSize(width, height).boundedTo(self.screen().availableSize() - _TITLE_BAR))

    def open(self) -> None:
        """A dialog that blocks the window is used only once."""
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        super().open()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        # Qt would put the controls that are made late after the buttons.
        return move_focus(self, forwards) or super().focusNextPrevChild(forwards)
