"""The cells of one sheet of a workbook."""

import struct
import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import numpy as np
import polars as pl
from python_calamine import CalamineError, CellError

from linreg_gui.files.spreadsheet import limits
from linreg_gui.files.spreadsheet.cells import NO_ROWS, Cells, Row, SheetGrid
from linreg_gui.files.spreadsheet.receipt import Receipt
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table

from .as_shown import Stored, as_shown
from .markup import PERCENT, Markup

CELLS_A_BATCH = 50_000
_HOUR = timedelta(hours=1)
_DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, ExpatError, ParseError, struct.error),
    *(EOFError, OSError, RuntimeError, ValueError, LookupError, OverflowError),
)


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in the Rust reader arrives as an exception that cannot be imported.
        panicked = type(error).__name__ == "PanicException"
        if isinstance(error, Refusal) or not (panicked or isinstance(error, _DAMAGE)):
            raise
        if "password" in str(error).lower():
            message = f"{name} is protected by a password. Save a copy without one and open that."
            raise Refusal(message, code="locked_file") from error
        message = f"{name} is not a whole workbook: it is cut off, damaged or another kind of file."
        raise Refusal(message, code="damaged_file") from error


class WorkbookSheet:
    """Its grid holds numbers as they are stored. `as_shown` finishes the table that is made from that."""

    def __init__(self, name: str, sheet: Any, markup: Markup) -> None:
        self.name = name
        self._sheet, self._markup = sheet, markup
        last_row, last_column = sheet.end or (-1, -1)
        self._height: int = last_row + 1
        self._width: int = last_column + 1
        limits.check_shape(self._height, self._width)
        self._stored: dict[int, Stored] = {}

    def rows(self, start: int, n_rows: int) -> list[Row]:
        rows = list(islice(self._cells(start), n_rows))
        for (j, meaning), formatted in self._markup.formatted.items():
            first, end = bisect_left(formatted, start), bisect_left(formatted, start + len(rows))
            for i in formatted[first:end] if meaning == PERCENT and j < self._width else ():
                if type(cell := rows[i - start][j]) in (float, int):
                    rows[i - start][j] = f"{100 * cell:.15g}%"
        return [[_spell(cell).strip() for cell in row] for row in rows]

    def cut_off(self) -> bool:
        return False

    def grid(self, start: int, sample: list[Row], progress: Progress) -> SheetGrid:
        height = max(0, self._height - start)
        numbers = np.full((self._width, height), np.nan)
        texts = [[pl.Series(dtype=pl.String)] for _ in range(self._width)]
        text_rows = [[NO_ROWS] for _ in range(self._width)]
        durations: list[list[int]] = [[] for _ in range(self._width)]
        cells, n = self._cells(start), 0
        while batch := list(islice(cells, CELLS_A_BATCH // self._width + 1)):
            progress(n / height)
            for j, column in enumerate(zip(*batch, strict=True)):
                types = set(map(type, column))
                if timedelta in types:
                    durations[j] += [start + n + i for i, c in enumerate(column) if type(c) is timedelta]
                    column = tuple(c / _HOUR if type(c) is timedelta else c for c in column)
                if types <= {float, int}:
                    numbers[j, n : n + len(batch)] = column
                    continue
                numbers[j, n : n + len(batch)] = [c if type(c) in (float, int) else np.nan for c in column]
                odd = [i for i, cell in enumerate(column) if type(cell) not in (float, int) and cell != ""]
                texts[j].append(pl.Series([_spell(column[i]) for i in odd], dtype=pl.String))
                text_rows[j].append(np.array(odd, dtype=np.int64) + n)
            n += len(batch)
        columns = zip(map(pl.concat, texts), numbers, map(np.concatenate, text_rows), strict=True)
        grid = SheetGrid([Cells(*parts) for parts in columns], np.arange(start + 1, start + 1 + height))
        self._stored = {
            j: Stored(column.text_rows + start, np.array(durations[j]))
            for j, column in enumerate(grid.columns)
        }
        return grid

    def as_shown(self, table: Table, positions: Sequence[int], receipt: Receipt) -> Table:
        return as_shown(table, positions, self._markup, self._stored, receipt)

    def _cells(self, start: int) -> Iterator[list[Any]]:
        """Each row, with zero-padded codes as text, and with nothing for a formula that has no result."""
        markup = self._markup
        codes = [(j, len(zeros), set(at)) for (j, zeros), at in markup.formatted.items() if zeros != PERCENT]
        blanks = {j: dict.fromkeys(at, "") for j, at in markup.uncalculated.items() if j < self._width}
        replaced: list[tuple[int, dict[int, Any]]] = [*markup.durations.items(), *blanks.items()]
        with refusing_damage(f"The file with the sheet {self.name}"):
            rows = self._sheet.iter_rows(preserve_errors=True) if self._height else ()
            for i, row in islice(enumerate(rows), start, None):
                row = [""] * (self._width - len(row)) + row
                for j, width, padded in codes:
                    if i in padded and j < self._width and row[j] != "":
                        row[j] = _spell(row[j]).zfill(width)
                for j, cells in replaced:
                    row[j] = cells.get(i, row[j])
                yield row


def _spell(cell: Any) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float | timedelta):
        return repr(cell if isinstance(cell, float) else cell / _HOUR).removesuffix(".0")
    return cell.value if isinstance(cell, CellError) else str(cell)
