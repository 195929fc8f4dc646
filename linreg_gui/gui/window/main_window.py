"""The main window: it lays out the panels and views, and lets each extension add itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QKeySequence,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QMainWindow, QSplitter

from linreg_gui.document import Document
from linreg_gui.gui.panels.data.data_panel import DataPanel
from linreg_gui.gui.panels.headline import Headline
from linreg_gui.gui.panels.model.model_panel import ModelPanel
from linreg_gui.gui.panels.results.results_panel import ResultsPanel
from linreg_gui.gui.panels.status_strip import StatusStrip
from linreg_gui.gui.state.app_state import NOTHING_YET, AppState
from linreg_gui.gui.state.look import DARK, LIGHT, PAD, TIGHT, Look
from linreg_gui.gui.widgets.banner import Banner
from linreg_gui.gui.widgets.basic import column, holder, keep_in_step, literal
from linreg_gui.gui.widgets.side_panel import side_panel
from linreg_gui.gui.widgets.styling import apply_look, system_look
from linreg_gui.gui.widgets.tab_order import focus_near, move_focus
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.shipped import RESOURCES

from .commands import Command, Commands
from .file_drops import FileDrops
from .opener import Opener
from .tabs import Views

if TYPE_CHECKING:
    from .manual import Manual

APP_NAME = "Linreg"
_LEFT_WIDTH, _RIGHT_WIDTH = 276, 332
# Together they fit half of a screen that is 1,920 pixels wide.
_LEAST_WIDTHS = (250, 424, 280)


class MainWindow(QMainWindow):
    closed = Signal()
    resized = Signal()

    def __init__(self, document: Document | None, extensions: Iterable[Callable[[MainWindow], None]]) -> None:
        super().__init__()
        # Python's own collector could destroy a QObject on a worker thread.
        self._collector = GarbageCollector(interval=2.0)
        self._collector.timer.setParent(self)
        self.state = state = AppState(document or Document.generated(Generator()), self, look=usual_look())
        apply_look(self, state.look)
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "app.svg")))
        self.opener = Opener(self, state)
        self._drops = FileDrops(self, self.opener.open)
        self.commands = Commands(self, state)
        self.manual: Manual | None = None

        self.data_panel, self.model_panel = DataPanel(state), ModelPanel(state)
        self.banner, self.headline, self.views = Banner(state), Headline(state), Views(state)
        self.status, self.results = StatusStrip(state, self), ResultsPanel(state)
        self.left, self.right = side_panel(self.data_panel, self.model_panel), side_panel(self.results)
        inset = column(self.headline.overflow, self.banner, margin=(PAD, TIGHT, PAD, 0))
        # Whatever comes and goes stands under the views, so that their tabs never move.
        self.centre = column(self.headline, self.views, inset, self.status, gap=0, grow=self.views)
        self.splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        middle = holder(self.centre, "paper")
        for part, least in zip((self.left, middle, self.right), _LEAST_WIDTHS, strict=True):
            # With a least width of its own, nothing in it can widen the window.
            part.setMinimumWidth(least)
            self.splitter.addWidget(part)
        self.splitter.setStretchFactor(1, 1)
        self.setCentralWidget(self.splitter)
        self.resize(1280, 720)
        self.splitter.setSizes([_LEFT_WIDTH, self.width() - _LEFT_WIDTH - _RIGHT_WIDTH - 2, _RIGHT_WIDTH])

        for install in extensions:
            install(self)
        self._add_commands()
        for tab, page in self.views.plotted.items():
            page.canvas.keys_shown.connect(partial(self.status.hint_at_points, tab, page.canvas))
        state.on_view(["tab"], self._show_panels)
        state.activity_changed.connect(self._show_panels)
        state.look_changed.connect(self._show_panels)
        state.message_posted.connect(self.banner.show_message)
        self.banner.changed.connect(self.status.leave_unsaid)
        state.look_changed.connect(lambda: apply_look(self, state.look))
        for panel in (self.left, self.right):
            state.document_replaced.connect(partial(panel.verticalScrollBar().setValue, 0))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        keep_in_step(self._show_title, state.document_changed)
        self.views.currentWidget().setFocus()
        if state.document is NOTHING_YET:
            self._stay_blank()

    def setWindowFilePath(self, path: str) -> None:
        super().setWindowFilePath(path)
        self._show_title()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        focused = self.focusWidget()
        if focused is not None and not (focused.isVisible() and focused.isEnabled()):
            # Qt would go on to the first control made, the target, where an arrow key changes the model.
            in_panel = any(
                panel.isVisible() and panel.isAncestorOf(focused) for panel in (self.left, self.right)
            )
            if not (in_panel and focus_near(focused)):
                self.views.focus_plot()
            return True
        return move_focus(self, forwards) or super().focusNextPrevChild(forwards)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self._drops.watch(self.windowHandle())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self._drops.take(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self._drops.take(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.opener.may_discard():
            self.state.finish_writing()
            self.state.stop_work()
            self.closed.emit()
        else:
            event.ignore()

    def _stay_blank(self) -> None:
        """Until there is a document, only the progress of opening it shows."""
        parts = (self.data_panel, self.model_panel, self.headline, self.views, self.results)
        policy = self.views.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.views.setSizePolicy(policy)
        shown = [part for part in parts if part.isVisibleTo(self)]
        for part in shown:
            part.hide()

        def show() -> None:
            for part in shown:
                part.show()
            self.views.currentWidget().setFocus()

        self.state.document_replaced.connect(show, Qt.ConnectionType.SingleShotConnection)

    def _show_panels(self) -> None:
        """The table and most activities need the results' room, and a guess needs the answer out of sight."""
        state, activity = self.state, self.state.activity
        taken_over = state.view.tab == "fit" and activity is not None and not activity.keeps_controls
        self.left.setHidden(state.look.presenting)
        self.right.setHidden(state.look.presenting or taken_over or state.view.tab == "data")

    def _add_commands(self) -> None:
        state, keys = self.state, QKeySequence.StandardKey
        self.commands.add(
            *self.opener.commands(),
            Command("quit", "&Quit", self.close, "Ctrl+Q"),
            Command("undo", "&Undo", state.history.undo, keys.Undo, "Undo"),
            Command("redo", "&Redo", state.history.redo, keys.Redo, "Redo"),
            Command("exclude", "E&xclude selected rows", self.status.selection.exclude, "X"),
            Command("restore", "Re&store excluded rows", self.status.selection.restore, "Shift+X"),
            *(
                Command(f"show_{key}", title, partial(self._go_to, key), f"Ctrl+{i + 1}")
                for i, (key, title) in enumerate(self.views.titles.items())
            ),
            *(
                Command(f"theme_{name}", text, partial(self._choose_theme, name))
                for name, text in _THEMES.items()
            ),
            Command("manual", "&Manual", self._show_manual, "F1"),
        )
        self.commands.build()
        state.history.indexChanged.connect(self._show_history)
        self._show_history()

    def _go_to(self, tab: str) -> None:
        """The keyboard comes along from the side panels, or the page would be a dozen presses of Tab away."""
        self.state.set_view(tab=tab)
        if self.views.tabBar().isVisible() and not self.views.isAncestorOf(self.focusWidget() or self):
            self.views.tabBar().setFocus()

    def _show_history(self) -> None:
        history, actions = self.state.history, self.commands.actions
        for key, possible, step in (
            ("undo", history.canUndo(), history.undoText()),
            ("redo", history.canRedo(), history.redoText()),
        ):
            actions[key].setEnabled(possible)
            actions[key].setText(f"&{key.title()} {literal(step[:1].lower() + step[1:60])}".strip())

    def _show_title(self) -> None:
        name = Path(self.windowFilePath()).name or self.state.document.name
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – {APP_NAME}")

    def _choose_theme(self, name: str) -> None:
        QSettings().setValue("theme", name)
        self._follow_system()

    def _follow_system(self) -> None:
        if self.state.look in (LIGHT, DARK):
            self.state.set_look(usual_look())

    def _show_manual(self) -> None:
        from .manual import Manual

        self.manual = self.manual or Manual(self)
        self.manual.show()
        self.manual.raise_()


_THEMES = {"system": "Theme: follow the system", "light": "Theme: light", "dark": "Theme: dark"}


def usual_look() -> Look:
    return {"light": LIGHT, "dark": DARK}.get(str(QSettings().value("theme"))) or system_look()
