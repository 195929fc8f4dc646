"""Correlation: the crosshair at the means, and each point's product of deviations as a signed rectangle."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QLayout

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.sketch import DASHED, SOLID
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.state.look import TITLE
from linreg_gui.gui.views.fit_drawing import FitMarks
from linreg_gui.gui.widgets.basic import STRETCH, checkbox, row
from linreg_gui.model.progress import Progress
from linreg_gui.model.teaching.line_loss import Loss
from linreg_gui.present.formatting.numbers import MINUS, number, share
from linreg_gui.present.scenes.fit import FitScene

from .base import Activity, around_points, loss_of
from .marks import draw_crosshair, evenly

_MOST_RECTANGLES = 60


class Products(Activity[tuple[Loss, float, float]]):
    """Its figures are the line, and the sums of the positive and of the negative products."""

    drawing_keys = ("stage",)
    without_squares = "Correlation is about a straight line, and a logistic fit is a curve."

    def controls(self) -> QLayout:
        self.rectangles = checkbox("Rectangles", lambda on: self.state.set_view(stage=int(not on)))
        return row(self.tool("rectangles", self.rectangles), STRETCH)

    def work(self, snapshot: Snapshot, scene: FitScene, progress: Progress) -> tuple[Loss, float, float]:
        loss = loss_of(snapshot.result)
        products = (loss.x - loss.mean_x) * (loss.y - loss.mean_y)
        return loss, float(products.clip(min=0).sum()), float(-products.clip(max=0).sum())

    def draw(self, scene: FitScene, figures: tuple[Loss, float, float]) -> None:
        (loss, plus, minus), look, shown = figures, self.state.look, not self.state.view.stage
        signs = {
            1: ("+ Positive product", look.groups[0], SOLID),
            -1: (f"{MINUS} Negative product", look.fit, DASHED),
        }
        keys = [
            Key(name, colour, line=style, opacity=0.25) for name, colour, style in signs.values() if shown
        ]
        if shown and len(loss.x) > _MOST_RECTANGLES:
            keys.append(Key("Drawn for some of the rows"))
        (plot,) = self.page.draw(around_points(scene), FitMarks.bare(line=False), keys)
        some = evenly(len(loss.x), _MOST_RECTANGLES)
        x, y = loss.x[some], loss.y[some]
        with plot.sketch("products", -10) as sketch:
            for sign, (_, colour, style) in signs.items() if shown else ():
                for i in np.flatnonzero(np.sign((x - loss.mean_x) * (y - loss.mean_y)) == sign):
                    sketch.boxes(loss.mean_x, x[i], loss.mean_y, y[i], colour, min(0.2, 2.5 / len(x)))
                    sketch.line([loss.mean_x, x[i], x[i]], [y[i], y[i], loss.mean_y], colour, 1.3, style, 0.9)
            for across, up in np.ndindex(2, 2):
                text, colour, _ = signs[1 if across == up else -1]
                corner = plot.home[0][across], plot.home[1][up]
                sketch.text(*corner, f" {text[0]} ", colour, (across, 1 - up), TITLE, bold=True)
        draw_crosshair(plot, loss)
        self.rectangles.setChecked(shown)
        most, r = np.sqrt(loss.sxx * scene.result.summary.tss), share(scene.result.summary.r)
        sums = f"({number(plus, 6)} − {number(minus, 6)}) / {number(most, 6)}"
        self.readout.setText(
            f"r = (positive − negative) / √(Sxx Syy) = {sums} = {r}"
            if shown
            else f"The means: x̄ = {number(loss.mean_x)} and ȳ = {number(loss.mean_y)}."
        )
