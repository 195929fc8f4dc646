"""A column of dates takes the reading that fits the most cells and is the most evenly spaced."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view

from linreg_gui.files.spreadsheet.cells import NO_ROWS, SHORT, encode, matches, spread
from linreg_gui.files.spreadsheet.date_grammar import ORDERS, UNDATED, Part, first_of_two_days, readings
from linreg_gui.model.table import SECONDS_A_DAY
from linreg_gui.model.time.periods import day_of_week, days_from_parts

from .column_draft import ColumnDraft, FileStyle, first_of_each, shapes_of

# A two-digit year below this is in the 2000s.
CENTURY_TURN = 50
# A leap year, for days that have none.
_ANY_YEAR = 2000
_MONTHS_IN = {"whole_year": 12, "half": 6, "quarter": 3, "month": 1}
_DAYS_IN = {period: 30.44 * months for period, months in _MONTHS_IN.items()} | {"week": 7}
# A daily series that skips weekends and holidays leaps less than this. Scattered dates prove no order.
EVEN = 1.6
# One reading beats another that leaps this many times as far. A flawless series needs less.
_CLEARLY, _CLEARLY_IF_FLAWED = 1.5, 3


@dataclass
class Dates:
    """A column's distinct texts as days from 1970 under each reading, with NaN where it does not fit."""

    distinct: pl.Series
    codes: np.ndarray
    # The readings of cells such as 3/4/2024, and those of all others with the best first.
    by_order: dict[str, np.ndarray]
    by_period: dict[str, np.ndarray]

    @classmethod
    def of(cls, text: pl.Series, chosen_order: str | None = None) -> Dates:
        distinct, codes = _distinct(text)
        days = _under_each_reading(distinct := distinct.str.strip_chars())
        if UNDATED in days and _are_undated(days.pop(UNDATED), days, codes):
            days = {}
        by_order = {order: days.pop(order) for order in ORDERS if order in days}
        if "ymd" in by_order and chosen_order != "ymd" and not _year_may_lead(distinct, by_order):
            del by_order["ymd"]
        # Digits alone, such as 201001, are read with the year in full if they all can be.
        if days and not (_any_of(by_order) & ~_any_of(days)).any():
            by_order = {}
        return cls(distinct, codes, by_order, _ranked(days))

    @property
    def is_date(self) -> np.ndarray:
        found = np.zeros(len(self.distinct), dtype=bool) | _any_of(self.by_order) | _any_of(self.by_period)
        return spread(found, self.codes, False)

    @cached_property
    def possible(self) -> list[str]:
        """The orders that make a date of all cells in figures, unless another is far more evenly spaced."""
        n_cells = np.count_nonzero(_any_of(self.by_order))
        whole = {order: days for order, days in self.by_order.items() if _n_fitted(days) == n_cells > 0}
        uneven = {order: leaps(days) for order, days in whole.items() if len(whole) > 1}
        best = min(filter(None, uneven.values()), default=np.inf)
        most = best * (_CLEARLY if best == 1 else _CLEARLY_IF_FLAWED)
        return [order for order in whole if best > EVEN or uneven[order] < most]

    def cells(self, chosen: np.ndarray) -> np.ndarray:
        """Which cells hold one of the chosen texts."""
        return spread(chosen, self.codes, False)


def _distinct(text: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """Days repeat, so each is worked out once. Moments hardly do."""
    are_moments = len(text) > SHORT and matches(text[:SHORT], ":.*:|[- T][0-9]+:").any()
    return (text, np.arange(len(text))) if are_moments else encode(text)


def _under_each_reading(text: pl.Series) -> dict[str, np.ndarray]:
    """The texts of one shape make a matrix of digits, in which each part has its columns."""
    text, shapes, codes = shapes_of(text)
    digits = np.frombuffer(text.str.join("").item().encode("ascii", "replace"), np.uint8) - ord("0")
    starts = np.append(0, np.array(list(map(len, shapes)), dtype=int).take(codes).cumsum())
    found = defaultdict[str, np.ndarray](lambda: np.full(len(text), np.nan))
    groups = np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum())
    for shape, rows in zip(shapes, groups, strict=False):
        for name, parts in readings(shape) or first_of_two_days(shape):
            matrix = sliding_window_view(digits, len(shape))[starts[rows]]
            found[name][rows] = _days({role: _number(matrix, role, part) for role, part in parts.items()})
    return dict(found)


