"""Is the slope real? Its t test against any value, on either side or both, and the same test by shuffling."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.numerics.distributions import t_p_value
from linreg_gui.model.progress import Progress, unwatched

from .resampling import BATCH_CELLS, target_multipliers

# A shuffle that gives the data's own slope again, but for rounding, counts as being as extreme.
_TIE = 1e-9


class Alternative(StrEnum):
    TWO_SIDED = "two-sided"
    GREATER = "greater"
    LESS = "less"


@dataclass(frozen=True, eq=False)
class SlopeTest:
    """For a fit whose rows are independent and count the same."""

    result: Result
    coefficient: int
    null: float = 0.0
    alternative: Alternative = Alternative.TWO_SIDED

    @property
    def estimate(self) -> float:
        return float(self.result.coefficients.estimate[self.coefficient])

    @property
    def se(self) -> float:
        return float(self.result.coefficients.se[self.coefficient])

    @property
    def t(self) -> float:
        return (self.estimate - self.null) / self.se

    @property
    def p(self) -> float:
        both = t_p_value(self.t, self.result.df_resid)
        if self.alternative is Alternative.TWO_SIDED:
            return both
        return both / 2 if self._outwards(np.array(self.t)) > 0 else 1 - both / 2

    def is_as_extreme(self, slopes: np.ndarray) -> np.ndarray:
        """Whether each is at least as far from the null slope as the estimate, on the side that is tested."""
        own = self._outwards(np.array(self.estimate - self.null))
        return self._outwards(slopes - self.null) >= own - _TIE * self.se

    def tails(self) -> list[tuple[float, float]]:
        """The stretches of t whose area is the p-value."""
        if self.alternative is Alternative.TWO_SIDED:
            return [(-math.inf, -abs(self.t)), (abs(self.t), math.inf)]
        return [(self.t, math.inf) if self.alternative is Alternative.GREATER else (-math.inf, self.t)]

    def _outwards(self, gaps: np.ndarray) -> np.ndarray:
        if self.alternative is Alternative.TWO_SIDED:
            return np.abs(gaps)
        return gaps if self.alternative is Alternative.GREATER else -gaps


@dataclass(frozen=True, eq=False)
class Shuffles:
    slopes: np.ndarray
    # The target's values after the last shuffle.
    latest: np.ndarray


def shuffle(test: SlopeTest, count: int, seed: int = 0, progress: Progress = unwatched) -> Shuffles:
    """Deal out afresh the residuals of the model that has the null slope (Freedman and Lane, 1983).

    For a line and a null slope of 0, that is to shuffle y. More shuffles only add to the first ones.
    """
    result, random = test.result, np.random.default_rng(seed)
    weights = target_multipliers(result, test.coefficient)
    left_over = result.residuals + (test.estimate - test.null) * weights / (weights @ weights)
    size, slopes, last = max(1, BATCH_CELLS // len(weights)), np.empty(count), left_over
    for start in range(0, count, size):
        progress(start / count)
        dealt = random.permuted(np.tile(left_over, (min(size, count - start), 1)), axis=1)
        slopes[start : start + size], last = test.null + np.einsum("ij,j", dealt, weights), dealt[-1]
    return Shuffles(slopes, result.y - left_over + last)
