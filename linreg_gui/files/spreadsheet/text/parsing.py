"""Parses blocks of rows on several threads, so that plain numbers are never all held as text."""

import re
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import zip_longest
from typing import Any

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cell_types import Shape, shape_of
from linreg_gui.files.spreadsheet.cells import Block, Row

from .quoting import cells_per_row

# Polars spreads each block over the cores. With a few blocks under way, none waits while one is fetched.
BLOCKS_AT_ONCE = 3
# Beyond its first ten rows, so many cells of a file show which columns are plain numbers.
SAMPLED_CELLS = 2000
# A whole number with more digits than this is a code, which a float would round.
MOST_DIGITS = 15
_CODE = re.compile(f"0[0-9]|[0-9]{{{MOST_DIGITS + 1}}}")
_PLAIN = re.compile(r"[-+]?1*[.,]?1*(?:[eE][-+]?1+)?")


class BlockParser:
    """`marks` has the decimal mark of each plain column. `check_width` may refuse a long row."""

    def __init__(
        self, separator: str, width: int, marks: dict[int, str], check_width: Callable[[int], None]
    ) -> None:
        self._separator, self._width, self._marks, self._check_width = separator, width, marks, check_width
        self._mark = "," if "," in marks.values() and separator != "," else "."

    def parse(self, blocks: Iterable[bytes]) -> Iterator[Block]:
        # Decimals skip being text, which halves the work, until their column shows an odd cell.
        direct = frozenset(j for j, mark in self._marks.items() if mark == self._mark)
        width, under_way = self._width, deque[Future[Block]]()
        with ThreadPoolExecutor(BLOCKS_AT_ONCE) as pool:
            for rows in blocks:
                under_way.append(pool.submit(self._block, rows, width, direct))
                if len(under_way) == BLOCKS_AT_ONCE:
                    yield (block := under_way.popleft().result())
                    width = max(width, max(block.text, default=0) + 1)
                    direct -= block.odd_rows.keys()
            yield from map(Future.result, under_way)

    def _block(self, rows: bytes, width: int, direct: frozenset[int]) -> Block:
        frame = self._frame(rows, width, direct)
        columns = frame.get_columns()
        text = {j: cells for j, cells in enumerate(columns) if j not in self._marks}
        as_text = {str(j): mark for j, mark in self._marks.items() if columns[j].dtype == pl.String}
        plain = _with_numbers(frame, as_text)[:, list(self._marks)]
        numbers = plain.to_numpy(writable=True).T if self._marks else np.empty((0, frame.height))
        odd_rows = {}
        for j, values, is_read in zip(self._marks, numbers, np.isfinite(numbers), strict=True):
            if len(values) - np.count_nonzero(is_read) > columns[j].null_count():
                odd_rows[j] = odd = np.flatnonzero(~is_read & columns[j].is_not_null().to_numpy())
                values[odd], text[j] = np.nan, columns[j].gather(odd).cast(pl.String)
        return Block(numbers, text, odd_rows)

    def _frame(self, rows: bytes, width: int, direct: frozenset[int]) -> pl.DataFrame:
        # Polars takes a point for a decimal mark even when it is told that the comma is.
        if direct and (self._mark == "." or b"." not in rows):
            with suppress(pl.exceptions.ComputeError):
                return read_cells(rows, self._separator, width, direct, decimal_comma=self._mark == ",")
        with suppress(pl.exceptions.ComputeError):
            return read_cells(rows, self._separator, width)
        # A row is longer than any before it.
        width = int(cells_per_row(rows, self._separator).max())
        self._check_width(width)
        return read_cells(rows, self._separator, width)


def read_cells(
    rows: bytes, separator: str, width: int, decimals: Container[int] = (), **settings: Any
) -> pl.DataFrame:
    """Columns of text or of decimals, named by their positions."""
    rows = rows if rows.endswith(b"\n") else rows + b"\n"
    # Polars takes the width from the first row, and takes text that starts `x^` to be compressed.
    first, empty = rows[: rows.find(b"\n")], separator.encode() * (width - 1) + b"\n"
    is_fit = first.count(separator.encode()) == width - 1 and b'"' not in first and not first.startswith(b"x")
    return pl.read_csv(
        (b"" if is_fit else empty) + rows,
        has_header=False,
        separator=separator,
        quote_char='"' if b'"' in rows else None,
        schema={str(j): pl.Float64 if j in decimals else pl.String for j in range(width)},
        **settings,
    )[0 if is_fit else 1 :]


def plain_marks(sample: list[Row]) -> dict[int, str]:
    """The decimal mark of each column that starts with plain numbers, or empty text if they are whole."""
    columns = zip_longest(*sample[: 10 + SAMPLED_CELLS // max(map(len, sample), default=1)])
    marks = (_plain_mark(list(filter(None, cells))) for cells in columns)
    return {j: mark for j, mark in enumerate(marks) if mark is not None}


def _plain_mark(sample: list[str]) -> str | None:
    shapes = [shape for shape in map(shape_of, sample) if not shape.is_missing]
    numbers = [shape for shape in shapes if shape.is_number]
    are_plain = all(_PLAIN.fullmatch(shape.text) for shape in set(numbers))
    return _shared_mark(sample, set(numbers)) if are_plain and 2 * len(numbers) > len(shapes) else None


def _shared_mark(sample: list[str], numbers: set[Shape]) -> str | None:
    if all(shape.digits.isdigit() for shape in numbers):
        return None if any(map(_CODE.match, sample)) else ""
    after_zero = {cell[1] for cell in sample if cell[:2] in ("0.", "0,")}
    proven = ({shape.marks for shape in numbers} | after_zero) - {".,"}
    return proven.pop() if len(proven) == 1 else None


def _with_numbers(frame: pl.DataFrame, marks: dict[str, str]) -> pl.DataFrame:
    """These columns as numbers, with null for each cell that is not written like those at the start."""
    casts = []
    for mark in set(marks.values()):
        text = pl.col(names := [name for name in marks if marks[name] == mark])
        is_padded = any(cell and cell != cell.strip() for row in frame.head(3)[names].rows() for cell in row)
        casts.append(_numbers(text.str.strip_chars(" ") if is_padded else text, mark))
    return frame.with_columns(casts) if casts else frame


def _numbers(text: pl.Expr, mark: str) -> pl.Expr:
    if mark == ",":
        text = pl.when(~text.str.contains(".", literal=True)).then(text.str.replace(",", ".", literal=True))
    elif not mark:
        length = text.str.len_bytes()
        is_code = (text.str.starts_with("0") & (length > 1)) | (length > MOST_DIGITS)
        text = pl.when(~is_code).then(text.cast(pl.Int64, strict=False))
    return text.cast(pl.Float64, strict=False)
