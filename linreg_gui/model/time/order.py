"""Which column of a table is time, and which column groups a panel."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from linreg_gui.model.formulas.column_roles import (
    as_feature,
    group_codes,
    named_like_code,
    named_like_id,
    repeats,
    some_values,
    without_row_numbers,
    words,
)
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.spec import ErrorKind, Errors
from linreg_gui.model.numerics.group_means import less_group_means
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import CALENDAR_YEARS, Column, Table, are_whole, count_distinct

# From the coarsest unit to the finest.
_UNITS = ("year|yr", "quarter|qtr", "month", "week", "day", "hour", "minute", "t|time|date|period|run|wave")
# Only its name tells a column of months from twelve numbered firms.
_MONTH = "mm mo mon mnth mes mês mois mese monat maand måned månad miesiąc měsíc месяц 月 월"
_SHORT = dict.fromkeys(_MONTH.split(), ("month", 12)) | dict.fromkeys(("dd", "dy"), ("day", 31))
_YEAR_ENDS = {("jan", "dec"): "month", ("q1", "q4"): "quarter"}
_FEWEST_PERIODS, _FEWEST_IN_PANEL, _FEWEST_COUNTED = 5, 3, 20
# A few doubled rows do not unmake a series.
_DISTINCT_SHARE = 0.98
# A panel's usual period has a row for at least this share of its groups.
_FILLED_SHARE = 0.2
_MOST_TRIED, _FEWEST_NUMBERED = 30, 10


@dataclass(frozen=True, eq=False)
class TimeOrder:
    time: Column
    # The column whose every level has its own series.
    panel: Column | None = None
    # The finer unit where time takes two columns, such as Month beside Year.
    part: Column | None = None
    # Whether there is one row a period, or one a group and period. Dated orders or sales are no series.
    is_series: bool = True

    @property
    def columns(self) -> tuple[Column, ...]:
        """Those that decide the order, the slowest to change first."""
        return tuple(filter(None, (self.panel, *self.times)))

    @property
    def times(self) -> tuple[Column, ...]:
        return (self.time,) if self.part is None else (self.time, self.part)

    def newey_west(self, lag: int | None = None) -> Errors:
        time = tuple(column.name for column in self.times)
        return Errors(ErrorKind.NEWEY_WEST, None, lag, time, self.panel.name if self.panel else None)

    def sort(self, rows: np.ndarray) -> np.ndarray:
        """Positions in `rows` by group and then by time, less any row that lacks either."""
        known = np.flatnonzero(~np.any([column.missing[rows] for column in self.columns], axis=0))
        at = rows[known]
        key = sort_keys(self.columns, at)
        return known if (key[1:] > key[:-1]).all() else known[np.argsort(key)]


_found: WeakKeyDictionary[Table, TimeOrder | None] = WeakKeyDictionary()


def time_order(table: Table) -> TimeOrder | None:
    """A series or panel if the table is one, or else its first column of dates. None if it has no time."""
    if table not in _found:
        _found[table] = _search(table)
    return _found[table]


def as_ticked(table: Table, name: str) -> Expr:
    """As `as_feature`, except that numbers which only tell a panel's shops or people apart are a category."""
    column = table[name]
    first = column.values[:2_000] if column.is_number else np.empty(0)
    # They run or cycle down the sheet, which is quick to see. A few could as well be doses.
    if len(first) > 1 and are_whole(first) and np.mean(np.diff(first) >= 0) > 0.8:
        order = time_order(table) if count_distinct(some_values(column)) >= _FEWEST_NUMBERED else None
        if order and order.panel is column:
            return Expr.column(name).through("C")
    return as_feature(column)


def _search(table: Table) -> TimeOrder | None:
    usable = [c for c in table.columns if not c.doubt and 2 * c.n_missing < table.n_rows]
    numbers = [c for c in usable if c.is_number and not named_like_id(c)]
    dates = [c for c in usable if c.is_date]
    named = sorted((c for c in numbers if _unit(c) is not None or in_years(c)), key=lambda c: _unit(c) or 0)
    orders = filter(None, (_as_time(column, usable) for column in (*dates, *named)))
    # One column that says it all is better than two, and a series better than a panel.
    if best := min(orders, key=lambda order: (order.part is not None, order.panel is not None), default=None):
        return best
    if dates:
        return TimeOrder(dates[0], is_series=False)
    return None if any(map(in_years, named)) else _unnamed_count(table, numbers, usable)


def _unnamed_count(table: Table, numbers: list[Column], usable: list[Column]) -> TimeOrder | None:
    """Time that is a plain count of periods, under a name that does not say so."""
    own = without_row_numbers(table)
    counters = (_as_time(c, usable) for c in numbers[:_MOST_TRIED] if c in own and _counts_up(c))
    return next((order for order in counters if order and _carries_over(order, usable)), None)


def sort_keys(columns: Sequence[Column], rows: np.ndarray) -> np.ndarray:
    """Numbers that put complete rows in order of the first column, then of the second, and so on."""
    if len(columns) == 1:
        return columns[0].values[rows]
    key = np.zeros(len(rows), dtype=np.int64)
    for column in columns:
        codes = group_codes(column, rows)
        key = key * (codes.max(initial=0) + 1) + codes
    return key


