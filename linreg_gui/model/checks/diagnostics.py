"""How far each row lies from the fit and how much it moves it, each worked out when first asked for."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.model.fitting.covariance import FULL_LEVERAGE
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.spec import WeightKind


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """Per-row arrays run parallel to `result.rows`, with NaN on a row that decides its own fitted value.

    Where the weights are counts, the figures are those of one of the row's cases.
    """

    result: Result

    @cached_property
    def press(self) -> float:
        left_out = self.result.weighted_residuals / self._freedom
        return float(left_out @ left_out)

    @cached_property
    def rstandard(self) -> np.ndarray:
        return self._standardised(self.result.scaled_residuals)

    @cached_property
    def rstudent(self) -> np.ndarray:
        """Infinite on a row without which the fit would be exact."""
        return self._studentised(self.rstandard)

    @cached_property
    def cooks(self) -> np.ndarray:
        return (
            self._weighted_rstandard**2
            * self.result.leverage
            / self._freedom
            / (self.result.rank or math.nan)
        )

    @cached_property
    def dffits(self) -> np.ndarray:
        with np.errstate(invalid="ignore"):
            return self.weighted_rstudent * np.sqrt(self.result.leverage / self._freedom)

    @cached_property
    def weighted_rstudent(self) -> np.ndarray:
        """A survey weight does not make a row lie further off, but it does make it pull harder."""
        return self._studentised(self._weighted_rstandard)

    @cached_property
    def _weighted_rstandard(self) -> np.ndarray:
        is_survey = self.result.spec.weight_kind is WeightKind.SURVEY
        return self._standardised(self.result.weighted_residuals) if is_survey else self.rstandard

    def _standardised(self, residuals: np.ndarray) -> np.ndarray:
        return residuals / np.sqrt(self._freedom * (self.result.dispersion or math.nan))

    def _studentised(self, standardised: np.ndarray) -> np.ndarray:
        if math.isinf(df := self.result.df_tests):
            # With no spread to estimate, leaving the row out changes nothing.
            return standardised
        with np.errstate(all="ignore"):
            return standardised * np.sqrt((df - 1 or math.nan) / np.maximum(df - standardised**2, 0))

    @cached_property
    def _freedom(self) -> np.ndarray:
        leverage = self.result.leverage
        return np.where(leverage > FULL_LEVERAGE, np.nan, 1 - leverage)
