"""What is odd about a finished fit, and why."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from linreg_gui.model.formulas.spec import ErrorKind
from linreg_gui.model.notices import Notice, notice
from linreg_gui.model.table import Kind

if TYPE_CHECKING:
    from .result import Result


def fit_notices(result: Result) -> Iterator[Notice]:
    spec = result.spec
    for variable, levels in result.layout.levels.items():
        if len(levels) == 1:
            yield notice("one_level", column=variable.label, level=levels[0])
    yield from _dropped_columns(result)
    if result.summary.tss == 0:
        yield notice("flat_target", name=spec.formula.target.label)
    elif result.df_resid == 0:
        yield notice("no_spare_rows", rows=result.n_used)
    elif result.summary.rss == 0:
        yield notice("exact_fit")
    elif np.isnan(result.covariance.matrix).any():
        clustered = spec.errors.kind is ErrorKind.CLUSTER
        yield (
            notice("one_cluster", column=spec.errors.cluster)
            if clustered
            else notice("leverage_one", kind=spec.errors.kind.value)
        )
    if result.yes_no_target and result.summary.rss > 0:
        yield notice("yes_no_target", name=spec.formula.target.name)
    plain = [v.name for v in (spec.formula.target, *spec.formula.variables) if v.op == "column"]
    if dates := [name for name in plain if result.table[name].kind is Kind.DATE]:
        yield notice("day_numbers", names=dates)
    if not spec.formula.intercept:
        yield notice("uncentred")
    if result.test and (unscored := int(np.count_nonzero(result.sample.test)) - result.test.n):
        yield notice("unscored", rows=unscored)


def _dropped_columns(result: Result) -> Iterator[Notice]:
    solution, columns = result.solution, result.layout.coefficients
    empty, crowded = [], []
    for j, relation in solution.relations.items():
        name = columns[j].label
        if solution.lengths[j] == 0 and any(level is not None for _, level in columns[j].parts):
            empty.append(name)
        elif solution.lengths[j] > 0 and np.count_nonzero(solution.kept[:j]) == result.n_used:
            crowded.append(name)
        else:
            yield _explain(result, j, relation)
    if empty:
        yield notice("empty", names=empty)
    if crowded:
        yield notice("crowded", names=crowded, rows=result.n_used)


def _explain(result: Result, dropped: int, relation: np.ndarray) -> Notice:
    solution, columns = result.solution, result.layout.coefficients
    spread = solution.lengths[dropped]
    parts = [
        (-float(relation[j]), columns[j].label)
        for j in range(result.spec.formula.intercept, dropped)
        if abs(relation[j]) * solution.lengths[j] > 1e-8 * spread
    ]
    if not parts or spread < 1e-14 * abs(solution.shift[dropped]) * solution.lengths[0]:
        return notice("constant", name=columns[dropped].label)
    constant = float(relation @ solution.shift - relation[0]) if result.spec.formula.intercept else 0.0
    if abs(constant) > 1e-8 * (spread / solution.lengths[0] + abs(solution.shift[dropped])):
        parts.insert(0, (constant, ""))
    return notice("redundant", name=columns[dropped].label, parts=parts)
