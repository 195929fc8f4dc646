"""Wrapping text above or below a canvas's plots, for a picture that has to stand alone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from linreg_gui.gui.state.look import Look
from linreg_gui.gui.widgets.painting import set_type
from linreg_gui.gui.widgets.styling import metrics

from .axis_text import wrapped


class Paragraph(NamedTuple):
    text: str
    colour: str
    size: int
    bold: bool = False


class Paragraphs(pg.GraphicsWidget):
    def __init__(self, paragraphs: Sequence[Paragraph], look: Look, width: float) -> None:
        super().__init__()
        self._look = look
        self.lines = [
            each._replace(text=line)
            for each in paragraphs
            for line in wrapped(each.text, metrics(look, each.size, each.bold), width)
        ]
        self.setFixedHeight(sum(metrics(look, line.size, line.bold).height() for line in self.lines))

    def paint(self, painter: QPainter, *_: object) -> None:
        top = 0
        for text, colour, size, bold in self.lines:
            sizes = metrics(self._look, size, bold)
            set_type(painter, self._look, size, colour, bold)
            painter.drawText(QPointF(0, top + sizes.ascent()), text)
            top += sizes.height()
