"""Roll up: what each row is to stand for, and which numbers are summed."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from linreg_gui.document import Document
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.widgets.basic import STRETCH, Picker, label, named, row
from linreg_gui.model.formulas.column_roles import days_spanned
from linreg_gui.model.formulas.operators import DAYS_A_YEAR
from linreg_gui.model.shaping.ideas import groupings
from linreg_gui.model.shaping.recipes import Computed, RollUp, unused_name
from linreg_gui.model.shaping.roll_up import is_amount
from linreg_gui.model.shaping.shaped_table import stages_of
from linreg_gui.model.table import Table
from linreg_gui.model.wording import listed

from .step_dialog import Preview, StepDialog

Key = str | Computed
CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class RollUpDialog(StepDialog):
    """With a `position`, it edits that step."""

    def __init__(self, parent: QWidget, state: AppState, position: int | None = None) -> None:
        super().__init__(parent, state, "Roll up", "Roll up" if position is None else "Apply")
        self._position = position
        table = self.document.table
        by: tuple[str, ...] = ()
        totals: tuple[str, ...] = ()
        if position is not None:
            stage = stages_of(table)[position]
            assert isinstance(stage.recipe, RollUp)
            table, by, totals = stage.before, stage.recipe.by, stage.recipe.totals
        self.keys = self._key_pickers(table, by)
        self.totals = self._total_list(table, totals)
        self.preview = Preview(state)
        sentence = row(label("One row for each"), self.keys[0])
        for picker in self.keys[1:]:
            sentence.addWidget(label("and"))
            sentence.addWidget(picker)
        self.lay_out(
            row(sentence, STRETCH),
            label("Tick the numbers to sum. The others are averaged.", "muted"),
            row(self.totals, self.preview),
            self.message,
            buttons=[self.apply_button],
        )
        self.resize_on_screen(760, 480)
        self._try()

    def _key_pickers(self, table: Table, chosen: tuple[str, ...]) -> list[Picker]:
        """One for each column that the rows are grouped by, and one more to add another."""
        choices = groupings(table)
        choices += [(name, name) for name in chosen if (name, name) not in choices]
        keys = chosen or [_usual(choices, table, self.document.spec.columns)]
        pickers = []
        for i, key in enumerate([*keys, None]):
            pickers.append(Picker(f"Roll up by, column {i + 1}", lambda _: self._try(), 24))
            pickers[i].offer([("nothing else", None), *choices] if i else choices, key)
        return pickers

    def _total_list(self, table: Table, ticked: tuple[str, ...]) -> QListWidget:
        totals = named(QListWidget(), "Columns to sum")
        totals.setFixedWidth(self.state.look.px(190))
        totals.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for each in table.columns:
            if is_amount(each) or each.is_boolean:
                QListWidgetItem(each.name, totals).setCheckState(
                    CHECKED if each.name in ticked else UNCHECKED
                )
        totals.itemChanged.connect(self._try)
        return totals

    def _try(self) -> None:
        keys: list[Key] = list(
            dict.fromkeys(picker.value for picker in self.keys if picker.value is not None)
        )
        if not keys:
            self.withhold(
                "There is nothing to roll up by: no column holds dates, categories or repeated values."
            )
            return
        items = map(self.totals.item, range(self.totals.count()))
        totals = tuple(
            item.text() for item in items if item.checkState() == CHECKED and item.text() not in keys
        )
        self.attempt(partial(_rolled, keys=keys, totals=totals, position=self._position))

    def show_outcome(self, outcome: Document) -> None:
        stages, stage = stages_of(outcome.table), self.stage_in(outcome, self._position)
        assert isinstance(stage.recipe, RollUp)
        keys, totals = (
            [stage.after[name] for name in names] for names in (stage.recipe.by, stage.recipe.totals)
        )
        columns = dict.fromkeys([*keys, stage.after.columns[-1], *totals, *stage.after.columns])
        self.preview.show_columns(stage.after, list(columns), totals)
        old, new = self.document.spec, outcome.spec
        coarser = [
            name for key in stage.recipe.by for s in stages if s.recipe.name == key for name in s.recipe.reads
        ]
        lost = [name for name in old.columns if name not in (*new.columns, *coarser)]
        ending = f"The model loses {listed(lost)}." if lost else "Remove the step to get the detail back."
        self.say(" ".join([*stage.remarks, ending]), "warning" if lost else "muted")


def _usual(choices: list[tuple[str, Key]], table: Table, modelled: Collection[str]) -> Key | None:
    """Months, or else a date or a category before a number that merely repeats. The model's go first."""
    periods = (key for _, key in choices if isinstance(key, Computed) and key.expression.startswith("month"))
    # The months of one quarter would be too few rows to fit.
    months = (key for key in periods if days_spanned(table[key.reads[0]]) > DAYS_A_YEAR / 4)

    def rank(key: Key) -> tuple[bool, bool]:
        if not isinstance(key, str) or table[key].is_date:
            return False, False
        return not table[key].is_category, key not in modelled

    return next(months, min((key for _, key in choices), key=rank, default=None))


def _rolled(document: Document, keys: list[Key], totals: tuple[str, ...], position: int | None) -> Document:
    names: list[str] = []
    periods = []
    for key in keys:
        if isinstance(key, Computed):
            periods.append(key := replace(key, name=unused_name(key.name, [*document.table.names, *names])))
        names.append(key if isinstance(key, str) else key.name)
    if position is not None:
        before, (old, *after) = document.recipes[:position], document.recipes[position:]
        assert isinstance(old, RollUp)
        return document.with_recipes(
            [*before, *periods, replace(old, by=tuple(names), totals=totals), *after]
        ).with_whole_periods()
    for period in periods:
        # A model over time goes on over the coarser time.
        document = document.with_recipe(period)
        if document.table[period.name].is_date:
            document = document.with_spec(
                formula=document.spec.formula.renamed({period.reads[0]: period.name})
            )
    rolled = document.with_recipe(RollUp(tuple(names), totals)).with_whole_periods()
    # A model that lost all its features starts again as a trend.
    time = next((name for name in names if rolled.table[name].is_date), None)
    is_emptied = document.spec.formula.terms and not rolled.spec.formula.terms
    return rolled.with_feature(time) if time and is_emptied and time not in rolled.spec.columns else rolled
