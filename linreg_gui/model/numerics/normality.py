"""How normal a sample is: the Shapiro-Wilk test, and the positions of a Q-Q plot."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from statistics import NormalDist

import numpy as np

# The approximation of Royston (1995, algorithm AS R94) holds up to here.
SHAPIRO_MOST_ROWS = 5_000
_LAST_WEIGHTS = (
    (-2.706056, 4.434685, -2.07119, -0.147981, 0.221157, 0.0),
    (-3.582633, 5.682633, -1.752461, -0.293762, 0.042981, 0.0),
)


@dataclass(frozen=True)
class ShapiroWilk:
    statistic: float
    p: float


def shapiro_wilk(values: np.ndarray) -> ShapiroWilk | None:
    n = len(values)
    if not 3 <= n <= SHAPIRO_MOST_ROWS or np.ptp(values) == 0:
        return None
    ordered = np.sort(values - values.mean()) / np.ptp(values)
    w = min(1.0, float((_weights(n) @ ordered) ** 2 / (ordered @ ordered)))
    return ShapiroWilk(w, _p_value(w, n))


def normal_quantiles(shares: np.ndarray) -> np.ndarray:
    """Quantiles of the standard normal for many shares at once, to the five digits that a plot needs."""
    log_tails, z = _tail_table()
    return np.copysign(np.interp(np.log(np.minimum(shares, 1 - shares)), log_tails, z), shares - 0.5)


def plotting_positions(ranks: np.ndarray, n: int) -> np.ndarray:
    """The share of a distribution expected below each of n ordered values. Ranks count from 0."""
    offset = 0.375 if n <= 10 else 0.5
    return (ranks + 1 - offset) / (n + 1 - 2 * offset)


@cache
def _tail_table() -> tuple[np.ndarray, np.ndarray]:
    z = np.linspace(8, 0, 2_001)
    return np.log([math.erfc(value / math.sqrt(2)) / 2 for value in z.tolist()]), z


@lru_cache(maxsize=8)
def _weights(n: int) -> np.ndarray:
    scores = np.array([NormalDist().inv_cdf((i + 0.625) / (n + 0.25)) for i in range(n)])
    weights = scores / np.linalg.norm(scores)
    if n > 3:
        ends = 2 if n > 5 else 1
        last = np.array([weights[-1 - i] + np.polyval(_LAST_WEIGHTS[i], n**-0.5) for i in range(ends)])
        middle = scores[ends:-ends]
        weights = np.concatenate(
            [-last, middle * math.sqrt((1 - 2 * last @ last) / (middle @ middle)), last[::-1]]
        )
    return weights


def _p_value(w: float, n: int) -> float:
    if w == 1:
        return 1.0
    if n == 3:
        return max(0.0, 6 / math.pi * (math.asin(math.sqrt(w)) - math.pi / 3))
    y = math.log1p(-w)
    if n <= 11:
        limit = 0.459 * n - 2.273
        if y >= limit:
            return 0.0
        y = -math.log(limit - y)
        mean = np.polyval((-6.714e-4, 0.025054, -0.39978, 0.544), n)
        log_sd = np.polyval((-0.0020322, 0.062767, -0.77857, 1.3822), n)
    else:
        mean = np.polyval((0.0038915, -0.083751, -0.31082, -1.5861), math.log(n))
        log_sd = np.polyval((0.0030302, -0.082676, -0.4803), math.log(n))
    return math.erfc((y - mean) / math.exp(log_sd) / math.sqrt(2)) / 2
