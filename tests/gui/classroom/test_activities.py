"""The activities of the Fit view, worked with the mouse and keys."""

from unittest.mock import Mock

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linreg_gui.files.project.codec import decode
from linreg_gui.gui.classroom.catalogue import ACTIVITIES, start_activity
from linreg_gui.gui.classroom.explore import Explore
from linreg_gui.view_settings import ViewSettings
from tests.gui.user import has_colour, spot

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
X, Y = np.array([1.0, 2, 4, 5, 7, 9]), np.array([2.0, 1, 5, 4, 8, 7])


@pytest.fixture
def page(user):
    user.load({"x": X, "y": Y}, "y ~ x")
    return user.window.views.page("fit")


def start(user, key):
    start_activity(user.state, key)
    user.wait()
    return user.state.activity


def column(user, name):
    return user.state.document.table[name].values


def test_points_move_only_once_that_is_chosen(user, page):
    canvas = page.canvas
    user.drag(canvas.viewport(), spot(canvas, 9, 7), spot(canvas, 8, 3))
    user.click(canvas.viewport(), spot(canvas, 3, 7))
    assert not user.state.history.count()
    QTimer.singleShot(0, lambda: user.choose(QApplication.activePopupWidget(), "Move points"))
    user.click(page.findChild(Explore))
    before, view = user.state.result.coefficients.estimate, canvas.plots[0].vb.viewRange()
    user.drag(canvas.viewport(), spot(canvas, 9, 7), spot(canvas, 8, 3))
    assert (column(user, "x")[5], column(user, "y")[5]) == pytest.approx((8, 3), abs=0.06)
    wanted = np.polyfit(column(user, "x"), column(user, "y"), 1)[::-1]
    assert user.state.result.coefficients.estimate == pytest.approx(wanted)
    assert canvas.plots[0].vb.viewRange() == view
    ghost_x, ghost_y = user.state.activity.ghost
    assert ghost_y == pytest.approx(before[0] + before[1] * ghost_x)
    assert has_colour(canvas, spot(canvas, 9.5, before[0] + 9.5 * before[1]), user.state.look.excluded, 2, 35)
    user.press(Qt.Key.Key_Z, CONTROL)
    assert (column(user, "y") == Y).all() and not user.state.history.canUndo()


def test_a_key_pressed_before_the_points_are_drawn_adds_nothing(user):
    x = np.linspace(0, 1, 300_000)
    user.load({"x": x, "y": np.sin(9 * x)}, "y ~ x")
    canvas = user.window.views.page("fit").canvas
    canvas.setFocus()
    start_activity(user.state, "move")
    QTest.keyClick(canvas, Qt.Key.Key_A)
    user.wait()
    assert user.state.document.table.n_rows == len(x)


def test_a_blank_canvas_invites_points_and_holds_still(user, page):
    user.load({"y": Y}, "y ~ 1")
    user.window.opener.may_discard = lambda: True
    user.window.commands.actions["blank_canvas"].trigger()
    user.wait()
    canvas = page.canvas
    assert user.equation == "A blank canvas" and not user.window.headline.trouble.isVisible()
    places = [spot(canvas, *point) for point in ((2, 3), (8, 6), (5, 8))]
    for place in places:
        user.click(canvas.viewport(), place)
        assert has_colour(canvas, place, user.state.look.groups[0])
    assert column(user, "y") == pytest.approx([3, 6, 8], abs=0.05)
    user.click(canvas.viewport(), places[0])
    user.press(Qt.Key.Key_Delete, widget=canvas)
    assert column(user, "y") == pytest.approx([6, 8], abs=0.05)
    for _ in range(4):
        user.press(Qt.Key.Key_Z, CONTROL)
    user.press_button("Done")
    assert user.equation == "A blank canvas" and not user.window.headline.trouble.isVisible()


def test_deleting_a_row_of_the_data_only_excludes_it(user, page):
    start(user, "move")
    page.canvas.setFocus()
    for key, modifier in ((Qt.Key.Key_N, Qt.KeyboardModifier.NoModifier), (Qt.Key.Key_Up, SHIFT)):
        user.press(key, modifier)
    assert column(user, "y")[0] > Y[0] and column(user, "x")[0] == X[0]
    user.press(Qt.Key.Key_A)
    user.state.select_rows([1, 6])
    user.press_button("Delete selected")
    assert (column(user, "x") == X).all() and user.state.result.rows.tolist() == [0, 2, 3, 4, 5]
    assert [(edit.row, edit.column) for edit in user.state.document.edits] == [(0, "y")]


