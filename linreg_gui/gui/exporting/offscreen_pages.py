"""Pictures of plots. The window's own pages are built again, out of sight and on white, and painted."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from linreg_gui.document import Document
from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import LIGHT
from linreg_gui.gui.views.page import PlotPage
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.formatting.axes import Range
from linreg_gui.view_settings import ViewSettings

from .painting import SHARPNESS, Painting
from .plot_title import add_words

NO_PLOT = "There is no plot here. Open a view that shows one, such as Fit."
_SLICE_SECONDS = 0.02


@dataclass(frozen=True, eq=False)
class Shot:
    document: Document
    result: Result | None
    view: ViewSettings
    build: Callable[[AppState], QWidget]
    size: QSize
    selection: np.ndarray | None = None
    # What each plot shows along x and y, where the user has zoomed or panned.
    ranges: tuple[tuple[Range, Range] | None, ...] = ()
    # Whether it carries its own title and caption. In a report, the page does.
    stands_alone: bool = False


def shown_canvas(page: QWidget) -> Canvas | None:
    return next((canvas for canvas in page.findChildren(Canvas) if canvas.isVisible() and canvas.plots), None)


def caption_of(canvas: Canvas) -> str:
    page = canvas.parentWidget()
    return page.caption.text() if isinstance(page, PlotPage) else ""


class OffscreenPages(QObject):
    """Widgets live on the GUI thread, so a job on another thread asks for its pictures here and waits."""

    _requested = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._requested.connect(self._begin, Qt.ConnectionType.QueuedConnection)

    def take(self, shot: Shot, paint: Callable[[Canvas], Painting], progress: Progress, share: float) -> Any:
        """What `paint` makes of the finished canvas. Never call this on the GUI thread."""
        answer: Future = Future()
        self._requested.emit(_steps(shot, paint), answer)
        try:
            progress(share)
            while not wait([answer], _SLICE_SECONDS).done:
                progress(share)
            return answer.result()
        finally:
            answer.cancel()

    def _begin(self, steps: Painting, answer: Future) -> None:
        timer = QTimer(self, interval=1)

        def advance() -> None:
            # The job may give up at any moment, and its answer then goes nowhere.
            with suppress(InvalidStateError):
                try:
                    if not answer.cancelled():
                        next(steps)
                        return
                except StopIteration as end:
                    answer.set_result(end.value)
                except Exception as error:
                    answer.set_exception(error)
            steps.close()
            timer.stop()
            timer.deleteLater()

        timer.timeout.connect(advance)
        timer.start()


def _steps(shot: Shot, paint: Callable[[Canvas], Painting]) -> Painting:
    """The work in short steps, between which the window stays alive."""
    holder = QWidget()
    holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    holder.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    # It is painted once, into the picture.
    holder.setUpdatesEnabled(False)
    state = AppState(shot.document, holder, look=LIGHT, result=shot.result)
    try:
        state.view = shot.view
        state.select(shot.selection)
        yield from _settled(state)
        page = shot.build(state)
        page.setParent(holder, Qt.WindowType.Widget)
        page.resize(shot.size + QSize(400, 200))
        yield True
        holder.show()
        yield from _settled(state)
        if (canvas := shown_canvas(page)) is None:
            raise state.refusal or Refusal(NO_PLOT)
        canvas.setFixedSize(shot.size)
        canvas.legend.reserve(0)
        yield from _settled(state)
        if shot.stands_alone:
            add_words(canvas, caption_of(canvas))
            yield from _settled(state)
        while not canvas.finish_drawing(_SLICE_SECONDS):
            yield True
        for plot, shown in zip(canvas.plots, shot.ranges, strict=False):
            if shown is not None:
                plot.vb.setRange(xRange=shown[0], yRange=shown[1], padding=0)
        yield from _settled(state)
        canvas.sharpness = SHARPNESS
        while not canvas.finish_drawing(_SLICE_SECONDS):
            yield True
        return (yield from paint(canvas))
    finally:
        state.stop_work()
        holder.hide()
        # Collect now: the garbage of many pictures at once would stall several frames.
        holder.destroyed.connect(lambda: QTimer.singleShot(1, lambda: gc.collect(0)))
        holder.deleteLater()


def _settled(state: AppState) -> Iterator[bool]:
    """Until no work is left, and layouts have had a few turns to follow one another."""
    for _ in range(3):
        yield True
        while not state.is_idle:
            yield True
