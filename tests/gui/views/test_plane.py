from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

from tests.gui.user import has_colour, pixels, spot


@pytest.fixture
def page(user):
    user.pick(user.window.data_panel.generator.preset, "Two features")
    return user.show("plane")


def test_with_one_feature_it_offers_a_second(user):
    page, hint = user.show("plane"), user.window.status.notices
    assert hint.text() == ""
    user.click(page.add_button)
    assert hint.text().startswith("Drag to turn")
    assert user.state.result.spec.formula.features == ("x1", "x2")
    user.load({"a": [1, 2, 3, 4, 6], "b": [3, 1, 4, 1, 5], "y": [1, 2, 3, 5, 8]}, "y ~ a")
    user.press_button("Add b")
    assert user.window.views.page("plane").canvas.plots[0].shown.axes[1].label == "b"


def test_orbit_zoom_and_reset(user, page):
    canvas, plot = page.canvas, page.canvas.plots[0]
    assert {"x1", "x2", "y", "40"} <= {item.text for item in plot.sketch("axis labels").marks}
    before, width, opening = pixels(canvas), plot.vb.viewRect().width(), plot.camera
    middle = canvas.viewport().rect().center()
    user.drag(canvas.viewport(), middle, middle + QPoint(80, 30))
    user.scroll(canvas.viewport(), middle, 1)
    assert plot.camera.azimuth < opening.azimuth and plot.camera.elevation > opening.elevation
    assert plot.vb.viewRect().width() < width
    assert (pixels(canvas) != before).mean() > 0.05
    user.click(page.reset_button)
    assert plot.camera == opening
    assert plot.vb.viewRect().width() == pytest.approx(width)


@pytest.mark.parametrize("elevation", [70, -70])
def test_the_plane_tints_only_the_points_behind_it(user, elevation):
    a, b = (grid.ravel() for grid in np.meshgrid(np.arange(6.0), np.arange(6.0)))
    y = np.zeros(36)
    y[[14, 21]], y[[15, 20]] = 1, -1
    user.load({"a": a, "b": b, "y": np.append(y[:-1], 0) + 2 * a}, "y ~ a + b")
    canvas = user.show("plane").canvas
    user.state.set_view(camera=[-80, elevation])
    user.wait()
    cloud, drawn = canvas.plots[0].cloud, pixels(canvas)

    def blue(row):
        (i,) = np.flatnonzero(cloud.rows == row)
        at = spot(canvas, cloud.x[i], cloud.y[i])
        return np.median(drawn[at.y() - 1 : at.y() + 2, at.x() - 1 : at.x() + 2, 2])

    in_front = blue(14 if elevation > 0 else 15)
    user.state.set_view(camera=[-80, -elevation])
    user.wait()
    cloud, drawn = canvas.plots[0].cloud, pixels(canvas)
    assert in_front > blue(14 if elevation > 0 else 15) + 10


@pytest.mark.parametrize("camera", [[45, 35], [-45, 60], [130, -20], [20, -65]])
def test_the_box_and_its_labels_stay_in_view_from_any_side(user, page, camera):
    user.state.set_view(camera=camera)
    user.wait()
    plot = page.canvas.plots[0]
    corners = plot.camera.project(np.array(np.meshgrid(*[[-1.0, 1.0]] * 3))).reshape(2, -1)
    places = [QPointF(*corner) for corner in corners.T] + [t.at for t in plot.sketch("axis labels").marks]
    assert all(map(plot.vb.viewRect().contains, places))


def test_with_more_features_the_user_picks_two_and_an_interaction_bends_it(user, page):
    user.type(user.window.data_panel.generator.features, "3")
    user.pick(page.second, "x3")
    assert [axis.label for axis in page.follower.scene.axes] == ["x1", "x3", "y"]
    assert page.follower.scene.flat and "averaged over x2" in page.caption.text()
    user.type(user.window.model_panel.formula, "y ~ x1*x3")
    assert not page.follower.scene.flat


def test_a_selection_here_shows_everywhere(user, page):
    corner = page.canvas.viewport().rect().center()
    user.drag(
        page.canvas.viewport(), corner, corner + QPoint(150, -150), modifier=Qt.KeyboardModifier.ShiftModifier
    )
    count = user.state.selection.sum()
    assert 0 < count < 200
    assert len(page.canvas.plots[0].highlight.cloud) == count
    assert len(user.show("fit").canvas.plots[1].highlight.cloud) == count


def test_large_data_orbits_as_a_density(user, page):
    user.type(user.window.data_panel.generator.rows.box, "300000")
    before = pixels(page.canvas)
    assert sum(layer.image is not None for layer in page.canvas.plots[0].depths.values()) >= 2
    user.press(Qt.Key.Key_Left, widget=page.canvas)
    assert (pixels(page.canvas) != before).mean() > 0.05


def place_of(canvas, row):
    cloud = canvas.plots[0].cloud
    (i,) = np.flatnonzero(cloud.rows == row)
    return spot(canvas, cloud.x[i], cloud.y[i])


def turned(user, page, button):
    user.click(button)
    plot = page.canvas.plots[0]
    user.qtbot.waitUntil(lambda: plot.passing == plot.camera)
    user.wait()
    return plot


