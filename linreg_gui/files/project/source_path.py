"""The way from a project to its spreadsheet. It moves with both, and does not tell the author's folders."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path, PureWindowsPath


def stored_path(source: str, project: Path) -> str:
    try:
        way = Path(os.path.relpath(source, project.absolute().parent))
    except ValueError:
        # Windows has no way from one drive to another.
        return Path(source).name
    if way.parts[:1] != ("..",):
        return way.as_posix()
    return "/".join([*(name if name == ".." else _masked(name) for name in way.parent.parts), way.name])


def found_path(stored: str, project: Path) -> str:
    """Beside the project if the way leads nowhere. It cannot lead to another drive or to a server."""
    home, way = project.absolute().parent, Path(os.path.normpath(stored.replace("\0", "")))
    if (spelt := PureWindowsPath(way)).anchor:
        return os.path.normpath(home / spelt.name)
    if way.parts[:1] != ("..",):
        return os.path.normpath(home / way)
    folder = home
    try:
        for name in way.parent.parts:
            if name == "..":
                folder = Path(os.path.normpath(folder / name))
            else:
                (folder,) = (each for each in folder.iterdir() if _masked(each.name) == name)
    except (OSError, ValueError):
        folder = home
    return os.path.normpath(folder / way.name)


def _masked(name: str) -> str:
    """Without regard to case, since on some systems a folder can be spelt in several ways."""
    return "#" + hashlib.sha256(os.fsencode(name.lower())).hexdigest()[:12]
