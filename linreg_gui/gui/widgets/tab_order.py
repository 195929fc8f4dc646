"""Tab moves through the window as it is read, whatever order its parts were made or shown in."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cmp_to_key

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def move_focus(window: QWidget, forwards: bool) -> bool:
    """Return whether it moved, which it cannot from a widget that Tab never reaches."""
    stops, focused = list(_stops(window)), window.focusWidget()
    if focused not in stops:
        return False
    step, reason = (1, Qt.FocusReason.TabFocusReason) if forwards else (-1, Qt.FocusReason.BacktabFocusReason)
    stops[(stops.index(focused) + step) % len(stops)].setFocus(reason)
    return True


def focus_near(vanished: QWidget) -> bool:
    """Focus the first stop in the smallest part that still shows one, if there is such a part."""
    stop = next((stop for part in _ancestors(vanished) for stop in _stops(part)), None)
    if stop is not None:
        stop.setFocus()
    return stop is not None


def _ancestors(widget: QWidget) -> Iterator[QWidget]:
    while (parent := widget.parentWidget()) is not None:
        yield (widget := parent)


def _stops(parent: QWidget) -> Iterator[QWidget]:
    shown = (w for w in parent.children() if isinstance(w, QWidget) and w.isVisible() and not w.isWindow())
    for widget in sorted(shown, key=cmp_to_key(_reading_order)):
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.isEnabled() and not widget.focusProxy():
            yield widget
        yield from _stops(widget)


def _reading_order(first: QWidget, second: QWidget) -> int:
    a, b = first.geometry(), second.geometry()
    side_by_side = a.top() <= b.bottom() and b.top() <= a.bottom()
    return a.left() - b.left() if side_by_side else a.top() - b.top()
