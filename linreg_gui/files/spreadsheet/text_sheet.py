"""A CSV or other text export, parsed a block at a time so that plain numbers are never all held as text."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from ...model.progress import Progress
from ...model.refusal import Refusal
from . import limits, quoting
from .cells import NO_ROWS, Cells, Grid, Row
from .decoding import BLOCK
from .separator import needs_wide_gaps
from .spelling import is_number

# Stands in as the separator of a file with one column.
UNIT_SEPARATOR = "\x1f"
_WHOLE = re.compile(r"-?(?:0|[1-9][0-9]{0,14})")
_DECIMAL = {mark: re.compile(rf"[-+]?[0-9]*[{mark}]?[0-9]*(?:[eE][-+]?[0-9]+)?") for mark in ".,"}
_COULD_BE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")


class TextSheet:
    def __init__(self, data: bytes, separator: str) -> None:
        if len(separator.encode()) > 1 or separator in ('"', "\n", "\r"):
            message = f"{separator!r} cannot be the separator. Give one plain character."
            raise Refusal(message, code="unknown_separator")
        if separator == " ":
            data, separator = quoting.gaps_to_tabs(data, needs_wide_gaps(data)), "\t"
        self._separator = separator or UNIT_SEPARATOR
        last_line = data[data.rfind(b"\n") + 1 :]
        self._ends_in_quote = bool(re.search(rb'(?:^|%s)"[^"]+$' % re.escape(separator.encode()), last_line))
        self._data = quoting.with_strict_quotes(data, self._separator)
        self._ends_in_quote &= not self._data.endswith(last_line)
        text = np.frombuffer(self._data, np.uint8)
        self._most_rows = 1 + sum(
            int(np.count_nonzero(text[i : i + BLOCK] == quoting.LINE_END)) for i in range(0, len(text), BLOCK)
        )
        limits.ROWS.check(self._most_rows - 1)

    def rows(self, start: int, count: int) -> list[Row]:
        text = self._data[self._offset(start) : self._offset(start + count)]
        if not text:
            return []
        lengths, _ = quoting.cells_per_row(text, self._separator)
        frame = self._parse(text, int(lengths.max()))
        return [[(c or "").strip() for c in row[:n]] for row, n in zip(frame.rows(), lengths, strict=False)]

    def cut_off(self) -> bool:
        if self._data.endswith(b"\n") or self._ends_in_quote:
            return self._ends_in_quote
        start = self._data.rfind(b"\n", 0, max(0, len(self._data) - 50_000)) + 1
        if self._data.count(b'"', start) % 2:
            return False
        lengths, _ = quoting.cells_per_row(self._data[start:], self._separator)
        before = lengths[-20:-1]
        return len(before) > 2 and bool((before == before[0]).all() and lengths[-1] < before[0])

    def grid(self, start: int, sample: list[Row], progress: Progress) -> Grid:
        offset, width = self._offset(start), max(map(len, sample), default=1)
        limits.check_shape(self._most_rows - 1, width)
        columns = ([row[j] for row in sample if j < len(row) and row[j]] for j in range(width))
        marks = {j: mark for j, cells in enumerate(columns) if (mark := _plain_mark(cells)) is not None}
        numbers = {j: np.empty(max(0, self._most_rows - start)) for j in marks}
        texts: list[list[pl.Series]] = [[] for _ in range(width)]
        text_rows: dict[int, list[np.ndarray]] = {j: [NO_ROWS] for j in marks}
        n = 0
        for block, frame in self._frames(offset, width):
            progress(n / self._most_rows)
            texts += [[_nulls(n)] for _ in range(frame.width - len(texts))]
            cast = _cast(frame, marks, padded=b" " in block)
            for j, text in enumerate(frame):
                if j not in marks:
                    texts[j].append(text)
                    continue
                values = numbers[j][n : n + frame.height]
                values[:] = cast[text.name].to_numpy()
                if frame.height - np.count_nonzero(np.isfinite(values)) > text.null_count():
                    odd = np.flatnonzero(~np.isfinite(values) & text.is_not_null().to_numpy())
                    values[odd] = np.nan
                    texts[j].append(text.gather(odd))
                    text_rows[j].append(odd + n)
            n += frame.height
        cells = [Cells(pl.concat(parts) if parts else _nulls(0)) for parts in texts]
        for j, mark in marks.items():
            written = partial(self._column, offset, j)
            cells[j] = Cells(cells[j].text, numbers[j][:n], np.concatenate(text_rows[j]), mark, written)
        return Grid(cells, np.arange(start + 1, start + 1 + n))

    def _column(self, offset: int, j: int) -> pl.Series:
        spans = quoting.whole_rows(self._data, offset)
        return pl.concat(self._parse(self._data[a:b], j + 1, only_last=True).to_series() for a, b in spans)

    def _frames(self, offset: int, width: int) -> Iterator[tuple[bytes, pl.DataFrame]]:
        for start, stop in quoting.whole_rows(self._data, offset):
            block = self._data[start:stop]
            try:
                frame = self._parse(block, width)
            except pl.exceptions.ComputeError:
                # A row is longer than any before it.
                width = int(quoting.cells_per_row(block, self._separator)[0].max())
                limits.check_shape(self._most_rows - 1, width)
                frame = self._parse(block, width)
            yield block, frame

    def _parse(self, rows: bytes, width: int, only_last: bool = False) -> pl.DataFrame:
        limits.COLUMNS.check(width)
        # A line of our own comes first, or polars would take a file that starts `x^` to be compressed.
        names = self._separator.join(f'"{j}"' for j in range(width)).encode()
        return pl.read_csv(
            b"".join([names, b"\n", rows, b"" if rows.endswith(b"\n") else b"\n"]),
            separator=self._separator,
            infer_schema=False,
            columns=[width - 1] if only_last else None,
            truncate_ragged_lines=only_last,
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


def _nulls(n: int) -> pl.Series:
    return pl.Series(dtype=pl.String).extend_constant(None, n)


def _plain_mark(sample: list[str]) -> str | None:
    """The decimal mark of a column that starts with plain numbers: empty if whole, None if not plain."""
    numbers = [cell for cell in sample if is_number(cell)]
    if 2 * len(numbers) <= len(sample):
        return None
    if all(map(_WHOLE.fullmatch, numbers)):
        return ""
    for mark, plain in _DECIMAL.items():
        proven = any(mark in cell and not _COULD_BE_THOUSANDS.fullmatch(cell) for cell in numbers)
        if proven and all(map(plain.fullmatch, numbers)):
            return mark
    return None


def _cast(frame: pl.DataFrame, marks: dict[int, str], padded: bool) -> pl.DataFrame:
    """The plain columns as numbers, with null for each cell that is not written like those at the start."""
    casts: list[pl.Expr] = []
    for mark in set(marks.values()):
        text = pl.col([str(j) for j in marks if marks[j] == mark])
        text = text.str.strip_chars(" ") if padded else text
        if mark == ",":
            pointed = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
            casts.append(pl.when(~text.str.contains(".", literal=True)).then(pointed))
        elif mark == ".":
            casts.append(text.cast(pl.Float64, strict=False))
        else:
            is_code = (text.str.starts_with("0") & (text != "0")) | (text.str.len_bytes() > 15)
            casts.append(pl.when(~is_code).then(text.cast(pl.Int64, strict=False).cast(pl.Float64)))
    return frame.select(casts)
