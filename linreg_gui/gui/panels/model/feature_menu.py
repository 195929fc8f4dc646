"""The menu of one feature: its form, its reference level and its interactions."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QWidget

from linreg_gui.document import Document
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.widgets.menus import add_choice
from linreg_gui.model.design.coding import is_category
from linreg_gui.model.formulas.forms import (
    Form,
    form_of,
    forms_for,
    interaction,
    with_commonest_reference,
    with_form,
)
from linreg_gui.model.formulas.formula import term_columns

_MOST_ENTRIES = 200


def feature_menu(
    parent: QWidget, state: AppState, name: str, propose: Callable[[str, Document], None]
) -> QMenu:
    document = state.document
    table, spec, formula = document.table, document.spec, document.spec.formula
    menu = QMenu(parent)

    def offer(under: QMenu, text: str, chosen: bool, step: str, outcome: Document) -> None:
        add_choice(under, text, chosen, lambda: propose(step, outcome))

    current = form_of(formula, table[name])
    for form in forms_for(table[name]):
        reshaped = document.with_formula(with_form(formula, table[name], form))
        if form is Form.CATEGORY:
            reshaped = reshaped.with_spec(
                references=with_commonest_reference(reshaped.spec, table, name).references
            )
        offer(menu, form.value, form is current, f"Change the form of {name}", reshaped)
    menu.addSeparator()

    if any(variable.columns == (name,) and is_category(variable, table) for variable in formula.variables):
        levels = table[name].as_category.levels[:_MOST_ENTRIES]
        references = menu.addMenu("Compare levels with")
        fitted = state.result.coding.levels.items() if state.result else ()
        first = next((known[0] for variable, known in fitted if variable.columns == (name,)), None)
        for level in levels:
            chosen = document.with_spec(references=tuple((dict(spec.references) | {name: level}).items()))
            offer(references, level, level == first, "Change the reference level", chosen)

    partners = menu.addMenu("Let its effect depend on")
    for other in formula.features[:_MOST_ENTRIES]:
        if other != name and (term := interaction(formula, name, other)):
            present = [t for t in formula.terms if len(t) > 1 and set(term_columns(t)) == {name, other}]
            changed = formula.without_terms(*present) if present else formula.with_terms(term)
            offer(
                partners, other, bool(present), "Change an interaction", document.with_spec(formula=changed)
            )
    partners.setEnabled(not partners.isEmpty())
    return menu
