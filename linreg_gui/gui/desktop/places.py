"""Where the app keeps its own files: in the user's profile, or beside a portable build."""

from __future__ import annotations

import sys
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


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
