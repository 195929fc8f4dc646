"""The user's own lesson files, for the Lessons menu."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QSettings

_MOST = 15


def my_lessons() -> list[Path]:
    """Those last saved or opened, the newest first."""
    return [Path(name) for name in QSettings().value("my_lessons", [], list)]  # type: ignore[attr-defined]


def remember_lesson(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *my_lessons()])
    QSettings().setValue("my_lessons", [str(each) for each in paths][:_MOST])
