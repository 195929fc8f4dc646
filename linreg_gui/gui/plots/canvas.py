"""The widget that plots live in: a legend over a grid of plots."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QGraphicsScene

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, PAD, TIGHT
from linreg_gui.gui.widgets.basic import keep_in_step
from linreg_gui.present.scenes.colouring import colouring

from .legend import Key, Legend, with_colouring
from .markers import MOST_MARKERS
from .paragraphs import Paragraph, Paragraphs
from .plot import Plot
from .steering import Steered

GESTURES = (
    "Drag to select points. Scroll to zoom. Right-drag, middle-drag or Alt-drag to pan. "
    "Double-click to reset. Keys: arrows pan, + and - zoom, Home resets."
)
# (row, column, columns spanned)
GridPlace = tuple[int, int, int]

# How long one frame may spend counting points. Anything left over continues in the next.
_FRAME_SECONDS = 0.016
_RESERVE_DELAY_MS = 5


def grid_cells(count: int) -> list[GridPlace]:
    """A near-square grid. The first plot widens to take up a single spare cell."""
    columns = math.ceil(math.sqrt(count))
    spare = int(count > 1 and -count % columns == 1)
    return [(0, 0, 1 + spare), *((*divmod(i + spare, columns), 1) for i in range(1, count))]


class Canvas(Steered):
    keys_shown = Signal()
    resized = Signal()

    def __init__(self, state: AppState, name: str, make_plot: Callable[[AppState], Plot] = Plot) -> None:
        super().__init__(state)
        # For paper, the pixels that a picture of many points has for each of the canvas's.
        self.sharpness: float | None = None
        # Plots are kept for reuse, since making one takes milliseconds.
        self._pool: list[Plot] = []
        self._make_plot = make_plot
        self._cells: list[GridPlace] = []
        self._selection_stale = False
        self.legend = Legend()
        self._keys: Sequence[Key] = ()
        # What a copy of the plot is called, if its axes do not say, and a line to go under that.
        self.title = self.subtitle = ""
        # The first and last rows are for a copy's words.
        self.ci.addItem(self.legend, 1, 0)
        self._grid = self.ci.addLayout(2, 0)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(TIGHT)
        self.ci.setContentsMargins(PAD, TIGHT, PAD + GAP, GAP)
        self.ci.setSpacing(GAP)
        self.setAccessibleName(name)
        self.setAccessibleDescription(GESTURES)
        self.setAcceptDrops(False)
        # Most items span the view and change with it, so an index of their places is only a cost.
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        # No item listens for hovering, and the search for one costs a millisecond a move.
        self.scene().sendHoverEvents = lambda *_, **__: None
        self.setMinimumSize(200, 120)
        self._next_frame = QTimer(self, singleShot=True, interval=1)
        self._next_frame.timeout.connect(self._draw_more)
        state.selection_changed.connect(self._on_selection_changed)
        state.view_changed.connect(self._on_view_changed)
        state.document_replaced.connect(self._forget_views)
        keep_in_step(self._dress, state.look_changed)

    def arrange(self, cells: Sequence[GridPlace], row_heights: Sequence[int] = ()) -> list[Plot]:
        """Show one plot in each cell, and return them. `row_heights` are relative."""
        if list(cells) != self._cells:
            for plot in self.plots:
                self._grid.layout.removeItem(plot)
                plot.wipe()
                plot.hide()
            while len(self._pool) < len(cells):
                self._add_plot()
            self._cells, self.plots = list(cells), self._pool[: len(cells)]
            for plot, (row, column, span) in zip(self.plots, cells, strict=True):
                self._grid.layout.addItem(plot, row, column, 1, span)
                plot.forget_view()
                plot.show()
            for row in range(self._grid.layout.rowCount()):
                self._grid.layout.setRowStretchFactor(row, row_heights[row] if row < len(row_heights) else 1)
            self.share_width()
            self._align()
        return self.plots

    def share_width(self, *widths: int) -> None:
        """Give the columns of plots these relative widths, until they are next arranged."""
        for column in range(self._grid.layout.columnCount()):
            self._grid.layout.setColumnStretchFactor(column, widths[column] if column < len(widths) else 1)

    def reserve(self, count: int) -> None:
        """Make plots ahead of need, one for each turn of the event loop, so that no frame makes many."""

        def make_one() -> None:
            if len(self._pool) < count:
                self._add_plot()
                self.reserve(count)

        QTimer.singleShot(_RESERVE_DELAY_MS, self, make_one)

    def _add_plot(self) -> None:
        self._pool.append(plot := self._make_plot(self.state))
        plot.room_changed.connect(self._align)
        # The scene deletes its plots. One outside it would outlive the canvas, and keep the fit in memory.
        plot.hide()
        self.scene().addItem(plot)

    def side_by_side(self, count: int) -> list[Plot]:
        return self.arrange([(0, i, 1) for i in range(count)])

    def single(self) -> Plot:
        return self.side_by_side(1)[0]

    def show_keys(self, keys: Sequence[Key]) -> None:
        """Call this after the plots are drawn."""
        self._keys = keys
        colours = colouring(self.state.result, self.state.view.colour_by) if self.shows_rows else None
        dense = any(len(plot.cloud) > MOST_MARKERS for plot in self.plots)
        self.legend.show_keys(with_colouring(keys, colours) if colours else keys, self.state.look, dense)
        self.keys_shown.emit()

    @property
    def shows_rows(self) -> bool:
        return any(plot.cloud.rows is not None for plot in self.plots)

    def add_paragraphs(self, above: Sequence[Paragraph], below: Sequence[Paragraph]) -> None:
        """Grow to hold some text, for a copy that has to stand alone."""
        for paragraphs, row in ((above, 0), (below, 3)):
            if (text := Paragraphs(paragraphs, self.state.look, self._grid.width())).lines:
                self.ci.addItem(text, row, 0)
                self.setFixedHeight(self.height() + int(text.minimumHeight()) + GAP)

    def wipe(self, *_: object) -> None:
        self.arrange([])
        self.show_keys([])

    def finish_drawing(self, seconds: float = math.inf, repaint: bool = True) -> bool:
        """Bring every plot up to date, for up to `seconds`. Return whether all are complete."""
        deadline = time.perf_counter() + seconds
        self.scene().prepareForPaint()
        return all(
            layer.advance(deadline, repaint, self.sharpness) for plot in self.plots for layer in plot.layers
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        # Painting many plots fills a frame by itself, so their points are counted between frames.
        busy = len(self.plots) > 2 or self._next_frame.isActive()
        if not self.finish_drawing(0 if busy else _FRAME_SECONDS, False):
            self._next_frame.start()
        super().paintEvent(event)

    def resizeEvent(self, event: QEvent | None) -> None:
        super().resizeEvent(event)
        self.resized.emit()

    def showEvent(self, event: QEvent) -> None:
        super().showEvent(event)
        if self._selection_stale:
            self._on_selection_changed()

    def _draw_more(self) -> None:
        if not self.finish_drawing(_FRAME_SECONDS):
            self._next_frame.start()

    def _dress(self) -> None:
        self.setBackground(self.state.look.paper)

    def _forget_views(self) -> None:
        for plot in self._pool:
            plot.forget_view()

    def _on_selection_changed(self) -> None:
        self._selection_stale = not self.isVisible()
        if self.isVisible():
            for plot in self.plots:
                plot.show_selection()

    def _on_view_changed(self, keys: set[str]) -> None:
        if keys & {"colour_by", "label_by"} and self.shows_rows:
            for plot in self.plots:
                plot.restyle()
            self.show_keys(self._keys)

    def _align(self) -> None:
        """Give the axes in each column of the grid one width, and in each row one height, to line them up."""
        placed = list(zip(self.plots, self._cells, strict=True))
        for plot, (row, column, _) in placed:
            plot.getAxis("left").set_room(max(other.room[0] for other, at in placed if at[1] == column))
            plot.getAxis("bottom").set_room(max(other.room[1] for other, at in placed if at[0] == row))
