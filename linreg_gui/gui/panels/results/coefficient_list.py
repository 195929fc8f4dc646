"""Each coefficient with its uncertainty, beside the truth or the fit without the selected rows."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate

from PySide6.QtCore import (
    QPoint,
    QRect,
    Qt,
)
from PySide6.QtGui import (
    QFontMetrics,
    QKeyEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QListView, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import BODY, GAP, SMALL, TIGHT
from linreg_gui.gui.widgets.basic import STRETCH, column, link, row
from linreg_gui.gui.widgets.explanation_card import Explainer
from linreg_gui.gui.widgets.theme import font
from linreg_gui.present.results.explanations import COEFFICIENT_KEYS, explain_coefficient
from linreg_gui.present.results.glossary import Explanation

from .coefficient_rows import LINE, SMALL_LINE, Line, Lines, RowPainter, Titles, lines_of

# What leaves room for the sentences and the checks, and the most that the list unfolds to.
_FOLDED, _UNFOLDED = 250, 620
_BAR_WIDTH = 44


class _View(QListView):
    """Up and Down move between coefficients, and Left and Right between the figures of one."""

    figure = 0

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.figure = (self.figure + (1 if event.key() == Qt.Key.Key_Right else -1)) % len(
                COEFFICIENT_KEYS
            )
        else:
            super().keyPressEvent(event)


class CoefficientList(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self.beside_title = ""
        self.heights: list[int] = []
        self._unfolded = False
        self._label_room = self._line_room = 0
        self._widths = (0, 0)
        self._plain = self._small = self.fontMetrics()
        self.model = Lines(self)
        self.view = _View()
        self.view.setAccessibleName("Coefficients")
        self.view.setModel(self.model)
        self.view.setItemDelegate(RowPainter(self))
        self.view.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.view.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.explainer = Explainer(self.view, state, self._explain)
        self._titles = Titles(self)
        self.more = link("", self._fold)
        self.setLayout(column(self._titles, column(self.view, row(STRETCH, self.more), gap=0), gap=GAP - 2))
        for signal in (state.without_selection_changed, state.result_changed, state.look_changed):
            signal.connect(self._refresh)
        self._refresh()

    def cells(self, line: QRect) -> dict[str, QRect]:
        """The places on a row's first line, measured from its right-hand end."""
        cells, right = {}, line.right() - GAP
        for name, width in (("bar", _BAR_WIDTH), ("beside", self._widths[1]), ("estimate", self._widths[0])):
            cells[name] = QRect(right - width, line.top(), width, line.height())
            right -= width + GAP * bool(width)
        return cells | {
            "label": QRect(line.left() + GAP, line.top(), right - line.left() - GAP, line.height())
        }

    def overflows(self, line: Line) -> tuple[bool, bool]:
        """Whether the label, and whether the interval, needs a line of its own."""
        return (
            self._plain.horizontalAdvance(line.label) > self._label_room,
            self._small.horizontalAdvance(f"{line.tests} {line.interval}") > self._line_room,
        )

    def _row_height(self, line: Line) -> int:
        (long_label, long_details), px = self.overflows(line), self.state.look.px
        return px(LINE) * (1 + long_label) + px(SMALL_LINE) * (1 + long_details) + 2 * TIGHT

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._measure()

    def _fold(self) -> None:
        self._unfolded = not self._unfolded
        self._measure()

    def _explain(self, at: QPoint | None) -> tuple[list[Explanation], QRect]:
        j = max(self.view.currentIndex().row(), 0) if at is None else self.view.indexAt(at).row()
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
        below = at.y() - area.top() - TIGHT - px(LINE) * (1 + self.overflows(line)[0])
        if below < 0:
            return "interval" if at.x() >= self.cells(area)["bar"].left() else "estimate"
        pieces = line.tests.split("  ")
        ends = (self._small.horizontalAdvance("  ".join(pieces[:i]) + " ") for i in (1, 2, 3))
        passed = sum(at.x() > GAP + end for end in ends)
        return "interval" if below > px(SMALL_LINE) else COEFFICIENT_KEYS[1 + passed]

    def _refresh(self) -> None:
        if self.window().isVisible() and not self.isVisible():
            return
        state, beside = self.state, None
        truth, without = state.fitted_document.truth, state.without_selection
        self.beside_title = ""
        if without is not None:
            beside = dict(zip(without.coefficients.names, without.coefficients.estimate, strict=True))
            self.beside_title = "Without"
        elif truth is not None and state.result is not None:
            beside, self.beside_title = truth.coefficients_for(state.result.coefficients.names), "True"
        self.model.show_lines(lines_of(state.result, beside) if state.result else [])
        self._measure()
        self._titles.update()

    def _measure(self) -> None:
        look, lines = self.state.look, self.model.lines
        large, small = QFontMetrics(font(look, BODY, bold=True)), QFontMetrics(font(look, SMALL))
        self._plain, self._small = QFontMetrics(font(look)), small

        def widest(metrics: QFontMetrics, texts: list[str]) -> int:
            return max(map(metrics.horizontalAdvance, sorted(texts, key=len)[-4:]), default=0)

        titled = small.horizontalAdvance(self.beside_title)
        self._widths = (
            max(widest(large, [line.estimate for line in lines]), small.horizontalAdvance("Fitted")) + 2,
            max(widest(large, [line.beside for line in lines]), titled),
        )
        width = self.width() - (12 if len(lines) > 4 else 2)
        self._label_room, self._line_room = (
            self.cells(QRect(0, 0, width, 1))["label"].width(),
            width - 2 * GAP,
        )
        heights = [self._row_height(line) for line in lines]
        if heights != self.heights:
            self.heights = heights
            self.view.doItemsLayout()
        ends = [0, *accumulate(heights)]
        too_long = ends[-1] > look.px(_FOLDED)
        # Folded, the link takes the place of a row.
        room = look.px(_UNFOLDED if self._unfolded else _FOLDED - 2 * LINE * too_long)
        shown = bisect_right(ends, room) - 1
        self.view.setFixedHeight(ends[shown] + 2)
        self.more.setText("Fewer" if self._unfolded else f"{len(lines) - shown:,} more")
        self.more.setVisible(too_long)
        self.view.setVisible(bool(lines))
