"""Choosing the target and the features, by clicking or by formula."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from linreg_gui.document import Document
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, PAD
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    Picker,
    checkbox,
    column,
    heading,
    holder,
    keep_in_step,
    label,
    literal,
    named,
    row,
    show_text,
    tooltip,
)
from linreg_gui.gui.widgets.side_panel import Disclosure, reveal
from linreg_gui.model.fitting.event import has_event
from linreg_gui.model.fitting.fit import check_formula, read_formula
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.forms import Form, ready_made_square, with_form
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.tokens import spelt_name

from .event_picker import EventPicker
from .feature_list import FeatureList
from .feature_menu import feature_menu
from .formula_box import FormulaBox
from .row_filter import RowFilter
from .target_guess import TargetGuess

_TOO_FEW_TO_SEARCH, _MOST_OUTCOMES = 9, 12
_FORMULA_HELP = (
    "Type a formula and press Enter: y ~ a + b, a*b for an interaction, log(x), sqrt(x), I(x**2), "
    "C(x) for a category, - 1 for no intercept, . for every other column, and `backticks` round odd names."
)


class ModelPanel(QWidget):
    # Carries the Refusal of an edit that was not made.
    complained = Signal(object)
    # Carries a feature's menu, for more to be added, and its name.
    menu_wanted = Signal(object, str)
    # Carries a category that is to become the target, once its levels are scored or merged into two.
    scale_wanted = Signal(str)

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.target = Picker("Target", self._set_target)
        self.log_target = named(checkbox("log", self._set_logged), "Logarithm of the target")
        self.log_target.setToolTip(tooltip("Model the target's logarithm, so that effects are percentages."))
        self.event_picker = EventPicker(state)
        self.search = named(
            QLineEdit(placeholderText="Search features", clearButtonEnabled=True), "Search features"
        )
        self.features = FeatureList(state)
        self.guess = TargetGuess(state, self.target, self.features)
        self.features.toggled.connect(self._toggle)
        self.features.shape_asked.connect(self._open_menu)
        self.search.textChanged.connect(self.features.search)
        self.formula = FormulaBox()
        self.formula.setToolTip(tooltip(_FORMULA_HELP))
        self.formula.finished.connect(self._read_formula)
        self.trouble = label(role="warning", wrap=True)
        self.options = Disclosure(state, "Options", lambda: _options(state))
        self.options.toggle.clicked.connect(lambda: reveal(self.options))
        self.filter = RowFilter(state, self)
        self.options.header.addWidget(self.filter.start)

        first = row(label("Target"), self.target, self.log_target, grow=self.target)
        parts = (
            first,
            self.guess,
            self.event_picker,
            self.search,
            self.features,
            self.formula,
            self.trouble,
            self.filter,
            self.options,
        )
        # For the links that help to choose among columns.
        self.aids = row(gap=PAD)
        self._aids = holder(self.aids)
        header = row(heading("Model"), STRETCH, self._aids)
        self.setLayout(column(header, *parts, STRETCH, gap=GAP - 2, grow=self.features))
        state.document_replaced.connect(self.search.clear)
        keep_in_step(self._refresh, state.document_changed)

    def leaveEvent(self, event: QEvent) -> None:
        self.guess.refresh()

    def _refresh(self) -> None:
        table, spec = self._state.document.table, self._state.document.spec
        formula = spec.formula
        plain = formula.target.unlogged
        target = None if plain.is_computed else plain.columns[0]
        usable = (0, *range(2, _MOST_OUTCOMES + 1))
        names = [c.name for c in table.columns if len(c.levels) in usable or c.name == target]
        self.target.offer(names if target is not None else [(plain.label, None), *names], target)
        self.log_target.setChecked(formula.target.log_base is not None)
        self.event_picker.refresh()
        self.log_target.setVisible(not has_event(table, spec))
        if self.formula.toPlainText() != formula.text:
            self.formula.setPlainText(formula.text)
        self.search.setVisible(len(table.columns) > _TOO_FEW_TO_SEARCH)
        self._aids.setVisible(len(table.columns) > 2)
        self.trouble.hide()
        chosen = {
            "no intercept": not formula.intercept,
            "split": spec.split,
            "weights": spec.weights,
            "clustered" if spec.errors.cluster else "robust": spec.errors.kind != "classical",
        }
        used = [name for name, value in chosen.items() if value]
        in_use = ", ".join(used) if len(used) < 2 else f"{len(used)} in use"
        self.options.toggle.setText(f"Options: {in_use}" if in_use else "Options")

    def _complain(self, refusal: Refusal) -> None:
        show_text(self.trouble, str(refusal))
        self.complained.emit(refusal)

    def _propose(self, step: str, document: Document) -> None:
        """Make an edit, unless it is a model that no choice of rows could fit."""
        try:
            check_formula(document.table, document.spec)
        except Refusal as refusal:
            self._refresh()
            self._complain(refusal)
        else:
            self._state.edit(step, document)

    def _set_target(self, name: str | None) -> None:
        plain = self._state.document.spec.formula.target.unlogged
        if name is not None and len(levels := self._state.document.table[name].levels) > 2:
            self._refresh()
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Score its levels, or merge them into two…", partial(self.scale_wanted.emit, name))
            menu.addSeparator()
            for level in levels:
                menu.addAction(literal(f"Chance of {level}"), partial(self._set_outcome, name, level))
            menu.popup(self.target.mapToGlobal(self.target.rect().bottomLeft()))
        elif name is not None and (plain.is_computed or name != plain.columns[0]):
            self._propose("Change the target", self._state.document.with_target(name))

    def _set_outcome(self, name: str, level: str) -> None:
        """One of several outcomes, against all the rest."""
        document, made = self._state.document.with_feature(name, used=False), f"{name} is {level}"
        try:
            if made not in document.table:
                document = document.with_column(made, f"{spelt_name(name)} = {Expr.quote(level).text}")
        except Refusal as refusal:
            self._complain(refusal)
        else:
            self._propose("Change the target", document.with_target(made))

    def _set_logged(self, logged: bool) -> None:
        document = self._state.document
        plain = document.spec.formula.target.unlogged
        formula = replace(document.spec.formula, target=plain.through("log") if logged else plain)
        self._propose("Log the target" if logged else "Unlog the target", document.with_spec(formula=formula))

    def _toggle(self, name: str, used: bool) -> None:
        document = self._state.document
        if not used:
            self._state.edit(f"Remove {name}", document.with_feature(name, used=False))
            return
        added = document.with_feature(name)
        if (pair := ready_made_square(added.spec.formula, added.table, name)) is None:
            self._propose(f"Add {name}", added)
            return
        # As two features, each would be described with the other held fixed, which cannot happen.
        square, root = pair
        curved = with_form(added.spec.formula.without_feature(square), added.table[root], Form.SQUARE)
        self._propose(f"Add {name}", added.with_formula(curved))
        self._state.tell(f"{square} is the square of {root}, so the two enter as one curve in {root}.")

    def _open_menu(self, name: str, at: QPoint) -> None:
        menu = feature_menu(self, self._state, name, self._propose)
        self.menu_wanted.emit(menu, name)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(at)

    def _read_formula(self) -> None:
        document = self._state.document
        if self.formula.text() == document.spec.formula.text:
            self.trouble.hide()
            return
        try:
            edited = document.with_formula(read_formula(self.formula.text(), document.table, document.spec))
            check_formula(edited.table, edited.spec)
        except Refusal as refusal:
            # What was typed stays, so that it can be mended.
            self._complain(refusal)
        else:
            self._state.edit("Edit the formula", edited)
            self._refresh()


def _options(state: AppState) -> QWidget:
    from .model_options import ModelOptions

    return ModelOptions(state)
