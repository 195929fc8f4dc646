"""Is the slope real? Shuffle y and watch the slopes pile up, beside the t curve with its tails shaded."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLayout

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import SOLID
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.views.fit_drawing import FitMarks
from linreg_gui.gui.widgets.basic import STRETCH, Picker, label, wrapping_row
from linreg_gui.gui.widgets.number_controls import NumberBox
from linreg_gui.model.numerics.distributions import t_density
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.teaching.line_loss import Loss, is_straight
from linreg_gui.model.teaching.resampling import check_resampling
from linreg_gui.model.teaching.slope_test import Alternative, SlopeTest, shuffle
from linreg_gui.present.formatting.axes import NO_AXIS, Axis
from linreg_gui.present.scenes.cloud import Cloud
from linreg_gui.present.scenes.fit import FitScene
from linreg_gui.present.teaching.shuffling import SIDES, ShufflePile, shuffle_pile, shuffle_verdict, t_verdict

from .repeating import FEW, Repeating, Slope

_LARGEST_NULL = 1e12


@dataclass(frozen=True, eq=False)
class Plan:
    slope: Slope
    test: SlopeTest


class Shuffling(Repeating[Plan]):
    figure_keys = ("sampled", "null_slope", "alternative")
    without_squares = (
        "Shuffling and the t curve test a least-squares slope. The results table tests this fit's."
    )

    def controls(self) -> QLayout:
        state = self.state
        self.side = Picker("Alternative hypothesis", lambda side: state.set_view(alternative=side), 10)
        self.null = NumberBox(
            "Slope to test against", -_LARGEST_NULL, _LARGEST_NULL, lambda b: state.set_view(null_slope=b), 10
        )
        self.null.setButtonSymbols(NumberBox.ButtonSymbols.NoButtons)
        question = self.tool("hypothesis", label("Is it"), self.side, self.null)
        return wrapping_row(*self.repeating_tools("Shuffle"), STRETCH, question)

    def work(self, snapshot: Snapshot, scene: FitScene, progress: Progress) -> Plan:
        result, view = snapshot.result, snapshot.view
        check_resampling(result, bootstrap=True)
        if result.weights is not None:
            raise Refusal("Shuffling needs rows that count the same, and these have weights.")
        slope = self.followed(snapshot, scene, progress)
        side = next((side for side in Alternative if side == view.alternative), Alternative.TWO_SIDED)
        null = float(np.clip(view.null_slope, -_LARGEST_NULL, _LARGEST_NULL))
        test = SlopeTest(result, slope.coefficient, null, side)
        if not test.se > 0:
            raise Refusal("This slope has no standard error, so it cannot be tested.")
        return Plan(slope, test)

    def draw(self, scene: FitScene, figures: Plan) -> None:
        look, test, count = self.state.look, figures.test, self.count(scene.result)
        keys = [Key("Shuffled", look.muted, line=SOLID), Key("As extreme", look.test, opacity=0.7)]
        self.page.draw(figures.slope.scene, FitMarks.bare(), keys, spare=1 if self.state.view.stage else 2)
        self.offer(figures.slope)
        self.side.offer([(words, side.value) for side, words in SIDES.items()], test.alternative)
        self.null.show_value(test.null)
        self.null.setFixedWidth(look.px(64))
        seed = self.state.view.sample_seed
        self.repeat(
            scene.result,
            lambda progress: shuffle_pile(test, shuffle(test, count, seed, progress)),
            partial(self._draw_pile, figures),
        )

    def _draw_pile(self, plan: Plan, pile: ShufflePile) -> None:
        look, test, (data, slopes, *curve) = self.state.look, plan.test, self.canvas.plots
        if is_straight(test.result):
            self._draw_shuffled(data, Loss.of(test.result), pile)
        else:
            data.sketch("shuffles").clear()
        slopes.set_up(Axis("Slope"), Axis("Shuffles"), pile.slope_range, (0, pile.tallest))
        with slopes.under as under:
            left, right = pile.edges[:-1], pile.edges[1:]
            under.boxes(left, right, 0, pile.extreme, look.test, 0.85)
            under.boxes(left, right, pile.extreme, pile.counts, look.muted, 0.4)
        if curve:
            self._draw_curve(curve[0], test, pile)
        for plot, at, name in zip((slopes, *curve), (test.estimate, test.t), ("Ours", "Our t"), strict=False):
            with plot.sketch("ours") as sketch:
                top = plot.home[1][1]
                sketch.line(at, [0, 0.92 * top], look.fit, 2.4)
                sketch.text(
                    at, top, name, look.fit, (float(np.interp(at, plot.home[0], (0, 1))), 0), bold=True
                )
        self.readout.setText("\n".join([shuffle_verdict(test, pile), *([t_verdict(test)] if curve else [])]))

    def _draw_shuffled(self, plot: Plot, loss: Loss, pile: ShufflePile) -> None:
        """The latest shuffles' lines. While there are few, the last one's points replace the data's."""
        slopes, few = pile.shuffles.slopes[-100:], len(pile.shuffles.slopes) <= FEW
        if few and len(slopes):
            plot.set_points(Cloud(loss.x, pile.shuffles.latest))
        ends = np.array(plot.home[0])
        heights = loss.mean_y + np.outer(slopes, ends - loss.mean_x)
        with plot.sketch("shuffles", 12) as sketch:
            sketch.line(ends, heights, self.state.look.muted, 1.6 if few else 1, SOLID, 0.9 if few else 0.2)

    def _draw_curve(self, plot: Plot, test: SlopeTest, pile: ShufflePile) -> None:
        look, df = self.state.look, test.result.df_resid
        low, high = ((end - test.null) / test.se for end in pile.slope_range)
        plot.set_up(Axis(f"t, with {df:,} df"), NO_AXIS, (low, high), (0, 0.46))
        with plot.under as under, plot.over as over:
            for start, end in np.clip(test.tails(), low, high):
                t = np.linspace(start, end, 200)
                under.band(t, 0 * t, t_density(t, df), look.test, 0.85)
            t = np.union1d(np.linspace(low, high, 100), np.linspace(-5, 5, 100))
            over.line(t, t_density(t, df), look.ink, 1.6)
