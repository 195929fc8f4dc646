"""How a category's levels compare: as they stand, like for like, and pair by pair."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.inference import Estimates
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.typical_rows import Feature

from .averages import averages, most_cases, row_shares

_MOST_PAIRED = 100


@dataclass(frozen=True, eq=False)
class Means:
    """Parallel arrays, in the order of the feature's levels, on the scale of the formula's target."""

    levels: tuple[str, ...]
    n: np.ndarray
    raw: np.ndarray
    adjusted: Estimates


@dataclass(frozen=True, eq=False)
class Differences:
    """The adjusted mean of each level in `a` less that of its partner in `b`."""

    a: tuple[str, ...]
    b: tuple[str, ...]
    found: Estimates
    # Holm's, which allows for the number of pairs.
    adjusted_p: np.ndarray
    # How many levels were paired. Of very many, only the commonest are.
    n_levels: int


def level_means(result: Result, feature: Feature) -> Means:
    positions, shares = feature.level_positions(result.rows), row_shares(result)
    raw = np.bincount(positions, shares * result.y) / np.bincount(positions, shares)
    adjusted = averages(result, {feature.name: np.array(list(feature.levels.values()))}).estimates()
    return Means(tuple(feature.levels), np.bincount(positions), raw, adjusted)


def commonest_levels(result: Result, feature: Feature, most: int) -> list[str]:
    """In the order of the levels."""
    names = list(feature.levels)
    if len(names) <= most:
        return names
    counts = np.bincount(feature.level_positions(result.rows))
    return [names[i] for i in np.sort(np.argsort(-counts, kind="stable")[:most])]


def pairwise_differences(result: Result, feature: Feature) -> Differences:
    names = commonest_levels(result, feature, min(_MOST_PAIRED, math.isqrt(2 * most_cases(result))))
    a, b = np.triu_indices(len(names), 1)
    means = averages(result, {feature.name: np.array([feature.levels[name] for name in names])})
    found = means.differences(a, b).estimates()
    return Differences(
        tuple(names[i] for i in a), tuple(names[i] for i in b), found, holm(found.p), len(names)
    )


def holm(p: np.ndarray) -> np.ndarray:
    order = np.argsort(p)[: np.count_nonzero(np.isfinite(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted
