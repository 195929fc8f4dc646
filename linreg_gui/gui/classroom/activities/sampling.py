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
from linreg_gui.gui.widgets.basic import STRETCH, Picker, wrapping_row
from linreg_gui.model.progress import Progress
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.model.teaching.resampling import (
    check_resampling,
    knows_truth,
    latest_sample,
    resample,
)
from linreg_gui.present.formatting.axes import NO_AXIS, Axis, Range, span
from linreg_gui.present.formatting.numbers import number, percent
from linreg_gui.present.scenes.cloud import NO_POINTS, Cloud
from linreg_gui.present.scenes.fit import FitScene
from linreg_gui.present.teaching.sampling import ENOUGH, SHOWN_INTERVALS, Pile, pile, tally

from .repeating import FEW, Repeating, Slope

# The most rows of the latest sample that are drawn.
_MOST_LATEST = 500
# The slopes' axis is let go once the pile would take less than this share of it.
_LEAST_SHARE = 0.1
_SOURCES = [("New samples", False), ("Bootstrap", True)]


@dataclass(frozen=True, eq=False)
class Plan:
    """What is to be sampled."""

    slope: Slope
    truth_is_known: bool
    # None for a bootstrap.
    truth: Generator | None


class Sampling(Repeating[Plan]):
    figure_keys = ("sampled", "bootstrap")
    without_squares = "Sampling refits by least squares, which a logistic fit does not use."

    pile: Pile | None = None
    # What the slopes' axis was last set for, and its range.
    _axis: tuple[object, Range] | None = None

    def controls(self) -> QLayout:
        state = self.state
        self.source = Picker("Where samples come from", lambda on: state.set_view(bootstrap=on), 10)
        draw, slope = self.repeating_tools("Draw")
        return wrapping_row(draw, STRETCH, slope, self.tool("source", self.source))

    def work(self, snapshot: Snapshot, scene: FitScene, progress: Progress) -> Plan:
        result, truth = snapshot.result, snapshot.document.truth
        check_resampling(result, bootstrap=False)
        slope = self.followed(snapshot, scene, progress)
        known = knows_truth(result, truth, slope.coefficient)
        if not known or snapshot.view.bootstrap:
            check_resampling(result, bootstrap=True)
            panels = tuple(replace(panel, truth=None) for panel in slope.scene.panels)
            slope, truth = replace(slope, scene=replace(slope.scene, panels=panels)), None
        return Plan(slope, known, truth)

    def draw(self, scene: FitScene, figures: Plan) -> None:
        result, look, plan = scene.result, self.state.look, figures
        count, seed = self.count(result), self.state.view.sample_seed
        latest = _latest_points(plan, count, seed)
        if plan.truth is None:
            middle = Key(f"Middle {percent(result.spec.level)}", look.groups[0], opacity=0.55)
            keys = [Key("Resamples", look.muted, line=SOLID), *([middle] if count >= ENOUGH else [])]
        else:
            keys = [Key("Samples", look.muted, line=SOLID), Key("Theory", look.ink, line=SOLID)]
            keys.append(Key("Interval misses", look.test, line=SOLID))
        keys += [Key("○ Latest sample")] if len(latest) else []
        plots = self.page.draw(
            plan.slope.scene, FitMarks.bare(truth=True), keys, spare=2 if plan.truth else 1
        )
        self.source.offer(_SOURCES, plan.truth is None)
        self.source.setVisible(plan.truth_is_known)
        self.offer(plan.slope)
        with plots[0].sketch("latest", 10) as sketch:
            sketch.rings(latest.x, latest.y, look.muted, 3)

        def sample(progress: Progress) -> Pile:
            return pile(
                plan.slope.scene, resample(result, plan.truth, plan.slope.coefficient, count, seed, progress)
            )

        self.repeat(result, sample, partial(self._draw_pile, plan))

    def withdraw(self) -> None:
        super().withdraw()
        self.pile = None

    def forget(self) -> None:
        self._axis = None

    def _held_axis(self, plan: Plan, needed: Range) -> Range:
        """It does not shrink with the pile, which would hide that the pile has narrowed."""
        subject = (self.which.value, plan.truth and plan.truth.slopes, self.state.view.sample_seed)
        if self._axis is not None and self._axis[0] == subject:
            held = span(needed, self._axis[1], margin=0)
            needed = held if np.ptp(needed) > _LEAST_SHARE * np.ptp(held) else needed
        self._axis = subject, needed
        return span(needed, self.state.view.slope_axis or needed, margin=0)

    def _draw_pile(self, plan: Plan, found: Pile) -> None:
        self.pile, look = found, self.state.look
        data, slopes = self.canvas.plots[:2]
        with data.sketch("samples", 12) as sketch:
            few = len(found.lines[1]) <= 20
            sketch.line(*found.lines, look.muted, 1.2 if few else 1 / look.scale, SOLID, 0.8 if few else 0.22)
        name = "Slope" if len(plan.slope.choices) == 1 else f"Slope of {self.which.currentText()}"
        slope_range = self._held_axis(plan, found.slope_range)
        slopes.set_up(
            Axis(name), Axis("Samples" if plan.truth else "Resamples"), slope_range, (0, found.tallest)
        )
        with slopes.under as under, slopes.over as over:
            inside = found.edges.clip(*found.middle or slope_range)
            under.boxes(inside[:-1], inside[1:], 0, found.counts, look.groups[0], 0.55)
            if plan.truth:
                over.line(*found.theory, look.ink, 1.6)
            elif found.middle:
                under.boxes(found.edges[:-1], found.edges[1:], 0, found.counts, look.muted, 0.25)
                for side, end in enumerate(found.middle):
                    over.line(end, [0, found.tallest / 2], look.ink, 1.6)
                    over.text(end, found.tallest / 2, number(end, 3), look.ink, (1 - side, 1), bold=True)
        if plan.truth:
            self._draw_intervals(self.canvas.plots[2], found, span(slope_range, margin=0.2))
        for plot in self.canvas.plots[1:]:
            with plot.sketch("target") as sketch:
                colour, style = (look.truth, DASHED) if plan.truth else (look.fit, SOLID)
                sketch.line(found.samples.target, plot.home[1], colour, 2, style)
        self.readout.setText(tally(found, plan.slope.scene.result))

    def _draw_intervals(self, plot: Plot, found: Pile, across: Range) -> None:
        look, samples = self.state.look, found.samples
        count = len(samples.estimate)
        last = np.arange(max(0, count - SHOWN_INTERVALS), count)
        title = "Intervals" if count <= SHOWN_INTERVALS else f"Last {SHOWN_INTERVALS} intervals"
        plot.set_up(Axis(title), NO_AXIS, across, (-1, max(len(last), 20)))
        places, missed = last - last[:1], samples.missed[last]
        middle, margin = samples.estimate[last], samples.margin[last]
        with plot.over as over, plot.sketch("misses", 35) as misses:
            misses.rings(middle[missed], places[missed], look.test, 2.5)
            for which, colour, width in ((~missed, look.groups[0], 1), (missed, look.test, 2.2)):
                low, high, at = (middle - margin)[which], (middle + margin)[which], places[which]
                over.segments((low, at), (high, at), colour, width if len(last) > 30 else width + 1)


def _latest_points(plan: Plan, count: int, seed: int) -> Cloud:
    result, truth = plan.slope.scene.result, plan.truth
    if truth is None or not 0 < count <= FEW or plan.slope.scene.adjustable or result.n_used > _MOST_LATEST:
        return NO_POINTS
    table = latest_sample(result, truth, count, seed)
    return Cloud(table[str(plan.slope.scene.panels[0].feature)].values, table[truth.target].values)
