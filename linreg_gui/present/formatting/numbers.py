"""Numbers as people read them: grouped digits, a true minus sign, and never nan or -0."""

from __future__ import annotations

import math
from collections.abc import Callable

from linreg_gui.model.wording import figure, values_of

UNDEFINED = "–"
MINUS = "−"
_MOST_SPOKEN_DIGITS = 6


def fixed(value: float, decimals: int) -> str:
    return figure(f"{value:z,.{decimals}f}".replace("-", MINUS), value) if math.isfinite(value) else UNDEFINED


def number(value: float, digits: int = 4) -> str:
    """At least `digits` significant digits, less trailing zeros. Whole digits are never rounded away."""
    if not math.isfinite(value) or value == 0:
        return fixed(value, 0)
    if not 1e-7 <= abs(value) < 1e15:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        return figure(f"{_trimmed(mantissa)}e{int(exponent)}".replace("-", MINUS), value)
    return figure(_trimmed(fixed(value, max(0, digits - 1 - math.floor(math.log10(abs(value)))))), value)


def spoken(value: float, digits: int = 4) -> str:
    """As `number`, but "1.86 trillion" where the digits would be too many to take in."""
    if abs(value) < 1e9 or digits > _MOST_SPOKEN_DIGITS:
        return number(value, digits)
    return abbreviated(value, digits).replace("B", " billion").replace("T", " trillion")


def abbreviated(value: float, digits: int = 4) -> str:
    """As `number`, but 2.5M, 2.5B or 2.5T, for where there is little room."""
    for size, letter in ((1e12, "T"), (1e9, "B"), (1e6, "M")):
        if size <= abs(value) < 1e15:
            return number(value / size, digits) + letter
    return number(value, digits)


def interval(low: float, high: float, digits: int = 3, spell: Callable[[float, int], str] = number) -> str:
    """ "low to high", with enough digits to tell the ends apart."""
    if not (math.isfinite(low) and math.isfinite(high)):
        return UNDEFINED
    if high > low:
        digits = max(digits, min(15, 2 + int(math.log10(max(abs(low), abs(high)) / (high - low)))))
    # As spelt, which may be in percent or back from a logarithm.
    first, last = spell(low, digits), spell(high, digits)
    return figure(f"{first} to {last}", *values_of(first), *values_of(last))


def p_value(p: float) -> str:
    return figure("< 0.001", p) if p < 0.001 else fixed(p, 3)


def equals_p(p: float) -> str:
    """What follows "p" in a sentence: "= 0.032" or "< 0.001"."""
    return p_value(p) if p < 0.001 else f"= {p_value(p)}"


def share(value: float) -> str:
    """R² and the like. Only a perfect fit reads as 1."""
    decimals = 3
    while abs(value) < 1 and round(abs(value), decimals) == 1 and decimals < 15:
        decimals += 1
    return fixed(value, decimals)


def percent(fraction: float, digits: int = 4) -> str:
    return (
        figure(f"{number(100 * fraction, digits)}%", 100 * fraction) if math.isfinite(fraction) else UNDEFINED
    )


def _trimmed(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text
