"""Estimates with their uncertainty, and the statistics of the model as a whole."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.numerics.distributions import f_tail, t_p_value

from .covariance import Covariance
from .solved import SolvedFit

# An estimate below this share of its standard error is zero, as between two groups with the same mean.
ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Estimates:
    """Parallel arrays, with NaN for what is undefined."""

    estimate: np.ndarray
    se: np.ndarray
    t: np.ndarray
    p: np.ndarray
    ci_low: np.ndarray
    ci_high: np.ndarray


@dataclass(frozen=True, eq=False)
class Coefficients(Estimates):
    names: tuple[str, ...]
    labels: tuple[str, ...]
    aliased: np.ndarray


@dataclass(frozen=True)
class Summary:
    """NaN marks what is undefined. Without an intercept, tss, r2 and f are uncentred."""

    rss: float
    tss: float
    mse: float
    sigma: float
    r2: float
    adj_r2: float
    # The correlation of fitted and actual values. With one slope it takes that slope's sign.
    r: float
    f: float
    f_df1: int
    f_df2: int
    f_p: float
    loglik: float
    aic: float
    bic: float


@dataclass(frozen=True)
class HoldoutScore:
    n: int
    r2: float
    mse: float


def infer(fit: SolvedFit, covariance: Covariance, estimate: np.ndarray, directions: np.ndarray) -> Estimates:
    se = np.where(np.isnan(estimate), np.nan, covariance.of_coefficients(directions))
    estimate = np.where(np.abs(estimate) < ROUNDING * se, 0.0, estimate)
    t = estimate / np.where(se > 0, se, np.nan)
    p = np.array([t_p_value(value, covariance.df) for value in t.tolist()])
    margin = covariance.critical(fit.spec.level) * se
    return Estimates(estimate, se, t, p, estimate - margin, estimate + margin)


def wald_f(fit: SolvedFit, covariance: Covariance, axes: np.ndarray) -> float:
    """F for the target having no part along some orthonormal `axes` (columns) of the solution's basis."""
    spread = axes.T @ covariance.matrix @ axes
    if not spread.size or not np.isfinite(spread).all():
        return math.nan
    # Too few clusters for the restrictions leave the test without enough information.
    if len(spread) >= (covariance.groups or math.inf):
        return math.nan
    variances, directions = np.linalg.eigh(spread)
    if variances[0] <= 1e-12 * variances[-1]:
        return math.nan
    return float(np.mean((directions.T @ (axes.T @ fit.solution.effects)) ** 2 / variances))


def summarise(fit: SolvedFit, covariance: Covariance) -> Summary:
    n, rank, df, rss = fit.n_used, fit.rank, fit.df_resid, fit.solution.rss
    first = int(fit.spec.formula.intercept)
    tss = fit.tss
    r2 = fit.explained / tss if tss > 0 else math.nan
    slopes = fit.solution.estimate[fit.solution.kept][first:]
    f = wald_f(fit, covariance, np.eye(rank)[:, first:])
    log_weights = 0.0 if fit.weights is None else float(np.log(fit.weights).sum())
    loglik = (log_weights - n * (math.log(2 * math.pi * rss / n) + 1)) / 2 if rss > 0 else math.nan
    return Summary(
        rss=rss,
        tss=tss,
        mse=rss / n,
        sigma=math.sqrt(rss / df) if df else math.nan,
        r2=r2,
        adj_r2=1 - rss / tss * (n - first) / df if df and tss > 0 else math.nan,
        r=math.copysign(math.sqrt(r2), slopes[0] if len(slopes) == 1 else 1) if first else math.nan,
        f=f,
        f_df1=rank - first,
        f_df2=covariance.df,
        f_p=f_tail(f, rank - first, covariance.df),
        loglik=loglik,
        aic=2 * (rank + 1) - 2 * loglik,
        bic=math.log(n) * (rank + 1) - 2 * loglik,
    )


def score_holdout(actual: np.ndarray, predicted: np.ndarray, weights: np.ndarray | None) -> HoldoutScore:
    if not len(actual):
        return HoldoutScore(0, math.nan, math.nan)
    scale = 1.0 if weights is None else weights
    from_first = actual - actual[0]
    rss = float(np.sum(scale * (actual - predicted) ** 2))
    tss = float(np.sum(scale * (from_first - np.average(from_first, weights=weights)) ** 2))
    return HoldoutScore(len(actual), 1 - rss / tss if tss > 0 else math.nan, rss / len(actual))
