"""Reads spreadsheet exports as they are, and says what was done with them.

`opening` gives a `Sheet` of cells, whose types and `patterns` show `structure` where the table is. `columns`
gives each column its kind, and `audit` looks over the result. Every decision goes on the `Receipt`.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table
from linreg_gui.source import FileSource, ImportOptions

from . import limits
from .text.long_file import Data, LongFile, refusing_unreadable

if TYPE_CHECKING:
    from .cells import Sheet

AUTOMATIC = ImportOptions()
SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".dat", ".prn", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# A file up to this size is held in memory while it is read.
HELD_BYTES = 1 << 24


def read_spreadsheet(
    path: Path, options: ImportOptions = AUTOMATIC, progress: Progress = unwatched
) -> tuple[Table, FileSource]:
    """Read a text export or a workbook."""
    return read_source(file_source(path), options, progress)


def file_source(path: Path) -> FileSource:
    return FileSource(path.name, str(path.absolute()))


def pasted_source(text: str) -> FileSource:
    return FileSource("Pasted cells", None, pasted=text)


def read_source(
    source: FileSource, options: ImportOptions = AUTOMATIC, progress: Progress = unwatched
) -> tuple[Table, FileSource]:
    """Read the source's file, as it is now, or its pasted cells."""
    from .reader import read_table

    return read_table(*open_source(source, options, progress), progress)


def open_source(source: FileSource, options: ImportOptions, progress: Progress) -> tuple[Sheet, FileSource]:
    from .opening import open_sheet

    fresh = FileSource(source.name, source.path, options, pasted=source.pasted, stamp=stamp_of(source))
    data = source.pasted.encode(errors="replace") if source.path is None else _data_of(Path(source.path))
    return open_sheet(data, fresh, progress)


def stamp_of(source: FileSource) -> str:
    """Changes when the source's file does. Empty if there is no such file."""
    try:
        status = None if source.path is None else Path(source.path).stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}" if status else ""


def _data_of(path: Path) -> Data:
    with refusing_unreadable(path):
        if path.is_file() and path.stat().st_size > HELD_BYTES:
            limits.BYTES.check(path.stat().st_size)
            return LongFile(path)
    return file_bytes(path)


def file_bytes(path: Path) -> bytes:
    with refusing_unreadable(path):
        if path.is_dir():
            raise Refusal(f"{path.name or path} is a folder, not a file.", code="unreadable_file")
        limits.BYTES.check(path.stat().st_size)
        with path.open("rb") as file:
            # Pipes and devices state no size.
            data = file.read() if path.is_file() else file.read(limits.BYTES.most + 1)
    limits.BYTES.check(len(data))
    return data
