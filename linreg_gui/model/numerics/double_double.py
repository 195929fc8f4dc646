"""Double-double arithmetic: a value is a (high, low) pair of float64 arrays, about 32 digits in all."""

from __future__ import annotations

import numpy as np

Pair = tuple[np.ndarray, np.ndarray]

_SPLITTER = 2.0**27 + 1


def exact(values: np.ndarray) -> Pair:
    return values, np.zeros_like(values)


def _two_sum(a: np.ndarray, b: np.ndarray) -> Pair:
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def _halves(a: np.ndarray) -> Pair:
    scaled = a * _SPLITTER
    high = scaled - (scaled - a)
    return high, a - high


def add(a: Pair, b: Pair) -> Pair:
    high, low = _two_sum(a[0], b[0])
    return _two_sum(high, low + (a[1] + b[1]))


def multiply(a: Pair, b: Pair) -> Pair:
    (a_high, a_low), (b_high, b_low) = _halves(a[0]), _halves(b[0])
    high = a[0] * b[0]
    lost = ((a_high * b_high - high) + a_high * b_low + a_low * b_high) + a_low * b_low
    return high, lost + (a[0] * b[1] + a[1] * b[0])


def total(a: Pair, axis: int) -> Pair:
    """Sum along an axis. Rounding the addends to a common grid makes their sum exact."""
    _, exponent = np.frexp(np.abs(a[0]).max(axis, keepdims=True) * (a[0].shape[axis] + 2))
    grid = np.ldexp(1.0, exponent)
    coarse = (a[0] + grid) - grid
    return _two_sum(coarse.sum(axis), ((a[0] - coarse) + a[1]).sum(axis))


def combine(weights: Pair, rows: Pair) -> Pair:
    """weights @ rows, for a vector of weights."""
    return total(multiply((weights[0][:, None], weights[1][:, None]), rows), axis=0)
