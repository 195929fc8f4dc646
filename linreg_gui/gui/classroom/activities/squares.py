"""R² in a picture: the squares about the mean shrink to the squares about the line."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QEasingCurve, Qt, QVariantAnimation
from PySide6.QtWidgets import QGridLayout, QLayout

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.sketch import DASHED, SOLID
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.state.look import GAP, PAD
from linreg_gui.gui.views.fit_drawing import FitMarks
from linreg_gui.gui.views.fit_page import FitPage
from linreg_gui.gui.widgets.basic import STRETCH, button, column, holder, label, row
from linreg_gui.gui.widgets.number_controls import Slider
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.model.teaching.line_loss import Loss
from linreg_gui.present.formatting.numbers import MINUS, number, percent, share
from linreg_gui.present.scenes.fit import FitScene

from .base import Activity, around_points, evenly, loss_of
from .marks import MOST_SQUARES, SquareMarks

_STEPS = 100
_SHRINK_MILLISECONDS = 1_400
FORMULAS = {
    "Slope b": "Σ(x − x̄)(y − ȳ) / Σ(x − x̄)²",
    "Intercept": "ȳ − b x̄",
    "RSE": "√(RSS / (n − 2))",
    "R²": "1 − RSS / TSS",
    "r": "√R², with the sign of b",
}


class Squares(Activity[Loss]):
    drawing_keys = ("shrink",)

    def __init__(self, page: FitPage) -> None:
        super().__init__(page)
        self.squares = SquareMarks()
        self._animation = QVariantAnimation(self, duration=_SHRINK_MILLISECONDS)
        self._animation.setEasingCurve(QEasingCurve.Type.InOutQuad)
        self._animation.valueChanged.connect(lambda value: self.state.set_view(shrink=value))
        self.state.document_replaced.connect(self._animation.stop)
        self.workings = [label(role="strong", wrap=True) for _ in FORMULAS]
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        for i, ((name, formula), working) in enumerate(zip(FORMULAS.items(), self.workings, strict=True)):
            grid.addWidget(label(f"{name} = {formula}", "muted"), 3 * i, 0, Qt.AlignmentFlag.AlignBottom)
            grid.addWidget(working, 3 * i + 1, 0, Qt.AlignmentFlag.AlignTop)
            grid.setRowMinimumHeight(3 * i + 2, GAP)
        layout = column(STRETCH, grid, STRETCH)
        layout.setContentsMargins(0, 0, PAD, 0)
        self._formulas = holder(layout)
        self._formulas.hide()
        page.beside.addWidget(self._formulas)

    def controls(self) -> QLayout:
        self.slider = Slider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_STEPS)
        self.slider.setAccessibleName("From the mean to the fitted line")
        self.slider.valueChanged.connect(self._on_slide)
        self.play = button("", self._play, "primary")
        return row(self.play, label("Mean"), self.slider, label("Fitted line"), gap=PAD)

    def work(self, snapshot: Snapshot, scene: FitScene, progress: Progress) -> Loss:
        return loss_of(snapshot.result)

    def draw(self, scene: FitScene, figures: Loss) -> None:
        way, look, loss = self._way(), self.state.look, figures
        colour = look.fit if way == 1 else look.test
        keys = [Key("Mean", look.test, line=DASHED)]
        keys += [Key("Fitted", look.fit, line=SOLID)] if way == 1 else []
        keys += [Key("Squares for a sample of the rows")] if len(loss.x) > MOST_SQUARES else []
        self.page.draw(around_points(scene), FitMarks.bare(line=False), keys)
        plot, some, slope = self.canvas.plots[0], evenly(len(loss.x), MOST_SQUARES), way * loss.best[1]
        ends = np.array(plot.home[0])
        with plot.sketch("own line") as sketch:
            sketch.level(loss.mean_y, plot.home[0], look.test, 2, DASHED)
            if way:
                sketch.line(ends, loss.mean_y + slope * (ends - loss.mean_x), colour, 2.6)
        heights = loss.mean_y + slope * (loss.x[some] - loss.mean_x)
        self.squares.show_squares(plot, loss.x[some], loss.y[some], heights, colour)
        self.slider.show_value(round(way * _STEPS))
        self.play.setText("Back to the mean" if way == 1 else "Shrink the squares")
        self.readout.setText(_sums(scene.result, loss.at((loss.mean_y - slope * loss.mean_x, slope)), way))
        for line, text in zip(self.workings, workings(scene.result, loss), strict=True):
            line.setText(text.replace("= ", "=\N{NO-BREAK SPACE}"))
        self._formulas.show()

    def withdraw(self) -> None:
        self._animation.stop()
        self.squares.hide()
        self._formulas.hide()

    def _way(self) -> float:
        return min(max(self.state.view.shrink, 0), 1)

    def _on_slide(self, position: int) -> None:
        self._animation.stop()
        self.state.set_view(shrink=position / _STEPS)

    def _play(self) -> None:
        way, animation = float(self._way()), self._animation
        animation.stop()
        animation.blockSignals(True)
        animation.setStartValue(way)
        animation.setEndValue(float(way < 1))
        animation.blockSignals(False)
        animation.start()


def _sums(result: Result, now: float, way: float) -> str:
    tss = result.summary.tss
    total = f"About the mean: TSS = {number(tss)}."
    if way == 0:
        return total
    name = "About the line: RSS =" if way == 1 else "Now:"
    return f"{total} {name} {number(now)}, or {percent(1 - now / tss, 3)} less."


def workings(result: Result, loss: Loss) -> list[str]:
    """Each of the FORMULAS with this data's numbers."""
    summary, (intercept, slope) = result.summary, loss.best

    def factor(value: float) -> str:
        return f"({number(value)})" if value < 0 else number(value)

    return [
        f"= {number(slope * loss.sxx)} / {number(loss.sxx)} = {number(slope)}",
        f"= {number(loss.mean_y)} − {factor(slope)} × {factor(loss.mean_x)} = {number(intercept)}",
        f"= √({number(summary.rss)} / {result.df_resid:,}) = {number(summary.sigma)}",
        f"= 1 − {number(summary.rss)} / {number(summary.tss)} = {share(summary.r2)}",
        f"= {MINUS * (slope < 0)}√{share(summary.r2)} = {share(summary.r)}",
    ]
