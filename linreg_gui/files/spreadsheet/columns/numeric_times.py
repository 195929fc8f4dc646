"""Times that look like numbers: 20230221, 192607, a spreadsheet's day numbers, and 26:30 for hours."""

import re
from dataclasses import replace

import numpy as np

from linreg_gui.files.spreadsheet.cell_types import could_be_date
from linreg_gui.files.spreadsheet.cells import NO_ROWS, Cells, encode, matches, spread
from linreg_gui.files.spreadsheet.vocabulary import CLOCK, DATE_NAME, DOUBTFUL_DATE_NAME
from linreg_gui.model.table import Column, Kind

from .column_draft import SAMPLE, ColumnDraft, floats
from .dates import EVEN, Dates, leaps

# Where a spreadsheet's day numbers start, in days from 1970, and those of the years 1954 to 2064.
EXCEL_EPOCH = -25_569
_DAY_NUMBERS = (20_000, 60_000)
_MONTH_AS_DECIMAL = re.compile(r"\d{4}\.[01]\d?|[01]?\d\.(?:1[89]|20?)\d{0,2}")


def dates_in_digits(draft: ColumnDraft, sample: list[str]) -> Dates | None:
    """Numbers as dates, if one reading fits them all, and they are named so or could hardly be by chance."""
    cells = draft.cells
    if sample and all(map(_MONTH_AS_DECIMAL.fullmatch, sample)):
        # A workbook may hold such months as text.
        cells = Cells(cells.text.clear(), floats(cells.spelt()))
    if cells.numbers is not None and 2 * len(cells.text) < len(cells):
        cells = replace(cells, numbers=(numbers := _with_whole_months(cells.numbers)), mark="")
        some = numbers[:: len(numbers) // SAMPLE + 1]
        sample = [f"{number:.15g}" for number in some[some == some].tolist()]
    if not sample or not all(map(_could_be_date, sample)):
        return None
    # A spreadsheet drops the zero before 1022020.
    text = cells.spelt().str.replace("^[0-9]{7}$", "0$0")
    dates = Dates.of(text, draft.setting("date_order"))
    if not _are_dates(dates, draft.name, len(sample[0])):
        return None
    draft.cells = Cells(text)
    return dates


def _could_be_date(cell: str) -> bool:
    return len(cell) > 5 and cell.isdigit() and could_be_date(cell.zfill(8) if len(cell) == 7 else cell)


@np.errstate(over="ignore", invalid="ignore")
def _with_whole_months(values: np.ndarray) -> np.ndarray:
    """1987.01 and 01.1987 as 198701, if they run from one year into the next as months do."""
    if not _MONTH_AS_DECIMAL.fullmatch(str(values[0])):
        return values
    for months in (lambda v: v * 100, lambda v: v % 1 * 1e6 + v // 1):
        if set(np.abs(np.diff(months(values[:400]))).round(3).tolist()) - {0} == {1, 89}:
            return np.asarray(months(values).round(3))
    return values


def _are_dates(dates: Dates, name: str, n_digits: int) -> bool:
    is_number = ~np.isnan(floats(dates.distinct))
    rivals = [*dates.by_period.values(), *(dates.by_order[order] for order in dates.possible)]
    whole = [days[is_number] for days in rivals if not np.isnan(days[is_number]).any()]
    return any(re.search(DATE_NAME, name) or _could_not_be_codes(days, n_digits) for days in whole)


def _could_not_be_codes(days: np.ndarray, n_digits: int) -> bool:
    """Six digits are often a code, unless they run on past the end of a year or a month."""
    if n_digits > 6:
        return len(days) > 2
    step = np.median(np.diff(np.sort(days))) if len(days) > 12 else np.inf
    return bool(28 <= step < 100 or (step < 28 and len(days) > 31 and leaps(days) < EVEN))


def with_day_numbers(draft: ColumnDraft, days: np.ndarray) -> np.ndarray:
    """A cell that lost its format shows a day number, which lies within a few years of the other dates."""
    if np.count_nonzero(np.isnan(days)) <= draft.cells.text.null_count():
        return days
    counted = floats(draft.cells.text.str.replace(",", ".", literal=True)) + EXCEL_EPOCH
    low, high = np.fmin.reduce(days) - 2000, np.fmax.reduce(days) + 2000
    if draft.setting("kind"):
        low, high = EXCEL_EPOCH, EXCEL_EPOCH + 100_000
    return np.where(np.isnan(days) & (counted > low) & (counted < high), counted, days)


def from_day_numbers(draft: ColumnDraft, column: Column) -> Column:
    """The numbers as dates, if the column's name says so and every one is a likely day number."""
    is_named = re.search(DATE_NAME, column.name)
    if (
        column.unit
        or column.doubt
        or draft.setting("kind")
        or not (is_named or re.search(DOUBTFUL_DATE_NAME, column.name))
    ):
        return column
    low, high = _DAY_NUMBERS
    if not low < np.fmin.reduce(column.values) <= np.fmax.reduce(column.values) < high:
        return column
    if not is_named and not (column.is_whole and 0 < leaps(column.values) < EVEN):
        return column
    dates = replace(column, kind=Kind.DATE, values=column.values + EXCEL_EPOCH)
    note_digits(draft, dates)
    return dates


def note_digits(draft: ColumnDraft, dates: Column) -> None:
    row = int(dates.missing.argmin())
    message = f": numbers read as dates ({draft.cells.shown(np.array([row]))[0]} is {dates.text(row)})."
    draft.receipt.add(draft.note("number_dates", message, NO_ROWS, draft.as_numbers))


def hours_of_clocks(draft: ColumnDraft, sample: list[str]) -> np.ndarray | None:
    if not sample or not all(re.fullmatch(CLOCK, cell) for cell in sample) or draft.n_stored:
        return None
    distinct, codes = encode(draft.cells.text)
    *parts, half = distinct.str.replace(",", ".").str.extract_groups(rf"^\s*{CLOCK}\s*$").struct.unnest()
    hours, minutes, seconds = map(floats, parts)
    hours = np.where(half.is_null(), hours, hours % 12 + 12 * matches(half, "[Pp]"))
    values = spread(hours + minutes / 60 + np.nan_to_num(seconds) / 3600, codes, np.nan)
    read = np.flatnonzero(values >= 0)
    message = f": times read as hours ({draft.cells.text[int(read[-1])].strip()} is {values[read[-1]]:.4g})."
    draft.receipt.add(draft.note("durations", message, read, draft.as_labels))
    return values
