"""The cells of one sheet of a workbook."""

import struct
import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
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
from linreg_gui.files.spreadsheet.cells import Block, ColumnStore, Row, SheetGrid
from linreg_gui.files.spreadsheet.receipt import Receipt
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table

from .as_shown import as_shown
from .markup import Markup

CELLS_A_BATCH = 50_000
_NUMBERS = {float, int}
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

    def __init__(
        self, name: str, n_rows: int, width: int, rows: Callable[[], Iterable[list[Any]]], markup: Markup
    ) -> None:
        """`rows` gives the values, with a short row lacking its first cells."""
        self.name, self.n_rows = name, n_rows
        self._width, self._rows, self._markup = width, rows, markup
        limits.check_shape(self.n_rows, self._width)
        # By column, the rows of the latest grid that hold text.
        self._text_rows: list[np.ndarray] = []

    def rows(self, start: int, n_rows: int) -> list[Row]:
        rows = list(islice(self._cells(start), n_rows))
        for j, percents in self._markup.percents.items():
            for i in percents[bisect_left(percents, start) : bisect_left(percents, start + len(rows))]:
                if j < self._width and type(cell := rows[i - start][j]) in _NUMBERS:
                    rows[i - start][j] = f"{100 * cell:.15g}%"
        return [[_spell(cell).strip() for cell in row] for row in rows]

    def cut_off(self) -> bool:
        return False

    def grid(self, start: int, sample: list[Row], progress: Progress) -> SheetGrid:
        height = max(0, self.n_rows - start)
        store, cells = ColumnStore(self._width, range(self._width), height), self._cells(start)
        while batch := list(islice(cells, CELLS_A_BATCH // self._width + 1)):
            progress(store.n_rows / height)
            store.add(self._block(batch, start + store.n_rows))
        grid = SheetGrid(store.columns(), np.arange(start + 1, start + 1 + store.n_rows))
        self._text_rows = [column.text_rows + start for column in grid.columns]
        return grid

    def as_shown(self, table: Table, positions: Sequence[int], receipt: Receipt) -> Table:
        return as_shown(table, positions, self._markup, self._text_rows, receipt)

    def _block(self, rows: list[list[Any]], top: int) -> Block:
        block = Block(np.empty((self._width, len(rows))), {}, {})
        for j, column in enumerate(zip(*rows, strict=True)):
            if not _NUMBERS.issuperset(map(type, column)):
                column, text = self._apart(j, column, top)
                block.text[j] = pl.Series(list(text.values()), dtype=pl.String)
                block.odd_rows[j] = np.fromiter(text, np.int64)
            block.numbers[j] = column
        return block

    def _apart(self, j: int, cells: Sequence[Any], top: int) -> tuple[Any, dict[int, str]]:
        """The numbers, with durations as hours, and the other cells as text by their positions."""
        numbers, text = [np.nan] * len(cells), {}
        for i, cell in enumerate(cells):
            if type(cell) in _NUMBERS:
                numbers[i] = cell
            elif type(cell) is timedelta:
                numbers[i], self._markup.durations[j][top + i] = cell / _HOUR, cell
            elif cell != "":
                text[i] = _spell(cell)
        return numbers, text

    def _cells(self, start: int) -> Iterator[list[Any]]:
        """Each row, with zero-padded codes as text, and with nothing for a formula that has no result."""
        markup = self._markup
        blanks = {j: dict.fromkeys(at, "") for j, at in markup.uncalculated.items() if j < self._width}
        replaced: list[tuple[int, dict[int, Any]]] = [*markup.durations.items(), *blanks.items()]
        with refusing_damage(f"The file with the sheet {self.name}"):
            rows = self._rows() if self.n_rows else ()
            for i, row in islice(enumerate(rows), start, None):
                row = [""] * (self._width - len(row)) + row
                for j, n_digits in markup.padded.items():
                    if i in n_digits and row[j : j + 1] not in ([], [""]):
                        row[j] = _spell(row[j]).zfill(n_digits[i])
                for j, cells in replaced:
                    row[j] = cells.get(i, row[j])
                yield row


def _spell(cell: Any) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float | timedelta):
        return repr(cell if isinstance(cell, float) else cell / _HOUR).removesuffix(".0")
    return cell.value if isinstance(cell, CellError) else str(cell)
