"""Each coefficient with its uncertainty, beside the truth or the fit without the selected rows."""

from __future__ import annotations

import math
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QPointF,
    QRect,
    QSize,
    Qt,
)
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from ...model.result import Result
from ...present.explanations import COEFFICIENT_KEYS, Explanation, explain_coefficient
from ...present.numbers import UNDEFINED, fixed, interval, number, p_value, percent
from ..explaining import Explainer
from ..look import BODY, GAP, SMALL, TIGHT, Look
from ..state import AppState
from ..theme import font
from ..widgets import STRETCH, column, heading, link, row

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
# What leaves room for the sentences and the checks, and the most that the list unfolds to.
_FOLDED, _UNFOLDED = 250, 620
_BAR_WIDTH = 44
_LINE, _SMALL_LINE = 18, 15
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Line:
    label: str
    estimate: str
    # The true value, or the estimate without the selected rows.
    beside: str
    tests: str
    interval: str
    # The interval's ends and the estimate, scaled so that the furthest from zero is at ±1.
    bar: tuple[float, float, float] | None


def _lines(result: Result, beside: dict[str, float] | None) -> list[Line]:
    found, lines = result.coefficients, []
    for j, name in enumerate(found.names):
        low, estimate, high = found.ci_low[j], found.estimate[j], found.ci_high[j]
        reach = max(abs(low), abs(high))
        p = p_value(found.p[j])
        tests = f"SE {number(found.se[j], 3)}  t {fixed(found.t[j], 2)}  p {p}"
        lines.append(
            Line(
                found.labels[j],
                "dropped" if found.aliased[j] else number(estimate),
                "" if beside is None else number(beside.get(name, math.nan)),
                "Cannot be estimated from these rows" if found.aliased[j] else tests,
                "" if found.aliased[j] else interval(low, high),
                (low / reach, estimate / reach, high / reach) if reach > 0 else None,
            )
        )
    return lines


class _Lines(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.lines: list[Line] = []

    def show_lines(self, lines: list[Line]) -> None:
        if len(lines) == len(self.lines):
            self.lines = lines
            self.dataChanged.emit(self.index(0), self.index(len(lines) - 1))
        else:
            self.beginResetModel()
            self.lines = lines
            self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        line = self.lines[index.row()]
        text = f"{line.label}: {line.estimate}, {line.tests}, interval {line.interval or UNDEFINED}"
        return text if role == Qt.ItemDataRole.DisplayRole else None


class _Painter(QStyledItemDelegate):
    def __init__(self, owner: CoefficientList) -> None:
        super().__init__(owner)
        self._owner = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, self._owner.heights[index.row()] if index.row() < len(self._owner.heights) else 0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        owner, rect = self._owner, option.rect
        look, line = owner.state.look, owner.model.lines[index.row()]
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(rect, QColor(look.accent_wash))
        if index.row():
            painter.setPen(QColor(look.grid))
            painter.drawLine(rect.topLeft(), rect.topRight())
        long_label, long_details = owner.overflows(line)
        first = QRect(rect.left(), rect.top() + TIGHT, rect.width(), look.px(_LINE))
        cells = owner.cells(first.translated(0, first.height() * long_label))
        name = first.adjusted(GAP, 0, -GAP, 0) if long_label else cells["label"]
        _write(painter, name, line.label, look, BODY, look.ink, _LEFT)
        _write(painter, cells["estimate"], line.estimate, look, BODY, look.ink, _RIGHT, bold=True)
        beside_colour = look.truth if owner.beside_title == "True" else look.ink
        _write(painter, cells["beside"], line.beside, look, BODY, beside_colour, _RIGHT)
        _draw_bar(painter, cells["bar"], line, look)
        below = QRect(cells["label"].bottomLeft(), QSize(rect.width() - 2 * GAP, look.px(_SMALL_LINE)))
        _write(painter, below, line.tests, look, SMALL, look.muted, _LEFT)
        below.translate(0, below.height() * long_details)
        _write(painter, below, line.interval, look, SMALL, look.muted, _RIGHT)


def _write(
    painter: QPainter,
    rect: QRect,
    text: str,
    look: Look,
    size: int,
    colour: str,
    align: Qt.AlignmentFlag,
    bold: bool = False,
) -> None:
    painter.setFont(font(look, size, bold))
    painter.setPen(QColor(colour))
    painter.drawText(
        rect, align, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, rect.width() + 1)
    )


