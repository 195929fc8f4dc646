"""Marks whose shape is fixed on screen: the residuals' squares, and round handles."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import DASHED
from linreg_gui.gui.plots.spanning import Spanning
from linreg_gui.gui.state.look import LARGE
from linreg_gui.gui.widgets.styling import translucent
from linreg_gui.model.teaching.line_loss import Line, Loss

_MOST_SQUARES = 300
# Pixel coordinates beyond this are out of any view, and slow to clip.
_FAR = 1e5


def evenly(count: int, most: int) -> slice:
    return slice(None, None, int(np.ceil(count / most)))


def square_keys(loss: Loss) -> list[Key]:
    return [Key("Squares for a sample of the rows")] if len(loss.x) > _MOST_SQUARES else []


class _Marks(Spanning):
    def __init__(self, z: float) -> None:
        super().__init__()
        self.setZValue(z)
        self.colour, self.weight = "", 1.0

    def place(self, plot: Plot, colour: str) -> None:
        if self.getViewBox() is not plot.vb:
            self.setParentItem(plot.vb.childGroup)
            plot.wiped.connect(self.hide)
        self.colour, self.weight = colour, plot.state.look.scale
        self.show()
        self.update()


def _on_screen(to: QTransform, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.clip(x * to.m11() + to.dx(), -_FAR, _FAR), np.clip(y * to.m22() + to.dy(), -_FAR, _FAR)


class SquareMarks(_Marks):
    """A true square on each residual, at any zoom and in a window of any shape."""

    def __init__(self) -> None:
        super().__init__(-10)
        self.x_values = self.actual = self.fitted = np.empty(0)

    def show_squares(self, plot: Plot, loss: Loss, line: Line, colour: str) -> None:
        some = evenly(len(loss.x), _MOST_SQUARES)
        self.x_values, self.actual, self.fitted = loss.x[some], loss.y[some], line[0] + line[1] * loss.x[some]
        self.place(plot, colour)

    def squares(self, to: QTransform) -> list[QRectF]:
        """Each opens towards the middle of the points, so that it stays in view."""
        x, y = _on_screen(to, self.x_values, self.actual)
        foot = _on_screen(to, self.x_values, self.fitted)[1]
        side = np.abs(y - foot)
        left = np.where(x > (x.min() + x.max()) / 2, x - side, x)
        return [QRectF(*box) for box in np.column_stack([left, np.minimum(y, foot), side, side]).tolist()]

    def paint(self, painter: QPainter, *_: object) -> None:
        to = painter.transform()
        squares = self.squares(to)
        painter.setTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        thinning = min(1, 25 / len(squares))
        # Many layers of squares would bury the points.
        layers = sum(square.width() ** 2 for square in squares) / max(self.getViewBox().height(), 1) ** 2
        painter.setBrush(translucent(self.colour, 0.14 / max(1, layers / 1.5)))
        painter.setPen(
            QPen(translucent(self.colour, 0.6 * thinning**0.5), round(self.weight) if thinning == 1 else 1)
        )
        painter.drawRects(squares)
        x, y = _on_screen(to, self.x_values, self.actual)
        foot = _on_screen(to, self.x_values, self.fitted)[1]
        painter.setPen(QPen(QColor(self.colour), round(1.4 * self.weight) if thinning > 0.4 else 1))
        painter.drawLines([QLineF(*line) for line in np.column_stack([x, y, x, foot]).tolist()])


class Areas(_Marks):
    """Squares that stand on the x axis at 0, 1 and so on, with areas in proportion to some amounts."""

    def __init__(self) -> None:
        super().__init__(10)
        self.amounts: list[tuple[float, str]] = []

    def show_areas(self, plot: Plot, amounts: list[tuple[float, str]]) -> None:
        """Each amount comes with its colour. The first is the largest, and is outlined behind the others."""
        self.amounts = amounts
        self.place(plot, amounts[0][1])

    def squares(self, to: QTransform) -> list[QRectF]:
        whole = 0.92 * min(abs(to.m11()), self.getViewBox().height())
        sides = [whole * (amount / self.amounts[0][0]) ** 0.5 for amount, _ in self.amounts]
        return [
            QRectF(i * to.m11() + to.dx() - whole / 2, to.dy() - side, side, side)
            for i, side in enumerate(sides)
        ]

    def paint(self, painter: QPainter, *_: object) -> None:
        squares = self.squares(painter.transform())
        painter.setTransform(QTransform())
        for square, (_amount, colour) in zip(squares, self.amounts, strict=True):
            painter.setPen(QPen(QColor(self.colour), self.weight, DASHED))
            painter.drawRect(squares[0].translated(square.left() - squares[0].left(), 0))
            painter.fillRect(square, translucent(colour, 0.35))
            painter.setPen(QPen(QColor(colour), 1.5 * self.weight))
            painter.drawRect(square)


def draw_crosshair(plot: Plot, loss: Loss) -> None:
    """Dashed lines through the two means."""
    (across, up), ink = plot.home, plot.state.look.ink
    with plot.sketch("means", 14) as sketch:
        sketch.level(loss.mean_y, across, ink, 1.4, DASHED)
        sketch.line([loss.mean_x] * 2, up, ink, 1.4, DASHED)
        sketch.text(loss.mean_x, up[1], " x̄", ink, (0, 0), LARGE, bold=True)
        sketch.text(across[1], loss.mean_y, "ȳ ", ink, (1, 1), LARGE, bold=True)


class Rings(_Marks):
    """Round marks: something to take hold of, or the steps of a path."""

    def __init__(self, radius: float, z: float = 35) -> None:
        super().__init__(z)
        self.centres = np.empty((2, 0))
        self._radius, self._fill = radius, ""

    def show_rings(self, plot: Plot, x: object, y: object, colour: str, filled: bool = False) -> None:
        self.centres = np.array([x, y], dtype=float)
        self._fill = colour if filled else plot.state.look.paper
        self.place(plot, colour)

    def paint(self, painter: QPainter, *_: object) -> None:
        x, y = _on_screen(painter.transform(), *self.centres)
        painter.setTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(self.colour), self._radius * self.weight / 2.5))
        painter.setBrush(QColor(self._fill))
        for centre in zip(x.tolist(), y.tolist(), strict=True):
            painter.drawEllipse(QPointF(*centre), self._radius * self.weight, self._radius * self.weight)
