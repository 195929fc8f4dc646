"""The recovery copy of a project, which stays on this computer and so keeps its paths in full."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ...model.progress import Progress
from . import FORMAT, Project
from .archive import Format, read_archive, write_archive
from .view import usable_view

_FORMAT = Format("recovery", FORMAT.version)


@dataclass(frozen=True)
class Unsaved(Project):
    # The project file that the work belongs to, if it has one.
    path: str | None = None


def write_unsaved(unsaved: Unsaved, file: Path, progress: Progress) -> None:
    write_archive(file, _FORMAT, Unsaved(unsaved.document, usable_view(unsaved.view), unsaved.path), progress)


def read_unsaved(file: Path, progress: Progress) -> Unsaved:
    unsaved = read_archive(file, _FORMAT, Unsaved, progress)
    return Unsaved(unsaved.document, usable_view(unsaved.view), unsaved.path)
