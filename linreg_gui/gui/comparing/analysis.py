"""What the Compare view's pages have in common."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QLayout, QWidget

from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower, Snapshot
from linreg_gui.gui.state.look import GAP, PAD, TIGHT
from linreg_gui.gui.widgets.basic import STRETCH, column, holder, label, link, row
from linreg_gui.gui.widgets.cell_table import CellTable
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal

Scene = TypeVar("Scene")


class AnalysisPage(QWidget):
    """Shows its body once the work is done, and otherwise why there is nothing to show."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self.reason = label(role="muted", wrap=True)
        self._again = link("Try again", lambda: self.follower.refresh())

    def follow(
        self,
        body: QLayout,
        prepare: Callable[[Snapshot, Progress], Scene],
        draw: Callable[[Scene], None],
        title: str,
        above: QLayout | None = None,
    ) -> None:
        """`above` stays in view whatever becomes of the work."""

        def drawn(scene: Scene) -> None:
            self._trouble.hide()
            self.body.show()
            draw(scene)

        self._title, self.body = title, holder(body)
        self._trouble = holder(column(self.reason, row(self._again, STRETCH), STRETCH))
        layout = column(*([above] if above else []), self.body, self._trouble, margin=(PAD, GAP, PAD, 0))
        layout.setStretchFactor(self.body, 1)
        layout.setStretchFactor(self._trouble, 1)
        self.setLayout(layout)
        self.follower: Follower = Follower(
            self, self.state, prepare, drawn, self.show_trouble, slow=True, title=title
        )
        self.state.document_replaced.connect(self._let_go)
        self.show_trouble(None)

    def _let_go(self) -> None:
        """Its cells and points would keep the last file in memory."""
        for table in self.findChildren(CellTable):
            table.wipe()
        for canvas in self.findChildren(Canvas):
            canvas.wipe()

    def show_trouble(self, refusal: Refusal | None) -> None:
        waiting = "" if self.state.result is None else f"{self._title}…"
        self.reason.setText(waiting if refusal is None else str(refusal))
        self._again.setVisible(refusal is not None and refusal.code == "cancelled")
        self.body.hide()
        self._trouble.show()


class PlottedPage(AnalysisPage):
    """An analysis with a plot, and a table of its coefficients."""

    def __init__(self, state: AppState, plot_name: str, table_name: str) -> None:
        super().__init__(state)
        self.canvas, self.table = Canvas(state, plot_name), CellTable(state, table_name)
        self.canvas.ci.setContentsMargins(0, 0, TIGHT, 0)
