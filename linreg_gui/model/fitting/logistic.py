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
from linreg_gui.model.solving.solver import solve

from .event import too_small_for_logistic
from .family import LOGISTIC, Family
from .fitted_rows import coded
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
    def overall(self) -> Result:
        return self if self.row_selection.separated is None else self._with_sure_rows

    @cached_property
    def _with_sure_rows(self) -> LogisticResult:
        """Their log odds are infinite. A straight line, which cannot diverge, gives the rank."""
        table, spec, own = self.table, self.spec, self.row_selection
        incomplete = None if own.incomplete is None else own.incomplete & ~own.judged
        chosen = replace(own, train=own.judged, separated=None, incomplete=incomplete)
        design, y, weights = coded(table, spec, chosen, self.event, absorb=True)
        linear, working = self.link.apply(y), np.zeros(len(y))
        fitted = own.train[chosen.fitted]
        linear[fitted], working[fitted] = self.linear, self.working_weights
        line = solve(design, y, weights, unwatched)
        return LogisticResult(
            table, spec, chosen, design, y, weights, self.event, line, Reweighting(working, linear)
        )

    @property
    def warm_start(self) -> np.ndarray:
        return np.nan_to_num(self.by_table_row(self.linear), posinf=0, neginf=0)

    @cached_property
    def summary(self) -> Summary:
        overall = self.overall
        # Wald's test has nothing to say of an infinite effect.
        tested = overall if self.spec.errors.is_classical else self
        f, df = tested._overall_f(), tested.n_slopes
        return replace(
            common_summary(overall),
            log_loss=-self.log_likelihood / overall.total_weight,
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
        return self.family.null_deviance(self.overall.y, self.overall.weights, self.has_intercept)

    @property
    def gain(self) -> float:
        return max(self.null_deviance - self.deviance, 0.0)

    @property
    def target_spread(self) -> float:
        """Standardised effects stay in log odds."""
        return math.sqrt(self.total_weight)

    @property
    def n_parameters(self) -> int:
        return self.overall.rank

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
