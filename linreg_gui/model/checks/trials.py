"""Trying a change to a model on enough of its rows, and scoring it on rows left out."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.comparing.crossval import CrossValidation, Folds
from linreg_gui.model.comparing.refitting import enough_rows
from linreg_gui.model.design.coding import CodedTerm
from linreg_gui.model.design.matrix import evaluate
from linreg_gui.model.fitting.covariance import FULL_LEVERAGE
from linreg_gui.model.fitting.fit import refit
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import term_columns
from linreg_gui.model.formulas.spec import Errors
from linreg_gui.model.numerics.weights import weights_at
from linreg_gui.model.table import Column

_LAST_SHARE = 0.2


@dataclass(frozen=True)
class Shift:
    """One effect before and after a change to the model."""

    variable: Expr
    label: str
    before: float
    after: float
    se_before: float
    se_after: float

    @property
    def reverses(self) -> bool:
        return self.after * self.before < 0 and abs(self.after) > 2 * self.se_after


def enough_of(result: Result, among: np.ndarray | None = None, groups: Column | None = None) -> Result:
    """The fit, with classical errors, to `enough_rows`."""
    at = enough_rows(result, among, groups)
    if len(at) == result.n_used and result.spec.errors == Errors():
        return result
    return refit(replace(result, spec=replace(result.spec, errors=Errors())), among=at)


def numeric_effects(result: Result) -> list[Expr]:
    """The numeric main effects that were estimated."""
    return [
        entry.variable
        for entry in result.coding.terms
        if len(entry.term) == 1 and not entry.skipped and result.kept[entry.positions.start]
    ]


def plain_effects(result: Result) -> list[CodedTerm]:
    """The terms whose one coefficient is the whole effect of their column."""
    terms = result.coding.terms
    uses = Counter(name for entry in terms for name in term_columns(entry.term))
    return [
        entry
        for entry in terms
        if len(entry.term) == 1
        and entry.width == 1
        and result.kept[entry.positions.start]
        and all(uses[name] == 1 for name in entry.variable.columns)
    ]


def shifts(before: Result, after: Result) -> list[Shift]:
    """What became of each plain effect that both fits have."""
    places = {entry.term: entry.positions.start for entry in plain_effects(after)}
    old, new = before.coefficients, after.coefficients
    pairs = ((e.term, e.positions.start, places[e.term]) for e in plain_effects(before) if e.term in places)
    return [
        Shift(
            term[0],
            before.coding.coefficients[i].label,
            old.estimate[i],
            new.estimate[j],
            old.se[i],
            new.se[j],
        )
        for term, i, j in pairs
    ]


def overturned(before: Result, after: Result) -> Shift | None:
    """The clearest effect that `after` reverses or takes two thirds from, beyond doubt."""

    def clarity(shift: Shift) -> float:
        """In standard errors: that of the effect, or of its opposite if that is clearer."""
        return max(abs(shift.before) / shift.se_before, -np.sign(shift.before) * shift.after / shift.se_after)

    found = (
        shift
        for shift in shifts(before, after)
        if min(shift.se_before, shift.se_after) > 0
        and clarity(shift) > 3
        and shift.after * np.sign(shift.before) < abs(shift.before) / 3
        and abs(shift.before - shift.after) > 2 * max(shift.se_before, shift.se_after)
    )
    return max(found, key=clarity, default=None)


def left_out_loss(result: Result) -> float:
    """The mean negative log-likelihood of each row under the fit to the others. Lower is better."""
    at = np.flatnonzero(result.leverage < FULL_LEVERAGE)
    pull = result.leverage[at] / (1 - result.leverage[at])
    return _loss(result, at, result.linear[at] - result.working_residuals[at] * pull)


def left_out_groups_error(result: Result, errors: Errors) -> float:
    """The cross-validated error with linked rows kept together, since they would predict one another."""
    return CrossValidation(
        result, Folds().deal(replace(result, spec=replace(result.spec, errors=errors)))
    ).error


def last_rows_loss(result: Result, time: Column) -> float:
    """As `left_out_loss`, for the latest rows, under the fit to the earlier ones."""
    times = time.values[result.rows]
    late = times > np.quantile(times, 1 - _LAST_SHARE)
    predicted = refit(result, among=np.flatnonzero(~late)).predict_linear(result.table, result.rows[late])
    known = np.isfinite(predicted)
    return _loss(result, np.flatnonzero(late)[known], predicted[known])


def _loss(result: Result, at: np.ndarray, predicted: np.ndarray) -> float:
    """`predicted` is on the link's scale."""
    if not len(at):
        return math.inf
    family, weights = result.family, weights_at(result.weights, at)
    mean_deviance = float(np.average(family.deviances(result.y[at], predicted), weights=weights))
    loss = family.surprise(family.loss(mean_deviance))
    target = result.target
    if target.log_base and not result.event:
        # The Jacobian of the logarithm puts the loss on the scale of the target itself.
        raw = evaluate(target.unlogged, result.table, result.rows[at])
        cases = None if result.frequencies is None else weights
        loss += float(np.average(np.log(raw * math.log(target.log_base)), weights=cases))
    return loss
