"""The report as a PDF, laid out by Qt from the same HTML."""

from __future__ import annotations

from collections.abc import Mapping
from concurrent.futures import Future

from PySide6.QtCore import QMarginsF, QRectF, QSizeF, Qt, QThread
from PySide6.QtGui import (
    QColor,
    QFont,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from linreg_gui.present.report.blocks import MUTED, PLOT_WIDTH, Picture, Plot, Report
from linreg_gui.present.report.web import report_html

from .painting import SCREEN_DPI, bytes_in, open_buffer

_MARGIN_MM, _FOOT = 17, 26
# Only headings and the captions of tables have this much space above.
_ABOVE_HEADING = 12
# The tallest picture takes this share of a page, with its heading and its caption.
_MOST_LEFT_EMPTY = 0.6


def report_pdf(report: Report, pictures: Mapping[Plot, Picture]) -> bytes:
    done: Future[bytes] = Future()

    class Typesetter(QThread):
        """Qt's fonts keep timers, which need one of Qt's own threads."""

        def run(self) -> None:
            try:
                done.set_result(_typeset(report, pictures))
            except Exception as error:
                done.set_exception(error)

    thread = Typesetter()
    thread.start()
    thread.wait()
    return done.result()


def _typeset(report: Report, pictures: Mapping[Plot, Picture]) -> bytes:
    text, font = QTextDocument(), QFont()
    # Hinting for a screen would space the letters unevenly on paper.
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setPixelSize(11)
    text.setDefaultFont(font)
    text.setUseDesignMetrics(True)
    text.setDocumentMargin(0)
    text.setIndentWidth(18)
    text.setHtml(report_html(report, pictures, browser=False))

    pdf = QPdfWriter(buffer := open_buffer())
    pdf.setTitle(report.title)
    pdf.setCreator("Linreg")
    pdf.setResolution(SCREEN_DPI)
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    pdf.setPageMargins(QMarginsF(_MARGIN_MM, _MARGIN_MM, _MARGIN_MM, 10), QPageLayout.Unit.Millimeter)
    scale = pdf.width() / PLOT_WIDTH
    page = QRectF(0, 0, PLOT_WIDTH, int(pdf.height() / scale) - _FOOT)
    text.setPageSize(QSizeF(page.size()))
    _keep_sections_together(text)
    with QPainter(pdf) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(scale, scale)
        for i in range(text.pageCount()):
            if i:
                pdf.newPage()
            painter.save()
            painter.translate(0, -i * page.height())
            text.drawContents(painter, page.translated(0, i * page.height()))
            painter.restore()
            painter.setFont(font)
            painter.setPen(QColor(MUTED))
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
            painter.drawText(page.adjusted(0, 0, 0, _FOOT), corner, f"{i + 1} of {text.pageCount()}")
    return bytes_in(buffer)


def _keep_sections_together(text: QTextDocument) -> None:
    """A section that would be split starts a new page, unless that would leave most of this one empty."""
    layout, height = text.documentLayout(), text.pageSize().height()
    blocks = map(text.findBlockByNumber, range(text.blockCount()))
    headings = [block for block in blocks if block.blockFormat().topMargin() >= _ABOVE_HEADING]
    ends = [heading.previous() for heading in headings[1:]] + [text.lastBlock()]
    for heading, last in zip(headings, ends, strict=False):
        top, end = layout.blockBoundingRect(heading).top(), layout.blockBoundingRect(last).bottom()
        room = height - top % height
        if room < min(end - top, _MOST_LEFT_EMPTY * height):
            style = heading.blockFormat()
            style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(heading).setBlockFormat(style)
            # Qt's partial layout would leave the following blocks where they were, off the page.
            text.markContentsDirty(0, text.characterCount())
