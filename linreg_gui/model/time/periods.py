"""The period of a column of times: each row's period number, and the periods that come next."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from linreg_gui.model.table import SECONDS_A_DAY, Column, Kind, are_whole, count_distinct

# How far, in periods, a time may lie from its place. A holiday moves a weekly figure by a day or two.
_SLACK = 0.3
_MONDAY_TO_FRIDAY = (True,) * 5 + (False,) * 2
# It takes this many days to tell a day that is always closed from one that is missing by chance.
_DAYS_TO_SEE_CLOSING = 21
_FEWEST_DAYS_A_MONTH, _FEWEST_IN_STEP = 20, 12
# A weekday with under this share of the commonest's dates is closed, and those dates are slips.
_OPEN_SHARE = 0.05


class Scale(Enum):
    """What periods are counted in."""

    NUMBER = auto()
    SECOND = auto()
    DAY = auto()
    WORKING_DAY = auto()
    MONTH = auto()


# The word for each usual period, and how many of them make a cycle of seasons.
_USUAL = {
    (Scale.SECOND, 1): ("second", 0),
    (Scale.SECOND, 60): ("minute", 0),
    (Scale.SECOND, 3_600): ("hour", 24),
    (Scale.DAY, 1): ("day", 7),
    (Scale.DAY, 7): ("week", 52),
    (Scale.MONTH, 1): ("month", 12),
    (Scale.MONTH, 3): ("quarter", 4),
    (Scale.MONTH, 12): ("year", 0),
}


@dataclass(frozen=True)
class Period:
    scale: Scale
    # Its length, and where period 0 lies, on that scale.
    step: float = 1.0
    origin: float = 0.0
    # From Monday, the days that count as working days.
    open_days: tuple[bool, ...] = _MONDAY_TO_FRIDAY
    # The usual day of the month. 31 stands for the last, however long the month.
    day: int = 1
    # Whether most times come one period after another, as the dates of scattered events do not.
    regular: bool = True
    # A last time that is out of step and belongs to no period, such as today's price under the monthly ones.
    stray: float = math.inf

    @property
    def noun(self) -> str:
        """Such as "week" or "working day", or "period" if it has no name."""
        if self.scale is Scale.WORKING_DAY:
            return "working day"
        return _USUAL.get((self.scale, round(self.step)), ("period", 0))[0]

    @property
    def season(self) -> int:
        """How many periods make a year, a week or a day, whichever they cycle in. 0 if none."""
        if self.scale is Scale.WORKING_DAY:
            return sum(self.open_days)
        if self.scale is Scale.NUMBER:
            # Decimal years, such as 1949.083.
            return round(1 / self.step) if round(1 / self.step, 1) in (4, 12) else 0
        return _USUAL.get((self.scale, round(self.step)), ("", 0))[1]

    def numbers(self, times: np.ndarray) -> np.ndarray:
        """Whole numbers that rise by one each period. NaN for a missing or stray time, or a closed day."""
        known = np.isfinite(times) & (times != self.stray)
        positions = self._positions(times if known.all() else np.where(known, times, 0.0))
        return np.where(known, np.round((positions - self.origin) / self.step), np.nan)

    def after(self, last: float, count: int) -> np.ndarray:
        """The times of the `count` periods that follow the one of `last`."""
        now = self.numbers(np.array([last]))[0]
        positions = self.origin + (now + np.arange(1, count + 1)) * self.step
        if self.scale is Scale.NUMBER:
            return positions
        whole = np.round(positions).astype(np.int64)
        if self.scale is Scale.SECOND:
            return whole / SECONDS_A_DAY
        if self.scale is Scale.MONTH:
            whole = np.minimum(month_start(whole) + self.day, month_start(whole + 1)) - 1
        elif self.scale is Scale.WORKING_DAY:
            weeks, place = np.divmod(whole, sum(self.open_days))
            whole = 7 * weeks + np.flatnonzero(self.open_days)[place] - 3
        return whole + last % 1

    def _positions(self, times: np.ndarray) -> np.ndarray:
        if self.scale is Scale.NUMBER:
            return times
        if self.scale is Scale.SECOND:
            return np.round(times * SECONDS_A_DAY)
        if self.scale is Scale.MONTH:
            return month_number(times)
        if self.scale is Scale.DAY:
            return np.floor(times)
        place = np.where(self.open_days, np.cumsum(self.open_days) - 1, np.nan)
        return np.floor((times + 3) / 7) * sum(self.open_days) + place[day_of_week(times)]


def month_number(days: np.ndarray) -> np.ndarray:
    """Months from January 1970."""
    return np.floor(days).astype(np.int64).view("datetime64[D]").astype("datetime64[M]").view(np.int64)


def month_start(months: np.ndarray) -> np.ndarray:
    """The first day of each month that `month_number` gives."""
    return months.view("datetime64[M]").astype("datetime64[D]").view(np.int64)


def days_from_parts(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """Days from 1970, or NaN where there is no such date."""
    whole = year % 1 + month % 1 + day % 1 == 0
    exists = whole & (year >= 1) & (year <= 9_999) & (month >= 1) & (month <= 12)
    months = np.where(exists, 12 * (year - 1970) + month - 1, 0).astype(np.int64)
    days = month_start(months) + day - 1
    return np.where(exists & (day >= 1) & (days < month_start(months + 1)), days, np.nan)


def day_of_week(days: np.ndarray) -> np.ndarray:
    """0 for Monday. 1 January 1970 was a Thursday."""
    return (np.floor(days).astype(np.int64) + 3) % 7


def week_of_year(days: np.ndarray) -> np.ndarray:
    """From 1 to 52, counted from 1 January. The last takes the odd day or two, so every year has them all."""
    into = np.floor(days).astype(np.int64) - month_start(month_number(days) // 12 * 12)
    return np.minimum(into // 7 + 1, 52)


def period_of(time: Column, groups: np.ndarray | None = None) -> Period:
    """For a column of dates or numbers. `groups` has a code of 0 or more for each row of a panel."""
    period = _period(time.kind, times := np.unique(time.present))
    if (
        not period.regular
        and len(times) > _FEWEST_IN_STEP
        and (rest := _period(time.kind, times[:-1])).regular
    ):
        period = replace(rest, stray=float(times[-1]))
    if groups is None or not len(groups):
        return period
    # Shops may each report on their own day of the week. The longest series then shows the period.
    longest = time.values[(groups == np.bincount(groups).argmax()) & ~time.missing]
    steps = np.diff(np.unique(period.numbers(longest)))
    if len(steps) < 3 or steps.min() == 1:
        return period
    own = _period(time.kind, np.unique(longest))
    apart = [
        count_distinct((groups + 1j * each.numbers(time.values))[~time.missing]) for each in (own, period)
    ]
    return own if own.regular and apart[0] == apart[1] else period


def _period(kind: Kind, times: np.ndarray) -> Period:
    """`times` are distinct and in order."""
    period = Period(Scale.NUMBER) if kind is not Kind.DATE else _scale_of_dates(times)
    positions = period._positions(times).astype(float)
    positions = positions[~np.isnan(positions)]
    gaps = np.diff(positions)
    gaps = gaps[gaps > 0]
    if not len(gaps):
        return replace(period, origin=float(positions[0]) if len(times) else 0.0)
    usual = float(np.sort(gaps)[(len(gaps) - 1) // 2])
    average = float(gaps.sum() / np.maximum(np.round(gaps / usual), 1).sum())
    is_whole = are_whole(gaps) and gaps.max() < 2**53
    finest = float(np.gcd.reduce(gaps.astype(np.int64)) if is_whole else gaps.min())
    # Decimal years are rounded, so no one gap is quite right. Plain whole numbers mean what they say.
    exact = is_whole and period.scale is Scale.NUMBER
    steps = (average, finest) if not is_whole else (usual, finest) if finest > 1 else (usual, average, finest)
    for step in (finest,) if exact else steps:
        places = (positions - positions[0]) / step
        numbers = np.round(places)
        shift = float(np.median(places - numbers))
        off = places - numbers - shift
        if (np.diff(numbers) > 0).all() and max(np.abs(off).max(), np.ptp(off) / 1.5) <= _SLACK:
            break
    regular = bool(np.mean(np.diff(numbers) == 1) >= 0.5)
    return replace(period, step=step, origin=float(positions[0] + shift * step), regular=regular)


def _scale_of_dates(times: np.ndarray) -> Period:
    days = np.floor(times)
    gaps = np.diff(days)
    if not gaps.all():
        return Period(Scale.SECOND)
    if not len(gaps):
        return Period(Scale.DAY)
    if gaps.min() >= _FEWEST_DAYS_A_MONTH and np.diff(months := month_number(days)).all():
        day = np.where(days + 1 == month_start(months + 1), 31, days - month_start(months) + 1)
        # Every fourth Monday is not a month, though a short run of them has one in each.
        weekly = gaps.min() % 7 == 0 and gaps.min() < 360 and not (gaps % gaps.min()).any()
        if np.ptp(day) == 0 or not weekly:
            return Period(Scale.MONTH, day=int(np.bincount(day.astype(int)).argmax()))
    counts, span = np.bincount(day_of_week(days), minlength=7), days[-1] - days[0]
    seen = counts > _OPEN_SHARE * counts.max()
    if np.mean(gaps == 1) >= 0.5 and not seen.all():
        if span >= _DAYS_TO_SEE_CLOSING:
            return Period(Scale.WORKING_DAY, open_days=tuple(seen.tolist()))
        if not seen[5:].any() and day_of_week(days[:1])[0] + span >= 7:
            return Period(Scale.WORKING_DAY)
    return Period(Scale.DAY)
