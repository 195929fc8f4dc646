"""Lags, changes and moving averages. They go by time within each group, whatever the file's order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Kind
from linreg_gui.model.time.periods import Period, period_of

from .values import as_numbers, joint_codes, measured, picked, stacked

# A row's key is its group times this, plus its period.
_GROUP_STRIDE = 1 << 36
MOST_PERIODS = 1_000_000


@dataclass(frozen=True, eq=False)
class Timeline:
    """Rows by group and period. The rows that ask about the past need not be those that hold it."""

    period: Period
    # The keys of the rows that ask, or -1 for one with no time or no group.
    asking: np.ndarray
    # The values that can be looked up, and their keys, which rise.
    past: Column
    keys: np.ndarray

    @classmethod
    def of(cls, x: Column, time: Column, groups: Sequence[Column]) -> Timeline:
        if time.kind not in (Kind.DATE, Kind.NUMBER):
            raise Refusal(f"{time.name} must hold dates or numbers to serve as the time.")
        codes = joint_codes(groups, len(x.values))
        period = period_of(time, codes + 1 if groups else None)
        keys = _keys(period, time, codes)
        rows = np.argsort(keys)[np.count_nonzero(keys < 0) :]
        ordered = keys[rows]
        if (twice := ordered[1:] == ordered[:-1]).any():
            row = int(rows[twice.argmax()])
            within = "".join(f" for {group.name} {group.text(row)}" for group in groups)
            count = np.count_nonzero(keys == keys[row])
            message = f"{time.name} repeats: {time.text(row)} is on {count:,} rows{within}."
            raise Refusal(message, code="repeated_periods")
        return cls(period, keys, picked(x, rows), ordered)

    @classmethod
    def continuing(
        cls, period: Period, reach: int, history: Sequence[Column], cases: Sequence[Column]
    ) -> Timeline:
        """Both hold x, the time and any groups. Where a case gives x, that replaces the history's."""
        first = np.nanmin(period.numbers(cases[1].values), initial=np.inf)
        recent = np.flatnonzero(period.numbers(history[1].values) >= first - 2 * abs(reach))
        x, time, *groups = (stacked(old.take(recent), new) for old, new in zip(history, cases, strict=True))
        keys = _keys(period, time, joint_codes(groups, len(x.values)))
        rows = np.flatnonzero((keys >= 0) & ~x.missing)
        is_case = rows >= len(recent)
        rows = rows[is_case | ~np.isin(keys[rows], keys[rows[is_case]])]
        distinct, leading, which = np.unique(keys[rows], return_index=True, return_inverse=True)
        # Cases that disagree about a period are rival scenarios, and neither is the other's past.
        disputed = np.bincount(which, x.values[rows] != x.values[rows[leading]][which]) > 0
        return cls(period, keys[len(recent) :], picked(x, np.where(disputed, -1, rows[leading])), distinct)

    @cached_property
    def _order(self) -> np.ndarray:
        return np.argsort(self.asking)

    def _place(self, back: int) -> np.ndarray:
        """For each row, how many keys come before that of the period `back` earlier."""
        # Searching in order is several times quicker.
        found = np.empty(len(self.asking), np.intp)
        found[self._order] = np.searchsorted(self.keys, self.asking[self._order] - back)
        return found

    def lag(self, x: Column, k: int) -> Column:
        place = self._place(k)
        there = (np.append(self.keys, -1)[place] == self.asking - k) & (self.asking >= 0)
        return picked(self.past, np.where(there, place, -1))

    def change(self, x: Column, k: int) -> Column:
        now, before = as_numbers(x), as_numbers(self.lag(x, k))
        return measured(Kind.NUMBER, now.values - before.values, "days" if x.is_date else x.unit)

    def moving_average(self, x: Column, k: int) -> Column:
        """Of this period and those of the k - 1 before that have a value, once the group is k periods old."""
        if k < 1:
            raise Refusal("A moving average needs at least one period.")
        now, past = as_numbers(x), as_numbers(self.past)
        start, stop = self._place(k - 1), self._place(0)
        sums = _window_sums(np.where(past.missing, 0.0, past.values), start, stop)
        counts = np.append(0, np.cumsum(~past.missing))
        means = (now.values + sums) / (1 + counts[stop] - counts[start])
        earliest = np.append(-1, self.keys)[self._place(k - 2)]
        begun = (k == 1) | (earliest // _GROUP_STRIDE == self.asking // _GROUP_STRIDE)
        return measured(Kind.NUMBER, np.where(begun & (self.asking >= 0), means, np.nan), x.unit)


def _window_sums(values: np.ndarray, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """Running totals would lose a small shop's digits to a large one's, so they are kept in two parts."""
    grain = np.spacing(2 * np.abs(values).sum())
    large = np.round(values / grain) * grain
    totals = [np.append(0.0, np.cumsum(part)) for part in (large, values - large)]
    return np.sum([total[stop] - total[start] for total in totals], axis=0)


def _keys(period: Period, time: Column, groups: np.ndarray) -> np.ndarray:
    numbers = period.numbers(time.values)
    known = (np.abs(numbers) < _GROUP_STRIDE // 4) & (groups >= 0)
    places = np.where(known, numbers, 0).astype(np.int64) + _GROUP_STRIDE // 2
    return np.where(known, groups * _GROUP_STRIDE + places, -1)
