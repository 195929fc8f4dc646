"""Cells copied from a spreadsheet, laid over the table from the current cell."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence
from itertools import islice

from linreg_gui.document import Document
from linreg_gui.gui.widgets.typed_input import read_entry
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column
from linreg_gui.model.wording import counted

Block = list[list[str]]
_MOST_CELLS = 2_000


def read_block(text: str) -> Block:
    """No more lines than it takes to know that there are too many."""
    lines = csv.reader(io.StringIO(text, newline=""), delimiter="\t")
    try:
        return [line or [""] for line in islice(lines, _MOST_CELLS + 1)] if text.strip() else []
    except csv.Error:
        return []


def belongs_under(block: Block, columns: Sequence[Column]) -> bool:
    """Whether these are cells for the columns, rather than a table of their own that starts with names."""
    if len(block) < 2 or len(block[0]) > len(columns):
        return len(block) == 1
    try:
        first = [(read_entry(text, c), c) for text, c in zip(block[0], columns, strict=False) if text]
    except Refusal:
        return False
    return any(not column.is_category or value in column.levels for value, column in first)


def with_block(document: Document, block: Block, rows: Sequence[int], names: Sequence[str]) -> Document:
    """`rows` and `names` run down and across from the current cell."""
    if sum(map(len, block)) > _MOST_CELLS:
        raise Refusal(f"Paste up to {_MOST_CELLS:,} cells, or use Edit > Paste cells as new data.")
    width = max(map(len, block))
    for needed, room, noun in ((len(block), len(rows), "row"), (width, len(names), "column")):
        if needed > room:
            raise Refusal(
                f"The copied cells need {counted(needed, noun)}, but the table ends after {room:,}."
            )
    for row, line in zip(rows, block, strict=False):
        for name, text in zip(names, line, strict=False):
            document = with_entry(document, row, name, text)
    return document


def with_entry(document: Document, row: int, name: str, text: str) -> Document:
    column = document.table[name]
    held = column.text(row)
    return document if text == held else document.with_cell(row, name, read_entry(text, column, held))
