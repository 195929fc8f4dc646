"""An activity with a line of the user's own, which is the view setting "guess"."""

from __future__ import annotations

from typing import Any

import numpy as np

from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.widgets.basic import shortened
from linreg_gui.model.progress import Progress
from linreg_gui.model.teaching.line_loss import Line, Loss
from linreg_gui.present.formatting.numbers import MINUS, number
from linreg_gui.present.scenes.fit import FitScene

from .base import Activity, loss_of
from .marks import draw_squares

# Where the handles are, as shares of the plot's width.
_HANDLES = np.array([0.2, 0.8])
# What one key press moves, as a share of the plot's height.
_NUDGE = 0.01
# A guess with this many times the flat line's loss was made for other data.
_LOST = 1_000


class OwnLine(Activity[Loss]):
    without_squares = "A logistic fit makes the outcomes as likely as it can, and has no squares to shrink."

    # The line that is drawn, and the one that was when the drag began.
    line = _grabbed = (0.0, 0.0)

    def work(self, snapshot: Snapshot, scene: FitScene, progress: Progress) -> Loss:
        return loss_of(snapshot.result)

    def guess(self, loss: Loss) -> Line:
        line = self.state.view.guess or loss.flat
        return line if loss.at(line) <= _LOST * loss.at(loss.flat) else loss.flat

    def set_guess(self, line: Line) -> None:
        self.state.set_view(guess=(float(line[0]), float(line[1])), steps=None)

    def draw_line(self, plot: Plot, loss: Loss, line: Line) -> None:
        self.line, look = line, self.state.look
        left, right = plot.home[0]
        ends, holds = np.array([2 * left - right, 2 * right - left]), left + (right - left) * _HANDLES
        with plot.sketch("own line") as sketch:
            sketch.line(ends, line[0] + line[1] * ends, look.test, 2.6)
            sketch.rings(holds, line[0] + line[1] * holds, look.test, 7)
        draw_squares(plot, loss, line, look.test)

    def drag(self, plot: Plot, event: Any) -> bool:
        """A drag in the middle lifts the line. One to either side swings it about the far handle."""
        if event.isStart():
            self._grabbed = self.line
        start, now = plot.to_data(event.buttonDownScenePos()), plot.to_data(event.scenePos())
        (left, right), (intercept, slope) = plot.home[0], self._grabbed
        share = (start.x() - left) / (right - left)
        lift = now.y() - start.y()
        if abs(share - 0.5) < 0.15:
            self.set_guess((intercept + lift, slope))
        else:
            pivot = left + (right - left) * _HANDLES[int(share < 0.5)]
            turn = lift / (start.x() - pivot)
            self.set_guess((intercept - turn * pivot, slope + turn))
        return True

    def nudge(self, across: int, up: int) -> None:
        if (loss := self.figures) is not None:
            (left, right), (low, high) = self.canvas.plots[0].home
            step = _NUDGE * (high - low)
            turn = -across * 2 * step / (right - left)
            self.set_guess((self.line[0] + up * step - turn * loss.mean_x, self.line[1] + turn))


def line_text(scene: FitScene, line: Line) -> str:
    """With a hat for the target's name, which could push the numbers out of the legend."""
    sign = MINUS if line[1] < 0 else "+"
    return f"ŷ = {number(line[0])} {sign} {number(abs(line[1]))} {shortened(scene.panels[0].axis.label, 24)}"
