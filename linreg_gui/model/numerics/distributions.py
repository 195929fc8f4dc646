"""Tail areas and quantiles of t, F and chi-squared, accurate far into the tails."""

from __future__ import annotations

import math
from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np

_TINY = 1e-300
_CONVERGED = 4e-16
_MOST_STEPS = 100_000
_ONE_BY_ONE, _AT_ONCE = 50, 8_192


def t_p_value(t: float, df: float) -> float:
    """The two-sided p-value."""
    return f_tail(t * t, 1, df)


def t_p_values(t: np.ndarray, df: float) -> np.ndarray:
    """The same for many at once."""
    p, known = np.full(len(t), np.nan), np.flatnonzero(~np.isnan(t))
    if math.isinf(df):
        p[known] = list(map(math.erfc, (np.abs(t[known]) / math.sqrt(2)).tolist()))
    elif len(known) <= _ONE_BY_ONE or df <= 0:
        p[known] = [t_p_value(value, df) for value in t[known].tolist()]
    else:
        # Values of about one size take about as many steps.
        for at in np.array_split(known[np.argsort(np.abs(t[known]))], len(known) // _AT_ONCE + 1):
            odds, a = np.clip(np.abs(t[at]), 1e-100, 1e150) ** 2 / df, df / 2
            front = np.exp(-a * np.log1p(odds) - np.log1p(1 / odds) / 2 - _log_beta(a, 0.5))
            far = 1 / (1 + odds) < (a + 1) / (a + 2.5)
            p[at[far]] = front[far] * _beta_fraction(a, 0.5, 1 / (1 + odds[far])) / a
            p[at[~far]] = 1 - 2 * front[~far] * _beta_fraction(0.5, a, (odds / (1 + odds))[~far])
    return p


def f_tail(f: float, df1: float, df2: float) -> float:
    """P(F > f). With infinite `df2`, F is chi-squared over its degrees of freedom."""
    if math.isinf(df2):
        return chi2_tail(f * df1, df1)
    if math.isnan(f) or df1 <= 0 or df2 <= 0:
        return math.nan
    odds = df1 * f / df2
    if odds <= 0 or math.isinf(odds):
        return float(odds <= 0)
    a, b = df2 / 2, df1 / 2
    x, rest = 1 / (1 + odds), odds / (1 + odds)
    front = math.exp(-a * math.log1p(odds) - b * math.log1p(1 / odds) - _log_beta(a, b))
    if x < (a + 1) / (a + b + 2):
        return front * _beta_fraction(a, b, x) / a
    return 1 - front * _beta_fraction(b, a, rest) / b


def chi2_tail(value: float, df: float) -> float:
    """P(chi-squared > value)."""
    if math.isnan(value) or df <= 0:
        return math.nan
    if value <= 0 or math.isinf(value):
        return float(value <= 0)
    a, x = df / 2, value / 2
    front = math.exp(a * math.log(x) - x - math.lgamma(a))
    if x < a + 1:
        term = total = 1 / a
        for k in range(1, _MOST_STEPS):
            term *= x / (a + k)
            total += term
            if term < total * _CONVERGED:
                break
        return 1 - front * total
    c, d = 1 / _TINY, 1 / (x + 1 - a)
    fraction = d
    for k in range(1, _MOST_STEPS):
        c, d = _lentz_step(c, d, -k * (k - a), x + 1 - a + 2 * k)
        fraction *= c * d
        if abs(c * d - 1) < _CONVERGED:
            break
    return front * fraction


@lru_cache(maxsize=256)
def t_critical(level: float, df: float) -> float:
    """The t that leaves `level` of the distribution between -t and t."""
    if df <= 0:
        return math.nan
    alpha = 1 - level
    # The tail is convex and the normal quantile lies below the answer, so Newton's steps never overshoot.
    t = -NormalDist().inv_cdf(alpha / 2)
    for _ in range(0 if math.isinf(df) else 200):
        step = (t_p_value(t, df) - alpha) / (2 * float(t_density(t, df)))
        t += step
        if step <= 1e-10 * t:
            break
    return t


def t_density(t: np.ndarray | float, df: float) -> np.ndarray:
    return np.exp(-(df + 1) / 2 * np.log1p(t * t / df) - _log_beta(df / 2, 0.5)) / math.sqrt(df)


def _log_beta(a: float, b: float) -> float:
    small, large = sorted((a, b))
    if large < 100:
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    # Stirling's series, because the difference of two huge log-gammas has no digits left.
    both = small + large
    ratio = small - (large - 0.5) * math.log1p(small / large) - small * math.log(both)
    return math.lgamma(small) + ratio + _stirling_rest(large) - _stirling_rest(both)


def _stirling_rest(x: float) -> float:
    return 1 / (12 * x) - 1 / (360 * x**3) + 1 / (1260 * x**5)


def _lentz_step(c: Any, d: Any, numerator: Any, denominator: float) -> tuple[Any, Any]:
    return denominator + numerator / c + _TINY, 1 / (denominator + numerator * d + _TINY)


def _beta_fraction(a: float, b: float, x: Any) -> Any:
    """The continued fraction of the incomplete beta function, for a number or an array."""
    c, d = 1.0, 1 / (1 - (a + b) * x / (a + 1) + _TINY)
    fraction, settled = d, False
    for k in range(1, _MOST_STEPS):
        c, d = _lentz_step(c, d, k * (b - k) / ((a + 2 * k - 1) * (a + 2 * k)) * x, 1.0)
        fraction = fraction * (c * d)
        c, d = _lentz_step(c, d, -(a + k) * (a + b + k) / ((a + 2 * k) * (a + 2 * k + 1)) * x, 1.0)
        fraction = fraction * (c * d)
        settled |= abs(c * d - 1) < _CONVERGED
        if settled if isinstance(settled, bool) else np.all(settled):
            break
    return fraction
