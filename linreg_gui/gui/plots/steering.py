"""The part of a canvas that answers the keys, the wheel and the resting pointer."""

from __future__ import annotations

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QInputDevice, QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import PAD
from linreg_gui.gui.widgets.basic import shortened
from linreg_gui.gui.widgets.toast import floating_card
from linreg_gui.present.formatting.row_names import describe_row

from .plot import Plot

# In characters, on the hover card.
_LONGEST_LINE = 70
# How far an arrow key pans, as a share of the view.
_PAN = 0.1
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_ZOOMS = {Qt.Key.Key_Plus: 1.25, Qt.Key.Key_Equal: 1.25, Qt.Key.Key_Minus: 0.8}


class Steered(pg.GraphicsLayoutWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        # The plots on show.
        self.plots: list[Plot] = []
        # Takes Shift with an arrow key, as a step across and a step up, in place of a pan.
        self.nudged: Callable[[int, int], None] | None = None
        self.card = floating_card(self)
        state.result_changed.connect(self.card.hide)

    def reset_view(self) -> None:
        for plot in self.plots:
            plot.reset_view()

    def plot_at(self, position: QPoint) -> Plot | None:
        at = self.mapToScene(position)
        return next((plot for plot in self.plots if plot.vb.sceneBoundingRect().contains(at)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        position, result = event.position().toPoint(), self.state.result
        plot = None if event.buttons() else self.plot_at(position)
        row = plot.row_at(self.mapToScene(position)) if plot else None
        if row is None or result is None:
            self.card.hide()
            return
        lines = describe_row(result, row, (self.state.view.colour_by, self.state.view.label_by))
        self.card.setText("\n".join(shortened(line, _LONGEST_LINE) for line in lines))
        self.card.adjustSize()
        size, x = self.card.size(), position.x() + PAD
        x = x if x + size.width() <= self.width() else position.x() - PAD - size.width()
        self.card.move(max(0, x), max(0, min(position.y() + PAD, self.height() - size.height())))
        self.card.show()

    def leaveEvent(self, event: QEvent) -> None:
        self.card.hide()
        super().leaveEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.card.hide()
        plot = self.plot_at(event.position().toPoint())
        two_fingers = (
            event.deviceType() == QInputDevice.DeviceType.TouchPad and not event.pixelDelta().isNull()
        )
        if plot is not None and two_fingers and not event.modifiers():
            plot.slide(QPointF(event.pixelDelta()))
        else:
            super().wheelEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            if plot := self.plot_at(event.position().toPoint()):
                plot.zoom(1 + event.value())
            return True
        return bool(super().viewportEvent(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.keyCombination().key()
        # A plot that follows another's x axis is moved by it.
        leading = [plot for plot in self.plots if plot.vb.linkedView(0) is None]
        if key in _ARROWS and self.nudged and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.nudged(*_ARROWS[key])
        elif key in _ARROWS:
            for plot in leading:
                plot.nudge(*(_PAN * step for step in _ARROWS[key]))
        elif key in _ZOOMS:
            for plot in leading:
                plot.zoom(_ZOOMS[key])
        elif key == Qt.Key.Key_Home:
            self.reset_view()
        else:
            event.ignore()
