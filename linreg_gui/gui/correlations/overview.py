"""A window beside the main one, with the grid of correlations and a plot of the chosen pair."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower
from linreg_gui.gui.state.look import PAD
from linreg_gui.gui.views.page import PlotPage
from linreg_gui.gui.widgets.basic import ElidedLabel, column, holder, label, row
from linreg_gui.gui.widgets.dialog import Dialog
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.formatting.numbers import fixed
from linreg_gui.present.scenes.correlations import Correlations, Pair, correlations, pair
from linreg_gui.present.scenes.ties import TIES_NOTE

from .grid import CorrelationGrid


class CorrelationOverview(Dialog):
    """The plotted pair is the view setting "pair", as [y, x]."""

    def __init__(self, parent: QWidget, state: AppState) -> None:
        super().__init__(parent, "Correlations")
        self._state = state
        self.grid, self.note = CorrelationGrid(state), label(role="small", wrap=True)
        self.grid.currentCellChanged.connect(self._choose)
        self.figure = ElidedLabel(role="strong")
        self.page = PlotPage(state, Canvas(state, "The chosen pair of columns"), self.figure)
        layout = row(column(self.grid, self.note, margin=PAD), holder(column(self.page), "paper"), gap=0)
        layout.setStretch(0, 6)
        layout.setStretch(1, 5)
        self.setLayout(layout)
        self.resize_on_screen(1020, 610)
        Follower(
            self,
            state,
            lambda snapshot, progress: correlations(snapshot.result, progress),
            self._draw_grid,
            lambda _: self._draw_grid(Correlations((), np.empty((0, 0)), "")),
            # The model may be small however many columns the table has.
            slow=True,
        )
        self._pair = Follower(
            self,
            state,
            lambda seen, _: pair(seen.result, seen.view.pair),
            self._draw_pair,
            self._clear_pair,
            view_keys=("pair",),
        )

    def _draw_grid(self, found: Correlations) -> None:
        with QSignalBlocker(self.grid):
            self.grid.show_correlations(found)
        self.note.setText(f"Click a cell to plot that pair. {found.note}" if len(found.names) > 1 else "")
        self._mark_pair()

    def _draw_pair(self, found: Pair) -> None:
        plot = self.page.canvas.single()
        plot.set_up(found.x_axis, found.y_axis, found.x_range, found.y_range, found.cloud)
        self.figure.setText(f"r = {fixed(found.r, 2)} on {len(found.cloud):,} rows")
        caption = "r measures straight-line association only, and says nothing of cause."
        self.page.set_caption(f"{caption} {TIES_NOTE}" if found.cloud.spread else caption)
        self.page.control_bar.show()
        self.page.canvas.show_keys([])
        self._mark_pair()

    def _clear_pair(self, reason: Refusal | None) -> None:
        self.page.canvas.wipe()
        self.page.control_bar.hide()
        self.page.set_caption(str(reason or self._state.refusal or ""))

    def _mark_pair(self) -> None:
        found, names = self._pair.scene, self.grid.names
        if found is not None and {found.y_axis.label, found.x_axis.label} <= {*names}:
            with QSignalBlocker(self.grid):
                self.grid.setCurrentCell(names.index(found.y_axis.label), names.index(found.x_axis.label))

    def _choose(self, i: int, j: int) -> None:
        if i != j and min(i, j) >= 0:
            self._state.set_view(pair=(self.grid.names[i], self.grid.names[j]))
