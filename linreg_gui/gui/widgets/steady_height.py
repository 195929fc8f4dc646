"""A place for wrapping text that changes with every frame."""

from __future__ import annotations

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QLayout, QWidget

from .basic import holder


class Steady(QWidget):
    """Disturbs the layout round it only when its height changes.

    A label's new text would otherwise lay out the whole window again, which takes a sixth of a frame.
    """

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self._layout, self._content = layout, holder(layout)
        self._content.setParent(self)
        self.least = 0

    def settle(self) -> None:
        """Lay out now. A plot's next paint would not wait for it, and the text would be painted twice."""
        self.setFixedHeight(max(self.least, self._layout.totalHeightForWidth(self.width())))
        self._content.resize(self.size())
        self._layout.activate()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize, QEvent.Type.Show):
            self.settle()
        return super().event(event)
