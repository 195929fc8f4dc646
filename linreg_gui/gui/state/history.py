"""Undo and redo: each step is the Document before and the Document after."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from linreg_gui.document import Document

MOST_STEPS = 500
# What old steps may hold on to, beyond the data now open.
MOST_BYTES = 1 << 30


class _Step(QUndoCommand):
    def __init__(self, label: str, before: Document, after: Document) -> None:
        super().__init__(label)
        self.documents = [before, after]
        self.show: Callable[[Document], None] = lambda _: None

    def undo(self) -> None:
        self.show(self.documents[0])

    def redo(self) -> None:
        self.show(self.documents[1])


@dataclass(frozen=True)
class Past:
    """What a History held: each step's label and documents, and how many were done."""

    steps: tuple[tuple[str, Document, Document], ...]
    index: int


NO_PAST = Past((), 0)


class History(QUndoStack):
    gesture_ended = Signal()

    def __init__(self, parent: QObject, show: Callable[[Document], None]) -> None:
        super().__init__(parent)
        self.setUndoLimit(MOST_STEPS)
        self._show_document = show
        self._is_showing = False
        self._gesture: tuple[str, _Step] | None = None
        self.indexChanged.connect(self.end_gesture)

    def record(self, label: str, before: Document, after: Document, gesture: str | None) -> None:
        """Add a step, or extend the last one while the same gesture goes on."""
        if self._is_showing:
            # A box that a step hides hands in its text. Recording that would delete the running step.
            return
        if self._gesture is not None and self._gesture[0] == gesture:
            self._gesture[1].documents[1] = after
            self._show(after)
            return
        step = _Step(label, before, after)
        # Shown only once it is on the stack, so that whoever hears of it can offer to undo it.
        self.push(step)
        step.show = self._show
        self._gesture = None if gesture is None else (gesture, step)
        self._forget_heavy_steps(after)
        self._show(after)

    def _show(self, document: Document) -> None:
        self._is_showing = True
        try:
            self._show_document(document)
        finally:
            self._is_showing = False

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    def end_gesture(self) -> None:
        if self._gesture is not None:
            self._gesture = None
            self.gesture_ended.emit()

    def past(self) -> Past:
        steps = map(self.command, range(self.count()))
        kept = tuple(
            (step.text(), step.documents[0], step.documents[1])
            for step in steps
            if isinstance(step, _Step) and step.documents
        )
        forgotten = self.count() - len(kept)
        return Past(kept, max(self.index() - forgotten, 0))

    def restore(self, past: Past) -> None:
        """Hold those steps again, without showing any of them."""
        self.clear()
        steps = [_Step(*step) for step in past.steps]
        for step in steps:
            self.push(step)
        self.setIndex(past.index)
        for step in steps:
            step.show = self._show

    def _forget_heavy_steps(self, current: Document) -> None:
        seen = {id(part) for part in (current.table, *current.table.columns)}
        held = 0
        for index in reversed(range(self.count() - 1)):
            step = self.command(index)
            if not isinstance(step, _Step) or step.isObsolete():
                return
            before = step.documents[0]
            if id(before.table) not in seen:
                held += sum(column.values.nbytes for column in before.table.columns if id(column) not in seen)
                seen.update(map(id, (before.table, *before.table.columns)))
            if held > MOST_BYTES:
                # Qt drops an obsolete step, without running it, when undo reaches it.
                step.documents.clear()
                step.setObsolete(True)
