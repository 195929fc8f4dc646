import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

from linreg_gui.gui.views.camera import Camera
from tests.gui.user import pixels, spot


@pytest.fixture
def page(user):
    user.pick(user.window.data_panel.generator.preset, "Two features")
    return user.show("plane")


def test_with_one_feature_it_offers_a_second(user):
    user.click(user.show("plane").add_button)
    assert user.state.result.spec.formula.features == ("x1", "x2")
    user.load({"a": [1, 2, 3, 4, 6], "b": [3, 1, 4, 1, 5], "y": [1, 2, 3, 5, 8]}, "y ~ a")
    user.press_button("Add b")
    assert user.window.views.page("plane").canvas.plots[0].shown.axes[1].label == "b"


def test_orbit_zoom_and_reset(user, page):
    canvas, plot = page.canvas, page.canvas.plots[0]
    assert {"x1", "x2", "y", "40"} <= {item.text for item in plot.sketch("axis labels").texts}
    before, width = pixels(canvas), plot.vb.viewRect().width()
    middle = canvas.viewport().rect().center()
    user.drag(canvas.viewport(), middle, middle + QPoint(80, 30))
    user.scroll(canvas.viewport(), middle, 1)
    assert plot.camera.azimuth < Camera().azimuth and plot.camera.elevation > Camera().elevation
    assert plot.vb.viewRect().width() < width
    assert (pixels(canvas) != before).mean() > 0.05
    user.click(page.reset_button)
    assert plot.camera == Camera()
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

    def blueness(row):
        (i,) = np.flatnonzero(cloud.rows == row)
        at = spot(canvas, cloud.x[i], cloud.y[i])
        return np.median(drawn[at.y() - 2 : at.y() + 3, at.x() - 2 : at.x() + 3] @ [-1, 0, 1])

    near, far = (14, 15) if elevation > 0 else (15, 14)
    assert blueness(near) > blueness(far) + 30


@pytest.mark.parametrize("camera", [[45, 35], [-45, 60], [130, -20], [20, -65]])
def test_the_box_and_its_labels_stay_in_view_from_any_side(user, page, camera):
    user.state.set_view(camera=camera)
    user.wait()
    plot = page.canvas.plots[0]
    corners = plot.camera.project(np.array(np.meshgrid(*[[-1.0, 1.0]] * 3))).reshape(2, -1)
    places = [QPointF(*corner) for corner in corners.T] + [t.at for t in plot.sketch("axis labels").texts]
    assert all(map(plot.vb.viewRect().contains, places))


def test_with_more_features_the_user_picks_two_and_an_interaction_bends_it(user, page):
    user.type(user.window.data_panel.generator.features, "3")
    user.pick(page.second, "x3")
    assert [axis.label for axis in page.follower.scene.axes] == ["x1", "x3", "y"]
    assert page.follower.scene.flat and "holds x2" in page.caption.text()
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
    assert sum(layer.image is not None for layer in page.canvas.plots[0].depths) >= 2
    user.press(Qt.Key.Key_Left, widget=page.canvas)
    assert (pixels(page.canvas) != before).mean() > 0.05
