"""The median of values that may each stand for several."""

import numpy as np


def median(values: np.ndarray, weights: np.ndarray | None) -> float:
    """With whole weights, that of the values repeated as many times."""
    if weights is None:
        return float(np.median(values))
    order = np.argsort(values)
    below = np.cumsum(weights[order]) / weights.sum()
    return float(values[order[np.searchsorted(below, (0.5 - 1e-12, 0.5 + 1e-12))]].mean())
