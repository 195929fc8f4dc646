"""A button that drops a menu, and the entries of one that can be ticked."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QToolButton

from .basic import literal, tooltip


class MenuButton(QToolButton):
    def __init__(self, text: str, menu: QMenu | None = None, tip: str = "") -> None:
        super().__init__(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setProperty("role", "menu")
        self.setText(text)
        self.setToolTip(tooltip(tip))
        self.setMenu(menu or QMenu(self))


def add_choice(menu: QMenu, text: str, chosen: bool, choose: Callable[[], object]) -> None:
    action = menu.addAction(literal(text), choose)
    action.setCheckable(True)
    action.setChecked(chosen)
