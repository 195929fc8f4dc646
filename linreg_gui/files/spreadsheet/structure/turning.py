"""Turns a table whose periods run across the top, or any table on its side, so that it can be modelled."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet import limits
from linreg_gui.files.spreadsheet.cell_types import DATE, YEAR, cell_type, could_be_date
from linreg_gui.files.spreadsheet.cells import Cells, Row, SheetGrid
from linreg_gui.files.spreadsheet.receipt import Receipt
from linreg_gui.files.spreadsheet.vocabulary import MONTH_NUMBERS, SERIES_NAME
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.source import TURNS, Choice, ImportNote

from .names import distinct_names, tidy

FEWEST_PERIODS = 3
# A year, a month such as 202401, a season such as 2007-08 or a quarter, beside the name of a measure.
_WITHIN_NAME = re.compile(
    r"(?<!\d)(?:19|20)\d\d(?: ?[-–/] ?(?:\d\d){1,2}|M?(?:0[1-9]|1[0-2]))?(?: ?Q[1-4])?(?!\d)"
)
# The null keeps new names apart from those of the file.
_PERIOD, _SERIES, _VALUE = "\0Period", "\0Series", "\0Value"


class Heading(NamedTuple):
    period: str
    measure: str = ""


def _is_month(text: str) -> bool:
    return text.lower().rstrip(".") in MONTH_NUMBERS


def _heading(name: str, has_years: bool) -> Heading | None:
    if cell_type(name) == YEAR:
        return Heading(name[:4])
    is_date = cell_type(name) == DATE or (name.startswith(("19", "20")) and could_be_date(name))
    if is_date or _is_month(name) or (has_years and re.fullmatch("Q[1-4]", name)):
        return Heading(name)
    found = _WITHIN_NAME.search(name)
    return found and Heading(found[0], tidy(name.replace(found[0], " ", 1)).strip(" _.,:年년"))


def _headings(table: Table) -> dict[str, Heading]:
    """Of the columns of numbers that are named after a period, and measure the same as several others."""
    has_years = any(column.is_years for column in table.columns[:3])
    named = {c.name: _heading(c.name, has_years) for c in table.columns if not (c.is_category or c.is_yes_no)}
    found = {name: heading for name, heading in named.items() if heading}
    counts = Counter(heading.measure for heading in set(found.values()))
    return {name: heading for name, heading in found.items() if counts[heading.measure] >= FEWEST_PERIODS}


def note_turns(table: Table, receipt: Receipt) -> None:
    """Offer to turn a table that has periods for columns, or to turn it back."""
    if chosen := receipt.options.turn:
        message = "Periods were turned into rows" if chosen == "periods" else "Rows and columns were swapped"
        back = Choice("Turn it back", "turn", None)
        receipt.add(ImportNote("turned", f"{message}, as you chose.", choices=(back,)))
    elif headings := _headings(table):
        first, *_, last = headings
        message = f"The columns {first} to {last} are periods. To model time, make them rows."
        choices = tuple(Choice(label, "turn", turn) for turn, label in TURNS.items())
        n_bare = sum(not heading.measure for heading in headings.values())
        choices = choices[::-1] if n_bare and _rows_are_series(table, n_bare) else choices
        # A few years among the names of measures may well be features, as last year's score is.
        is_long = len({heading.period for heading in headings.values()}) > 2 * FEWEST_PERIODS
        n_others = sum(column.is_number for column in table.columns if column.name not in headings)
        is_wide = (len(headings) if is_long else n_bare) > n_others + 1
        receipt.add(ImportNote("periods_across", message, choices=choices, doubtful=is_wide))


def _rows_are_series(table: Table, n_periods: int) -> bool:
    """Whether the rows more likely hold variables than cases: they are few, or their column says so."""
    labels = [column for column in table.columns if len(column.levels) > 1]
    if not labels or any(_is_month(column.text(0)) for column in labels):
        return False
    if len(labels) > 1:
        return max(len(column.levels) for column in labels) == table.n_rows < n_periods
    # Statements and accounts leave the column of their items without a name.
    most = n_periods * (4 if re.fullmatch("Column [A-Z]", labels[0].name) else 1)
    return table.n_rows < most or _names_series(labels[0])


def less_whole_series(columns: Sequence[Column], rows: np.ndarray) -> np.ndarray:
    """A series that adds up others, as revenue does, becomes a column like any other, so its rows stay."""
    series = next((c.values for c in columns if _names_series(c)), None)
    return rows if series is None else rows[np.isin(series[rows], np.delete(series, rows))]


def _names_series(column: Column) -> bool:
    return column.is_category and bool(re.search(SERIES_NAME, column.name))


def turned(table: Table, written: SheetGrid, is_workbook: bool, turn: str) -> tuple[SheetGrid, Row]:
    """The cells of the turned table, as if they were a new sheet, and their names."""
    rows = np.searchsorted(written.sheet_rows, table.row_numbers())
    # A workbook's formats and merged cells are in the table, and not in the cells that it stores.
    texts = {
        column.name: _spelt(column) if is_workbook and not column.doubt else cells.take(rows).as_text().text
        for column, cells in zip(table.columns, written.columns, strict=True)
    }
    names, columns = (_stacked if turn == "periods" else _swapped)(
        pl.DataFrame(texts), table, _headings(table)
    )
    if _PERIOD in names:
        is_years = columns[names.index(_PERIOD)].str.contains("^[0-9]{4}$").all()
        names[names.index(_PERIOD)] = "Year" if is_years else "Period"
    grid = SheetGrid([Cells(column) for column in columns], np.arange(2, len(columns[0]) + 2))
    return grid, distinct_names([tidy(name.lstrip("\0")) for name in names], list(range(len(names))))


def _spelt(column: Column) -> pl.Series:
    levels = [level + column.percent_sign for level in column.as_category.levels]
    return pl.Series([*levels, None], dtype=pl.String).gather(column.as_category.values)


def _swapped(frame: pl.DataFrame, table: Table, headings: dict[str, Heading]) -> tuple[Row, list[pl.Series]]:
    """Beside periods, only the column that best tells the rows apart is kept, to name them."""
    limits.COLUMNS.check(table.n_rows)
    periods = {name: heading.period for name, heading in headings.items() if not heading.measure}
    key = max(table.columns, key=lambda column: len(column.levels)).name if periods else table.names[0]
    kept = periods or {name: name for name in table.names[1:]}
    columns = [pl.Series(row, dtype=pl.String) for row in [[*kept.values()], *frame[list(kept)].rows()]]
    return [_PERIOD if periods else key, *frame[key].fill_null("")], columns


def _stacked(frame: pl.DataFrame, table: Table, headings: dict[str, Heading]) -> tuple[Row, list[pl.Series]]:
    """A row for each period of each case, and a column for each series and measure."""
    if not headings:
        raise Refusal("No columns are named after periods, such as 2023 or Jan 2024.", code="no_periods")
    others = frame.drop(list(headings))
    cases, series = _cases(others, table)
    long = frame.with_columns(series.alias(_SERIES)).unpivot(
        list(headings), index=[*cases, _SERIES], variable_name=_PERIOD, value_name=_VALUE
    )
    period = long[_PERIOD].replace({name: heading.period for name, heading in headings.items()})
    years = [name for name in cases if table[name].is_years]
    if years and not re.search("[0-9]{2}", period[0]):
        period = (long[years[0]] + " " + period).alias(_PERIOD)
    measure = long[_PERIOD].replace({name: heading.measure for name, heading in headings.items()})
    long = long.with_columns(period, ("\0\0" + long[_SERIES] + " " + measure).alias(_SERIES))
    # Rows that nothing tells apart stay apart.
    keys = [*cases, _PERIOD]
    long = long.with_columns(pl.int_range(pl.len()).over(*keys, _SERIES).alias("\0"))
    limits.check_shape(long[["\0", *keys]].n_unique(), long[_SERIES].n_unique())
    wide = long.pivot(_SERIES, index=["\0", *keys], values=_VALUE).drop("\0")
    return [name if name.strip("\0 ") else "Value" for name in wide.columns], wide.get_columns()


def _cases(others: pl.DataFrame, table: Table) -> tuple[Row, pl.Series]:
    """The columns that tell the cases apart, and the name of each row's series if a column gives it."""
    for name in (c for c in others.columns if _names_series(table[c])):
        # Codes and units go with the series. A few series may come in two units.
        n_series, rest = others[name].n_unique(), [c for c in others.columns if c != name]
        own = [c for c in rest if others[[name, c]].n_unique() < 2 * n_series]
        rest = sorted((c for c in rest if c not in own), key=lambda c: _counts_rows(table[c]))
        series = _telling(others, [name], own)
        keys = _telling(others, series, rest)[len(series) :]
        if not others[[*series, *keys]].is_duplicated().any():
            # What differs by both case and series, as a note does, has no place in the turned table.
            cases = [c for c in rest if c in keys or (keys and _telling(others, keys, [c]) == keys)]
            return cases, others.select(pl.concat_str(series, separator=" ", ignore_nulls=True)).to_series()
    return others.columns, pl.Series([""] * table.n_rows)


def _telling(frame: pl.DataFrame, given: Row, more: Row) -> Row:
    """The given columns, and each further one that tells more rows apart."""
    for name in more:
        if frame[[*given, name]].n_unique() > frame[given].n_unique():
            given = [*given, name]
    return given


def _counts_rows(column: Column) -> bool:
    return column.kind is Kind.NUMBER and not column.is_years and bool((np.diff(column.values) == 1).all())
