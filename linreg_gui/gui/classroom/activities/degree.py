"""Overfitting: a slider for the degree, beside the training and test error of every degree."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLayout

from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import DASHED, DOTTED
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.views.fit_drawing import FitMarks
from linreg_gui.gui.widgets.basic import label, named, row
from linreg_gui.gui.widgets.number_controls import Slider
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.spec import Split
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.teaching.line_loss import lone_feature
from linreg_gui.model.teaching.polynomial_degrees import (
    HIGHEST_DEGREE,
    DegreeErrors,
    degree_errors,
    degree_of,
    polynomial,
)
from linreg_gui.present.formatting.axes import Axis
from linreg_gui.present.formatting.numbers import number
from linreg_gui.present.scenes.cloud import TEST, Cloud
from linreg_gui.present.scenes.fit import FitScene

from .base import Activity, Figures, Unsuitable, around_points, needs_line

# The error plot reaches no higher than this many times the errors of a straight line.
_HEADROOM = 2


class Polynomial(Activity[Figures]):
    """An activity with a slider for the degree of the model."""

    without_squares = "This compares squared errors, which a logistic fit does not have."

    def controls(self) -> QLayout:
        self.slider = named(Slider(Qt.Orientation.Horizontal), "Degree")
        self.slider.setRange(1, HIGHEST_DEGREE)
        self.slider.setPageStep(1)
        self.slider.valueChanged.connect(self._set_degree)
        self.slider.sliderReleased.connect(self.state.end_gesture)
        return row(self.tool("degree", label("Degree"), self.slider))

    def check_polynomial(self, result: Result) -> None:
        if lone_feature(result) is None or degree_of(result.spec.formula) is None:
            raise needs_line(result, "This needs one number feature, as a line or with its powers.")

    def show_degree(self, result: Result) -> int:
        degree = len(result.spec.formula.terms)
        if not self.slider.isSliderDown():
            self.slider.show_value(degree)
        return degree

    def _set_degree(self, degree: int) -> None:
        document = self.state.document
        if degree_of(document.spec.formula) is not None:
            curved = document.with_spec(formula=polynomial(document.spec.formula, degree))
            self.state.edit("Change the degree", curved, "degree" if self.slider.isSliderDown() else None)


class Degree(Polynomial[DegreeErrors]):
    _known: tuple[object, DegreeErrors] | None = None

    def work(self, snapshot: Snapshot, scene: FitScene, progress: Progress) -> DegreeErrors:
        result, spec = snapshot.result, snapshot.result.spec
        self.check_polynomial(result)
        if spec.split is None:
            message = "Overfitting shows on rows that the fit has not seen."
            raise Unsuitable(message, "Hold out half the rows", replace(spec, split=Split(0.5)))
        # The errors are the same whichever degree is showing.
        subject, known = (result.table, replace(spec, formula=polynomial(spec.formula, 1))), self._known
        errors = known[1] if known and known[0] == subject else degree_errors(result, progress)
        self._known = subject, errors
        if len(errors.train) < len(spec.formula.terms) or not result.row_selection.tested.any():
            raise Refusal("There are too few distinct points, or no test rows, for a curve of this degree.")
        return errors

    def draw(self, scene: FitScene, figures: DegreeErrors) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(len(figures.train))
        degree = self.show_degree(scene.result)
        _, errors_plot = self.page.draw(around_points(scene), FitMarks.bare(truth=True), spare=1)
        self._draw_errors(errors_plot, figures, degree)
        train, test = (
            number(float(np.sqrt(errors[degree - 1])), 3) for errors in (figures.train, figures.test)
        )
        best = int(figures.test.argmin()) + 1
        self.readout.setText(
            f"Degree {degree}: training error {train}, test error {test}. Best on test: {best}."
        )

    def withdraw(self) -> None:
        self._known = None

    def _draw_errors(self, plot: Plot, errors: DegreeErrors, degree: int) -> None:
        look, (train, test) = self.state.look, np.sqrt([errors.train, errors.test])
        degrees = np.arange(1.0, len(train) + 1)
        top = 1.15 * min(max(train.max(), test.max()), _HEADROOM * max(train[0], test[0])) or 1
        test = test.clip(max=100 * top)
        styles = np.repeat(np.array([0, TEST], np.uint8), len(train))
        plot.set_up(
            Axis("Degree", levels=("", *(f"{d:.0f}" for d in degrees))),
            Axis("Error (root mean square)"),
            (0.5, len(train) + 0.5),
            (0, top),
            Cloud(np.tile(degrees, 2), np.append(train, test), None, styles),
        )
        with plot.under as under:
            under.line(degree, [0, top], look.fit, 2, DOTTED)
            under.line(degrees, train, look.groups[0])
            under.line(degrees, test, look.test, 2, DASHED)
