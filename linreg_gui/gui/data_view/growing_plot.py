"""The plot beside a table that is being typed."""

from __future__ import annotations

from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower
from linreg_gui.gui.views.fit_drawing import FitMarks, draw_fit
from linreg_gui.gui.views.fit_page import prepare_fit
from linreg_gui.gui.views.page import PlotPage
from linreg_gui.present.scenes.fit import FitScene


class GrowingPlot(PlotPage):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, Canvas(state, "Plot of the typed rows"))
        self.control_bar.hide()
        self.follower = Follower(self, state, prepare_fit, self._draw, self._clear, view_keys=("focus",))

    def _draw(self, scene: FitScene) -> None:
        draw_fit(self.canvas, scene, FitMarks.bare(line=scene.result.n_used > 1))
        self.set_caption("")

    def _clear(self, _: object) -> None:
        self.canvas.wipe()
        self.set_caption("The plot grows here as you type.")
