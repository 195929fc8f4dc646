"""A category's levels: put in order, renamed, merged, pooled or scored. Each move adds to one expression."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from linreg_gui.document import Document
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.widgets.basic import STRETCH, button, checkbox, column, label, row
from linreg_gui.gui.widgets.number_controls import NumberBox
from linreg_gui.gui.widgets.painting import RIGHT
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.level_order import has_own_order, is_numbered, shown_order
from linreg_gui.model.shaping.functions import MOST_SCORES
from linreg_gui.model.shaping.levels import level_counts, scores
from linreg_gui.model.shaping.recipes import Computed, unused_name
from linreg_gui.model.shaping.tokens import spelt_name
from linreg_gui.model.table import Column
from linreg_gui.model.wording import counted, listed

from .step_dialog import StepDialog

_HINT = "Drag levels into order. Double-click one (F2) to rename it. Select several to merge them."
_LEAVE_OUT = "Count these as missing, as for “Don't know”."
_UNORDERED = "These are in the order of the alphabet. To score them, put them in order, lowest first."
_INSTRUCTIONS = re.compile(r".{40,}[.?:-] ")
_MOST_LISTED = 1_000
_LEVEL = Qt.ItemDataRole.UserRole


class LevelList(QTreeWidget):
    def __init__(self, dialog: LevelsDialog) -> None:
        super().__init__()
        self._dialog = dialog
        self.setAccessibleName("Levels")
        self.setHeaderLabels(["Level", "Rows"])
        self.headerItem().setTextAlignment(1, RIGHT)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QTreeWidget.DragDropMode.InternalMove)
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.itemActivated.connect(lambda item: self.editItem(item, 0))
        self.addAction("Rename", "F2", lambda: self.itemActivated.emit(self.currentItem(), 0))

    @property
    def lines(self) -> list[QTreeWidgetItem]:
        return [item for i in range(self.topLevelItemCount()) if (item := self.topLevelItem(i))]

    @property
    def levels(self) -> list[str]:
        return [item.data(0, _LEVEL) for item in self.lines]

    @property
    def chosen(self) -> list[str]:
        return [item.data(0, _LEVEL) for item in self.lines if item.isSelected()]

    def show_levels(self, category: Column, chosen: list[str]) -> None:
        counts = level_counts(category)
        with QSignalBlocker(self):
            self.clear()
            commonest = np.argsort(-counts, kind="stable")[:_MOST_LISTED]
            for code in shown_order(category, sorted(commonest.tolist())):
                item = QTreeWidgetItem(self, [category.levels[code], f"{counts[code]:,}"])
                item.setData(0, _LEVEL, category.levels[code])
                item.setTextAlignment(1, RIGHT)
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsDropEnabled | Qt.ItemFlag.ItemIsEditable)
                if category.levels[code] in chosen:
                    self.setCurrentItem(item, 0, QItemSelectionModel.SelectionFlag.NoUpdate)
                    item.setSelected(True)

    def dropEvent(self, event: QDropEvent) -> None:
        super().dropEvent(event)
        QTimer.singleShot(0, self, lambda: self._dialog.put_in_order(self.levels))


class LevelsDialog(StepDialog):
    def __init__(self, parent: QWidget, state: AppState, name: str, as_target: bool) -> None:
        super().__init__(parent, state, f"Levels of {name[:60]}", "Apply")
        self._name, self.step = name, f"Tidy the levels of {name}"
        # The expression so far, and the same without the order that was last put round it.
        self._text = self._unordered = spelt_name(name)
        self._chosen: list[str] = []
        self._as_target, table = as_target, self.document.table
        # Another question may offer the same answers, though nobody gave some of them.
        answers = {*table[name].levels}
        self._alike = [
            c.name for c in table.columns if c.name != name and len(c.levels) > 1 and answers >= {*c.levels}
        ]
        self.list = LevelList(self)
        self.list.setStyleSheet(f"QTreeView::item:selected {{ background: {state.look.accent_wash}; }}")
        self.list.itemChanged.connect(self._renamed)
        self.list.itemSelectionChanged.connect(self._enable)
        self.up, self.down = (
            button("Move up", lambda: self._move(-1)),
            button("Move down", lambda: self._move(1)),
        )
        self.merge = button("Merge", lambda: self._merge(" + ".join(self.list.chosen)[:60], self.list.chosen))
        self.leave_out = button("Leave out", lambda: self._merge("", self.list.chosen), tip=_LEAVE_OUT)
        self.score = checkbox("Score them, with the lowest at the top", lambda _: self._try())
        others = f"Also {counted(len(self._alike), 'other column')} with these levels"
        self.also = checkbox(others, lambda _: self._try())
        self.fewest = NumberBox("Fewest rows of a level", 2, 1e9, lambda _: None)
        self.fewest.show_value(10)
        pooling = row(
            label("Levels of under"),
            self.fewest,
            label("rows:"),
            button("Pool as Other", self._pool),
            STRETCH,
        )
        self.lay_out(
            label(_HINT, "muted", wrap=True),
            row(self.list, column(self.up, self.down, self.merge, self.leave_out, STRETCH)),
            pooling,
            self.score,
            self.also,
            self.message,
            buttons=[self.apply_button],
        )
        self.also.setVisible(bool(self._alike))
        self.score.setVisible(len(table[name].levels) <= MOST_SCORES)
        self.resize_on_screen(460, 520)
        self._start()

    def _start(self) -> None:
        category = self.document.table[self._name]
        self.list.show_levels(category, [])
        self.withhold(
            f"These are the commonest {_MOST_LISTED:,}." if len(category.levels) > _MOST_LISTED else ""
        )
        # Scores in the order of the alphabet would look like an answer, and mean nothing.
        self.score.setChecked(self._as_target and (has_own_order(category) or is_numbered(category)))
        if self._as_target and not self.score.isChecked():
            self.say(_UNORDERED)
        self._enable()
        if self.score.isChecked():
            self._try()

    def _enable(self) -> None:
        count = len(self.list.chosen)
        for control in (self.up, self.down, self.leave_out):
            control.setEnabled(count > 0)
        self.merge.setEnabled(count > 1)

    def put_in_order(self, levels: list[str]) -> None:
        self.score.setChecked(self._as_target or self.score.isChecked())
        self._write(_call("order", self._unordered, levels), self.list.chosen)

    def _move(self, by: int) -> None:
        levels, chosen = self.list.levels[::-by], self.list.chosen
        for i in range(1, len(levels)):
            if levels[i] in chosen and levels[i - 1] not in chosen:
                levels[i - 1 : i + 1] = levels[i], levels[i - 1]
        self.put_in_order(levels[::-by])

    def _renamed(self, item: QTreeWidgetItem) -> None:
        old, new = item.data(0, _LEVEL), " ".join(item.text(0).split())
        if new and new != old:
            # The list cannot be filled again while its editor is closing.
            QTimer.singleShot(0, self, lambda: self._merge(new, [old]))
        else:
            item.setText(0, old)

    def _merge(self, new: str, old: list[str]) -> None:
        self._unordered = _call("merge", self._as_listed(), [new, *old])
        self._write(self._unordered, [new])

    def _pool(self) -> None:
        self._unordered = f"pool({self._as_listed()}, {self.fewest.value():.0f})"
        self._write(self._unordered, [])

    def _as_listed(self) -> str:
        """The expression so far. An order that only the levels' names give would be lost with those names."""
        category = self.document.table[self._name]
        is_by_name = self._text == spelt_name(self._name) and has_own_order(category) and not category.ordered
        return _call("order", self._text, _shown_levels(category)) if is_by_name else self._text

    def _write(self, text: str, chosen: list[str]) -> None:
        self._text, self._chosen = text, chosen
        self._try()

    def _others(self) -> list[str]:
        return self._alike if self.also.isChecked() else []

    def _try(self) -> None:
        text, is_scored, others = self._text, self.score.isChecked(), self._others()

        def changed(document: Document) -> Document:
            recipe = Computed(self._name, text)
            scale = _shown_levels(_tidied(document, recipe).table[self._name]) if is_scored else []
            for name in others:
                document = _scored(_tidied(document, recipe.renamed(self._name, name)), name, scale, False)
            return _scored(_tidied(document, recipe), self._name, scale, self._as_target)

        self.attempt(changed)

    def show_outcome(self, outcome: Document) -> None:
        self.list.show_levels(outcome.table[self._name], self._chosen)
        answers = {level for name in (self._name, *self._others()) for level in outcome.table[name].levels}
        unscored = sorted(answers - {*scores(self.list.levels)}) if self.score.isChecked() else []
        self.say(
            f"No score for {listed(unscored)}: those rows become missing." if unscored else "", "warning"
        )
        self._enable()


