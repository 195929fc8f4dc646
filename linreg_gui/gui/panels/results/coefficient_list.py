"""Each coefficient with its uncertainty, beside the truth or the fit without the selected rows."""

from __future__ import annotations

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP
from linreg_gui.gui.widgets.basic import column, keep_in_step
from linreg_gui.gui.widgets.explainer import Explainer
from linreg_gui.present.formatting.numbers import percent
from linreg_gui.present.tables.explanations import COEFFICIENT_KEYS, explain_coefficient
from linreg_gui.present.tables.glossary import Explanation

from .coefficient_rows import CoefficientRows, Titles, lines_of
from .result_section import lists_effects


class CoefficientList(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self.view = CoefficientRows(state)
        self.view.chosen.connect(self._choose)
        self.explainer = Explainer(self.view, state, self._explain)
        self._titles = Titles(state, self.view)
        self.setLayout(column(self._titles, self.view, gap=GAP - 2))
        keep_in_step(self._refresh, state.without_selection_changed, state.result_changed, state.look_changed)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.view.measure(self.width() - 2)

    def _choose(self, position: int) -> None:
        """A click on the focus, or on the intercept, goes back to all the features."""
        name = next(iter(self.view.lines[position].features), None)
        self.state.set_focus(None if name == self.state.view.focus else name)

    def _explain(self, at: QPoint | None) -> tuple[list[Explanation], QRect]:
        j = self.view.row_at(at)
        if self.state.result is None or j < 0:
            return [], QRect()
        area = self.view.visualItemRect(self.view.item(j))
        key = COEFFICIENT_KEYS[self.view.figure] if at is None else self.view.figure_at(at)
        return [explain_coefficient(self.state.result, j, key)], area

    def _refresh(self) -> None:
        if lists_effects(self.state.result) or (self.window().isVisible() and not self.isVisible()):
            return
        state, beside = self.state, None
        truth, without = state.fitted_document.truth, state.without_selection
        self.view.beside_title = ""
        if without is not None:
            beside = dict(zip(without.coefficients.names, without.coefficients.estimate, strict=True))
            self.view.beside_title = "Without"
        elif truth is not None and state.result is not None:
            beside, self.view.beside_title = truth.coefficients_for(state.result.coefficients.names), "True"
        self.view.level = f"{percent(state.result.spec.level)} CI" if state.result else ""
        self.view.lines = lines_of(state.result, beside) if state.result else []
        self.view.measure(self.width() - 2)
        self._titles.update()
