"""Cells before they have a kind, and the sheet that supplies them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl

from linreg_gui.model.progress import Progress
from linreg_gui.source import Choice, ImportNote

from .receipt import SHOWN

Row = list[str]
NO_ROWS = np.empty(0, dtype=np.int64)
FILLED = r"\S"
SHORT = 1_000
# Work on so many rows at a time stays in the processor's cache, and takes little memory.
CACHED_ROWS = 1 << 17
# Rows are judged, and shown, by this many of their first cells.
WIDEST = 80


@dataclass(frozen=True)
class Cells:
    """One column as text, or as numbers with text kept only for the cells that are not plain numbers."""

    text: pl.Series
    numbers: np.ndarray | None = None
    # Where each of `text` belongs among `numbers`.
    text_rows: np.ndarray = field(default_factory=lambda: NO_ROWS)
    # The decimal mark that the numbers were written with, if they showed one.
    mark: str = ""
    # Fetches the whole column as it was written. Workbooks store numbers as numbers, and have no such text.
    written: Callable[[], pl.Series] | None = None

    @classmethod
    def empty(cls, size: int) -> Cells:
        return cls(pl.Series(dtype=pl.String), np.broadcast_to(np.nan, size))

    def __len__(self) -> int:
        return len(self.text if self.numbers is None else self.numbers)

    def take(self, rows: np.ndarray) -> Cells:
        """The cells at the given ascending positions."""
        if len(rows) == len(self):
            return self
        unbroken = len(rows) > 0 and rows[-1] - rows[0] == len(rows) - 1
        which = slice(int(rows[0]), int(rows[-1]) + 1) if unbroken else rows
        if self.numbers is None:
            return Cells(self.text[which])
        places = np.searchsorted(rows, self.text_rows)
        kept = np.flatnonzero(np.searchsorted(rows, self.text_rows, side="right") > places)
        written = self.written
        return replace(
            self,
            text=self.text[kept] if len(kept) < len(self.text) else self.text,
            numbers=self.numbers[which],
            text_rows=places[kept],
            written=written and (lambda: written()[which]),
        )

    def spelt(self) -> pl.Series:
        """Every cell as text, with numbers in their shortest spelling."""
        if self.numbers is None:
            return self.text
        text = pl.Series(self.numbers, nan_to_null=True).cast(pl.String).str.strip_suffix(".0")
        if self.mark == ",":
            text = text.str.replace(".", ",", literal=True)
        return text.scatter(self.text_rows, self.text) if len(self.text) else text

    def as_text(self) -> Cells:
        return Cells(self.written() if self.written else self.spelt())

    def shown(self, rows: np.ndarray) -> Row:
        """A few cells, at ascending positions, as trimmed Python text."""
        if self.numbers is None:
            return [(cell or "").strip() for cell in self.text[rows].to_list()]
        spelt = [repr(x).removesuffix(".0") if x == x else "" for x in self.numbers[rows].tolist()]
        cells = [cell.replace(".", self.mark or ".") for cell in spelt]
        places = np.searchsorted(self.text_rows, rows)
        for i in np.flatnonzero(np.searchsorted(self.text_rows, rows, side="right") > places):
            cells[i] = self.text[int(places[i])].strip()
        return cells

    def holds(self, pattern: str) -> np.ndarray:
        """Which cells are plain numbers, or text in which the pattern is found."""
        if self.numbers is None:
            return matches(self.text, pattern)
        found = ~np.isnan(self.numbers)
        found[self.text_rows] = matches(self.text, pattern)
        return found


@dataclass(frozen=True)
class SheetGrid:
    """Columns of cells, with the sheet row number of each row."""

    columns: Sequence[Cells]
    sheet_rows: np.ndarray

    def __len__(self) -> int:
        return len(self.sheet_rows)

    def take(self, rows: np.ndarray) -> SheetGrid:
        if len(rows) == len(self):
            return self
        return SheetGrid([cells.take(rows) for cells in self.columns], self.sheet_rows[rows])

    def without(self, rows: np.ndarray) -> SheetGrid:
        return self.take(np.delete(np.arange(len(self)), rows)) if len(rows) else self

    def rows(self, positions: np.ndarray) -> list[Row]:
        columns = self.columns[:WIDEST] if len(positions) else ()
        return [list(row) for row in zip(*(cells.shown(positions) for cells in columns), strict=True)]

    def lacking(self, pattern: str, columns: Iterable[int], among: np.ndarray | None = None) -> np.ndarray:
        """Those of the rows in which none of the columns holds a number or the pattern."""
        for j in sorted(columns, key=lambda j: self.columns[j].numbers is None):
            if among is None:
                among = np.flatnonzero(~self.columns[j].holds(pattern))
            elif len(among):
                among = among[~self.columns[j].take(among).holds(pattern)]
        return np.arange(len(self)) if among is None else among

    def note(self, code: str, message: str, positions: np.ndarray, *choices: Choice) -> ImportNote:
        """A note that shows the given rows."""
        first = positions[:SHOWN]
        cells = tuple(map(tuple, self.rows(first)))
        return ImportNote(code, message, None, tuple(self.sheet_rows[first].tolist()), cells, choices)


class Sheet(Protocol):
    """A text file or one sheet of a workbook. Rows are counted from 0."""

    def rows(self, start: int, n_rows: int) -> list[Row]:
        """A few rows of trimmed text, each as long as it was written."""

    def grid(self, start: int, sample: list[Row], progress: Progress) -> SheetGrid:
        """Every row from `start` on. `sample` holds the first few of them."""

    def cut_off(self) -> bool:
        """Whether the last row stops short, as if the file had been cut."""


class Block(NamedTuple):
    # A row for each of the columns that are kept as numbers.
    numbers: np.ndarray
    # By column: the cells of such a column that are not numbers, and all the cells of any other.
    text: dict[int, pl.Series]
    # By column, the rows within the block of those that are not numbers.
    odd_rows: dict[int, np.ndarray]


class ColumnStore:
    """Gathers a sheet's rows, which come a block at a time, into columns."""

    def __init__(self, width: int, numeric: Sequence[int], most_rows: int) -> None:
        self.n_rows = 0
        self._numbers = np.empty((len(numeric), most_rows))
        self._odd_rows = {j: [NO_ROWS] for j in numeric}
        self._text = {j: list[pl.Series]() for j in range(width)}

    def add(self, block: Block) -> None:
        start, self.n_rows = self.n_rows, self.n_rows + block.numbers.shape[1]
        self._numbers[:, start : self.n_rows] = block.numbers
        for j, rows in block.odd_rows.items():
            self._odd_rows[j].append(rows + start)
        for j in block.text.keys() - self._text.keys():
            # A row was longer than any before it.
            self._text[j] = [_nulls(start)]
        for j, parts in self._text.items():
            if j in block.text or j not in self._odd_rows:
                parts.append(block.text[j] if j in block.text else _nulls(self.n_rows - start))

    def columns(self) -> list[Cells]:
        cells = [Cells(pl.concat(self._text[j] or [_nulls(0)])) for j in range(len(self._text))]
        for (j, odd_rows), numbers in zip(self._odd_rows.items(), self._numbers, strict=True):
            cells[j] = Cells(cells[j].text, numbers[: self.n_rows], np.concatenate(odd_rows))
        return cells


