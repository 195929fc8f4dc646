"""A plot without its points: axes, layers to sketch on, and the range in view."""

from __future__ import annotations

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Signal

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import BODY, SMALL
from linreg_gui.present.formatting.axes import Axis, Range

from .axis_item import AxisItem
from .sketch import Sketch


class Frame(pg.PlotItem):
    # The room that the axes need has changed.
    room_changed = Signal()

    def __init__(self, state: AppState, view: pg.ViewBox) -> None:
        axes = {side: AxisItem(side) for side in ("left", "bottom")}
        super().__init__(viewBox=view, axisItems=axes, enableMenu=False)
        self.state = state
        self.home: tuple[Range, Range] = ((0, 1), (0, 1))
        # The width that the left axis needs, and the height of the bottom one.
        self.room = (0, 0)
        self._sketches: dict[str, Sketch] = {}
        self._subject: object = None
        self._moved_by_user = False
        self.hideButtons()
        for axis in axes.values():
            axis.setZValue(-1000)
            axis.plot = self
        # These hidden axes would otherwise lay out their labels at every move.
        for side in ("top", "right"):
            self.getAxis(side).unlinkFromView()
        # Updating the matrix now, and not during the paint, saves a second paint.
        self.vb.sigRangeChanged.connect(lambda: self.vb.updateMatrix())
        self.vb.sigRangeChangedManually.connect(self._on_moved)
        self.vb.sigRangeChanged.connect(self._measure_axes)
        self.vb.sigResized.connect(self._measure_axes)

    def wipe(self) -> None:
        """Plots are reused, so nothing of one picture may carry over to the next."""
        self.setXLink(None)
        self.setMaximumSize(-1, -1)
        for sketch in self._sketches.values():
            sketch.clear()

    def view_moved(self) -> None:
        """Called when the view goes home, and when the user first takes it away."""

    def sketch(self, name: str, z: float = 30) -> Sketch:
        """A layer of lines and text, made on first use. Points lie at z = 0."""
        if name not in self._sketches:
            self._sketches[name] = Sketch(self.vb, self.state.look)
        sketch = self._sketches[name]
        sketch.look = self.state.look
        sketch.item.setZValue(z)
        return sketch

    @property
    def under(self) -> Sketch:
        return self.sketch("under", -20)

    @property
    def over(self) -> Sketch:
        return self.sketch("over", 20)

    def set_axes(
        self, x: Axis, y: Axis, *, compact: bool = False, x_ticks: bool = True, y_ticks: bool = True
    ) -> None:
        """A plot does without the texts of ticks where its neighbour has the same ones."""
        for side, axis, ticked in (("bottom", x, x_ticks), ("left", y, y_ticks)):
            self.getAxis(side).describe(axis, self.state.look, SMALL if compact else BODY, ticked)
        self._measure_axes()

    def frame(self, x: Range, y: Range) -> None:
        """Set the range that a double click returns to, and show it unless the user is looking elsewhere."""
        subject = (self.getAxis("bottom").axis, self.getAxis("left").axis)
        self.home = (x, y)
        if subject != self._subject or not self._moved_by_user:
            self._subject = subject
            self._go_home()

    def forget_view(self) -> None:
        """The next frame is of other data, even if its axes have the same names."""
        self._subject = None

    def reset_view(self) -> None:
        self._go_home()

    def pan(self, across: float, up: float) -> None:
        """Move the view by shares of its own size."""
        rect = self.vb.viewRect()
        self.vb.translateBy(x=across * rect.width(), y=up * rect.height())
        self._on_moved()

    def slide(self, pixels: QPointF) -> None:
        """Pan by a distance on the screen."""
        width, height = self.pixels
        self.pan(-pixels.x() / width, pixels.y() / height)

    def nudge(self, across: float, up: float) -> None:
        """Answer an arrow key."""
        self.pan(across, up)

    def zoom(self, factor: float) -> None:
        self.vb.scaleBy((1 / factor, 1 / factor))
        self._on_moved()

    def to_data(self, scene_position: QPointF) -> QPointF:
        return self.vb.mapSceneToView(scene_position)

    @property
    def pixels(self) -> tuple[float, float]:
        """The plot's size, which a crowded window can squeeze to nothing."""
        return max(self.vb.width(), 1), max(self.vb.height(), 1)

    def _go_home(self) -> None:
        self._moved_by_user = False
        x, y = self.home
        self.vb.state["limits"].update(xRange=_zoom_limits(x), yRange=_zoom_limits(y))
        self.vb.setRange(xRange=x, yRange=y, padding=0)
        self.view_moved()

    def _measure_axes(self, *_: object) -> None:
        room = self.getAxis("left").needed_room(), self.getAxis("bottom").needed_room()
        if room != self.room:
            self.room = room
            self.room_changed.emit()

    def _on_moved(self) -> None:
        if not self._moved_by_user:
            self._moved_by_user = True
            self.view_moved()


def _zoom_limits(home: Range) -> list[float]:
    """The least and most that an axis may span, which keeps clear of rounding at either end."""
    low, high = home
    finest = max((high - low) * 1e-7, max(abs(low), abs(high)) * 1e-13)
    return [min(finest, high - low), (high - low) * 100]
