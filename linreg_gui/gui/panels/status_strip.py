"""The line under the plots: anything odd about the fit, or a hint. A selection or slow work covers it."""

from __future__ import annotations

from PySide6.QtWidgets import QStackedWidget, QWidget

from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, PAD, TIGHT
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    holder,
    keep_in_step,
    label,
    link,
    row,
    set_paragraph,
)
from linreg_gui.source import FileSource

from .progress_bar import ProgressBar
from .selection_bar import SelectionBar

# In pixels: enough for the buttons of a selection.
_LEAST_HEIGHT = 32
_HINTS = {
    "fit": "Drag across points to select them, and see the fit without them.",
    "residuals": "Point at a dot to see its row. Drag to select.",
    "plane": "Drag to turn, scroll to zoom, Shift-drag to select, double-click to reset.",
}


class StatusStrip(QStackedWidget):
    """It has the height of its taller page, so that a plot holds still when a drag starts to select."""

    def __init__(self, state: AppState, parent: QWidget) -> None:
        super().__init__(parent)
        self._state = state
        self._has_points: dict[str, bool] = {}
        self._said_above = ""
        self.notices = label(role="small", wrap=True)
        self.show_excluded = link("Select excluded", self._select_excluded)
        self.selection, self.progress = SelectionBar(state, self), ProgressBar(state)
        margin = (PAD, 0, GAP, TIGHT)
        self.addWidget(holder(row(self.notices, self.show_excluded, margin=margin, grow=self.notices)))
        self.addWidget(
            holder(row(self.selection, STRETCH, self.progress, margin=margin, grow=self.selection))
        )
        self.setMinimumHeight(_LEAST_HEIGHT)
        self.progress.changed.connect(self._turn_page)
        state.selection_changed.connect(self._turn_page)
        state.on_view(["tab", "activity"], self._show_notices)
        keep_in_step(self._show_notices, state.result_changed, state.activity_changed, state.look_changed)

    def hint_at_points(self, tab: str, canvas: Canvas) -> None:
        """Means and bins are no rows to drag across, and the 3D tab may have no plane."""
        if canvas.shows_rows != self._has_points.get(tab):
            self._has_points[tab] = canvas.shows_rows
            self._show_notices()

    def leave_unsaid(self, text: str) -> None:
        """What the banner says need not be said again beneath it."""
        self._said_above = text
        self._show_notices()

    def _select_excluded(self) -> None:
        document = self._state.document
        self._state.select(document.spec.excluded(document.table.n_rows))

    def _news(self) -> list[str]:
        """Rows that are left out or look wrong, and the fit's other notices."""
        result, activity, source = self._state.result, self._state.activity, self._state.document.source
        if result is None or (activity is not None and (activity.hides_notices() or activity.invitation())):
            return []
        notes = source.notes if isinstance(source, FileSource) else ()
        suspect_rows = [note.message for note in notes if note.doubtful and note.rows and not note.column]
        news = suspect_rows + [notice.message for notice in result.notices]
        return [text for text in news if text != self._said_above]

    def _hint(self) -> str:
        view = self._state.view
        if view.activity or self._state.look.presenting or not self._has_points.get(view.tab, True):
            return ""
        return _HINTS.get(view.tab, "")

    def _show_notices(self) -> None:
        set_paragraph(self.notices, " ".join(self._news()) or self._hint())
        self.show_excluded.setVisible(bool(self._state.document.spec.exclusions))
        self._turn_page()

    def _turn_page(self) -> None:
        state = self._state
        self.setCurrentIndex(int(state.selection is not None or self.progress.watched is not None))
        # In front of a class the plot needs the room, and an activity has its own buttons for a selection.
        needed = self.notices.text() or (state.selection is not None and state.view.activity is None)
        self.setVisible(bool(needed) or not state.look.presenting)
