"""From a table and a model to a Result."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from linreg_gui.model.formulas.column_roles import explainers
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.formulas.parser import parse_formula
from linreg_gui.model.formulas.spec import Spec
from linreg_gui.model.notices import Notice, notice
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table
from linreg_gui.model.wording import counted

from .coding import check_feature, is_category, plan_coding
from .design import Design, evaluate
from .result import Result
from .row_selection import choose_rows, settled
from .solver import solve


def fit(data: Table | Mapping[str, Any], formula: str | Formula, **options: Any) -> Result:
    """Fit `formula` by least squares. `options` are the other fields of Spec, such as weights="w"."""
    table = data if isinstance(data, Table) else Table.from_mapping(data)
    spec = Spec(Formula.of(""), **options)
    notices: list[Notice] = []
    if isinstance(formula, str):
        formula = read_formula(formula, table, spec, notices)
    result = fit_spec(table, replace(spec, formula=formula))
    chosen = result.row_selection
    return replace(result, row_selection=replace(chosen, notices=(*notices, *chosen.notices)))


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
    formula = spec.formula
    for name in (*formula.target.columns, *formula.features):
        settled(table[name])
    name = formula.target.columns[0]
    if is_category(formula.target, table):
        message = f"The target must be numbers, and {name} is a category."
        if all(column.is_category for column in table.columns):
            message += " So is every column: if some hold numbers, check the separator and the row of names."
        raise Refusal(message, code="text", column=name)
    for variable in formula.variables:
        if variable == formula.target:
            raise Refusal(f"{variable.label} cannot be both the target and a feature.", column=name)
        check_feature(table, variable, bool(spec.conditions))


def fit_spec(table: Table, spec: Spec, progress: Progress = unwatched) -> Result:
    check_formula(table, spec)
    chosen = choose_rows(table, spec)
    # A slice keeps the columns as views when every row is used.
    rows = slice(None) if chosen.train.all() else np.flatnonzero(chosen.train)
    design = Design(plan_coding(table, spec, rows), table, rows)
    y = evaluate(spec.formula.target, table, rows)
    for variable, values in ((spec.formula.target, y), *design.values.items()):
        if variable.is_computed:
            _check_defined(variable, values, table, chosen.train)
    if chosen.test.any():
        for variable in (spec.formula.target, *spec.formula.variables):
            if variable.is_computed:
                _check_defined(variable, evaluate(variable, table, chosen.test), table, chosen.test)
    weights = None if spec.weights is None else table[spec.weights].values[rows]
    return Result(table, spec, chosen, design, y, weights, solve(design, y, weights, progress))


def _check_defined(variable: Expr, values: np.ndarray, table: Table, used: np.ndarray) -> None:
    """Dropping these rows quietly would bias the fit, since they are the extreme ones."""
    undefined = ~np.isfinite(values)
    if not undefined.any():
        return
    row = int(np.flatnonzero(used)[undefined.argmax()])
    cells = " and ".join(f"{name} is {table[name].text(row)}" for name in variable.columns)
    need = variable.operator.domain
    raise Refusal(
        f"{variable.label} is undefined on {counted(int(undefined.sum()), 'row')}, such as row "
        f"{table.sheet_row(row)}, where {cells}. {f'It needs values {need}. ' if need else ''}"
        "Filter those rows out, or choose another form.",
        code="undefined",
        column=variable.columns[0],
    )
