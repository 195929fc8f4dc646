"""The line under the plots: what is selected and what can be done with it, or how long work is going."""

from __future__ import annotations

import time

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QProgressBar, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, PAD
from linreg_gui.gui.state.worker import Worker
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    ElidedLabel,
    button,
    holder,
    keep_in_step,
    link,
    named,
    row,
    set_role,
)
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.row_names import row_name

# Work that ends sooner than this never shows a progress bar.
_PATIENCE_SECONDS = 0.3
_HINTS = {
    "fit": "Drag across points to select them, and see the fit without them.",
    "residuals": "Point at a dot to see its row. Drag to select.",
    "data": "Click or drag to select rows. Right-click a column for more.",
    "plane": "Drag to turn, scroll to zoom, Shift-drag to select, double-click to reset.",
}


class StatusStrip(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._watched: Worker | None = None
        self._has_points = True
        self.summary = ElidedLabel(role="small")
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
            self.show_excluded,
        )
        self._selection = holder(row(self.summary, STRETCH, *buttons))

        self.activity = ElidedLabel(role="muted")
        self.bar = named(QProgressBar(textVisible=False), "Progress")
        self.bar.setFixedWidth(120)
        self.cancel_button = button("Cancel", self._cancel)
        self._progress = holder(row(self.activity, self.bar, self.cancel_button))

        self.setLayout(
            row(self._selection, self._progress, gap=PAD, margin=(PAD, 0, GAP, 0), grow=self._selection)
        )
        self._progress.hide()
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self._watch_work)
        state.work_started.connect(lambda: self._timer.isActive() or self._timer.start())
        state.on_view(["tab", "activity"], self._refresh)
        keep_in_step(self._refresh, state.selection_changed, state.document_changed, state.look_changed)

    def hint_at_points(self, shown: bool) -> None:
        """Some of the Fit tab's pictures have no rows to select."""
        if shown != self._has_points:
            self._has_points = shown
            self._refresh()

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

    def _refresh(self) -> None:
        document, mask = self._state.document, self._state.selection
        excluded = [exclusion.rows for exclusion in document.spec.exclusions]
        selected = 0 if mask is None else int(np.count_nonzero(mask))
        restorable = 0 if mask is None else sum(int(np.count_nonzero(mask[rows])) for rows in excluded)
        if mask is None:
            view = self._state.view
            hint = (
                ""
                if view.activity or (view.tab == "fit" and not self._has_points)
                else _HINTS.get(view.tab, "")
            )
            text = f"{counted(sum(map(len, excluded)), 'row')} excluded." if excluded else hint
        elif selected == 1:
            text = f"{row_name(document.table, int(mask.argmax()))} selected"
        else:
            text = f"{selected:,} rows selected"
        self.summary.setText(text)
        set_role(self.summary, "small" if mask is None and not excluded else "")
        self.why.setVisible(
            selected == 1 and self._state.view.tab != "predict" and self._state.suspended_work is None
        )
        self.reason.setVisible(selected > restorable)
        self.exclude_button.setVisible(selected > restorable)
        added = mask is not None and document.added_rows and np.array_equal(document.among_added(mask), mask)
        self.delete_button.setVisible(bool(added))
        self.restore_button.setVisible(restorable > 0)
        self.clear_button.setVisible(selected > 0)
        self.show_excluded.setVisible(not selected and bool(excluded))
        self.setFixedHeight(self._state.look.px(32))

    def _watch_work(self) -> None:
        began = time.monotonic() - _PATIENCE_SECONDS
        slow = (
            worker
            for worker in self._state.workers
            if worker.task and worker.task.title and worker.task.started < began
        )
        self._watched = next(slow, None)
        self._progress.setVisible(self._watched is not None)
        if self._watched is not None and (task := self._watched.task) is not None:
            self.activity.setText(f"{task.title}…")
            self.bar.setValue(round(100 * task.share))
            self.cancel_button.setVisible(task.cancelled is not None)
        if self._state.is_idle:
            self._timer.stop()
