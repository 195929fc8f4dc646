"""Remedies that add a column worked out along time: a lag, changes, or the season."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from linreg_gui.document import Document
from linreg_gui.model.checks.serial import Season
from linreg_gui.model.design.coding import is_category
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import as_factor
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import term_columns
from linreg_gui.model.predicting.series import own_past
from linreg_gui.model.shaping.ideas import part_name
from linreg_gui.model.shaping.recipes import Computed, RollUp, unused_name
from linreg_gui.model.shaping.tokens import spelt_name
from linreg_gui.model.shaping.values import as_numbers, calendar_numbers, joint_codes
from linreg_gui.model.time.order import TimeOrder
from linreg_gui.model.time.periods import period_of

from .check import Remedy
from .remedies import changing


def adding_lag(result: Result, order: TimeOrder, periods: int = 1) -> Remedy | None:
    target = result.target
    name = f"Previous {target.label}" if periods == 1 else f"{target.label} {periods} periods back"
    if not _can_look_back(result, order) or name in result.feature_names:
        return None

    def edit(document: Document) -> Document:
        document, lagged = _looking_back(document, name, "lag", target, periods, order)
        return document.with_spec(formula=document.spec.formula.with_terms((lagged,)))

    return Remedy("Add the period before" if periods == 1 else f"Add a lag of {periods}", edit)


def modelling_changes(result: Result, order: TimeOrder) -> Remedy | None:
    """The change in the target on the changes in the features. A trend becomes the intercept."""
    formula = result.spec.formula
    if not _can_look_back(result, order) or any(len(term) > 1 for term in formula.terms):
        return None
    kinds = [v for v in formula.variables if is_category(v, result.table)]
    past = own_past(result)
    amounts = [
        v.args[0] if v.is_spline else v
        for v in formula.variables
        if v not in kinds and not v.whole_power and not {order.time.name, *past} & {*term_columns((v,))}
    ]

    def edit(document: Document) -> Document:
        changes = []
        for variable in (formula.target, *amounts):
            document, change = _looking_back(
                document, f"Change in {variable.label}", "change", variable, 1, order
            )
            changes.append(change)
        if past:
            # Unlike the change in a lag, the lag of the change can be fed by its forecasts.
            document, lagged = _looking_back(
                document, f"Previous {changes[0].label}", "lag", changes[0], 1, order
            )
            changes.append(lagged)
        terms = tuple((variable,) for variable in (*changes[1:], *kinds))
        return document.with_spec(formula=replace(formula, target=changes[0], terms=terms, intercept=True))

    return Remedy("Model the changes", edit)


def adding_season(result: Result, order: TimeOrder, season: Season) -> Remedy | None:
    formula = result.spec.formula
    if column := order.part or season.column:
        seasonal = formula.without_feature(column.name).with_terms((as_factor(column),))
        return changing(f"Add {column.name} as seasons", formula=seasonal)
    if not season.name:
        return adding_lag(result, order, season.periods)

    def edit(document: Document) -> Document:
        expression = f"{season.name}({spelt_name(order.time.name)})"
        name = part_name(season.name.capitalize(), document.table)
        document, variable = _computed(document, name, expression)
        # The weeks say all that the months did.
        months = season.name == "week" and _made_by(document, f"month({spelt_name(order.time.name)})")
        rest = formula.without_feature(months) if months else formula
        return document.with_spec(formula=rest.with_terms((as_factor(document.table[variable.name]),)))

    return Remedy("Add the week of the year" if season.name == "week" else f"Add the {season.name}", edit)


def making_date(date: Computed) -> Remedy:
    """A plain trend over the years goes on over the dates."""

    def edit(document: Document) -> Document:
        document, year = document.with_recipe(date), date.reads[0]
        is_trend = [v for v in document.spec.formula.variables if year in v.columns] == [Expr.column(year)]
        return document.with_feature(date.name).with_feature(year, False) if is_trend else document

    return Remedy("Make a column of dates", edit)


def _can_look_back(result: Result, order: TimeOrder) -> bool:
    if result.event or not order.is_series:
        return False
    return (
        order.part.is_number or bool(calendar_numbers(order.part))
        if order.part
        else period_of(order.time).regular
    )


def _looking_back(
    document: Document, name: str, function: str, variable: Expr, periods: int, order: TimeOrder
) -> tuple[Document, Expr]:
    time = spelt_name(order.time.name)
    # A lag needs one row a period. Rolling up averages a day that was entered twice, and applies the filter.
    placing = [document.table[column.name] for column in order.columns]
    if np.bincount(joint_codes(placing, document.table.n_rows) + 1)[1:].max() > 1:
        document = document.with_recipe(RollUp(tuple(column.name for column in placing)))
    if order.part is not None:
        parts = as_numbers(order.part).present
        count = f"{time} * {parts.max() - parts.min() + 1:.0f} + {spelt_name(order.part.name)}"
        document, period = _computed(document, "Period", count)
        time = spelt_name(period.name)
    x = spelt_name(variable.name) if variable.is_column else variable.text.removeprefix("I")
    groups = [spelt_name(order.panel.name)] if order.panel else []
    return _computed(document, name, f"{function}({', '.join([x, str(periods), time, *groups])})")


def _made_by(document: Document, expression: str) -> str | None:
    same = (r.name for r in document.recipes if isinstance(r, Computed) and r.expression == expression)
    return next((name for name in same if name in document.table), None)


def _computed(document: Document, name: str, expression: str) -> tuple[Document, Expr]:
    """The document with that column, which it may have already."""
    if found := _made_by(document, expression):
        return document, Expr.column(found)
    name = unused_name(name, document.table.names)
    return document.with_column(name, expression), Expr.column(name)
