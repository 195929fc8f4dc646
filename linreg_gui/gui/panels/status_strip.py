"""The line under the plots: anything odd about the fit, or a hint. A selection or slow work covers it."""

from __future__ import annotations

import time

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QProgressBar, QStackedWidget, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, PAD, TIGHT
from linreg_gui.gui.state.worker import Worker
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    ElidedLabel,
    button,
    holder,
    keep_in_step,
    label,
    link,
    named,
    row,
    set_paragraph,
)
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.row_names import row_name
from linreg_gui.source import FileSource

# Work that ends sooner than this never shows a progress bar.
_PATIENCE_SECONDS = 0.3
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
        self._watched: Worker | None = None
        self._has_points = True
        self._said_above = ""
        self.notices, self.summary = label(role="small", wrap=True), ElidedLabel()
        self.reason = named(QLineEdit(placeholderText="Reason (optional)"), "Reason for excluding")
        self.reason.setMaximumWidth(150)
        self.reason.returnPressed.connect(self.exclude)
        self.exclude_button = button(
            "Exclude", self.exclude, tip="Leave these rows out of the fit (X). They stay in the data."
        )
        self.delete_button = button("Delete", self._delete)
        self.restore_button = button("Restore", self.restore)
        self.show_excluded = link("Select excluded", self._select_excluded)
        self.why = link(
            "Why?",
            lambda: state.set_view(tab="predict", question="why"),
            tip="See each feature's part in this row's prediction.",
        )
        self.clear_button = link("Clear", lambda: state.select(None))
        buttons = (
            self.why,
            self.reason,
            self.exclude_button,
            self.delete_button,
            self.restore_button,
            self.clear_button,
        )
        self._selection = holder(row(self.summary, STRETCH, *buttons))

        self.activity = ElidedLabel(role="muted")
        self.bar = named(QProgressBar(textVisible=False), "Progress")
        self.bar.setFixedWidth(120)
        self.cancel_button = button("Cancel", self._cancel)
        self._progress = holder(row(self.activity, self.bar, self.cancel_button))

        margin = (PAD, 0, GAP, TIGHT)
        self.addWidget(holder(row(self.notices, self.show_excluded, margin=margin, grow=self.notices)))
        self.addWidget(
            holder(row(self._selection, STRETCH, self._progress, margin=margin, grow=self._selection))
        )
        self._progress.hide()
        self.setMinimumHeight(_LEAST_HEIGHT)
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self._watch_work)
        state.work_started.connect(lambda: self._timer.isActive() or self._timer.start())
        state.on_view(["tab", "activity"], self._show_notices)
        keep_in_step(self._show_notices, state.result_changed, state.activity_changed, state.look_changed)
        keep_in_step(self._show_selection, state.selection_changed, state.document_changed)

    def hint_at_points(self, shown: bool) -> None:
        """Some of the Fit tab's pictures have no rows to select."""
        if shown != self._has_points:
            self._has_points = shown
            self._show_notices()

    def leave_unsaid(self, text: str) -> None:
        """What the banner says need not be said again beneath it."""
        self._said_above = text
        self._show_notices()

    def exclude(self) -> None:
        state = self._state
        if state.selection is not None:
            state.edit("Exclude rows", state.document.excluding(state.selection, self.reason.text().strip()))
            self.reason.clear()
            state.select(None)

    def restore(self) -> None:
        """Bring back the selected rows or, with none selected, every excluded row."""
        state = self._state
        mask = (
            np.ones(state.document.table.n_rows, dtype=bool) if state.selection is None else state.selection
        )
        state.edit("Restore rows", state.document.restoring(mask))
        state.select(None)

    def _delete(self) -> None:
        state = self._state
        if (mask := state.selection) is not None:
            state.select(None)
            left = state.document.without_added(mask)
            state.edit("Delete rows", left if left.table.n_rows else left.with_added_row())

    def _cancel(self) -> None:
        if self._watched is not None:
            self._watched.cancel()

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
        if view.activity or self._state.look.presenting or (view.tab == "fit" and not self._has_points):
            return ""
        return _HINTS.get(view.tab, "")

    def _show_notices(self) -> None:
        set_paragraph(self.notices, " ".join(self._news()) or self._hint())
        self.show_excluded.setVisible(bool(self._state.document.spec.exclusions))
        self._turn_page()

    def _show_selection(self) -> None:
        state, document, mask = self._state, self._state.document, self._state.selection
        self._selection.setVisible(mask is not None)
        self._turn_page()
        if mask is None:
            return
        selected = int(np.count_nonzero(mask))
        restorable = sum(int(np.count_nonzero(mask[each.rows])) for each in document.spec.exclusions)
        subject = row_name(document.table, int(mask.argmax())) if selected == 1 else counted(selected, "row")
        self.summary.setText(f"{subject} selected")
        self.why.setVisible(selected == 1 and state.suspended_work is None)
        self.reason.setVisible(selected > restorable)
        self.exclude_button.setVisible(selected > restorable)
        added = document.added_rows and np.array_equal(document.among_added(mask), mask)
        self.delete_button.setVisible(bool(added))
        self.restore_button.setVisible(restorable > 0)

    def _turn_page(self) -> None:
        state = self._state
        self.setCurrentIndex(int(state.selection is not None or self._watched is not None))
        # In front of a class the plot needs the room, and an activity has its own buttons for a selection.
        needed = self.notices.text() or (state.selection is not None and state.view.activity is None)
        self.setVisible(bool(needed) or not state.look.presenting)

    def _watch_work(self) -> None:
        began = time.monotonic() - _PATIENCE_SECONDS
        slow = (
            worker
            for worker in self._state.workers
            if worker.task and worker.task.title and worker.task.started < began
        )
        self._watched = next(slow, None)
        self._progress.setVisible(self._watched is not None)
        self._turn_page()
        if self._watched is not None and (task := self._watched.task) is not None:
            self.activity.setText(f"{task.title}…")
            self.bar.setValue(round(100 * task.share))
            self.cancel_button.setVisible(task.cancelled is not None)
        if self._state.is_idle:
            self._timer.stop()
