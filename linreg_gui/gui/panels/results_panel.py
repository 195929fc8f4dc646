"""The right-hand column: what the fit says."""

from __future__ import annotations

from PySide6.QtWidgets import QFormLayout, QWidget

from ...present.tables import model_statistics
from ..look import PAD
from ..state import AppState
from ..widgets import Disclosure, column, label
from .coefficient_list import CoefficientList


class AllStatistics(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._form = QFormLayout(self)
        state.result_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        while self._form.rowCount():
            self._form.removeRow(0)
        for statistic in model_statistics(self._state.result) if self._state.result else ():
            self._form.addRow(label(statistic.label, "muted"), label(statistic.text))


class ResultsPanel(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.coefficients = CoefficientList(state)
        self.statistics = Disclosure(state, "All statistics", lambda: AllStatistics(state))
        self.setLayout(column(self.coefficients, self.statistics, gap=PAD + 2))
