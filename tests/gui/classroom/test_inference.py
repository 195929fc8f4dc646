"""Correlation, testing a slope and the working, in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel
from scipy import stats

from linreg_gui.gui.classroom.catalogue import ACTIVITIES
from linreg_gui.gui.classroom.teach_menu import Teaching
from linreg_gui.gui.comparing.pinning import MOST_PINNED
from linreg_gui.model.fitting.fit import read_formula
from linreg_gui.model.formulas.spec import ErrorKind, Errors, Split, WeightKind
from tests.gui.classroom.test_activities import X, Y, start
from tests.gui.user import has_colour, spot


@pytest.fixture
def canvas(user):
    user.load({"x": X, "y": Y}, "y ~ x")
    return user.window.views.page("fit").canvas


def test_products_are_drawn_by_their_sign(user, canvas):
    products, look = start(user, "products"), user.state.look
    assert products.readout.text().endswith(f"= {np.corrcoef(X, Y)[0, 1]:.3f}")
    assert has_colour(canvas, spot(canvas, 9, 5.5), look.groups[0], tolerance=110)
    assert has_colour(canvas, spot(canvas, 4.3, 5), look.fit, 6, 110)
    user.click(products.rectangles)
    assert not has_colour(canvas, spot(canvas, 9, 5.5), look.groups[0], tolerance=110)
    assert has_colour(canvas, spot(canvas, X.mean(), 7.5), look.ink, 6, 110)


def test_the_game_keeps_the_first_guess_of_each_round(user, canvas):
    game, misses = start(user, "game"), []
    for _ in range(2):
        assert game.readout.text().startswith("r = ?")
        user.type(game.guess.box, "0.5")
        user.press_button("Reveal r")
        cloud = canvas.plots[0].cloud
        misses.append(abs(np.corrcoef(cloud.x, cloud.y)[0, 1] - 0.5))
        assert f"off by {misses[-1]:.2f}" in game.readout.text()
        user.press_button("Another")
    assert f"2 rounds: {np.mean(misses):.2f}" in game.readout.text()


def test_a_slope_is_tested_against_any_value_on_either_side(user, canvas):
    shuffling, look = start(user, "shuffle"), user.state.look
    user.press_button("1")
    assert sorted(canvas.plots[0].cloud.y) == pytest.approx(sorted(Y))
    user.press_button("1,000")
    user.type(shuffling.null, "0.6")
    for words, side, shaded in (("different from", "two-sided", [1, 1]), ("above", "greater", [0, 1])):
        user.pick(shuffling.side, words)
        assert f"p = {stats.linregress(X, Y - 0.6 * X, side).pvalue:.3f}" in shuffling.readout.text()
        assert [
            has_colour(canvas, spot(canvas, t, 0.04, plot=2), look.test, 1) for t in (-1.6, 1.6)
        ] == shaded


def test_the_working_goes_by_stages_and_gives_the_canvas_back(user, canvas):
    working = start(user, "working")
    user.pick(working.stage, "3. Line")
    texts = [line.text() for line in user.window.findChildren(QLabel) if line.isVisible()]
    assert any("37 / 45.3" in text and "0.8162" in text for text in texts)
    user.pick(working.stage, "2. Deviations")
    assert working.board.table.rows[-1][-1] == "37" and not canvas.isVisible()
    start(user, "none")
    assert canvas.isVisible() and canvas.plots and not working.board.isVisible()


def test_pinned_fits_stand_side_by_side(user, canvas):
    start(user, "side_by_side")
    user.press_button("Pin")
    user.state.edit("Swap", user.state.document.with_target("x"))
    user.wait()
    assert [plot.cloud.y.tolist() for plot in canvas.plots] == [Y.tolist(), X.tolist()]


def test_the_slopes_axis_holds_still_while_the_pile_narrows(user):
    sampling, canvas = start(user, "sampling"), user.window.views.page("fit").canvas
    user.press_button("1,000")
    before = canvas.plots[1].home[0]
    user.type(user.window.data_panel.generator.noise.box, "50")
    assert canvas.plots[1].home[0] == before and np.ptp(sampling.pile.slope_range) < np.ptp(before) / 3


def test_present_mode_can_show_r_and_the_table(user, canvas):
    teaching, wanted = user.window.findChild(Teaching), stats.linregress(X, Y)
    user.press(Qt.Key.Key_F5)
    for text in ("Correlation r", "Table of Coef, SE, t and p"):
        teaching.controls_menu.popup(user.window.pos())
        user.choose(teaching.controls_menu, text)
    board = teaching.scene_controls.table
    assert user.window.headline.figures.text().startswith(f"r {wanted.rvalue:.3f}") and board.isVisible()
    figures = [wanted.slope, wanted.stderr, wanted.slope / wanted.stderr, wanted.pvalue]
    assert list(map(float, board.table.rows[1][1:5])) == pytest.approx(figures, abs=0.005)


@pytest.mark.parametrize(
    ("formula", "settings"),
    [
        ("y ~ spline(x, 3)", {}),
        ("y ~ when", {}),
        ("when ~ x", {}),
        ("y ~ twice", {}),
        ("log(w) ~ sqrt(x) - 1", {"split": Split()}),
        ("y ~ x * kind", {"errors": Errors(ErrorKind.HC3)}),
        ("y ~ x", {"errors": Errors(ErrorKind.CLUSTER, "kind")}),
        ("y ~ x", {"weights": "w", "weight_kind": WeightKind.COUNT}),
        ("y ~ x + shop", {}),
    ],
)
def test_each_activity_draws_or_says_why_not_whatever_the_model(user, formula, settings):
    rows, random = np.arange(700), np.random.default_rng(1)
    columns = {"x": random.uniform(1, 9, 700), "y": random.normal(size=700), "w": 1.0 + rows % 3}
    columns |= {"when": np.datetime64("2020-01-01") + rows, "kind": list("abcdefg") * 100}
    user.load(columns | {"shop": [f"s{i % 350}" for i in rows]}, "y ~ x")
    document = user.state.document.with_column("twice", "2 * x")
    document = document.with_spec(formula=read_formula(formula, document.table, document.spec), **settings)
    user.state.edit("Model", document)
    user.state.set_view(samples=12)
    canvas = user.window.views.page("fit").canvas
    for key in filter(None, ACTIVITIES):
        activity = start(user, key)
        assert activity.advice.isVisible() == (activity.figures is None)
        assert "nan" not in activity.readout.text() and "–" not in activity.readout.text()
        if key == "move" and activity.figures:
            point = spot(canvas, canvas.plots[0].cloud.x[5], canvas.plots[0].cloud.y[5])
            user.drag(canvas.viewport(), point, point + QPoint(20, 20))
        if key == "sampling" and "weight_kind" in settings:
            assert "stands for several" in activity.advice.text.text()


def test_what_has_no_meaning_for_a_chance_says_why(user):
    user.load({"x": X, "y": list("aababb")}, "y ~ x")
    for key in ACTIVITIES.keys() - {None, "game", "side_by_side"}:
        activity = start(user, key)
        assert activity.figures is None and activity.advice.text.text() == activity.without_squares != ""
    guess = start(user, "guess")
    user.press_button("Fit a straight line", guess)
    assert guess.figures.best[1] == pytest.approx(np.polyfit(X, [0, 0, 1, 0, 1, 1], 1)[0])


def test_no_more_fits_are_pinned_than_the_compare_tab_has_colours_for(user, canvas):
    start(user, "side_by_side")
    for level in range(80, 81 + MOST_PINNED):
        user.state.edit("Change the level", user.state.document.with_spec(level=level / 100))
        user.press_button("Pin")
    assert len(user.state.document.pinned) == MOST_PINNED
    assert "Unpin one first" in user.window.banner.text.text()


def test_shuffled_lines_go_when_the_model_is_no_longer_one_line(user):
    user.load({"x": X, "z": X[::-1] ** 2, "y": Y}, "y ~ x")
    start(user, "shuffle")
    user.press_button("10")
    canvas = user.window.views.page("fit").canvas
    assert canvas.plots[0].sketch("shuffles").strokes
    user.tick("z")
    assert not canvas.plots[0].sketch("shuffles").strokes
