"""The right-hand column: what the fit says, and whether to believe it."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import PAD
from linreg_gui.gui.widgets.basic import STRETCH, column, keep_in_step, row

from .check_list import CheckList
from .coefficient_list import CoefficientList
from .effect_list import EffectList
from .in_words import InWords
from .result_section import all_tables_link, lists_effects


class ResultsPanel(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.coefficients, self.effects = CoefficientList(state), EffectList(state)
        self.words, self.checks = InWords(state), CheckList(state)
        self.all_tables = all_tables_link(state)
        parts = (self.coefficients, self.effects, self.words, self.checks, row(self.all_tables, STRETCH))
        self.setLayout(column(*parts, STRETCH, gap=PAD - 4, grow=self.effects))
        self.effects.hide()
        keep_in_step(self._choose_list, state.result_changed)

    def _choose_list(self) -> None:
        wide = lists_effects(self._state.result)
        self.coefficients.setHidden(wide)
        self.all_tables.setHidden(wide)
        self.effects.setHidden(not wide)
