"""Dates and times. Days and clock times repeat, so each distinct one is worked out once."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cells import encode, matches, spread
from linreg_gui.files.spreadsheet.vocabulary import MONTHS, QUARTER
from linreg_gui.model.table import SECONDS_A_DAY
from linreg_gui.model.time.periods import days_from_parts

from .column_draft import ColumnDraft, first_of_each, floats

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
# A two-digit year below this is in the 2000s.
CENTURY_TURN = 50
_MONTH_NUMBERS = {name: str(number) for number, names in enumerate(MONTHS, 1) for name in names.split()}
_MONTH_NUMBERS |= {
    q: str(3 * n + 1) for n, roman in enumerate(("i", "ii", "iii", "iv")) for q in (f"q{n + 1}", roman)
}
_BEFORE_CLOCK = "(?:[T:]|,? +(?:at )?)"
_CLOCK_PART = _BEFORE_CLOCK + "[0-9]{1,2}:[0-9]{2}.*$"
# The name of a zone, such as CST, does not say which offset is meant, so it moves nothing.
_CLOCK = (
    f"^{_BEFORE_CLOCK}"
    r"(?P<h>[0-9]{1,2}):(?P<m>[0-5][0-9])(?::(?P<s>[0-6][0-9](?:[.,][0-9]+)?))?\s*"
    r"(?i:(?P<half>[ap])\.?\s?m\.?)?\s*(?:Z|UTC|[A-Z]{2,3}T)?(?:(?P<zh>[-+][0-9]{1,2}):?(?P<zm>[0-9]{2})?)?$"
)
_WEEKDAY = r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? +"
_D, _M, _NAME = "(?P<d>[0-9]{1,2})", "(?P<m>[0-9]{1,2})", r"(?P<m>\p{L}+)"
_YYYY, _Y, _NTH = "(?P<y>[0-9]{4})", "(?P<y>[0-9]{4}|[0-9]{2})", "(?:st|nd|rd|th|er)?"
_CLEAR = (
    f"{_YYYY}[-/.年년] ?{_M}[-/.月월] ?{_D}[.日일]?",
    f"{_D}{_NTH}[-./ ]*{_NAME}[-.,/ ]*{_Y}",
    f"{_NAME}[-./ ]+{_D}{_NTH}[-,/ ]+{_Y}",
    f"{_YYYY}[-/ ]{_NAME}[-/ ]{_D}",
    f"{_NAME}[-.,/ ]*{_YYYY}",
    f"{_NAME}\\.?(?:[-/]| ?')(?P<y>[0-9]{{2}})",
    f"{_YYYY}(?:[-/:_ ]|[.年년] ?|[-_ ]?mm?){_M}[月월]?",
    f"{_YYYY}[-:/. _]?{_NAME}",
    f"{_Y}[-:/. _]?(?P<m>q[1-4])",
    f"(?P<m>q[1-4])[-/ ']*{_Y}",
    f"{_YYYY}[-_ ]?w(?P<week>[0-5]?[0-9])",
    f"{_YYYY}(?P<m>[01][0-9])(?P<d>[0-3][0-9])",
    f"{_M}[-/]{_YYYY}",
)
_GAP = "[-/.] ?"
_BY_ORDER = {
    "dmy": f"{_D}{_GAP}{_M}{_GAP}{_Y}",
    "mdy": f"{_M}{_GAP}{_D}{_GAP}{_Y}",
    "ymd": f"(?P<y>[0-9]{{2}}){_GAP}{_M}{_GAP}{_D}",
}
# Version numbers such as 1.2.10 are not dates.
_VERSION = r"^(?:[0-9]\.[0-9]+|[0-9]+\.[0-9])\.[0-9]{2}$"


@dataclass
class Dates:
    """A column's cells as days from 1970, before the order of day and month is known."""

    clear: np.ndarray
    # The reading in each order of the cells, such as 3/4/2024, that depend on it, and which those are.
    by_order: dict[str, np.ndarray]
    in_figures: np.ndarray
    is_date: np.ndarray
    # The orders that make a date of all of them, unless another is far more evenly spaced.
    possible: list[str]
    dotted: bool

    @classmethod
    def of(cls, text: pl.Series, chosen: str | None) -> "Dates":
        clock: np.ndarray | None = None
        if (text.str.len_bytes() > 10).any() and text.str.contains(":|[0-9]T").any():
            text = text.str.strip_chars().str.replace("^([0-9]{8}[T:][0-9]{2})([0-9]{2})", "$1:$2")
            text = text.str.replace("^([0-9]{8}[T:][0-9:]{5})([0-9]{2})", "$1:$2")
            day_text = text.str.replace(_CLOCK_PART, "")
            clocks, codes = encode(text.str.strip_prefix(day_text))
            text, clock = day_text, spread(_share_of_day(clocks), codes, np.nan)
        distinct, codes = encode(text)
        distinct = distinct.str.strip_chars().str.to_lowercase().str.replace(f"{_WEEKDAY}|{_VERSION}", "")
        distinct = _with_plain_quarters(distinct)
        clear = np.full(len(distinct), np.nan)
        for pattern in () if _are_split_years(distinct) else _CLEAR:
            if np.isnan(clear).any():
                clear = np.where(np.isnan(clear), _days(distinct, pattern), clear)

        def of_cells(days: np.ndarray) -> np.ndarray:
            return spread(days, codes, np.nan) if clock is None else spread(days, codes, np.nan) + clock

        orders = {o: _days(distinct, _BY_ORDER[o]) for o in ORDERS if np.isnan(clear).any()}
        if orders and chosen != "ymd" and not _year_may_lead(distinct, orders):
            del orders["ymd"]
        readings = {order: of_cells(days) for order, days in orders.items()}
        in_figures = np.logical_or.reduce([np.zeros(len(codes), bool), *map(np.isfinite, readings.values())])
        whole = {o: days[in_figures] for o, days in readings.items() if not np.isnan(days[in_figures]).any()}
        dotted, clear = bool(matches(distinct, r"^[0-9]{1,2}\.").any()), of_cells(clear)
        return cls(clear, readings, in_figures, in_figures | ~np.isnan(clear), _most_even(whole), dotted)


