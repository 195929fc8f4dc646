"""A folder with a data file for each student, and the answer key beside it."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table

from .csv_out import write_csv
from .file_names import safe_name

KEY, FOR_STUDENTS = "Answer key.csv", "For students"


def student_files(students: Sequence[str]) -> list[str]:
    """A number keeps namesakes apart, and the files in the list's order."""
    return [f"{i + 1:0{len(str(len(students)))}} {safe_name(name)}.csv" for i, name in enumerate(students)]


def write_class_set(
    parent: Path,
    name: str,
    tables: Iterable[tuple[str, Table]],
    key: Table,
    marks: tuple[str, str],
    progress: Progress = unwatched,
) -> Path:
    """Into a new folder, so that no earlier set is mixed in or written over. Returns that folder."""
    names = (f"{safe_name(name)} {i}" if i > 1 else safe_name(name) for i in count(1))
    folder = next(parent / each for each in names if not (parent / each).exists())
    try:
        folder.mkdir()
    except OSError as error:
        raise Refusal(f"No folder could be made in {parent.name}: {error.strerror}.") from error
    try:
        (folder / FOR_STUDENTS).mkdir()
        for i, (file, table) in enumerate(tables):
            progress(i / key.n_rows)
            write_csv(table, folder / FOR_STUDENTS / file, *marks)
        write_csv(key, folder / KEY, *marks)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return folder
