"""Things keep their places, and stay legible in the smallest window."""

import numpy as np
import pytest
from PySide6.QtWidgets import QToolButton

from linreg_gui.model.refusal import Refusal

COLUMNS = dict(zip("abcdefy", np.random.default_rng(0).normal(size=(7, 40)), strict=True))


@pytest.mark.parametrize("words", [5, 30, 70])
def test_a_refusal_of_any_length_is_whole_and_leaves_the_tabs_in_place(user, monkeypatch, words):
    user.load(COLUMNS, "y ~ a")
    window, banner = user.window, user.window.headline.trouble
    window.resize(950, 600)
    user.wait()
    place, reason = window.views.pos(), " ".join(["word"] * words)
    with monkeypatch.context() as patch:
        patch.setattr(user.state, "result", None)
        patch.setattr(user.state, "refusal", Refusal(reason))
        user.state.result_changed.emit()
        user.wait()
        assert window.views.pos() == place and banner.isVisible() and banner.text.text() == reason
        assert banner.text.height() >= banner.text.heightForWidth(banner.text.width())
    user.tick("b")
    assert window.views.pos() == place and not banner.isVisible()


def test_a_small_window_shows_fewer_what_if_plots_rather_than_flat_ones(user):
    user.load(COLUMNS, "y ~ .")
    canvas = user.show("predict").canvas
    for size, count in (((1280, 720), 6), ((1280, 640), 3), ((960, 600), 2)):
        user.window.resize(*size)
        user.wait()
        assert len(canvas.plots) == count and min(plot.vb.height() for plot in canvas.plots) > 60


def test_the_axis_keeps_no_room_for_a_band_that_is_hidden(user):
    user.load({"x": [1, 2, 3, 4, 5, 6, 7, 8, 9], "y": [1, 9, 2, 8, 1, 9, 2, 8, 5]}, "y ~ x")
    canvas = user.window.views.fit.canvas
    bands = user.window.views.fit.follower.scene.panels[0].curves[0].prediction
    assert canvas.plots[0].vb.viewRange()[1][0] < bands.pi_low.min()
    user.tick_plot_option("Prediction band")
    assert bands.pi_low.min() < canvas.plots[0].vb.viewRange()[1][0] < bands.ci_low.min()


def test_rolling_up_is_offered_only_where_something_repeats(user):
    def links():
        buttons = user.window.data_panel.findChildren(QToolButton)
        return {button.text() for button in buttons if button.isVisible()} & {"+ New column", "Roll up…"}

    assert not links()
    user.window.commands.actions["blank_canvas"].trigger()
    user.wait()
    assert links() == {"+ New column"}
    user.load(COLUMNS | {"shop": list("ab") * 20})
    assert links() == {"+ New column", "Roll up…"}


def test_the_models_columns_stand_next_to_a_narrow_table(user):
    page = user.show("data")
    assert 0 <= page.grid.viewport().width() - page.grid.header.length() <= 2
