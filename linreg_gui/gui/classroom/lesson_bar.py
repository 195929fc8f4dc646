"""Playing a lesson: each step's scene goes in the window, and its caption here."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame

from linreg_gui.files.lessons import Lesson, LessonStep, read_lesson, shipped_lessons
from linreg_gui.gui.runtime.recent_files import MY_LESSONS
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import LARGE, PAD, TIGHT
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    keep_in_step,
    label,
    link,
    named,
    row,
    show_text,
)
from linreg_gui.gui.widgets.styling import metrics

from .clicker import Clicker


class LessonBar(QFrame):
    # Before a scene is replaced, and again after.
    turned = Signal()
    edit_wanted = Signal()

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.setProperty("role", "lesson")
        self._state = state
        self.lesson: Lesson | None = None
        self.position = 0
        # The file that the lesson was read from.
        self.path: Path | None = None
        # The lesson's place among the shipped ones, which run on from one to the next.
        self._shipped: int | None = None
        self.caption = named(label(wrap=True), "Caption")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.title = ElidedLabel(role="small")
        self.back = link("‹ Back", lambda: self.step(-1), tip="Left arrow or Page Up")
        self.next = button("", lambda: self.step(1), "primary", tip="Right arrow, Space or Page Down")
        self.leave = link("Leave lesson", state.come_back, tip="Go back to the work that was open.")
        self.edit = link("Edit", self.edit_wanted.emit, tip="Open this lesson in the editor.")
        self.buttons = row(self.title, STRETCH, self.edit, self.leave, self.back, self.next, gap=PAD)
        self.setLayout(column(self.caption, self.buttons, gap=0, margin=(PAD, TIGHT + 2, PAD, TIGHT)))
        Clicker(self, state, self.step)
        state.suspension_changed.connect(self._on_suspension_changed)
        keep_in_step(self._dress, state.look_changed)
        self.hide()

    @property
    def tab(self) -> str | None:
        """The tab of the step that is playing."""
        return self.lesson.steps[self.position].view.tab if self.lesson else None

    def open_file(self, path: Path) -> None:
        self._state.load(
            f"Opening {path.name}",
            lambda progress: read_lesson(path, progress),
            partial(self._play_file, path),
        )

    def open_shipped(self, which: int, position: int = 0) -> None:
        script = shipped_lessons()[which]
        self._state.loading.run(
            lambda _: script.lesson(),
            lambda lesson: self.play(lesson, position, which),
            self._state.report,
            quick=not any(scene.example for scene in script.step),
        )

    def play(self, lesson: Lesson, position: int = 0, shipped: int | None = None) -> None:
        """Show a step. A negative position counts from the end."""
        self.turned.emit()
        self.path = self.path if lesson is self.lesson else None
        self._shipped = shipped
        self.describe(lesson, position % len(lesson.steps))
        self.show()
        self._state.visit(lesson.steps[self.position].document, lesson.steps[self.position].view)
        self.turned.emit()

    def describe(self, lesson: Lesson, position: int) -> None:
        """Take a lesson and a place in it, and leave the window's scene as it is."""
        self.lesson, self.position = lesson, position
        step, count = lesson.steps[self.position], len(lesson.steps)
        show_text(self.caption, step.caption)
        self.title.setText(f"{lesson.title}  ·  {self.position + 1} of {count}")
        self.back.setVisible(self.position > 0 or self._neighbour(-1) is not None)
        last = self.position == count - 1
        goes_on = not last or self._neighbour(1) is not None
        onward = "Next lesson ›" if last else "Next ›"
        self.next.setText(onward if goes_on else "The end")
        self.next.setEnabled(goes_on)
        self._dress()

    def digress(self, title: str, step: LessonStep) -> None:
        """Show a scene from outside the lesson, without losing the place in it."""
        if self.lesson is None:
            self.play(Lesson(title, (step,)))
        else:
            self.caption.hide()
            self._state.visit(step.document, step.view)

    def step(self, by: int) -> None:
        if self.lesson is None:
            return
        if 0 <= self.position + by < len(self.lesson.steps):
            self.play(self.lesson, self.position + by, self._shipped)
        elif (neighbour := self._neighbour(by)) is not None:
            self.open_shipped(neighbour, min(by, 0))

    def _play_file(self, path: Path, lesson: Lesson) -> None:
        self.play(lesson)
        self.path = path
        MY_LESSONS.remember(path)

    def _neighbour(self, by: int) -> int | None:
        if self._shipped is None or not 0 <= self._shipped + by < len(shipped_lessons()):
            return None
        return self._shipped + by

    def _on_suspension_changed(self) -> None:
        if self._state.suspended_work is None:
            self.lesson = None
            self.hide()

    def _dress(self) -> None:
        look = self._state.look
        # With room for two lines, the plot holds still from one step to the next.
        self.caption.setMinimumHeight(2 * metrics(look, LARGE).height() + TIGHT)
        for control in (self.edit, self.leave):
            control.setHidden(look.presenting)
        sheet = f"font-size: {look.px(LARGE)}px"
        if sheet != self.caption.styleSheet():
            self.caption.setStyleSheet(sheet)
