"""A row of controls that runs on to another line rather than widening the window."""

from __future__ import annotations

from PySide6.QtCore import QRect, QSize
from PySide6.QtWidgets import QHBoxLayout

from linreg_gui.gui.state.look import TIGHT


class WrappingRow(QHBoxLayout):
    """An ordinary row for as long as everything fits."""

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        places = self._wrapped(width)
        if places is None:
            return self.sizeHint().height()
        return max(place.bottom() for place in places.values()) + 1 + self.contentsMargins().bottom()

    def minimumHeightForWidth(self, width: int) -> int:
        return self.heightForWidth(width)

    def minimumSize(self) -> QSize:
        return QSize(1, super().minimumSize().height())

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for index, place in (self._wrapped(rect.width()) or {}).items():
            if item := self.itemAt(index):
                item.setGeometry(place.translated(rect.topLeft()))

    def _wrapped(self, width: int) -> dict[int, QRect] | None:
        """Each item's place, or None if one line holds them all."""
        if super().minimumSize().width() <= width:
            return None
        items = {i: item for i in range(self.count()) if (item := self.itemAt(i)) and not item.isEmpty()}
        margins = self.contentsMargins()
        places, x, y = {}, margins.left(), margins.top()
        line: list[QRect] = []
        for index, item in items.items():
            wanted = item.sizeHint()
            if line and x + wanted.width() > width - margins.right():
                x, y, line = margins.left(), line[0].bottom() + 1 + TIGHT, []
            places[index] = QRect(x, y, wanted.width(), wanted.height())
            line.append(places[index])
            for place in line:
                place.setHeight(max(line[0].height(), wanted.height()))
            x += wanted.width() + self.spacing()
        return places or None
