"""Guess the line: drag your own, watch its squares, then reveal the best one."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtWidgets import QLayout

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.sketch import SOLID
from linreg_gui.gui.views.fit_drawing import FitMarks
from linreg_gui.gui.widgets.basic import STRETCH, ElidedLabel, button, row
from linreg_gui.model.teaching.line_loss import Loss, is_straight
from linreg_gui.present.formatting.numbers import number, percent
from linreg_gui.present.results.equation import predicted
from linreg_gui.present.scenes.fit import FitScene

from .base import around_points
from .marks import MOST_SQUARES
from .own_line import OwnLine, line_text


class Guess(OwnLine):
    drawing_keys = ("guess", "reveal")

    def controls(self) -> QLayout:
        state = self.state
        self.reveal = button("", lambda: state.set_view(reveal=not state.view.reveal), "primary")
        again = button("Start again", lambda: state.set_view(guess=None, reveal=None))
        hint = ElidedLabel("Drag the line, or use Shift and the arrow keys.", "small")
        return row(self.reveal, again, hint, STRETCH)

    def invitation(self) -> tuple[str, str] | None:
        result, view = self.state.result, self.state.view
        if result is None or not is_straight(result) or view.reveal or view.tab != "fit":
            return None
        formula = result.spec.formula
        return f"{predicted(result)} = ? + ? {formula.features[0]}", "Where does the best line go?"

    def draw(self, scene: FitScene, figures: Loss) -> None:
        revealed, line, look = self.state.view.reveal, self.guess(figures), self.state.look
        keys = [Key(f"Your line: {line_text(scene, line)}", look.test, line=SOLID)]
        keys += [Key("Squares for a sample of the rows")] if len(figures.x) > MOST_SQUARES else []
        self.page.draw(
            around_points(scene if revealed else _nameless(scene)), FitMarks.bare(line=revealed), keys
        )
        self.draw_line(self.canvas.plots[0], figures, line)
        self.reveal.setText("Hide the best line" if revealed else "Reveal the best line")
        total = figures.at(line)
        self.readout.setText(
            f"Your squares add up to {number(total)}." + revealed * _gap(total, figures.least)
        )


def _nameless(scene: FitScene) -> FitScene:
    """Points that are not rows have no hover card, which would tell their fitted values."""
    panel = scene.panels[0]
    return replace(scene, panels=(replace(panel, cloud=replace(panel.cloud, rows=None)),))


def _gap(total: float, least: float) -> str:
    share = f" ({percent(total / least - 1, 2)})" if least else ""
    return f" The least possible is {number(least)}, so the gap is {number(total - least)}{share}."
