import numpy as np
from PySide6.QtCore import QPoint

from tests.gui.user import has_colour, spot


def test_a_slider_drag_refits_live_and_is_one_undo_step(user):
    before, seen = user.equation, set()
    user.state.result_changed.connect(lambda: seen.add(user.equation))
    slider = user.window.data_panel.generator.slopes[0].slider
    handle = QPoint(round((slider.width() - 14) * 0.75) + 7, slider.height() // 2)
    user.drag(slider, handle, QPoint(8, handle.y()))
    assert len(seen) >= 3
    assert user.state.result.coefficients.estimate[1] < -10
    user.click(user.window.commands.button("undo"))
    assert user.equation == before
    user.click(user.window.commands.button("redo"))
    assert user.state.document.source.slopes[0] < -10


def test_typed_settings_and_a_new_sample(user):
    panel = user.window.data_panel.generator
    user.type(panel.noise.box, "0")
    user.type(panel.intercept.box, "7")
    user.type(panel.rows.box, "12")
    assert (user.equation, user.state.result.n_used) == ("ŷ = 7 + 10x", 12)
    before = user.state.document.table["x"].values
    user.click(panel.new_sample)
    assert not np.isin(user.state.document.table["x"].values, before).any()
    user.type(panel.seed, "1")
    assert (user.state.document.table["x"].values == before).all()


def test_presets_and_any_number_of_features(user):
    panel = user.window.data_panel.generator
    user.pick(panel.preset, "Two features")
    source = user.state.document.source
    assert (source.slopes, source.noise, source.n) == ((10, 5), 100, 200)
    user.type(panel.features, "6")
    user.pick(panel.which, "x5")
    user.type(panel.slopes[2].box, "-3")
    assert user.state.document.source.slopes == (10, 5, 5, 5, -3, 5)
    assert user.state.result.rank == 7


def test_the_truth_is_drawn_and_stands_beside_the_estimates(user):
    user.type(user.window.data_panel.generator.rows.box, "8")
    canvas = user.window.views.page("fit").canvas
    assert any(has_colour(canvas, spot(canvas, x, 10 * x), user.state.look.truth) for x in (40, 41, 42))
    assert [line.beside for line in user.window.results.coefficients.view.lines] == ["0", "10"]


def test_boxes_take_numbers_as_people_write_them(user):
    panel = user.window.data_panel.generator
    user.click(panel.breaking.toggle)
    for slider, typed in (
        (panel.rows, "2k"),
        (panel.noise, "1.234,5"),
        (panel.intercept, "(350)"),
        (panel.flaws["outliers"], "4%"),
        (panel.noise, "2024-01-31"),
    ):
        user.type(slider.box, typed)
    source = user.state.document.source
    assert (source.n, source.noise, source.intercept, source.outliers) == (2000, 1234.5, -350, 0.04)