def _with_plain_quarters(text: pl.Series) -> pl.Series:
    """However a quarter is spelt, as q3."""
    text = text.str.replace(r"[. ]([1-4])/4$", "q$1")
    if not matches(text, "^[0-9]{4}:(?:0?[5-9]|1[0-2]|0[1-4])$").any():
        text = text.str.replace("^([0-9]{4}):([1-4])$", "${1}q$2")
    if not matches(text, f"^(?i:{QUARTER})$").any():
        return text
    word = r"\p{L}[\p{L}. ]*"
    text = text.str.replace(f"^([1-4])[.°]? ?{word}", "q$1-")
    return text.str.replace(f"(?:{word}0?([1-4])\\b|([1-4])[.°]? ?{word}$)", "q$1$2")


def _are_split_years(text: pl.Series) -> bool:
    """Whether 2008-09 is a season or a financial year, and not a September."""
    first, second = map(floats, text.str.extract_groups("^([0-9]{4})[-/]([0-9]{2})$").struct.unnest())
    return bool(1 < np.sum((first + 1) % 100 == second) == np.sum(first > 0))


def _year_may_lead(text: pl.Series, days: dict[str, np.ndarray]) -> bool:
    """15/01/24 and 16/01/24 are two days, not two years. Only with dashes is the year often first."""
    spans = {order: np.ptp(read[read == read]) for order, read in days.items() if (read == read).any()}
    is_padded = matches(text, "^[0-9]{2}[-/.][0-9]{2}[-/.][0-9]{2}$")[~np.isnan(days["ymd"])].all()
    is_shortest = all(spans.get("ymd", np.inf) < span for order, span in spans.items() if order != "ymd")
    return "ymd" in spans and bool(is_padded and (is_shortest or matches(text, "^[0-9]{2}-").any()))


