"""Yes/no targets, kinds of weights and a large category, through the window."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from linreg_gui.model import ErrorKind, WeightKind

N = 300
LEAST_SQUARES = re.compile(
    r"(?<!McFadden's )R²|\b(RSS|TSS|RSE|MSE|SS|ANOVA|Huber|Ridge|Lasso|F|nan)\b|least squares"
)


@pytest.fixture
def panel(user):
    rng, row = np.random.default_rng(0), np.arange(N)
    x, z = rng.normal(size=(2, N))
    y = x + z + rng.logistic(size=N)
    left, day = np.where(y > 0, "yes", "no"), np.datetime64("2024-01-01") + rng.permutation(N)
    user.load(
        {"day": day, "x": x, "z": z, "w": 1 + row % 3, "left": left, "won": (y > 1) * 1.0, "y": y},
        "y ~ x + z",
    )
    return user.window.model_panel


def test_a_two_valued_target_names_its_event_and_offers_the_other_and_a_line(user, panel):
    assert not panel.event_picker.isVisible()
    user.pick(panel.target, "left")
    assert panel.event_picker.currentText() == "Chance of yes (logistic)" and not panel.log_target.isVisible()
    slope = user.state.result.coefficients.estimate[1]
    user.pick(panel.event_picker, "Chance of no (logistic)")
    assert "log odds (left = no)" in user.equation
    assert user.state.result.coefficients.estimate[1] == pytest.approx(-slope)
    user.pick(panel.event_picker, "Straight line")
    assert user.state.result.has_squares and user.state.result.coefficients.estimate[1] < 0
    user.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier, user.window)
    assert panel.event_picker.currentText() == "Chance of no (logistic)"
    user.pick(panel.target, "won")
    assert user.state.result.event.label == "won: 1"
    user.type(panel.formula, "y ~ x")
    assert user.state.result.has_squares and not panel.event_picker.isVisible()


def test_no_tab_or_table_shows_a_least_squares_figure_for_a_logistic_fit(user, panel):
    def on_show():
        widgets = [*user.window.findChildren(QLabel), *user.window.findChildren(QAbstractButton)]
        return [w.text() for w in widgets if w.isVisible() and LEAST_SQUARES.search(w.text())]

    user.pick(panel.target, "left")
    for tab in user.window.views.titles:
        user.show(tab)
        assert on_show() == []
    user.show("fit")
    for name in ("Coefficients", "Tests of terms"):
        model = user.show_table(name).model()
        header = [model.headerData(j, Qt.Orientation.Horizontal) for j in range(model.columnCount())]
        assert on_show() == [] and {"Odds ratio", "χ²"} & set(header)


def test_weights_are_asked_about_and_bring_their_errors(user, panel):
    user.click(panel.options.toggle)
    options = panel.options.content
    assert not options.weight_kind.isVisible()
    user.pick(options.weights, "w")
    user.pick(options.weight_kind, "Survey weights")
    assert options.errors.currentText() == "Robust, HC1" and options.errors.findText("Classical") < 0
    user.pick(options.weight_kind, "Counts of cases")
    spec = user.state.result.spec
    assert (spec.weight_kind, spec.errors.kind) == (WeightKind.COUNT, ErrorKind.CLASSICAL)
    assert user.state.result.df_resid == 2 * N - 3


def test_newey_west_starts_in_order_of_time(user, panel):
    user.click(panel.options.toggle)
    options = panel.options.content
    user.pick(options.errors, "Newey-West")
    assert options.time.currentText() == "day"
    in_time = user.state.result.coefficients.se
    user.pick(options.time, "The file's")
    assert user.state.result.spec.errors.time == () and (user.state.result.coefficients.se != in_time).all()


@pytest.mark.parametrize("target", ["y", "sold"])
def test_every_tab_works_with_thousands_of_levels(user, target):
    rng, store = np.random.default_rng(0), np.arange(15_000) % 2_500
    x, z, v = rng.normal(size=(3, len(store)))
    y = x + v + np.sin(store) + rng.logistic(size=len(store))
    columns = {"store": [f"S{i}" for i in store], "x": x, "z": z, "v": v}
    user.load(
        columns | {target: y if target == "y" else np.where(y > 0, "yes", "no")}, f"{target} ~ x + z + store"
    )
    levels = len(user.state.result.coding.levels[user.state.result.coding.absorbed.term[0]])
    assert user.show_table("Means").model().rowCount() == levels > 2_000
    for tab in ("residuals", "plane", "predict", "data", "compare"):
        page = user.show(tab)
        assert page.isVisible() and user.state.result is not None
    user.press_button("Suggest", user.window.model_panel)
    assert user.analysis.verdict.text().startswith("v would help most")


def test_one_of_several_outcomes_is_modelled_against_the_rest(user):
    user.load(
        {
            "arm": ["new", "placebo", "new"] * 4,
            "end": ["cured", 'left "early"', "died", "cured"] * 3,
            "n": range(12),
        }
    )
    target = user.window.model_panel.target
    target.showPopup()
    target.view().setCurrentIndex(target.model().index(target.findText("end"), 0))
    user.press(Qt.Key.Key_Return, widget=target.view())
    user.choose(QApplication.activePopupWidget(), 'Chance of left "early"')
    result = user.state.result
    assert (result.family.name, result.y.tolist()) == ("logistic", [0, 1, 0, 0] * 3)
    assert result.coding.coefficients[1].label == "arm: new"
