"""The menu bar and toolbar, filled from a table of commands."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.widgets.basic import set_role, tooltip
from linreg_gui.gui.widgets.styling import icon
from linreg_gui.gui.widgets.typed_input import finish_typing

MENUS = ("&File", "&Edit", "&View", "&Teach", "&Help")
# The toolbar's groups, by command key.
TOOLBAR = (
    ("open", "generate", "examples", "save"),
    ("undo", "redo"),
    ("copy", "report"),
    ("lessons", "present"),
)


@dataclass(frozen=True)
class Command:
    key: str
    # Empty for a command that another puts in its submenu.
    menu: str
    # Commands in a menu are sorted by this, with a separator between one ten and the next.
    place: int
    text: str
    # What it does, or the submenu that it opens.
    run: Callable[[], object] | QMenu
    shortcut: QKeySequence.StandardKey | str = ""
    # The name of a file in resources/icons, and the shorter text, for a toolbar button.
    icon: str = ""
    button: str = ""
    tip: str = ""


class Commands:
    def __init__(self, window: QMainWindow, state: AppState) -> None:
        self._window, self._state = window, state
        self._commands: dict[str, Command] = {}
        self.actions: dict[str, QAction] = {}
        self.toolbar = QToolBar("Main", movable=False)
        self.toolbar.setObjectName("toolbar")
        self.toolbar.setIconSize(QSize(18, 18))
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.toggleViewAction().setVisible(False)
        window.addToolBar(self.toolbar)
        state.look_changed.connect(self._draw_icons)

    def add(self, *commands: Command) -> None:
        for command in commands:
            action = QAction(command.text, self._window)
            action.setObjectName(command.key)
            if isinstance(command.run, QMenu):
                action.setMenu(command.run)
            else:
                action.triggered.connect(lambda _=False, run=command.run: self._run(run))
            if isinstance(command.shortcut, str):
                action.setShortcut(command.shortcut)
            else:
                action.setShortcuts(command.shortcut)
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setIconText(command.button)
            action.setIconVisibleInMenu(False)
            action.setToolTip(tooltip((command.tip or action.iconText()) + (f" ({keys})" if keys else "")))
            # On the window itself, a shortcut works while the menu bar is hidden.
            self._window.addAction(action)
            self._commands[command.key], self.actions[command.key] = command, action

    def build(self) -> None:
        """Lay out every command added so far."""
        for title in MENUS:
            commands = [c for c in self._commands.values() if c.menu == title.replace("&", "")]
            menu = self._window.menuBar().addMenu(title)
            for tens in sorted({command.place // 10 for command in commands}):
                group = sorted((c for c in commands if c.place // 10 == tens), key=lambda c: c.place)
                menu.addActions([self.actions[command.key] for command in group])
                menu.addSeparator()
        for keys in TOOLBAR:
            if self.toolbar.actions():
                self.toolbar.addSeparator()
            for key in keys:
                self.toolbar.addAction(self.actions[key])
                if isinstance(self._commands[key].run, QMenu):
                    self.button(key).setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
                    set_role(self.button(key), "menu")
        self._draw_icons()

    def button(self, key: str) -> QToolButton:
        button = self.toolbar.widgetForAction(self.actions[key])
        assert isinstance(button, QToolButton)
        return button

    def _run(self, command: Callable[[], object]) -> None:
        finish_typing(self._window)
        command()

    def _draw_icons(self) -> None:
        for key, command in self._commands.items():
            if command.icon:
                self.actions[key].setIcon(icon(command.icon, self._state.look.ink))
