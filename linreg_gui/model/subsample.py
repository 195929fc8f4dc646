"""Judging a long table on some of its rows."""

from functools import lru_cache

import numpy as np

ENOUGH_ROWS = 20_000


@lru_cache(maxsize=16)
def subsample(n: int, most: int = ENOUGH_ROWS) -> np.ndarray | slice:
    """All n rows, or `most` of them in order. They are random, since every k-th row can hide a pattern."""
    return slice(None) if n <= most else np.sort(np.random.default_rng(0).choice(n, most, replace=False))
