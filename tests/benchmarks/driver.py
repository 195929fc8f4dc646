"""The real window, with clocks on it."""

import gc
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager

import pyqtgraph as pg
from PySide6.QtCore import QEventLoop, QPoint, QSettings, QStandardPaths, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from linreg_gui.cores import spare_cores
from linreg_gui.gui.extensions import full_window
from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.runtime import thread_limits
from linreg_gui.model.fitting.fit import read_formula

FRAMES = 40


class Driver:
    def __init__(self):
        self.window = full_window()
        self.window.opener.may_discard = lambda: True
        self.window.show()
        self.state = self.window.state
        gc.collect()
        gc.freeze()
        # The longest that the GUI thread has gone without answering a 1 ms timer.
        self.stall = self._beat = 0.0
        self.timed(lambda: None)

    def timed(self, action, until=None):
        """Seconds from `action` until all work has ended, or `until` holds, and the plots are drawn."""
        loop, pulse = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        start = self._beat = time.perf_counter()
        self.stall, quiet = 0.0, [0]

        def beat():
            now = time.perf_counter()
            self.stall, self._beat = max(self.stall, now - self._beat), now
            done = (until() if until else self.state.is_idle) and self._drawn()
            quiet[0] = quiet[0] + 1 if done else 0
            # The second quiet beat comes after the paint.
            if quiet[0] == 2:
                loop.quit()

        pulse.timeout.connect(beat)
        pulse.start()
        action()
        loop.exec()
        pulse.stop()
        return time.perf_counter() - start

    def frames(self, step):
        """The median seconds from an input event to the window having been painted in full."""
        times, canvases = [], self._canvases()
        for i in range(FRAMES):
            start = time.perf_counter()
            step(i)
            QApplication.processEvents()
            while not all(canvas.finish_drawing(0) for canvas in canvases):
                QApplication.processEvents()
            QApplication.processEvents()
            times.append(time.perf_counter() - start)
        return statistics.median(times)

    def drag(self, widget, button, start=None, stride=(3, 1)):
        start = start or widget.rect().center() - QPoint(60, 60)
        QTest.mouseMove(widget, start)
        QTest.mousePress(widget, button, pos=start)
        frame = self.frames(lambda i: QTest.mouseMove(widget, start + QPoint(*stride) * (i + 3)))
        QTest.mouseRelease(widget, button, pos=start + QPoint(*stride) * (FRAMES + 2))
        self.timed(lambda: None)
        return frame

    def set_formula(self, text):
        document = self.state.document
        self.edit(formula=read_formula(text, document.table, document.spec))

    def edit(self, **changes):
        self.state.edit("Change", self.state.document.with_spec(**changes))

    def _drawn(self):
        return all(canvas.finish_drawing(0) for canvas in self._canvases())

    def _canvases(self):
        return [canvas for canvas in self.window.findChildren(Canvas) if canvas.isVisible()]


@contextmanager
def running_app():
    app = QApplication.instance() or QApplication([])
    app.setOrganizationName("linreg_gui_benchmarks")
    QStandardPaths.setTestModeEnabled(True)
    pg.setConfigOption("mouseRateLimit", 0)
    # As at launch, which sets both before numpy is loaded.
    sys.setswitchinterval(thread_limits.SWITCH_SECONDS)
    with tempfile.TemporaryDirectory() as settings, threadpool_limits(spare_cores()):
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        driver = Driver()
        try:
            yield driver
        finally:
            driver.window.close()
