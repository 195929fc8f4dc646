"""Where the app keeps its own files: in the user's profile, or beside a portable build."""

from __future__ import annotations

import sys
from pathlib import Path

from PySide6.QtCore import QLockFile, QSettings, QStandardPaths


class Claim:
    """Tells other windows that a file or folder belongs to one that still runs."""

    def __init__(self, path: Path) -> None:
        self._lock = QLockFile(f"{path}.lock")
        # A lock is stale when its process is gone, never by age.
        self._lock.setStaleLockTime(0)

    def take(self) -> bool:
        # Qt never calls an empty lock, or another computer's, stale. It cannot remove a live one.
        lock = self._lock
        return lock.isLocked() or lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0))

    def release(self) -> None:
        self._lock.unlock()


def portable_folder() -> Path | None:
    """The folder `portable`, if the user has made one beside the program."""
    folder = Path(sys.executable).parent / "portable"
    return folder if getattr(sys, "frozen", False) and folder.is_dir() else None


def data_folder() -> Path:
    """For the error log and recovery copies. It may not exist yet."""
    usual = QStandardPaths.StandardLocation.AppLocalDataLocation
    return portable_folder() or Path(QStandardPaths.writableLocation(usual))


def log_file() -> Path:
    return data_folder() / "errors.log"


def place_settings() -> None:
    """Keep settings in a plain file on every system, never in the registry."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    if folder := portable_folder():
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