def test_edge_on_turns_smoothly_until_height_above_the_line_is_the_residual(user, page):
    plot = page.canvas.plots[0]
    opening, passed = plot.camera, []
    plot.turning.valueChanged.connect(lambda: passed.append(plot.passing.elevation))
    turned(user, page, page.edge_on)
    assert any(0 < elevation < opening.elevation for elevation in passed)
    assert passed == sorted(passed, reverse=True)
    x, y = plot.camera.project(page.follower.scene.surfaces[0].grid).reshape(2, -1)
    line = np.polyfit(x, y, 1)
    assert line[0] > 0 and np.polyval(line, x) == pytest.approx(y, abs=1e-9)
    residuals = user.state.result.residuals[plot.cloud.rows]
    assert np.corrcoef(plot.cloud.y - np.polyval(line, plot.cloud.x), residuals)[0, 1] > 0.9999
    assert page.edge_on.isChecked()
    assert turned(user, page, page.edge_on).camera == opening


def test_from_above_is_a_map_with_points_above_and_below_told_apart(user, page):
    plot, table, look = turned(user, page, page.from_above), user.state.document.table, user.state.look
    for places, name in ((plot.cloud.x, "x1"), (plot.cloud.y, "x2")):
        assert np.corrcoef(places, table[name].values[plot.cloud.rows])[0, 1] > 0.9999
    residuals = user.state.result.residuals
    assert has_colour(page.canvas, place_of(page.canvas, residuals.argmax()), look.groups[0], 1, 90)
    assert has_colour(page.canvas, place_of(page.canvas, residuals.argmin()), look.below, 1, 90)
    assert sorted(plot.cloud.rows[: page.follower.scene.n_below]) == np.flatnonzero(residuals < 0).tolist()
    user.press(Qt.Key.Key_Down, widget=page.canvas)
    user.press(Qt.Key.Key_Left, widget=page.canvas)
    assert not page.from_above.isChecked()


@pytest.mark.parametrize("slopes", [(3, 3), (3, -3), (-3, 3), (-3, -1), (0, 4)])
def test_it_opens_on_the_top_of_the_plane_and_not_on_its_edge_or_face(user, slopes):
    a, b, noise = np.random.default_rng(0).uniform(size=(3, 60))
    user.load({"a": a, "b": b, "y": slopes[0] * a + slopes[1] * b + noise}, "y ~ a + b")
    plot = user.show("plane").canvas.plots[0]
    assert 0.15 < plot.camera.facing(plot.shown.slopes).mean() < 0.6


def test_each_level_gets_its_own_plane(user):
    a, b, noise = np.random.default_rng(0).uniform(size=(3, 90))
    g = np.resize(["p", "q", "r"], 90)
    user.load({"a": a, "b": b, "g": g, "y": a + b + 4 * (g == "q") + noise / 1e6}, "y ~ a + b + g")
    page = user.show("plane")
    scene = page.follower.scene
    for surface, lift in zip(scene.surfaces, (0, 4, 0), strict=True):
        x, y, z = (np.interp(v, (-1, 1), ends) for v, ends in zip(surface.grid, scene.ranges, strict=True))
        assert z == pytest.approx(x + y + lift, abs=1e-4)
    assert {"p", "q", "r"} <= {key.text for key in page.canvas.legend.keys}


@pytest.mark.parametrize(("size", "scale"), [((1280, 720), 1), ((1920, 1080), 1), ((1920, 1080), 2)])
def test_the_box_fills_the_view_and_long_titles_stay_whole_inside_it(user, size, scale):
    names = [
        "Floor area above ground in square feet",
        "Distance to the nearest station",
        "Sale price in dollars",
    ]
    a, b, noise = np.random.default_rng(0).uniform(0, 1e5, size=(3, 60))
    user.window.resize(*size)
    user.state.set_look(replace(user.state.look, scale=scale))
    user.load(dict(zip(names, (a, b, a + b + noise), strict=True)), "`{2}` ~ `{0}` + `{1}`".format(*names))
    canvas = user.show("plane").canvas
    plot = canvas.plots[0]
    assert set(names) <= {text.text.replace("\n", " ") for text in plot.sketch("axis labels").marks}
    corners = plot.camera.project(np.array(np.meshgrid(*[[-1.0, 1.0]] * 3))).reshape(2, -1)
    assert np.ptp(corners[0]) > 0.65 * plot.vb.viewRect().width()
    area = canvas.mapFromScene(plot.vb.sceneBoundingRect()).boundingRect()
    inside = pixels(canvas)[area.top() : area.bottom(), area.left() : area.right()]
    assert min(inside[-2].min(), inside[:, 1].min(), inside[:, -2].min()) > 200, "ink reaches the edge"


def test_there_is_nothing_to_turn_while_the_first_plane_is_prepared(user):
    a, b = np.random.default_rng(0).normal(size=(2, 30_000))
    user.load({"a": a, "b": b, "y": a + b * b}, "y ~ a + b")
    user.state.set_view(tab="plane")
    page = user.window.views.page("plane")
    assert page.isVisible() and not page.from_above.isVisible()
    user.wait()
    user.click(page.from_above)
    assert page.from_above.isChecked()
