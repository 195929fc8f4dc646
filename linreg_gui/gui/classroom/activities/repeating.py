"""An activity that fits again and again, and follows one slope."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.views.fit_page import FitPage
from linreg_gui.gui.widgets.basic import Picker, button, label
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.teaching.resampling import most_samples
from linreg_gui.present.scenes.fit import FitScene, fit_scene
from linreg_gui.view_settings import ViewSettings

from .base import Activity, Figures, around_points, needs_line

Pile = TypeVar("Pile")

# The latest fit's points are shown while there are this few.
FEW = 10
# Fits times rows that take less than a frame.
_QUICK_CELLS = 20_000


@dataclass(frozen=True, eq=False)
class Slope:
    """The coefficient that is followed, the scene along its feature, and the others by label and name."""

    scene: FitScene
    coefficient: int
    choices: list[tuple[str, str]]


class Repeating(Activity[Figures]):
    drawing_keys = ("samples", "sample_seed", "slope_axis", "stage")
    widths = (5, 4, 3)

    def __init__(self, page: FitPage) -> None:
        super().__init__(page)
        self._worker = self.state.new_worker()

    def repeating_tools(self, verb: str) -> list[QWidget]:
        state = self.state
        self.which = Picker("Whose slope", lambda name: state.set_view(sampled=name), 11)
        more = [button(f"{n:,}", partial(self._add, n), "primary") for n in (1, 10, 1_000)]
        clear = button("Clear", lambda: state.set_view(samples=None, sample_seed=state.view.sample_seed + 1))
        return [self.tool("draw", label(verb), *more, clear), self.tool("slope", self.which)]

    def followed(self, snapshot: Snapshot, scene: FitScene, progress: Progress) -> Slope:
        result, found = snapshot.result, snapshot.result.coefficients
        slopes = [j for j in range(result.has_intercept, len(found.names)) if not found.aliased[j]]
        if not slopes:
            raise needs_line(result, "This needs a slope to follow.")
        chosen = next((j for j in slopes if found.names[j] == snapshot.view.sampled), slopes[0])
        if len(result.feature_names) > 1:
            feature = result.coding.coefficients[chosen].parts[0][0].columns[0]
            scene = fit_scene(
                result, snapshot.document.truth, ViewSettings(focus=feature), progress, plain_x=True
            )
        scene = scene if scene.panels[0].axis.levels else around_points(scene, 0.06)
        return Slope(scene, chosen, [(found.labels[j], found.names[j]) for j in slopes])

    def offer(self, slope: Slope) -> None:
        self.which.offer(slope.choices, slope.scene.result.coefficients.names[slope.coefficient])
        self.which.setVisible(len(slope.choices) > 1)

    def count(self, result: Result) -> int:
        return min(self.state.view.samples, most_samples(result))

    def repeat(self, result: Result, work: Callable[[Progress], Pile], draw: Callable[[Pile], None]) -> None:
        self._worker.run(
            work,
            draw,
            self._clear,
            quick=max(self.count(result), 1) * result.n_used <= _QUICK_CELLS,
            title="Sampling",
            cancelled=lambda: self.state.set_view(samples=None),
        )

    def withdraw(self) -> None:
        self._worker.abandon()

    def _add(self, more: int) -> None:
        if self.figures is not None and (result := self.state.result) is not None:
            wanted, most = self.count(result) + more, most_samples(result)
            self.state.set_view(samples=min(wanted, most))
            if wanted > most:
                self.state.report(Refusal(f"This data allows up to {most:,} samples. Clear them to go on."))
