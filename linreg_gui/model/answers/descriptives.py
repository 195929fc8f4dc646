"""The variables themselves on the fitted rows, and how each term goes with the target."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.fitting.standardising import standardiser
from linreg_gui.model.numerics.medians import median

from .cases import row_shares


@dataclass(frozen=True)
class Description:
    mean: float
    sd: float
    least: float
    median: float
    greatest: float


@dataclass(frozen=True, eq=False)
class Correlations:
    """One entry a coefficient."""

    zero_order: np.ndarray
    partial: np.ndarray
    part: np.ndarray


def describe(result: Result, values: np.ndarray) -> Description:
    """`values` run parallel to the fitted rows, and are weighted as those are."""
    weights, cases = result.weights, result.n_cases
    mean = float(np.average(values, weights=weights))
    variance = np.average((values - mean) ** 2, weights=weights)
    sd = math.sqrt(variance * cases / (cases - 1)) if cases > 1 else math.nan
    return Description(mean, sd, float(values.min()), median(values, weights), float(values.max()))


def correlations(result: Result) -> Correlations:
    """They describe these rows, so the kind of standard errors does not enter."""
    shares, tss = row_shares(result), result.tss or math.nan
    products = result.column_sums(shares * (result.y - shares @ result.y))
    with np.errstate(all="ignore"):
        # The root of the sum of squares that the column adds to all the others.
        added = result.coefficients.estimate / result.unscaled_errors
        zero_order = products * result.total_weight / tss / standardiser(result)
        return Correlations(zero_order, added / np.sqrt(added**2 + result.deviance), added / math.sqrt(tss))
