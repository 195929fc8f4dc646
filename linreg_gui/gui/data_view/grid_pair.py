"""The table's grid, with the model's columns level beside it, or the plot while a table is being typed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollBar, QWidget

from linreg_gui.gui.data_grid.grid import Rows
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import PAD
from linreg_gui.gui.widgets.basic import row
from linreg_gui.present.scenes.data_table import ModelColumns, ShownColumn

from .growing_plot import GrowingPlot
from .picking_grid import PickingGrid
from .typing_grid import TypingGrid

Bar = Qt.ScrollBarPolicy
_ANY_WIDTH = 100_000
# Among more columns the target may be out of sight, so it is repeated beside its fitted values.
_MOST_IN_SIGHT = 5


class GridPair(QWidget):
    def __init__(self, state: AppState, grid: TypingGrid) -> None:
        super().__init__()
        self._state = state
        self.grid, self.beside = grid, PickingGrid(state, "Fitted values and residuals")
        self.beside.verticalHeader().hide()
        self.plot: GrowingPlot | None = None
        for view, other in ((self.grid, self.beside), (self.beside, self.grid)):
            view.horizontalScrollBar().rangeChanged.connect(self._match_scroll_bars)
            bars = view.verticalScrollBar(), other.verticalScrollBar()
            bars[0].valueChanged.connect(partial(_lead, *bars))
        self.beside.verticalScrollBar().rangeChanged.connect(self._catch_up)
        self.grid.header.sectionResized.connect(self.share_width)
        self._layout = row(self.grid, self.beside, gap=0)
        self.setLayout(self._layout)
        # The fixed width of the model's columns must not widen the window.
        self.setMinimumWidth(1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.share_width()

    def draw(self, columns: Sequence[ShownColumn], modelled: ModelColumns, rows: Rows) -> None:
        """The current cell stays with its row, wherever that now stands."""
        grid, top = self.grid, self.grid.verticalScrollBar().value()
        line, place, before = grid.currentIndex().row(), grid.currentIndex().column(), grid.cells.rows
        known = [shown.column.name for shown in grid.cells.columns]
        grid.show_rows(columns, rows)
        is_wide = len(columns) > _MOST_IN_SIGHT
        self.beside.show_rows(modelled.every if is_wide else modelled.shown, rows)
        if line >= 0 and before.at(line) < grid.cells.rowCount() and place < len(columns):
            if before.order is not rows.order and before.at(line) < rows.table.n_rows:
                line = rows.line_of(before.at(line))
            if grid.currentIndex().row() != line:
                grid.setCurrentIndex(grid.cells.index(line, place))
        if known and list(rows.table.names[:-1]) == known:
            # A new column would otherwise be out of sight.
            grid.scrollTo(grid.cells.index(0, len(known)))
        grid.verticalScrollBar().setValue(top)
        self._catch_up()
        self.share_width()

    def share_width(self) -> None:
        grid, beside, typed = self.grid, self.beside, self._state.document.is_typed
        if typed and self.plot is None:
            self.plot = GrowingPlot(self._state)
            self._layout.addWidget(self.plot, 1)
        if self.plot is not None:
            self.plot.setVisible(typed)
        needed = grid.header.length() + grid.verticalHeader().width() + PAD
        grid.setMaximumWidth(min(needed, self.width() // 2) if typed else _ANY_WIDTH)
        shown = bool(beside.cells.columns) and not typed
        beside.setVisible(shown)
        grid.setVerticalScrollBarPolicy(Bar.ScrollBarAlwaysOff if shown else Bar.ScrollBarAsNeeded)
        # The model's columns take the room that a narrow table leaves, so that no gap parts the two.
        spare = self.width() - needed + PAD - 2 * grid.frameWidth()
        beside.setFixedWidth(max(min(beside.header.length() + PAD, self.width() * 3 // 5), spare))

    def _catch_up(self) -> None:
        self.beside.verticalScrollBar().setValue(self.grid.verticalScrollBar().value())

    def _match_scroll_bars(self) -> None:
        """Both grids have a bar or neither has, so that their rows stay level."""
        bars = {view: view.horizontalScrollBar() for view in (self.grid, self.beside)}
        needed = any(bar.maximum() for bar in bars.values())
        for view, bar in bars.items():
            view.setHorizontalScrollBarPolicy(Bar.ScrollBarAlwaysOn if needed else Bar.ScrollBarAlwaysOff)
            bar.setEnabled(bar.maximum() > 0)


def _lead(leader: QScrollBar, follower: QScrollBar, value: int) -> None:
    """One grid is resized before the other, and must not be pulled back to where the other ends."""
    if value != min(follower.value(), leader.maximum()):
        follower.setValue(value)
