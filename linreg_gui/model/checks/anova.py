"""Tests and collinearity a term at a time, from the solution's small matrices alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.joint_tests import JointTest, joint_test, wald_test
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.fitting.standardising import centred_columns
from linreg_gui.model.formulas.formula import Term


@dataclass(frozen=True, eq=False)
class Anova:
    """One entry a term, as in JointTest. For a logistic fit `ss` is deviance and `f` is chi-squared."""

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


def sequential_anova(result: Result) -> Anova:
    """Type I: each term after those before it."""
    terms = result.spec.formula.terms
    if result.needs_refitting:
        return _table(result, [joint_test(result, [term], terms[i + 1 :]) for i, term in enumerate(terms)])
    axes, axis_of = np.eye(result.rank), np.cumsum(result.kept) - 1
    spaces = (axes[:, axis_of[result.kept_in(entry)]] for entry in result.coding.terms)
    return _table(result, [wald_test(result, space) for space in spaces])


def marginal_anova(result: Result) -> Anova:
    """Type II: each term after all those that do not contain it."""
    terms = result.spec.formula.terms
    interactions = [term for term in terms if len(term) > 1]
    containing = ([other for other in interactions if set(other) > set(term)] for term in terms)
    return _table(
        result, [joint_test(result, [t], others) for t, others in zip(terms, containing, strict=True)]
    )


def variance_inflation(result: Result) -> Inflation | None:
    """None where it has no meaning: with one term, no intercept or a redundant column."""
    positions = {entry.term: list(entry.places) for entry in result.coding.terms}
    if len(positions) < 2 or not result.has_intercept or result.solution.aliasing:
        return None
    df = np.array([len(at) for at in positions.values()])
    gvif = np.where(df > 0, group_inflation(result, list(positions.values())), np.nan)
    return Inflation(tuple(positions), gvif, df, gvif ** (0.5 / np.maximum(df, 1)))


def group_inflation(result: Result, groups: Sequence[list[int]]) -> np.ndarray:
    """The GVIF of each group of kept columns, in a model with an intercept."""
    columns, basis = centred_columns(result), result.solution.basis[:, 1:]
    if entry := result.coding.absorbed:
        # A group and the rest of the model have the same GVIF.
        others = [j for j in result.coding.unabsorbed[1:] if result.kept[j]]
        groups = [sorted(set(others) - set(at)) if entry.positions.start in at else at for at in groups]
    logs = [_log_volume(columns[:, at]) + _log_volume(basis[at].T) for at in groups]
    with np.errstate(over="ignore"):
        return np.exp(2 * np.array(logs))


def _log_volume(vectors: np.ndarray) -> float:
    sides = np.linalg.norm(vectors) if vectors.shape[1] == 1 else np.diag(np.linalg.qr(vectors, mode="r"))
    return float(np.log(np.abs(sides)).sum())


def _table(result: Result, tests: list[JointTest]) -> Anova:
    df, ss, f, p = (
        np.array([getattr(test, key) for test in tests]) for key in ("df", "gain", "statistic", "p")
    )
    return Anova(result.spec.formula.terms, df.astype(int), ss, f, p)
