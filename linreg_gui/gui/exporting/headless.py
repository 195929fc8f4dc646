"""Reports and plots with no window, for the command line."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from linreg_gui.document import Document
from linreg_gui.gui.runtime.system_libraries import missing_library_advice
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Cancelled, Refusal
from linreg_gui.view_settings import ViewSettings

if TYPE_CHECKING:
    from .offscreen_pages import OffscreenPages


def draw_files(
    document: Document, result: Result, view: ViewSettings, report: Path | None, plot: Path | None
) -> None:
    # Windows and macOS need no display, and only their own platforms find their fonts.
    if sys.platform not in ("win32", "darwin"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if advice := missing_library_advice():
        raise Refusal(advice)
    from .jobs import ReportMaker, shot_of, write_plot

    def job(pages: OffscreenPages, progress: Progress) -> None:
        if report:
            ReportMaker(pages, document, result, view).write(view, report, progress)
        if plot:
            write_plot(pages, replace(shot_of(document, result, view), stands_alone=True), plot, progress)

    _run(job)


def _run(job: Callable[[OffscreenPages, Progress], None]) -> None:
    from PySide6.QtCore import QEvent
    from PySide6.QtWidgets import QApplication

    from .offscreen_pages import OffscreenPages

    def progress(_: float) -> None:
        if stopped.is_set():
            raise Cancelled

    app = QApplication.instance() or QApplication(["linreg"])
    pages, stopped, collecting = OffscreenPages(app), Event(), gc.isenabled()
    # Python's collector could destroy a QObject on the job's thread.
    gc.disable()
    with ThreadPoolExecutor(1) as pool:
        try:
            running = pool.submit(job, pages, progress)
            while not wait([running], timeout=0.001).done:
                app.processEvents()
        finally:
            stopped.set()
    pages.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if collecting:
        gc.enable()
    running.result()
