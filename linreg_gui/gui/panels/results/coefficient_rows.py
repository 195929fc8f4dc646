"""The rows of the coefficient list: their text, and how they are painted."""

from __future__ import annotations

import math
from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import BODY, GAP, SMALL, TIGHT
from linreg_gui.gui.widgets.basic import column, heading
from linreg_gui.gui.widgets.painting import RIGHT, Index
from linreg_gui.gui.widgets.styling import metrics
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import term_columns
from linreg_gui.present.formatting.numbers import UNDEFINED, fixed, interval, number, p_value
from linreg_gui.present.results.effect_lines import Bar
from linreg_gui.present.results.equation import coefficient_text
from linreg_gui.present.tables.explanations import COEFFICIENT_KEYS

from .painted_list import LINE, SMALL_LINE, PaintedList, draw_bar

_BAR_WIDTH = 44


@dataclass(frozen=True)
class Line:
    label: str
    estimate: str
    # The true value, or the estimate without the selected rows.
    beside: str
    tests: str
    interval: str
    bar: Bar | None
    # The features that it belongs to.
    features: tuple[str, ...]

    @property
    def spoken(self) -> str:
        return f"{self.label}: {self.estimate}, {self.tests}, interval {self.interval or UNDEFINED}"


def lines_of(result: Result, beside: dict[str, float] | None) -> list[Line]:
    found, lines = result.coefficients, []
    for j, name in enumerate(found.names):
        low, estimate, high = found.ci_low[j], found.estimate[j], found.ci_high[j]
        reach = max(abs(low), abs(high))
        p = p_value(found.p[j])
        tests = f"SE {number(found.se[j], 3)}  {result.statistic_name} {fixed(found.t[j], 2)}  p {p}"
        lines.append(
            Line(
                found.labels[j],
                coefficient_text(result, j),
                "" if beside is None else number(beside.get(name, math.nan)),
                "Cannot be estimated from these rows" if found.aliased[j] else tests,
                "" if found.aliased[j] else interval(low, high),
                (low / reach, estimate / reach, high / reach) if reach > 0 else None,
                term_columns(result.coding.coefficients[j].term),
            )
        )
    return lines


class CoefficientRows(PaintedList):
    """Up and Down move between coefficients, and Left and Right between the figures of one."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Coefficients")
        self.lines: list[Line] = []
        self.figure, self.beside_title, self.level = 0, "", ""
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))

    def step(self, row: int, by: int) -> None:
        self.figure = (self.figure + by) % len(COEFFICIENT_KEYS)

    def measure(self, width: int) -> None:
        look, lines = self._state.look, self.lines
        large, self.small = metrics(look, BODY, bold=True), metrics(look, SMALL)
        self.plain = metrics(look)

        def widest(texts: list[str]) -> int:
            return max(map(large.horizontalAdvance, sorted(texts, key=len)[-4:]), default=0)

        self.widths = (
            max(widest([line.estimate for line in lines]), self.small.horizontalAdvance("Fitted")) + 2,
            max(widest([line.beside for line in lines]), self.small.horizontalAdvance(self.beside_title)),
        )
        heights = [
            self.places(line, QRect(0, 0, width, 1))["interval"].bottom() + TIGHT + 2 for line in lines
        ]
        self.show_rows([line.spoken for line in lines], heights)
        self.setFixedHeight(sum(heights) + 2)
        self.setVisible(bool(lines))

    def cells(self, line: QRect) -> dict[str, QRect]:
        """The places on a row's first line, measured from its right-hand end."""
        cells, right = {}, line.right() - GAP
        for name, width in (("bar", _BAR_WIDTH), ("beside", self.widths[1]), ("estimate", self.widths[0])):
            cells[name] = QRect(right - width, line.top(), width, line.height())
            right -= width + GAP if width else 0
        return cells | {
            "label": QRect(line.left() + GAP, line.top(), right - line.left() - GAP, line.height())
        }

    def places(self, line: Line, area: QRect) -> dict[str, QRect]:
        """Where each part of a row goes. A label or an interval that is too long gets a line of its own."""
        px = self._state.look.px
        first = QRect(area.left(), area.top() + TIGHT, area.width(), px(LINE))
        whole_line, places = first.adjusted(GAP, 0, -GAP, 0), self.cells(first)
        if self.plain.horizontalAdvance(line.label) > places["label"].width():
            places = self.cells(first.translated(0, first.height())) | {"label": whole_line}
        below = QRect(whole_line.left(), places["bar"].bottom(), whole_line.width(), px(SMALL_LINE))
        is_crowded = self.small.horizontalAdvance(line.tests + line.interval) + px(GAP) > below.width()
        return places | {
            "tests": below,
            "interval": below.translated(0, below.height()) if is_crowded else below,
        }

    def figure_at(self, at: QPoint) -> str:
        """Which of COEFFICIENT_KEYS the pointer is on."""
        row = self.row_at(at)
        line = self.lines[row]
        places = self.places(line, self.visualItemRect(self.item(row)))
        if at.y() < places["tests"].top():
            return "interval" if at.x() >= places["bar"].left() else "estimate"
        tests = line.tests.split("  ")
        for count, key in enumerate(COEFFICIENT_KEYS[1:-1], 1):
            width = self.small.horizontalAdvance("  ".join(tests[:count]) + " ")
            if at.y() <= places["tests"].bottom() and at.x() <= GAP + width:
                return key
        return "interval"

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rect, look, line = option.rect, self._state.look, self.lines[index.row()]
        if self._state.view.focus in line.features:
            painter.fillRect(rect, QColor(look.accent_wash))
        elif option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(rect, QColor(look.hover))
        if index.row():
            painter.setPen(QColor(look.grid))
            painter.drawLine(rect.topLeft(), rect.topRight())
        places = self.places(line, rect)
        beside_colour = look.truth if self.beside_title == "True" else look.ink
        self.write(painter, places["label"], line.label, BODY, look.ink)
        self.write(painter, places["estimate"], line.estimate, BODY, look.ink, RIGHT, bold=True)
        self.write(painter, places["beside"], line.beside, BODY, beside_colour, RIGHT)
        draw_bar(painter, places["bar"], line.bar, look)
        self.write(painter, places["tests"], line.tests, SMALL, look.muted)
        self.write(painter, places["interval"], line.interval, SMALL, look.muted, RIGHT)


class Titles(QWidget):
    def __init__(self, state: AppState, rows: CoefficientRows) -> None:
        super().__init__()
        self._state, self._rows = state, rows
        self.setLayout(column(heading("Coefficients")))

    def paintEvent(self, event: QPaintEvent) -> None:
        rows, muted = self._rows, self._state.look.muted
        cells = rows.cells(QRect(1, 0, rows.viewport().width(), self.height()))
        with QPainter(self) as painter:
            if rows.beside_title:
                first = "With" if rows.beside_title == "Without" else "Fitted"
                rows.write(painter, cells["estimate"], first, SMALL, muted, RIGHT)
                rows.write(painter, cells["beside"], rows.beside_title, SMALL, muted, RIGHT)
            bar = cells["bar"].adjusted(-6, 0, 6, 0)
            rows.write(painter, bar, rows.level, SMALL, muted, Qt.AlignmentFlag.AlignCenter)
