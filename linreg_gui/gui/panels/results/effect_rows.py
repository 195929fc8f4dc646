"""The rows of the list of effects, and how they are painted."""

from __future__ import annotations

import math

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import BODY, GAP, SMALL, TIGHT
from linreg_gui.gui.widgets.directions import direction_colour
from linreg_gui.gui.widgets.painting import RIGHT, Index
from linreg_gui.gui.widgets.styling import icon
from linreg_gui.present.results.effect_lines import FeatureLine, LevelLine

from .painted_list import LINE, SMALL_LINE, PaintedList, draw_bar

# The list takes whatever the sentences and the checks leave, but no less than this many pixels.
_LEAST_HEIGHT = 218
# Widths in pixels: the arrow that opens a feature, a share and its bar, and a level's figures.
_ARROW = 20
_SHARE, _SHARE_BAR = 46, 56
_ESTIMATE, _P, _INTERVAL = 68, 48, 48


def _spoken(line: FeatureLine | LevelLine) -> str:
    if isinstance(line, FeatureLine):
        return f"{line.effect.feature}: explains {line.effect.share_text}, {line.words}"
    return f"{line.label}: {line.estimate}, p {line.p}" if line.estimate else line.label


class EffectRows(PaintedList):
    """A click, Space or Enter chooses a row. Its arrow, Right and Left open and close it."""

    # Carries the row, and whether to open it.
    unfolded = Signal(int, bool)

    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Effects")
        self.setAccessibleDescription("Space puts a feature in focus. Right opens its coefficients.")
        self.lines: list[FeatureLine | LevelLine] = []
        self.opened: set[str] = set()

    def show_lines(self, lines: list[FeatureLine | LevelLine]) -> None:
        self.lines, px = lines, self._state.look.px
        heights = [px(LINE + SMALL_LINE + 3 if isinstance(line, FeatureLine) else LINE) for line in lines]
        self.show_rows(list(map(_spoken, lines)), heights)
        self.setMinimumHeight(min(sum(heights) + 2, px(_LEAST_HEIGHT)))
        self.setMaximumHeight(sum(heights) + 2)

    def feature_at(self, i: int) -> str:
        line = self.lines[i]
        return line.effect.feature if isinstance(line, FeatureLine) else line.feature

    def sizeHint(self) -> QSize:
        return QSize(1, self.minimumHeight())

    def step(self, row: int, by: int) -> None:
        self.unfolded.emit(row, by > 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        at = event.position().toPoint()
        if (i := self.row_at(at)) >= 0 and event.button() == Qt.MouseButton.LeftButton:
            if at.x() < self._state.look.px(_ARROW):
                self.unfolded.emit(i, self.feature_at(i) not in self.opened)
            else:
                self.chosen.emit(i)

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        look, line, rect = self._state.look, self.lines[index.row()], option.rect
        if isinstance(line, FeatureLine) and line.effect.feature == self._state.view.focus:
            painter.fillRect(rect, QColor(look.accent_wash))
        elif option.state & (QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(rect, QColor(look.hover))
        inner = rect.adjusted(look.px(_ARROW), 0, -GAP, 0)
        if isinstance(line, LevelLine):
            self._paint_level(painter, inner, line)
            return
        if index.row():
            painter.setPen(QColor(look.grid))
            painter.drawLine(rect.topLeft(), rect.topRight())
        arrow = icon("down" if line.effect.feature in self.opened else "right", look.muted)
        arrow.paint(painter, QRect(rect.left() + TIGHT, rect.top() + TIGHT, look.px(13), look.px(13)))
        self._paint_feature(painter, inner, line)

    def _paint_feature(self, painter: QPainter, rect: QRect, line: FeatureLine) -> None:
        look, effect, first = self._state.look, line.effect, self.lines[0]
        top = QRect(rect.left(), rect.top() + 1, rect.width(), look.px(LINE))
        name = top.adjusted(0, 0, -look.px(_SHARE + _SHARE_BAR) - GAP, 0)
        colour = direction_colour(look, effect.direction)
        self.write(painter, name, effect.feature, BODY, look.ink, bold=True)
        self.write(painter, top, effect.share_text, BODY, look.ink, RIGHT)
        if isinstance(first, FeatureLine) and first.effect.share > 0 and math.isfinite(effect.share):
            length = max(1.5, look.px(_SHARE_BAR) * effect.share / first.effect.share)
            bar = QRectF(
                top.right() - look.px(_SHARE + _SHARE_BAR), top.center().y() - look.px(3), length, look.px(8)
            )
            painter.fillRect(bar, QColor(colour))
        below = QRect(top.left(), top.bottom(), top.width(), look.px(SMALL_LINE))
        self.write(painter, below, effect.direction, SMALL, colour)
        self.write(painter, below.adjusted(look.px(13), 0, 0, 0), line.words, SMALL, look.muted)

    def _paint_level(self, painter: QPainter, rect: QRect, line: LevelLine) -> None:
        look = self._state.look
        if line.position is None:
            self.write(painter, rect, line.label, SMALL, look.muted)
            return
        draw_bar(painter, rect.adjusted(rect.width() - look.px(_INTERVAL), 0, 0, 0), line.bar, look)
        rect = rect.adjusted(0, 0, -look.px(_INTERVAL) - TIGHT, 0)
        for text, width, colour in ((line.p, _P, look.muted), (line.estimate, _ESTIMATE, look.ink)):
            self.write(painter, rect, text, SMALL, colour, RIGHT)
            rect = rect.adjusted(0, 0, -look.px(width), 0)
        self.write(painter, rect, line.label, SMALL, look.ink)
