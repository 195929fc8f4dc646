"""How a model's curve strays from the truth on average, and how it varies from sample to sample."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress, unwatched

from .generator import Generator
from .resampling import in_basis, resample, sampled_curves

CURVES = 40


@dataclass(frozen=True, eq=False)
class ManyCurves:
    # A row for each sample, along the rows of a design that were asked for.
    curves: np.ndarray
    average: np.ndarray
    # Means over the fit's rows. The bias needs a known truth.
    variance: float
    squared_bias: float | None


def many_curves(
    result: Result, truth: Generator | None, along: np.ndarray, seed: int, progress: Progress = unwatched
) -> ManyCurves:
    """With a truth, each sample has the same x and new normal noise. Without one, it is a bootstrap."""
    if truth is None:
        effects = resample(result, None, 1, CURVES, seed, progress).effects
        curves = sampled_curves(result, effects, along)
        return ManyCurves(
            curves, curves.mean(axis=0), effects.var(axis=0, ddof=1).sum() / result.n_used, None
        )
    # The basis is orthonormal, so noise in y is noise of the same size in each of the fit's effects.
    basis, rows = in_basis(result, result.design), result.design.rows
    means = (
        truth.truth([result.table[name].values[rows] for name in truth.features]) - result.solution.y_shift
    )
    expected = basis @ means
    noise = truth.noise * np.random.default_rng(seed).standard_normal((CURVES, len(expected)))
    return ManyCurves(
        sampled_curves(result, expected + noise, along),
        sampled_curves(result, expected, along),
        truth.noise**2 * result.rank / result.n_used,
        float(np.mean((expected @ basis - means) ** 2)),
    )
