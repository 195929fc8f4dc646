"""Present mode: the plots alone, full screen, large and in strong colours."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from linreg_gui.gui.state.look import PAD, Look
from linreg_gui.gui.widgets.basic import holder, link, named, row
from linreg_gui.gui.widgets.menus import MenuButton
from linreg_gui.gui.window.main_window import MainWindow, usual_look

from .clicker import Curtain

# The window that the ordinary type sizes would fill as Present mode fills a screen.
_UNIT = QSize(683, 496)
_LEAST_SCALE = 1.1
# The commands that keep their keys. The others could open a dialog.
_ALLOWED = ("undo", "redo", "exclude", "restore", "present", "quit", "show_")


def present_look(usual: Look, size: QSize) -> Look:
    scale = max(_LEAST_SCALE, round(min(size.width() / _UNIT.width(), size.height() / _UNIT.height()), 1))
    if usual.dark:
        return replace(usual, scale=scale, paper="#000000", ink="#ffffff", muted="#d9dee6", border="#8a93a3")
    strong = replace(usual, fit="#c43e00", truth="#006b49", test="#8c1f82", excluded="#737b89")
    strong = replace(strong, groups=("#0058a8", "#b86e00", "#00805c", *usual.groups[3:]))
    return replace(strong, scale=scale, ink="#000000", muted="#2b3340", border="#7d8694", grid="#e0e3e9")


class Presenter(QObject):
    lessons_wanted = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._state = window, window.state
        self.on = False
        self._window_state = window.windowState()
        self._silenced: list[QAction] = []
        self.corner = self.new_buttons()
        self.corner.setContentsMargins(0, 0, PAD, 0)
        window.views.setCornerWidget(self.corner)
        self.curtain = Curtain(window, window.views.focus_plot)
        # Clickers send one or the other.
        self._keys = [QShortcut(QKeySequence(key), window, self.curtain.drop) for key in "B."]
        self._keys.append(QShortcut(QKeySequence("Esc"), window, self.toggle))
        self._begin = QShortcut(QKeySequence("PgDown"), window, self.lessons_wanted.emit)
        # Plugging in a projector changes the screen under a window that is already full.
        window.resized.connect(self._dress)
        self._state.suspension_changed.connect(self._arm_clicker)
        self._state.view_changed.connect(self._arm_clicker)

    def new_buttons(self) -> QWidget:
        leave = named(link("Exit", self.toggle), "Stop presenting")
        return holder(row(MenuButton("Teach", self._list_teaching), leave))

    def toggle(self) -> None:
        window = self._window
        on = self.on = not self.on
        window.views.focus_plot()
        if on:
            for dialog in window.findChildren(QDialog):
                dialog.close()
            self._window_state = window.windowState()
            actions = window.commands.actions.items()
            self._silenced = [action for key, action in actions if not key.startswith(_ALLOWED)]
        for action in self._silenced:
            (window.removeAction if on else window.addAction)(action)
        window.setAcceptDrops(not on)
        window.menuBar().setVisible(not on)
        window.commands.toolbar.setVisible(not on)
        for key in self._keys:
            key.setEnabled(on)
        self._arm_clicker()
        if on:
            self._dress()
            window.showFullScreen()
        else:
            self._state.set_look(usual_look())
            window.setWindowState(self._window_state)

    def _list_teaching(self, menu: QMenu) -> None:
        for key in ("lessons", "explore", "blank_canvas", "scene_controls"):
            menu.addAction(self._window.commands.actions[key])

    def _dress(self) -> None:
        if self.on:
            self._state.set_look(present_look(usual_look(), self._window.screen().size()))

    def _arm_clicker(self) -> None:
        """In a lesson the key is the lesson's, and in the Data view it turns the page."""
        free = self._state.suspended_work is None and self._state.view.tab != "data"
        self._begin.setEnabled(self.on and free)
