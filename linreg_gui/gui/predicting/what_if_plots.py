"""The small what-if plots, each over the box for its feature's value."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import DASHED
from linreg_gui.gui.plots.track import Track
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import TIGHT
from linreg_gui.present.formatting.axes import Axis, span
from linreg_gui.present.predicting.what_if import Case, Curve, setting_at
from linreg_gui.present.scenes.cloud import Cloud

from .value_editor import ValueEditor, editor_key

CENTRE_OPACITY, CASE_OPACITY = 0.28, 0.1
_EDITOR_WIDTH, _EDITOR_HEIGHT = 140, 26
_HALF_LEVEL = 0.3
_WIDER_THAN_ANY_WINDOW = 10_000


class WhatIfCanvas(Canvas):
    def __init__(self, state: AppState, choose: Callable[[str, float | str], None]) -> None:
        super().__init__(state, "What-if plots")
        self.setObjectName("predict_view")
        self.setAccessibleDescription("Drag in a plot to set its feature, or type in the box below it.")
        self.editors: list[ValueEditor] = []
        self._choose = choose
        self._curves: tuple[Curve, ...] = ()
        self._solved: str | None = None
        self._dragged: Plot | None = None
        self._dressed: dict[Plot, object] = {}

    def draw(self, case: Case, axis: Axis) -> None:
        self._curves, self._solved = case.curves, case.solved[0].name if case.solved else None
        count = len(case.curves)
        columns = count if count <= 3 else math.ceil(count / 2)
        plots = self.arrange([(*divmod(i, columns), 1) for i in range(count)])
        self._match_editors()
        for i, (plot, curve, editor) in enumerate(zip(plots, case.curves, self.editors, strict=True)):
            self._dress_plot(plot, curve.axis, axis, first=i % columns == 0)
            # An axis that moved under the pointer would run away from it.
            plot.frame(plot.home[0] if plot is self._dragged else curve.x_range, case.y_range)
            editor.show_value(curve.feature, case.values[curve.feature.name])
            editor.setEnabled(curve.feature.name != self._solved)
            _draw_curve(plot, curve, case)
        self._place_editors()

    def wipe(self, *_: object) -> None:
        super().wipe()
        self._curves = ()
        self._match_editors()

    def drag(self, plot: Plot, event: Any) -> bool:
        self._dragged = None if event.isFinish() else plot
        self._set(plot, event)
        return True

    def click(self, plot: Plot, event: Any) -> bool:
        if not event.double():
            self._set(plot, event)
        return not event.double()

    def _dress_plot(self, plot: Plot, across: Axis, up: Axis, first: bool) -> None:
        """The plots share one y range, so the first in a row shows it for all."""
        look = self.state.look
        plot.tool = self
        if plot not in self._dressed:
            plot.vb.geometryChanged.connect(self._place_editors)
            plot.geometryChanged.connect(self._place_editors)
        elif self._dressed[plot] == (across, up, first, look):
            return
        self._dressed[plot] = (across, up, first, look)
        plot.layout.setContentsMargins(0, TIGHT, 0, look.px(_EDITOR_HEIGHT + TIGHT))
        # Short of the width that they prefer, plots share equally what their axes leave.
        plot.setPreferredWidth(_WIDER_THAN_ANY_WINDOW)
        plot.set_axes(across, up if first else up.unnamed, compact=True, y_ticks=first)

    def _set(self, plot: Plot, event: Any) -> None:
        if plot in self.plots:
            curve, at = self._curves[self.plots.index(plot)], plot.to_data(event.scenePos())
            (low, high), (bottom, top) = plot.vb.viewRange()
            if curve.feature.name == self._solved:
                # This feature follows the target, so the pointer sets that.
                digits = 2 - math.floor(math.log10(top - bottom))
                self.state.set_view(wanted=round(min(max(at.y(), bottom), top), digits))
            else:
                self._choose(curve.feature.name, setting_at(curve, min(max(at.x(), low), high)))

    def _match_editors(self) -> None:
        if [editor.key for editor in self.editors] == [editor_key(curve.feature) for curve in self._curves]:
            return
        for editor in self.editors:
            editor.hide()
            editor.deleteLater()
        self.editors = [
            ValueEditor(self, t.feature, partial(self._choose, t.feature.name)) for t in self._curves
        ]
        for editor in self.editors:
            editor.show()
        for plot in self.plots:
            plot.forget_view()

    def _place_editors(self) -> None:
        height = self.state.look.px(_EDITOR_HEIGHT)
        for plot, editor in zip(self.plots, self.editors, strict=False):
            area = self.mapFromScene(plot.vb.sceneBoundingRect()).boundingRect()
            width = min(area.width(), self.state.look.px(_EDITOR_WIDTH))
            bottom = self.mapFromScene(plot.sceneBoundingRect()).boundingRect().bottom()
            editor.setGeometry(area.center().x() - width // 2, bottom - height - TIGHT, width, height)


def _draw_curve(plot: Plot, curve: Curve, case: Case) -> None:
    look, feature = plot.state.look, curve.feature
    track = Track(curve.x, _HALF_LEVEL if feature.levels else 0)
    # Far outside the view a path would only cost time to draw.
    floor, ceiling = span(case.y_range, margin=50)
    fit, centre_low, centre_high, case_low, case_high = curve.figures.clip(floor, ceiling)
    with plot.under as under:
        if not feature.levels:
            left, right = plot.home[0]
            under.boxes([left, feature.high], [feature.low, right], floor, ceiling, look.muted, 0.09)
        track.band(under, case_low, case_high, look.fit, CASE_OPACITY)
        track.band(under, centre_low, centre_high, look.fit, CENTRE_OPACITY - CASE_OPACITY)
        track.line(under, fit, look.fit, 2.2)
        predicted = case.figures[0]
        if case.solved and case.solved[0] is feature:
            _, solved, wanted = case.solved
            left, right = np.clip(solved[1:3] if np.isnan(solved[3]) else solved[3:], *plot.home[0])
            under.boxes(left, right, floor, ceiling, look.accent, 0.1)
            under.line(plot.home[0], wanted, look.accent, 1.6, DASHED)
        else:
            under.line(plot.home[0], predicted, look.muted, 1, DASHED, 0.7)
        under.line(curve.at, [floor, ceiling], look.warning if case.warning else look.accent, 1.6)
    plot.set_points(Cloud.of(np.array([float(curve.at)]), np.array([predicted])))
