"""Tables on the clipboard, as HTML for Word and Excel and as tab-separated text for everything else."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMimeData, QStringListModel
from PySide6.QtWidgets import QTableView

from linreg_gui.files.export.csv_out import as_inert
from linreg_gui.gui.correlations.grid import CorrelationGrid
from linreg_gui.gui.data_grid.grid import Rows
from linreg_gui.gui.widgets.cell_table import CellTable
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.formatting.numbers import MINUS, fixed
from linreg_gui.present.report.blocks import RULE, WASH
from linreg_gui.present.scenes.data_table import ShownColumn
from linreg_gui.present.tables.text_table import TextTable

MOST_CELLS = 200_000
# Cells that only a view can supply are read on the GUI thread.
_MOST_VIEW_CELLS = 20_000
_NUMBER = re.compile(rf"[-+{MINUS}]?[\d,]+(\.\d+)?(e[-+{MINUS}]?\d+)?%?")


class Cell(NamedTuple):
    text: str
    # Anything else is the user's own text, which no spreadsheet may read as a number or a formula.
    is_figure: bool = False


# The first line is the header.
Grid = list[list[Cell]]


def grid_of(table: TextTable) -> Grid:
    lines = (table.header, *table.rows)
    return [[Cell(text, j >= table.name_columns) for j, text in enumerate(line)] for line in lines]


def data_grid(columns: Sequence[ShownColumn], shown: Rows) -> Grid:
    """The selected rows, or all of them, in the order shown."""
    rows = np.arange(shown.table.n_rows) if shown.order is None else shown.order
    rows = rows if shown.selected is None else rows[shown.selected[rows]]
    _check_size(len(rows) * len(columns), MOST_CELLS)
    body = ([_data_cell(each, row) for each in columns] for row in rows.tolist())
    return [[Cell(each.column.name, each.column.is_number) for each in columns], *body]


def _data_cell(shown: ShownColumn, row: int) -> Cell:
    """Data goes in full, and the model's values with the digits shown."""
    column = shown.column
    text = shown.text(row) if shown.about else column.text(row)
    is_figure = not column.is_category and row not in column.unparsed
    return Cell(text + column.percent_sign if text and is_figure else text, is_figure)


def view_grid(view: QTableView) -> Grid:
    if isinstance(view, CorrelationGrid):
        rows = tuple(
            (name, *(fixed(r, 2) for r in line)) for name, line in zip(view.names, view.r, strict=True)
        )
        return grid_of(TextTable("", ("r", *view.names), rows))
    assert isinstance(view, CellTable)
    model = view.cells
    _check_size(model.n_rows * len(model.header), _MOST_VIEW_CELLS)
    # A column with no title holds bars or buttons, unless it is the first.
    kept = [j for j, title in enumerate(model.header) if title.text or j == 0]
    lines = [
        [model.header[j] for j in kept],
        *([model.cell(i, j) for j in kept] for i in range(model.n_rows)),
    ]
    return [[Cell(cell.text.removeprefix("✓ "), not cell.is_text) for cell in line] for line in lines]


def spelt(grid: Grid, decimal: str) -> tuple[str, str]:
    """As HTML and as text, for a spreadsheet that uses this decimal mark."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    lines = []
    for i, line in enumerate(grid):
        cells = [_spelt_cell(cell, decimal, heading=i == 0) for cell in line]
        lines.append(f"<tr>{''.join(html for html, _ in cells)}</tr>")
        writer.writerow(plain for _, plain in cells)
    html = (
        '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta charset="utf-8"></head><body>'
        f'<table border="1" bordercolor="{RULE}" cellpadding="4" style="border-collapse:collapse">'
        f"<thead>{lines[0]}</thead>{''.join(lines[1:])}</table></body></html>"
    )
    return html, text.getvalue()


def empty_mime() -> QMimeData:
    """Made by Qt itself. The clipboard can outlive Python, and would crash in deleting one made here."""
    model = QStringListModel([""])
    mime = model.mimeData([model.index(0)])
    mime.clear()
    return mime


def as_mime(html: str, text: str) -> QMimeData:
    mime = empty_mime()
    mime.setHtml(html)
    mime.setText(text)
    return mime


def _spelt_cell(cell: Cell, decimal: str, heading: bool) -> tuple[str, str]:
    side = "right" if cell.is_figure else "left"
    if cell.is_figure and not heading and _NUMBER.fullmatch(cell.text):
        signed = cell.text.replace(MINUS, "-")
        value = signed.replace(",", "")
        local = value.replace(".", decimal)
        exact = "" if value.endswith("%") else f' x:num="{value}" sdval="{value}"'
        return f'<td align="{side}"{exact}>{signed if decimal == "." else local}</td>', local
    tag, shade = ("th", f' bgcolor="{WASH}"') if heading else ("td", "")
    # Excel's and LibreOffice's ways of saying that a cell is text. Dates and truth values are left to them.
    parsed = cell.is_figure and not heading and re.fullmatch(r"TRUE|FALSE|\d{4}-[-\d :]+", cell.text)
    as_text = "" if parsed else """ style='mso-number-format:"\\@"' sdnum="1033;0;@" x:str"""
    return f'<{tag} align="{side}"{shade}{as_text}>{escape(cell.text)}</{tag}>', as_inert(cell.text)


def _check_size(cells: int, most: int) -> None:
    if cells > most:
        raise Refusal(f"That is {cells:,} cells, and {most:,} can be copied. Export the rows instead.")