def _number(matrix: np.ndarray, role: str, part: Part) -> np.ndarray:
    values = np.full(len(matrix), 0 if part.length else part.low, dtype=float)
    for digits in matrix.T[part.start :][: part.length]:
        values = 10 * values + digits
    values[(values < part.low) | (values > part.high)] = np.nan
    return values / 10**part.length if role == "fraction" else values


def _days(parts: dict[str, Any]) -> np.ndarray:
    year = parts.get("year", _ANY_YEAR)
    if "short_year" in parts:
        year = 1900 + CENTURY_TURN + (parts["short_year"] - CENTURY_TURN) % 100
    month = 1 + sum(n * np.maximum(parts.get(period, 1) - 1, 0) for period, n in _MONTHS_IN.items())
    days = days_from_parts(*np.broadcast_arrays(year, month, parts.get("day", 1)))
    if "week" in parts:
        # The first week is the one with 4 January.
        days += 7 * (parts["week"] - 1) + 3 - day_of_week(np.nan_to_num(days) + 3)
    if "next_year" in parts:
        # Alone, 2011-12 is a month and not a season.
        days[(parts["next_year"] != (year + 1) % 100) | (len(days) == 1)] = np.nan
    return days + _seconds(defaultdict(int, parts)) / SECONDS_A_DAY if "hour" in parts else days


def _seconds(clock: dict[str, Any]) -> Any:
    """A time with an offset is moved to UTC."""
    hour = clock["hour"] % 12 + 12 * clock["pm"] if "am" in clock or "pm" in clock else clock["hour"]
    offset = (60 * clock["zone_h"] + clock["zone_m"]) * (1 - 2 * clock["west"])
    return 3600 * hour + 60 * (clock["minute"] - offset) + clock["second"] + clock["fraction"]


def _n_fitted(days: np.ndarray) -> int:
    return int(np.count_nonzero(~np.isnan(days)))


def _any_of(days: dict[str, np.ndarray]) -> np.ndarray:
    """Which texts some reading fits."""
    return np.asarray(np.logical_or.reduce([~np.isnan(read) for read in days.values()]))


def leaps(days: np.ndarray, usual: float | None = None) -> float:
    """How many times too long or short the steps are: 1 for a series, and 0 if there are too few to tell."""
    steps = np.diff(np.unique(days[~np.isnan(days)]))
    if len(steps) < (1 if usual else 7):
        return 0
    ratios = steps / (usual or np.median(steps))
    return float(np.maximum(ratios, 1 / ratios).mean())


def _are_undated(undated: np.ndarray, days: dict[str, np.ndarray], codes: np.ndarray) -> bool:
    """Jan 20 is a month, and not a day with no year, if the rows go on by months or quarters."""
    if _n_fitted(undated) < max(1, int(np.count_nonzero(_any_of(days)))):
        return False
    steps = np.abs(np.diff(spread(days.get("month", undated * np.nan), codes, np.nan)))
    return not (steps > 0).any() or float(np.median(steps[steps > 0])) > _DAYS_IN["quarter"] + 2


def _year_may_lead(text: pl.Series, days: dict[str, np.ndarray]) -> bool:
    """15/01/24 and 16/01/24 are two days, not two years. Only with dashes is the year often first."""
    spans = {order: np.ptp(read[read == read]) for order, read in days.items() if _n_fitted(read)}
    if "ymd" not in spans or not matches(text, r"^(?:[0-9]{2}[-/.]? ?){3}")[~np.isnan(days["ymd"])].all():
        return False
    year_first = spans.pop("ymd")
    return year_first < min(spans.values(), default=np.inf) or bool(matches(text, "^[0-9]{2}[-0-9]").any())


