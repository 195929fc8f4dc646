"""A column on its way to having a kind."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cell_types import TO_ONES, WIDE_DIGIT
from linreg_gui.files.spreadsheet.cells import SHORT, Cells, encode
from linreg_gui.files.spreadsheet.receipt import SHOWN, Receipt, quoted
from linreg_gui.source import Choice, ImportNote

# How many cells show what a column may be.
SAMPLE = 40


class FileStyle(NamedTuple):
    """What the other columns prove, for a column that leaves it open."""

    # None for a workbook.
    separator: str | None
    decimal_marks: set[str]
    date_orders: set[str]


@dataclass
class ColumnDraft:
    """Positions are among `cells.text`, which leaves out the cells that are already numbers."""

    name: str
    cells: Cells
    sheet_rows: np.ndarray
    receipt: Receipt

    def setting(self, name: str) -> str | None:
        """What the user chose for this column, or else for the whole file."""
        options = self.receipt.options
        return options.of_column(self.name, name) or getattr(options, name, None)

    def choice(self, label: str, setting: str, value: str | None) -> Choice:
        return Choice(label, setting, value, self.name)

    @property
    def as_labels(self) -> Choice:
        return self.choice("Read as category", "kind", "category")

    @property
    def as_numbers(self) -> Choice:
        return self.choice("Read as numbers", "kind", "number")

    @property
    def n_stored(self) -> int:
        """How many cells came as numbers."""
        return 0 if self.cells.numbers is None else int(np.count_nonzero(~np.isnan(self.cells.numbers)))

    def rows(self, positions: np.ndarray) -> np.ndarray:
        return positions if self.cells.numbers is None else self.cells.text_rows[positions]

    def example(self, position: int | np.integer) -> str:
        """A cell and its place, such as `“1,5” in row 7`."""
        row = self.sheet_rows[self.rows(np.array([position]))[0]]
        return f"{quoted(self.cells.text[int(position)])} in row {row}"

    def note(
        self, code: str, message: str, positions: np.ndarray, *choices: Choice, doubtful: bool = False
    ) -> ImportNote:
        first = np.sort(positions[:SHOWN])
        rows = tuple(self.sheet_rows[self.rows(first)].tolist())
        cells = tuple((self.cells.text[position] or "",) for position in first.tolist())
        return ImportNote(code, f"{self.name}{message}", self.name, rows, cells, choices, doubtful)

    def doubt(self, code: str, message: str, positions: np.ndarray, *choices: Choice) -> str:
        """Record that the column has no single right reading, and give the message."""
        note = self.note(code, message, positions, *choices, doubtful=True)
        self.receipt.add(note)
        return note.message


def first_of_each(*masks: np.ndarray) -> np.ndarray:
    """A few positions from each mask, to show cells that disagree side by side."""
    return np.unique(np.concatenate([np.flatnonzero(mask)[: SHOWN // len(masks)] for mask in masks]))


def shapes_of(text: pl.Series) -> tuple[pl.Series, list[str], np.ndarray]:
    """The text with plain digits, its distinct shapes, and each cell's. A null has the empty shape."""
    # As one string, the digits are replaced ten times as fast.
    joined = (text.fill_null("") if text.has_nulls() else text).str.join("\0").item()
    if joined.count("\0") >= len(text) > 0:
        return shapes_of(text.str.replace_all("\0", " "))
    if not joined.isascii() and re.search(WIDE_DIGIT, joined):
        return shapes_of(text.str.normalize("NFKC"))
    ones = joined.encode().translate(TO_ONES).decode()
    cells = pl.Series(ones.split("\0")) if len(text) <= SHORT else pl.Series([ones]).str.split("\0")[0]
    distinct, codes = encode(cells)
    return text, distinct.to_list(), codes[: len(text)]


def floats(numbers: pl.Series) -> np.ndarray:
    return numbers.cast(pl.Float64, strict=False).to_numpy(writable=True)
