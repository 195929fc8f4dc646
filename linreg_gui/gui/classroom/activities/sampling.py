"""Sampling: fit sample after sample, and watch the lines, the slopes and the intervals pile up."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLayout

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import DASHED, SOLID
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.views.fit_drawing import FitMarks
from linreg_gui.gui.views.fit_page import FitPage
from linreg_gui.gui.widgets.basic import STRETCH, Picker, button, label, row
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.model.teaching.resampling import (
    check_resampling,
    knows_truth,
    latest_sample,
    most_samples,
    resample,
)
from linreg_gui.present.formatting.axes import Axis, Range, span
from linreg_gui.present.scenes.cloud import NO_POINTS, Cloud
from linreg_gui.present.scenes.fit import FitScene, fit_scene
from linreg_gui.present.scenes.sampling import SHOWN_INTERVALS, Pile, pile, tally

from .base import Activity, around_points, needs_line
from .marks import Rings

# Samples times rows that fit in a frame.
_QUICK_CELLS = 20_000
# The latest sample's points are shown while there are this few samples, of this few rows.
_FEW, _MOST_LATEST = 10, 500
_SOURCES = [("New samples", False), ("Bootstrap", True)]


@dataclass(frozen=True, eq=False)
class Plan:
    """What is to be sampled."""

    scene: FitScene
    coefficient: int
    choices: list[tuple[str, str]]
    truth_is_known: bool
    # None for a bootstrap.
    truth: Generator | None


class Sampling(Activity[Plan]):
    figure_keys = ("sampled", "bootstrap")
    drawing_keys = ("samples", "sample_seed", "slope_axis")

    def __init__(self, page: FitPage) -> None:
        super().__init__(page)
        self.pile: Pile | None = None
        self.misses = Rings(2.5)
        self.latest = Rings(3, 10)
        self._worker = self.state.new_worker()

    def controls(self) -> QLayout:
        state = self.state
        self.source = Picker("Where samples come from", lambda on: state.set_view(bootstrap=on), 10)
        self.which = Picker("Whose slope", lambda name: state.set_view(sampled=name), 11)
        draws = [button(f"{n:,}", partial(self._draw_more, n), "primary") for n in (1, 10, 1_000)]
        clear = button("Clear", lambda: state.set_view(samples=None, sample_seed=state.view.sample_seed + 1))
        return row(label("Draw"), *draws, clear, STRETCH, self.which, self.source)

    def work(self, snapshot: Snapshot, scene: FitScene, progress: Progress) -> Plan:
        result, found, view = snapshot.result, snapshot.result.coefficients, snapshot.view
        slopes = [j for j in range(result.spec.formula.intercept, len(found.names)) if not found.aliased[j]]
        if not slopes:
            raise needs_line(result, "Sampling needs a slope to follow.")
        chosen = next((j for j in slopes if found.names[j] == view.sampled), slopes[0])
        known = knows_truth(result, snapshot.document.truth, chosen)
        truth = snapshot.document.truth if known and not view.bootstrap else None
        check_resampling(result, bootstrap=truth is None)
        feature = result.coding.coefficients[chosen].parts[0][0].columns[0]
        same = len(result.spec.formula.features) == 1 and truth is snapshot.document.truth
        own = scene if same else fit_scene(result, truth, focus=feature, progress=progress)
        own = own if own.panels[0].axis.levels else around_points(own, 0.06)
        return Plan(own, chosen, [(found.labels[j], found.names[j]) for j in slopes], known, truth)

    def draw(self, scene: FitScene, figures: Plan) -> None:
        result, look, plan = scene.result, self.state.look, figures
        drawn = "Bootstrap samples" if plan.truth is None else "Samples"
        keys = [Key(drawn, look.muted, line=SOLID), Key("Theory", look.ink, line=SOLID)]
        keys.append(Key("Interval misses", look.test, line=SOLID))
        count, seed = min(self.state.view.samples, most_samples(result)), self.state.view.sample_seed
        latest = _latest_points(plan, count, seed)
        keys += [Key("○ Latest sample")] if len(latest) else []
        shown = replace(FitMarks.bare(), truth=True)
        self.page.draw(plan.scene, shown, keys, spare=[(0, 1, 1), (0, 2, 1)])
        self.source.offer(_SOURCES, plan.truth is None)
        self.source.setVisible(plan.truth_is_known)
        self.which.offer(plan.choices, result.coefficients.names[plan.coefficient])
        self.which.setVisible(len(plan.choices) > 1)
        self.latest.show_rings(self.canvas.plots[0], latest.x, latest.y, look.muted)

        def sample(progress: Progress) -> Pile:
            return pile(plan.scene, resample(result, plan.truth, plan.coefficient, count, seed, progress))

        self._worker.run(
            sample,
            partial(self._draw_pile, plan),
            self._clear,
            quick=count * result.n_used <= _QUICK_CELLS,
            title="Sampling",
            cancelled=lambda: self.state.set_view(samples=None),
        )

    def withdraw(self) -> None:
        self._worker.abandon()
        self.misses.hide()
        self.latest.hide()
        self.pile = None

    def _draw_more(self, more: int) -> None:
        if self.figures is not None:
            most = most_samples(self.figures.scene.result)
            wanted = min(self.state.view.samples, most) + more
            self.state.set_view(samples=min(wanted, most))
            if wanted > most:
                self.state.report(Refusal(f"This data allows up to {most:,} samples. Clear them to go on."))

    def _draw_pile(self, plan: Plan, found: Pile) -> None:
        self.pile, look = found, self.state.look
        data, slopes, intervals = self.canvas.plots
        with data.sketch("samples", 12) as sketch:
            few = found.n_lines <= 20
            sketch.line(*found.lines, look.muted, 1.2 if few else 1 / look.scale, SOLID, 0.8 if few else 0.22)
        name = "Slope" if len(plan.choices) == 1 else f"Slope of {self.which.currentText()}"
        slopes.set_axes(Axis(name), Axis("Samples"))
        wanted = np.array(self.state.view.slope_axis or found.slope_range)
        slope_range = span(found.slope_range, wanted, margin=0)
        slopes.frame(slope_range, (0, found.tallest))
        with slopes.under as under, slopes.over as over:
            edges = found.edges
            under.boxes(
                edges[:-1], edges[1:], np.zeros(len(found.counts)), found.counts, look.groups[0], 0.55
            )
            over.line(*found.theory, look.ink, 1.6)
        self._draw_intervals(intervals, found, span(slope_range, margin=0.2))
        for plot in (slopes, intervals):
            plot.set_points(NO_POINTS)
            with plot.sketch("target") as sketch:
                colour, style = (look.truth, DASHED) if plan.truth else (look.fit, SOLID)
                sketch.line([found.samples.target] * 2, plot.home[1], colour, 2, style)
        self.readout.setText(tally(found.samples, plan.scene.result.spec.level))

    def _draw_intervals(self, plot: Plot, found: Pile, across: Range) -> None:
        look, samples = self.state.look, found.samples
        count = len(samples.estimate)
        last = np.arange(max(0, count - SHOWN_INTERVALS), count)
        plot.set_axes(
            Axis("Intervals" if count <= SHOWN_INTERVALS else f"Last {SHOWN_INTERVALS} intervals"), Axis()
        )
        plot.getAxis("left").setStyle(showValues=False)
        plot.frame(across, (-1, max(len(last), 20)))
        places, missed = last - last[:1], samples.missed[last]
        middle, margin = samples.estimate[last], samples.margin[last]
        with plot.over as over:
            for which, colour, width in ((~missed, look.groups[0], 1), (missed, look.test, 2.2)):
                low, high, at = (middle - margin)[which], (middle + margin)[which], places[which]
                over.segments((low, at), (high, at), colour, width if len(last) > 30 else width + 1)
        self.misses.show_rings(plot, middle[missed], places[missed], look.test)


def _latest_points(plan: Plan, count: int, seed: int) -> Cloud:
    result, truth = plan.scene.result, plan.truth
    if truth is None or not 0 < count <= _FEW or plan.scene.adjustable or result.n_used > _MOST_LATEST:
        return NO_POINTS
    table = latest_sample(result, truth, count, seed)
    return Cloud(table[str(plan.scene.panels[0].feature)].values, table[truth.target].values)
