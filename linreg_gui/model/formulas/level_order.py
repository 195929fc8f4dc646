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
_LOW = "(disagree|dissatisfied|unsatisfied|unlikely|unimportant|poor|bad|low|rarely|seldom)"
_HIGH = "(agree|satisfied|likely|important|good|high|often|frequently)"
# The steps of the usual worded scales, from low to high.
_STEPS = (
    f"never|not (at all )?{_HIGH}|extremely {_LOW}",
    f"(strongly|very) {_LOW}",
    _LOW,
    f"(somewhat|slightly) {_LOW}|occasionally",
    "neutral|neither .+|fair|average|medium|moderate|sometimes",
    f"(somewhat|slightly) {_HIGH}",
    _HIGH,
    f"(strongly|very) {_HIGH}",
    f"always|excellent|extremely {_HIGH}",
)


def has_own_order(column: Column) -> bool:
    return column.ordered or not column.is_category or _are_bands(column.levels) or _is_scale(column.levels)


def is_numbered(column: Column) -> bool:
    """Whether its levels are bands, or differ only in a number, as Week 2 and Week 10 do."""
    if len(column.levels) > _MOST_BANDS:
        return False
    return _are_bands(column.levels) or len({_NUMBER.sub("", level) for level in column.levels}) == 1


def shown_order(column: Column, codes: list[int]) -> list[int]:
    """Some of a category's codes, from low to high if its levels are numbered or a worded scale."""
    if not column.ordered and _is_scale(column.levels):
        return sorted(codes, key=lambda code: _step(column.levels[code]))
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


def _is_scale(levels: Sequence[str]) -> bool:
    """Such as Disagree, Neutral and Agree: each level is a step, and no two are the same one."""
    return 2 < len(levels) <= len(_STEPS) and len({*map(_step, levels)} - {0}) == len(levels)


def _step(level: str) -> int:
    """Its place on a worded scale, from 1, or 0 if it has none."""
    return next((i for i, step in enumerate(_STEPS, 1) if re.fullmatch(step, level.lower())), 0)


def _numbers_in(level: str) -> list[float]:
    """A level with none, such as "No answer", goes last."""
    return [float(number) for number in _NUMBER.findall(_THOUSANDS_MARK.sub("", level))] or [math.inf]
