"""Guess the correlation: a cloud of points, a slider, and a running score."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QLayout

from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.views.fit_page import FitPage
from linreg_gui.gui.widgets.basic import button, label, row
from linreg_gui.gui.widgets.number_controls import NumberSlider
from linreg_gui.model.progress import Progress
from linreg_gui.model.teaching.correlation_game import mystery_cloud
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.axes import Axis
from linreg_gui.present.formatting.numbers import fixed
from linreg_gui.present.scenes.cloud import Cloud
from linreg_gui.present.scenes.fit import FitScene

from .base import Activity

_REACH = (-3.4, 3.4)


class Game(Activity[tuple[np.ndarray, np.ndarray, float]]):
    """Its points are its own, and not the document's."""

    figure_keys = ("sample_seed",)
    drawing_keys = ("reveal", "guessed_r")

    def __init__(self, page: FitPage) -> None:
        super().__init__(page)
        # How far off each round's guess was, by the round's seed.
        self.misses: dict[int, float] = {}
        self.state.document_replaced.connect(self.misses.clear)

    def controls(self) -> QLayout:
        self.guess = NumberSlider(
            "Your guess of r",
            (-1, 1),
            (-1, 1),
            lambda r: self.state.set_view(guessed_r=r),
            decimals=2,
        )
        self.go = button("", self._go_on, "primary")
        return row(self.tool("guess", label("Your guess"), self.guess, self.go))

    def invitation(self) -> tuple[str, str] | None:
        if self.state.view.tab != "fit" or self.state.result is None:
            return None
        return "Guess the correlation", "r runs from −1, a falling line, through 0 to 1, a rising line."

    def work(
        self, snapshot: Snapshot, scene: FitScene, progress: Progress
    ) -> tuple[np.ndarray, np.ndarray, float]:
        return mystery_cloud(snapshot.view.sample_seed)

    def draw(self, scene: FitScene, figures: tuple[np.ndarray, np.ndarray, float]) -> None:
        (x, y, r), view, look = figures, self.state.view, self.state.look
        guess, plot = float(np.clip(view.guessed_r, -1, 1)), self.own_plots(1)[0]
        plot.set_up(Axis("Standard deviations from the mean"), Axis(), _REACH, _REACH, Cloud(x, y))
        with plot.over as over:
            if view.reveal:
                over.line(_REACH, r * np.array(_REACH), look.fit, 2.4)
        self.guess.show_value(guess)
        self.guess.box.setFixedWidth(look.px(56))
        self.guess.setEnabled(not view.reveal)
        self.go.setText("Another" if view.reveal else "Reveal r")
        text = "r = ?"
        if view.reveal:
            miss = self.misses.setdefault(view.sample_seed, abs(guess - r))
            text = f"r = {fixed(r, 2)}. You were off by {fixed(miss, 2)}."
        if len(self.misses) > 1:
            average = sum(self.misses.values()) / len(self.misses)
            text += f"   Average miss in {counted(len(self.misses), 'round')}: {fixed(average, 2)}."
        self.readout.setText(text)

    def _go_on(self) -> None:
        view = self.state.view
        if view.reveal:
            self.state.set_view(reveal=None, guessed_r=None, sample_seed=view.sample_seed + 1)
        else:
            self.state.set_view(reveal=True)
