"""What an axis shows, and where its ticks go."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linreg_gui.model.shaping.values import MONTHS
from linreg_gui.model.table import CALENDAR_YEARS, SECONDS_A_DAY, Column

from .logarithms import signed_change
from .numbers import MINUS, abbreviated, fixed, number
from .quantities import is_currency

Range = tuple[float, float]

# Calendar steps as (numpy unit, count, length in days), finest first.
_DATE_STEPS = [
    *(("s", k, k / SECONDS_A_DAY) for k in (1, 2, 5, 15, 30)),
    *(("m", k, k / 1440) for k in (1, 5, 15, 30)),
    *(("h", k, k / 24) for k in (1, 3, 6, 12)),
    *(("D", k, k) for k in (1, 2, 7, 14)),
    *(("M", k, k * 30.44) for k in (1, 2, 3, 6)),
    *(("Y", k, k * 365.25) for k in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)),
]


@dataclass(frozen=True)
class Axis:
    label: str = ""
    is_date: bool = False
    # Names for the positions 0, 1, 2 and so on.
    levels: tuple[str, ...] = ()
    # If positions are logarithms, their base. The ticks then read in the original units.
    log_base: float | None = None
    # A currency or a percent sign, which each tick carries.
    unit: str = ""
    # Whether positions run from 0 to 1, and read as percentages.
    is_share: bool = False

    @classmethod
    def of(cls, column: Column) -> Axis:
        unit = column.unit if column.unit == "%" or is_currency(column.unit) else ""
        return cls(column.name, column.is_date, unit=unit)

    @property
    def name(self) -> str:
        """The label, less its word on the scale."""
        return self.label.removesuffix(" (log scale)")

    def of_gaps(self, label: str) -> Axis:
        """An axis for differences between this one's values."""
        return Axis(label, unit="" if self.log_base else self.unit)

    @property
    def unnamed(self) -> Axis:
        """The same ticks, for a plot whose neighbour carries the label."""
        return replace(self, label="")

    def spelt_gap(self, gap: float) -> str:
        """A distance along the axis, with its sign: +$1,200, or −12% on a log scale."""
        if self.log_base is not None:
            return signed_change(gap, self.log_base)
        if self.is_share or self.unit == "%":
            text = f"{number(100 * gap if self.is_share else gap, 3)} points"
        else:
            text = f"{number(gap, 3)} days" if self.is_date else self._with_unit(number(gap, 3))
        return f"+{text}" if gap > 0 else text

    def ticks(self, low: float, high: float, most: int) -> dict[float, str]:
        """About `most` round positions between low and high, with their labels."""
        if not (math.isfinite(high - low) and high > low):
            return {}
        if self.levels:
            shown = range(max(0, math.ceil(low)), min(len(self.levels), math.floor(high) + 1))
            return {float(i): self.levels[i] for i in _thinned(shown, most)}
        if self.is_share:
            percents = Axis(unit="%").ticks(100 * max(low, 0) - 1e-9, 100 * min(high, 1) + 1e-9, most)
            return {value / 100: text for value, text in percents.items()}
        return {value: self._with_unit(text) for value, text in self._numbers(low, high, most).items()}

    def _with_unit(self, text: str) -> str:
        if not is_currency(self.unit):
            return text + self.unit
        sign, size = (MINUS, text[1:]) if text.startswith(MINUS) else ("", text)
        return sign + self.unit + (f"{size}0" if re.search(r"\.\d$", size) else size)

    def _numbers(self, low: float, high: float, most: int) -> dict[float, str]:
        # Calendar years read better whole, and without a thousands mark.
        years = not self.unit and low > CALENDAR_YEARS[0] and high < CALENDAR_YEARS[1]
        rough = (high - low) / max(most, 1)
        if self.log_base is not None:
            return _log_ticks(low, high, most, self.log_base)
        if self.is_date and max(-low, high) < 1e6:
            return _date_ticks(low, high, rough)
        rough = max(rough, 1) if years and high - low >= 2 else rough
        decade = math.floor(math.log10(rough))
        step = next(k * 10.0**decade for k in (1, 2, 5, 10) if k * 10.0**decade >= rough)
        values = [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]
        if len(values) < 2 < most:
            # One tick alone gives no scale.
            return self._numbers(low, high, most + 1)
        if not 1e-7 <= step < 1e15:
            digits = 1 + round(math.log10(max(abs(low), abs(high)) / step))
            return {value: number(value, max(digits, 1)) for value in values}
        # Not where the ticks differ only in their last digits, as timestamps do.
        if step >= 1e6 and max(-low, high) < 1e4 * step:
            return {value: abbreviated(value, 6) for value in values}
        decimals = max(0, -math.floor(math.log10(step) + 1e-9))
        return {value: fixed(value, decimals).replace(",", "" if years else ",") for value in values}


# An axis with neither a name nor ticks.
NO_AXIS = Axis(levels=("",))


def _thinned(values: Sequence[Any], most: int) -> Sequence[Any]:
    return values[:: max(1, math.ceil(len(values) / max(most, 1)))]


def _log_ticks(low: float, high: float, most: int, base: float) -> dict[float, str]:
    first, last = (min(max(end * math.log10(base), -300), 300) for end in (low, high))
    if last - first < 0.6:
        labels = Axis().ticks(10**first, 10**last, most)
    else:
        decades = range(math.floor(first), math.floor(last) + 1)
        for leads in ((1, 2, 3, 5), (1, 2, 5), (1, 3), (1,)):
            values = [k * 10.0**d for d in decades for k in leads if first <= d + math.log10(k) <= last]
            if len(values) <= most:
                break
        labels = {value: number(value) for value in _thinned(values, most)}
    return {math.log(value, base): label for value, label in labels.items()}


def _date_ticks(low: float, high: float, rough: float) -> dict[float, str]:
    unit, count, _ = next((step for step in _DATE_STEPS if step[2] >= rough), _DATE_STEPS[-1])
    first, last = (
        int(np.datetime64(round(end * SECONDS_A_DAY), "s").astype(f"M8[{unit}]").astype(np.int64))
        for end in (low, high)
    )
    moments = np.arange(first - first % count, last + 1, count).astype(f"M8[{unit}]").astype("M8[s]")
    ticks = {}
    for moment in moments:
        day, time = str(moment).split("T")
        year, month, date = day.rsplit("-", 2)
        name = MONTHS[int(month) - 1]
        labels = {"Y": year, "M": f"{name} {year}", "D": f"{int(date)} {name} {year}"}
        clock = time if unit == "s" else time[:5]
        label = labels.get(unit, f"{int(date)} {name}" if time == "00:00:00" else clock)
        ticks[float(moment.astype(np.int64)) / SECONDS_A_DAY] = label
    return {value: label for value, label in ticks.items() if low <= value <= high}


def span(*arrays: np.ndarray | Range, margin: float = 0.05) -> Range:
    """A range that holds every finite value, with a margin."""
    ends = [end for array in arrays for end in _finite_ends(np.asarray(array))]
    low, high = (float(min(ends)), float(max(ends))) if ends else (0.0, 1.0)
    flat = high - low <= 1e-14 * abs(high)
    pad = (abs(high) * 0.1 or 1.0) if flat else (high - low) * margin
    return low - pad, high + pad


def _finite_ends(array: np.ndarray) -> list[float]:
    ends = [array.min(), array.max()] if array.size else []
    return ends if all(map(math.isfinite, ends)) else _finite_ends(array[np.isfinite(array)])
