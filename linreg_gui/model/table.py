"""Immutable columns of data. Arrays are shared between tables, so nothing may write to them."""

from __future__ import annotations

import datetime
import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .refusal import Refusal
from .subsample import subsample
from .wording import places_of

SECONDS_A_DAY = 86_400
# Years 1 to 9999, in days from 1970.
DAYS = (-719_162, 2_932_897)
CALENDAR_YEARS = (1600, 2200)
_FEWEST_YES_NO = 8


class Kind(StrEnum):
    NUMBER = "number"
    BOOLEAN = "boolean"
    DATE = "date"
    CATEGORY = "category"


class KindWords(NamedTuple):
    title: str
    one: str
    many: str


KIND_WORDS = {
    Kind.NUMBER: KindWords("Number", "a number", "numbers"),
    Kind.CATEGORY: KindWords("Category", "a category", "categories"),
    Kind.DATE: KindWords("Date", "a date", "dates"),
    Kind.BOOLEAN: KindWords("True/false", "TRUE or FALSE", "true or false"),
}


@dataclass(frozen=True, eq=False)
class Column:
    """One named column.

    A category holds int32 positions in `levels`, with -1 for missing. Every other
    kind holds float64 with NaN for missing: a boolean is 0 or 1, and a date counts days from 1970-01-01.
    """

    name: str
    kind: Kind
    values: np.ndarray
    levels: Sequence[str] = ()
    # The currency, percent sign or word that the cells carried.
    unit: str = ""
    # Words found among numbers, by row. They are missing as numbers, and levels again as a category.
    unparsed: Mapping[int, str] = field(default_factory=dict)
    # Why the cells have no single right reading. A model refuses the column until that is settled.
    doubt: str = ""
    # Whether the levels have an order of their own, to be kept wherever they are shown. Others are sorted.
    ordered: bool = False

    @classmethod
    def from_values(cls, name: str, values: Any) -> Column:
        """Make a column from any array or sequence. None, NaN, infinity and empty text are missing."""
        try:
            return cls._converted(name, values)
        except (TypeError, ValueError, OverflowError):
            raise Refusal(f"{name} must be one column of numbers, dates or text.") from None

    @classmethod
    def _converted(cls, name: str, values: Any) -> Column:
        array = np.asarray(values)
        if array.ndim != 1 or array.dtype.kind == "c":
            raise TypeError
        if array.dtype.kind == "M":
            return cls(name, Kind.DATE, (array - np.datetime64("1970-01-01")) / np.timedelta64(1, "D"))
        if array.dtype.kind in "fiub":
            numbers = array.astype(np.float64, copy=False)
            return cls(name, Kind.BOOLEAN if array.dtype.kind == "b" else Kind.NUMBER, numbers)
        cells = [None if _is_gap(cell) else cell for cell in values]
        types = set(map(type, cells)) - {type(None)}
        if types and all(issubclass(found, datetime.date) for found in types):
            return cls._converted(name, np.array(cells, dtype="datetime64[us]"))
        if not any(issubclass(found, str) for found in types):
            kind = Kind.BOOLEAN if types and types <= {bool, np.bool_} else Kind.NUMBER
            return cls(name, kind, np.array(cells, dtype=np.float64))
        labels = [None if cell is None else str(cell) for cell in cells]
        levels = tuple(sorted(filter(None, set(labels))))
        return cls(name, Kind.CATEGORY, np.array(places_of(labels, levels), dtype=np.int32), levels)

    @property
    def is_category(self) -> bool:
        return self.kind is Kind.CATEGORY

    @property
    def is_number(self) -> bool:
        return self.kind is Kind.NUMBER

    @property
    def is_date(self) -> bool:
        return self.kind is Kind.DATE

    @property
    def is_boolean(self) -> bool:
        return self.kind is Kind.BOOLEAN

    @property
    def percent_sign(self) -> str:
        """What must follow a value that goes to a spreadsheet, where a bare 12 is a hundred times 12%."""
        return "%" if self.unit == "%" else ""

    @cached_property
    def missing(self) -> np.ndarray:
        return self.values < 0 if self.is_category else ~np.isfinite(self.values)

    @cached_property
    def n_missing(self) -> int:
        return int(np.count_nonzero(self.missing))

    @property
    def is_empty(self) -> bool:
        return self.n_missing == len(self.values)

    @property
    def present(self) -> np.ndarray:
        """The values that are not missing."""
        return self.values[~self.missing]

    @property
    def gap(self) -> np.generic:
        """What stands in `values` for a missing cell."""
        return np.int32(-1) if self.is_category else np.float64(np.nan)

    @cached_property
    def is_yes_no(self) -> bool:
        """Whether it is a boolean, or holds too many 0s and 1s and nothing else to be a measurement."""
        if not self.is_number or self.unit:
            return self.kind is Kind.BOOLEAN
        # The first few rows settle it for nearly every measurement, without a pass over the rest.
        for values in (self.values[:_FEWEST_YES_NO], self.values):
            if not ((values == 0) | (values == 1) | np.isnan(values)).all():
                return False
        return len(self.values) - self.n_missing >= _FEWEST_YES_NO

    @cached_property
    def is_constant(self) -> bool:
        """Whether every row has the same value, or every row has none."""
        if self.n_missing:
            return self.is_empty
        return all((values == self.values[:1]).all() for values in (self.values[:100], self.values))

    @cached_property
    def is_years(self) -> bool:
        """Whether its numbers look like calendar years, which take no thousands mark."""
        if not self.is_number or self.unit:
            return False
        first, last = CALENDAR_YEARS
        some = self.values[subsample(len(self.values), 500)]
        return not ((some <= first) | (some >= last) | (some % 1 > 0)).any() and not np.isnan(some).all()

    @cached_property
    def is_whole(self) -> bool:
        """For dates, whether none has a time of day."""
        return are_whole(self.present)

    def text(self, row: int) -> str:
        """The cell in full, as it could be typed back in. Empty if missing."""
        value = self.values[row]
        if self.is_category:
            return self.levels[int(value)] if value >= 0 else ""
        return self.spell(value) if np.isfinite(value) else self.unparsed.get(row, "")

    def spell(self, value: float) -> str:
        """A value of this number, boolean or date column as text."""
        if self.is_boolean:
            return "TRUE" if value else "FALSE"
        if self.is_date:
            moment = str(np.datetime64(round(value * SECONDS_A_DAY), "s"))
            return moment.removesuffix("T00:00:00").replace("T", " ")
        return repr(float(value) + 0.0).removesuffix(".0")

    @cached_property
    def as_category(self) -> Column:
        """The same cells as a category: numbers in their own order, then any unparsed words."""
        if self.is_category:
            return self
        distinct = np.unique(self.present)
        codes = np.where(self.missing, -1, np.searchsorted(distinct, self.values)).astype(np.int32)
        words = {word: len(distinct) + i for i, word in enumerate(sorted(set(self.unparsed.values())))}
        codes[list(self.unparsed)] = [words[word] for word in self.unparsed.values()]
        levels = (*map(self.spell, distinct.tolist()), *words)
        return Column(self.name, Kind.CATEGORY, codes, levels, doubt=self.doubt)

    def take(self, rows: np.ndarray) -> Column:
        """The cells at the given row positions."""
        moved = np.flatnonzero(np.isin(rows, list(self.unparsed))).tolist() if self.unparsed else []
        return replace(
            self, values=self.values[rows], unparsed={i: self.unparsed[int(rows[i])] for i in moved}
        )

    def holding(self, values: np.ndarray) -> Column:
        """The same column with other values, which leaves its unparsed words behind."""
        return replace(self, values=values, unparsed={})


