"""Turns a table whose periods run across the top, or any table on its side, so that it can be modelled."""

import re

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet import limits
from linreg_gui.files.spreadsheet.cell_types import DATE, YEAR, cell_type
from linreg_gui.files.spreadsheet.cells import Cells, SheetGrid
from linreg_gui.files.spreadsheet.receipt import Receipt
from linreg_gui.files.spreadsheet.vocabulary import MONTH, SERIES_NAME
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table
from linreg_gui.source import TURNS, Choice, ImportNote

from .names import distinct_names, tidy

FEWEST_PERIODS = 3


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


def turned(table: Table, turn: str) -> tuple[SheetGrid, list[str]]:
    """The cells of the turned table, as if they were a new sheet, and their names."""
    frame, periods = pl.DataFrame({c.name: _spelt(table, c.name) for c in table.columns}), _periods(table)
    if turn == "periods" and not periods:
        raise Refusal("No columns are named after periods, such as 2023 or Jan 2024.", code="no_periods")
    labels = [c.name for c in table.columns if c.is_category and c.name not in periods]
    if turn == "periods":
        names, columns = _stacked(frame, table, periods, labels)
    else:
        limits.COLUMNS.check(table.n_rows)
        key = (
            max(labels, key=lambda name: len(table[name].levels), default=table.names[0])
            if periods
            else table.names[0]
        )
        kept = periods or {name: name for name in table.names[1:]}
        names = ["Period" if periods else key, *frame[key].fill_null("")]
        columns = [
            pl.Series(list(kept.values()), dtype=pl.String),
            *(pl.Series(row, dtype=pl.String) for row in frame.select(*kept).rows()),
        ]
    grid = SheetGrid([Cells(column) for column in columns], np.arange(2, len(columns[0]) + 2))
    return grid, distinct_names(list(map(tidy, names)), list(range(len(names))))


def _spelt(table: Table, name: str) -> pl.Series:
    column = table[name].as_category
    sign = table[name].percent_sign
    return pl.Series([*(level + sign for level in column.levels), None], dtype=pl.String).gather(
        column.values
    )


def _stacked(
    frame: pl.DataFrame, table: Table, periods: dict[str, str], labels: list[str]
) -> tuple[list[str], list[pl.Series]]:
    """A row for each period of each case. If a column says which series a row is, each series is a column."""
    others = [name for name in table.names if name not in periods]
    varied = [name for name in labels if len(table[name].levels) > 1]
    year = (
        next((name for name in others if table[name].is_years), None)
        if cell_type(min(periods.values())) not in YEAR + DATE
        else None
    )
    long = frame.unpivot(list(periods), index=others, variable_name="\0period", value_name="\0value")
    period = long["\0period"].replace(periods)
    long = long.with_columns((period if year is None else long[year] + " " + period).alias("\0period"))
    series = next((name for name in varied if re.search(SERIES_NAME, name)), None)
    if series is not None:
        # Codes and units that go with the series go with it.
        others.remove(series)
        cases = [name for name in others if frame.select(series, name).n_unique() > len(table[series].levels)]
        if not long.select(series, "\0period", *cases).is_duplicated().any():
            limits.check_shape(
                len(periods) * (frame.select(cases).n_unique() if cases else 1), len(table[series].levels)
            )
            long = long.with_columns(("\0\0" + long[series].fill_null("")).alias(series))
            long = long.pivot(series, index=[*cases, "\0period"], values="\0value")
    names = [{"\0period": "Period", "\0value": "Value"}.get(name, name.lstrip("\0")) for name in long.columns]
    return names, long.get_columns()
