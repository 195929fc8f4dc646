"""A seeded random walk over everything the window offers.

LINREG_WALK_STEPS=10000 gives the long run, and LINREG_WALK_SEED another path. Background work ends when it
will, so a seed repeats a path closely but not always exactly; a fault comes with the steps before it.
"""

import faulthandler
import os
import re
import sys
import threading
import time
import traceback

import numpy as np
import pytest
from PySide6.QtCore import QAbstractAnimation, QEvent
from PySide6.QtGui import QDesktopServices, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QCheckBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QToolTip,
)

from linreg_gui.gui.extensions import full_window
from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.model.fitting.fit import fit_spec
from tests.gui.walk_data import write_files
from tests.gui.walker import Walker, shown

STEPS = int(os.environ.get("LINREG_WALK_STEPS", "250"))
SEED = int(os.environ.get("LINREG_WALK_SEED", "1"))
# Each window is closed in the middle of its work after this many steps.
_STEPS_A_WINDOW = 125
_HANG_SECONDS = 120
_NOT_A_NUMBER = re.compile(r"(?<![\w/])(nan|inf)(?![\w/])")


class Watch:
    """Walks one window after another, and notes each different fault once."""

    def __init__(self, walker):
        self.walker = walker
        self.faults = {}
        self.painted = set()
        self._threads = set(threading.enumerate())

    def note(self, kind, details=""):
        if kind not in self.faults:
            document, view = self.state.document, self.state.view
            scene = f"{document.name}, {document.spec.formula.text}, {view}"
            self.faults[kind] = f"{kind}\n{details}\nin {scene[:500]}\nafter {list(self.walker.trail)}\n"
            print(self.faults[kind], flush=True)

    def caught(self, error):
        place = traceback.extract_tb(error.__traceback__)[-1:]
        self.note(f"{type(error).__name__} {place}", "".join(traceback.format_exception(error, limit=-7)))

    def walk(self, steps, first_file):
        window = self.walker.window = full_window()
        self.state, chance = window.state, self.walker.random.random
        self.starts = {False: self.state.document}
        self.state.document_replaced.connect(self._on_replaced)
        self.state.suspension_changed.connect(self._on_suspension_changed)
        window.show()
        if first_file:
            window.opener.open(first_file)
        for _ in range(steps):
            faulthandler.dump_traceback_later(2 * _HANG_SECONDS, exit=True, file=sys.__stderr__)
            self.walker.step()
            self._breathe()
            # Otherwise the next step comes in the middle of a load or a fit.
            if chance() < 0.6:
                self._settle()
                self._check_texts()
                if chance() < 0.15:
                    self._check_fresh()
                if chance() < 0.04:
                    self._check_undo()
        self._settle()
        self._check_undo()
        self._close_while_busy()

    def _on_replaced(self):
        """Keep the first document of the user's work, and of the lesson's scene."""
        aside = self.state.suspended_work
        if aside is None or aside.document is not self.state.document:
            self.starts[aside is not None] = self.state.document

    def _on_suspension_changed(self):
        self.starts[True] = self.state.document

    def _breathe(self):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _settle(self):
        deadline = time.monotonic() + _HANG_SECONDS
        for _ in range(2):
            while not self.state.is_idle or self._is_moving():
                assert time.monotonic() < deadline, f"The work never ended, after {self.walker.trail}"
                time.sleep(0.002)
                self._breathe()
            self._breathe()

    def _is_moving(self):
        plots = [plot for canvas in shown(Canvas, self.walker.windows) for plot in canvas.plots]
        animations = [
            found
            for owner in (self.walker.window, *plots)
            for found in owner.findChildren(QAbstractAnimation)
        ]
        return any(each.state() == each.State.Running and each.loopCount() > 0 for each in animations)

    def _texts(self):
        windows = self.walker.windows
        texts = [
            widget.text()
            for kind in (QLabel, QPushButton, QCheckBox, QLineEdit)
            for widget in shown(kind, windows)
        ]
        for view in shown(QAbstractItemView, windows):
            if (first := view.model() and view.model().index(0, 0)) and first.isValid():
                cells = (first.sibling(row, column) for row in range(12) for column in range(9))
                texts += [str(cell.data() or "") for cell in cells if cell.isValid()]
        return texts

    def _check_texts(self):
        for text in (*self._texts(), *self.painted, QToolTip.text()):
            if _NOT_A_NUMBER.search(text):
                self.note(f"Shown: {re.sub(r'[-−0-9.,]+', '#', text)[:40]}", text)
        self.painted.clear()

    def _on_show(self):
        canvases = shown(Canvas, self.walker.windows)
        for canvas in canvases:
            canvas.finish_drawing()
        clouds = [plot.given or plot.cloud for canvas in canvases for plot in canvas.plots]
        return {*self._texts(), *(f"{len(c)} points, {hash(c.x.tobytes() + c.y.tobytes())}" for c in clouds)}

    def _check_fresh(self):
        """The fit is that of the document, and telling every view of it again changes nothing."""
        state, document = self.state, self.state.document
        if state.fitted_document is not document or (state.result is None) == (state.refusal is None):
            self.note("The fit is of another document")
        elif state.result is not None:
            afresh = fit_spec(document.table, document.spec).coefficients.estimate
            if not np.array_equal(state.result.coefficients.estimate, afresh, equal_nan=True):
                self.note("The fit is stale")
        for canvas in shown(Canvas, self.walker.windows):
            canvas.card.hide()
        self._settle()
        before, view = self._on_show(), state.view
        state.result_changed.emit()
        self._settle()
        after = self._on_show()
        # A progress bar with its Cancel button comes and goes at a tick of its timer.
        if after - before and state.view == view and not any("ancel" in text for text in before | after):
            self.note(
                f"Stale view in {state.view.tab}, {state.view.activity}",
                f"{before - after} became {after - before}",
            )

    def _check_undo(self):
        history, latest = self.state.history, self.state.document
        index = history.index()
        self.walker.trail.append("undo and redo everything")
        history.setIndex(0)
        if self.state.document != self.starts[self.state.suspended_work is not None]:
            self.note("Undoing everything did not restore the start")
        history.setIndex(index)
        if self.state.document != latest:
            self.note("Redoing everything did not restore the end")

    def _close_while_busy(self):
        window, large = self.walker.window, self.walker.files[0]
        window.opener.may_discard = lambda: True
        window.opener.open(large)
        if self.walker.random.random() < 0.5:
            self._settle()
            self.state.edit("Add Team", self.state.document.with_feature("Team"))
        assert not self.state.is_idle
        assert window.close()
        for _ in range(5):
            time.sleep(0.01)
            self._breathe()
            if any(worker.is_running for worker in self.state.workers):
                self.note("Work outlived the window")
        # The workers share a pool of threads, which rest between windows.
        started = set(threading.enumerate()) - self._threads
        if strays := [thread.name for thread in started if not thread.name.startswith("worker")]:
            self.note("A thread outlived the window", strays)
        self.state.stop_work()
        window.deleteLater()
        self._breathe()


