"""A lesson on paper: each step's caption, picture and figures. It runs off the GUI thread."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from linreg_gui.files.lessons import Lesson, LessonStep
from linreg_gui.gui.classroom.activities import Activity
from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.report.blocks import PLOT_WIDTH, Block, Heading, Paragraph, Picture, Plot, Report
from linreg_gui.present.results.equation import equation
from linreg_gui.present.teaching.handout import data_credits, step_tables

from .jobs import write_document
from .offscreen_pages import OffscreenPages, Shot
from .painting import Painting, as_image, png_bytes

# Two steps fit on a page.
_HEIGHT = 270
_MOST_TERMS = 6


@dataclass(frozen=True)
class _Seen:
    image: QImage
    readout: str
    # Whether the fit is for the class to find.
    secret: bool


def write_handout(
    pages: OffscreenPages,
    lesson: Lesson,
    builders: Mapping[str, Callable[[AppState], QWidget]],
    path: Path,
    progress: Progress,
) -> None:
    """`builders` make the page of each tab that has a plot."""
    blocks: list[Block] = []
    pictures: dict[Plot, Picture] = {}
    for i, step in enumerate(lesson.steps):
        result, seen, view = _fitted(step), None, step.view
        if view.tab in builders:
            shot = Shot(step.document, result, view, builders[view.tab], QSize(PLOT_WIDTH, _HEIGHT))
            # A step may be all table, or have no fit.
            with suppress(Refusal):
                seen = pages.take(shot, _look_at, progress, 0.9 * i / len(lesson.steps))
        blocks += [Heading(f"Step {i + 1}", new_page=i > 0 and i % 2 == 0), Paragraph((step.caption,))]
        if result is not None and view.equation and not (seen and seen.secret):
            blocks.append(Paragraph((equation(result, _MOST_TERMS),), "equation"))
        if seen is not None:
            blocks.append(plot := Plot(f"The picture of step {i + 1}", _HEIGHT, view))
            pictures[plot] = Picture(png_bytes(seen.image), " ".join(seen.readout.split()))
        blocks += step_tables(step.document.table, result, view)
    blocks += data_credits(step.document for step in lesson.steps)
    write_document(Report(lesson.title, "A lesson in regression", tuple(blocks)), pictures, path, progress)


def _fitted(step: LessonStep) -> Result | None:
    try:
        return fit_spec(step.document.table, step.document.spec)
    except Refusal:
        return None


def _look_at(canvas: Canvas) -> Painting[_Seen]:
    image, activity = (yield from as_image(canvas)), canvas.state.activity
    if not isinstance(activity, Activity):
        return _Seen(image, "", False)
    return _Seen(image, activity.readout.text(), activity.invitation() is not None)
