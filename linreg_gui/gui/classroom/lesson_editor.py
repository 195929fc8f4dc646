"""Making a lesson from scenes of the window. The draft is kept on disk, so closing the app loses nothing."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QLineEdit

from linreg_gui.files.export.file_names import LESSON_SUFFIX, safe_name
from linreg_gui.files.lessons import (
    LONGEST_CAPTION,
    Lesson,
    LessonStep,
    carried,
    read_lesson,
    scene_step,
    write_lesson,
)
from linreg_gui.gui.runtime.recent_files import MY_LESSONS
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, PAD, TIGHT
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    ElidedLabel,
    Picker,
    button,
    checkbox,
    column,
    holder,
    link,
    named,
    row,
    wrapping_row,
)
from linreg_gui.gui.widgets.file_dialogs import ask_save_path, save_folder
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import counted, listed
from linreg_gui.source import FileSource

from .lesson_bar import LessonBar
from .lesson_draft import LessonDraft, free_drafts

_USUAL_TITLE = "My lesson"
# Cells that can be written within a frame or two.
_QUICK_CELLS = 20_000


class LessonEditor(QFrame):
    def __init__(self, state: AppState, player: LessonBar) -> None:
        super().__init__()
        self.setProperty("role", "lesson")
        self._state, self._player = state, player
        self._keeping = state.new_worker(writes=True)
        self.draft = LessonDraft()
        self.steps: tuple[LessonStep, ...] = ()
        # The file that is being edited, and the lesson as it is in that file or among the shipped ones.
        self._path: Path | None = None
        self._saved: Lesson | None = None
        self.caption = named(
            QLineEdit(placeholderText="What should the class notice?", maxLength=LONGEST_CAPTION),
            "Caption for this scene",
        )
        self.caption.returnPressed.connect(self._add)
        self.title = named(QLineEdit(placeholderText=_USUAL_TITLE, maxLength=80), "Lesson title")
        self.title.editingFinished.connect(lambda: self._keep(self.steps, self._chosen))
        self.carried = ElidedLabel(role="small")
        self.all_columns = checkbox("Include every column", lambda _: self._describe())
        self._privacy = holder(row(self.carried, STRETCH, self.all_columns))
        self.chosen = Picker("Steps", self._show_step, 8)
        self.chosen.setPlaceholderText("No steps yet")
        self._for_steps = [
            link("Earlier", partial(self._move, -1)),
            link("Later", partial(self._move, 1)),
            link("Use caption", self._recaption),
            link("Use scene", self._replace_scene),
            link("Remove", self._remove),
            button("Play", lambda: player.play(self.lesson, self._chosen)),
            button("Save…", self._choose_file),
            link("Start anew", self._start_anew),
        ]
        lines = (
            row(self.caption, button("Add scene", self._add, "primary")),
            self._privacy,
            wrapping_row(self.chosen, *self._for_steps[:5], gap=PAD),
            wrapping_row(self.title, *self._for_steps[5:], link("Close", self.hide), gap=PAD),
        )
        self.setLayout(column(*lines, gap=TIGHT, margin=(PAD, GAP, PAD, GAP)))
        state.document_changed.connect(self._describe)
        # The class is not to see it.
        state.look_changed.connect(lambda: self.hide() if state.look.presenting else None)
        player.turned.connect(self._follow_player)
        self._list(0)
        self._take_up(free_drafts())

    @property
    def lesson(self) -> Lesson:
        return Lesson(self.title.text().strip() or _USUAL_TITLE, self.steps)

    def begin(self) -> None:
        self.show()
        self._describe()
        self.caption.setFocus()

    def add_to_own(self) -> None:
        """Begin, on the lesson file that is playing unless another lesson is being made."""
        self._keeping.wait()
        if self._player.path is not None and self._player.lesson and not self._is_playing:
            if not self.steps:
                self.edit_playing()
            else:
                news = f"This is your draft of “{self.lesson.title}”."
                self._state.tell(news, (f"Edit {self._player.path.name} instead", self.edit_playing))
        self.begin()

    def edit_playing(self) -> None:
        """Take up the lesson that is playing. A draft with unsaved work stays on disk, and is offered."""
        self._keeping.wait()
        lesson = self._player.lesson
        if lesson is not None and not self._is_playing:
            if self.steps and self.lesson != self._saved:
                news = f"Your draft of “{self.lesson.title}” is kept."
                self._state.tell(news, ("Switch to it", partial(self._take_up, [self.draft])))
            else:
                self._keep((), 0)
                self._keeping.wait()
            self.draft.release()
            self.draft, self.steps = LessonDraft(), lesson.steps
            self._path, self._saved = self._player.path, lesson
            self.title.setText(lesson.title)
            self._follow_player()
        self.begin()

    def save(self, path: Path) -> None:
        lesson, state = self.lesson, self._state

        def announce(_: None) -> None:
            self._path, self._saved = path, lesson
            MY_LESSONS.remember(path)
            state.tell(f"Saved {path.name}. It holds its own data, so it is all a student needs.")

        state.save_files(path.name, lambda _: write_lesson(path, lesson), announce)

    @property
    def _chosen(self) -> int:
        return max(self.chosen.currentIndex(), 0)

    @property
    def _is_playing(self) -> bool:
        return self._player.lesson is not None and self._player.lesson.steps is self.steps

    def _take_up(self, drafts: list[LessonDraft]) -> None:
        """Resume the first that is still free, and offer the rest, which other windows left."""
        self._keeping.wait()
        for i, draft in enumerate(drafts):
            if draft.resume():
                self.draft.release()
                others = [*drafts[i + 1 :], *([self.draft] if self.steps else [])]
                self.draft, self.steps, self._path = draft, (), None
                self._list(0)
                self.setEnabled(False)
                self._keeping.run(
                    lambda _: read_lesson(self.draft.path), partial(self._resume, others), self._start_afresh
                )
                return

    def _resume(self, others: list[LessonDraft], lesson: Lesson) -> None:
        if others:
            news = f"This is your draft of “{lesson.title}”. You have another."
            self._state.tell(news, ("Switch to it", partial(self._take_up, others)))
        self.steps = lesson.steps
        self.title.setText(lesson.title)
        self._list(len(self.steps) - 1)
        self.setEnabled(True)
        self.caption.setFocus()

    def _start_afresh(self, refusal: Refusal) -> None:
        self._state.report(refusal)
        self.setEnabled(True)

    def _show_step(self, position: int) -> None:
        self.caption.setText(self.steps[position].caption)
        if self._player.lesson is not None:
            self._player.play(self.lesson, position)

    def _follow_player(self) -> None:
        if self._is_playing:
            self._list(self._player.position)
            self.caption.setText(self.steps[self._player.position].caption)
            self.caption.setCursorPosition(0)

    def _scene(self, caption: str) -> LessonStep:
        return scene_step(caption, self._state.document, self._state.view, self.all_columns.isChecked())

    def _add(self) -> None:
        at = self._chosen + 1 if self.steps else 0
        with self._state.reporting():
            self._keep((*self.steps[:at], self._scene(self.caption.text().strip()), *self.steps[at:]), at)
            self.caption.clear()

    def _replace_scene(self) -> None:
        with self._state.reporting():
            self._replace_step("now shows this scene", self._scene(self.steps[self._chosen].caption))

    def _start_anew(self) -> None:
        self._path = None
        self._overwrite("Started a new lesson.", ())

    def _move(self, by: int) -> None:
        steps, at = list(self.steps), self._chosen
        if 0 <= at + by < len(steps):
            steps.insert(at + by, steps.pop(at))
            self._keep(tuple(steps), at + by)

    def _recaption(self) -> None:
        step = replace(self.steps[self._chosen], caption=self.caption.text().strip())
        self._replace_step("has a new caption", step)

    def _remove(self) -> None:
        self._replace_step("was removed")
        if self._is_playing:
            self._show_step(self._chosen)

    def _replace_step(self, news: str, *others: LessonStep) -> None:
        at = self._chosen
        self._overwrite(f"Step {at + 1} {news}.", (*self.steps[:at], *others, *self.steps[at + 1 :]))

    def _overwrite(self, news: str, steps: tuple[LessonStep, ...]) -> None:
        """The window's Undo knows nothing of lessons, so the message offers its own."""
        undo = partial(self._keep, self.steps, self._chosen)
        self._keep(steps, self._chosen)
        self._state.tell(news, ("Undo", undo))

    def _keep(self, steps: tuple[LessonStep, ...], chosen: int) -> None:
        lesson = Lesson(self.title.text().strip() or _USUAL_TITLE, steps) if steps else None
        if lesson is not None and self._is_playing:
            self._player.describe(lesson, min(chosen, len(steps) - 1))
        self.steps, draft = steps, self.draft
        self._list(chosen)
        cells = sum(step.document.table.n_rows * len(step.document.table.columns) for step in steps)
        quick = cells <= _QUICK_CELLS and self._keeping.task is None
        self._keeping.run(lambda _: draft.write(lesson), lambda _: None, self._state.report, quick=quick)

    def _list(self, chosen: int) -> None:
        count = len(self.steps)
        choices = [(f"{i + 1} of {count}: {step.caption[:60]}", i) for i, step in enumerate(self.steps)]
        self.chosen.offer(choices, min(chosen, count - 1))
        for control in self._for_steps:
            control.setEnabled(bool(count))

    def _describe(self) -> None:
        """Say what of the teacher's own file would be handed out."""
        document = self._state.document
        self._privacy.setVisible(isinstance(document.source, FileSource))
        if self.isVisible():
            names = carried(document, self._state.view, self.all_columns.isChecked()).table.names
            self.carried.setText(
                f"Hands out all {counted(document.table.n_rows, 'row')} of {listed(names, 4)}."
            )

    def _choose_file(self) -> None:
        suggested = self._path or save_folder() / f"{safe_name(self.lesson.title)}{LESSON_SUFFIX}"
        if path := ask_save_path(
            self, self._state, "Save lesson", suggested, {LESSON_SUFFIX: "Linreg lesson"}
        ):
            self.save(path)
