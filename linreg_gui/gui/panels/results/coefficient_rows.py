"""The rows of the coefficient list: their text, and how they are painted."""

from __future__ import annotations

import math
from dataclasses import dataclass

from PySide6.QtCore import QAbstractListModel, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from linreg_gui.gui.state.look import BODY, GAP, SMALL, TIGHT, Look
from linreg_gui.gui.widgets.basic import column, heading
from linreg_gui.gui.widgets.styling import metrics
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import term_columns
from linreg_gui.present.formatting.numbers import UNDEFINED, fixed, interval, number, p_value
from linreg_gui.present.results.effect_lines import Bar
from linreg_gui.present.results.equation import coefficient_text

from .painted_list import LEFT, LINE, RIGHT, ROOT, SMALL_LINE, Index, draw_bar, write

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


class Lines(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.lines: list[Line] = []

    def show_lines(self, lines: list[Line]) -> None:
        if lines and len(lines) == len(self.lines):
            self.lines = lines
            self.dataChanged.emit(self.index(0), self.index(len(lines) - 1))
        else:
            self.beginResetModel()
            self.lines = lines
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        line = self.lines[index.row()]
        text = f"{line.label}: {line.estimate}, {line.tests}, interval {line.interval or UNDEFINED}"
        return text if role == Qt.ItemDataRole.DisplayRole else None


class RowPainter(QStyledItemDelegate):
    def __init__(self, model: Lines, look: Look) -> None:
        super().__init__(model)
        self._model, self.look, self.beside_title, self.level = model, look, "", ""
        self.focus: str | None = None
        self.heights: list[int] = []

    def measure(self, width: int) -> None:
        look, lines = self.look, self._model.lines
        large, self.small = metrics(look, BODY, bold=True), metrics(look, SMALL)
        self.plain = metrics(look)

        def widest(texts: list[str]) -> int:
            return max(map(large.horizontalAdvance, sorted(texts, key=len)[-4:]), default=0)

        self.widths = (
            max(widest([line.estimate for line in lines]), self.small.horizontalAdvance("Fitted")) + 2,
            max(widest([line.beside for line in lines]), self.small.horizontalAdvance(self.beside_title)),
        )
        self.label_room, self.line_room = self.cells(QRect(0, 0, width, 1))["label"].width(), width - 2 * GAP
        self.heights = [self.row_height(line) for line in lines]

    def cells(self, line: QRect) -> dict[str, QRect]:
        """The places on a row's first line, measured from its right-hand end."""
        cells, right = {}, line.right() - GAP
        for name, width in (("bar", _BAR_WIDTH), ("beside", self.widths[1]), ("estimate", self.widths[0])):
            cells[name] = QRect(right - width, line.top(), width, line.height())
            right -= width + GAP if width else 0
        return cells | {
            "label": QRect(line.left() + GAP, line.top(), right - line.left() - GAP, line.height())
        }

    def overflows(self, line: Line) -> tuple[bool, bool]:
        """Whether the label, and whether the interval, needs a line of its own."""
        return (
            self.plain.horizontalAdvance(line.label) > self.label_room,
            self.small.horizontalAdvance(f"{line.tests} {line.interval}") > self.line_room,
        )

    def row_height(self, line: Line) -> int:
        (long_label, long_details), px = self.overflows(line), self.look.px
        return px(LINE) * (1 + long_label) + px(SMALL_LINE) * (1 + long_details) + 2 * TIGHT

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, self.heights[index.row()] if index.row() < len(self.heights) else 0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rect, look, line = option.rect, self.look, self._model.lines[index.row()]
        if self.focus in line.features:
            painter.fillRect(rect, QColor(look.accent_wash))
        elif option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(rect, QColor(look.hover))
        if index.row():
            painter.setPen(QColor(look.grid))
            painter.drawLine(rect.topLeft(), rect.topRight())
        long_label, long_details = self.overflows(line)
        first = QRect(rect.left(), rect.top() + TIGHT, rect.width(), look.px(LINE))
        cells = self.cells(first.translated(0, first.height() * long_label))
        name = first.adjusted(GAP, 0, -GAP, 0) if long_label else cells["label"]
        write(painter, name, line.label, look, BODY, look.ink, LEFT)
        write(painter, cells["estimate"], line.estimate, look, BODY, look.ink, RIGHT, bold=True)
        beside_colour = look.truth if self.beside_title == "True" else look.ink
        write(painter, cells["beside"], line.beside, look, BODY, beside_colour, RIGHT)
        draw_bar(painter, cells["bar"], line.bar, look)
        below = QRect(cells["label"].bottomLeft(), QSize(rect.width() - 2 * GAP, look.px(SMALL_LINE)))
        write(painter, below, line.tests, look, SMALL, look.muted, LEFT)
        below.translate(0, below.height() * long_details)
        write(painter, below, line.interval, look, SMALL, look.muted, RIGHT)


class Titles(QWidget):
    def __init__(self, rows: RowPainter, viewport: QWidget) -> None:
        super().__init__()
        self._rows, self._viewport = rows, viewport
        self.setLayout(column(heading("Coefficients")))

    def paintEvent(self, event: QPaintEvent) -> None:
        rows = self._rows
        look, cells = rows.look, rows.cells(QRect(1, 0, self._viewport.width(), self.height()))
        with QPainter(self) as painter:
            if rows.beside_title:
                first = "With" if rows.beside_title == "Without" else "Fitted"
                write(painter, cells["estimate"], first, look, SMALL, look.muted, RIGHT)
                write(painter, cells["beside"], rows.beside_title, look, SMALL, look.muted, RIGHT)
            bar = cells["bar"].adjusted(-6, 0, 6, 0)
            write(painter, bar, rows.level, look, SMALL, look.muted, Qt.AlignmentFlag.AlignCenter)
