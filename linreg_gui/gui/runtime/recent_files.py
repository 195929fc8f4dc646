"""The files that were last opened or saved, remembered between sittings."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QSettings


@dataclass(frozen=True)
class RecentFiles:
    setting: str
    most: int

    def paths(self) -> list[Path]:
        """The newest first."""
        return [Path(name) for name in QSettings().value(self.setting, [], list)]  # type: ignore[attr-defined]

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.paths()])
        QSettings().setValue(self.setting, [str(each) for each in paths][: self.most])


RECENT_DATA, MY_LESSONS = RecentFiles("recent_files", 10), RecentFiles("my_lessons", 15)