def _unit(column: Column) -> int | None:
    """The place in _UNITS of the unit of time that the column is named after."""
    name = unit_words(column)
    # Labels in no order need more than a word in a longer name, such as Eurostat's "geo\time".
    if column.is_category and not column.ordered and len(name) > 1:
        return None
    return next((i for i, unit in enumerate(_UNITS) for w in name if re.fullmatch(unit, w)), None)


def unit_words(column: Column) -> list[str]:
    """The words of its name, or its unit of time if the levels show that or bear its name out."""
    if column.ordered and len(levels := column.levels) in (4, 12):
        ends = levels[0][:3].lower(), levels[-1][:3].lower()
        if ends in _YEAR_ENDS:
            return [_YEAR_ENDS[ends]]
    unit, most = _SHORT.get(column.name.lower(), ("", 0))
    return (
        [unit] if unit and np.isin(some_values(column, 500), np.arange(1, most + 1)).all() else words(column)
    )


def in_years(column: Column) -> bool:
    """Whether it holds calendar years, whole or not."""
    some, (first, last) = some_values(column, 500), CALENDAR_YEARS
    return bool(len(some) and not column.unit and first < some.min() and some.max() < last)


def _counts_up(column: Column) -> bool:
    """Whether it holds consecutive whole numbers, each about as often."""
    if not are_whole(some_values(column, 500)):
        return False
    values = column.present
    if not 2 * _FEWEST_PERIODS <= np.ptp(values) + 1 <= len(values):
        return False
    counts = np.bincount((values - values.min()).astype(np.intp))
    return bool(2 * counts.min() > counts.max() and len(values) >= _FEWEST_COUNTED)


def _as_time(column: Column, others: list[Column]) -> TimeOrder | None:
    """The series or panel that the column would make, if its values are evenly spaced."""
    values = column.present
    gaps = np.diff(np.sort(values))
    gaps = gaps[gaps > 0]
    periods = len(gaps) + 1
    # Months differ in length, and weekends or holidays may be skipped.
    if periods < _FEWEST_IN_PANEL or np.mean(np.abs(gaps / np.median(gaps) - 1) < 0.12) < 0.6:
        return None
    if periods >= _DISTINCT_SHARE * len(values):
        return TimeOrder(column) if periods >= _FEWEST_PERIODS else None
    crossed = [other for other in others if other is not column and _crosses(other, column, periods)]
    if not crossed:
        return None
    # Of a country's code and its name, the name is the one that gets ticked and read.
    other = min(
        crossed, key=lambda c: (_unit(c) is None, not (c.is_category or named_like_id(c)), named_like_code(c))
    )
    finer, own = _unit(other), _unit(column) or 0
    # Years beside months or quarters are years, whatever they are called.
    finer = 0 if other.is_years and own in (1, 2) else finer
    if finer is None or column.is_date:
        return TimeOrder(column, panel=other)
    return TimeOrder(column, part=other) if finer > own else None


def _crosses(group: Column, time: Column, periods: int) -> bool:
    """Whether each level of `group` has at most one row a period, and rows in many periods."""
    if group.is_date or not repeats(group):
        return False
    rows = np.flatnonzero(~(group.missing | time.missing))
    some = rows[subsample(len(rows), 2_000)]
    if count_distinct(group.values[some], time.values[some]) < _DISTINCT_SHARE * len(some):
        return False
    levels = np.count_nonzero(np.bincount(group_codes(group, rows)))
    if len(rows) > levels * periods / _DISTINCT_SHARE:
        return False
    # Averaged over the rows, since a few series may reach much further back than the rest.
    sizes = np.bincount(group_codes(time, rows))
    if sizes @ sizes < _FILLED_SHARE * levels * len(rows):
        return False
    keys = np.sort(sort_keys((group, time), rows))
    return bool(len(rows) > 2 * levels and np.mean(keys[1:] > keys[:-1]) >= _DISTINCT_SHARE)


def _carries_over(order: TimeOrder, columns: list[Column]) -> bool:
    """Whether a plain count is time and no row number: some column's wobbles last from row to row.

    A sorted sheet looks like that too, so no column may be in order.
    """
    rows = order.sort(np.arange(len(order.time.values)))[:20_000]
    groups = np.zeros(len(rows), np.intp) if order.panel is None else group_codes(order.panel, rows)
    trend = np.vander(order.time.values[rows] - order.time.values[rows].mean(), 4)
    trend = np.linalg.qr(less_group_means(trend, groups)).Q
    linked = False
    for column in [c for c in columns if c not in order.columns and not c.n_missing][:_MOST_TRIED]:
        values = column.values[rows] / (np.abs(column.values[rows]).max() or 1)
        steps = np.diff(values)
        if order.panel is None and steps.any() and ((steps >= 0).all() or (steps <= 0).all()):
            return False
        wobbles = less_group_means(values, groups)
        wobbles -= trend @ (trend.T @ wobbles)
        least = max(0.2, 3 / np.sqrt(np.bincount(groups).max())) * (wobbles @ wobbles + 1e-12)
        linked |= not column.is_category and wobbles[1:] @ wobbles[:-1] > least
    return bool(linked)
