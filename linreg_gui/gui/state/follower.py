"""Keeping a widget in step with the latest result, but only while it can be seen."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import cycle
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from linreg_gui.document import Document
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.view_settings import ViewSettings

from .app_state import AppState
from .quick import is_quick

Scene = TypeVar("Scene")
# They differ, so that the followers seldom fall on the same frame.
_PACES_MS = cycle((90, 110, 130, 150))


@dataclass(frozen=True)
class Snapshot:
    """Everything a view may read while it prepares, frozen so that any thread can use it."""

    document: Document
    result: Result
    view: ViewSettings


class Follower(QObject, Generic[Scene]):
    """Calls `prepare` (off the GUI thread if the data is large, so it must not touch Qt) and then `draw`.

    `clear` is called when there is nothing to draw, with the reason if `prepare` refused or was cancelled.
    A change to any of `view_keys` prepares again. `slow` work always goes to the background, and work with a
    `title` shows its progress with a Cancel button. `low_priority` work gives way to all other work,
    and during a drag runs only as often as words can be read. No work starts while it is not `wanted`.
    """

    def __init__(
        self,
        widget: QWidget,
        state: AppState,
        prepare: Callable[[Snapshot, Progress], Scene],
        draw: Callable[[Scene], object],
        clear: Callable[[Refusal | None], None],
        *,
        view_keys: Collection[str] = (),
        wanted: Callable[[], bool] = lambda: True,
        slow: bool = False,
        title: str = "",
        low_priority: bool = False,
    ) -> None:
        super().__init__(widget)
        self.scene: Scene | None = None
        self._widget, self._state = widget, state
        self._prepare, self._draw, self._clear = prepare, draw, clear
        self._slow, self._title = slow, title
        self._wanted, self._low_priority = wanted, low_priority
        self._worker = state.new_worker()
        # Whether it has missed a change while it was hidden.
        self.stale = True
        state.filter_events(widget, self)
        state.document_replaced.connect(self._let_go)
        self._paced = QTimer(self, singleShot=True, interval=next(_PACES_MS))
        self._paced.timeout.connect(lambda: self._start(in_background=True))
        state.history.gesture_ended.connect(self._end_pacing)
        state.result_changed.connect(self._on_result_changed)
        state.on_view(view_keys, self.refresh)
        state.look_changed.connect(self.redraw)

    def refresh(self) -> None:
        self._start(in_background=self._slow)

    def _start(self, in_background: bool) -> None:
        state = self._state
        self._paced.stop()
        self._worker.abandon()
        self.stale = not self._widget.isVisible()
        if self.stale:
            return
        if state.result is None or not self._wanted():
            self._drop(None)
            return
        snapshot = Snapshot(state.fitted_document, state.result, state.view)
        self._worker.run(
            lambda progress: self._prepare(snapshot, progress),
            self._take,
            self._drop,
            quick=not in_background and is_quick(snapshot.document),
            title=self._title,
            low_priority=self._low_priority,
            cancelled=lambda: self._drop(Refusal("Cancelled.", code="cancelled")),
        )

    def redraw(self) -> None:
        """Draw the same scene again, after a change that needs no new numbers."""
        if not self._widget.isVisible():
            self.stale = True
        elif self.scene is not None:
            self._draw(self.scene)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and self.stale:
            self._catch_up()
        return False

    def _on_result_changed(self) -> None:
        state = self._state
        live = state.history.in_gesture and state.result is not None and is_quick(state.fitted_document)
        if not (self._low_priority and live and self.scene is not None):
            self.refresh()
        elif not self._paced.isActive():
            self._paced.start()

    def _end_pacing(self) -> None:
        if self._paced.isActive():
            self.refresh()

    def _catch_up(self) -> None:
        # Until the work is done, neither an old drawing nor the controls of a missing one may show.
        if self._slow or not is_quick(self._state.fitted_document):
            self._drop(None)
        self.refresh()

    def _let_go(self) -> None:
        """A hidden view would otherwise keep the last file in memory until it is next shown."""
        if self.scene is not None and not self._widget.isVisible():
            self._drop(None)

    def _take(self, scene: Scene) -> None:
        self.scene = scene
        self._draw(scene)

    def _drop(self, reason: Refusal | None) -> None:
        self.scene = None
        self._clear(reason)
