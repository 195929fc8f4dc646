"""What it takes to be one of the Fit tab's pictures."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtWidgets import QWidget

from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.state.look import GAP, PAD, TIGHT
from linreg_gui.gui.views.page import PlotPage
from linreg_gui.gui.widgets.basic import column, holder, row
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.present.tables.fit_tables import ResultTable
from linreg_gui.view_settings import ViewSettings

if TYPE_CHECKING:
    from linreg_gui.gui.widgets.result_view import ResultView

_ROWS_UNDER_A_PLOT = 5
_ANY_HEIGHT = (1 << 24) - 1


class PicturePage(PlotPage):
    """A canvas with a place for a table under it."""

    def __init__(self, state: AppState, canvas: Canvas, *controls: QWidget) -> None:
        super().__init__(state, canvas, *controls)
        # The canvas, and whatever an activity puts next to it.
        self.body.removeWidget(canvas)
        self.beside = row(canvas, gap=0, grow=canvas)
        self.body.insertLayout(1, self.beside, 1)
        self.table: ResultView | None = None
        self._table_layout = column(margin=(PAD, TIGHT, PAD, GAP))
        self._table_holder = holder(self._table_layout)
        self._table_holder.hide()
        self.body.insertWidget(2, self._table_holder)

    def show_table(self, table: ResultTable | None, alone: bool = False) -> None:
        """Under the plot or, if `alone`, in its place."""
        # In front of a class, the plot needs all the room.
        table = None if self.state.look.presenting and not alone else table
        if self.table is None and table is not None:
            from linreg_gui.gui.widgets.result_view import ResultView

            self.table = ResultView(self.state)
            self._table_layout.addWidget(self.table)
        if self.table is None or (table is None and self.table.table is None):
            return
        self.table.show_table(table)
        if alone:
            self.canvas.wipe()
            self.table.setMinimumHeight(0)
            self.table.setMaximumHeight(_ANY_HEIGHT)
        else:
            self.table.fit_height(_ROWS_UNDER_A_PLOT)
        self.canvas.setHidden(alone)
        self.body.setStretchFactor(self._table_holder, int(alone))
        self.body.setStretchFactor(self.beside, int(not alone))
        self._table_holder.setHidden(table is None)


class Drawing(NamedTuple):
    # This runs off the GUI thread, and what it returns goes to `draw`.
    prepare: Callable[[Snapshot, Progress], Any]
    draw: Callable[[PicturePage, Any], None]
    # Makes the controls that stand above the picture, when it is first shown.
    controls: Callable[[AppState], QWidget] | None = None


@dataclass(frozen=True)
class Picture:
    key: str
    title: str
    # The module here that has it among its DRAWINGS. None is loaded at launch.
    module: str
    applies: Callable[[Result, ViewSettings], bool]

    @property
    def drawing(self) -> Drawing:
        drawings: dict[str, Drawing] = import_module(f".{self.module}", __package__).DRAWINGS
        return drawings[self.key]