def marks(plot, layer):
    return plot.sketch(layer).marks


def painted(plot, mark):
    """The calls with which a mark paints itself."""
    painter = Mock()
    mark.paint(painter, plot.vb.childGroup.sceneTransform())
    return painter


def test_guessing_hides_the_answer_until_it_is_revealed(user, page):
    guess, canvas = start(user, "guess"), page.canvas
    slope, intercept = np.polyfit(X, Y, 1)
    assert "?" in user.equation and "R²" not in user.window.headline.figures.text()
    assert not user.window.right.isVisible()
    assert not has_colour(canvas, spot(canvas, 8, intercept + 8 * slope), user.state.look.fit)
    left, right = marks(canvas.plots[0], "own line")[0].centres[0]
    user.drag(canvas.viewport(), spot(canvas, right, 4.5), spot(canvas, right, 6.5))
    a, b = user.state.view.guess
    assert (a + b * left, a + b * right) == pytest.approx((4.5, 6.5), abs=0.06)
    total, least = np.sum((Y - a - b * X) ** 2), np.sum((Y - intercept - slope * X) ** 2)
    assert f"{total:.4g}" in guess.readout.text()
    (squares,) = painted(canvas.plots[0], *marks(canvas.plots[0], "squares")).drawRects.call_args.args
    for square, x, y in zip(squares, X, Y, strict=True):
        height = abs(spot(canvas, x, y).y() - spot(canvas, x, a + b * x).y())
        assert square.width() == square.height() == pytest.approx(height, abs=1.5)
    user.press_button("Reveal the best line")
    assert f"least possible is {least:.4g}" in guess.readout.text() and "?" not in user.equation
    assert has_colour(canvas, spot(canvas, 8, intercept + 8 * slope, plot=1), user.state.look.fit)
    assert marks(canvas.plots[1], "squares")[0].fitted == pytest.approx(intercept + slope * X)
    user.press(Qt.Key.Key_Up, SHIFT, canvas)
    assert user.state.view.guess[0] > a
    start(user, "none")
    assert (
        user.window.right.isVisible()
        and not marks(canvas.plots[0], "squares")
        and canvas.plots[0].tool is None
    )


def test_the_squares_shrink_from_tss_to_rss(user, page, qtbot):
    squares = start(user, "squares")
    plot, sums = page.canvas.plots
    assert (
        marks(plot, "squares")[0].fitted == pytest.approx(np.full(6, 4.5))
        and "37.5" in squares.readout.text()
    )
    user.press(Qt.Key.Key_End, widget=squares.slider)
    line = np.polyfit(X, Y, 1)
    assert marks(plot, "squares")[0].fitted == pytest.approx(np.polyval(line, X))
    total, left = (painted(sums, area).fillRect.call_args.args[0] for area in sums.over.marks)
    assert total.height() == total.width() > 100 and total.bottom() == pytest.approx(left.bottom())
    assert (left.width() / total.width()) ** 2 == pytest.approx(1 - np.corrcoef(X, Y)[0, 1] ** 2)
    user.press_button("Back to the mean")
    qtbot.waitUntil(lambda: user.state.view.shrink < 0.95)


def test_the_loss_surface_and_the_line_move_each_other(user, page, qtbot):
    loss, canvas = start(user, "loss"), page.canvas
    user.click(canvas.viewport(), spot(canvas, 3, 0.2, plot=1))
    assert loss.line == pytest.approx((3, 0.2), abs=0.06)
    user.drag(canvas.viewport(), spot(canvas, 5, 4), spot(canvas, 5, 4) + QPoint(0, 30))
    assert (
        marks(canvas.plots[1], "rings")[-1].centres.ravel() == pytest.approx(loss.line) and loss.line[0] < 2.8
    )
    before = loss.figures.at(loss.line)
    user.press_button("One step")
    assert loss.figures.at(loss.line) < before
    user.type(loss.rate.box, "1.1")
    user.press_button("Descend")
    qtbot.waitUntil(lambda: user.state.view.steps > 2)
    assert "too high" in loss.readout.text()


