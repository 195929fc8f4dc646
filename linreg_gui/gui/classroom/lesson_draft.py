"""The lesson being made, kept on disk between sittings. Each running window has a draft to itself."""

from __future__ import annotations

import secrets
from pathlib import Path

from linreg_gui.files.export.file_names import LESSON_SUFFIX
from linreg_gui.files.lessons import Lesson, write_lesson
from linreg_gui.gui.runtime import user_folders
from linreg_gui.model.refusal import Refusal


class LessonDraft(user_folders.Claim):
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or _folder() / f"draft-{secrets.token_hex(8)}{LESSON_SUFFIX}"
        super().__init__(self.path)

    def resume(self) -> bool:
        """Whether it is there, and is now this window's."""
        return self.take() and self.path.is_file()

    def write(self, lesson: Lesson | None) -> None:
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.take()
            if lesson is None:
                self.path.unlink(missing_ok=True)
            else:
                write_lesson(self.path, lesson)
        except OSError as error:
            raise Refusal(f"The draft could not be kept ({error.strerror}), so save the lesson.") from error


def free_drafts() -> list[LessonDraft]:
    """Those that no running window has, the newest first."""
    ages = {}
    for draft in filter(LessonDraft.resume, map(LessonDraft, _folder().glob(f"draft*{LESSON_SUFFIX}"))):
        ages[draft] = draft.path.stat().st_mtime
        draft.release()
    return sorted(ages, key=ages.__getitem__, reverse=True)


def _folder() -> Path:
    return user_folders.data_folder() / "lesson"
