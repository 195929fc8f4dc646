"""Sorting that keeps ties in their order."""

import numpy as np


def stable_order(keys: np.ndarray) -> np.ndarray:
    """As numpy's stable argsort, which takes three times as long as two of its unstable sorts."""
    order = np.argsort(keys)
    ordered = keys[order]
    differs = ordered[1:] != ordered[:-1]
    if differs.all():
        return order
    runs = np.append(0, np.cumsum(differs)) * len(keys)
    return np.sort(runs + order) - runs
