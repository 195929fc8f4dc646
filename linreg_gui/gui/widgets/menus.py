"""A menu whose entries follow the work, a button that drops one, and entries that can be ticked."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from .basic import literal, shortened, tooltip

# In characters.
_LONGEST_ENTRY = 80


class FreshMenu(QMenu):
    """Each time that it opens, it is emptied and handed to `fill`."""

    def __init__(self, parent: QWidget, fill: Callable[[QMenu], object], title: str = "") -> None:
        super().__init__(title, parent, toolTipsVisible=True)
        self.aboutToShow.connect(self.clear)
        self.aboutToShow.connect(lambda: fill(self))


class MenuButton(QToolButton):
    def __init__(self, text: str, fill: Callable[[QMenu], object], tip: str = "") -> None:
        super().__init__(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setProperty("role", "menu")
        self.setText(text)
        self.setToolTip(tooltip(tip))
        self.setMenu(FreshMenu(self, fill))


def add_choice(menu: QMenu, text: str, chosen: bool, choose: Callable[[], object]) -> None:
    action = menu.addAction(literal(shortened(text, _LONGEST_ENTRY)), choose)
    action.setCheckable(True)
    action.setChecked(chosen)
