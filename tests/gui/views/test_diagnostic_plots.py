import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from linreg_gui.model import Split
from linreg_gui.present.scenes.residuals import PLOTS
from tests.gui.user import has_colour, spot

RNG = np.random.default_rng(4)
X, Z, E = RNG.uniform(1, 10, 60), RNG.uniform(1, 10, 60), RNG.normal(size=60)
DATA = {"x": X, "z": Z, "g": np.array(list("abc") * 20), "y": X + E + 9 * (np.arange(60) == 7)}


def test_a_click_in_one_plot_selects_the_row_in_all_four(user):
    user.load(DATA, "y ~ x + z")
    page = user.show("residuals")
    user.pick(page.kind, "Four at a glance")
    canvas = page.canvas
    cloud = canvas.plots[2].cloud
    user.click(canvas.viewport(), spot(canvas, cloud.x[7], cloud.y[7], 2))
    assert np.flatnonzero(user.state.selection).tolist() == [7]
    assert [len(plot.highlight.cloud) for plot in canvas.plots] == [1] * 4


def test_the_trend_shows_a_bend_against_a_feature(user):
    user.load(DATA | {"y": Z + (X - 5) ** 2}, "y ~ x + z")
    page = user.show("residuals")
    user.pick(page.subject, "Against x")
    trend = page.canvas.plots[0].over.strokes[-1]
    x, y = trend.x, trend.y
    middle = len(x) // 2
    assert y[0] > 0 > y[middle] and y[-1] > 0
    assert has_colour(page.canvas, spot(page.canvas, x[middle], y[middle]), user.state.look.fit)


def test_test_rows_are_told_apart(user):
    user.load(DATA, "y ~ x")
    user.state.edit("Split", user.state.document.with_spec(split=Split()))
    assert [key.text for key in user.show("residuals").canvas.legend.keys] == ["Train", "Test", "Trend"]


@pytest.mark.parametrize(
    ("columns", "formula"),
    [
        (DATA, "y ~ g*x - 1"),
        (DATA, "y ~ 1"),
        ({"x": [1, 4], "y": [3, 9]}, "y ~ x"),
        ({"x": [1, 2, 3], "y": [2, 4, 6]}, "y ~ x"),
        ({"x": [1, 1, 1, 5], "y": [2, 4, 3, 9]}, "y ~ x"),
        ({"x": [0, 0, 0], "y": [2, 4, 3]}, "y ~ x - 1"),
    ],
)
def test_every_plot_draws_or_says_why_not(user, columns, formula):
    user.load(columns, formula)
    page = user.show("residuals")
    for key in [*PLOTS, "four", "from a later version"]:
        user.state.set_view(residual_plot=key, residual_subject="g")
        user.wait()
        assert page.caption.text()
        assert all(len(plot.cloud) >= len(columns["y"]) - 1 for plot in page.canvas.plots)


def test_a_correlation_cell_plots_its_pair(user):
    user.load(DATA, "y ~ x + g")
    user.press_button("Correlations")
    overview = user.window.findChild(QDialog)
    grid, canvas = overview.grid, overview.page.canvas
    assert grid.names == ("y", "x", "z")
    assert grid.r == pytest.approx(np.corrcoef([DATA["y"], X, Z]))
    user.click(grid.viewport(), grid.visualItemRect(grid.item(2, 1)).center())
    assert (canvas.plots[0].cloud.x.tolist(), canvas.plots[0].cloud.y.tolist()) == (X.tolist(), Z.tolist())
    user.click(canvas.viewport(), spot(canvas, X[5], Z[5]))
    assert np.flatnonzero(user.state.selection).tolist() == [5]
    user.press(Qt.Key.Key_Left, widget=grid)
    assert user.state.document.spec.formula.text == "y ~ x + g"
    assert user.state.view.pair == ("z", "y")