def _shown_levels(category: Column) -> list[str]:
    return [category.levels[code] for code in shown_order(category, list(range(len(category.levels))))]


def _tidied(document: Document, recipe: Computed) -> Document:
    return document.with_recipe(recipe) if recipe.tidies else document


def _scored(document: Document, name: str, levels: list[str], as_target: bool) -> Document:
    """A score takes the place of its category in the model. So do two merged levels, as the target."""
    # Two levels need no score: the model is of the chance of one.
    if len(levels) <= 2:
        return document.with_target(name) if as_target and len(document.table[name].levels) == 2 else document
    worths, names = scores(levels).values(), document.table.names
    score = unused_name(f"{_gist(name, names)} ({min(worths)} to {max(worths)})", names)
    document = document.with_column(score, _call("score", spelt_name(name), levels))
    if name in document.spec.formula.features:
        document = document.with_spec(formula=document.spec.formula.renamed({name: score}))
    return document.with_target(score) if as_target else document


def _gist(name: str, names: Sequence[str]) -> str:
    """The name less any long instructions that other questions start with too, if the rest tells it apart."""
    start, rest = _INSTRUCTIONS.match(name), _INSTRUCTIONS.sub("", name)
    is_shared = start and sum(other.startswith(start[0]) for other in names) > 1
    is_enough = sum(other.endswith(rest) for other in names) == 1
    return rest if is_shared and is_enough else name


def _call(function: str, subject: str, levels: list[str]) -> str:
    return f"{function}({', '.join([subject, *(Expr.quote(level).text for level in levels)])})"
