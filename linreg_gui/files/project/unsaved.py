"""The recovery copy of a project, which stays on this computer and so keeps its paths in full."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from linreg_gui.model.progress import Progress

from . import Project
from .archive import read_archive, write_archive


@dataclass(frozen=True)
class Unsaved(Project):
    # The project file that the work belongs to, if it has one, and that file's stamp at the time.
    path: str | None = None
    stamp: str = ""


def write_unsaved(unsaved: Unsaved, file: Path, progress: Progress) -> None:
    write_archive(file, "recovery", unsaved, progress)


def read_unsaved(file: Path, progress: Progress) -> Unsaved:
    return read_archive(file, "recovery", Unsaved, progress)
