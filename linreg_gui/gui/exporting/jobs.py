"""Writing plots and reports. All of it runs off the GUI thread, for the window and the command line alike."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from threading import Lock

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from linreg_gui.document import Document
from linreg_gui.files.atomic import replacing
from linreg_gui.gui.classroom.explore import fit_page_with_activities
from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.views.plane.page import PlanePage
from linreg_gui.gui.views.residual_page import ResidualPage
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress, stage
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.report.blocks import PLOT_WIDTH, Picture, Plot, Report
from linreg_gui.present.report.content import ReportDraft
from linreg_gui.present.report.web import report_html
from linreg_gui.view_settings import ViewSettings

from .offscreen_pages import OffscreenPages, Shot, caption_of
from .painting import Painting, as_image, as_pdf, as_svg, png_bytes
from .report_pdf import report_pdf

SMALLEST = QSize(PLOT_WIDTH, 420)
PAGES: dict[str, Callable[[AppState], QWidget]] = {
    "fit": fit_page_with_activities,
    "residuals": ResidualPage,
    "plane": PlanePage,
}


def shot_of(document: Document, result: Result, view: ViewSettings, height: int = SMALLEST.height()) -> Shot:
    return Shot(document, result, view, PAGES.get(view.tab, PAGES["fit"]), QSize(PLOT_WIDTH, height))


def write_plot(pages: OffscreenPages, shot: Shot, path: Path, progress: Progress) -> None:
    if paint := {".svg": as_svg, ".pdf": as_pdf}.get(path.suffix.lower()):
        data = pages.take(shot, paint, progress, 0.3)
    else:
        data = png_bytes(pages.take(shot, as_image, progress, 0.3))
    _write(path, data, progress)


class ReportMaker:
    """Keeps what it has worked out and drawn, so that a preview and the saved report share the work."""

    def __init__(self, pages: OffscreenPages, document: Document, result: Result, view: ViewSettings) -> None:
        self._pages, self._model = pages, (document, result, view)
        self._pictures: dict[Plot, Future[Picture] | None] = {}
        self._turn = Lock()

    @cached_property
    def draft(self) -> ReportDraft:
        return ReportDraft(*self._model)

    def make(self, view: ViewSettings, progress: Progress) -> tuple[Report, dict[Plot, Picture]]:
        # One picture is compressed while the next is drawn.
        with self._turn, ThreadPoolExecutor(1) as compressing:
            report = self.draft.report(view, stage(progress, 0, 3))
            for i, plot in enumerate(report.plots):
                if plot not in self._pictures:
                    self._pictures[plot] = self._draw(
                        plot, compressing, progress, 0.3 + 0.6 * i / len(report.plots)
                    )
        pictures = {plot: picture.result() for plot in report.plots if (picture := self._pictures[plot])}
        blocks = tuple(block for block in report.blocks if not isinstance(block, Plot) or block in pictures)
        return replace(report, blocks=blocks), pictures

    def write(self, view: ViewSettings, path: Path, progress: Progress) -> None:
        write_document(*self.make(view, progress), path, progress)

    def _draw(
        self, plot: Plot, compressing: Executor, progress: Progress, share: float
    ) -> Future[Picture] | None:
        material = self.draft.material
        shot = shot_of(material.document, material.result, plot.view, plot.height)
        try:
            image, caption = self._pages.take(shot, _captioned_image, progress, share)
        except Refusal:
            # An exact fit, for one, has no residuals to plot.
            return None
        caption = f"{plot.title} {caption}".strip() if plot.takes_caption else plot.title
        return compressing.submit(lambda: Picture(png_bytes(image), caption))


def write_document(report: Report, pictures: dict[Plot, Picture], path: Path, progress: Progress) -> None:
    progress(0.9)
    if path.suffix.lower() == ".docx":
        from linreg_gui.present.report.word import report_docx

        data = report_docx(report, pictures)
    elif path.suffix.lower() == ".pdf":
        data = report_pdf(report, pictures)
    else:
        data = report_html(report, pictures).encode(errors="replace")
    _write(path, data, progress)


def _captioned_image(canvas: Canvas) -> Painting[tuple[QImage, str]]:
    return (yield from as_image(canvas)), caption_of(canvas)


def _write(path: Path, data: bytes, progress: Progress) -> None:
    progress(1.0)
    with replacing(path) as file:
        file.write(data)