def _most_even(readings: dict[str, np.ndarray]) -> list[str]:
    steps = {order: np.diff(np.unique(days)) for order, days in readings.items() if len(readings) > 1}
    # The mean step over the usual one: 1 for a series, and far more where it leaps.
    leaps = {order: step.mean() / np.median(step) for order, step in steps.items() if len(step) > 3}
    best = min(leaps.values(), default=np.inf)
    return [order for order in readings if best > 3 or leaps.get(order, 0) < 4 * best]


def _days(text: pl.Series, pattern: str) -> np.ndarray:
    if not matches(text, f"^{pattern}$").any():
        return np.full(len(text), np.nan)
    parts = text.str.extract_groups(f"^{pattern}$").struct.unnest()
    if "week" in parts:
        weeks = parts["y"] + "-" + parts["week"].str.zfill(2) + "-1"
        return floats(weeks.str.to_date("%G-%V-%u", strict=False))
    year, month = floats(parts["y"]), floats(parts["m"].replace(_MONTH_NUMBERS))
    day = floats(parts["d"]) if "d" in parts else np.ones(len(text))
    year += np.where(year < CENTURY_TURN, 2000, np.where(year < 100, 1900, 0))
    return np.where((year >= 1000) & (year < 3000), days_from_parts(year, month, day), np.nan)


def _share_of_day(clocks: pl.Series) -> np.ndarray:
    """A time with an offset is moved to UTC."""
    parts = clocks.str.extract_groups(_CLOCK).struct.unnest()
    hour, half = floats(parts["h"]), parts["half"].str.to_lowercase().fill_null("").to_numpy()
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "p"))
    second, zone_hours, zone_minutes = (
        np.nan_to_num(floats(parts[name].str.replace(",", "."))) for name in ("s", "zh", "zm")
    )
    minute = floats(parts["m"]) - 60 * zone_hours - np.copysign(zone_minutes, zone_hours)
    seconds = np.where(hour <= 24, 3600 * hour + 60 * minute + second, np.nan)
    return np.where((clocks == "").to_numpy(), 0, seconds / SECONDS_A_DAY)


def read_dates(
    draft: ColumnDraft, dates: Dates, file_orders: set[str], continental: bool
) -> tuple[np.ndarray, str]:
    """The days from 1970, and any doubt. `continental` files use semicolons or decimal commas."""
    in_figures = dates.in_figures
    if not in_figures.any():
        return dates.clear, ""
    possible, positions, doubt = dates.possible, np.flatnonzero(in_figures), ""
    readings = dates.by_order
    choices = {order: draft.choice(ORDERS[order].capitalize(), "date_order", order) for order in readings}
    order = draft.setting("date_order")
    if order not in readings:
        if len(possible) > 1 and len(file_orders) == 1 and file_orders <= set(possible):
            possible = list(file_orders)
        elif "dmy" in possible and dates.dotted and continental:
            possible = [order for order in possible if order != "mdy"]
        order = possible[0] if possible else "dmy"
        differing = np.logical_or.reduce([in_figures & (readings[o] != readings[order]) for o in possible])
        if not possible:
            only = [in_figures & np.isnan(readings[other]) for other in ("mdy", "dmy")]
            examples = ", ".join(draft.example(mask.argmax()) for mask in only)
            message = f" mixes dates with the day first and the month first ({examples})."
            doubt = draft.doubt("mixed_dates", message, first_of_each(*only), *choices.values())
        elif differing.any():
            ways = " or the ".join(ORDERS[o] for o in possible)
            message = f": the date {draft.example(differing.argmax())} could have the {ways}."
            offered = [choices[o] for o in possible]
            doubt = draft.doubt("ambiguous_dates", message, np.flatnonzero(differing), *offered)
        else:
            others = [choice for other, choice in choices.items() if other != order]
            draft.receipt.add(draft.note("date_order", f": dates, {ORDERS[order]}.", positions, *others))
    assert order is not None
    return np.where(in_figures, readings[order], dates.clear), doubt
