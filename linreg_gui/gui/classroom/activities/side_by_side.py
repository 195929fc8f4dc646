"""Fits side by side: the pinned models and the current one, each in a plot of its own."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtWidgets import QLayout

from linreg_gui.gui.comparing.pinning import pin
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.state.look import BODY
from linreg_gui.gui.widgets.basic import STRETCH, ElidedLabel, button, row
from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.progress import Progress
from linreg_gui.model.table import Table
from linreg_gui.model.teaching.line_loss import lone_feature
from linreg_gui.present.formatting.axes import Axis, Range, span
from linreg_gui.present.formatting.numbers import share
from linreg_gui.present.results.equation import equation, predicted
from linreg_gui.present.scenes.cloud import Cloud, point_styles
from linreg_gui.present.scenes.fit import FitScene

from .base import Activity, given_frame, needs_line

_MOST = 4
# The share of the points' height that is added above them, for the equation.
_HEADROOM = 0.25


@dataclass(frozen=True, eq=False)
class ModelPlot:
    """A model of one feature, on the scales that it is fitted on."""

    axes: tuple[Axis, Axis]
    frame: tuple[Range, Range]
    cloud: Cloud
    curve: tuple[np.ndarray, np.ndarray]
    title: list[str]
    # The values between which the target must lie.
    bounds: tuple[float, ...]


class SideBySide(Activity[list[ModelPlot]]):
    figure_keys = ("frame",)

    def controls(self) -> QLayout:
        self.readout.hide()
        hint = ElidedLabel(f"Pin this model, then change it. The last {_MOST} are shown.", "small")
        pins = self.tool(
            "pin", button("Pin", lambda: pin(self.state), "primary"), button("Unpin all", self._unpin), hint
        )
        return row(pins, STRETCH)

    def work(self, snapshot: Snapshot, scene: FitScene, progress: Progress) -> list[ModelPlot]:
        document, result = snapshot.document, snapshot.result
        if lone_feature(result) is None:
            raise needs_line(result, "This needs models of one number feature.")
        specs = list(document.pinned) if result.spec in document.pinned else [*document.pinned, result.spec]
        fits = (result if s == result.spec else fit_spec(result.table, s, progress) for s in specs[-_MOST:])
        return [_model_plot(fit, given_frame(snapshot.view)) for fit in fits if lone_feature(fit)]

    def draw(self, scene: FitScene, figures: list[ModelPlot]) -> None:
        look = self.state.look
        for plot, model in zip(self.own_plots(len(figures)), figures, strict=True):
            plot.set_up(*model.axes, *model.frame, model.cloud, compact=len(figures) > 2)
            across, up = model.frame
            with plot.under as under, plot.over as over:
                for bound, beyond in zip(model.bounds, up, strict=False):
                    under.boxes(*across, bound, beyond, look.muted, 0.1)
                    under.text(sum(across) / 2, (bound + beyond) / 2, "Impossible", look.muted, size=BODY)
                    under.level(bound, across, look.muted)
                over.line(*model.curve, look.fit, 2.4)
                for i, line in enumerate(model.title if len(figures) > 1 else ()):
                    over.text(across[0], up[1], f"  {line}", look.ink, (0, -i), BODY, bold=i == 0)

    def _unpin(self) -> None:
        self.state.edit("Unpin the models", replace(self.state.document, pinned=()))


def _model_plot(result: Result, frame: tuple[Range, Range] | None) -> ModelPlot:
    formula, points = result.spec.formula, result.points
    column = result.table[formula.features[0]]
    # A line in ln(x) is drawn against ln(x), where it is straight.
    along = (
        formula.variables[0]
        if result.coding.width <= 2 and len(formula.variables) == 1
        else Expr.column(column.name)
    )
    values = points.of(column)
    cloud = Cloud.of(along.evaluate(lambda _: values), points.actual, points.rows, point_styles(points))
    low, high = span(cloud.y_ends, margin=0.08)
    frame = frame or (span(cloud.x_ends, margin=0.08), (low, high + _HEADROOM * (high - low)))
    first, last = frame[0] if along.is_column else span(values, margin=0)
    grid = np.linspace(first, last, 200)
    heights = result.predict_values(Table((replace(column, values=grid, unparsed={}),)))
    plain = Axis.of(result.target_column) if result.target_column else Axis(formula.target.label)
    left, line = predicted(result), equation(result, 3).removeprefix(f"{predicted(result)} ")
    # The axis names a plain target, so a hat will do, and leaves room for the numbers.
    title = [f"ŷ {line}"] if formula.target.is_column and result.event is None else [left, line]
    title += [f"R² {share(result.summary.r2)}"] if result.has_squares else []
    up = Axis(f"Chance of {result.event.label}", is_share=True) if result.event else plain
    return ModelPlot(
        (Axis.of(column) if along.is_column else Axis(along.label), up),
        frame,
        cloud,
        (along.evaluate(lambda _: grid), heights),
        title,
        (0, 1) if result.yes_no_target else (),
    )
