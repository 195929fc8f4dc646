"""A `.linreg` file: a Document and how it was being looked at. The manual describes the format."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any

from ...document import Document
from ...model.progress import Progress, unwatched
from ...source import FileSource
from ..naming import PROJECT_SUFFIX
from .archive import Format, read_archive, write_archive
from .view import usable_view

FORMAT = Format("project", version=1)


@dataclass(frozen=True)
class Project:
    document: Document
    view: Mapping[str, Any] = field(default_factory=dict)


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def write_project(project: Project, path: Path, progress: Progress = unwatched) -> None:
    document = project.document
    if isinstance(source := document.source, FileSource) and source.path is not None:
        document = replace(document, source=replace(source, path=_relative(source.path, path)))
    write_archive(path, FORMAT, Project(document, usable_view(project.view)), progress)


def read_project(path: Path, progress: Progress = unwatched) -> Project:
    project = read_archive(path, FORMAT, Project, progress)
    document = project.document
    if isinstance(source := document.source, FileSource) and source.path is not None:
        document = replace(document, source=replace(source, path=_absolute(source.path, path)))
    return Project(document, usable_view(project.view))


def _relative(source: str, project: Path) -> str:
    """A project that is passed on should not spell out its author's folders, and moves with its data."""
    try:
        return Path(os.path.relpath(source, project.absolute().parent)).as_posix()
    except ValueError:
        # Windows has no way from one drive to another.
        return Path(source).name


def _absolute(source: str, project: Path) -> str:
    """A project cannot point at another drive or at a server."""
    spelt = PureWindowsPath(source)
    relative = spelt.name if spelt.anchor else source
    return os.path.normpath(project.absolute().parent / relative.replace("\0", ""))
