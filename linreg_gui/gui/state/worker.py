"""Work off the GUI thread, where only the newest request counts."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal

from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Cancelled, Refusal

T = TypeVar("T")

# These threads last as long as the app. On Windows, polars' allocator crashes once the thread that first
# imported it has ended. There are more than can be busy at once, and each is made only when needed.
_THREADS = ThreadPoolExecutor(64, "worker")
# Low-priority jobs take turns, since two at once would only pass the interpreter between them.
_LOW_PRIORITY_THREAD = ThreadPoolExecutor(1, "worker-low-priority")
_urgent_jobs: set[Future[None]] = set()
# Not for ever: an export can take minutes, and may itself be waiting for a low-priority job.
_LONGEST_WAIT_SECONDS = 1.0


@dataclass(eq=False)
class Task:
    job: Callable[[Progress], Any]
    done: Callable[[Any], object]
    refused: Callable[[Refusal], None]
    title: str
    cancelled: Callable[[], None] | None
    low_priority: bool
    share: float = 0.0
    wanted: bool = True
    started: float = field(default_factory=time.monotonic)

    def report(self, share: float) -> None:
        if self.low_priority and self.wanted and _urgent_jobs:
            wait(_urgent_jobs.copy(), max(self.started + _LONGEST_WAIT_SECONDS - time.monotonic(), 0))
        if not self.wanted:
            raise Cancelled
        self.share = share

    def outcome(self) -> Any:
        try:
            self.report(0.0)
            return self.job(self.report)
        except MemoryError:
            return Refusal("There is not enough memory for that. Try fewer rows or features.")
        except Exception as error:
            return error


class Worker(QObject):
    """Runs one job at a time. A newer job supersedes the one before, whose answer is never delivered."""

    started = Signal()
    # After a job was answered, refused or cancelled.
    ended = Signal()
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # The job whose answer is awaited, if any.
        self.task: Task | None = None
        self._running: Future[None] | None = None
        self._finished.connect(self._on_finished, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        job: Callable[[Progress], T],
        done: Callable[[T], object],
        refused: Callable[[Refusal], None],
        *,
        quick: bool = False,
        title: str = "",
        cancelled: Callable[[], None] | None = None,
        low_priority: bool = False,
    ) -> None:
        """Call `done` or `refused` on the GUI thread when `job` ends.

        A `quick` job runs at once, since a hop between threads would cost it a frame. A job with a `title`
        shows its progress if it takes long, with a Cancel button if `cancelled` is given. A `low_priority`
        job gives others a head start, so that what the user is waiting for comes first.
        """
        self.abandon()
        task = self.task = Task(job, done, refused, title, cancelled, low_priority and not quick)
        if quick:
            self._deliver(task, task.outcome())
            return
        self.started.emit()
        if self._running is None:
            self._start(task)

    @property
    def is_running(self) -> bool:
        """Whether a job is on a thread, even one that was abandoned."""
        return self._running is not None and not self._running.done()

    def abandon(self) -> None:
        if self.task is not None:
            self.task.wanted = False
        self.task = None

    def cancel(self) -> None:
        """Abandon the job at the user's wish."""
        task = self.task
        self.abandon()
        if task is not None and task.cancelled is not None:
            task.cancelled()
        self.ended.emit()

    def wait(self) -> None:
        """Wait for the job's answer, with the window still drawing but taking no input."""
        if self.task is not None:
            loop = QEventLoop()
            timer = QTimer(loop, interval=10)
            timer.timeout.connect(lambda: self.task is None and loop.quit())
            timer.start()
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)

    def join(self) -> None:
        if self._running is not None:
            self._running.result()

    def _start(self, task: Task) -> None:
        threads = _LOW_PRIORITY_THREAD if task.low_priority else _THREADS
        self._running = threads.submit(lambda: self._finished.emit(task, task.outcome()))
        if not task.low_priority:
            _urgent_jobs.add(self._running)
            self._running.add_done_callback(_urgent_jobs.discard)

    def _on_finished(self, task: Task, outcome: Any) -> None:
        self.join()
        self._running = None
        if task is self.task:
            self._deliver(task, outcome)
        elif self.task is not None:
            self._start(self.task)

    def _deliver(self, task: Task, outcome: Any) -> None:
        self.task = None
        try:
            if isinstance(outcome, Refusal):
                task.refused(outcome)
            elif isinstance(outcome, Exception):
                raise outcome
            else:
                task.done(outcome)
        finally:
            self.ended.emit()
