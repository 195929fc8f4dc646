"""All that a logistic fit works out otherwise than least squares does."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from linreg_gui.model.design.matrix import Design
from linreg_gui.model.notices import Notice, notice
from linreg_gui.model.numerics.distributions import f_tail
from linreg_gui.model.progress import unwatched
from linreg_gui.model.solving.reweighting import Reweighting, reweight

from .event import too_small_for_logistic
from .family import LOGISTIC, Family
from .inference import Summary, common_summary
from .result import Result


@dataclass(frozen=True, eq=False)
class LogisticResult(Result):
    """Its `solution` is that of the last least-squares problem on the way to it."""

    reweighting: Reweighting
    family: ClassVar[Family] = LOGISTIC

    # The spread of a yes or no follows from its chance: it is not estimated, and a case has no interval.
    dispersion = 1.0
    df_tests = math.inf
    scatter = math.nan
    needs_refitting = True

    def solved_on(self, design: Design) -> Result:
        solution, reweighting = reweight(design, self.y, self.weights, unwatched, self.linear)
        return replace(self, design=design, solution=solution, reweighting=reweighting)

    @property
    def warm_start(self) -> np.ndarray:
        return self.by_table_row(self.linear)

    @cached_property
    def summary(self) -> Summary:
        f, df = self._overall_f(), self.n_slopes
        return replace(
            common_summary(self),
            log_loss=-self.log_likelihood / self.total_weight,
            chi2=f * df,
            chi2_df=df,
            chi2_p=f_tail(f, df, self.covariance.df),
        )

    def _own_notices(self) -> Iterator[Notice]:
        for variable, levels in self.coding.levels.items():
            if too_small_for_logistic(len(levels), self.n_cases):
                yield notice("small_levels", column=variable.label, rows=round(self.n_cases / len(levels)))

    @cached_property
    def deviance(self) -> float:
        """Twice the summed log loss."""
        losses = self.family.deviances(self.y, self.linear)
        return float(np.average(losses, weights=self.weights)) * self.total_weight

    @cached_property
    def null_deviance(self) -> float:
        return self.family.null_deviance(self.y, self.weights, self.has_intercept)

    @property
    def gain(self) -> float:
        return max(self.null_deviance - self.deviance, 0.0)

    @property
    def target_spread(self) -> float:
        """Standardised effects stay in log odds."""
        return math.sqrt(self.total_weight)

    @property
    def n_parameters(self) -> int:
        return self.rank

    @property
    def log_likelihood(self) -> float:
        return -self.deviance / 2

    @cached_property
    def linear(self) -> np.ndarray:
        return self.reweighting.linear

    @cached_property
    def residuals(self) -> np.ndarray:
        return self.y - self.fitted

    @property
    def working_weights(self) -> np.ndarray:
        return self.reweighting.weights

    @property
    def case_weights(self) -> np.ndarray:
        return self.working_weights if self.counts is None else self.working_weights / self.counts

    @cached_property
    def working_residuals(self) -> np.ndarray:
        return self.scores / self.working_weights