def _draw_bar(painter: QPainter, rect: QRect, line: Line, look: Look) -> None:
    """The interval against zero. The dot is hollow where the interval includes zero."""
    if line.bar is None:
        return
    zero, y = rect.center().x(), rect.center().y() + 1
    low, estimate, high = (zero + value * (rect.width() / 2 - 3) for value in line.bar)
    clear_of_zero = low > zero or high < zero
    colour = QColor(look.accent if clear_of_zero else look.muted)
    painter.save()
    painter.setPen(QColor(look.excluded))
    painter.drawLine(zero, y - 6, zero, y + 6)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour, 2, c=Qt.PenCapStyle.RoundCap))
    painter.drawLine(QPointF(low, y), QPointF(high, y))
    painter.setPen(QPen(colour, 1.4))
    painter.setBrush(colour if clear_of_zero else QColor(look.paper))
    painter.drawEllipse(QPointF(estimate, y), 2.6, 2.6)
    painter.restore()


class _Titles(QWidget):
    def __init__(self, owner: CoefficientList) -> None:
        super().__init__()
        self._owner = owner
        self.setLayout(column(heading("Coefficients")))

    def paintEvent(self, event: QPaintEvent) -> None:
        owner = self._owner
        look, cells = owner.state.look, owner.cells(QRect(1, 0, owner.view.viewport().width(), self.height()))
        with QPainter(self) as painter:
            if owner.beside_title:
                first = "With" if owner.beside_title == "Without" else "Fitted"
                _write(painter, cells["estimate"], first, look, SMALL, look.muted, _RIGHT)
                _write(painter, cells["beside"], owner.beside_title, look, SMALL, look.muted, _RIGHT)
            if owner.state.result is not None:
                level = f"{percent(owner.state.result.spec.level)} CI"
                _write(
                    painter,
                    cells["bar"].adjusted(-6, 0, 6, 0),
                    level,
                    look,
                    SMALL,
                    look.muted,
                    Qt.AlignmentFlag.AlignCenter,
                )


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
        self.model = _Lines(self)
        self.view = _View()
        self.view.setAccessibleName("Coefficients")
        self.view.setModel(self.model)
        self.view.setItemDelegate(_Painter(self))
        self.view.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.view.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.explainer = Explainer(self.view, state, self._explain)
        self._titles = _Titles(self)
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
        return px(_LINE) * (1 + long_label) + px(_SMALL_LINE) * (1 + long_details) + 2 * TIGHT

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
        below = at.y() - area.top() - TIGHT - px(_LINE) * (1 + self.overflows(line)[0])
        if below < 0:
            return "interval" if at.x() >= self.cells(area)["bar"].left() else "estimate"
        pieces = line.tests.split("  ")
        ends = (self._small.horizontalAdvance("  ".join(pieces[:i]) + " ") for i in (1, 2, 3))
        passed = sum(at.x() > GAP + end for end in ends)
        return "interval" if below > px(_SMALL_LINE) else COEFFICIENT_KEYS[1 + passed]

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
        self.model.show_lines(_lines(state.result, beside) if state.result else [])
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
        room = look.px(_UNFOLDED if self._unfolded else _FOLDED - 2 * _LINE * too_long)
        shown = bisect_right(ends, room) - 1
        self.view.setFixedHeight(ends[shown] + 2)
        self.more.setText("Fewer" if self._unfolded else f"{len(lines) - shown:,} more")
        self.more.setVisible(too_long)
        self.view.setVisible(bool(lines))
