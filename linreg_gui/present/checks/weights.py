"""Weights: precisions, survey weights and counts give the same effects, with different errors."""

from __future__ import annotations

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import (
    frequency_column,
    is_survey_weight,
    named_like_frequency,
    named_like_weight,
)
from linreg_gui.model.formulas.spec import WeightKind
from linreg_gui.model.shaping.recipes import roll_ups
from linreg_gui.model.shaping.shaped_table import recipes_of
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import are_whole

from .check import Check, Status, Topic, not_judged
from .remedies import changing

_MOST_OFFERED, _EXACT_PLACES = 3, 6
_ANSWERS = {WeightKind.SURVEY: "Survey weights", WeightKind.COUNT: "Counts"}


def check_weights(result: Result) -> Check:
    name, kind = result.spec.weights, result.spec.weight_kind
    if name is None or result.weights is None:
        return _check_unweighted(result)
    if kind is WeightKind.COUNT and _counts_trials(result, name):
        detail = "As counts, every trial would have its row's share, so the intervals are far too narrow."
        mend = changing("Take them as precisions", weight_kind=WeightKind.PRECISION)
        return Check(Topic.WEIGHTS, Status.WARNING, f"{name} counts trials", detail, (mend,), is_cause=True)
    if kind is not WeightKind.PRECISION:
        verdict = f"{name} holds {'counts' if kind is WeightKind.COUNT else 'survey weights'}"
        return Check(Topic.WEIGHTS, Status.FINE, verdict, "The standard errors are those for such weights.")
    if _sizes_groups(result, name) or _counts_trials(result, name):
        detail = "An average of more rows is more precise, as the standard errors assume."
        return Check(Topic.WEIGHTS, Status.FINE, f"{name} acts as precisions", detail)
    some = subsample(result.n_used)
    weights = result.weights[some]
    kinds = [kind for kind in _ANSWERS if kind is WeightKind.SURVEY or are_whole(weights)]
    ways = tuple(changing(_ANSWERS[kind], weight_kind=kind) for kind in kinds)
    if result.has_squares and _act_as_precisions(weights, result.residuals[some]):
        detail = "Rows of more weight do lie closer to the fit, as the standard errors assume."
        return Check(Topic.WEIGHTS, Status.FINE, f"{name} acts as precisions", detail, ways, (name,))
    detail = (
        "The weights are taken as precisions, but rows of more weight do not clearly lie closer to the fit. "
        "If they say how many people a row stands for, or how many times it occurred, the errors differ."
    )
    status = Status.WARNING if result.spec.errors.is_classical else Status.ALLOWED
    return Check(
        Topic.WEIGHTS, status, f"What kind of weights is {name}?", detail, ways, (name,), is_cause=True
    )


def _check_unweighted(result: Result) -> Check:
    """Each row counts once, which misleads if the file says how many it stands for."""
    cases = frequency_column(result.table)
    found = [cases] if cases else filter(is_survey_weight, result.table.columns)
    names = [column.name for column in found if column.name not in result.spec.columns][:_MOST_OFFERED]
    if not names:
        return not_judged(Topic.WEIGHTS, "The model has none.", applies=False)
    kind = WeightKind.COUNT if cases else WeightKind.SURVEY
    verdict = f"{_ANSWERS[kind]} are left unused"
    detail = "The file seems to say how many cases each row stands for, yet here all rows count the same."
    ways = tuple(changing(f"Weight by “{name}”", weights=name, weight_kind=kind) for name in names)
    return Check(Topic.WEIGHTS, Status.WARNING, verdict, detail, ways, is_cause=True)


def likely_kind(unweighted: Result, name: str) -> WeightKind:
    """By its name, or as survey weights where it can be nothing else. Otherwise the check asks."""
    if name not in unweighted.table or _sizes_groups(unweighted, name):
        return WeightKind.PRECISION
    some = subsample(unweighted.n_used)
    weights = unweighted.table[name].values[unweighted.rows[some]]
    usable = np.isfinite(weights) & (weights > 0)
    if not usable.any():
        return WeightKind.PRECISION
    weights, residuals = weights[usable], unweighted.residuals[some][usable]
    whole, column = are_whole(weights), unweighted.table[name]
    if whole and named_like_frequency(column):
        return WeightKind.COUNT
    precise = unweighted.has_squares and _act_as_precisions(weights, residuals)
    return WeightKind.PRECISION if precise or (whole and not named_like_weight(column)) else WeightKind.SURVEY


def _sizes_groups(result: Result, name: str) -> bool:
    """Whether it says how many cases a roll-up put into each row."""
    steps = roll_ups(recipes_of(result.table))
    return any(name in (step.name, step.weight_kind is WeightKind.COUNT and step.weights) for step in steps)


def _counts_trials(result: Result, name: str) -> bool:
    """Whether the target is a share, of so many out of this column."""
    if result.yes_no_target or result.y.min() < 0 or result.y.max() > 1:
        return False
    successes = result.y * result.table[name].values[result.rows]
    return are_whole(successes.round(_EXACT_PLACES))


def _act_as_precisions(weights: np.ndarray, residuals: np.ndarray) -> bool:
    """Whether variances of 1 / weight make the residuals at least as likely as one variance for all."""
    squares = (residuals / (np.abs(residuals).max() or 1)) ** 2
    weights = weights / weights.max()
    return bool(np.mean(weights * squares) <= np.mean(squares) * np.exp(np.log(weights).mean()) * (1 + 1e-9))
