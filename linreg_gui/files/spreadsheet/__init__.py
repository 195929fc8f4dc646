"""Reads spreadsheet exports as they are, and says what was done with them."""

from pathlib import Path

from ...model.progress import Progress, unwatched
from ...model.refusal import Refusal
from ...model.table import Column, Table
from ...source import FileSource, ImportOptions

AUTOMATIC = ImportOptions()


def read_spreadsheet(
    path: Path, options: ImportOptions = AUTOMATIC, progress: Progress = unwatched
) -> tuple[Table, FileSource]:
    """Read a text export or a workbook."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise Refusal(f"{path.name} cannot be opened: {error.strerror}.") from error
    return _read(data, ","), FileSource(path.name, str(path.resolve()), options)


def read_pasted(
    text: str, options: ImportOptions = AUTOMATIC, progress: Progress = unwatched
) -> tuple[Table, FileSource]:
    """Read cells copied from a spreadsheet."""
    return _read(text.encode(), "\t"), FileSource("Pasted cells", None, options, pasted=text)


def _read(data: bytes, separator: str) -> Table:
    import polars as pl

    frame = pl.read_csv(data, separator=separator, null_values="NA", infer_schema_length=None)
    return Table(tuple(Column.from_values(cells.name, cells.to_numpy()) for cells in frame))
