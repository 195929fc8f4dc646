"""R² in a picture: the squares about the mean shrink to the squares about the line."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QEasingCurve, QSignalBlocker, Qt, QVariantAnimation
from PySide6.QtWidgets import QLayout

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.sketch import DASHED, SOLID
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.views.fit_drawing import FitMarks
from linreg_gui.gui.views.fit_page import FitPage
from linreg_gui.gui.widgets.basic import button, label, named, row
from linreg_gui.gui.widgets.number_controls import Slider
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.model.teaching.line_loss import Loss
from linreg_gui.present.formatting.axes import NO_AXIS, Axis
from linreg_gui.present.formatting.numbers import number, percent
from linreg_gui.present.scenes.fit import FitScene

from .base import Activity, around_points, loss_of
from .marks import Area, draw_squares, square_keys

_STEPS = 100
_SHRINK_MILLISECONDS = 1_400


class Squares(Activity[Loss]):
    drawing_keys = ("shrink",)
    widths = (3, 2)
    without_squares = "A logistic fit has no sums of squares, and so no R² of this kind."

    def __init__(self, page: FitPage) -> None:
        super().__init__(page)
        self._animation = QVariantAnimation(self, duration=_SHRINK_MILLISECONDS)
        self._animation.setEasingCurve(QEasingCurve.Type.InOutQuad)
        self._animation.valueChanged.connect(lambda value: self.state.set_view(shrink=value))
        self.state.document_replaced.connect(self._animation.stop)

    def controls(self) -> QLayout:
        self.slider = named(Slider(Qt.Orientation.Horizontal), "From the mean to the fitted line")
        self.slider.setMaximum(_STEPS)
        self.slider.valueChanged.connect(self._on_slide)
        self.play = button("", self._play, "primary")
        return row(self.tool("shrink", self.play, label("Mean"), self.slider, label("Fitted line")))

    def work(self, snapshot: Snapshot, scene: FitScene, progress: Progress) -> Loss:
        return loss_of(snapshot.result)

    def draw(self, scene: FitScene, figures: Loss) -> None:
        way, look, loss = self._way(), self.state.look, figures
        colour = look.fit if way == 1 else look.test
        keys = [Key("Mean", look.test, line=DASHED)]
        keys += [Key("Fitted", look.fit, line=SOLID)] if way == 1 else []
        keys += square_keys(loss)
        plot, sums = self.page.draw(around_points(scene), FitMarks.bare(line=False), keys, spare=1)
        slope = way * loss.best[1]
        line = loss.mean_y - slope * loss.mean_x, slope
        ends = np.array(plot.home[0])
        with plot.sketch("own line") as sketch:
            sketch.level(loss.mean_y, plot.home[0], look.test, 2, DASHED)
            if way:
                sketch.line(ends, loss.mean_y + slope * (ends - loss.mean_x), colour, 2.6)
        draw_squares(plot, loss, line, colour)
        self.slider.show_value(round(way * _STEPS))
        self.play.setText("Back to the mean" if way == 1 else "Shrink the squares")
        now = loss.at(line)
        self.readout.setText(_sums(scene.result, now, way))
        names = ("TSS", {0.0: "", 1.0: "RSS"}.get(way, "Now"))
        sums.set_up(Axis("All the squares as one", levels=names), NO_AXIS, (-0.5, 1.5), (0, 1))
        with sums.over as over:
            over.marks.append(Area(sums, 0, 1, look.test))
            if way:
                over.marks.append(Area(sums, 1, now / scene.result.summary.tss, colour))

    def withdraw(self) -> None:
        self._animation.stop()

    def _way(self) -> float:
        return min(max(self.state.view.shrink, 0), 1)

    def _on_slide(self, position: int) -> None:
        self._animation.stop()
        self.state.set_view(shrink=position / _STEPS)

    def _play(self) -> None:
        way, animation = float(self._way()), self._animation
        animation.stop()
        with QSignalBlocker(animation):
            animation.setStartValue(way)
            animation.setEndValue(float(way < 1))
        animation.start()


def _sums(result: Result, now: float, way: float) -> str:
    tss = result.summary.tss
    total = f"About the mean: TSS = {number(tss)}."
    if way == 0:
        return total
    name = "About the line: RSS =" if way == 1 else "Now:"
    return f"{total} {name} {number(now)}, or {percent(1 - now / tss, 3)} less."
