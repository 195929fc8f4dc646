"""The model to start with, and what is left of a model under another target or on other columns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from linreg_gui.model.design.coding import is_category
from linreg_gui.model.formulas.column_roles import frequency_column
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.forms import CONTROLS, with_commonest_reference
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.formulas.opening import first_formula
from linreg_gui.model.formulas.spec import ErrorKind, Errors, Spec, WeightKind
from linreg_gui.model.table import Table
from linreg_gui.model.time.order import as_ticked

from .event import as_straight_line, is_two_valued, too_small_for_logistic


def first_spec(table: Table, file_name: str = "") -> Spec:
    formula = first_formula(table, file_name)
    terms = tuple((as_ticked(table, name),) for name in formula.features)
    spec = aimed_at(replace(formula, terms=terms), Spec(Formula.of("")), table)
    controlled = (
        n for n in formula.features if any(level.lower() in CONTROLS for level in table[n].levels[:20])
    )
    return next((with_commonest_reference(spec, table, name) for name in controlled), spec)


def aimed_at(formula: Formula, spec: Spec, table: Table) -> Spec:
    """The model with another formula. Two values get a logistic fit, unless small levels would bias it."""
    target, changed = formula.target, replace(spec, formula=formula)
    if target != spec.formula.target:
        event = _affirmed(table[target.name].levels) if target.is_column else None
        return _with_frequencies(_with_family(replace(changed, event=event), table), table)
    if not _has_two_values(target, table):
        return changed
    is_same = _has_small_levels(formula, table) == _has_small_levels(spec.formula, table)
    return changed if is_same else _with_family(changed, table)


def _has_two_values(target: Expr, table: Table) -> bool:
    return target.is_column and is_two_valued(table[target.name])


def _has_small_levels(formula: Formula, table: Table) -> bool:
    known = (v for v in formula.variables if v.columns[0] in table)
    categories = (table[v.columns[0]].as_category for v in known if is_category(v, table))
    return any(too_small_for_logistic(len(column.levels), table.n_rows) for column in categories)


def _with_family(spec: Spec, table: Table) -> Spec:
    target = spec.formula.target
    if not _has_two_values(target, table):
        return replace(spec, logistic=None)
    if _has_small_levels(spec.formula, table):
        return as_straight_line(table, spec)
    # Text gets a logistic fit without being asked.
    return replace(spec, logistic=None if table[target.name].is_category else True)


def _with_frequencies(spec: Spec, table: Table) -> Spec:
    target = spec.formula.target
    if spec.weights in target.columns:
        return replace(spec, weights=None)
    # Without its frequencies such a table shows every outcome equally often, and no effect at all.
    cases = None if spec.weights or spec.errors.kind is ErrorKind.NEWEY_WEST else frequency_column(table)
    if cases and cases.name not in spec.columns:
        return replace(spec, weights=cases.name, weight_kind=WeightKind.COUNT)
    return spec


def _affirmed(levels: Sequence[str]) -> str | None:
    """The first of two levels, if the second is a denial, such as "not legal" or "Not selected"."""
    if len(levels) != 2:
        return None
    denial = rf"(?i)not .+|(no[tn]?|un)[\W_]*{re.escape(levels[0])}"
    return levels[0] if re.fullmatch(denial, levels[1]) else None


def carried_over(spec: Spec, table: Table) -> Spec | None:
    """As much of a model as the table has columns for, without exclusions. None if the target is gone."""
    if not all(name in table for name in spec.formula.target.columns):
        return None
    return replace(
        spec,
        formula=spec.formula.without_feature(*(name for name in spec.formula.features if name not in table)),
        weights=spec.weights if spec.weights is not None and spec.weights in table else None,
        errors=spec.errors if all(name in table for name in spec.errors.columns) else Errors(),
        split=spec.split if spec.split and all(name in table for name in spec.split.time) else None,
        references=tuple(pair for pair in spec.references if pair[0] in table),
        conditions=tuple(condition for condition in spec.conditions if condition.column in table),
        exclusions=(),
    )
