"""The head of each column: its name, kind, missing count and a small histogram."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import BODY, GAP, SMALL, TIGHT
from linreg_gui.gui.widgets.painting import set_type, write
from linreg_gui.gui.widgets.styling import metrics
from linreg_gui.model.table import Column
from linreg_gui.present.scenes.data_table import ShownColumn

_LINE, _BARS, _WIDEST_BAR = 14, 18, 14
_MOST_LETTERS = 15


class ColumnHeader(QHeaderView):
    def __init__(self, state: AppState) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._state = state
        self.columns: Sequence[ShownColumn] = ()
        # The column that the rows are sorted by, and whether downwards.
        self.sorted_by: tuple[Column, bool] | None = None
        self.setSectionsClickable(True)
        self.setAccessibleName("Columns")

    def sizeHint(self) -> QSize:
        return QSize(0, self._state.look.px(3 * _LINE + _BARS + 16))

    def width_for(self, shown: ShownColumn) -> int:
        name, small = metrics(self._state.look, BODY, bold=True), metrics(self._state.look, SMALL)
        # A long target's name under "Fitted" must not crowd out the data.
        lines = (
            small.horizontalAdvance(line[:_MOST_LETTERS]) for line in (shown.kind_line, shown.missing_line)
        )
        return max(name.horizontalAdvance(f"↑{shown.column.name}"), *lines) + 2 * GAP + 2

    def paintSection(self, painter: QPainter, rect: QRect, index: int) -> None:
        if index >= len(self.columns):
            return
        look, shown = self._state.look, self.columns[index]
        column = shown.column
        painter.fillRect(rect, QColor(look.panel))
        painter.setPen(QColor(look.border))
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        painter.drawLine(rect.topRight(), rect.bottomRight())
        box = QRect(rect.left() + GAP, rect.top() + look.px(4), rect.width() - 2 * GAP, look.px(_LINE + 4))
        arrow = ""
        if self.sorted_by is not None and self.sorted_by[0] is column:
            arrow = "↓" if self.sorted_by[1] else "↑"
        gaps_colour = look.warning if column.n_missing else look.muted
        for text, size, colour in (
            (arrow + column.name, BODY, look.accent if arrow else look.ink),
            (shown.kind_line, SMALL, look.warning if column.doubt else look.muted),
            (shown.missing_line, SMALL, look.accent if shown.about else gaps_colour),
        ):
            set_type(painter, look, size, colour, bold=size == BODY)
            write(painter, box, text, among=(arrow + other.column.name for other in self.columns))
            box = QRect(box.left(), box.bottom() + 1, box.width(), look.px(_LINE))
        self._paint_histogram(painter, rect.adjusted(GAP, 0, -GAP, -TIGHT), shown)

    def _paint_histogram(self, painter: QPainter, box: QRect, shown: ShownColumn) -> None:
        look = self._state.look
        data_colour = look.muted if shown.column.is_category else look.groups[0]
        step = min(box.width() / max(len(shown.bars), 1), look.px(_WIDEST_BAR))
        for i, share in enumerate(shown.bars.tolist()):
            height = max(share * look.px(_BARS), 1) if share else 0
            bar = QRectF(box.left() + i * step, box.bottom() - height, max(step - 1, 1), height)
            painter.fillRect(bar, QColor(look.fit if shown.about else data_colour))
