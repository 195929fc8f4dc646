"""Clouds of points for guessing the correlation."""

from __future__ import annotations

import math

import numpy as np

_POINTS = 60


def mystery_cloud(seed: int) -> tuple[np.ndarray, np.ndarray, float]:
    """x and y in standard units, and their correlation, which is exactly a whole number of hundredths."""
    random = np.random.default_rng(seed)
    r = int(random.integers(-97, 98)) / 100
    draws = random.standard_normal((_POINTS, 2))
    x, other = np.linalg.qr(draws - draws.mean(axis=0))[0].T * math.sqrt(_POINTS - 1)
    return x, r * x + math.sqrt(1 - r * r) * other, r
