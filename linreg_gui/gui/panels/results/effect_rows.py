"""The rows of the list of effects, and how they are painted."""

from __future__ import annotations

import math

from PySide6.QtCore import QAbstractListModel, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import BODY, GAP, SMALL, TIGHT
from linreg_gui.gui.widgets.directions import direction_colour
from linreg_gui.gui.widgets.styling import icon
from linreg_gui.present.results.effect_lines import FeatureLine, LevelLine

from .painted_list import LEFT, LINE, RIGHT, ROOT, SMALL_LINE, Index, draw_bar, write

# Widths in pixels: the arrow that opens a feature, a share and its bar, and a level's figures.
ARROW = 20
_SHARE, _SHARE_BAR = 38, 64
_ESTIMATE, _P, _INTERVAL = 68, 48, 48


class EffectRows(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.lines: list[FeatureLine | LevelLine] = []
        self.opened: set[str] = set()

    def show_lines(self, lines: list[FeatureLine | LevelLine]) -> None:
        self.layoutAboutToBeChanged.emit()
        self.lines = lines
        self.layoutChanged.emit()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole or index.row() >= len(self.lines):
            return None
        if isinstance(line := self.lines[index.row()], FeatureLine):
            return f"{line.effect.feature}: explains {line.effect.share_text}, {line.words}"
        return f"{line.label}: {line.estimate}, p {line.p}" if line.estimate else line.label


class EffectPainter(QStyledItemDelegate):
    def __init__(self, rows: EffectRows, state: AppState) -> None:
        super().__init__(rows)
        self._rows, self._state = rows, state

    def height(self, line: FeatureLine | LevelLine) -> int:
        return self._state.look.px(LINE + SMALL_LINE + 3 if isinstance(line, FeatureLine) else LINE)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, self.height(self._rows.lines[index.row()]))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        look, line, rect = self._state.look, self._rows.lines[index.row()], option.rect
        if isinstance(line, FeatureLine) and line.effect.feature == self._state.view.focus:
            painter.fillRect(rect, QColor(look.accent_wash))
        elif option.state & (QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(rect, QColor(look.hover))
        inner = rect.adjusted(look.px(ARROW), 0, -GAP, 0)
        if isinstance(line, LevelLine):
            self._paint_level(painter, inner, line)
            return
        if index.row():
            painter.setPen(QColor(look.grid))
            painter.drawLine(rect.topLeft(), rect.topRight())
        arrow = icon("down" if line.effect.feature in self._rows.opened else "right", look.muted)
        arrow.paint(painter, QRect(rect.left() + TIGHT, rect.top() + TIGHT, look.px(13), look.px(13)))
        self._paint_feature(painter, inner, line)

    def _paint_feature(self, painter: QPainter, rect: QRect, line: FeatureLine) -> None:
        look, effect, first = self._state.look, line.effect, self._rows.lines[0]
        top = QRect(rect.left(), rect.top() + 1, rect.width(), look.px(LINE))
        name = top.adjusted(0, 0, -look.px(_SHARE + _SHARE_BAR) - GAP, 0)
        colour = direction_colour(look, effect.direction)
        write(painter, name, effect.feature, look, BODY, look.ink, LEFT, bold=True)
        write(painter, top, effect.share_text, look, BODY, look.ink, RIGHT)
        if isinstance(first, FeatureLine) and first.effect.share > 0 and math.isfinite(effect.share):
            length = max(1.5, look.px(_SHARE_BAR) * effect.share / first.effect.share)
            bar = QRectF(
                top.right() - look.px(_SHARE + _SHARE_BAR), top.center().y() - look.px(3), length, look.px(8)
            )
            painter.fillRect(bar, QColor(colour))
        below = QRect(top.left(), top.bottom(), top.width(), look.px(SMALL_LINE))
        write(painter, below, effect.direction, look, SMALL, colour, LEFT)
        write(painter, below.adjusted(look.px(13), 0, 0, 0), line.words, look, SMALL, look.muted, LEFT)

    def _paint_level(self, painter: QPainter, rect: QRect, line: LevelLine) -> None:
        look = self._state.look
        if line.position is None:
            write(painter, rect, line.label, look, SMALL, look.muted, LEFT)
            return
        draw_bar(painter, rect.adjusted(rect.width() - look.px(_INTERVAL), 0, 0, 0), line.bar, look)
        rect = rect.adjusted(0, 0, -look.px(_INTERVAL) - TIGHT, 0)
        for text, width, colour in ((line.p, _P, look.muted), (line.estimate, _ESTIMATE, look.ink)):
            write(painter, rect, text, look, SMALL, colour, RIGHT)
            rect = rect.adjusted(0, 0, -look.px(width), 0)
        write(painter, rect, line.label, look, SMALL, look.ink, LEFT)
