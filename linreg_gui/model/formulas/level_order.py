"""The order in which a column's levels are shown. Coefficients keep R's order, whatever this is."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from linreg_gui.model.table import Column

_NUMBER = re.compile(r"(?:^-)?\d+(?:\.\d+)?")
_THOUSANDS_MARK = re.compile(r"(?<=\d),(?=\d{3})")
# More levels than this that start with a number are addresses or codes.
_MOST_BANDS = 60


def has_own_order(column: Column) -> bool:
    return column.ordered or not column.is_category or _are_bands(column.levels)


def is_numbered(column: Column) -> bool:
    """Whether its levels are bands, or differ only in a number, as Week 2 and Week 10 do."""
    if len(column.levels) > _MOST_BANDS:
        return False
    return _are_bands(column.levels) or len({_NUMBER.sub("", level) for level in column.levels}) == 1


def shown_order(column: Column, codes: list[int]) -> list[int]:
    """Some of a category's codes, from low to high if its levels are numbered, and otherwise as they came."""
    if column.ordered or not is_numbered(column):
        return codes
    numbers = [_numbers_in(level) for level in column.levels]
    lowest = min(numbers, default=None)

    def place(code: int) -> tuple[list[float], int]:
        # Of two levels with one number, the wordier lies further out: "Under 1", "1", "3", "Over 3".
        length = len(column.levels[code])
        return numbers[code], -length if numbers[code] == lowest else length

    return sorted(codes, key=place)


def _are_bands(levels: Sequence[str]) -> bool:
    """Such as "18-29", "$25,000 - $49,999" or "1 - Never". Some may be worded, such as "Under 18"."""
    return len(levels) <= _MOST_BANDS and 3 * sum(bool(re.match(r"\W*\d", x)) for x in levels) > len(levels)


def _numbers_in(level: str) -> list[float]:
    """A level with none, such as "No answer", goes last."""
    return [float(number) for number in _NUMBER.findall(_THOUSANDS_MARK.sub("", level))] or [math.inf]
