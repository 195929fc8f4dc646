import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.user import has_colour, spot


@pytest.fixture
def canvas(user):
    names = ["Ash", "Birch", "Cedar", "Elm", "Fir", "<img src=x>", "Oak"]
    user.load({"tree": names, "x": [1, 2, 3, 4, 5, 6, 7], "y": [2, 4, None, 8, 10, 40, 14]}, "y ~ x")
    return user.window.views.page("fit").canvas


def slip(canvas):
    return spot(canvas, 6, canvas.plots[0].cloud.y[4])


def test_hovering_names_the_row(user, canvas):
    QTest.mouseMove(canvas.viewport(), spot(canvas, 6, 40))
    assert canvas.card.isVisible() and canvas.card.textFormat() == Qt.TextFormat.PlainText
    assert canvas.card.text().splitlines()[:3] == ["<img src=x> (row 7)", "y: 40", "x: 6"]
    QTest.mouseMove(canvas.viewport(), spot(canvas, 2, 35))
    assert not canvas.card.isVisible()


def test_a_selection_shows_both_fits_and_follows_into_other_views(user, canvas):
    user.drag(canvas.viewport(), spot(canvas, 5.5, 35), spot(canvas, 6.5, 41.5))
    assert np.flatnonzero(user.state.selection).tolist() == [5]
    assert [line.beside for line in user.window.results.coefficients.view.lines] == ["0", "2"]
    assert has_colour(canvas, spot(canvas, 6, 12), user.state.look.ink, reach=5)
    residuals = user.show("residuals").canvas
    assert residuals.plots[0].highlight.cloud.y == pytest.approx([user.state.result.residuals.max()])


def test_clicks_pick_add_and_clear(user, canvas):
    user.click(canvas.viewport(), spot(canvas, 1, 2))
    user.click(canvas.viewport(), spot(canvas, 7, 14), modifier=Qt.KeyboardModifier.ShiftModifier)
    assert np.flatnonzero(user.state.selection).tolist() == [0, 6]
    user.click(canvas.viewport(), spot(canvas, 2, 35))
    assert user.state.selection is None


def test_one_key_excludes_and_the_row_stays_visible_until_restored(user, canvas):
    before, status = user.equation, user.window.status
    user.click(canvas.viewport(), spot(canvas, 6, 40))
    user.press(Qt.Key.Key_X, widget=canvas)
    assert user.equation == "ŷ = 0 + 2x"
    assert status.notices.text().count("1 row excluded.") == 1
    assert has_colour(canvas, slip(canvas), user.state.look.excluded)
    user.click(status.show_excluded)
    user.click(status.selection.restore_button)
    assert user.equation == before


def test_a_reason_is_kept(user, canvas):
    user.click(canvas.viewport(), spot(canvas, 6, 40))
    user.type(user.window.status.selection.reason, "extra zero")
    QTest.mouseMove(canvas.viewport(), spot(canvas, 2, 10))
    QTest.mouseMove(canvas.viewport(), slip(canvas))
    assert canvas.card.text().endswith("Excluded: extra zero")


def test_an_excluded_slip_stays_in_sight_without_squashing_the_rest(user, canvas):
    user.click(canvas.viewport(), spot(canvas, 6, 40))
    user.press(Qt.Key.Key_X)
    user.state.select(None)
    plot = canvas.plots[0]
    assert plot.vb.viewRange()[1][1] < 16
    assert "Excluded, off the scale" in [key.text for key in canvas.legend.keys]
    assert 14 < plot.cloud.y[4] < 16
    edge = slip(canvas)
    QTest.mouseMove(canvas.viewport(), spot(canvas, 2, 10))
    QTest.mouseMove(canvas.viewport(), edge)
    assert "y: 40" in canvas.card.text()
    user.scroll(canvas.viewport(), edge, -1)
    assert plot.cloud.y[4] == 40
