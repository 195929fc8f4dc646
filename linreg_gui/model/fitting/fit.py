"""From a table and a model to a Result."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from linreg_gui.model.design.planning import check_feature
from linreg_gui.model.formulas.column_roles import explainers
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import MAX_COEFFICIENTS, Formula
from linreg_gui.model.formulas.parser import parse_formula
from linreg_gui.model.formulas.spec import ErrorKind, Errors, Spec
from linreg_gui.model.notices import Notice, notice
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.solving.reweighting import Diverged, reweight
from linreg_gui.model.solving.solver import solve
from linreg_gui.model.table import Table
from linreg_gui.model.time.order import time_order

from .event import Event, find_event, has_event
from .family import LOGISTIC, family_of
from .fitted_rows import coded
from .logistic import LogisticResult
from .result import Result
from .row_selection import RowSelection, choose_rows, settled
from .separation import is_complete, without_pure_levels, without_separated


def fit(data: Table | Mapping[str, Any], formula: str | Formula, **options: Any) -> Result:
    """Fit `formula`. `options` are the other fields of Spec, such as weights="w" or logistic=True."""
    table = data if isinstance(data, Table) else Table.from_mapping(data)
    spec = Spec(Formula.of(""), **options)
    notices: list[Notice] = []
    if isinstance(formula, str):
        formula = read_formula(formula, table, spec, notices)
    if spec.errors == Errors(ErrorKind.NEWEY_WEST, lag=spec.errors.lag):
        spec = replace(spec, errors=newey_west(table, spec.errors.lag, formula))
    result = fit_spec(table, replace(spec, formula=formula))
    chosen = result.row_selection
    return replace(result, row_selection=replace(chosen, notices=(*notices, *chosen.notices)))


def newey_west(table: Table, lag: int | None = None, formula: Formula | None = None) -> Errors:
    """Newey-West errors in the order of the table's time, within its groups if it is a panel."""
    order = time_order(table)
    if order is None or (formula and order.time.name in formula.target.columns):
        return Errors(ErrorKind.NEWEY_WEST, lag=lag)
    return order.newey_west(lag)


def read_formula(text: str, table: Table, spec: Spec, notices: list[Notice] | None = None) -> Formula:
    """Parse a formula against a table. The dot passes over IDs, and `spec`'s weights and clusters."""

    def others(target: Collection[str]) -> list[Expr]:
        rest = [c for c in table.columns if c.name not in (*target, spec.weights, spec.errors.cluster)]
        useful = set(explainers(table))
        skipped = [column.name for column in rest if column not in useful]
        if skipped and notices is not None:
            notices.append(notice("skipped", columns=skipped))
        return [Expr.column(column.name) for column in rest if column in useful]

    return parse_formula(text, others)


def check_formula(table: Table, spec: Spec) -> None:
    """Refuse at once what no choice of rows could make work. A filter may thin out a category's levels."""
    formula, target = spec.formula, spec.formula.target
    for name in (*target.columns, *formula.features):
        settled(table[name])
    if table[target.columns[0]].is_category and not target.is_computed and not spec.conditions:
        find_event(table, spec, ~spec.excluded(table.n_rows))
    for variable in formula.variables:
        if variable == target:
            raise Refusal(f"{variable.label} cannot be both the target and a feature.")
        check_feature(table, variable, bool(spec.conditions))


def fit_spec(table: Table, spec: Spec, progress: Progress = unwatched) -> Result:
    check_formula(table, spec)
    return fit_rows(table, spec, choose_rows(table, spec), progress)


def refit(
    result: Result,
    formula: Formula | None = None,
    among: np.ndarray | slice | None = None,
    progress: Progress = unwatched,
    stop_early: bool = False,
    start: np.ndarray | None = None,
) -> Result:
    """Another formula on the same rows, or on the positions `among` them, with all else as it was.

    With `stop_early` it has no standard errors, and complete separation gives the first fit that separates.
    `start` is a better guess than the result's own at the linear predictor of each row of the table.
    """
    spec = replace(result.spec, formula=formula or result.spec.formula, split=None)
    none = np.zeros(result.n_total, dtype=bool)
    train = none.copy()
    train[result.row_selection.fitted if among is None else result.rows[among]] = True
    start = result.warm_start if start is None else start
    # On all of the same rows a curve keeps its knots, or a smaller model would not lie within this one.
    incomplete = result.row_selection.incomplete if np.count_nonzero(train) == result.n_used else None
    chosen = RowSelection(train, none, none, (), held=result.row_selection.held, incomplete=incomplete)
    return fit_rows(result.table, spec, chosen, progress, start, stop_early)


def fit_rows(
    table: Table,
    spec: Spec,
    chosen: RowSelection,
    progress: Progress,
    start: np.ndarray | None = None,
    stop_early: bool = False,
) -> Result:
    event = find_event(table, spec, chosen.fitted) if has_event(table, spec) else None

    def fitted(rows: RowSelection, absorb: bool) -> Result:
        if event and family_of(table, spec) is LOGISTIC:
            return _fit_logistic(table, spec, rows, event, absorb, progress, start, stop_early)
        design, y, weights = coded(table, spec, rows, event, absorb)
        return Result(table, spec, rows, design, y, weights, event, solve(design, y, weights, progress))

    result = fitted(chosen, absorb=True)
    # Of two redundant columns the later is dropped. Only a dense fit can drop a category's level.
    entry = result.coding.absorbed
    dropped_earlier = entry and any(j < entry.positions.start for j in result.aliasing)
    if dropped_earlier and result.coding.width <= MAX_COEFFICIENTS:
        return fitted(result.row_selection, absorb=False)
    return result


def _fit_logistic(
    table: Table,
    spec: Spec,
    chosen: RowSelection,
    event: Event,
    absorb: bool,
    progress: Progress,
    start: np.ndarray | None,
    stop_early: bool,
) -> LogisticResult:
    """Separated rows are left out, and the fit starts again, until it settles."""
    while True:
        chosen = without_pure_levels(table, spec, chosen, event)
        design, y, weights = coded(table, spec, chosen, event, absorb)
        guess = None if start is None else start[chosen.fitted]
        try:
            found = reweight(design, y, weights, progress, guess, for_errors=not stop_early)
        except Diverged as diverged:
            if not (stop_early and is_complete(y, diverged)):
                chosen = without_separated(design, y, chosen, event, diverged)
                continue
            found = diverged.last
        return LogisticResult(table, spec, chosen, design, y, weights, event, *found)
