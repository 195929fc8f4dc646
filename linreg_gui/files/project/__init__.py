"""A `.linreg` file: a Document and how it was being looked at. The manual describes the format."""

from __future__ import annotations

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
    document = project.document
    if isinstance(source := document.source, FileSource) and source.path is not None:
        document = replace(document, source=replace(source, path=stored_path(source.path, path)))
    write_archive(path, "project", Project(document, project.view), progress)


def read_project(path: Path, progress: Progress = unwatched) -> Project:
    project = read_archive(path, "project", Project, progress)
    document = project.document
    if isinstance(source := document.source, FileSource) and source.path is not None:
        document = replace(document, source=replace(source, path=found_path(source.path, path)))
    return Project(document, project.view)
