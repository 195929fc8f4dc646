"""Whether some terms together add anything, under the model's own kind of standard errors."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.formulas.formula import Term
from linreg_gui.model.numerics.distributions import f_tail
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.solving.solution import Solution

from .fit import refit
from .inference import ROUNDING, wald_f
from .result import Result

# A smaller part than this in the relation that makes a column redundant is rounding.
_NEGLIGIBLE = 1e-8


@dataclass(frozen=True)
class JointTest:
    # "F" or "χ²". With classical errors χ² is the likelihood ratio's, and otherwise both are Wald's.
    name: str
    df: int
    # What the terms take off the deviance, which for least squares is the residual sum of squares.
    gain: float
    statistic: float
    p: float


def joint_test(
    result: Result, terms: Collection[Term], without: Collection[Term] = (), progress: Progress = unwatched
) -> JointTest:
    """The test of `terms`, after all the others except those in `without`."""
    classical, entry = result.spec.errors.is_classical, result.coding.absorbed
    if (entry and entry.term in (*terms, *without)) or (classical and result.overall is not result):
        if not classical and result.dense:
            return joint_test(result.dense, terms, without, progress)
        df, gain = _by_refitting(result, terms, without, progress)
        return _test(result, df, gain, gain / (df * result.dispersion or math.nan) if classical else math.nan)
    own, aside = _positions(result, terms), _positions(result, without)
    both, theirs = _lost_without(result.solution, aside + own), _lost_without(result.solution, aside)
    axes = both @ np.linalg.qr(both.T @ theirs, mode="complete").Q[:, theirs.shape[1] :]
    if result.has_squares or not axes.shape[1]:
        return wald_test(result, axes)
    df, gain = axes.shape[1], _by_refitting(result, terms, without, progress)[1]
    return _test(result, df, gain, gain / df if classical else wald_f(result, result.covariance, axes))


def wald_test(result: Result, axes: np.ndarray) -> JointTest:
    """Wald's test for some orthonormal axes of the solution's basis."""
    gain = float(np.sum((result.solution.effects @ axes) ** 2)) if axes.shape[1] else math.nan
    f = wald_f(result, result.covariance, axes)
    if gain <= ROUNDING**2 * result.tss:
        gain, f = 0.0, math.nan if math.isnan(f) else 0.0
    return _test(result, axes.shape[1], gain, f)


def _test(result: Result, df: int, gain: float, f: float) -> JointTest:
    family = result.family
    return JointTest(
        family.statistic, df, gain, family.statistic_from(f, df), f_tail(f, df, result.covariance.df)
    )


def _by_refitting(
    result: Result, terms: Collection[Term], without: Collection[Term], progress: Progress
) -> tuple[int, float]:
    """The coefficients that the terms add, and what they take off the deviance."""
    (before, fewer), (after, more) = (_deviance(result, x, progress) for x in ([*terms, *without], without))
    return more - fewer, max(before - after, 0.0)


def _deviance(result: Result, without: Collection[Term], progress: Progress) -> tuple[float, int]:
    """Of the model without some terms, and its rank."""
    formula = result.spec.formula.without_terms(*without)
    if not formula.terms:
        return result.null_deviance, int(formula.intercept)
    smaller = refit(result.overall, formula, progress=progress, stop_early=True) if without else result
    return smaller.deviance, smaller.overall.rank


def _positions(result: Result, terms: Collection[Term]) -> list[int]:
    wanted = set(map(frozenset, terms))
    return [j for entry in result.coding.terms if frozenset(entry.term) in wanted for j in entry.places]


def _lost_without(solution: Solution, dropped: list[int]) -> np.ndarray:
    """Orthonormal axes for what the model could no longer fit without some columns."""
    directions = solution.basis[dropped].T
    if solution.aliasing and dropped:
        units = np.where(solution.lengths > 0, solution.lengths, 1.0)
        aliasing = np.array(list(solution.aliasing.values())) * units
        aliasing /= np.linalg.norm(aliasing, axis=1, keepdims=True)
        # Whatever a relation ties to the remaining columns is not lost.
        _, sizes, mixtures = np.linalg.svd(aliasing[:, dropped])
        directions = (directions * units[dropped]) @ mixtures[np.count_nonzero(sizes > _NEGLIGIBLE) :].T
    return np.linalg.qr(directions).Q
