"""One 2D plot: axes, points, layers to sketch on, and the mouse gestures that every plot shares."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import BODY, SMALL
from linreg_gui.present.formatting.axes import Axis, Range
from linreg_gui.present.scenes.cloud import NO_POINTS, SELECTED, Cloud
from linreg_gui.present.scenes.colouring import colouring

from .axis_item import AxisItem
from .point_layer import PointLayer
from .point_names import PointNames
from .sketch import DASHED, Sketch

_REACH_PIXELS = 10
# A selection of more points than this gets no names or residual segments.
_MOST_NAMED = 25
_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class Tool(Protocol):
    """Is offered a plot's left-button gestures first. Each method returns whether it took the event."""

    def drag(self, plot: Plot, event: Any) -> bool: ...

    def click(self, plot: Plot, event: Any) -> bool: ...


class _Gestures(pg.ViewBox):
    def __init__(self, drag: Callable[[Any], None], click: Callable[[Any], None]) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self._drag, self._click = drag, click
        self.disableAutoRange()

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        if axis is None:
            self._drag(event)

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        self._click(event)


class Plot(pg.PlotItem):
    """Draw with `set_up`, and then on the `under` and `over` sketches."""

    # The room that the axes need has changed.
    room_changed = Signal()

    def __init__(self, state: AppState) -> None:
        axes = {side: AxisItem(side) for side in ("left", "bottom")}
        super().__init__(viewBox=_Gestures(self._on_drag, self._on_click), axisItems=axes, enableMenu=False)
        self.state = state
        self.tool: Tool | None = None
        # The points as they are drawn, and as they were given.
        self.cloud = self.given = NO_POINTS
        self.layers: list[PointLayer] = []
        self.home: tuple[Range, Range] = ((0, 1), (0, 1))
        # The width that the left axis needs, and the height of the bottom one.
        self.room = (0, 0)
        self._sketches: dict[str, Sketch] = {}
        self._subject: object = None
        self._moved_by_user = False
        self._crowd = 0
        self._selected = np.empty(0, dtype=np.intp)
        self._selection_before: np.ndarray | None = None
        self.points = self.new_layer(0)
        self.highlight = self.new_layer(15, SELECTED)
        self.summaries: PointLayer | None = None
        self.names = PointNames()
        self.vb.addItem(self.names, ignoreBounds=True)
        self.names.setZValue(28)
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

    def new_layer(self, z: float, style: int = 0) -> PointLayer:
        layer = PointLayer(style)
        self.vb.addItem(layer, ignoreBounds=True)
        layer.setZValue(z)
        self.layers.append(layer)
        return layer

    def sketch(self, name: str, z: float = 30) -> Sketch:
        """A layer of lines and text, made on first use. Points lie at z = 0."""
        if name not in self._sketches:
            self._sketches[name] = Sketch(self.vb, z, self.state.look)
        self._sketches[name].look, self._sketches[name].z = self.state.look, z
        return self._sketches[name]

    @property
    def under(self) -> Sketch:
        return self.sketch("under", -20)

    @property
    def over(self) -> Sketch:
        return self.sketch("over", 20)

    def wipe(self) -> None:
        """Plots are reused, so nothing of one picture may carry over to the next."""
        self.tool = None
        self.setXLink(None)
        self.setMaximumSize(-1, -1)
        for sketch in self._sketches.values():
            sketch.clear()
        for layer in self.layers:
            layer.set_cloud(NO_POINTS, self.state.look)
        self.cloud = self.given = NO_POINTS
        self.names.show_names(NO_POINTS, self.state, self._selected, Axis())

    def set_up(
        self,
        x: Axis,
        y: Axis,
        x_range: Range,
        y_range: Range,
        cloud: Cloud = NO_POINTS,
        *,
        crowding: int = 1,
        compact: bool = False,
        y_ticks: bool = True,
    ) -> None:
        """The axes, the frame and the points at once. Markers shrink as among `crowding` times as many."""
        self.set_axes(x, y, compact=compact, y_ticks=y_ticks)
        self.frame(x_range, y_range)
        self.set_points(cloud, crowding * len(cloud))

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

    def _go_home(self) -> None:
        self._moved_by_user = False
        x, y = self.home
        self.vb.state["limits"].update(xRange=_zoom_limits(x), yRange=_zoom_limits(y))
        self.vb.setRange(xRange=x, yRange=y, padding=0)
        self._place_strays()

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

    def set_points(self, cloud: Cloud, crowd: int = 0) -> None:
        """`crowd` shrinks the markers as if there were that many, for a small plot."""
        self.given, self._crowd = cloud, max(crowd, len(cloud))
        # Far excluded points are pinned to the edge only until the user pans or zooms.
        self.cloud = cloud if self._moved_by_user else cloud.with_strays_inside(*self.home)
        if colours := colouring(self.state.result, self.state.view.colour_by):
            self.cloud = colours.applied(self.cloud)
        self.points.set_cloud(self.cloud, self.state.look, self._crowd)
        self.show_selection()

    def set_summaries(self, cloud: Cloud | None, small: bool) -> None:
        """Dots over everything else, each of which stands for many rows."""
        if cloud is not None and self.summaries is None:
            self.summaries = self.new_layer(22)
        if self.summaries is not None:
            self.summaries.set_cloud(cloud or NO_POINTS, self.state.look, 300 if small else 0)

    def restyle(self) -> None:
        """Colour and name the same points again."""
        self.set_points(self.given, self._crowd)

    def show_selection(self) -> None:
        rows = self.cloud.rows
        self._selected = (
            self.state.selected_among(rows)
            if rows is not None and self.is_current()
            else np.empty(0, np.intp)
        )
        self.draw_highlight()

    def draw_highlight(self) -> None:
        self.highlight.set_cloud(
            Cloud(self.cloud.x, self.cloud.y), self.state.look, self._crowd, only=self._selected
        )
        few = self._selected if len(self._selected) <= _MOST_NAMED else self._selected[:0]
        self.draw_residuals(few)
        self.names.show_names(self.cloud, self.state, few, self.target_axis)

    def draw_residuals(self, positions: np.ndarray) -> None:
        """A segment from each of these points to its fitted value."""
        with self.sketch("residuals", 14) as sketch:
            if len(positions) and self.cloud.residual is not None:
                some = self.cloud.subset(positions)
                # Outcomes are drawn just beyond 0 and 1.
                actual = some.y.clip(0, 1) if self.target_axis.is_share else some.y
                feet = actual - self.cloud.residual[positions]
                sketch.segments((some.x, some.y), (some.x, feet), sketch.look.ink, 1.6)

    @property
    def target_axis(self) -> Axis:
        """The axis along which residuals lie."""
        return self.getAxis("left").axis

    def is_current(self) -> bool:
        """Whether row positions here match the document's, which a running fit can put in doubt."""
        return self.state.fitted_document.table.n_rows == self.state.document.table.n_rows

    def to_data(self, scene_position: QPointF) -> QPointF:
        return self.vb.mapSceneToView(scene_position)

    def row_at(self, scene_position: QPointF) -> int | None:
        """The table row of the point under the pointer."""
        if self.cloud.rows is None or not self.is_current():
            return None
        at, rect = self.to_data(scene_position), self.vb.viewRect()
        reach, (width, height) = self.state.look.px(_REACH_PIXELS), self.pixels
        reach_x, reach_y = reach * rect.width() / width, reach * rect.height() / height
        found = self.cloud.nearest(at.x(), at.y(), reach_x, reach_y)
        row = None if found is None else int(self.cloud.rows[found])
        return row if row is not None and row < self.state.document.table.n_rows else None

    def left_drag(self, event: Any) -> None:
        self.select_box(event, adding=bool(event.modifiers() & _ADDING))

    def select_box(self, event: Any, adding: bool) -> None:
        if event.isStart():
            self._selection_before = self.state.selection if adding else None
        start, end = self.to_data(event.buttonDownScenePos()), self.to_data(event.scenePos())
        (left, right), (low, high) = sorted((start.x(), end.x())), sorted((start.y(), end.y()))
        with self.sketch("selection box", 50) as box:
            if not event.isFinish():
                outline = ([left, right, right, left, left], [low, low, high, high, low])
                box.polygon(*outline, self.state.look.accent, 0.08)
                box.line(*outline, self.state.look.accent, 1, DASHED)
        if self.cloud.rows is not None and self.is_current():
            mask = self._mask(self._selection_before)
            rows, inside = self.cloud.rows, self.cloud.within((left, right), (low, high))
            mask.put(rows[inside], True, mode="clip")
            self.state.select(mask, (rows, inside) if self._selection_before is None else None)

    def _measure_axes(self, *_: object) -> None:
        room = self.getAxis("left").needed_room(), self.getAxis("bottom").needed_room()
        if room != self.room:
            self.room = room
            self.room_changed.emit()

    @property
    def pixels(self) -> tuple[float, float]:
        """The plot's size, which a crowded window can squeeze to nothing."""
        return max(self.vb.width(), 1), max(self.vb.height(), 1)

    def _mask(self, start: np.ndarray | None) -> np.ndarray:
        n_rows = self.state.document.table.n_rows
        return start.copy() if start is not None and len(start) == n_rows else np.zeros(n_rows, dtype=bool)

    def _on_drag(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton or event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self.slide(event.scenePos() - event.lastScenePos())
        elif self.tool is None or not self.tool.drag(self, event):
            self.left_drag(event)

    def _on_click(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton or (
            self.tool is not None and self.tool.click(self, event)
        ):
            return
        if event.double():
            self.reset_view()
        elif self.cloud.rows is not None:
            mask = self._mask(self.state.selection if event.modifiers() & _ADDING else None)
            if (row := self.row_at(event.scenePos())) is not None:
                mask[row] = not mask[row]
            self.state.select(mask)

    def _on_moved(self) -> None:
        if not self._moved_by_user:
            self._moved_by_user = True
            self._place_strays()

    def _place_strays(self) -> None:
        if len(self.given.strays):
            self.restyle()


def _zoom_limits(home: Range) -> list[float]:
    """The least and most that an axis may span, which keeps clear of rounding at either end."""
    low, high = home
    finest = max((high - low) * 1e-7, max(abs(low), abs(high)) * 1e-13)
    return [min(finest, high - low), (high - low) * 100]
