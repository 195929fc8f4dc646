"""Weights that may be None, which stands for 1 on every row and costs no pass over them."""

from __future__ import annotations

import numpy as np


def by_weight(values: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    return values if weights is None else values * weights


def joint_weights(first: np.ndarray | None, second: np.ndarray | None) -> np.ndarray | None:
    return second if first is None else by_weight(first, second)


def weights_at(weights: np.ndarray | None, rows: np.ndarray | slice) -> np.ndarray | None:
    return None if weights is None else weights[rows]


def sum_of_squares(values: np.ndarray, weights: np.ndarray | None = None) -> float:
    return float(values @ by_weight(values, weights))
