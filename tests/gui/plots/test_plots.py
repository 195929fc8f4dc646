import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtTest import QTest

from linreg_gui.gui.state.look import DARK
from linreg_gui.gui.widgets.styling import font
from linreg_gui.model import Split
from linreg_gui.present.scenes.cloud import TEST
from tests.gui.user import MIDDLE, RIGHT, has_colour, pixels, spot

TEN = {"x": np.arange(10.0, 20), "y": [11, 13, 12, 15, 17, 18, 18, 19, 20, 22]}


@pytest.fixture
def canvas(user):
    user.load(TEN)
    return user.window.views.page("fit").canvas


def blueness(canvas, x, y):
    at = spot(canvas, x, y)
    return (pixels(canvas)[at.y() - 3 : at.y() + 4, at.x() - 3 : at.x() + 4] @ [-1, 0, 1]).max()


def test_points_line_and_bands_are_drawn_where_they_belong(user, canvas):
    look, line = user.state.look, (193 * 13.5 - 76) / 165
    assert has_colour(canvas, spot(canvas, 12, 12), look.groups[0])
    assert has_colour(canvas, spot(canvas, 13.5, line), look.fit, tolerance=20)

    def tints():
        drawn = pixels(canvas)
        return [
            255 - drawn[at.y(), at.x(), 2] for at in (spot(canvas, 13.5, line + up) for up in (0.4, 1.5, 3))
        ]

    confidence, prediction, outside = tints()
    assert confidence > prediction > outside == 0
    user.tick_plot_option("Prediction band")
    assert tints()[1] == 0


def test_dark_look(user, canvas):
    user.window.commands.actions["theme_dark"].trigger()
    user.wait()
    assert pixels(canvas).mean() < 60
    assert has_colour(canvas, spot(canvas, 12, 12), DARK.groups[0])


def test_pan_zoom_and_reset(user, canvas):
    view, box = canvas.viewport(), canvas.plots[0].vb
    home, middle = box.viewRange()[0], spot(canvas, 15, 15)
    for button in (MIDDLE, RIGHT):
        before = box.viewRange()[0][0]
        user.drag(view, middle, middle - QPoint(60, 0), button)
        assert box.viewRange()[0][0] > before
    assert canvas.plots[1].vb.viewRange()[0] == pytest.approx(box.viewRange()[0], abs=0.05)
    user.scroll(view, middle, 2)
    assert np.ptp(box.viewRange()[0]) < np.ptp(home)
    QTest.mouseDClick(view, Qt.MouseButton.LeftButton, pos=middle)
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=middle)
    assert box.viewRange()[0] == pytest.approx(home)
    user.press(Qt.Key.Key_Right, widget=canvas)
    assert box.viewRange()[0][0] > home[0]


def test_several_features_get_a_panel_each_and_actual_against_predicted(user):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 40))
    user.load({"a<b": a, "b": b, "y": 2 * a + 5 * b}, "y ~ .")
    page = user.window.views.page("fit")
    titles = [plot.getAxis("bottom").title.lines for plot in page.canvas.plots]
    assert titles == [("a<b",), ("b",), ("Predicted y",)]
    assert page.canvas.plots[0].cloud.y == pytest.approx(2 * a + 5 * b.mean())
    assert "adjusted" in page.caption.text()
    user.tick_plot_option("Adjusted points")
    assert page.canvas.plots[0].cloud.y == pytest.approx(2 * a + 5 * b)


def test_the_view_follows_the_model(user):
    x, g = np.tile(np.arange(8.0), 2), np.repeat(["p", "q"], 8)
    y = x**2 + 30 * (g == "q") + np.tile([0.1, -0.1], 8)
    user.load({"x": x, "g": g, "y": y}, "y ~ x + I(x**2) + g")
    canvas, look = user.window.views.page("fit").canvas, user.state.look
    for group, offset in enumerate((0, 30)):
        assert has_colour(canvas, spot(canvas, 3.5, 3.5**2 + offset), look.groups[group], tolerance=25)
    user.type(user.window.model_panel.formula, "y ~ g")
    assert canvas.plots[0].getAxis("bottom").axis.levels == ("p", "q")
    assert has_colour(canvas, spot(canvas, 1, y[8:].mean()), look.fit, tolerance=25)


