"""New column: an expression, typed or written by a click, with a live preview."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QTextEdit, QWidget

from linreg_gui.document import Document
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, TIGHT
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    Picker,
    button,
    empty,
    holder,
    named,
    row,
    shortened,
    wrapping_row,
)
from linreg_gui.gui.widgets.keys import ENTER_KEYS
from linreg_gui.model.fitting.fit import check_formula
from linreg_gui.model.formulas.operators import Operator
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.function import Function
from linreg_gui.model.shaping.functions import FUNCTIONS
from linreg_gui.model.shaping.ideas import ideas
from linreg_gui.model.shaping.parser import Misread
from linreg_gui.model.shaping.recipes import Computed, unused_name
from linreg_gui.model.shaping.shaped_table import QUICK_ROWS, Stage, stages_of
from linreg_gui.model.shaping.tokens import spelt_name

from .step_dialog import Preview, StepDialog

_HINT = 'Click one above, or type: profit / sales, temp > 20, if(region = "North", 1, 0)'
_MOST_SOURCES_SHOWN = 6


class ExpressionBox(QPlainTextEdit):
    def __init__(self, state: AppState) -> None:
        super().__init__(tabChangesFocus=True)
        self._state = state
        self.setAccessibleName("Expression")
        self.setFixedHeight(state.look.px(56))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            event.ignore()
        else:
            super().keyPressEvent(event)

    def mark(self, fault: Refusal | None) -> None:
        """Underline the place of a fault."""
        marks, text = [], self.toPlainText()
        if isinstance(fault, Misread):
            mark, look = QTextEdit.ExtraSelection(), self._state.look
            cursor, style = self.textCursor(), QTextCharFormat()
            lead = len(text) - len(text.lstrip())
            start = min(lead + fault.start, len(text.rstrip()) - 1)
            for place, mode in (
                (start, QTextCursor.MoveMode.MoveAnchor),
                (lead + fault.end, QTextCursor.MoveMode.KeepAnchor),
            ):
                # Qt counts in UTF-16.
                cursor.setPosition(len(text[:place].encode("utf-16-le", "surrogatepass")) // 2, mode)
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setUnderlineColor(QColor(look.warning))
            style.setBackground(QColor(look.warning_wash))
            mark.cursor, mark.format = cursor, style
            marks.append(mark)
        self.setExtraSelections(marks)


class ColumnDialog(StepDialog):
    """With a `position`, it edits that step."""

    def __init__(
        self,
        parent: QWidget,
        state: AppState,
        source: str | None = None,
        position: int | None = None,
    ) -> None:
        is_new = position is None
        super().__init__(
            parent, state, *(("New column", "Add column") if is_new else ("Edit a step", "Apply"))
        )
        self._position = position
        self._table = (
            self.document.table if position is None else stages_of(self.document.table)[position].before
        )
        names = self._table.names
        self.source = Picker("Column to start from", self._offer_ideas, 30)
        self.source.offer(names, source or self._likely_source())
        self._ideas = wrapping_row(gap=TIGHT)
        self.name = named(
            QLineEdit(placeholderText=unused_name("New column", self.document.table.names)), "Name"
        )
        self.expression = ExpressionBox(state)
        self.columns = self._inserter("Insert a column", [(name, spelt_name(name)) for name in names])
        self.functions = self._inserter(
            "Insert a function", [(_usage(function), f"{name}()") for name, function in FUNCTIONS.items()]
        )
        self.preview = Preview(state)
        self.message.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + GAP)
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)

        form = QFormLayout()
        form.setSpacing(GAP)
        form.addRow("From", row(self.source, STRETCH))
        form.addRow("", holder(self._ideas))
        form.addRow("Name", self.name)
        form.addRow("Equals", self.expression)
        form.addRow("", row(self.columns, self.functions, STRETCH))
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.lay_out(form, self.message, self.preview, buttons=[self.apply_button])
        self.resize_on_screen(760, 580)
        self.name.textEdited.connect(self._try)
        self.expression.textChanged.connect(self._try)
        self._offer_ideas(self.source.value)
        recipe = None if position is None else self.document.recipes[position]
        if isinstance(recipe, Computed):
            self._write(recipe)
        else:
            self._try()
        self.expression.setFocus()

    def _inserter(self, name: str, choices: list[tuple[str, str]]) -> Picker:
        picker = Picker(name, self._insert, 16)
        picker.offer(choices, None)
        picker.setPlaceholderText(name)
        return picker

    def _likely_source(self) -> str:
        dates = [column.name for column in self._table.columns if column.is_date]
        liked = (self.state.view.focus, *dates, *self.document.spec.formula.features, *self._table.names)
        return next(name for name in liked if name is not None and name in self._table)

    def _offer_ideas(self, name: str) -> None:
        empty(self._ideas)
        for idea in ideas(self._table, name):
            write = partial(self._write, idea.recipe)
            self._ideas.addWidget(button(shortened(idea.label, 28), write, tip=idea.recipe.expression))
        self._ideas.addStretch(1)
        if not self.expression.toPlainText():
            self.preview.show_columns(self._table, [self._table[name]])

    def _write(self, recipe: Computed) -> None:
        self.name.setText(recipe.name)
        self.expression.setPlainText(recipe.expression)
        self.expression.moveCursor(QTextCursor.MoveOperation.End)
        self.expression.setFocus()

    def _insert(self, text: str) -> None:
        self.expression.insertPlainText(text)
        if text.endswith("()"):
            self.expression.moveCursor(QTextCursor.MoveOperation.Left)
            self.expression.mark(None)
            self.say(self.functions.currentText())
        for picker in (self.columns, self.functions):
            picker.setCurrentIndex(-1)
        self.expression.setFocus()

    def _try(self) -> None:
        text, position = self.expression.toPlainText().strip(), self._position
        name = " ".join(self.name.text().split()) or self.name.placeholderText()
        self.expression.mark(None)
        if not text:
            self.withhold(_HINT)
            return
        try:
            recipe = Computed(name, text)
        except Refusal as refusal:
            self.refuse(refusal)
            return
        self._name, self.step = name, f"{'Add' if position is None else 'Edit'} {name}"
        if position is None:
            self.attempt(partial(_added, recipe=recipe))
        else:
            self.attempt(lambda document: document.replacing_recipe(position, recipe))

    def show_outcome(self, outcome: Document) -> None:
        stage = self.stage_in(outcome, self._position)
        made = stage.after[self._name]
        sources = [
            stage.before[name] for name in stage.recipe.reads[:_MOST_SOURCES_SHOWN] if name in stage.before
        ]
        self.preview.show_columns(stage.after, [made, *sources], [made], _time_order(stage))
        self.say(" ".join(stage.remarks))

    def refuse(self, refusal: Refusal) -> None:
        super().refuse(refusal)
        is_here = isinstance(refusal, Misread) and refusal.text == self.expression.toPlainText().strip()
        self.expression.mark(refusal if is_here else None)


def _usage(function: Operator) -> str:
    if isinstance(function, Function):
        return f"{function.usage}: {function.about}"
    return f"{function.name}(x)"


def _time_order(stage: Stage) -> np.ndarray | None:
    """A lag can be checked by eye only with its rows in order."""
    lags = stage.recipe.looks_back if isinstance(stage.recipe, Computed) else ()
    if not lags or stage.after.n_rows > 10 * QUICK_ROWS:
        return None
    names = [name for arg in lags[0].args[2:] for name in arg.columns]
    return np.lexsort([stage.before[name].values for name in names]) if names else None


def _added(document: Document, recipe: Computed) -> Document:
    """The new column is ticked as a feature, if it can sensibly be one."""
    added = document.with_recipe(recipe)
    # A column made from the target's own value would explain it for the wrong reason.
    if recipe.tidies or not recipe.own_reads.isdisjoint(document.spec.formula.target.columns):
        return added
    ticked = added.with_feature(recipe.name)
    try:
        check_formula(ticked.table, ticked.spec)
    except Refusal:
        return added
    return ticked
