"""What the app's dialogs share."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget

from linreg_gui.gui.state.look import GAP, PAD

from .basic import STRETCH, Item, button, column, row, set_role
from .tab_order import move_focus

_TITLE_BAR = QSize(0, 40)


def shrink_to_screen(window: QWidget) -> None:
    """At 150%, a laptop's screen is too low for the foot of a large window to show."""
    if not window.isMaximized():
        window.resize(window.size().boundedTo(window.screen().availableSize() - _TITLE_BAR))


class Dialog(QDialog):
    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)

    def lay_out(
        self,
        *parts: Item,
        buttons: Sequence[QWidget],
        beside: Sequence[QWidget] = (),
        leave: str = "Cancel",
    ) -> None:
        """The parts stand over a row that has `beside` on the left, and then `leave` and the `buttons`."""
        self.setLayout(
            column(*parts, row(*beside, STRETCH, button(leave, self.reject), *buttons), margin=PAD)
        )

    def resize_on_screen(self, width: int, height: int) -> None:
        self.resize(width, height)
        shrink_to_screen(self)

    def open(self) -> None:
        """A dialog that blocks the window is used only once."""
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        super().open()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        # Qt would put the controls that are made late after the buttons.
        return move_focus(self, forwards) or super().focusNextPrevChild(forwards)


class MessageBox(QMessageBox):
    """Qt's own box, with plain text and the app's margins."""

    def __init__(self, parent: QWidget | None, title: str, text: str) -> None:
        super().__init__(parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWindowTitle(title)
        self.setContentsMargins(PAD, PAD, PAD, GAP)

    def add_way_out(self, text: str) -> None:
        """The button that Enter and Escape both press."""
        way_out = self.addButton(text, QMessageBox.ButtonRole.RejectRole)
        set_role(way_out, "primary")
        self.setDefaultButton(way_out)

    def add_offer(self, text: str, clicked: Callable[[], object]) -> None:
        self.addButton(text, QMessageBox.ButtonRole.ActionRole).clicked.connect(lambda: clicked())