@pytest.fixture
def watch(qapp, tmp_path, monkeypatch):
    walker = Walker(SEED, write_files(tmp_path), tmp_path)
    watch, draw_text = Watch(walker), QPainter.drawText

    def draw_and_keep(painter, *arguments):
        watch.painted.update(text for text in arguments if isinstance(text, str))
        return draw_text(painter, *arguments)

    monkeypatch.setattr(QPainter, "drawText", draw_and_keep)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", walker.file_to_open)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", walker.file_to_save)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    monkeypatch.setattr(QMessageBox, "exec", lambda box: walker.answer(box))
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    monkeypatch.setattr(sys, "excepthook", lambda _kind, error, _trace: watch.caught(error))
    monkeypatch.setattr(threading, "excepthook", lambda failure: watch.caught(failure.exc_value))
    yield watch
    faulthandler.cancel_dump_traceback_later()


@pytest.mark.qt_no_exception_capture
def test_no_path_through_the_window_breaks_it(watch):
    walker = watch.walker
    for i, done in enumerate(range(0, STEPS, _STEPS_A_WINDOW)):
        first_file = [walker.files[0], None, walker.random.choice(walker.files)][i % 3]
        watch.walk(min(_STEPS_A_WINDOW, STEPS - done), first_file)
    print(f"{STEPS:,} steps, {len(walker.tried):,} different things tried")
    assert not watch.faults, "\n".join(watch.faults.values())
