"""How far slow work has come, and the way to cancel it."""

from __future__ import annotations

import time

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.worker import Worker
from linreg_gui.gui.widgets.basic import (
    ElidedLabel,
    button,
    named,
    row,
)

# Work that ends sooner than this never shows a progress bar.
_PATIENCE_SECONDS = 0.3
_LOOK_EVERY_MS = 80


class ProgressBar(QWidget):
    """It hides while no work is slow."""

    # It may have come or gone.
    changed = Signal()

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.watched: Worker | None = None
        self._title = ElidedLabel(role="muted")
        self.bar = named(QProgressBar(textVisible=False), "Progress")
        self.bar.setFixedWidth(120)
        self.cancel_button = button("Cancel", self._cancel)
        self.setLayout(row(self._title, self.bar, self.cancel_button))
        self.hide()
        self._timer = QTimer(self, interval=_LOOK_EVERY_MS)
        self._timer.timeout.connect(self._look_at_work)
        state.work_started.connect(self._start_looking)

    def _start_looking(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _cancel(self) -> None:
        if self.watched is not None:
            self.watched.cancel()

    def _look_at_work(self) -> None:
        began = time.monotonic() - _PATIENCE_SECONDS
        slow = (
            worker
            for worker in self._state.workers
            if worker.task and worker.task.title and worker.task.started < began
        )
        self.watched = next(slow, None)
        self.setVisible(self.watched is not None)
        self.changed.emit()
        if self.watched is not None and (task := self.watched.task) is not None:
            self._title.setText(f"{task.title}…")
            self.bar.setValue(round(100 * task.share))
            self.cancel_button.setVisible(task.cancelled is not None)
        if self._state.is_idle:
            self._timer.stop()