def _is_gap(cell: Any) -> bool:
    if isinstance(cell, str):
        return not cell
    # NaN differs from itself, and pandas' NA answers any comparison with NA.
    differs = cell != cell
    return cell is None or not isinstance(differs, bool | np.bool_) or bool(differs)


def are_whole(values: np.ndarray) -> bool:
    """NaN is not whole."""
    return not (values % 1).any()


def count_distinct(values: np.ndarray, paired_with: np.ndarray | None = None) -> int:
    """The distinct values or, with a second array, the distinct pairs."""
    return len(np.unique(values if paired_with is None else values + 1j * paired_with))


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length with distinct names."""

    columns: tuple[Column, ...]
    # Each row's number as a spreadsheet shows it. None means a header on row 1 and no gaps.
    sheet_rows: np.ndarray | None = None

    def __post_init__(self) -> None:
        if len({len(column.values) for column in self.columns}) > 1:
            raise Refusal("The columns have different numbers of rows.")
        if len(self._by_name) < len(self.columns):
            raise Refusal("Two columns have the same name.")

    @classmethod
    def from_mapping(cls, data: Mapping[str, Any]) -> Table:
        return cls(tuple(Column.from_values(str(name), values) for name, values in data.items()))

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def uncomputed(self) -> Table:
        """The same rows as they were before any step added a column or tidied one."""
        return self

    @property
    def n_rows(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._by_name)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def get(self, name: str) -> Column | None:
        return self._by_name.get(name)

    def __getitem__(self, name: str) -> Column:
        if name in self._by_name:
            return self._by_name[name]
        folded = {known.casefold(): known for known in self.names}
        close = difflib.get_close_matches(name[:100].casefold(), folded, n=1)
        listed = ", ".join(self.names[:12]) + (", …" if len(self.names) > 12 else "")
        hint = f"Did you mean {folded[close[0]]}?" if close else f"The columns are {listed}."
        raise Refusal(f"There is no column called {name[:100]}. {hint}")

    def sheet_row(self, row: int) -> int:
        return int(row) + 2 if self.sheet_rows is None else int(self.sheet_rows[row])

    def row_numbers(self, rows: np.ndarray | None = None) -> np.ndarray:
        """`sheet_row` for some positions, or for all."""
        rows = np.arange(self.n_rows) if rows is None else rows
        return rows + 2 if self.sheet_rows is None else self.sheet_rows[rows]

    def numbered_from_one(self) -> Table:
        """For data that is in no sheet of the user's, and so has no row of headings to count."""
        return Table(self.columns, np.arange(1, self.n_rows + 1))

    def with_columns(self, columns: Iterable[Column]) -> Table:
        """Replace the columns of the same name, and append the others."""
        merged = self._by_name | {column.name: column for column in columns}
        return Table(tuple(merged.values()), self.sheet_rows)

    def renamed(self, names: Mapping[str, str]) -> Table:
        columns = (replace(c, name=names[c.name]) if c.name in names else c for c in self.columns)
        return Table(tuple(columns), self.sheet_rows)

    def take(self, rows: np.ndarray) -> Table:
        """The rows at the given positions, keeping their sheet row numbers."""
        return Table(tuple(column.take(rows) for column in self.columns), self.row_numbers(rows))


def estimates(name: str, values: np.ndarray, of: Column | None) -> Column:
    """A model's values for a column. Those of dates are dates, to the second, or missing if there is none."""
    if of is None or not of.is_date:
        return Column(name, Kind.NUMBER, values, unit=of.unit if of else "")
    days = np.where((values > DAYS[0]) & (values < DAYS[1] - 1), values, np.nan)
    return Column(name, Kind.DATE, np.round(days * SECONDS_A_DAY) / SECONDS_A_DAY)
