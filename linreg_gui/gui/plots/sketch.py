"""Lines, fills and text in a plot, in layers that are drawn afresh each time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPen

from linreg_gui.gui.state.look import SMALL, Look
from linreg_gui.gui.widgets.styling import font, translucent
from linreg_gui.present.formatting.axes import Range

from .marks import Mark, Marks, Rings, Stroke, Text

# A single number stands for as many of itself as are needed.
Values = np.ndarray | Sequence[float] | float
SOLID, DASHED, DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine


class Sketch:
    """One layer of a plot. Use `with sketch:` and draw; whatever is not drawn again disappears."""

    def __init__(self, view: pg.ViewBox, look: Look) -> None:
        self.look = look
        self.strokes: list[Stroke] = []
        # Texts, rings and the like, which go over the strokes.
        self.marks: list[Mark] = []
        self.item = Marks()
        view.addItem(self.item, ignoreBounds=True)

    def __enter__(self) -> Self:
        self.strokes, self.marks = [], []
        return self

    def __exit__(self, *_: object) -> None:
        self.item.show_marks([*self.strokes, *self.marks])

    def clear(self) -> None:
        with self:
            pass

    def line(
        self,
        x: Values,
        y: Values,
        colour: str,
        width: float = 2,
        style: Qt.PenStyle = SOLID,
        opacity: float = 1,
    ) -> None:
        """A line through the points, or one for each row of a 2D array. NaN breaks it."""
        pen = QPen(translucent(colour, opacity), width * self.look.scale, style, Qt.PenCapStyle.FlatCap)
        self._stroke(x, y, pen, QBrush())

    def segments(
        self,
        start: tuple[Values, Values],
        end: tuple[Values, Values],
        colour: str,
        width: float = 1,
        style: Qt.PenStyle = SOLID,
        opacity: float = 1,
    ) -> None:
        """Separate straight lines, from each (x, y) in `start` to its partner in `end`."""
        x, y = map(np.column_stack, zip(start, end, strict=True))
        self.line(x, y, colour, width, style, opacity)

    def polygon(self, x: Values, y: Values, colour: str, opacity: float, smooth: bool = True) -> None:
        """A filled shape, or one for each row. Shapes that are not `smooth` meet without a seam."""
        self._stroke(x, y, QPen(Qt.PenStyle.NoPen), QBrush(translucent(colour, opacity)), smooth)

    def boxes(
        self, left: Values, right: Values, low: Values, high: Values, colour: str, opacity: float
    ) -> None:
        corners = np.column_stack(np.broadcast_arrays(left, right, right, left, low, low, high, high))
        self.polygon(corners[:, :4], corners[:, 4:], colour, opacity)

    def level(
        self, y: float, across: Range, colour: str, width: float = 1.2, style: Qt.PenStyle = SOLID
    ) -> None:
        """A horizontal line that runs well past both ends of `across`."""
        reach = 10 * (across[1] - across[0])
        self.line([across[0] - reach, across[1] + reach], y, colour, width, style)

    def band(self, x: np.ndarray, low: np.ndarray, high: np.ndarray, colour: str, opacity: float) -> None:
        known = np.isfinite(low) & np.isfinite(high)
        if known.any():
            x, low, high = x[known], low[known], high[known]
            self.polygon(np.append(x, x[::-1]), np.append(low, high[::-1]), colour, opacity)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        colour: str,
        anchor: tuple[float, float] = (0.5, 0.5),
        size: int = SMALL,
        bold: bool = False,
        shift: tuple[float, float] = (0, 0),
        slant: float = 0,
    ) -> None:
        """Plain text. `anchor` is the point of its box, from (0, 0) at top left, that goes at (x, y)."""
        chosen = font(self.look, size, bold)
        self.marks.append(Text(text, QPointF(x, y), anchor, QColor(colour), chosen, shift, slant))

    def rings(self, x: Values, y: Values, colour: str, radius: float, filled: bool = False) -> None:
        """Something to take hold of, or the steps of a path."""
        fill = colour if filled else self.look.paper
        self.marks.append(Rings(np.array([x, y]), radius * self.look.scale, colour, fill))

    def _stroke(self, x: Values, y: Values, pen: QPen, brush: QBrush, smooth: bool = True) -> None:
        path = _end_to_end(*np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float)))
        self.strokes.append(Stroke(*path, pen, brush, smooth))


def _end_to_end(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of a 2D y as one path, with NaN between them."""
    if y.ndim == 1:
        return x, y
    both = np.full((2, len(y), y.shape[1] + 1), np.nan)
    both[0, :, :-1], both[1, :, :-1] = x, y
    return both[0].ravel(), both[1].ravel()
