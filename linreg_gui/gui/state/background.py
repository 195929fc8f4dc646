"""The work that a window has under way, and what it tells the user of how that went."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.source import Ambiguity, Choice

from .worker import Worker

T = TypeVar("T")
# A button's text and what it does.
Offer = tuple[str, Callable[[], object]]


@dataclass(frozen=True)
class Message:
    text: str
    offers: tuple[Offer, ...] = ()
    trouble: bool = True


def ways_to_read(refusal: Refusal, choose: Callable[[Choice], object]) -> tuple[Offer, ...]:
    """A button for each reading, if a file was refused for having several."""
    choices = refusal.choices if isinstance(refusal, Ambiguity) else ()
    return tuple((choice.label, partial(choose, choice)) for choice in choices)


class Background(QObject):
    work_started = Signal()
    # Carries a Message, or None to take it down.
    message_posted = Signal(object)
    # The work has stopped for good, and the widgets are about to be destroyed.
    _stopped = Signal()

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self.workers: list[Worker] = []
        self._writing: list[Worker] = []
        self._saving: list[Worker] = []
        self.loading = self.new_worker()
        # For whichever dialog blocks the window, to show what its choices would do.
        self.previewing = self.new_worker()

    def new_worker(self, *, writes: bool = False) -> Worker:
        """A worker that `writes` files for the user is let finish before the window closes."""
        worker = Worker(self)
        worker.started.connect(self.work_started)
        self.workers.append(worker)
        if writes:
            self._writing.append(worker)
        return worker

    def load(
        self,
        title: str,
        read: Callable[[Progress], T],
        done: Callable[[T], object],
        refused: Callable[[Refusal], None] | None = None,
    ) -> None:
        """With progress and a Cancel button. It takes the place of any load that is under way."""
        self.loading.run(read, done, refused or self.report, title=title, cancelled=lambda: None)

    def save_files(self, what: str, write: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        """Each save has a worker to itself, so that no other work cuts it short."""
        if all(worker.task for worker in self._saving):
            self._saving.append(self.new_worker(writes=True))
        free = next(worker for worker in self._saving if worker.task is None)
        free.run(write, done, self.report, title=f"Saving {what}", cancelled=lambda: None)

    @property
    def is_idle(self) -> bool:
        return all(worker.task is None for worker in self.workers)

    def finish_writing(self) -> None:
        for worker in self._writing:
            worker.wait()

    def stop_work(self) -> None:
        for worker in self.workers:
            worker.abandon()
        for worker in self.workers:
            worker.join()
        self._stopped.emit()

    def filter_events(self, watched: QObject, watcher: QObject) -> None:
        """Until the work stops. PySide would wrap a half-destroyed widget afresh, just to pass it in."""
        watched.installEventFilter(watcher)
        self._stopped.connect(lambda: watched.removeEventFilter(watcher))

    def tell(self, text: str, *offers: Offer, trouble: bool = False) -> None:
        """Show a line above the plots."""
        self.message_posted.emit(Message(text, offers, trouble))

    def report(self, refusal: Refusal, *offers: Offer) -> None:
        self.tell(str(refusal), *offers, trouble=True)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """A Refusal ends the block, and is shown."""
        try:
            yield
        except Refusal as refusal:
            self.report(refusal)
