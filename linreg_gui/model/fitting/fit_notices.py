"""What is odd about a finished fit, and why."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from linreg_gui.model.notices import Notice, notice

from .covariance import Covariance
from .solved import SolvedFit


def fit_notices(fit: SolvedFit, covariance: Covariance, unscored: int) -> Iterator[Notice]:
    for variable, levels in fit.coding.levels.items():
        if len(levels) == 1:
            yield notice("one_level", column=variable.label, level=levels[0])
    yield from _dropped_columns(fit)
    yield from _undefined_figures(fit, covariance)
    plain = [v.name for v in (fit.target, *fit.spec.formula.variables) if v.is_column]
    if dates := [name for name in plain if fit.table[name].is_date]:
        yield notice("day_numbers", names=dates)
    if unscored:
        yield notice("unscored", rows=unscored, separated=fit.row_selection.separated is not None)


def _undefined_figures(fit: SolvedFit, covariance: Covariance) -> Iterator[Notice]:
    """The first reason, if any, why R² or some standard errors are missing."""
    errors = fit.spec.errors
    if fit.null_deviance == 0:
        yield notice("flat_target", name=fit.target.label)
    elif fit.df_resid == 0:
        yield notice("no_spare_rows", rows=fit.n_used)
    elif fit.dispersion == 0:
        yield notice("exact_fit")
    elif not covariance.defined and errors.cluster is not None:
        yield notice("one_cluster", column=errors.cluster)
    elif not covariance.defined:
        yield notice("leverage_one", kind=errors.kind.value)
    elif covariance.blind:
        yield notice("withheld", column=errors.cluster)


def _dropped_columns(fit: SolvedFit) -> Iterator[Notice]:
    solution, columns = fit.solution, fit.coding.coefficients
    empty, crowded = [], []
    for j, relation in solution.aliasing.items():
        name = columns[j].label
        if solution.lengths[j] == 0 and any(level is not None for _, level in columns[j].parts):
            empty.append(name)
        elif solution.lengths[j] > 0 and np.count_nonzero(solution.kept[:j]) == fit.n_used:
            crowded.append(name)
        else:
            yield _explain(fit, j, relation)
    if empty:
        yield notice("empty", names=empty)
    if crowded:
        yield notice("crowded", names=crowded, rows=fit.n_used)


def _explain(fit: SolvedFit, dropped: int, relation: np.ndarray) -> Notice:
    solution, columns = fit.solution, fit.coding.coefficients
    spread = solution.lengths[dropped]
    if levels := fit.coding.absorbed:
        at = levels.positions
        if (np.abs(relation[at]) * solution.lengths[at] > 1e-8 * spread).any():
            return notice("absorbed", name=columns[dropped].label, category=levels.variable.label)
    parts = [
        (-float(relation[j]), columns[j].label)
        for j in fit.coding.unabsorbed[fit.has_intercept :]
        if j < dropped and abs(relation[j]) * solution.lengths[j] > 1e-8 * spread
    ]
    if not parts or spread < 1e-14 * abs(solution.shift[dropped]) * solution.lengths[0]:
        return notice("constant", name=columns[dropped].label)
    constant = float(relation @ solution.shift - relation[0]) if fit.has_intercept else 0.0
    if abs(constant) > 1e-8 * (spread / solution.lengths[0] + abs(solution.shift[dropped])):
        parts.insert(0, (constant, ""))
    return notice("redundant", name=columns[dropped].label, parts=parts)
