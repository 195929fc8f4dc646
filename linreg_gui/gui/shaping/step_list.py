"""The steps that shape the data, in the data panel. A click edits one, and its cross removes it."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import LONG_NAME, PAD, TIGHT
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    ElidedLabel,
    LineButton,
    column,
    empty,
    holder,
    icon_button,
    keep_in_step,
    label,
    link,
    row,
    shortened,
)
from linreg_gui.gui.widgets.styling import icon
from linreg_gui.model.formulas.column_roles import repeats
from linreg_gui.model.shaping.recipes import Recipe
from linreg_gui.model.shaping.shaped_table import Stage, stages_of
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.model.wording import counted

from .shaper import Shaper

LAST_FEW = 3
# In characters. An expression can be pages long.
_LONGEST_STEP = 400


class StepList(QWidget):
    def __init__(self, state: AppState, shaper: Shaper) -> None:
        super().__init__()
        self._state, self._shaper = state, shaper
        self._said: list[tuple[Recipe, tuple[str, ...], str]] = []
        self._all = False
        self.lines: list[StepLine] = []
        self._list = column(gap=0)
        self.more = link("", self._toggle)
        new, self._roll = (
            link(
                "+ New column",
                shaper.new_column,
                tip="Work out a column from others: a ratio, a month, last week's value, a flag",
            ),
            link("Roll up…", shaper.roll_up, tip="Make one row for each month, store or customer"),
        )
        self._shorten = link("Shorten a long name…", lambda: shaper.rename(self._longest_name()))
        links = row(new, self._roll, STRETCH, self.more, gap=PAD)
        self.setLayout(column(self._list, links, row(self._shorten, STRETCH), gap=TIGHT // 2))
        keep_in_step(self._refresh, state.look_changed)
        keep_in_step(self._follow, state.document_changed)

    def _follow(self) -> None:
        if self._summary() != self._said:
            self._refresh()
        # Made-up data needs no shaping, and it is the first thing that a newcomer sees.
        self.setHidden(not self._said and isinstance(self._state.document.source, Generator))
        self._roll.setVisible(any(c.is_date or repeats(c) for c in self._state.document.table.columns))
        self._shorten.setVisible(len(self._longest_name()) > LONG_NAME)

    def _longest_name(self) -> str:
        return max(self._state.document.spec.columns, key=len)

    def _summary(self) -> list[tuple[Recipe, tuple[str, ...], str]]:
        return [(s.recipe, s.remarks, str(s.trouble)) for s in stages_of(self._state.document.table)]

    def _toggle(self) -> None:
        self._all = not self._all
        self._refresh()

    def _refresh(self) -> None:
        stages, self._said = stages_of(self._state.document.table), self._summary()
        empty(self._list)
        self.lines = []
        for i, stage in enumerate(stages):
            if self._all or stage.trouble or i >= len(stages) - LAST_FEW:
                self.lines.append(StepLine(self._state, self._shaper, i, stage))
                self._list.addWidget(self.lines[-1])
        self.more.setText("Fewer" if self._all else f"All {counted(len(stages), 'step')}")
        self.more.setVisible(len(stages) > LAST_FEW)


class StepLine(QWidget):
    def __init__(self, state: AppState, shaper: Shaper, position: int, stage: Stage) -> None:
        super().__init__()
        look, text = state.look, shortened(stage.recipe.label, _LONGEST_STEP)
        trouble = getattr(stage.trouble, "reason", str(stage.trouble)) if stage.trouble else ""
        tip = "\n".join([text, *stage.remarks, "Click to edit."])
        self.edit = LineButton(
            text, row(ElidedLabel(text), margin=2), partial(shaper.edit_step, position), tip
        )
        self.remove = icon_button(
            f"Remove the step {text}", partial(shaper.remove_step, position), "Remove this step"
        )
        self.remove.setIcon(icon("close", look.muted))
        self.remove.setStyleSheet("padding: 0")
        parts = [holder(row(self.edit, self.remove, gap=0, grow=self.edit))]
        if warning := trouble or stage.warning:
            parts.append(label(warning, "doubt" if trouble else "small", wrap=True))
            parts[-1].setContentsMargins(TIGHT, 0, 0, 0)
        self.setLayout(column(*parts, gap=0))
