"""Times that look like numbers: 20230221, 192607, a spreadsheet's day numbers, and 26:30 for hours."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cells import NO_ROWS, encode, spread
from linreg_gui.files.spreadsheet.vocabulary import CLOCK, DATE_NAME
from linreg_gui.model.table import SECONDS_A_DAY, Column, Kind

from .column_draft import ColumnDraft, floats

# Where a spreadsheet's day numbers start, in days from 1970, and those of the years 1954 to 2064.
EXCEL_EPOCH = -25_569
_DAY_NUMBERS = (20_000, 60_000)


def days_of_numbers(numbers: np.ndarray) -> np.ndarray:
    """A year and month, with or without a day and a time, or else a spreadsheet's day number."""
    distinct, codes = np.unique(numbers, return_inverse=True)
    digits = (
        pl.Series(distinct, nan_to_null=True)
        .cast(pl.String)
        .str.extract(r"^((?:1[89]|20)(?:[0-9]{2}){2,6})\.0$")
    )
    full = digits.str.replace("^.{6}$", "${0}01").str.pad_end(14, "0")
    moments = floats(full.str.to_datetime("%Y%m%d%H%M%S", time_unit="ms", strict=False)) / (
        1000 * SECONDS_A_DAY
    )
    return np.where((distinct > 0) & (distinct < 1e5), distinct + EXCEL_EPOCH, moments)[codes]


@np.errstate(all="ignore")
def _with_whole_months(values: np.ndarray) -> np.ndarray:
    """1987.01 and 01.1987 as 198701, if they run from one year into the next as months do."""
    for months in (lambda v: v * 100, lambda v: v % 1 * 1e6 + v // 1):
        if {1, 89} <= set(np.abs(np.diff(months(values[:400]))).round(3).tolist()) - {0} <= {1, 89}:
            return np.asarray(months(values).round(3))
    return values


def as_dates(draft: ColumnDraft, column: Column) -> Column:
    """The numbers as dates if every one is, and they are named like dates or could hardly be by chance."""
    values = _with_whole_months(column.values)
    first = next((value for value in values[:1000].tolist() if value == value), 0)
    is_named = re.search(DATE_NAME, column.name)
    low, high = _DAY_NUMBERS if first < 1e5 else (1e5, 1e14)
    is_likely = is_named if first < 1e5 else re.match(r"(?:1[89]|20)\d\d[01]\d(?:\d\d)*\.0", repr(first))
    if column.unit or column.doubt or not (low < first < high and is_likely):
        return column
    present = values[~column.missing]
    if not low < present.min() <= present.max() < high or np.isnan(days_of_numbers(present[:20])).any():
        return column
    days = days_of_numbers(values)
    distinct = np.unique(days[~column.missing])
    # Six digits are often a code, unless they run past a December.
    is_series = (
        len(distinct) > 2 if first > 1e7 else len(distinct) > 12 and np.median(np.diff(distinct)) < 100
    )
    if np.isnan(distinct[-1]) or not (is_named or is_series):
        return column
    dates = replace(column, kind=Kind.DATE, values=days)
    row = int(column.missing.argmin())
    message = f": numbers read as dates ({column.text(row)} is {dates.text(row)})."
    draft.receipt.add(draft.note("number_dates", message, NO_ROWS, draft.as_numbers))
    return dates


def hours_of_clocks(draft: ColumnDraft, sample: list[str]) -> np.ndarray | None:
    if not all(re.fullmatch(CLOCK, cell) for cell in sample):
        return None
    distinct, codes = encode(draft.cells.text)
    hours, minutes, seconds = map(floats, distinct.str.extract_groups(rf"^\s*{CLOCK}\s*$").struct.unnest())
    values = spread(hours + minutes / 60 + np.nan_to_num(seconds) / 3600, codes, np.nan)
    read = np.flatnonzero(values >= 0)
    message = f": times read as hours ({draft.cells.text[int(read[-1])].strip()} is {values[read[-1]]:.4g})."
    draft.receipt.add(draft.note("durations", message, read, draft.as_labels))
    return values