def test_residuals_tell_train_from_test(user, canvas):
    user.state.edit("Split", user.state.document.with_spec(split=Split(0.3, 1)))
    residuals = user.show("residuals").canvas
    cloud, points = residuals.plots[0].cloud, user.state.result.points
    assert cloud.y == pytest.approx(np.array(TEN["y"]) - points.fitted)
    assert {"Train", "Test"} <= {key.text for key in residuals.legend.keys}
    held_out = np.flatnonzero(cloud.style == TEST)
    assert held_out.tolist() == sorted(np.random.RandomState(1).permutation(10)[:3])
    at = spot(residuals, cloud.x[held_out[0]], cloud.y[held_out[0]])
    assert has_colour(residuals, at, user.state.look.test, reach=6)


def test_large_data_is_a_density_with_outliers_visible_and_markers_up_close(user):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, 200_000))
    x[77], y[77] = 3, 40
    user.load({"x": x, "y": y})
    canvas = user.window.views.page("fit").canvas
    assert 40 < blueness(canvas, 3, 40) < blueness(canvas, 0, -1)
    assert canvas.plots[0].points.image is not None
    user.scroll(canvas.viewport(), spot(canvas, 3, 40), 4)
    assert has_colour(canvas, spot(canvas, 3, 40), user.state.look.groups[0], tolerance=50)
    assert canvas.plots[0].points.image is None


@pytest.mark.parametrize("notches", [0, 2])
def test_a_panned_density_keeps_its_points_in_place_and_gains_those_that_come_into_view(user, notches):
    x, y = np.random.default_rng(0).normal(size=(2, 50_000))
    x[77], y[77] = 20, 9
    user.load({"x": x, "y": y})
    canvas = user.window.views.page("fit").canvas
    user.scroll(canvas.viewport(), spot(canvas, 0, 0), notches)
    assert (canvas.plots[0].vb.viewRange()[0][1] < 20) == bool(notches)
    steps = 1 + 2 * notches
    way = (QPoint(330, 150) - spot(canvas, 20, 9)) / steps
    for _ in range(steps):
        user.drag(canvas.viewport(), QPoint(450, 120), QPoint(450, 120) + way, MIDDLE)
    assert blueness(canvas, 20, 9) > 40 and blueness(canvas, 19, 9) < 10


def test_groups_share_a_density_fairly_even_if_the_rows_are_sorted_by_group(user):
    x, y = np.random.default_rng(0).uniform(size=(2, 300_000))
    user.load({"x": x, "y": y, "side": np.repeat(["a", "b"], 150_000)}, "y ~ x + side")
    canvas = user.window.views.page("fit").canvas
    corner, drawn = spot(canvas, 0.1, 0.9), pixels(canvas)
    tint = drawn[corner.y() : corner.y() + 40, corner.x() : corner.x() + 100] @ [-1, 0, 1]
    assert 0.4 < (tint > 0).mean() < 0.6


def test_every_panel_reads_a_logged_target_in_its_own_units(user):
    a, b = np.random.default_rng(0).uniform(0, 4, size=(2, 50))
    user.load({"a": a, "b": b, "y": 10 * 2 ** (a + b)}, "log2(y) ~ a + b")
    axes = [plot.getAxis("left") for plot in user.window.views.page("fit").canvas.plots]
    ticks = [axis.axis.ticks(*axis.range, 6) for axis in axes]
    assert len(ticks) == 3 and ticks[0] == ticks[1] == ticks[2] and "100" in ticks[0].values()
    assert user.window.model_panel.log_target.isChecked()


