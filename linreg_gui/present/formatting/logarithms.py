"""The way back from a logarithm, for figures that are about to be written out."""

import math
from typing import Any

import numpy as np

# The exponential of any more than this would overflow.
_MOST_NATURAL = 700


def unlogged(value: float, base: float = math.e) -> float:
    return math.exp(min(value * math.log(base), _MOST_NATURAL))


def relative_change(gaps: np.ndarray | float, base: float) -> Any:
    """What gaps between logarithms come to as shares, such as 0.1 for a rise of 10%."""
    return np.expm1(np.minimum(gaps * math.log(base), _MOST_NATURAL))
