"""A CSV or other text export, parsed a block at a time so that plain numbers are never all held as text."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet import limits
from linreg_gui.files.spreadsheet.cell_types import shape_of
from linreg_gui.files.spreadsheet.cells import NO_ROWS, Cells, Row, SheetGrid
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal

from . import quoting
from .decoding import BLOCK, count, with_line_feeds
from .fixed_width import tabber
from .separator import SAMPLE_BYTES

# Stands in as the separator of a file with one column.
UNIT_SEPARATOR = "\x1f"
_PLAIN = re.compile(r"[-+]?1*[.,]?1*(?:[eE][-+]?1+)?")
csv.field_size_limit(2**31 - 1)


class TextSheet:
    def __init__(self, data: bytes, separator: str) -> None:
        if len(separator.encode()) > 1 or separator in ('"', "\n", "\r"):
            message = f"{separator!r} cannot be the separator. Give one plain character."
            raise Refusal(message, code="unknown_separator")
        if with_tabs := tabber(data[:SAMPLE_BYTES], separator):
            data, separator = with_tabs(with_line_feeds(data)), "\t"
        self._separator = separator or UNIT_SEPARATOR
        last_line = data[data.rfind(b"\n") + 1 :]
        self._ends_in_quote = bool(
            re.search(rb'(?:^|%s)"[^"]+$' % re.escape(self._separator.encode()), last_line)
        )
        self._data = quoting.with_strict_quotes(data, self._separator)
        self._ends_in_quote &= not self._data.endswith(last_line)
        self._most_rows = 1 + count(self._data, b"\n")
        limits.ROWS.check(self._most_rows - 1)

    def rows(self, start: int, n_rows: int) -> list[Row]:
        text = self._data[self._offset(start) : self._offset(start + n_rows)].decode()
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=self._separator)
        rows = [[cell.rstrip() for cell in row] or [""] for row in lines]
        limits.COLUMNS.check(max(map(len, rows), default=0))
        return rows

    def cut_off(self) -> bool:
        if self._data.endswith(b"\n") or self._ends_in_quote:
            return self._ends_in_quote
        start = self._data.rfind(b"\n", 0, max(0, len(self._data) - 50_000)) + 1
        if self._data.count(b'"', start) % 2:
            return False
        lengths, _ = quoting.cells_per_row(self._data[start:], self._separator)
        before = lengths[-20:-1]
        return len(before) > 2 and bool((before == before[0]).all() and lengths[-1] < before[0])

    def grid(self, start: int, sample: list[Row], progress: Progress) -> SheetGrid:
        offset, width = self._offset(start), max(map(len, sample), default=1)
        self._check_width(width)
        sample = sample[: 10 + 2000 // width]
        columns = ([row[j] for row in sample if j < len(row) and row[j]] for j in range(width))
        marks = {j: mark for j, cells in enumerate(columns) if (mark := _plain_mark(cells)) is not None}
        numbers = {j: np.empty(max(0, self._most_rows - start)) for j in marks}
        texts: list[list[pl.Series]] = [[] for _ in range(width)]
        text_rows: dict[int, list[np.ndarray]] = {j: [NO_ROWS] for j in marks}
        n = 0
        for frame, cast in self._frames(offset, width, marks):
            progress(n / self._most_rows)
            texts += [
                [pl.Series(dtype=pl.String).extend_constant(None, n)] for _ in range(len(texts), frame.width)
            ]
            for j, text in enumerate(frame):
                if j not in marks:
                    texts[j].append(text)
                    continue
                values = numbers[j][n : n + frame.height]
                np.concatenate(
                    [part.to_numpy() for part in cast.get(text.name, text).get_chunks()], out=values
                )
                if frame.height - np.count_nonzero(np.isfinite(values)) > text.null_count():
                    odd = np.flatnonzero(~np.isfinite(values) & text.is_not_null().to_numpy())
                    values[odd] = np.nan
                    texts[j].append(text.gather(odd).cast(pl.String))
                    text_rows[j].append(odd + n)
            n += frame.height
        cells = [Cells(pl.concat(parts) if parts else pl.Series(dtype=pl.String)) for parts in texts]
        for j, mark in marks.items():
            written = partial(self._column, offset, j)
            cells[j] = Cells(cells[j].text, numbers[j][:n], np.concatenate(text_rows[j]), mark, written)
        return SheetGrid(cells, np.arange(start + 1, start + 1 + n))

    def _check_width(self, width: int) -> None:
        limits.check_shape(self._most_rows - 1, width)
        limits.PADDING.check((self._most_rows - 1) * width - len(self._data))

    def _column(self, offset: int, j: int) -> pl.Series:
        spans = quoting.whole_rows(self._data, offset, BLOCK)
        frames = (self._parse(span, j + 1, columns=[j], truncate_ragged_lines=True) for span in spans)
        return pl.concat(frame.to_series() for frame in frames)

    def _frames(
        self, offset: int, width: int, marks: dict[int, str]
    ) -> Iterator[tuple[pl.DataFrame, dict[str, pl.Series]]]:
        """Each block's cells, and the numbers in those of its plain columns that came as text."""
        # Decimals skip being text, which halves the work, until a cell turns out not to be one.
        mark = "," if "," in marks.values() and self._separator != "," else "."
        direct = {str(j): pl.Float64 for j in marks if marks[j] == mark}
        for span in quoting.whole_rows(self._data, offset, BLOCK):
            frame = None
            if direct and (mark == "." or self._data.find(b".", *span) < 0):
                with suppress(pl.exceptions.ComputeError):
                    frame = self._parse(span, width, schema_overrides=direct, decimal_comma=mark == ",")
            if frame is None:
                direct = {}
                try:
                    frame = self._parse(span, width)
                except pl.exceptions.ComputeError:
                    # A row is longer than any before it.
                    width = int(quoting.cells_per_row(self._data[slice(*span)], self._separator)[0].max())
                    self._check_width(width)
                    frame = self._parse(span, width)
            as_text = {str(j): mark for j, mark in marks.items() if str(j) not in direct}
            yield frame, _cast(frame, as_text)

    def _parse(self, span: tuple[int, int], width: int, **settings: Any) -> pl.DataFrame:
        limits.COLUMNS.check(width)
        # A line of our own comes first, or polars would take a file that starts `x^` to be compressed.
        quote = '"' if self._separator.isdigit() or self._data.find(b'"', *span) >= 0 else ""
        names = self._separator.join(f"{quote}{j}{quote}" for j in range(width)).encode()
        rows = memoryview(self._data)[slice(*span)]
        text = b"".join([names, b"\n", rows, b"" if rows[-1] == quoting.LINE_END else b"\n"])
        return pl.read_csv(
            text, separator=self._separator, quote_char=quote or None, infer_schema=False, **settings
        )

    def _offset(self, row: int) -> int:
        """Where the row starts, or the end of the data."""
        for start, stop in quoting.whole_rows(self._data, size=1 << 16):
            if row == 0:
                return start
            _, ends = quoting.cells_per_row(self._data[start:stop], self._separator)
            if row <= len(ends):
                return start + int(ends[row - 1])
            row -= len(ends)
        return len(self._data)


