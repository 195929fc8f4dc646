"""Means over bins of rows. One yes or no says little, and the share in a bin says more."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.spec import WeightKind
from linreg_gui.model.numerics.distributions import t_critical
from linreg_gui.model.numerics.weights import by_weight
from linreg_gui.model.subsample import subsample

_MOST_EVEN_BINS, _MOST_EQUAL_BINS = 14, 60
_FEWEST_ROWS = 8


@dataclass(frozen=True, eq=False)
class Bins:
    """Only those that hold a row are kept."""

    # Each row's bin, each bin's total weight, and how many independent rows that is worth.
    index: np.ndarray
    weights: np.ndarray | None
    totals: np.ndarray
    sizes: np.ndarray

    def mean(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.index, by_weight(values, self.weights), len(self.totals)) / self.totals


def binned(result: Result, x: np.ndarray, cuts: np.ndarray, weights: np.ndarray | None) -> Bins:
    """Each cut starts a bin. `x` must be finite."""
    index = np.searchsorted(cuts, x, side="right")
    totals = np.bincount(index, weights).astype(float)
    if not totals.all():
        index, totals = (np.cumsum(totals > 0) - 1).clip(0)[index], totals[totals > 0]
    sampled = weights is not None and result.spec.weight_kind is WeightKind.SURVEY
    sizes = totals**2 / np.bincount(index, np.square(weights)) if sampled else totals  # type: ignore[arg-type]
    return Bins(index, weights, totals, sizes)


def even_cuts(x: np.ndarray) -> np.ndarray:
    """Bins of one width, which show the tails of a curve. One with few rows joins its neighbour."""
    some = np.sort(x[subsample(len(x))])
    cuts = np.unique(some)[1:]
    if len(cuts) >= _MOST_EVEN_BINS:
        count = min(_MOST_EVEN_BINS, max(4, round(math.sqrt(len(some) / 3))))
        cuts = np.linspace(some[0], some[-1], count + 1)[1:-1]
    fewest, start, kept = min(max(_FEWEST_ROWS, len(some) // 400), len(some) // 4), 0, []
    for cut, before in zip(cuts.tolist(), np.searchsorted(some, cuts).tolist(), strict=True):
        if min(before - start, len(some) - before) >= fewest:
            kept.append(cut)
            start = before
    return np.array(kept)


def equal_cuts(x: np.ndarray) -> np.ndarray:
    """About as many bins as each has rows. Tied values stay together."""
    count = min(_MOST_EQUAL_BINS, max(2, round(math.sqrt(len(x)))), max(1, len(x) // _FEWEST_ROWS))
    return np.unique(np.quantile(x[subsample(len(x))], np.arange(1, count) / count, method="higher"))


def wilson(shares: np.ndarray, sizes: np.ndarray, level: float) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's interval for a share, which holds up near 0 and 1."""
    pull = t_critical(level, math.inf) ** 2 / sizes
    reach = np.sqrt(pull * shares * (1 - shares) + pull**2 / 4)
    return (shares + pull / 2 - reach) / (1 + pull), (shares + pull / 2 + reach) / (1 + pull)
