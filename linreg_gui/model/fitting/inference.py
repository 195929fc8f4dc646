"""Estimates with their uncertainty, and the statistics of the model as a whole."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.design.coding import Coding
from linreg_gui.model.numerics.distributions import f_tail, t_p_values

from .covariance import Covariance, Directions
from .family import Family
from .solved import SolvedFit

# An estimate below this share of its standard error is zero, as between two groups with the same mean.
ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Estimates:
    """Parallel arrays, with NaN for what is undefined or withheld. In a logistic fit `t` is z."""

    estimate: np.ndarray
    se: np.ndarray
    t: np.ndarray
    p: np.ndarray
    ci_low: np.ndarray
    ci_high: np.ndarray


@dataclass(frozen=True, eq=False)
class Coefficients(Estimates):
    aliased: np.ndarray
    _coding: Coding

    @property
    def names(self) -> Sequence[str]:
        return self._coding.names

    @property
    def labels(self) -> Sequence[str]:
        return self._coding.labels


@dataclass(frozen=True, kw_only=True)
class Summary:
    """NaN marks what is undefined, or foreign to the family. Without an intercept, all are uncentred."""

    # The residual sum of squares, or twice the summed log loss, with the features and without them.
    deviance: float
    null_deviance: float
    # The share of the deviance that the features remove: R², or McFadden's.
    explained: float
    loglik: float
    aic: float
    bic: float
    rss: float = math.nan
    tss: float = math.nan
    mse: float = math.nan
    sigma: float = math.nan
    r2: float = math.nan
    adj_r2: float = math.nan
    # The correlation of fitted and actual values. With one slope it takes that slope's sign.
    r: float = math.nan
    f: float = math.nan
    f_df1: int = 0
    f_df2: int = 0
    f_p: float = math.nan
    log_loss: float = math.nan
    chi2: float = math.nan
    chi2_df: int = 0
    chi2_p: float = math.nan


@dataclass(frozen=True)
class HoldoutScore:
    n: int
    explained: float = math.nan
    r2: float = math.nan
    mse: float = math.nan
    log_loss: float = math.nan
    # More than `n` where the rows hold counts.
    cases: int = 0


def infer(fit: SolvedFit, covariance: Covariance, estimate: np.ndarray, sums: Directions) -> Estimates:
    se = np.where(np.isnan(estimate), np.nan, covariance.of_coefficients(sums))
    estimate = np.where(np.abs(estimate) < ROUNDING * se, 0.0, estimate)
    t = estimate / np.where(se > 0, se, np.nan)
    margin = covariance.critical(fit.spec.level) * se
    return Estimates(estimate, se, t, t_p_values(t, covariance.df), estimate - margin, estimate + margin)


def wald_f(fit: SolvedFit, covariance: Covariance, axes: np.ndarray) -> float:
    """F for the target having no part along some orthonormal `axes` (columns) of the solution's basis."""
    spread = axes.T @ covariance.matrix @ axes
    if not spread.size or not np.isfinite(spread).all():
        return math.nan
    # Too few clusters for the restrictions leave the test without enough information.
    if len(spread) >= (covariance.groups or math.inf):
        return math.nan
    if covariance.blind and np.linalg.eigvalsh(axes.T @ covariance.blind.matrix @ axes)[-1] > 0:
        return math.nan
    variances, directions = np.linalg.eigh(spread)
    if variances[0] <= 1e-12 * variances[-1]:
        return math.nan
    return float(np.mean((directions.T @ (axes.T @ fit.solution.effects)) ** 2 / variances))


def common_summary(fit: SolvedFit) -> Summary:
    """The figures that every family has."""
    null, loglik = fit.null_deviance, fit.log_likelihood
    explained = fit.gain / null if null > 0 else math.nan
    aic, bic = (charge * fit.n_parameters - 2 * loglik for charge in (2, math.log(fit.n_cases)))
    return Summary(
        deviance=fit.deviance, null_deviance=null, explained=explained, loglik=loglik, aic=aic, bic=bic
    )


def least_squares_summary(fit: SolvedFit, covariance: Covariance, f: float) -> Summary:
    """`f` tests all the features together."""
    common, n, df, first = common_summary(fit), fit.n_cases, fit.df_resid, int(fit.has_intercept)
    rss, tss, r2 = common.deviance, common.null_deviance, common.explained
    sign = fit.solution.estimate[fit.kept][-1] if fit.n_slopes == 1 else 1
    return replace(
        common,
        rss=rss,
        tss=tss,
        mse=rss / n,
        sigma=math.sqrt(fit.scatter),
        r2=r2,
        adj_r2=1 - rss / tss * (n - first) / df if df and tss > 0 else math.nan,
        r=math.copysign(math.sqrt(r2), sign) if first else math.nan,
        f=f,
        f_df1=fit.n_slopes,
        f_df2=int(covariance.df),
        f_p=f_tail(f, fit.n_slopes, covariance.df),
    )


def score_holdout(
    family: Family, actual: np.ndarray, linear: np.ndarray, weights: np.ndarray | None, cases: int
) -> HoldoutScore:
    if not len(actual):
        return HoldoutScore(0)
    scale = np.ones(len(actual)) if weights is None else weights
    deviance, null = float(scale @ family.deviances(actual, linear)), family.null_deviance(actual, weights)
    explained = 1 - deviance / null if null > 0 else math.nan
    own = family.test_scores(explained, deviance, cases, scale.sum())
    return HoldoutScore(len(actual), explained, cases=cases, **own)