def test_samples_pile_up_and_misses_are_counted(user):
    sampling = start(user, "sampling")
    for size, total in (("1", 1), ("10", 11), ("1,000", 1_011)):
        user.press_button(size)
        assert len(sampling.pile.samples.estimate) == total
    samples = sampling.pile.samples
    assert (
        f"that miss: {np.sum(abs(samples.estimate - 10) > samples.margin)} of 1,011"
        in sampling.readout.text()
    )
    assert "Robust" not in sampling.readout.text()
    assert marks(sampling.canvas.plots[2], "misses")[0].centres.shape[1] == samples.missed[-60:].sum()
    generator = user.window.data_panel.generator
    user.click(generator.breaking.toggle)
    user.type(generator.flaws["error_correlation"].box, "0.8")
    assert sampling.pile.samples.missed.mean() > 0.3
    user.press_button("Clear", sampling)
    assert not sampling.pile.counts.any()


def test_real_data_is_bootstrapped(user, page):
    sampling = start(user, "sampling")
    user.press_button("1,000")
    assert sampling.pile.samples.target == pytest.approx(np.polyfit(X, Y, 1)[0])
    assert "The middle 95%" in sampling.readout.text() and not sampling.source.isVisible()
    assert "overage" not in sampling.readout.text() and len(page.canvas.plots) == 2
    assert sampling.pile.middle == pytest.approx(np.percentile(sampling.pile.samples.estimate, [2.5, 97.5]))


def test_the_degree_slider_edits_the_model(user):
    degree = start(user, "degree")
    user.press_button("Hold out half the rows")
    user.press(Qt.Key.Key_End, widget=degree.slider)
    result = user.state.result
    assert result.rank == 11
    assert (degree.figures.train[-1], degree.figures.test[-1]) == pytest.approx(
        (result.summary.mse, result.test.mse)
    )


def test_an_unsuitable_model_is_offered_a_line(user):
    user.load({"x": X, "kind": list("ababab"), "y": Y}, "y ~ kind + x")
    start(user, "guess")
    assert len(user.window.views.page("fit").canvas.plots[0].cloud) == 6 and "?" not in user.equation
    user.press_button("Fit a line on x")
    assert user.equation == "ŷ = ? + ? x"


@pytest.mark.parametrize(
    ("data", "formula"),
    [
        ({"x": [1.0], "y": [2.0]}, "y ~ x"),
        ({"x": X, "y": 2 * X}, "y ~ x"),
        ({"x": X, "y": 0 * X}, "y ~ x"),
        ({"x": X + 1.7e9, "y": Y * 1e-9}, "y ~ x"),
        ({"x": list("ababab"), "y": Y}, "y ~ x"),
        ({"x": X, "y": Y}, "y ~ 1"),
        ({"x": X, "y": Y}, "log(y) ~ log(x) - 1"),
        ({"x": X, "y": Y - 2}, "log(y) ~ x"),
        ({"x": X, "y": list("ababab")}, "y ~ x"),
    ],
)
def test_every_activity_copes_with_odd_data_and_settings(user, data, formula):
    user.load(data, formula)
    saved = {"guess": [1e99, "a"], "rate": "fast", "steps": 9 * 10**9, "frame": [3, 1, 0, 0], "shrink": 7}
    user.state.set_view(samples=30, **decode(ViewSettings, saved).differences(ViewSettings()))
    for key in filter(None, ACTIVITIES):
        activity = start(user, key)
        told = activity.advice.isVisible() or user.window.headline.trouble.isVisible()
        assert told or activity.figures is not None
        assert "nan" not in activity.readout.text()


def test_a_plot_that_an_activity_put_away_selects_points_when_it_is_next_used(user):
    user.load({"x": X, "z": X[::-1] ** 2, "y": Y}, "y ~ x")
    start(user, "guess")
    user.press_button("Reveal the best line")
    user.press_button("Hide the best line")
    start(user, "none")
    user.tick("z")
    canvas = user.window.views.page("fit").canvas
    (left, right), (low, high) = canvas.plots[1].home
    inset = (right - left) / 100, (high - low) / 100
    corners = (left + inset[0], low + inset[1]), (right - inset[0], high - inset[1])
    user.drag(canvas.viewport(), *(spot(canvas, *corner, plot=1) for corner in corners))
    assert user.state.selection.all() and user.state.view.guess is None


def test_the_line_that_an_activity_offers_is_not_of_a_chance(user):
    user.load({"x": np.arange(40), "y": np.arange(40) % 3 // 2}, "y ~ x")
    user.state.edit("Chance", user.state.document.with_spec(logistic=True, event="0"))
    user.state.set_view(activity="guess")
    user.wait()
    user.press_button("Fit a straight line")
    assert user.state.result.has_squares and user.state.document.spec.event is None