def _nulls(size: int) -> pl.Series:
    return pl.Series(dtype=pl.String).clear(size)


def matches(text: pl.Series, pattern: str) -> np.ndarray:
    if not len(text):
        return np.empty(0, dtype=bool)
    # Polars compiles the pattern anew on every call, which a short column does not repay.
    if len(text) <= SHORT // 4 and "\\p{" not in pattern.lower():
        search = re.compile(pattern).search
        return np.array([cell is not None and bool(search(cell)) for cell in text.to_list()], dtype=bool)
    return text.str.contains(pattern).fill_null(False).to_numpy(writable=True)


def encode(text: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """The distinct texts in code point order, and each cell's position among them, with -1 for null."""
    if len(text) <= SHORT:
        cells = text.to_list()
        distinct = sorted(set(cells) - {None})
        position = {None: -1} | {level: i for i, level in enumerate(distinct)}
        return pl.Series(distinct, dtype=pl.String), np.fromiter(
            map(position.get, cells), np.int32, len(cells)
        )
    if not text.has_nulls() and all((part[1:] > part[:-1]).all() for part in (text[:SHORT], text)):
        return text, np.arange(len(text), dtype=np.int32)
    return _hashed(text)


def _hashed(text: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """One cell stands in for all that have its hash, so only those and the few that differ are sorted."""
    parts = [slice(start, start + CACHED_ROWS) for start in range(0, len(text), CACHED_ROWS)]
    codes, table = np.empty(len(text), np.int32), np.full(1 << min(20, len(text).bit_length()), -1, np.int32)
    for part in parts:
        codes[part] = slots = text[part].hash().to_numpy().view(np.int64) & (len(table) - 1)
        table[slots] = np.arange(*part.indices(len(text)), dtype=np.int32)
    used = np.flatnonzero(table >= 0)
    stand_ins, table[used], differing = text.gather(table[used]), np.arange(len(used)), []
    for part in parts:
        codes[part] = table.take(codes[part])
        differs = stand_ins.gather(codes[part].view(np.uint32)).ne_missing(text[part])
        differing.append(differs.arg_true().to_numpy() + part.start)
    rows = np.concatenate(differing)
    codes[rows] = len(used) + np.arange(len(rows))
    levels, ranks = _ranked(pl.concat([stand_ins, text.gather(rows)]))
    for part in parts:
        codes[part] = ranks.take(codes[part])
    return levels, codes


def _ranked(text: pl.Series) -> tuple[pl.Series, np.ndarray]:
    # Polars sorts long text by two keys twice as fast as by one.
    order, ordered = text.to_frame("text").with_row_index("row").sort("text", "row")[text.null_count() :]
    is_new = ordered.ne_missing(ordered.shift())
    codes = np.full(len(text), -1, dtype=np.int32)
    codes[order.to_numpy()] = np.cumsum(is_new.to_numpy(), dtype=np.int32) - 1
    return ordered.filter(is_new), codes


def spread(per_level: np.ndarray, codes: np.ndarray, null: object) -> np.ndarray:
    """Each cell's value, from that of each distinct text."""
    return np.append(per_level, np.array(null, dtype=per_level.dtype)).take(codes)
