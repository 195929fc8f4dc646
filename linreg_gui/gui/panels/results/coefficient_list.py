"""Each coefficient with its uncertainty, beside the truth or the fit without the selected rows."""

from __future__ import annotations

from PySide6.QtCore import QModelIndex, QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, TIGHT
from linreg_gui.gui.widgets.basic import column, keep_in_step
from linreg_gui.gui.widgets.explanation_card import Explainer
from linreg_gui.present.formatting.numbers import percent
from linreg_gui.present.tables.explanations import COEFFICIENT_KEYS, explain_coefficient
from linreg_gui.present.tables.glossary import Explanation

from .coefficient_rows import Line, Lines, RowPainter, Titles, lines_of
from .painted_list import CHOOSING_KEYS, LINE, SMALL_LINE, PaintedList
from .result_section import lists_effects


class _View(PaintedList):
    """Up and Down move between coefficients, and Left and Right between the figures of one."""

    figure = 0

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            step = 1 if event.key() == Qt.Key.Key_Right else -1
            self.figure = (self.figure + step) % len(COEFFICIENT_KEYS)
        elif event.key() in CHOOSING_KEYS and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class CoefficientList(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self.model = Lines(self)
        self._rows = RowPainter(self.model, state.look)
        self.view = _View("Coefficients", self.model, self._rows)
        self.explainer = Explainer(self.view, state, self._explain)
        self._titles = Titles(self._rows, self.view.viewport())
        self.view.clicked.connect(self._choose)
        state.on_view(["focus"], self._show_focus)
        self.setLayout(column(self._titles, self.view, gap=GAP - 2))
        keep_in_step(self._refresh, state.without_selection_changed, state.result_changed, state.look_changed)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._measure()

    def _choose(self, index: QModelIndex) -> None:
        """A click on the focus, or on the intercept, goes back to all the features."""
        name = next(iter(self.model.lines[index.row()].features), None)
        self.state.set_focus(None if name == self.state.view.focus else name)

    def _show_focus(self) -> None:
        self._rows.focus = self.state.view.focus
        self.view.viewport().update()

    def _explain(self, at: QPoint | None) -> tuple[list[Explanation], QRect]:
        j = self.view.row_at(at)
        if self.state.result is None or j < 0:
            return [], QRect()
        area = self.view.visualRect(self.model.index(j))
        key = (
            COEFFICIENT_KEYS[self.view.figure]
            if at is None
            else self._figure_at(at, area, self.model.lines[j])
        )
        return [explain_coefficient(self.state.result, j, key)], area

    def _figure_at(self, at: QPoint, area: QRect, line: Line) -> str:
        px = self.state.look.px
        below = at.y() - area.top() - TIGHT - px(LINE) * (1 + self._rows.overflows(line)[0])
        if below < 0:
            return "interval" if at.x() >= self._rows.cells(area)["bar"].left() else "estimate"
        pieces = line.tests.split("  ")
        ends = (self._rows.small.horizontalAdvance("  ".join(pieces[:i]) + " ") for i in (1, 2, 3))
        passed = sum(at.x() > GAP + end for end in ends)
        return "interval" if below > px(SMALL_LINE) else COEFFICIENT_KEYS[1 + passed]

    def _refresh(self) -> None:
        if lists_effects(self.state.result) or (self.window().isVisible() and not self.isVisible()):
            return
        state, beside = self.state, None
        truth, without = state.fitted_document.truth, state.without_selection
        self._rows.beside_title = ""
        if without is not None:
            beside = dict(zip(without.coefficients.names, without.coefficients.estimate, strict=True))
            self._rows.beside_title = "Without"
        elif truth is not None and state.result is not None:
            beside, self._rows.beside_title = truth.coefficients_for(state.result.coefficients.names), "True"
        self._rows.level = f"{percent(state.result.spec.level)} CI" if state.result else ""
        self.model.show_lines(lines_of(state.result, beside) if state.result else [])
        self._measure()
        self._titles.update()

    def _measure(self) -> None:
        look, lines = self.state.look, self.model.lines
        rows, before = self._rows, self._rows.heights
        rows.look = look
        rows.measure(self.width() - 2)
        if rows.heights != before:
            self.view.doItemsLayout()
        self.view.setFixedHeight(sum(rows.heights) + 2)
        self.view.setVisible(bool(lines))
