"""Work off the GUI thread, where only the newest request counts."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal

from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Cancelled, Refusal

T = TypeVar("T")

# These threads last as long as the app. On Windows, polars' allocator crashes once the thread that first
# imported it has ended. There are more than there can be busy lanes, and each is made only when needed.
_THREADS = ThreadPoolExecutor(64, "lane")


_FRAME_ROOM_SECONDS = 0.04
_SECONDS_BETWEEN_RESTS = 0.004


class _RightOfWay:
    """Every job gives way to a busy window. A patient one also waits for other jobs and their drawing."""

    def __init__(self) -> None:
        # Those on a thread, oldest first.
        self.jobs: list[Task] = []
        self._drawing_until = self._busy_until = 0.0

    @contextmanager
    def window_first(self) -> Iterator[None]:
        """Each call into Qt lets a job take the interpreter, which makes the window's work twice as slow."""
        # The limit is for a dialog that opens inside.
        self._busy_until = time.monotonic() + _FRAME_ROOM_SECONDS
        try:
            yield
        finally:
            self._busy_until = 0.0

    def claim_for_drawing(self) -> None:
        self._drawing_until = time.monotonic() + _FRAME_ROOM_SECONDS

    def holds_up(self, task: Task) -> bool:
        now = time.monotonic()
        if task.patient:
            # Patient jobs take turns, since two at once would pass the interpreter between them.
            first = min(
                (job for job in self.jobs[:] if job.wanted), key=lambda job: job.patient, default=task
            )
            if now < self._drawing_until or first is not task:
                return True
        return now < self._busy_until and threading.current_thread() is not threading.main_thread()


RIGHT_OF_WAY = _RightOfWay()


@dataclass(eq=False)
class Task:
    job: Callable[[Progress], Any]
    done: Callable[[Any], object]
    refused: Callable[[Refusal], None]
    title: str
    cancelled: Callable[[], None] | None
    patient: bool
    share: float = 0.0
    wanted: bool = True
    started: float = field(default_factory=time.monotonic)
    _rest_due: float = 0.0

    def report(self, share: float) -> None:
        if self.patient and time.monotonic() > self._rest_due:
            # A run of small numpy calls never lets go of the interpreter for long enough to wake the window.
            time.sleep(0.0005)
            self._rest_due = time.monotonic() + _SECONDS_BETWEEN_RESTS
        while self.wanted and RIGHT_OF_WAY.holds_up(self):
            time.sleep(0.003)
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
        finally:
            if self in RIGHT_OF_WAY.jobs:
                if not self.patient:
                    RIGHT_OF_WAY.claim_for_drawing()
                RIGHT_OF_WAY.jobs.remove(self)


class Lane(QObject):
    """Runs one job at a time. A newer job supersedes the one before, whose answer is never delivered."""

    started = Signal()
    _finished = Signal(object, object)

    def __init__(self, parent: QObject, inline: bool = False) -> None:
        super().__init__(parent)
        # The job whose answer is awaited, if any.
        self.task: Task | None = None
        self._inline = inline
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
        patient: bool = False,
    ) -> None:
        """Call `done` or `refused` on the GUI thread when `job` ends.

        A `quick` job runs at once, since a hop between threads would cost it a frame. A job with a `title`
        shows its progress if it takes long, with a Cancel button if `cancelled` is given. A `patient` job
        pauses while any other runs, so that what the user is waiting for comes first.
        """
        self.abandon()
        at_once = quick or self._inline
        task = self.task = Task(job, done, refused, title, cancelled, patient and not at_once)
        if at_once:
            self._deliver(task, task.outcome())
            return
        self.started.emit()
        if self._running is None:
            self._start(task)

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
        RIGHT_OF_WAY.jobs.append(task)
        self._running = _THREADS.submit(lambda: self._finished.emit(task, task.outcome()))

    def _on_finished(self, task: Task, outcome: Any) -> None:
        self.join()
        self._running = None
        if task is self.task:
            with RIGHT_OF_WAY.window_first():
                self._deliver(task, outcome)
        elif self.task is not None:
            self._start(self.task)

    def _deliver(self, task: Task, outcome: Any) -> None:
        self.task = None
        if isinstance(outcome, Refusal):
            task.refused(outcome)
        elif isinstance(outcome, Exception):
            raise outcome
        else:
            task.done(outcome)