def test_a_skewed_feature_that_is_logged_gets_a_log_axis(user):
    mass = np.geomspace(0.01, 1e4, 25)
    user.load({"mass": mass, "y": 3 + 2 * np.log(mass) + np.resize([1, -1], 25)}, "y ~ log(mass)")
    canvas = user.window.views.page("fit").canvas
    axis = canvas.plots[1].getAxis("bottom")
    (ten,) = (at for at, text in axis.axis.ticks(*axis.range, 12).items() if text == "10")
    assert has_colour(canvas, spot(canvas, ten, 3 + 2 * np.log(10)), user.state.look.fit)
    user.state.set_view(activity="move")
    user.wait()
    user.click(canvas.viewport(), spot(canvas, 5_000, 10))
    assert user.state.document.table["mass"].values[-1] == pytest.approx(5_000, rel=0.02)
    assert axis.axis.log_base is None
    user.state.set_view(activity=None)
    user.type(user.window.model_panel.formula, "y ~ log(mass) + I(log(mass)**2)")
    assert axis.axis.log_base is not None
    user.type(user.window.model_panel.formula, "y ~ mass + log(mass)")
    assert axis.axis.log_base is None


def test_timestamps_and_dates_are_drawn(user):
    user.load({"x": 1.7e9 + np.arange(1, 5), "y": [2, 4, 5, 9]})
    canvas = user.window.views.page("fit").canvas
    assert has_colour(canvas, spot(canvas, 1.7e9 + 2.5, 5), user.state.look.fit)
    user.load({"day": np.arange("2020-01", "2024-01", dtype="M8[M]"), "y": np.arange(48) ** 1.1})
    user.press_button("Points")
    axis = canvas.plots[1].getAxis("bottom")
    assert any("2022" in text for text in axis.axis.ticks(*axis.range, 6).values())
    assert "years(day)" in user.equation


@pytest.mark.parametrize(
    "columns",
    [
        {"x": [1, 2, 3], "y": [5, 5, 5]},
        {"x": [2, 2, 2], "y": [1, 4, 6]},
        {"x": [1, 4], "y": [3, 9]},
        {"x": [1], "y": [3]},
        {"x": [2, 3, 7], "y": [6, 9, 21]},
        {"a": [1, 1, 0, 0], "b": [0, 0, 1, 1], "y": [1, 3, 5, 7]},
        {"a": [1, 1, 1, 1], "b": [0, 2, 1, 1], "y": [1, 3, 5, 7]},
    ],
)
def test_degenerate_data_is_explained_in_every_view(user, columns):
    user.load(columns, "y ~ .")
    for key in user.window.views.titles:
        user.show(key)
    headline = user.window.headline
    assert user.window.status.notices.text()
    assert "nan" not in user.equation + headline.figures.text() + user.window.status.notices.text()


def test_a_plot_squeezed_to_nothing_takes_the_pointer_calmly(user):
    plot = user.window.views.page("fit").canvas.plots[0]
    plot.vb.setMaximumHeight(0)
    user.wait()
    before = plot.vb.viewRange()[0]
    assert plot.vb.height() == 0 and plot.row_at(QPointF(-50, -50)) is None
    plot.slide(QPointF(10, 0))
    assert plot.vb.viewRange()[0][0] < before[0]


def test_a_long_axis_title_shrinks_before_it_is_cut(user, canvas):
    height, name = canvas.plots[0].getAxis("left").size().height(), "y"
    while QFontMetrics(font(user.state.look)).horizontalAdvance(name) <= height:
        name += "y"
    user.load({"x": TEN["x"], name: TEN["y"]}, f"{name} ~ x")
    assert "".join(canvas.plots[0].getAxis("left").title.lines) == name


def test_the_hover_card_keeps_the_whole_value_of_a_column_with_a_long_name(user):
    question = "How much did your household spend on groceries in the past year?"
    user.load({question: np.arange(123_450.0, 123_460), "y": TEN["y"]}, f"y ~ `{question}`")
    canvas = user.window.views.page("fit").canvas
    QTest.mouseMove(canvas.viewport(), spot(canvas, 123_454, 17))
    assert canvas.card.text().splitlines()[2].endswith(": 123,454")
