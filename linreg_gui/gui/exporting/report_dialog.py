"""Choosing a report's title, note and parts, beside a preview."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QTextBrowser, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import PAD, TIGHT
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    button,
    checkbox,
    column,
    heading,
    holder,
    label,
    named,
    row,
    shortened,
)
from linreg_gui.gui.widgets.dialog import Dialog
from linreg_gui.gui.widgets.side_panel import side_panel
from linreg_gui.model.progress import Progress
from linreg_gui.present.report.blocks import PLOT_WIDTH, Picture, Plot
from linreg_gui.present.report.web import report_html
from linreg_gui.view_settings import ViewSettings

from .jobs import ReportMaker
from .painting import png_bytes

_SIDE_WIDTH, _PAGE_MARGIN, _TYPING_PAUSE_MS = 280, 24, 200


class ReportDialog(Dialog):
    """The choices are view settings, so they are saved with the project."""

    def __init__(
        self, parent: QWidget, state: AppState, maker: ReportMaker, save: Callable[[], None]
    ) -> None:
        super().__init__(parent, "Report")
        self._state, self._maker = state, maker
        self._small: dict[Plot, Picture] = {}
        self.title = named(QLineEdit(state.view.report_title, maxLength=200), "Title")
        self.note = named(
            QPlainTextEdit(
                state.view.report_note, placeholderText="A note for page one", tabChangesFocus=True
            ),
            "Note",
        )
        self.note.setSizePolicy(self.title.sizePolicy())
        self.note.setFixedHeight(state.look.px(76))
        self.ticks: dict[str, QCheckBox] = {}
        self._tick_list = column(gap=TIGHT)
        self.preview = named(QTextBrowser(openLinks=False), "Preview")
        self.preview.setPlaceholderText("Writing the report…")
        self.preview.setStyleSheet("QTextBrowser { background: white; color: #5d6778; }")
        self.preview.document().setDocumentMargin(_PAGE_MARGIN)
        self.preview.document().setIndentWidth(18)
        self.preview.setLineWrapMode(QTextBrowser.LineWrapMode.FixedPixelWidth)
        self.preview.setLineWrapColumnOrWidth(PLOT_WIDTH + 2 * _PAGE_MARGIN)
        choices = side_panel(
            holder(column(heading("Title"), self.title, self.note)),
            holder(column(heading("After the answer"), self._tick_list, STRETCH)),
        )
        choices.setFixedWidth(state.look.px(_SIDE_WIDTH))
        primary = button("Save…", self.accept, "primary")
        kept = label("These choices are saved with the project.", "small")
        self.lay_out(row(choices, self.preview, gap=0), buttons=[primary], beside=[kept], leave="Close")
        primary.setDefault(True)
        wanted = choices.width() + PLOT_WIDTH + 2 * (_PAGE_MARGIN + PAD) + 20
        self.resize_on_screen(wanted, max(parent.height(), 560))

        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._refresh)
        for box in (self.title, self.note):
            box.textChanged.connect(self._on_typed)
        self.finished.connect(self._pause.stop)
        self.finished.connect(state.previewing.abandon)
        self.accepted.connect(lambda: QTimer.singleShot(0, parent, save))
        self._refresh()

    def _on_typed(self) -> None:
        self._state.set_view(report_title=self.title.text(), report_note=self.note.toPlainText())
        self._pause.start()

    def _tick(self, key: str, wanted: bool) -> None:
        self._state.set_view(report_parts={**(self._state.view.report_parts or {}), key: wanted})
        self._refresh()

    def _refresh(self) -> None:
        job = partial(_page, self._maker, self._state.view, self._small, self.devicePixelRatioF())
        self._state.previewing.run(job, self._show, lambda refusal: self.preview.setPlainText(str(refusal)))

    def _show(self, html: str) -> None:
        draft, bar = self._maker.draft, self.preview.verticalScrollBar()
        self.title.setPlaceholderText(draft.usual_title)
        if not self.ticks:
            for part in draft.parts:
                self.ticks[part.key] = box = checkbox(
                    shortened(part.title, 36), partial(self._tick, part.key)
                )
                box.setChecked(part in draft.ticked(self._state.view))
                self._tick_list.addWidget(box)
        place = bar.value()
        self.preview.setHtml(html)
        bar.setValue(place)


def _page(
    maker: ReportMaker, view: ViewSettings, small: dict[Plot, Picture], ratio: float, progress: Progress
) -> str:
    """Qt would shrink a picture coarsely, and again at every change."""
    report, pictures = maker.make(view, progress)
    for plot in pictures.keys() - small.keys():
        image = QImage.fromData(pictures[plot].png)
        image = image.scaledToWidth(round(PLOT_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        small[plot] = Picture(png_bytes(image), pictures[plot].caption)
    return report_html(report, small, browser=False)
