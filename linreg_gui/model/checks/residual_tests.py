"""The classical tests on residuals. Each is None where it is undefined, as for an exact or a logistic fit."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.design.matrix import Design
from linreg_gui.model.design.planning import plan_coding
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.numerics import normality
from linreg_gui.model.numerics.distributions import chi2_tail, f_tail
from linreg_gui.model.progress import unwatched
from linreg_gui.model.solving.solver import solve

# A column adds nothing when the model leaves less than this share of its sum of squares.
ADDS_NOTHING = 1e-14


@dataclass(frozen=True)
class BreuschPagan:
    statistic: float
    df: int
    p: float


@dataclass(frozen=True)
class DurbinWatson:
    statistic: float


@dataclass(frozen=True)
class Reset:
    statistic: float
    df1: int
    df2: int
    p: float


def breusch_pagan(result: Result) -> BreuschPagan | None:
    """Koenker's form: n R² of the squared residuals on a constant and the model's columns.

    Only counts weight it.
    """
    if not result.summary.rss > 0:
        return None
    design, spec = result.design, result.spec
    if not spec.formula.intercept:
        spec = replace(spec, formula=replace(spec.formula, intercept=True))
        coding = plan_coding(result.table, spec, design.rows, result.row_selection.incomplete)
        design = Design(coding, result.table, design.rows)
    auxiliary = solve(design, result.scaled_residuals**2 / result.summary.mse, result.counts, unwatched)
    explained = auxiliary.explained
    if auxiliary.rank < 2 or explained + auxiliary.rss <= ADDS_NOTHING * result.n_cases:
        return None
    statistic = result.n_cases * explained / (explained + auxiliary.rss)
    return BreuschPagan(statistic, auxiliary.rank - 1, chi2_tail(statistic, auxiliary.rank - 1))


def durbin_watson(result: Result) -> DurbinWatson | None:
    """Counted cases have no order."""
    if not result.summary.rss > 0 or result.counts is not None:
        return None
    steps = np.diff(result.weighted_residuals)
    return DurbinWatson(float(steps @ steps) / result.summary.rss)


def shapiro_wilk(result: Result) -> normality.ShapiroWilk | None:
    if not result.has_squares or result.n_cases > normality.SHAPIRO_MOST_ROWS:
        return None
    repeats = 1 if result.counts is None else result.counts.astype(np.intp)
    return normality.shapiro_wilk(np.repeat(result.scaled_residuals, repeats))


def reset(result: Result) -> Reset | None:
    """Ramsey's test: F for adding the square and the cube of the fitted values."""
    rss, df2 = result.summary.rss, result.df_resid - 2
    if not rss > 0 or df2 < 1 or not fitted_values_vary(result):
        return None
    z = standard_scores(result.fitted)
    # These span the same space as the plain powers, without their cancellation.
    square = z * (z if result.has_intercept else result.fitted / np.abs(result.fitted).max())
    powers = np.array([square, square * z])
    products, along, whole = np.zeros((2, 2)), np.zeros(2), np.zeros(2)
    for part, rest, squares in result.unexplained(lambda part: powers[:, part]):
        products += rest @ rest.T
        along += rest @ result.weighted_residuals[part]
        whole += squares
    left = np.diag(products)
    if (left <= ADDS_NOTHING * whole).any() or products[0, 1] ** 2 >= (1 - 1e-12) * left.prod():
        return None
    gain = float(along @ np.linalg.solve(products, along))
    f = gain / 2 / ((rss - gain) / df2) if rss - gain > ADDS_NOTHING * rss else math.inf
    return Reset(f, 2, df2, f_tail(f, 2, df2))


def fitted_values_vary(result: Result) -> bool:
    return bool(np.ptp(result.fitted) > 1e-12 * np.ptp(result.y) and np.ptp(result.fitted) > 0)


def standard_scores(values: np.ndarray) -> np.ndarray:
    centred = values - values.mean()
    centred /= math.sqrt(centred @ centred / len(centred)) or 1.0
    return centred
