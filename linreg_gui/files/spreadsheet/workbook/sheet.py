"""One sheet of an .xlsx, .xls or .ods workbook."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from typing import Any

import numpy as np
import polars as pl
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from linreg_gui.files.spreadsheet import limits
from linreg_gui.files.spreadsheet.cells import NO_ROWS, Cells, Row, SheetGrid
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import listed

from .xls_formats import shown_cells
from .xlsx_ods_formats import as_shown

CELLS_A_BATCH = 50_000


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        damage = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
        # A panic in the Rust reader arrives as an exception that cannot be imported.
        panicked = type(error).__name__ == "PanicException"
        if isinstance(error, Refusal) or not (panicked or isinstance(error, damage)):
            raise
        if "password" in str(error).lower():
            message = f"{name} is protected by a password. Save a copy without one and open that."
            raise Refusal(message, code="locked_file") from error
        message = f"{name} is not a whole workbook: it is cut off, damaged or another kind of file."
        raise Refusal(message, code="damaged_file") from error


class Workbook:
    def __init__(self, data: bytes, name: str, progress: Progress) -> None:
        self._name, self._progress = name, progress
        self._xls = None if data.startswith(b"PK") else data
        with _refusing_damage(name):
            if self._xls is None:
                data = as_shown(data, progress)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.names = tuple(sheet.name for sheet in sheets)

    def sheet(self, name: str) -> "WorkbookSheet":
        if name not in self.names:
            message = f"There is no sheet called {name}. The sheets are {listed(self.names, most=12)}."
            raise Refusal(message, code="unknown_sheet")
        with _refusing_damage(self._name):
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            return WorkbookSheet(
                name, sheet, shown_cells(self._xls, name, self._progress) if self._xls else {}
            )


class WorkbookSheet:
    def __init__(self, name: str, sheet: Any, shown: dict[int, dict[int, str]]) -> None:
        """`shown` holds text that stands in for stored numbers, by row and column."""
        self.name = name
        self._sheet, self._shown = sheet, shown
        last_row, last_column = sheet.end or (-1, -1)
        self._height: int = last_row + 1
        self._width: int = last_column + 1
        limits.check_shape(self._height, self._width)

    def _stored(self, start: int) -> Iterator[list[Any]]:
        with _refusing_damage(f"The file with the sheet {self.name}"):
            rows = self._sheet.iter_rows(preserve_errors=True) if self._height else ()
            for i, row in islice(enumerate(rows), start, None):
                row = [""] * (self._width - len(row)) + row
                if shown := self._shown.get(i):
                    row = [shown.get(j, cell) for j, cell in enumerate(row)]
                yield row

    def rows(self, start: int, n_rows: int) -> list[Row]:
        return [[_spell(cell).strip() for cell in row] for row in islice(self._stored(start), n_rows)]

    def cut_off(self) -> bool:
        return False

    def grid(self, start: int, sample: list[Row], progress: Progress) -> SheetGrid:
        height = max(0, self._height - start)
        numbers = np.full((self._width, height), np.nan)
        texts = [[pl.Series(dtype=pl.String)] for _ in range(self._width)]
        text_rows = [[NO_ROWS] for _ in range(self._width)]
        stored, n = self._stored(start), 0
        while batch := list(islice(stored, CELLS_A_BATCH // self._width + 1)):
            progress(n / height)
            for j, column in enumerate(zip(*batch, strict=True)):
                if set(map(type, column)) <= {float, int}:
                    numbers[j, n : n + len(batch)] = column
                    continue
                numbers[j, n : n + len(batch)] = [c if type(c) in (float, int) else np.nan for c in column]
                odd = [i for i, cell in enumerate(column) if type(cell) not in (float, int) and cell != ""]
                texts[j].append(pl.Series([_spell(column[i]) for i in odd], dtype=pl.String))
                text_rows[j].append(np.array(odd, dtype=np.int64) + n)
            n += len(batch)
        columns = zip(map(pl.concat, texts), numbers, map(np.concatenate, text_rows), strict=True)
        return SheetGrid([Cells(*parts) for parts in columns], np.arange(start + 1, start + 1 + height))


def _spell(cell: Any) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return cell.value if isinstance(cell, CellError) else str(cell)
