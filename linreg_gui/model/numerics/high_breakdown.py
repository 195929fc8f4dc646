"""Yohai's MM regression, which up to half of the rows cannot drag however they lie."""

from __future__ import annotations

import numpy as np

# Tukey's bisquare, tuned for 50% breakdown in the scale and 95% efficiency in the fit.
_FOR_SCALE, _FOR_FIT = 1.548, 4.685
_STARTS, _KEPT, _MOST_SEARCHED = 80, 4, 15


def mm_fit(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Coefficients and the residuals' scale, for well-conditioned `x` and `y` that is left by least squares.

    A direction that some rows say nothing about, such as an absent level, stays as least squares has it.
    """
    n, width = x.shape
    size = float(np.abs(y).max())
    if not size or not width:
        return np.zeros(width), 0.0
    y = y / size
    ridge = np.eye(width) * 1e-12 * np.einsum("ij,ij", x, x)

    def solved(weights: np.ndarray) -> np.ndarray:
        weighted = x.T * weights[:, None, :]
        return np.linalg.solve(weighted @ x + ridge, (weighted @ y)[..., None])[..., 0]

    def closeness(fits: np.ndarray, reach: np.ndarray) -> np.ndarray:
        return np.maximum(1 - ((y - fits @ x.T) / reach[:, None]) ** 2, 0)

    def rescaled(fits: np.ndarray, scales: np.ndarray) -> np.ndarray:
        near = closeness(fits, _FOR_SCALE * scales)
        return scales * np.sqrt((n - (near * near * near).sum(axis=1)) / ((n - width) / 2)) + 1e-30

    # Each start passes through as few rows as can be, so that some start is free of outliers.
    draws = np.random.default_rng(0).random((_STARTS if width <= _MOST_SEARCHED else 0, n))
    chosen = draws <= np.partition(draws, width - 1)[:, width - 1, None]
    fits = np.vstack([np.zeros(width), solved(chosen.astype(float))])
    scales = np.median(np.abs(y - fits @ x.T), axis=1) / 0.6745 + 1e-30
    for steps, kept in ((2, _KEPT), (12, 1)):
        for _ in range(steps):
            scales = rescaled(fits, rescaled(fits, scales))
            fits = solved(closeness(fits, _FOR_SCALE * scales) ** 2)
        scales = rescaled(fits, rescaled(fits, scales))
        best = np.argsort(scales)[:kept]
        fits, scales = fits[best], scales[best]
    for _ in range(15):
        fits = solved(closeness(fits, _FOR_FIT * scales) ** 2)
    return fits[0] * size, float(scales[0]) * size