def _plain_mark(sample: list[str]) -> str | None:
    """The decimal mark of a column that starts with plain numbers: empty if whole, None if not plain."""
    shapes = list(map(shape_of, sample))
    numbers = [shape for shape in shapes if shape.is_number]
    if 2 * len(numbers) <= len(sample) - sum(shape.is_missing for shape in shapes) or not numbers:
        return None
    if not all(_PLAIN.fullmatch(shape.text) for shape in set(numbers)):
        return None
    proven = {shape.marks for shape in numbers} | {cell[1] for cell in sample if cell[:2] in ("0.", "0,")}
    proven.discard(".,")
    if all(shape.digits.isdigit() for shape in numbers):
        return None if any(re.match("0[0-9]|[0-9]{16}", cell) for cell in sample) else ""
    return proven.pop() if len(proven) == 1 else None


def _cast(frame: pl.DataFrame, marks: dict[str, str]) -> dict[str, pl.Series]:
    """The plain columns as numbers, with null for each cell that is not written like those at the start."""
    casts: list[pl.Expr] = []
    for mark in set(marks.values()):
        text = pl.col(names := [name for name in marks if marks[name] == mark])
        if any(cell and cell != cell.strip() for row in frame.head(3)[names].rows() for cell in row):
            text = text.str.strip_chars(" ")
        if mark == ",":
            text = pl.when(~text.str.contains(".", literal=True)).then(
                text.str.replace(",", ".", literal=True)
            )
        elif not mark:
            is_code = (text.str.starts_with("0") & (text.str.len_bytes() > 1)) | (text.str.len_bytes() > 15)
            text = pl.when(~is_code).then(text.cast(pl.Int64, strict=False))
        casts.append(text.cast(pl.Float64, strict=False))
    return frame.select(casts).to_dict() if casts else {}
