"""Judging a long table on some of its rows."""

import numpy as np


def subsample(n: int, most: int = 20_000) -> np.ndarray | slice:
    """All n rows, or `most` of them in order. They are random, since every k-th row can hide a pattern."""
    return slice(None) if n <= most else np.sort(np.random.default_rng(0).choice(n, most, replace=False))
