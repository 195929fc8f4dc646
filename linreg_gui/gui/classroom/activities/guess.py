"""Guess the line: drag your own, watch its squares, then reveal the best one."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtWidgets import QLayout

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import SOLID
from linreg_gui.gui.views.fit_drawing import FitMarks
from linreg_gui.gui.widgets.basic import STRETCH, ElidedLabel, button, row
from linreg_gui.model.teaching.line_loss import Loss, is_straight
from linreg_gui.present.formatting.numbers import number, percent
from linreg_gui.present.results.equation import predicted
from linreg_gui.present.scenes.fit import FitScene

from .base import around_points
from .marks import draw_squares, square_keys
from .own_line import OwnLine, line_text


class Guess(OwnLine):
    drawing_keys = ("guess", "reveal")

    def controls(self) -> QLayout:
        state = self.state
        self.reveal = button("", lambda: state.set_view(reveal=not state.view.reveal), "primary")
        again = button("Start again", lambda: state.set_view(guess=None, reveal=None))
        hint = ElidedLabel("Drag the line, or use Shift and the arrow keys.", "small")
        return row(self.tool("reveal", self.reveal), self.tool("restart", again, hint), STRETCH)

    def invitation(self) -> tuple[str, str] | None:
        result, view = self.state.result, self.state.view
        if result is None or not is_straight(result) or view.reveal or view.tab != "fit":
            return None
        formula = result.spec.formula
        return f"{predicted(result)} = ? + ? {formula.features[0]}", "Where does the best line go?"

    def draw(self, scene: FitScene, figures: Loss) -> None:
        revealed, line, look = self.state.view.reveal, self.guess(figures), self.state.look
        keys = [Key(f"Yours: {line_text(scene, line)}", look.test, line=SOLID)]
        keys += [Key("Best", look.fit, line=SOLID)] if revealed else []
        keys += square_keys(figures)
        scene = around_points(scene if revealed else _nameless(scene))
        plots = self.page.draw(scene, FitMarks.bare(line=False), keys, spare=1 if revealed else 0)
        self.draw_line(plots[0], figures, line)
        if revealed:
            self._draw_best(plots[1], scene, figures)
        self.reveal.setText("Hide the best line" if revealed else "Reveal the best line")
        total = figures.at(line)
        gap = _gap(total, figures.least) if revealed else ""
        self.readout.setText(f"Your squares add up to {number(total)}.{gap}")

    def _draw_best(self, plot: Plot, scene: FitScene, loss: Loss) -> None:
        """Beside the guess and to the same scale, so that the two lots of squares can be compared."""
        panel, look, (intercept, slope) = scene.panels[0], self.state.look, loss.best
        plot.set_up(panel.axis, scene.axis, panel.x_range, scene.y_range, panel.cloud, crowding=2)
        with plot.over as over:
            over.line(panel.x_range, [intercept + slope * x for x in panel.x_range], look.fit, 2.6)
        draw_squares(plot, loss, loss.best, look.fit)


def _nameless(scene: FitScene) -> FitScene:
    """Points that are not rows have no hover card, which would tell their fitted values."""
    panel = scene.panels[0]
    return replace(scene, panels=(replace(panel, cloud=replace(panel.cloud, rows=None)),))


def _gap(total: float, least: float) -> str:
    more = f" Yours is {percent(total / least - 1, 2)} more." if least else ""
    return f" The least possible is {number(least)}.{more}"
