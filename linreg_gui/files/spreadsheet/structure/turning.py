"""Turns a table whose periods run across the top, or any table on its side, so that it can be modelled."""

import re

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet import limits
from linreg_gui.files.spreadsheet.cell_types import DATE, YEAR, cell_type
from linreg_gui.files.spreadsheet.cells import Cells, Row, SheetGrid
from linreg_gui.files.spreadsheet.receipt import Receipt
from linreg_gui.files.spreadsheet.vocabulary import MONTH, SERIES_NAME
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Table
from linreg_gui.source import TURNS, Choice, ImportNote

from .names import distinct_names, tidy

FEWEST_PERIODS = 3
# The null keeps new names apart from those of the file.
_PERIOD = "\0Period"


def _periods(table: Table) -> dict[str, str]:
    """The period that each column of numbers is named after."""
    found, has_years = {}, any(column.is_years for column in table.columns[:3])
    for column in table.columns:
        name, kind = column.name, cell_type(column.name)
        is_season = re.fullmatch(rf"(?i:{MONTH})\.?", name) or (has_years and re.fullmatch("Q[1-4]", name))
        if (kind in YEAR + DATE or is_season) and not column.is_category and not column.is_yes_no:
            found[name] = name[:4] if kind == YEAR else name
    return found if len(found) >= FEWEST_PERIODS else {}


def note_turns(table: Table, receipt: Receipt) -> None:
    """Offer to turn a table that has periods for columns, or to turn it back."""
    chosen, periods = receipt.options.turn, list(_periods(table))
    if chosen:
        message = "Periods were turned into rows" if chosen == "periods" else "Rows and columns were swapped"
        back = Choice("Turn it back", "turn", None)
        receipt.add(ImportNote("turned", f"{message}, as you chose.", choices=(back,)))
    elif periods:
        message = f"The columns {periods[0]} to {periods[-1]} are periods. To model time, make them rows."
        # A few rows with one label each are more likely variables than cases.
        labels = [c.name for c in table.columns if len(c.levels) > 1]
        is_swap = len(labels) == 1 and table.n_rows < len(periods) and not re.search(SERIES_NAME, labels[0])
        choices = tuple(Choice(label, "turn", turn) for turn, label in TURNS.items())[:: -1 if is_swap else 1]
        is_most = 2 * len(periods) > len(table.columns)
        receipt.add(ImportNote("periods_across", message, choices=choices, doubtful=is_most))


def turned(table: Table, written: SheetGrid, is_workbook: bool, turn: str) -> tuple[SheetGrid, Row]:
    """The cells of the turned table, as if they were a new sheet, and their names."""
    rows = np.searchsorted(written.sheet_rows, table.row_numbers(np.arange(table.n_rows)))
    # A workbook's formats and merged cells are in the table, and not in the cells that it stores.
    frame = pl.DataFrame(
        (_spelt(column) if is_workbook and not column.doubt else cells.take(rows).as_text().text).alias(
            column.name
        )
        for column, cells in zip(table.columns, written.columns, strict=True)
    )
    names, columns = (_stacked if turn == "periods" else _swapped)(frame, table, _periods(table))
    grid = SheetGrid([Cells(column) for column in columns], np.arange(2, len(columns[0]) + 2))
    return grid, distinct_names(list(map(tidy, names)), list(range(len(names))))


def _spelt(column: Column) -> pl.Series:
    levels = [level + column.percent_sign for level in column.as_category.levels]
    return pl.Series([*levels, None], dtype=pl.String).gather(column.as_category.values)


def _period_name(periods: dict[str, str]) -> str:
    return "Year" if all(map(str.isdigit, periods.values())) else "Period"


def _swapped(frame: pl.DataFrame, table: Table, periods: dict[str, str]) -> tuple[Row, list[pl.Series]]:
    """Beside periods, only the column that best tells the rows apart is kept, to name them."""
    limits.COLUMNS.check(table.n_rows)
    key = max(table.columns, key=lambda column: len(column.levels)).name if periods else table.names[0]
    kept = periods or {name: name for name in table.names[1:]}
    columns = [pl.Series(row, dtype=pl.String) for row in [[*kept.values()], *frame[list(kept)].rows()]]
    return [_period_name(periods) if periods else key, *frame[key].fill_null("")], columns


def _stacked(frame: pl.DataFrame, table: Table, periods: dict[str, str]) -> tuple[Row, list[pl.Series]]:
    """A row for each period of each case. If a column says which series a row is, each series is a column."""
    if not periods:
        raise Refusal("No columns are named after periods, such as 2023 or Jan 2024.", code="no_periods")
    others = [name for name in table.names if name not in periods]
    long = frame.unpivot(list(periods), index=others, variable_name=_PERIOD, value_name="\0Value")
    period, years = long[_PERIOD].replace(periods), [name for name in others if table[name].is_years]
    if years and cell_type(period[0]) not in YEAR + DATE:
        period = long[years[0]] + " " + period
    long = long.with_columns(period.alias(_PERIOD))
    for series in [name for name in others if len(table[name].levels) > 1 and re.search(SERIES_NAME, name)][
        :1
    ]:
        # Codes and units that go with the series go with it.
        n_series = len(table[series].levels)
        cases = [name for name in others if name != series and frame[[series, name]].n_unique() > n_series]
        if not long[[series, _PERIOD, *cases]].is_duplicated().any():
            limits.check_shape(long[[_PERIOD, *cases]].n_unique(), n_series)
            long = long.with_columns(("\0\0" + long[series].fill_null("")).alias(series))
            long = long.pivot(series, index=[*cases, _PERIOD], values="\0Value")
    lone = [
        table[name].levels[0]
        for name in others
        if len(table[name].levels) == 1 and re.search(SERIES_NAME, name)
    ]
    new = {_PERIOD: _period_name(periods), "\0Value": (*lone, "Value")[0]}
    return [new.get(name, name.lstrip("\0")) for name in long.columns], long.get_columns()
