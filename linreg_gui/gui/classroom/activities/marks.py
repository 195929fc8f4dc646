"""The marks that activities share: squares that are true on screen, and the crosshair at the means."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.marks import in_pixels
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import DASHED
from linreg_gui.gui.state.look import LARGE
from linreg_gui.gui.widgets.styling import translucent
from linreg_gui.model.teaching.line_loss import Line, Loss

_MOST_SQUARES = 300


def evenly(count: int, most: int) -> slice:
    return slice(None, None, int(np.ceil(count / most)))


def square_keys(loss: Loss) -> list[Key]:
    return [Key("Squares for a sample of the rows")] if len(loss.x) > _MOST_SQUARES else []


def draw_squares(plot: Plot, loss: Loss, line: Line, colour: str) -> None:
    some = evenly(len(loss.x), _MOST_SQUARES)
    with plot.sketch("squares", -10) as sketch:
        sketch.marks.append(
            SquareMarks(plot, loss.x[some], loss.y[some], line[0] + line[1] * loss.x[some], colour)
        )


class SquareMarks(NamedTuple):
    """A true square on each residual, at any zoom and in a window of any shape."""

    plot: Plot
    x: np.ndarray
    actual: np.ndarray
    fitted: np.ndarray
    colour: str

    def paint(self, painter: QPainter, to_pixels: QTransform) -> None:
        (x, y), foot = in_pixels(to_pixels, self.x, self.actual), in_pixels(to_pixels, self.x, self.fitted)[1]
        side, weight = np.abs(y - foot), self.plot.state.look.scale
        # Each opens towards the middle of the points, so that it stays in view.
        left = np.where(x > (x.min() + x.max()) / 2, x - side, x)
        thinning = min(1, 25 / len(x))
        # Many layers of squares would bury the points.
        layers = side @ side / self.plot.pixels[1] ** 2
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setBrush(translucent(self.colour, 0.14 / max(1, layers / 1.5)))
        painter.setPen(
            QPen(translucent(self.colour, 0.6 * thinning**0.5), round(weight) if thinning == 1 else 1)
        )
        painter.drawRects(
            [QRectF(*box) for box in np.column_stack([left, np.minimum(y, foot), side, side]).tolist()]
        )
        painter.setPen(QPen(QColor(self.colour), round(1.4 * weight) if thinning > 0.4 else 1))
        painter.drawLines([QLineF(*line) for line in np.column_stack([x, y, x, foot]).tolist()])


class Area(NamedTuple):
    """A square that stands on the x axis, with a `share` of the area of the dashed one behind it."""

    plot: Plot
    x: int
    share: float
    colour: str

    def paint(self, painter: QPainter, to_pixels: QTransform) -> None:
        look, whole = self.plot.state.look, 0.92 * min(abs(to_pixels.m11()), self.plot.pixels[1])
        corner = to_pixels.map(QPointF(self.x, 0)) - QPointF(whole / 2, 0)
        outline, square = (
            QRectF(corner.x(), corner.y() - side, side, side) for side in (whole, whole * self.share**0.5)
        )
        painter.setPen(QPen(QColor(look.test), look.scale, DASHED))
        painter.drawRect(outline)
        painter.fillRect(square, translucent(self.colour, 0.35))
        painter.setPen(QPen(QColor(self.colour), 1.5 * look.scale))
        painter.drawRect(square)


def draw_crosshair(plot: Plot, loss: Loss) -> None:
    """Dashed lines through the two means."""
    (across, up), ink = plot.home, plot.state.look.ink
    with plot.sketch("means", 14) as sketch:
        sketch.level(loss.mean_y, across, ink, 1.4, DASHED)
        sketch.line(loss.mean_x, up, ink, 1.4, DASHED)
        sketch.text(loss.mean_x, up[1], " x̄", ink, (0, 0), LARGE, bold=True)
        sketch.text(across[1], loss.mean_y, "ȳ ", ink, (1, 1), LARGE, bold=True)
