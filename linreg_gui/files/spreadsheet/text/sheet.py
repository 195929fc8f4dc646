"""A CSV or other text export as a sheet. Each use runs through the text afresh, a block at a time."""

import csv
import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from threading import Lock

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet import limits
from linreg_gui.files.spreadsheet.cells import ColumnStore, Row, SheetGrid
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal

from . import quoting
from .decoding import Text, with_line_feeds
from .fixed_width import tabber
from .parsing import BlockParser, plain_marks, read_cells
from .separator import SAMPLE_BYTES, split_stated

# Stands in as the separator of a file with one column.
UNIT_SEPARATOR = "\x1f"
# The bytes that are parsed at a time. Each column adds a fixed cost, so wide files take more.
BLOCK = 1 << 22
csv.field_size_limit(2**31 - 1)


class TextSheet:
    def __init__(self, text: Text | bytes, separator: str) -> None:
        if len(separator.encode()) > 1 or separator in ('"', "\n", "\r"):
            message = f"{separator!r} cannot be the separator. Give one plain character."
            raise Refusal(message, code="unknown_separator")
        self._text = text if isinstance(text, Text) else Text(text)
        limits.ROWS.check(self._text.n_line_ends)
        self._with_tabs = tabber(with_line_feeds(head_of(self._text)[1]), separator)
        self._separator = "\t" if self._with_tabs else separator or UNIT_SEPARATOR
        # Known once the text has been run through: its last line as written, and its last rows as parsed.
        self._last_line = b""
        self._ending: bytes | None = None

    def rows(self, start: int, n_rows: int) -> list[Row]:
        blocks = (io.StringIO(rows.decode()) for rows in self._blocks(start, SAMPLE_BYTES))
        cells = islice(csv.reader(chain.from_iterable(blocks), delimiter=self._separator), n_rows)
        rows = [[cell.rstrip() for cell in row] or [""] for row in cells]
        limits.COLUMNS.check(max(map(len, rows), default=0))
        return rows

    def cut_off(self) -> bool:
        if self._ending is None:
            deque(self._blocks(0, BLOCK), 0)
        ending = self._ending or b"\n"
        was_repaired = not ending.endswith(self._last_line)
        if was_repaired and quoting.ends_in_open_quote(self._last_line, self._separator):
            return True
        ending = ending if len(ending) < SAMPLE_BYTES else ending.partition(b"\n")[2]
        if ending.endswith(b"\n") or ending.count(b'"') % 2:
            return False
        *before, last = quoting.cells_per_row(ending, self._separator)[-20:].tolist()
        return len(before) > 2 and len(set(before)) == 1 and last < before[0]

    def grid(self, start: int, sample: list[Row], progress: Progress) -> SheetGrid:
        width = max(map(len, sample), default=1)
        self._check_width(width)
        marks, blocks = plain_marks(sample), partial(self._blocks, start, BLOCK * min(1 + width // 100, 4))
        most_rows = max(1, self._text.n_line_ends + 1 - start)
        store = ColumnStore(width, list(marks), most_rows)
        for block in BlockParser(self._separator, width, marks, self._check_width).parse(blocks()):
            progress(store.n_rows / most_rows)
            store.add(block)
        columns, written = store.columns(), _Written(blocks, self._separator, list(marks))
        for j, mark in marks.items():
            columns[j] = replace(columns[j], mark=mark, written=partial(written.column, j))
        return SheetGrid(columns, np.arange(start + 1, start + 1 + store.n_rows))

    def _check_width(self, width: int) -> None:
        limits.check_shape(self._text.n_line_ends, width)
        limits.PADDING.check(self._text.n_line_ends * width - self._text.size)

    def _blocks(self, start: int, size: int) -> Iterator[bytes]:
        """Whole rows, in strict quotes, from the given one on."""
        ending = b""
        for rows in quoting.whole_rows(self._lines(size), self._separator):
            ending = (ending + rows[-SAMPLE_BYTES:])[-SAMPLE_BYTES:]
            if start and rows:
                ends = quoting.row_ends(rows)[:start]
                start -= len(ends)
                rows = b"" if start else rows[ends[-1] :]
            if rows:
                yield rows
        self._ending = ending

    def _lines(self, size: int) -> Iterable[bytes]:
        lines = b""
        for i, lines in enumerate(self._text.blocks(size)):
            lines = lines if i else split_stated(lines)[1]
            lines = self._with_tabs(with_line_feeds(lines)) if self._with_tabs else lines
            yield lines
        self._last_line = lines[-SAMPLE_BYTES:].rpartition(b"\n")[2]


def head_of(text: Text) -> tuple[str | None, bytes]:
    """The separator that the first line states, if it does, and the first lines after that."""
    return split_stated(next(text.blocks(SAMPLE_BYTES), b""))


class _Written:
    """The text of plain columns, for the few that turn out to need it. Each fetch parses the file again."""

    def __init__(self, blocks: Callable[[], Iterable[bytes]], separator: str, plain: list[int]) -> None:
        self._blocks, self._separator, self._plain = blocks, separator, plain
        self._fetched: dict[int, pl.Series] = {}
        self._lock = Lock()

    def column(self, j: int) -> pl.Series:
        with self._lock:
            if j not in self._fetched:
                # If a third is wanted, many may be.
                wanted = [j] if len(self._fetched) < 2 else self._plain
                read = partial(read_cells, columns=wanted, truncate_ragged_lines=True)
                frames = [read(rows, self._separator, wanted[-1] + 1) for rows in self._blocks()]
                self._fetched |= zip(wanted, pl.concat(frames), strict=True)
            return self._fetched[j]
