"""Tab moves through the window as it is read, whatever order its parts were made or shown in."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cmp_to_key
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def order_tabs_by_place(root: QWidget) -> None:
    for first, second in pairwise(_stops(root)):
        QWidget.setTabOrder(first, second)


def _stops(parent: QWidget) -> Iterator[QWidget]:
    shown = (w for w in parent.children() if isinstance(w, QWidget) and w.isVisible() and not w.isWindow())
    for widget in sorted(shown, key=cmp_to_key(_reading_order)):
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None:
            yield widget
        yield from _stops(widget)


def _reading_order(first: QWidget, second: QWidget) -> int:
    a, b = first.geometry(), second.geometry()
    side_by_side = a.top() <= b.bottom() and b.top() <= a.bottom()
    return a.left() - b.left() if side_by_side else a.top() - b.top()
