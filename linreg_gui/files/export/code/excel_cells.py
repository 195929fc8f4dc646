"""The cells that a spreadsheet formula reads: where they stand, and what the app would make of them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linreg_gui.document import Source
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.new_cases import CaseRecipes
from linreg_gui.model.shaping.shaped_table import groups_of, source_name, unshaped_of
from linreg_gui.model.table import SECONDS_A_DAY, Column, Kind, Table
from linreg_gui.model.wording import listed
from linreg_gui.source import FileSource, column_letters

# Spelt as a date, because some workbooks count their days from 1904 and not from 1900.
EPOCH = '"1970-01-01"'
_MOST_IN_QUOTES = 255
_NUMERAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)")


def sheet_places(table: Table, recipes: CaseRecipes, source: Source | None) -> Callable[[str], str]:
    """Where each column's first value stands in the sheet, if a row of the sheet is all that a case needs."""
    way_out = "Export the rows as a workbook: its Calculator sheet has the formula"
    is_turned = isinstance(source, FileSource) and bool(source.options.turn)
    if is_turned or groups_of(table) is not None:
        rows = "turned" if is_turned else "rolled-up"
        raise Refusal(f"The model is of {rows} rows, which your sheet does not have. {way_out}.")
    if lagged := [s.recipe.name for s in recipes.stages if s.recipe.looks_back]:
        raise Refusal(
            f"{lagged[0]} looks up other rows by their time, which a formula on one row cannot do. "
            f"{way_out}, with a cell for {listed(lagged)}."
        )
    places = dict(enumerate(source.sheet_columns)) if isinstance(source, FileSource) else {}
    positions = {name: places.get(j, j) for j, name in enumerate(unshaped_of(table).names)}

    def place(name: str) -> str:
        if (position := positions[source_name(table, name) or name]) < 0:
            raise Refusal(
                f"{name} was put together as the file was read, and is not in your sheet. {way_out}."
            )
        return f"{column_letters(position)}{table.sheet_row(0)}"

    return place


def stored_as(table: Table, source: Source | None) -> dict[str, str | None]:
    """For each column, the code of the import note that says its cells hold something else than it does."""
    if not isinstance(source, FileSource):
        return {}
    dated = {name for name, *choice in source.options.columns if choice == ["kind", Kind.DATE]}
    codes = dict.fromkeys(dated, "number_dates") | {
        note.column: note.code for note in source.notes if note.code in ("number_dates", "durations")
    }
    return {name: codes.get(source_name(table, name) or "") for name in table.names}


@dataclass(frozen=True)
class Cells:
    # By column name: the cell, such as B2, and as `stored_as` gives.
    places: dict[str, str]
    stored: dict[str, str | None]
    # The columns in which only case tells some labels apart.
    case_counts: set[str]
    decimal: str
    comma: str

    def value(self, column: Column) -> str:
        """The cell's value as the app counts it."""
        cell = self.places[column.name]
        if self.stored.get(column.name) == "number_dates":
            # The sheet may hold numbers such as 20240331 or 202403.
            day = f'TEXT(IF({cell}>1E7{self.comma}{cell}{self.comma}{cell}*100+1){self.comma}"0000-00-00")'
            cell = f"IF({cell}>1E5{self.comma}{day}{self.comma}{cell})"
        if column.is_date:
            return f"({cell}-{EPOCH})"
        if self.stored.get(column.name) == "durations":
            return f"({cell}*24)"
        return f"({cell}*100)" if column.percent_sign else cell

    def holds(self, column: Column, level: str) -> str:
        cell = self.places[column.name]
        is_text = column.is_category or level in column.unparsed.values()
        if is_text and column.name in self.case_counts:
            return f"EXACT({cell}{self.comma}{_quoted(level)})"
        if is_text:
            as_value = self._as_value(level, column)
            return (
                f"(({cell}={_quoted(level)})+({cell}={as_value})>0)"
                if as_value
                else f"({cell}={_quoted(level)})"
            )
        if column.is_boolean:
            return f"({cell}*1={int(level == 'TRUE')})"
        if column.is_date:
            days = float(Column.from_values("", [np.datetime64(level, "s")]).values[0])
            return f"(ABS({self.value(column)}-{self.constant(days)})<1/{2 * SECONDS_A_DAY})"
        return f"({cell}={self.constant(float(level))}{column.percent_sign})"

    def _as_value(self, level: str, column: Column) -> str:
        """What a spreadsheet makes of a label such as 007 or TRUE, if no other label becomes the same."""
        if level.upper() in ("TRUE", "FALSE"):
            return f"(1={int(level.upper() == 'TRUE')})"
        if not _NUMERAL.fullmatch(level) or len(level) > 15:
            return ""
        same = sum(float(other) == float(level) for other in column.levels if _NUMERAL.fullmatch(other))
        return self.constant(float(level)) if same == 1 else ""

    def number(self, value: float) -> str:
        return repr(float(value)).removesuffix(".0").upper().replace(".", self.decimal)

    def constant(self, value: float) -> str:
        return f"({self.number(value)})" if value < 0 else self.number(value + 0.0)


def _quoted(text: str) -> str:
    """A tab or a line break would split the formula as it is pasted."""
    pieces = re.findall(rf"[\x00-\x1f]|[^\x00-\x1f]{{1,{_MOST_IN_QUOTES // 2}}}", text)
    return "&".join(f"CHAR({ord(p)})" if p < " " else '"' + p.replace('"', '""') + '"' for p in pieces)
