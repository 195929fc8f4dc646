"""Columns and printed tables as the cells of a workbook. Numbers are numbers, and text is never a formula."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any, Protocol

import numpy as np

from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Column, Table
from linreg_gui.model.wording import values_of

MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 1_048_575, 16_384, 32_767
# Excel's number for 1 January 1970, and the first day from which its calendar is right.
_EPOCH, _FIRST_DAY = 25_569, 61
_BATCH_ROWS = 2_000
_DIGITS = re.compile(r"[−+]?(\D*?)([\d,]+)(\.\d+)?(e\S+)?(.*)")
HEADING = {"bold": True, "bottom": 1, "bg_color": "#EEF2F7"}


class PrintedTable(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def header(self) -> Sequence[str]: ...
    @property
    def rows(self) -> Sequence[Sequence[str]]: ...
    @property
    def name_columns(self) -> int: ...


class SheetWriter:
    """Rows must be written from the top down, as each leaves memory when the next begins."""

    def __init__(self, book: Any, name: str) -> None:
        self.sheet = book.add_worksheet(name)
        self._widths: dict[int, int] = {}
        self.style = cache(lambda **properties: book.add_format(properties))

    def text(self, row: int, column: int, text: str, style: Any = None) -> None:
        if len(text) > _LONGEST_TEXT:
            raise Refusal(f"A workbook's cell holds up to {_LONGEST_TEXT:,} letters. Save it as CSV instead.")
        if text.startswith("<r>"):
            # The library would take this for its own markup.
            self.sheet.write_rich_string(row, column, text[0], self.style(), text[1:], *filter(None, [style]))
        else:
            self.sheet.write_string(row, column, text, style)

    def value(self, row: int, position: int, column: Column, value: float, style: Any) -> None:
        """A value of a column, as it is stored there."""
        if column.is_category:
            if value >= 0:
                self.text(row, position, column.levels[int(value)], style)
        elif value - value != 0:
            return
        elif column.is_boolean:
            self.sheet.write_boolean(row, position, bool(value), style)
        elif column.is_date and value + _EPOCH < _FIRST_DAY:
            self.text(row, position, column.spell(value), style)
        else:
            self.sheet.write_number(row, position, as_stored(value, column), style)

    def columns(self, table: Table, progress: Progress) -> None:
        if table.n_rows > MOST_ROWS or len(table.columns) > _MOST_COLUMNS:
            message = f"A workbook's sheet holds up to {MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns."
            raise Refusal(f"{message} Save it as CSV instead.")
        styles = [self.style(num_format=number_format(column)) for column in table.columns]
        for j, column in enumerate(table.columns):
            self.sheet.set_column(j, j, _width(column))
            self.text(
                0, j, column.name, self.style(**HEADING, align="left" if column.is_category else "right")
            )
        self.sheet.freeze_panes(1, 0)
        self.sheet.autofilter(0, 0, table.n_rows, len(table.columns) - 1)
        for start in range(0, table.n_rows, _BATCH_ROWS):
            progress(start / table.n_rows)
            batch = [column.values[start : start + _BATCH_ROWS].tolist() for column in table.columns]
            for i, values in enumerate(zip(*batch, strict=True), start):
                for j, (column, value) in enumerate(zip(table.columns, values, strict=True)):
                    if i in column.unparsed:
                        self.text(i + 1, j, column.unparsed[i])
                    else:
                        self.value(i + 1, j, column, value, styles[j])

    def printed(self, top: int, table: PrintedTable) -> int:
        """Write a table under its title, with an interval's ends side by side, and give the next free row."""
        self.text(top, 0, table.title, self.style(bold=True, font_size=12))
        spans = [max(len(_values(cell)) for cell in cells) or 1 for cells in zip(*table.rows, strict=True)]
        starts = np.cumsum([0, *spans]).tolist()
        for j, name in enumerate(table.header):
            style = self.style(**HEADING, align="left" if j < table.name_columns else "right")
            for k, title in enumerate([f"{name}, low", f"{name}, high"] if spans[j] > 1 else [name]):
                self.text(top + 1, starts[j] + k, title, style)
                self._widen(starts[j] + k, [title, *(row[j] for row in table.rows if spans[j] == 1)])
        for i, cells in enumerate(table.rows, top + 2):
            for j, cell in enumerate(cells):
                for k, value in enumerate(_values(cell)):
                    code = _shown_as(cell.split(" to ")[k])
                    stored = value / 100 if code.endswith("%") else value
                    self.sheet.write_number(i, starts[j] + k, stored, self.style(num_format=code))
                if cell and not _values(cell):
                    self._words(i, starts[j], cell, j >= table.name_columns)
        return top + len(table.rows) + 3

    def _widen(self, column: int, cells: list[str]) -> None:
        self._widths[column] = min(max(self._widths.get(column, 10), *map(len, cells)), 60)
        self.sheet.set_column(column, column, self._widths[column] + 2)

    def _words(self, row: int, column: int, cell: str, among_figures: bool) -> None:
        if among_figures and re.fullmatch(r"0|[1-9]\d{0,2}(,\d{3}){0,4}", cell):
            self.sheet.write_number(row, column, int(cell.replace(",", "")), self.style(num_format="#,##0"))
        else:
            self.text(row, column, cell, self.style(align="right" if among_figures else "left"))


def as_stored(value: float, column: Column | None) -> float:
    """A spreadsheet counts dates from another day, and holds 12% as 0.12."""
    if column is not None and column.is_date:
        return value + _EPOCH
    return value / 100 if column is not None and column.percent_sign else value


def decimal_places(column: Column) -> int:
    """As many as the values were typed with or, if they were computed, as their size calls for."""
    values = column.values[subsample(len(column.values), 1_000)]
    # Larger numbers have no decimals.
    values = values[np.abs(values) < 1e15]
    for places in range(7):
        if np.allclose(values.round(places), values, rtol=1e-13, atol=0):
            return places
    return min(max(3 - int(np.floor(np.log10(np.abs(values).mean()))), 0), 12)


def number_format(column: Column) -> str:
    if column.is_date:
        return "yyyy-mm-dd" if column.is_whole else "yyyy-mm-dd hh:mm:ss"
    if not column.is_number:
        return "@" if column.is_category else "General"
    places = decimal_places(column)
    digits = ("#,##0" if column.unit not in ("", "%") else "0") + ("." + "0" * places if places else "")
    if column.unit and unicodedata.category(column.unit[-1]) == "Sc":
        return _literal(column.unit) + digits
    return digits + (column.percent_sign or _literal(column.unit and f" {column.unit}"))


def _values(cell: str) -> tuple[float, ...]:
    return values_of(cell) if np.isfinite(values_of(cell)).all() else ()


def _shown_as(text: str) -> str:
    """The number format under which a figure looks as it does in the app."""
    if text.startswith("<"):
        return '[<0.001]"< 0.001";0.000'
    if (found := _DIGITS.fullmatch(text)) is None or found[4]:
        return "0.000E+00"
    unit, whole, decimals, _, rest = found.groups("")
    digits = ("#,##0" if "," in whole else "0") + re.sub(r"\d", "0", decimals)
    return _literal(unit) + digits + ("%" if rest == "%" else "")


def _literal(text: str) -> str:
    return "".join(f"\\{letter}" for letter in text)


def _width(column: Column) -> float:
    cells = column.levels[:200] if column.is_category else ["0" * (len(number_format(column)) + 4)]
    return min(max(9, *map(len, [*cells, column.name])) + 3, 42)
