"""The Teach menu, and the parts behind it, each of which is built when it is first needed."""

from __future__ import annotations

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from linreg_gui.files.export.file_names import LESSON_SUFFIX
from linreg_gui.gui.runtime.recent_files import MY_LESSONS
from linreg_gui.gui.widgets.basic import literal
from linreg_gui.gui.widgets.menus import FreshMenu
from linreg_gui.gui.window.commands import Command
from linreg_gui.gui.window.main_window import MainWindow
from linreg_gui.model.refusal import Refusal
from linreg_gui.view_settings import ViewSettings

from .catalogue import TABS
from .explore import Explore

if TYPE_CHECKING:
    from linreg_gui.files.lessons import Lesson

    from .lesson_bar import LessonBar
    from .lesson_editor import LessonEditor
    from .presenter import Presenter
    from .scene_controls import SceneControls


class Teaching(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.state = window, window.state
        # The lesson bar, and its Teach and Exit buttons, once they are there.
        self._bar: LessonBar | None = None
        self._bar_buttons: QWidget | None = None
        self.lessons_menu = FreshMenu(window, self._list_lessons)
        self.controls_menu = FreshMenu(window, lambda menu: self.scene_controls.fill_menu(menu))
        # Present mode has this menu too, where an entry left in it would keep its key.
        self.state.look_changed.connect(self.lessons_menu.clear)
        window.commands.add(
            Command("lessons", "&Lessons", self.lessons_menu, button="Lessons"),
            Command(
                "present",
                "&Present",
                lambda: self.presenter.toggle(),
                "F5",
                "Present",
                "Full screen and large type, for a projector",
            ),
            Command("explore", "&Explore", Explore(window.views.fit).menu()),
            Command("blank_canvas", "&Blank canvas", self.blank_canvas),
            Command("scene_controls", "&Controls and figures on show", self.controls_menu),
            Command("add_scene", "Make my own…", lambda: self.editor.add_to_own(), "Ctrl+L"),
            Command("class_set", "&Data for each student…", self._ask_class_set),
        )
        window.opener.by_suffix[LESSON_SUFFIX] = self._open_lesson
        self.state.on_view(["tab", "knobs"], self._show_tabs)
        self.state.on_view(["knobs"], lambda: self.scene_controls.rebuild())

    @cached_property
    def presenter(self) -> Presenter:
        from .presenter import Presenter

        presenter = Presenter(self.window)
        self.state.look_changed.connect(self._show_tabs)
        presenter.lessons_wanted.connect(partial(self._play_shipped, 0))
        return presenter

    @cached_property
    def lesson_bar(self) -> LessonBar:
        from .lesson_bar import LessonBar

        self._bar = bar = LessonBar(self.state)
        bar.edit_wanted.connect(lambda: self.editor.edit_playing())
        bar.turned.connect(self._show_tabs)
        self.state.suspension_changed.connect(self._show_tabs)
        # A box with half-typed text would edit the next scene.
        bar.turned.connect(self.window.views.focus_plot)
        self.window.centre.addWidget(bar)
        return bar

    @cached_property
    def editor(self) -> LessonEditor:
        from .lesson_editor import LessonEditor

        editor = LessonEditor(self.state, self.lesson_bar)
        self.window.centre.addWidget(editor)
        self.window.closed.connect(lambda: editor.draft.release())
        return editor

    @cached_property
    def scene_controls(self) -> SceneControls:
        from .scene_controls import SceneControls

        controls = SceneControls(self.state, self.window.data_panel.generator)
        self.window.centre.insertWidget(self.window.centre.indexOf(self.window.views) + 1, controls)
        return controls

    def blank_canvas(self) -> None:
        from linreg_gui.files.lessons import LessonStep, blank_canvas

        view = ViewSettings(activity="move", strip=False, prediction_band=False)
        if self.state.look.presenting or self.state.suspended_work is not None:
            # Setting the work aside saves asking about it in front of the class.
            self.lesson_bar.digress("Blank canvas", LessonStep("", blank_canvas(), view))
        else:
            self.window.opener.take(blank_canvas(), view)

    def lesson_in_hand(self) -> Lesson:
        """The one being edited, or else the one that is playing."""
        if "editor" in vars(self) and self.editor.isVisible() and self.editor.steps:
            return self.editor.lesson
        if self._bar is None or self._bar.lesson is None:
            raise Refusal("A handout is made from a lesson. Open one from Lessons first.")
        return self._bar.lesson

    def _show_tabs(self) -> None:
        """A lesson does without them, for as long as the tab is the step's own."""
        bar, view = self._bar, self.state.view
        led = bar is not None and bar.tab == view.tab and TABS not in view.knobs
        self.window.views.tabBar().setVisible(not led)
        if "presenter" not in vars(self):
            return
        self.presenter.corner.setVisible(self.state.look.presenting and not led)
        if bar is not None:
            if self._bar_buttons is None:
                self._bar_buttons = self.presenter.new_buttons()
                bar.buttons.insertWidget(bar.buttons.indexOf(bar.edit), self._bar_buttons)
            self._bar_buttons.setVisible(self.state.look.presenting and led)

    def _ask_class_set(self) -> None:
        from .class_set import ClassSetDialog

        ClassSetDialog(self.window, self.state).open()

    def _list_lessons(self, menu: QMenu) -> None:
        from linreg_gui.files.lessons import shipped_lessons

        for i, script in enumerate(shipped_lessons()):
            menu.addAction(f"{i + 1}. {literal(script.title)}", partial(self._play_shipped, i))
        menu.addSeparator()
        for path in filter(Path.is_file, MY_LESSONS.paths()):
            menu.addAction(literal(path.stem), partial(self._open_lesson, path, None))
        menu.addSeparator()
        if not self.state.look.presenting:
            menu.addAction(self.window.commands.actions["add_scene"])
        if self.state.suspended_work is not None:
            menu.addAction("Leave the lesson", self.state.come_back)

    def _open_lesson(self, path: Path, formula: str | None) -> None:
        if formula is None:
            self.lesson_bar.open_file(path)
        else:
            self.state.tell(
                f"{path.name} is a lesson, with models of its own. Open it without a formula.", trouble=True
            )

    def _play_shipped(self, which: int) -> None:
        self.lesson_bar.open_shipped(which)
