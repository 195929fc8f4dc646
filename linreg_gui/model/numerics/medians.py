"""The median of values that may each stand for several."""

import numpy as np


def median(values: np.ndarray, weights: np.ndarray | None = None) -> float:
    """Of at least one value, and no NaN. With whole weights, that of the values repeated as many times."""
    if weights is None:
        # np.median partitions at several places, which takes five times as long as at one.
        half = len(values) // 2
        parted = np.partition(values, half)
        return float(parted[half] if len(values) % 2 else (parted[:half].max() + parted[half]) / 2)
    order = np.argsort(values)
    below = np.cumsum(weights[order]) / weights.sum()
    return float(values[order[np.searchsorted(below, (0.5 - 1e-12, 0.5 + 1e-12))]].mean())