def _ranked(days: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """By the cells that they fit, then by evenness, then as the grammar lists them."""
    if len(days) < 2:
        return days
    fitted = {period: _n_fitted(read) for period, read in days.items()}
    close = _close({period: read for period, read in days.items() if fitted[period] == max(fitted.values())})
    return dict(sorted(days.items(), key=lambda item: (-fitted[item[0]], item[0] not in close)))


def _close(days: dict[str, np.ndarray]) -> list[str]:
    """The periods that leave nearly as few gaps as any."""
    uneven = {period: leaps(read, _DAYS_IN.get(period, 1)) for period, read in days.items()}
    return [period for period in days if uneven[period] <= _CLEARLY * min(uneven.values())]


def period_lengths(text: pl.Series) -> np.ndarray:
    """The months in each cell's period: 12, 6, 3 or 1, and 0 for a week, a day or anything else."""
    dates = Dates.of(text)
    months = np.where(matches(dates.distinct, "^[12][0-9]{3}$"), 12, 0)
    for period, days in reversed(dates.by_period.items()):
        months[~np.isnan(days)] = _MONTHS_IN.get(period, 0)
    return spread(months, dates.codes, 0)


def read_dates(draft: ColumnDraft, dates: Dates, style: FileStyle) -> tuple[np.ndarray, str]:
    """The days from 1970, and any doubt."""
    days, doubt = np.full(len(dates.distinct), np.nan), ""
    for period in reversed(_periods_in_force(draft, dates)):
        np.copyto(days, dates.by_period[period], where=~np.isnan(dates.by_period[period]))
    if (in_figures := _any_of(dates.by_order)).any():
        order = draft.setting("date_order") or ""
        if order not in dates.by_order:
            possible = _likely_orders(dates, style)
            order, doubt = (*possible, "dmy")[0], _note_order(draft, dates, possible)
        days = np.where(in_figures, dates.by_order[order], days)
    return spread(days, dates.codes, np.nan), doubt


def _periods_in_force(draft: ColumnDraft, dates: Dates) -> list[str]:
    """Best first. Where the second fits the same cells, the receipt offers it."""
    periods, days = list(dates.by_period), list(dates.by_period.values())
    if len(days) < 2 or not np.array_equal(np.isnan(days[0]), np.isnan(days[1])) or not _n_fitted(days[0]):
        return periods
    best, second = periods[:2]
    first = dates.cells(~np.isnan(days[0])).argmax()
    note = draft.note("period", f": {draft.example(first)} read as a {best}, and not as a {second}.", NO_ROWS)
    if len(_close({best: days[0], second: days[1]})) > 1:
        note = draft.receipt.doubted(note, f"Read by {best}")
    return periods if draft.receipt.decide(note, f"Read by {second}") else periods[1:]


def _likely_orders(dates: Dates, style: FileStyle) -> list[str]:
    """What the column leaves open may be settled by the other columns, or by the file's style."""
    possible, continental = dates.possible, style.separator == ";" or style.decimal_marks == {","}
    if len(style.date_orders) == 1 and style.date_orders <= set(possible):
        return list(style.date_orders)
    if "dmy" in possible and continental and matches(dates.distinct, r"^[0-9]{1,2}\.").any():
        return [order for order in possible if order != "mdy"]
    return possible


def _note_order(draft: ColumnDraft, dates: Dates, possible: list[str]) -> str:
    """Says which order was taken, or gives the doubt."""
    days, in_figures = dates.by_order, _any_of(dates.by_order)
    choices = {order: draft.choice(ORDERS[order].capitalize(), "date_order", order) for order in days}
    if not possible:
        only = [dates.cells(in_figures & np.isnan(days[other])) for other in ("mdy", "dmy")]
        examples = ", ".join(draft.example(mask.argmax()) for mask in only)
        message = f" mixes dates with the day first and the month first ({examples})."
        return draft.doubt("mixed_dates", message, first_of_each(*only), *choices.values())
    differing = np.flatnonzero(dates.cells(np.ptp([days[order] for order in possible], axis=0) > 0))
    if len(differing):
        ways = " or the ".join(map(ORDERS.__getitem__, possible))
        message = f": the date {draft.example(differing[0])} could have the {ways}."
        return draft.doubt("ambiguous_dates", message, differing, *map(choices.__getitem__, possible))
    del choices[possible[0]]
    message, shown = f": dates, {ORDERS[possible[0]]}.", np.flatnonzero(dates.cells(in_figures))
    draft.receipt.add(draft.note("date_order", message, shown, *choices.values()))
    return ""
