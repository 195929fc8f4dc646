"""Enough data: rows or events for each coefficient, rows in each level, and clusters."""

from __future__ import annotations

import numpy as np

from linreg_gui.model.checks.groups import FEWEST_IN_DESIGN, constant_within
from linreg_gui.model.checks.serial import FEWEST_CLUSTERS
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import as_factor
from linreg_gui.model.formulas.formula import term_columns
from linreg_gui.model.formulas.spec import ErrorKind, Errors
from linreg_gui.model.wording import counted, listed

from .check import Check, Remedy, Status, Topic
from .remedies import averaging, changing, dropping, looking_at

_SPARE_IN_DESIGN = 6
_ROWS_A_COEFFICIENT, _EVENTS_A_SLOPE, _FEWEST_IN_LEVEL = 5, 10, 3


def check_size(result: Result) -> Check:
    rows, rank = result.n_cases, result.rank
    tally = f"{counted(rows, 'row')} for {counted(rank, 'coefficient')}"
    # Comparing within people or shops spends a row on each, and their own effects are not the point.
    levels = max((e.width + 1 for e in result.coding.terms if e.is_category), default=0)
    spent = levels - 1 if FEWEST_IN_DESIGN <= levels < rank and result.has_squares else 0
    affordable, aim = (rows - spent) / _ROWS_A_COEFFICIENT + spent, f"{_ROWS_A_COEFFICIENT} rows"
    if result.yes_no_target:
        share = float(np.average(result.y, weights=result.counts))
        events = round(rows * min(share, 1 - share))
        tally = f"{counted(events, 'row')} of the rarer outcome for {counted(rank - 1, 'effect')}"
        affordable, aim = events / _EVENTS_A_SLOPE + 1, f"{_EVENTS_A_SLOPE} of them"
    if rank > affordable and not _is_designed(result):
        detail = (
            f"With {tally}, the model can fit noise. Aim for {aim} for each: add rows, or use fewer features."
        )
        verdict = f"Few {'events' if result.yes_no_target else 'rows'} for this model"
        return Check(Topic.SIZE, Status.WARNING, verdict, detail, _dropping_the_costliest(result, affordable))
    cluster = result.spec.errors.cluster
    if cluster and (groups := result.covariance.groups or 0) < FEWEST_CLUSTERS:
        detail = f"Clustered errors run too small with only {counted(groups, 'group')} in {cluster}."
        ways = _without_clusters(result, cluster)
        if not ways:
            detail += " Nothing else suits this design, so trust only the effects that are very clear."
        return Check(Topic.SIZE, Status.WARNING, "Few clusters", detail, ways, (cluster,))
    return _thin_levels(result) or Check(Topic.SIZE, Status.FINE, "Enough data", f"There are {tally}.")


def _without_clusters(result: Result, name: str) -> tuple[Remedy, ...]:
    """Compare within the groups or, if the features are given to whole groups, compare their averages."""
    column, formula = result.table[name], result.spec.formula.without_feature(name)
    fixed = constant_within(result, column, formula.features)
    if not fixed:
        within = formula.with_terms((as_factor(column),))
        return (changing(f"Compare within {name} instead", formula=within, errors=Errors(ErrorKind.HC1)),)
    if len(fixed) < len(formula.features) or result.table[result.target.columns[0]].is_category:
        return ()
    return (averaging(f"Compare the averages of each {name}", (name,), formula=formula, errors=Errors()),)


def _is_designed(result: Result) -> bool:
    """In a balanced experiment every row has one leverage, and a few spare rows give exact tests."""
    return (
        not result.yes_no_target and result.df_resid >= _SPARE_IN_DESIGN and np.ptp(result.leverage) <= 1e-9
    )


def _thin_levels(result: Result) -> Check | None:
    for variable, levels in result.coding.levels.items():
        codes = result.design.values[variable]
        thin = np.bincount(codes, result.counts) < _FEWEST_IN_LEVEL
        if count := int(np.count_nonzero(thin)):
            names = [levels[code] for code in np.flatnonzero(thin)[:3].tolist()]
            which = listed(names) if count <= 3 else f"{count:,} levels, such as {names[0]}"
            detail = f"One or two rows say little about {which}. Other effects are not harmed."
            ways = (looking_at(result.rows[thin[codes]]),)
            return Check(
                Topic.SIZE, Status.ALLOWED, f"Thin levels in {variable.label}", detail, ways, variable.columns
            )
    return None


def _dropping_the_costliest(result: Result, affordable: float) -> tuple[Remedy, ...]:
    """The weakest of the features with the most coefficients, if it is idle and its going would be enough."""
    features = result.feature_names
    cost, strength = dict.fromkeys(features, 0), dict.fromkeys(features, 0.0)
    t = np.nan_to_num(result.coefficients.t)
    for entry in result.coding.terms:
        for name in term_columns(entry.term):
            cost[name] += len(result.kept_in(entry))
            strength[name] += float(t[entry.positions] @ t[entry.positions])
    idle = [
        name
        for name in features
        if strength[name] < 3 * cost[name] and result.rank - cost[name] <= affordable
    ]
    return dropping(result, min(idle, key=lambda name: (-cost[name], strength[name]))) if idle else ()
