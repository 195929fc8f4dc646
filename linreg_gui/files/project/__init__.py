"""A `.linreg` file: a Document and how it was being looked at. The manual describes the format."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from linreg_gui.document import Document
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.source import FileSource
from linreg_gui.view_settings import DEFAULT_VIEW, ViewSettings

from .archive import read_archive, write_archive
from .source_path import found_path, stored_path


@dataclass(frozen=True)
class Project:
    document: Document
    view: ViewSettings = DEFAULT_VIEW


def write_project(project: Project, path: Path, progress: Progress = unwatched) -> None:
    write_archive(path, "project", _rerouted(project, stored_path, path), progress)


def read_project(path: Path, progress: Progress = unwatched) -> Project:
    return _rerouted(read_archive(path, "project", Project, progress), found_path, path)


def _rerouted(project: Project, route: Callable[[str, Path], str], path: Path) -> Project:
    """With the way to its spreadsheet put as `route` puts it, for a project file at `path`."""
    document, source = project.document, project.document.source
    if isinstance(source, FileSource) and source.path is not None:
        document = replace(document, source=replace(source, path=route(source.path, path)))
    return Project(document, project.view)
