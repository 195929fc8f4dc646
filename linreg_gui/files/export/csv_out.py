"""A table as CSV that opens correctly in a spreadsheet."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from linreg_gui.files.atomic import replacing
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.table import SECONDS_A_DAY, Column, Table

if TYPE_CHECKING:
    import polars as pl

_CHUNK_CELLS = 1_000_000
_FORMULA_START = re.compile(r"['\s]*[=+\-@]")


def as_inert(text: str) -> str:
    """Text that a spreadsheet would run gets an apostrophe in front, which our reader takes off again."""
    return f"'{text}" if _FORMULA_START.match(text) else text


def write_csv(
    table: Table, path: Path, separator: str = ",", decimal: str = ".", progress: Progress = unwatched
) -> None:
    with replacing(path) as file:
        # Without this mark Excel reads the file in the computer's own code page.
        file.write(codecs.BOM_UTF8)
        for chunk in csv_chunks(table, separator, decimal, progress):
            file.write(chunk)


def csv_chunks(
    table: Table, separator: str = ",", decimal: str = ".", progress: Progress = unwatched
) -> Iterator[bytes]:
    """The table as UTF-8, a run of lines at a time. Numbers keep every digit."""
    import polars as pl

    frame = pl.DataFrame([_series(column, decimal).alias(as_inert(column.name)) for column in table.columns])
    step = max(1, _CHUNK_CELLS // len(table.columns))
    for start in range(0, max(table.n_rows, 1), step):
        progress(start / max(table.n_rows, 1))
        chunk = io.BytesIO()
        frame.slice(start, step).write_csv(
            chunk,
            include_header=start == 0,
            separator=separator,
            decimal_comma=decimal == ",",
            line_terminator="\r\n",
            datetime_format="%Y-%m-%d %H:%M:%S%.f",
        )
        yield chunk.getvalue()


def _series(column: Column, decimal: str) -> pl.Series:
    import polars as pl

    if column.is_category:
        levels = pl.Series([*map(as_inert, column.levels), None], dtype=pl.String)
        return levels.gather(np.where(column.missing, len(column.levels), column.values))
    values = np.where(column.missing, np.nan, column.values) if column.n_missing else column.values
    cells = pl.Series(values, nan_to_null=True)
    # The first few rows settle it for nearly every measurement.
    whole = not any(
        (some > np.floor(some)).any() or (abs(some) >= 1e15).any() for some in (values[:8], values)
    )
    if column.is_boolean:
        cells = cells.cast(pl.Boolean).cast(pl.String).str.to_uppercase()
    elif column.is_date and whole:
        cells = cells.cast(pl.Int32).cast(pl.Date)
    elif column.is_date:
        cells = (cells * (SECONDS_A_DAY * 1_000)).round().cast(pl.Int64).cast(pl.Datetime("ms"))
    elif whole:
        cells = cells.cast(pl.Int64)
    if not (column.unparsed or column.percent_sign):
        return cells
    cells = cells.cast(pl.String) + column.percent_sign
    if column.is_number:
        cells = cells.str.replace(".", decimal, literal=True)
    rows = sorted(column.unparsed)
    return cells.scatter(rows, [as_inert(column.unparsed[row]) for row in rows]) if rows else cells
