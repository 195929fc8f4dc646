"""Estimates with their uncertainty, and the statistics of the model as a whole."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from linreg_gui.model.numerics.distributions import f_tail, t_p_value

if TYPE_CHECKING:
    from .result import Result

# An effect smaller than this share of its yardstick is zero, as between two groups with the same mean.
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


def infer(result: Result, estimate: np.ndarray, directions: np.ndarray) -> Estimates:
    se = np.where(np.isnan(estimate), np.nan, result.covariance.of_coefficients(directions))
    estimate = np.where(np.abs(estimate) < ROUNDING * se, 0.0, estimate)
    t = estimate / np.where(se > 0, se, np.nan)
    p = np.array([t_p_value(value, result.covariance.df) for value in t.tolist()])
    margin = result.critical_t * se
    return Estimates(estimate, se, t, p, estimate - margin, estimate + margin)


def wald_f(result: Result, axes: np.ndarray) -> float:
    """F for the target having no part along some orthonormal `axes` (columns) of the solution's basis."""
    spread = axes.T @ result.covariance.matrix @ axes
    if not spread.size or not np.isfinite(spread).all():
        return math.nan
    # Too few clusters for the restrictions leave the test without enough information.
    if len(spread) >= (result.covariance.groups or math.inf):
        return math.nan
    variances, directions = np.linalg.eigh(spread)
    if variances[0] <= 1e-12 * variances[-1]:
        return math.nan
    return float(np.mean((directions.T @ (axes.T @ result.solution.effects)) ** 2 / variances))


def summarise(result: Result) -> Summary:
    n, rank, df, rss = result.n_used, result.rank, result.df_resid, result.solution.rss
    first = int(result.spec.formula.intercept)
    explained = float(np.sum(result.solution.effects[first:] ** 2))
    tss = explained + rss
    r2 = explained / tss if tss > 0 else math.nan
    slopes = result.solution.estimate[result.solution.kept][first:]
    f = wald_f(result, np.eye(rank)[:, first:])
    log_weights = 0.0 if result.weights is None else float(np.log(result.weights).sum())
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
        f_df2=result.covariance.df,
        f_p=f_tail(f, rank - first, result.covariance.df),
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
