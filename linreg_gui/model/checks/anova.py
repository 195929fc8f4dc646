"""Tests and collinearity a term at a time, from the solution's small matrices alone."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.inference import ROUNDING, wald_f
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.fitting.solver import Solution
from linreg_gui.model.formulas.formula import Term
from linreg_gui.model.numerics.distributions import f_tail

# A smaller part than this in the relation that makes a column redundant is rounding.
_NEGLIGIBLE = 1e-8


@dataclass(frozen=True, eq=False)
class Anova:
    """One entry a term. F is a Wald test under the chosen covariance: the usual F if classical."""

    terms: tuple[Term, ...]
    df: np.ndarray
    ss: np.ndarray
    f: np.ndarray
    p: np.ndarray


@dataclass(frozen=True, eq=False)
class Inflation:
    """Generalised variance inflation factors. For a term of one column, gvif is the plain VIF."""

    terms: tuple[Term, ...]
    gvif: np.ndarray
    df: np.ndarray
    gvif_adj: np.ndarray


def term_positions(result: Result) -> dict[Term, list[int]]:
    everything = range(result.coding.width)
    return {entry.term: list(everything[entry.positions]) for entry in result.coding.terms}


def sequential_anova(result: Result) -> Anova:
    """Type I: each term after those before it."""
    kept, axes = result.solution.kept, np.eye(result.rank)
    axis_of = np.cumsum(kept) - 1
    return _tested(result, [axes[:, axis_of[at][kept[at]]] for at in term_positions(result).values()])


def marginal_anova(result: Result) -> Anova:
    """Type II: each term after all those that do not contain it."""
    positions = term_positions(result)
    interactions = [(set(term), at) for term, at in positions.items() if len(term) > 1]
    aliasing = _unit_free_aliasing(result.solution)
    spaces = []
    for term, own in positions.items():
        containing = [j for other, at in interactions if other > set(term) for j in at]
        both = _lost_without(result.solution, aliasing, containing + own)
        theirs = _lost_without(result.solution, aliasing, containing)
        spaces.append(both @ np.linalg.qr(both.T @ theirs, mode="complete").Q[:, theirs.shape[1] :])
    return _tested(result, spaces)


def variance_inflation(result: Result) -> Inflation | None:
    """None where it has no meaning: with one term, no intercept or a redundant column."""
    positions = term_positions(result)
    if len(positions) < 2 or not result.spec.formula.intercept or result.solution.aliasing:
        return None
    df = np.array([len(at) for at in positions.values()])
    gvif = np.where(df > 0, group_inflation(result, list(positions.values())), np.nan)
    return Inflation(tuple(positions), gvif, df, gvif ** (0.5 / np.maximum(df, 1)))


def group_inflation(result: Result, groups: Sequence[list[int]]) -> np.ndarray:
    """The GVIF of each group of kept columns, in a model with an intercept."""
    columns, basis = centred_columns(result), result.solution.basis[:, 1:]
    logs = [_log_volume(columns[:, at]) + _log_volume(basis[at].T) for at in groups]
    with np.errstate(over="ignore"):
        return np.exp(2 * np.array(logs))


def standardised_coefficients(result: Result) -> np.ndarray:
    """Each slope in standard deviations of the target for one of its column. NaN for the intercept."""
    spread = np.linalg.norm(centred_columns(result), axis=0)
    tss = result.summary.tss
    return np.where(spread > 0, result.coefficients.estimate * spread / (math.sqrt(tss) or math.nan), np.nan)


def centred_columns(result: Result) -> np.ndarray:
    """The design's kept columns in the orthonormal basis, less their means if there is an intercept."""
    solution = result.solution
    columns = np.zeros((result.rank, len(solution.kept)))
    columns[:, solution.kept] = np.linalg.inv(solution.basis[solution.kept])
    return columns[int(result.spec.formula.intercept) :]


def _log_volume(vectors: np.ndarray) -> float:
    sides = np.linalg.norm(vectors) if vectors.shape[1] == 1 else np.diag(np.linalg.qr(vectors, mode="r"))
    return float(np.log(np.abs(sides)).sum())


def _units(solution: Solution) -> np.ndarray:
    return np.where(solution.lengths > 0, solution.lengths, 1.0)


def _unit_free_aliasing(solution: Solution) -> np.ndarray:
    aliasing = np.array(list(solution.aliasing.values())).reshape(-1, len(solution.kept)) * _units(solution)
    return aliasing / np.linalg.norm(aliasing, axis=1, keepdims=True)


def _lost_without(solution: Solution, aliasing: np.ndarray, dropped: list[int]) -> np.ndarray:
    """Orthonormal axes for what the model could no longer fit without some columns."""
    directions = solution.basis[dropped].T * _units(solution)[dropped]
    if len(aliasing) and dropped:
        # Whatever a relation ties to the remaining columns is not lost.
        _, sizes, mixtures = np.linalg.svd(aliasing[:, dropped])
        directions = directions @ mixtures[np.count_nonzero(sizes > _NEGLIGIBLE) :].T
    return np.linalg.qr(directions).Q


def _tested(result: Result, spaces: list[np.ndarray]) -> Anova:
    df = np.array([axes.shape[1] for axes in spaces], dtype=int)
    ss = np.where(df > 0, [np.sum((result.solution.effects @ axes) ** 2) for axes in spaces], np.nan)
    f = np.array([wald_f(result, result.covariance, axes) for axes in spaces])
    real = ss > ROUNDING**2 * result.summary.tss
    ss, f = ss * real, f * real
    p = [f_tail(value, df1, result.covariance.df) for value, df1 in zip(f.tolist(), df.tolist(), strict=True)]
    return Anova(result.spec.formula.terms, df, ss, f, np.array(p))
