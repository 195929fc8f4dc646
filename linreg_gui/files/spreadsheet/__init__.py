"""Reads spreadsheet exports as they are, and says what was done with them.

A `Sheet` (text or workbook) supplies cells. `heading` finds the names, `body` and `totals` find the rows that
are observations, and `columns` gives each column its kind. Every decision goes on the `Receipt`.
"""

from pathlib import Path

from ...model.progress import Progress, unwatched
from ...model.refusal import Refusal
from ...model.table import Table
from ...source import FileSource, ImportOptions
from . import limits

AUTOMATIC = ImportOptions()
SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".dat", ".prn", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_spreadsheet(
    path: Path, options: ImportOptions = AUTOMATIC, progress: Progress = unwatched
) -> tuple[Table, FileSource]:
    """Read a text export or a workbook."""
    from .reader import read

    return read(file_bytes(path), FileSource(path.name, str(path.absolute()), options), progress)


def read_pasted(
    text: str, options: ImportOptions = AUTOMATIC, progress: Progress = unwatched
) -> tuple[Table, FileSource]:
    """Read cells copied from a spreadsheet."""
    from .reader import read

    data = text.encode(errors="replace")
    return read(data, FileSource("Pasted cells", None, options, pasted=text), progress)


def read_again(
    source: FileSource, options: ImportOptions, progress: Progress = unwatched
) -> tuple[Table, FileSource]:
    """Read the same file or pasted cells, as they are now, with the given options."""
    if source.path is None:
        return read_pasted(source.pasted, options, progress)
    return read_spreadsheet(Path(source.path), options, progress)


def file_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise Refusal(f"{path.name or path} is a folder, not a file.", code="unreadable_file")
        limits.BYTES.check(path.stat().st_size)
        with path.open("rb") as file:
            # Pipes and devices state no size.
            data = file.read() if path.is_file() else file.read(limits.BYTES.most + 1)
    except FileNotFoundError as error:
        message = f"There is no file at {path}. It may have been moved, renamed or deleted."
        raise Refusal(message, code="missing_file") from error
    except PermissionError as error:
        message = f"{path.name} is locked or may not be read. Close it in any other program and try again."
        raise Refusal(message, code="locked_file") from error
    except OSError as error:
        raise Refusal(f"{path.name} cannot be read: {error.strerror}.", code="unreadable_file") from error
    limits.BYTES.check(len(data))
    return data
