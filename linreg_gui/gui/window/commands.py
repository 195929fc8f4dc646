"""The menu bar and toolbar, filled from a table of commands."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.widgets.basic import set_role, tooltip
from linreg_gui.gui.widgets.styling import icon
from linreg_gui.gui.widgets.typed_input import finish_typing

# Each menu's groups, by command key.
MENUS = {
    "&File": (
        ("open", "recent", "new_table", "generate", "examples", "reload", "new_data"),
        ("save", "save_as"),
        ("report", "save_plot", "export_rows"),
        ("quit",),
    ),
    "&Edit": (
        ("undo", "redo"),
        ("copy_focused", "copy", "paste"),
        ("new_column", "exclude", "restore", "pin"),
    ),
    "&View": (
        ("show_fit", "show_residuals", "show_plane", "show_predict", "show_compare", "show_data"),
        ("correlations",),
        ("theme_system", "theme_light", "theme_dark"),
    ),
    "&Teach": (
        ("lessons", "present"),
        ("explore", "blank_canvas", "scene_controls"),
        ("handout", "class_set"),
    ),
    "&Help": (("manual", "about"),),
}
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
    text: str
    # What it does, or the submenu that it opens.
    run: Callable[[], object] | QMenu
    shortcut: QKeySequence.StandardKey | str = ""
    # The shorter text of a toolbar button. Its icon is the file in resources/icons that the key names.
    button: str = ""
    tip: str = ""


class Commands:
    def __init__(self, window: QMainWindow, state: AppState) -> None:
        self._window, self._state = window, state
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
            self.actions[command.key] = action

    def build(self) -> None:
        """Lay out every command added so far."""
        for title, groups in MENUS.items():
            menu = self._window.menuBar().addMenu(title)
            for keys in groups:
                menu.addActions([self.actions[key] for key in keys])
                menu.addSeparator()
        for keys in TOOLBAR:
            if self.toolbar.actions():
                self.toolbar.addSeparator()
            for key in keys:
                self.toolbar.addAction(self.actions[key])
                if self.actions[key].menu():
                    self.button(key).setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
                    set_role(self.button(key), "menu")
        self._draw_icons()

    def button(self, key: str) -> QToolButton:
        button = self.toolbar.widgetForAction(self.actions[key])
        assert isinstance(button, QToolButton)
        return button

    def _run(self, command: Callable[[], object]) -> None:
        finish_typing(self._window)
        with self._state.reporting():
            command()

    def _draw_icons(self) -> None:
        for key in chain(*TOOLBAR):
            self.actions[key].setIcon(icon(key, self._state.look.ink))
