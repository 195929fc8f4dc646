from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from linreg_gui.gui.plots.density import COVER, N_LEVELS, Binning
from linreg_gui.gui.plots.markers import MOST_MARKERS, dot_for
from linreg_gui.model import Split
from linreg_gui.model.checks.residual_curves import trend
from linreg_gui.present.scenes.cloud import EXCLUDED, FIRST_SHADE, HELD_OUT, OTHER, Cloud
from linreg_gui.present.scenes.ties import spread_ties
from tests.gui.user import has_colour, pixels, spot

RNG = np.random.default_rng(0)
SHOPS = {
    "shop": [f"Shop {letter}" for letter in "ABCDEFGHIJ"],
    "x": np.arange(10.0),
    "y": [1, 3, 2, 9, 4, 6, 5, 8, 9, 10],
    "side": ["east", "west"] * 5,
}


def test_dots_shrink_and_fade_without_a_step():
    dots = np.array([dot_for(n) for n in np.geomspace(10, 1e7, 400)])
    assert (np.diff(dots, axis=0) <= 0).all() and (dots[1:] / dots[:-1] > 0.94).all()


def test_the_last_markers_and_the_first_density_look_alike(user):
    x, y = RNG.normal(size=(2, MOST_MARKERS + 1))
    x[-1], y[-1] = 0, 0
    user.load({"x": x, "y": y})
    canvas, drawn = user.show("fit").canvas, []
    for count in (MOST_MARKERS, MOST_MARKERS + 1):
        canvas.plots[0].set_points(Cloud(x[:count], y[:count]))
        drawn.append(255 - pixels(canvas)[..., 0])
        assert (canvas.plots[0].points.image is None) == (count == MOST_MARKERS)
    canvas.plots[0].set_points(Cloud(x[:0], y[:0]))
    markers, density = (each - (255 - pixels(canvas)[..., 0]) for each in drawn)
    assert density.sum() == pytest.approx(markers.sum(), rel=0.08)
    assert np.corrcoef(markers.ravel(), density.ravel())[0, 1] > 0.93


