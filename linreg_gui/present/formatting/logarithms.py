"""The way back from a logarithm, for figures that are about to be written out."""

import math
from typing import Any

import numpy as np

from linreg_gui.model.wording import figure

from .numbers import number, percent
from .quantities import signed

# The exponential of any more than this would overflow.
_MOST_NATURAL = 700
# Outside these ratios, a percentage is hard to take in.
_LEAST_RATIO, _MOST_RATIO = 0.01, 10


def unlogged(value: float, base: float = math.e) -> float:
    return math.exp(min(value * math.log(base), _MOST_NATURAL))


def relative_change(gaps: np.ndarray | float, base: float) -> Any:
    """What gaps between logarithms come to as shares, such as 0.1 for a rise of 10%."""
    return np.expm1(np.minimum(gaps * math.log(base), _MOST_NATURAL))


def times(gap: float, base: float, digits: int = 3) -> str:
    """A wide gap between logarithms, as "25 times" or "1/250". Empty where a percentage will do."""
    if _LEAST_RATIO < unlogged(gap, base) < _MOST_RATIO:
        return ""
    ratio = number(unlogged(abs(gap), base), digits)
    return f"{ratio} times" if gap > 0 else f"1/{ratio}"


def signed_change(gap: float, base: float, digits: int = 3) -> str:
    """A gap between logarithms in brief, such as −12%, ×25 or ÷250."""
    if times(gap, base):
        ratio = unlogged(abs(gap), base)
        return figure(("×" if gap > 0 else "÷") + number(ratio, digits), ratio)
    return signed(gap, percent(abs(relative_change(gap, base)), digits))
