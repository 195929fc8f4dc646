"""Huber regression beside least squares, with the rows that it gives less weight."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.sketch import DASHED, SOLID
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.widgets.basic import column, label, row
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.comparing.huber import HuberFit, fit_huber
from linreg_gui.model.predicting.typical_rows import typical_table
from linreg_gui.model.progress import Progress
from linreg_gui.present.estimators import estimator_table, huber_sentence
from linreg_gui.present.formatting.axes import Axis, Range, span
from linreg_gui.present.scenes.cloud import Cloud
from linreg_gui.present.scenes.residuals import fitted_axis
from linreg_gui.present.scenes.scales import target_axis

from .analysis import PlottedPage

_CAPTION = (
    "The usual p-values and intervals do not hold for it, so none are shown. It resists odd targets, not odd "
    "feature values. The other views keep to least squares."
)


@dataclass(frozen=True)
class _Scene:
    fit: HuberFit
    sentence: str
    cloud: Cloud
    axes: tuple[Axis, Axis]
    ranges: tuple[Range, Range]
    # x, Huber's line and that of least squares, where there is a single feature to draw them along.
    lines: tuple[np.ndarray, np.ndarray, np.ndarray] | None


def _prepare(snapshot: Snapshot, progress: Progress) -> _Scene:
    result = snapshot.result
    fit = fit_huber(result, progress)
    features = features_of(result) if len(result.feature_names) == 1 else {}
    feature = next((feature for feature in features.values() if not feature.levels), None)
    if feature is None:
        x, y, lines = result.y - fit.residuals, fit.residuals, None
        axes = fitted_axis(result), Axis("Residual from Huber's fit")
    else:
        x, y, along = (
            feature.column.values[result.rows],
            result.y,
            np.linspace(feature.low, feature.high, 100),
        )
        table = typical_table(features, {feature.name: along})
        lines = along, fit.predict_values(table), result.predict_values(table)
        axes = Axis.of(feature.column), target_axis(result)
    cloud = Cloud.of(x, y, result.rows, (fit.weights < 1).astype(np.uint8))
    return _Scene(fit, huber_sentence(fit), cloud, axes, (span(x), span(y)), lines)


class HuberPage(PlottedPage):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Huber plot", "Huber coefficients")
        self.verdict = label(wrap=True)
        both = row(self.canvas, self.table, grow=self.canvas)
        body = column(self.verdict, both, label(_CAPTION, "small", wrap=True), grow=both)
        self.follow(body, _prepare, self._draw, "Fitting Huber regression")

    def _draw(self, scene: _Scene) -> None:
        look, plot = self.state.look, self.canvas.single()
        self.verdict.setText(scene.sentence)
        self.table.show_beside(estimator_table(scene.fit.result, "Huber", scene.fit.estimate))
        plot.set_up(*scene.axes, *scene.ranges, scene.cloud, compact=True)
        keys = [Key("Full weight", style=0), Key("Less", style=1)]
        with plot.over as over:
            if scene.lines is None:
                over.level(0, scene.ranges[0], look.muted)
            else:
                x, huber, usual = scene.lines
                over.line(x, huber, look.fit, 2.4)
                over.line(x, usual, look.ink, 1.5, DASHED)
                keys += [Key("Huber", look.fit, line=SOLID), Key("Least squares", look.ink, line=DASHED)]
        self.canvas.show_keys(keys)
