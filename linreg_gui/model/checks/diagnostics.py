"""Everything about a fit that costs more than the fit, each part worked out when first asked for."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.model.fitting.covariance import FULL_LEVERAGE
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.numerics import normality

from . import anova, residual_tests


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """Per-row arrays run parallel to `result.rows`, with NaN on a row that decides its own fitted value."""

    result: Result

    @cached_property
    def anova1(self) -> anova.Anova:
        return anova.sequential_anova(self.result)

    @cached_property
    def anova2(self) -> anova.Anova:
        return anova.marginal_anova(self.result)

    @cached_property
    def vif(self) -> anova.Inflation | None:
        return anova.variance_inflation(self.result)

    @cached_property
    def standardised(self) -> np.ndarray:
        return anova.standardised_coefficients(self.result)

    @cached_property
    def breusch_pagan(self) -> residual_tests.BreuschPagan | None:
        return residual_tests.breusch_pagan(self.result)

    @cached_property
    def durbin_watson(self) -> residual_tests.DurbinWatson | None:
        return residual_tests.durbin_watson(self.result)

    @cached_property
    def shapiro_wilk(self) -> normality.ShapiroWilk | None:
        return normality.shapiro_wilk(self.result.scaled_residuals) if self.result.has_squares else None

    @cached_property
    def reset(self) -> residual_tests.Reset | None:
        return residual_tests.reset(self.result)

    @cached_property
    def press(self) -> float:
        left_out = self.result.weighted_residuals / self._freedom
        return float(left_out @ left_out)

    @cached_property
    def rstandard(self) -> np.ndarray:
        return self.result.scaled_residuals / np.sqrt(self._freedom * (self.result.dispersion or math.nan))

    @cached_property
    def rstudent(self) -> np.ndarray:
        """Infinite on a row without which the fit would be exact."""
        if not self.result.has_squares:
            # With no spread to estimate, leaving the row out changes nothing.
            return self.rstandard
        df = self.result.df_resid
        with np.errstate(all="ignore"):
            return self.rstandard * np.sqrt((df - 1 or math.nan) / np.maximum(df - self.rstandard**2, 0))

    @cached_property
    def cooks(self) -> np.ndarray:
        result = self.result
        scale = result.rank * result.dispersion or math.nan
        return (result.weighted_residuals / self._freedom) ** 2 * result.leverage / scale

    @cached_property
    def dffits(self) -> np.ndarray:
        with np.errstate(invalid="ignore"):
            return self.rstudent * np.sqrt(self.result.leverage / self._freedom)

    @cached_property
    def _freedom(self) -> np.ndarray:
        leverage = self.result.leverage
        return np.where(leverage > FULL_LEVERAGE, np.nan, 1 - leverage)
