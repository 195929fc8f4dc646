"""The shapes in which a column can enter a model by clicking, and the formula edits between them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from enum import StrEnum

import numpy as np

from linreg_gui.model.refusal import Refusal
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Column, Table

from .column_roles import days_spanned
from .expression import Expr
from .formula import Formula, Term
from .operators import DAYS_A_YEAR
from .restating import squares_among
from .row_filter import passes
from .spec import Spec
from .spline import spline

CONTROL_ARMS = ("control", "ctrl", "placebo", "untreated")
CONTROLS = (*CONTROL_ARMS, "baseline", "none", "no")
_ROWS_FOR_SQUARES = 2_000


class Form(StrEnum):
    PLAIN = "As it is"
    PER_YEAR = "Per year"
    CATEGORY = "As a category"
    LOG = "Logarithm"
    SQRT = "Square root"
    SPLINE = "Flexible curve"
    SQUARE = "Curve (add its square)"
    CUBE = "Curve (square and cube)"


def forms_for(column: Column) -> list[Form]:
    if column.is_date:
        return [Form.PLAIN, Form.PER_YEAR, Form.SPLINE, Form.SQUARE, Form.CUBE]
    return [form for form in Form if form is not Form.PER_YEAR] if column.is_number else []


def form_variables(column: Column, form: Form, in_years: bool) -> list[Expr]:
    """The main effects that make up a form. The first stands for the column in interactions."""
    plain = Expr.column(column.name)
    if form is Form.SPLINE:
        return [spline(plain)]
    function = {Form.PER_YEAR: "years", Form.CATEGORY: "C", Form.LOG: "log", Form.SQRT: "sqrt"}.get(form)
    if function or form is Form.PLAIN:
        return [plain.through(function) if function else plain]
    base = plain.through("years") if in_years else plain
    return [base, *(base.to_power(power) for power in range(2, 3 if form is Form.SQUARE else 4))]


def form_of(formula: Formula, column: Column) -> Form | None:
    """None if the column is absent, or was typed in a shape that has no click."""
    present = set(formula.main_effects.get(column.name, ()))
    if len(present) == 1 and next(iter(present)).is_spline:
        return Form.SPLINE
    in_years = Expr.column(column.name).through("years") in present
    return next((form for form in Form if set(form_variables(column, form, in_years)) == present), None)


def with_form(formula: Formula, column: Column, form: Form) -> Formula:
    """Put the column in the model in this form, keeping its place and its interactions."""
    # Counted in years, a few weeks differ so little from 2024 that their cube would be dropped as redundant.
    variables = form_variables(column, form, in_years=days_spanned(column) > DAYS_A_YEAR / 2)
    terms: list[Term] = []
    for term in formula.terms:
        if len(term) == 1 and term[0].columns == (column.name,):
            terms += [(variable,) for variable in variables]
        else:
            terms.append(tuple(variables[0] if v.columns == (column.name,) else v for v in term))
    return replace(formula, terms=(*terms, *((variable,) for variable in variables)))


def ready_made_square(formula: Formula, table: Table, name: str) -> tuple[str, str] | None:
    """A column of squares and its root, if one is this feature and both are in the model as they are."""
    plain = [n for n in formula.features if table[n].is_number and form_of(formula, table[n]) is Form.PLAIN]
    if name not in plain:
        return None
    some = subsample(table.n_rows, _ROWS_FOR_SQUARES)
    values = np.array([table[n].values[some] for n in plain], float)
    pairs = squares_among(values[:, np.isfinite(values).all(axis=0)])
    return next(((plain[i], plain[j]) for i, j in pairs if name in (plain[i], plain[j])), None)


def with_commonest_reference(spec: Spec, table: Table, name: str) -> Spec:
    """Levels are best measured from a control or the commonest, unless they have an order or a reference."""
    column = table[name]
    if (
        column.ordered
        or name in dict(spec.references)
        or not (column.is_category or Expr.column(name).through("C") in spec.formula.variables)
    ):
        return spec
    category = column.as_category
    wanted = ~category.missing
    # The fit itself says what is wrong with a rule.
    with suppress(Refusal):
        for condition in spec.conditions:
            wanted &= passes(table[condition.column], condition)
    counts = np.bincount(category.values[wanted], minlength=len(category.levels) + 1)
    controls = (i for i, level in enumerate(category.levels[:20]) if counts[i] and level.lower() in CONTROLS)
    commonest = next(controls, int(counts.argmax()))
    return (
        replace(spec, references=(*spec.references, (name, category.levels[commonest])))
        if commonest
        else spec
    )


def interaction(formula: Formula, first: str, second: str) -> Term | None:
    """The term by which two features of the model would interact."""
    a, b = formula.main_effects.get(first), formula.main_effects.get(second)
    return (a[0], b[0]) if a and b else None
