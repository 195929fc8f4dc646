"""One 2D plot: its points, their selection, and the mouse gestures that every plot shares."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.present.formatting.axes import Axis, Range
from linreg_gui.present.scenes.cloud import NO_POINTS, SELECTED, Cloud
from linreg_gui.present.scenes.colouring import colouring

from .frame import Frame
from .point_layer import PointLayer
from .point_names import PointNames
from .sketch import DASHED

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


class Plot(Frame):
    """Draw with `set_up`, and then on the `under` and `over` sketches."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state, _Gestures(self._on_drag, self._on_click))
        self.tool: Tool | None = None
        # The points as they are drawn, and as they were given.
        self.cloud = self.given = NO_POINTS
        self.layers: list[PointLayer] = []
        self._crowd = 0
        self._selected = np.empty(0, dtype=np.intp)
        self._selection_before: np.ndarray | None = None
        self.points = self.new_layer(0)
        self.highlight = self.new_layer(15, SELECTED)
        self.summaries: PointLayer | None = None
        self.names = PointNames()
        self.vb.addItem(self.names, ignoreBounds=True)
        self.names.setZValue(28)

    def new_layer(self, z: float, style: int = 0) -> PointLayer:
        layer = PointLayer(style)
        self.vb.addItem(layer, ignoreBounds=True)
        layer.setZValue(z)
        self.layers.append(layer)
        return layer

    def wipe(self) -> None:
        super().wipe()
        self.tool = None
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
        x_ticks: bool = True,
        y_ticks: bool = True,
    ) -> None:
        """The axes, the frame and the points at once. Markers shrink as among `crowding` times as many."""
        self.set_axes(x, y, compact=compact, x_ticks=x_ticks, y_ticks=y_ticks)
        self.frame(x_range, y_range)
        self.set_points(cloud, crowding * len(cloud))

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
            mask = self.state.mask_from(self._selection_before)
            rows, inside = self.cloud.rows, self.cloud.within((left, right), (low, high))
            mask.put(rows[inside], True, mode="clip")
            self.state.select(mask, (rows, inside) if self._selection_before is None else None)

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
            mask = self.state.mask_from(self.state.selection if event.modifiers() & _ADDING else None)
            if (row := self.row_at(event.scenePos())) is not None:
                mask[row] = not mask[row]
            self.state.select(mask)

    def view_moved(self) -> None:
        if len(self.given.strays):
            self.restyle()
