"""Ridge or lasso: a penalty to slide, the coefficients' paths, and the cross-validation curve."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import DASHED
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import TIGHT
from linreg_gui.gui.widgets.basic import column, empty, label, link, row, shortened
from linreg_gui.gui.widgets.number_controls import NumberSlider
from linreg_gui.model.comparing.penalised import Penalty, PenaltyPath, penalty_path
from linreg_gui.present.comparison import chosen_folds
from linreg_gui.present.estimators import estimator_table, penalty_sentence
from linreg_gui.present.formatting.axes import Axis, span

from .analysis import PlottedPage

_MOST_PATHS = 30
_CAPTION = (
    "Shrunk coefficients have no valid p-values or intervals, so none are shown. "
    "The other views keep to least squares."
)


class PenaltyPage(PlottedPage):
    """The penalty is the view setting "ridge_penalty" or "lasso_penalty". Unset, it has the least error."""

    def __init__(self, state: AppState, kind: Penalty) -> None:
        super().__init__(state, f"{kind} path and cross-validation curve", f"{kind} coefficients")
        self._key = f"{kind.lower()}_penalty"
        self.slider: NumberSlider | None = None
        self._range, self._slot = (0.0, 0.0), row()
        least = link("Least error", lambda: self._choose(None))
        simplest = link(
            "Simplest",
            self._choose_simplest,
            tip="The greatest penalty whose error is within one standard error of the least.",
        )
        controls = row(label("Penalty λ"), self._slot, least, simplest, grow=self._slot)
        self.verdict = label(wrap=True)
        both = row(self.canvas, self.table, grow=self.canvas)
        body = column(
            controls, self.verdict, both, label(_CAPTION, "small", wrap=True), gap=TIGHT + 2, grow=both
        )
        self.follow(
            body,
            lambda snapshot, progress: penalty_path(
                snapshot.result, kind, chosen_folds(snapshot.view), progress
            ),
            self._draw,
            f"Fitting the {kind.lower()} path",
        )
        state.on_view([self._key], self._follow_choice)

    def drag(self, plot: Plot, event: Any) -> bool:
        self._choose(float(f"{10 ** np.clip(plot.to_data(event.scenePos()).x(), -300, 300):.2g}"))
        return True

    def click(self, plot: Plot, event: Any) -> bool:
        return not event.double() and self.drag(plot, event)

    def _choose(self, penalty: float | None) -> None:
        self.state.set_view(**{self._key: penalty})

    def _choose_simplest(self) -> None:
        if (path := self.follower.scene) is not None:
            self._choose(float(path.penalties[path.simplest]))

    def _follow_choice(self) -> None:
        if self.follower.scene is not None:
            self._draw_choice(self.follower.scene)

    def _draw(self, path: PenaltyPath) -> None:
        look, reach = self.state.look, (float(path.penalties[0]), float(path.penalties[-1]))
        if reach != self._range:
            self._range = reach
            empty(self._slot)
            decimals = max(0, 2 - math.floor(math.log10(reach[0])))
            self.slider = NumberSlider(
                "Penalty", reach, reach, self._choose, decimals=decimals, logarithmic=True
            )
            self._slot.addWidget(self.slider)
        above, below = self.canvas.arrange([(0, 0, 1), (1, 0, 1)], (3, 2))
        above.tool = below.tool = self
        x = np.log10(path.penalties)
        across, effects = (x[0], x[-1]), span(path.standardised, (0, 0), margin=0.1)
        above.set_up(Axis(log_base=10), Axis("Effect of one SD"), across, effects, compact=True)
        self._draw_paths(above, x, path)
        low, high = path.cv_error - path.cv_spread, path.cv_error + path.cv_spread
        below.set_up(Axis("Penalty λ", log_base=10), Axis("CV error"), across, span(low, high), compact=True)
        with below.under as under:
            under.band(x, low, high, look.fit, 0.16)
            under.line(x, path.cv_error, look.fit, 2)
            under.line(x[path.best], below.home[1], look.muted, 1, DASHED)
        self._draw_choice(path)

    def _draw_paths(self, plot: Plot, x: np.ndarray, path: PenaltyPath) -> None:
        look, (bottom, top) = self.state.look, plot.home[1]
        labels = path.result.coefficients.labels[int(path.result.has_intercept) :]
        largest = np.argsort(-np.abs(path.standardised).max(axis=0))[:_MOST_PATHS]
        labelled: list[float] = []
        # The share of the upper plot's height that a name takes.
        line = look.px(15) / max(0.6 * self.height() - look.px(115), look.px(60))
        with plot.under as under:
            under.level(0, plot.home[0], look.muted, 1)
            for j in largest.tolist():
                y = path.standardised[:, j]
                # A path gets a colour only if there is room for its name.
                clear = all(abs(y[0] - other) > line * (top - bottom) for other in labelled)
                if clear and len(labelled) < len(look.groups) - 1:
                    colour = look.groups[len(labelled)]
                    under.line(x, y, colour, 1.8)
                    under.text(x[0], y[0], shortened(labels[j], 30), colour, (0, 0.85))
                    labelled.append(y[0])
                else:
                    under.line(x, y, look.excluded, 1, opacity=0.7)

    def _draw_choice(self, path: PenaltyPath) -> None:
        chosen = getattr(self.state.view, self._key)
        penalty = path.penalties[path.best] if chosen is None else chosen
        penalty = float(min(max(penalty, self._range[0]), self._range[1]))
        assert self.slider is not None
        self.slider.show_value(penalty)
        estimate = path.estimate(penalty)
        self.verdict.setText(penalty_sentence(path, penalty, estimate))
        self.table.show_beside(estimator_table(path.result, path.kind, estimate))
        for plot in self.canvas.plots:
            with plot.over as over:
                over.line(math.log10(penalty), plot.home[1], self.state.look.accent, 1.6)
