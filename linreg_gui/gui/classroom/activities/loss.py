"""The loss surface: every line as a point on a map of RSS, and gradient descent across it."""

from __future__ import annotations

from typing import Any

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLayout, QSizePolicy

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import SOLID
from linreg_gui.gui.views.fit_drawing import FitMarks
from linreg_gui.gui.views.fit_page import FitPage
from linreg_gui.gui.widgets.basic import button, label, row
from linreg_gui.gui.widgets.number_controls import NumberSlider
from linreg_gui.model.teaching.line_loss import Line, Loss
from linreg_gui.present.formatting.axes import Axis, span
from linreg_gui.present.formatting.numbers import number
from linreg_gui.present.scenes.fit import FitScene

from .base import around_points
from .own_line import OwnLine

MOST_STEPS = 500
_RATES = (0.01, 1.2)
_STEP_MILLISECONDS = 110
# The contours, as distances from the best line, where the flat line through the mean is at about 1.
_RINGS = np.array([0.15, 0.3, 0.5, 0.75, 1.0, 1.4, 2.0, 2.8])
# A descent has arrived when it is this close to the least loss, as a share of that loss.
_ARRIVED = 1e-4


class LossSurface(OwnLine):
    drawing_keys = ("guess", "rate", "steps")

    def __init__(self, page: FitPage) -> None:
        super().__init__(page)
        self._running = QTimer(self, interval=_STEP_MILLISECONDS)
        self._running.timeout.connect(self._step)
        self.state.document_replaced.connect(self._running.stop)

    def controls(self) -> QLayout:
        state = self.state
        self.rate = NumberSlider(
            "Learning rate", _RATES, _RATES, lambda rate: state.set_view(rate=rate), decimals=2
        )
        self.run = button("Descend", self._toggle_running, "primary")
        back = button("Reset", lambda: self.set_guess(self.guess(self.figures)) if self.figures else None)
        descend = self.tool("descend", self.run, button("One step", self._step), back)
        descend.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        controls = row(descend, self.tool("rate", label("Learning rate"), self.rate))
        controls.addStretch(0)
        return controls

    def path(self, loss: Loss) -> list[Line]:
        return loss.descend(self.guess(loss), self._rate(), self._steps())

    def draw(self, scene: FitScene, figures: Loss) -> None:
        look, path = self.state.look, self.path(figures)
        keys = [Key("Your line", look.test, line=SOLID), Key("Contours of RSS", look.accent, line=SOLID)]
        data, surface = self.page.draw(around_points(scene), FitMarks.bare(), keys, spare=1)
        self.draw_line(data, figures, path[-1])
        self._draw_surface(surface, scene, figures, path)
        self.rate.show_value(self._rate())
        self.rate.box.setFixedWidth(look.px(56))
        self.run.setText("Pause" if self._running.isActive() else "Descend")
        self.readout.setText(progress_text(figures, path))

    def withdraw(self) -> None:
        self._running.stop()

    def set_guess(self, line: Line) -> None:
        if self._running.isActive():
            self._toggle_running()
        super().set_guess(line)

    def drag(self, plot: Plot, event: Any) -> bool:
        return super().drag(plot, event) if plot is self.canvas.plots[0] else self._go_to(plot, event)

    def click(self, plot: Plot, event: Any) -> bool:
        return plot is not self.canvas.plots[0] and not event.double() and self._go_to(plot, event)

    def _go_to(self, surface: Plot, event: Any) -> bool:
        if (loss := self.figures) is not None:
            at = surface.to_data(event.scenePos())
            self.set_guess((at.x() - at.y() * loss.origin, at.y()))
        return True

    def _draw_surface(self, plot: Plot, scene: FitScene, loss: Loss, path: list[Line]) -> None:
        look, tss = self.state.look, scene.result.summary.tss
        height = f"Height at the mean of {scene.panels[0].axis.label}" if loss.origin else "Intercept"
        widths, slopes = loss.contour(tss)
        plot.set_up(Axis(height), Axis("Slope"), span(widths, margin=0.25), span(slopes, margin=0.25))
        with plot.under as under:
            under.polygon(*loss.contour(tss * _RINGS[2] ** 2), look.accent, 0.12)
            x, y = np.stack([loss.contour(tss * ring**2) for ring in _RINGS], axis=1)
            under.line(x, y, look.accent, 1, SOLID, 0.8)
        intercepts, slopes = np.array(path).T
        heights = intercepts + slopes * loss.origin
        with plot.over as over, plot.sketch("rings") as marks:
            over.line(heights, slopes, look.test, 1.2)
            marks.rings([loss.best[0] + loss.best[1] * loss.origin], [loss.best[1]], look.fit, 3, filled=True)
            marks.rings(heights, slopes, look.test, 2, filled=True)
            marks.rings(heights[-1:], slopes[-1:], look.test, 7)

    def _steps(self) -> int:
        return min(self.state.view.steps, MOST_STEPS)

    def _rate(self) -> float:
        return float(np.clip(self.state.view.rate, *_RATES))

    def _is_over(self, loss: Loss) -> bool:
        path = self.path(loss)
        return has_arrived(loss, path[-1]) or len(path) <= self._steps() or self._steps() == MOST_STEPS

    def _step(self) -> None:
        if self.figures is None or self._is_over(self.figures) or not self.isVisible():
            self._running.stop()
            self.follower.redraw()
        else:
            self.state.set_view(steps=self._steps() + 1)

    def _toggle_running(self) -> None:
        if self._running.isActive():
            self._running.stop()
        else:
            if self.figures is not None and self._is_over(self.figures):
                self.state.set_view(steps=None)
            self._running.start()
        self.follower.redraw()


def has_arrived(loss: Loss, line: Line) -> bool:
    return loss.at(line) - loss.least <= _ARRIVED * max(loss.least, _ARRIVED * loss.at(loss.flat))


def progress_text(loss: Loss, path: list[Line]) -> str:
    now, steps = loss.at(path[-1]), len(path) - 1
    text = f"Step {steps}: RSS = {number(now)}." if steps else f"RSS = {number(now)}."
    if has_arrived(loss, path[-1]):
        return f"{text} This is the bottom."
    if steps and now > loss.at(path[-2]):
        return f"{text} Climbing: the rate is too high."
    return f"{text} The least is {number(loss.least)}."
