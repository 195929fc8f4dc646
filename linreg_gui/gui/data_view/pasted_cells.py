"""Cells copied from a spreadsheet, laid over the table from the current cell."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, repeat

from linreg_gui.document import Document
from linreg_gui.files.spreadsheet.typed_cell import column_for
from linreg_gui.gui.widgets.typed_input import read_entries, read_entry
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column
from linreg_gui.model.wording import counted

Block = list[list[str]]
# A project lists each edited cell, and must stay small enough to open.
_MOST_CELLS = 100_000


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
        pairs = [
            (text, column_for([text], c) if c.n_missing == len(c.values) else c)
            for text, c in zip(block[0], columns, strict=False)
            if text
        ]
        first = [(read_entry(text, column), column) for text, column in pairs]
    except Refusal:
        return False
    return any(not column.is_category or value in column.levels for value, column in first)


def with_block(document: Document, block: Block, rows: Sequence[int], names: Sequence[str]) -> Document:
    """`rows` and `names` run down and across from the current cell. Rows added by hand go on as needed."""
    if sum(map(len, block)) + len(document.edits) > _MOST_CELLS:
        raise Refusal(
            f"Up to {_MOST_CELLS:,} cells can be changed. For more, use Edit > Paste cells as new data."
        )
    width, n_rows = max(map(len, block)), document.table.n_rows
    if document.added_rows:
        rows = [*rows, *range(n_rows, n_rows + len(block) - len(rows))]
    for needed, room, noun in ((len(block), len(rows), "row"), (width, len(names), "column")):
        if needed > room:
            raise Refusal(
                f"The copied cells need {counted(needed, noun)}, but the table ends after {room:,}."
            )
    for j, name in enumerate(names[:width]):
        cells = {row: line[j] for row, line in zip(rows, block, strict=False) if j < len(line)}
        document = with_entries(document, name, cells)
    return document


def with_entries(document: Document, name: str, texts: dict[int, str]) -> Document:
    """Texts by row. A row past the end is added, and the first entries of a new table set a column's kind."""
    if (lacking := max(texts) + 1 - document.table.n_rows) > 0:
        document = document.with_added_row(lacking)
    shown, column = document.table[name], document.editable(name)
    entries = {row: (text, held) for row, text in texts.items() if text != (held := shown.text(row))}
    if document.is_typed and column.n_missing == len(column.values):
        column = column_for(texts.values(), column)
        document = document.with_unshaped(document.unshaped.with_columns([column]))
    values = read_entries(list(entries.values()), replace(column, name=name))
    return document.with_cells(zip(entries, repeat(name), values)) if entries else document