@pytest.mark.parametrize("diameter", [3, 5.25, 14])
def test_a_density_is_the_sum_of_round_discs(diameter):
    x, y = RNG.integers(0, 300, size=(2, 60)) + 0.5
    binning = Binning(Cloud(x, y, style=np.full(60, 3, np.uint8)), None, (0, 300), (0, 300), 300, 300)
    binning.advance(np.inf)
    shades, _, across, up = binning.picture(diameter)
    cover = COVER[shades % N_LEVELS]
    columns, rows = np.meshgrid(np.arange(*np.round(across)) + 0.5, np.arange(*np.round(up)) + 0.5)
    distance = np.hypot(columns[..., None] - x, rows[..., None] - y).min(axis=-1)
    assert (cover[distance < diameter / 2 - 0.75] >= 1).all() and not cover[
        distance > diameter / 2 + 0.75
    ].any()
    assert cover.sum() == pytest.approx(60 * np.pi * diameter**2 / 4, rel=0.06)
    assert (shades[cover > 0] // N_LEVELS == 3).all()


def test_tied_values_are_spread_and_the_caption_says_so(user):
    grade = RNG.integers(1, 11, 500).astype(float)
    user.load({"grade": grade, "y": grade + RNG.normal(size=500)}, "y ~ grade")
    for page in map(user.show, ("fit", "residuals")):
        assert "spread sideways" in page.caption.text()
        assert len(np.unique(page.canvas.plots[0].cloud.x)) == 500
    assert 0.2 < np.abs(user.show("fit").canvas.plots[0].cloud.x - grade).max() <= 0.3


@pytest.mark.parametrize("x", [np.repeat([1.0, 2, 4], 3), RNG.normal(size=900).round(2), np.ones(50)])
def test_values_that_can_be_told_apart_stay_where_they_are(x):
    cloud = Cloud(x, x, np.arange(len(x)))
    assert spread_ties(cloud) is cloud


@pytest.mark.parametrize(("bend", "fewest", "most"), [(0, 0, 10), (4, 170, 200)])
def test_at_25_rows_the_trend_bends_only_where_the_data_does(bend, fewest, most):
    bent = 0
    for x, noise in zip(RNG.uniform(-1, 1, (200, 25)), RNG.normal(size=(200, 25)), strict=True):
        grid, line = trend(x, bend * x**2 + noise)
        bent += np.ptp(line - np.polyval(np.polyfit(grid, line, 1), grid)) > 0.2
    assert fewest <= bent <= most


def test_a_clicked_point_is_named_and_shows_its_residual(user):
    user.load(SHOPS, "y ~ x")
    canvas, fitted = user.show("fit").canvas, user.state.result.fitted[3]
    halfway = spot(canvas, 3, (9 + fitted) / 2)
    assert not has_colour(canvas, halfway, user.state.look.ink)
    user.click(canvas.viewport(), spot(canvas, 3, 9))
    assert has_colour(canvas, halfway, user.state.look.ink)
    assert [text for text, _ in canvas.plots[0].names.placed] == [f"Shop D, residual +{9 - fitted:.3g}"]
    user.click(canvas.viewport(), spot(canvas, 6, 5), modifier=Qt.KeyboardModifier.ShiftModifier)
    pixels(canvas)
    assert [text for text, _ in canvas.plots[0].names.placed] == ["Shop D", "Shop G"]


def test_points_take_colours_and_labels_from_columns_outside_the_model(user):
    user.load(SHOPS, "y ~ x")
    page, look = user.show("fit"), user.state.look
    user.tick_plot_option("&Colour by", "side")
    user.tick_plot_option("&Label with", "shop")
    assert has_colour(page.canvas, spot(page.canvas, 3, 9), look.groups[1], 1)
    assert has_colour(page.canvas, spot(page.canvas, 6, 5), look.groups[0], 1)
    for canvas in (user.show(key).canvas for key in ("fit", "residuals")):
        pixels(canvas)
        assert [key.text for key in canvas.legend.keys[:3]] == ["side:", "east", "west"]
        placed = dict(canvas.plots[0].names.placed)
        assert sorted(placed) == SHOPS["shop"]
        assert not any(a.intersects(b) for a in placed.values() for b in placed.values() if a is not b)


def test_a_number_colours_by_fifths_and_roles_stay_apart(user):
    size = np.append(np.arange(100.0), np.nan)
    user.load({"x": RNG.normal(size=101), "y": RNG.normal(size=101), "size": size}, "y ~ x")
    user.state.set_view(colour_by="size")
    user.wait()
    canvas = user.show("fit").canvas
    assert [key.text for key in canvas.legend.keys[1:3]] == ["under 20", "20 to 40"]
    assert canvas.plots[0].cloud.style.tolist() == [*(FIRST_SHADE + np.arange(100) // 20), OTHER]
    user.state.edit("Split", user.state.document.excluding(size == 0).with_spec(split=Split(0.3, 1)))
    user.wait()
    style = canvas.plots[0].cloud.style
    assert (
        style[0] == EXCLUDED and ((style[1:] >= HELD_OUT) == user.state.result.row_selection.test[1:]).all()
    )


def test_of_many_levels_the_commonest_get_colours(user):
    town = [f"Town {i}" for i in range(12) for _ in range(i + 1)]
    user.load({"x": RNG.normal(size=78), "y": RNG.normal(size=78), "town": town}, "y ~ x")
    user.state.set_view(colour_by="town")
    keys = {key.text for key in user.show("fit").canvas.legend.keys}
    assert {"Town 5", "Town 11", "5 others"} <= keys and "Town 4" not in keys


@pytest.mark.parametrize("count", [3, 9, 28, 44])
def test_levels_keep_their_whole_names(user, count):
    names = [f"North Riverside {i}" for i in range(count)]
    user.load({"g": names * 3, "y": RNG.normal(size=3 * count)}, "y ~ g")
    user.state.set_view(picture="points")
    user.wait()
    ticks = user.show("fit").canvas.plots[0].getAxis("bottom").shown_ticks.ticks
    assert [" ".join(tick.lines) for tick in ticks] == names


@pytest.mark.parametrize("scale", [1, 1.6])
def test_long_titles_wrap_and_are_not_cut(user, scale):
    x, y = (
        "Distance from the front door to the nearest station",
        "Sale_price_after_all_discounts_and_before_tax",
    )
    user.state.set_look(replace(user.state.look, scale=scale))
    user.load({x: RNG.normal(size=30), "b": RNG.normal(size=30), y: RNG.normal(size=30)}, f"{y} ~ `{x}` + b")
    first = user.show("fit").canvas.plots[0]
    assert " ".join(first.getAxis("bottom").title.lines) == x
    assert "".join(first.getAxis("left").title.lines) == y


def test_ticks_keep_the_files_signs(user):
    rows = "".join(f'{i}%,"${1000 * i + 300 * (i % 3):,}"\n' for i in range(1, 13))
    user.open_text(f"Discount,Sales\n{rows}")
    user.type(user.window.model_panel.formula, "Sales ~ Discount")
    main, strip = user.show("fit").canvas.plots

    def texts(plot, side):
        return [tick.lines[0] for tick in plot.getAxis(side).shown_ticks.ticks]

    assert "10%" in texts(main, "bottom") and "$10,000" in texts(main, "left")
    assert texts(strip, "left")[0].startswith("−$")
