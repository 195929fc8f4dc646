"""Are the residuals as large everywhere?"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linreg_gui.model.answers.features import once_a_fit
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.numerics.distributions import f_tail
from linreg_gui.model.numerics.group_means import one_way

from .diagnostics import Diagnostics
from .finding import Finding
from .residual_tests import ADDS_NOTHING, fitted_values_vary, standard_scores
from .trials import numeric_effects

VARIATION = 0.16
_FEWEST_IN_GROUP = 5


@once_a_fit
def uneven_spread(result: Result) -> Finding:
    """How much the size of the residuals varies between thirds of the fit or a feature, or between levels.

    The figure is the ratio of the largest mean size to the smallest.
    """
    sizes = np.abs(Diagnostics(result).rstandard)
    known = np.isfinite(sizes)
    # A few huge residuals would drown the test in their own variance.
    sizes = sizes[known]
    if len(sizes):
        sizes = np.minimum(sizes, np.quantile(sizes, 0.95) or np.inf)
    found = [_along(result, sizes, known, variable) for variable in _places(result)]
    judged = (replace(each, p=min(1.0, each.p * len(found))) for each in found)
    return max(judged, key=lambda each: (each.serious, each.suggestive, each.size), default=Finding())


def evened_residuals(result: Result, variable: Expr | None) -> np.ndarray:
    """Each residual over the usual size of those in its level, or its part of the variable's range."""
    values = _values_of(result, variable)
    groups = (
        values
        if variable in result.coding.levels
        else np.searchsorted(np.quantile(values, np.arange(1, 6) / 6), values)
    )
    usual = np.bincount(groups, np.abs(result.scaled_residuals)) / np.maximum(np.bincount(groups), 1)
    return result.scaled_residuals / np.where(usual > 0, usual, 1)[groups]


def _between(sizes: np.ndarray, groups: np.ndarray, variable: Expr | None) -> Finding:
    counts = np.bincount(groups)
    full = counts >= _FEWEST_IN_GROUP
    means, inside = np.bincount(groups, sizes)[full] / counts[full], full[groups]
    if len(means) < 2 or not means.any():
        return Finding()
    split = one_way(sizes[inside], groups[inside])
    ratio = means.max() / means.min() if means.min() > 0 else math.inf
    return Finding(math.sqrt(split.between) / sizes[inside].mean(), VARIATION, split.p, variable, ratio)


def _along(result: Result, sizes: np.ndarray, known: np.ndarray, variable: Expr | None) -> Finding:
    values = _values_of(result, variable)[known]
    if variable in result.coding.levels:
        return _between(sizes, values, variable)
    if len(values) < 3 * _FEWEST_IN_GROUP:
        return Finding()
    ordered, third = np.sort(values), (len(values) - 1) // 3
    # In a long tail, most of the top third still lies close to the rest.
    high = max(ordered[-1 - third], min(values.mean(), ordered[-_FEWEST_IN_GROUP]))
    found = _between(sizes, (values > ordered[third]).astype(int) + (values >= high), variable)
    # A steady rise is the usual fault, and a test of that alone sees it in fewer rows.
    r = float(np.mean(standard_scores(_ranks(values, ordered)) * standard_scores(sizes)))
    steady = f_tail(r * r / max(1 - r * r, ADDS_NOTHING) * (len(values) - 2), 1, len(values) - 2)
    return replace(found, p=1.5 * min(found.p, steady))


def _ranks(values: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """To the nearest twentieth, which is quicker and as good."""
    edges = ordered[:: len(ordered) // 20 + 1]
    return (values > edges[:, None]).sum(axis=0, dtype=np.uint8).astype(float)


def _places(result: Result) -> Iterator[Expr | None]:
    for variable, levels in result.coding.levels.items():
        # The residuals of a small level share its mean, so their sizes agree even where the spread is even.
        if len(levels) * 2 * _FEWEST_IN_GROUP <= result.n_used or len(levels) <= 12:
            yield variable
    yield from (variable for variable in numeric_effects(result) if not variable.whole_power)
    if len(result.spec.formula.variables) > 1 and fitted_values_vary(result):
        yield None


def _values_of(result: Result, place: Expr | None) -> np.ndarray:
    return result.fitted if place is None else result.design.values[place]
