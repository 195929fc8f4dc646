"""The right-hand column: what the fit says, and whether to believe it."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import PAD
from linreg_gui.gui.widgets.basic import Disclosure, column

from .all_statistics import AllStatistics
from .check_list import CheckList
from .coefficient_list import CoefficientList
from .in_words import InWords


class ResultsPanel(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.coefficients, self.words, self.checks = CoefficientList(state), InWords(state), CheckList(state)
        self.statistics = Disclosure(state, "All statistics", lambda: AllStatistics(state))
        self.setLayout(column(self.coefficients, self.words, self.checks, self.statistics, gap=PAD - 2))
