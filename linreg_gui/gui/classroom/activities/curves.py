"""Bias and variance: the curves of many samples, across the whole plot, with a slider for the degree."""

from __future__ import annotations

from PySide6.QtWidgets import QLayout

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.sketch import SOLID
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.views.fit_drawing import FitMarks
from linreg_gui.gui.widgets.basic import button, row
from linreg_gui.model.answers.averages import averages
from linreg_gui.model.progress import Progress
from linreg_gui.model.teaching.bias_variance import ManyCurves, many_curves
from linreg_gui.model.teaching.resampling import check_resampling, knows_truth
from linreg_gui.present.formatting.numbers import number
from linreg_gui.present.scenes.fit import FitScene

from .base import around_points
from .degree import Polynomial


class Curves(Polynomial[ManyCurves]):
    figure_keys = ("sample_seed",)

    def controls(self) -> QLayout:
        state = self.state
        again = button("New samples", lambda: state.set_view(sample_seed=state.view.sample_seed + 1))
        return row(super().controls(), self.tool("draw", again))

    def work(self, snapshot: Snapshot, scene: FitScene, progress: Progress) -> ManyCurves:
        result, truth = snapshot.result, snapshot.document.truth
        self.check_polynomial(result)
        known = truth is not None and len(truth.slopes) == 1 and knows_truth(result, truth, 1)
        check_resampling(result, bootstrap=not known)
        along = averages(result, scene.panels[0].curves[0].settings).gradient
        return many_curves(result, truth if known else None, along, snapshot.view.sample_seed, progress)

    def draw(self, scene: FitScene, figures: ManyCurves) -> None:
        look, count, x = self.state.look, len(figures.curves), scene.panels[0].curves[0].x
        source = "resamples" if figures.squared_bias is None else "samples"
        keys = [
            Key(f"Fits to {count} {source}", look.muted, line=SOLID),
            Key("Average fit", look.fit, line=SOLID),
        ]
        (plot,) = self.page.draw(around_points(scene), FitMarks.bare(line=False, truth=True), keys)
        with plot.sketch("samples", -5) as sketch:
            sketch.line(x, figures.curves, look.muted, 1, SOLID, 0.3)
        with plot.sketch("average", 15) as sketch:
            sketch.line(x, figures.average, look.fit, 6, SOLID, 0.55)
        degree, variance, bias = self.show_degree(scene.result), figures.variance, figures.squared_bias
        if bias is None:
            text = f"variance {number(variance, 3)}. To find the bias takes a known truth."
        else:
            # An unbiased fit is left with rounding.
            bias = bias if bias > 1e-12 * variance else 0.0
            text = f"bias² {number(bias, 3)} + variance {number(variance, 3)} = {number(bias + variance, 3)}."
        self.readout.setText(f"Degree {degree}: {text}")
