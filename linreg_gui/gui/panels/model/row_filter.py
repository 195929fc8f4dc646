"""Fitting only the rows that meet some rules."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import TIGHT
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    ElidedLabel,
    Picker,
    button,
    column,
    empty,
    holder,
    keep_in_step,
    label,
    link,
    named,
    row,
    show_text,
)
from linreg_gui.gui.widgets.side_panel import reveal
from linreg_gui.gui.widgets.typed_input import read_entry
from linreg_gui.model.fitting.row_selection import meets, settled
from linreg_gui.model.formulas.column_roles import explainers
from linreg_gui.model.formulas.spec import Condition
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Kind

_EQUALITIES = [("is", "="), ("is not", "!=")]
_COMPARISONS = [("≥", ">="), (">", ">"), ("≤", "<="), ("<", "<"), *_EQUALITIES]
_MOST_LEVELS_LISTED = 500


class RowFilter(QWidget):
    """The rules in force, and the editor of a new one. Its owner finds a place for `start`."""

    def __init__(self, state: AppState, parent: QWidget) -> None:
        super().__init__(parent)
        self._state = state
        self._listed: tuple[Condition, ...] = ()
        self._rules = column(gap=0)
        self.start = link("Filter rows…", self._toggle)
        self.subject = Picker("Filter column", lambda _: self._offer_values())
        self.op = Picker("Filter rule", lambda _: None, 4)
        self.value = named(
            QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert), "Filter value"
        )
        self.value.setMinimumWidth(60)
        if (line := self.value.lineEdit()) is not None:
            line.returnPressed.connect(self._add)
        self.add = button("Keep", self._add)
        self.trouble = label(role="warning", wrap=True)
        first, second = (
            row(self.subject, self.op, gap=TIGHT, grow=self.subject),
            row(self.value, self.add, gap=TIGHT, grow=self.value),
        )
        self._editor = holder(column(label("Keep the rows where"), first, second, self.trouble, gap=TIGHT))
        self.setLayout(column(self._rules, self._editor, gap=TIGHT))
        keep_in_step(self._refresh, state.document_changed)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._refresh()
        else:
            super().keyPressEvent(event)

    def _refresh(self) -> None:
        if self.isAncestorOf(self.window().focusWidget() or self.start):
            self.start.setFocus()
        conditions = self._state.document.spec.conditions
        self._editor.hide()
        self.setVisible(bool(conditions))
        if conditions == self._listed:
            return
        self._listed = conditions
        empty(self._rules)
        for condition in conditions:
            line = row(
                ElidedLabel(condition.label), STRETCH, link("Remove", partial(self._remove, condition))
            )
            self._rules.addWidget(holder(line))

    def _toggle(self) -> None:
        if self._editor.isVisible():
            self._refresh()
            return
        table, target = self._state.document.table, self._state.document.spec.formula.target
        likely = (column.name for column in explainers(table) if column.name not in target.columns)
        self.subject.offer(table.names, next(likely, table.names[0]))
        self._offer_values()
        self.show()
        self._editor.show()
        self.subject.setFocus()
        reveal(self)

    def _offer_values(self) -> None:
        subject = self._state.document.table[self.subject.value]
        rules = _EQUALITIES if subject.kind in (Kind.CATEGORY, Kind.BOOLEAN) else _COMPARISONS
        self.op.offer(rules, rules[0][1])
        self.value.clear()
        levels = ("TRUE", "FALSE") if subject.is_boolean else subject.levels
        self.value.addItems(list(levels[:_MOST_LEVELS_LISTED]))
        self.trouble.hide()

    def _add(self) -> None:
        if self._editor.isHidden():
            return
        document = self._state.document
        try:
            subject = settled(document.table[self.subject.value])
            new = _condition(subject, self.op.value, self.value.currentText().strip())
        except Refusal as refusal:
            show_text(self.trouble, str(refusal))
            return
        # "is North" and then "is South" can only mean either.
        twins = [old for old in document.spec.conditions if (old.column, old.op) == (new.column, new.op)]
        if twins and new.op in ("=", "!="):
            new = Condition(new.column, new.op, tuple(dict.fromkeys(twins[0].values + new.values)))
        others = (old for old in document.spec.conditions if old not in twins)
        self._state.edit("Filter the rows", document.with_spec(conditions=(*others, new)))
        self._refresh()

    def _remove(self, condition: Condition) -> None:
        document = self._state.document
        kept = tuple(other for other in document.spec.conditions if other != condition)
        self._state.edit("Remove a filter", document.with_spec(conditions=kept))


def _condition(subject: Column, op: str, text: str) -> Condition:
    """A value stands as typed if it can, as the year 2015 can, and is otherwise read like a cell."""
    if not text:
        raise Refusal(f"Type a value of {subject.name}.")
    condition = Condition(subject.name, op, (text,))
    with suppress(Refusal):
        meets(subject, condition)
        return condition
    value = read_entry(text, subject)
    if not isinstance(value, str):
        value = text if math.isnan(value) else subject.spell(value)
    condition = Condition(subject.name, op, (value,))
    meets(subject, condition)
    return condition
