from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextLayout
from PySide6.QtWidgets import QApplication

from linreg_gui.model.design import planning
from linreg_gui.present.results.effect_lines import FeatureLine
from tests.gui.user import has_colour, spot

RANDOM = np.random.default_rng(5)
N = 300
HOMES = pd.DataFrame(
    {
        "area": RANDOM.uniform(50, 250, N),
        "age": RANDOM.uniform(0, 60, N),
        "rooms": RANDOM.integers(1, 7, N) * 1.0,
        "kind": RANDOM.choice(["flat", "house", "villa"], N, p=[0.3, 0.6, 0.1]),
        "district": [f"District {i:02}" for i in RANDOM.integers(0, 46, N)],
    }
)
HOMES["price"] = 200 + HOMES.area * (2 + (HOMES.kind == "villa")) - 3 * HOMES.age + RANDOM.normal(0, 20, N)
LARGE = "price ~ rooms + age + area + kind + district"


def load(user, formula, data=HOMES):
    user.load({name: data[name].to_numpy() for name in data}, formula)
    return user.window.views.page("fit")


def names_on(plot):
    return [" ".join(tick.lines) for tick in plot.getAxis("left").shown_ticks.ticks][::-1]


def listed(user):
    return [
        line.effect.feature
        for line in user.window.results.effects.view.lines
        if isinstance(line, FeatureLine)
    ]


def click_effect(user, name, x=90):
    effects = user.window.results.effects
    index = effects.view.model().index(listed(user).index(name), 0)
    effects.view.scrollTo(index)
    user.click(effects.view.viewport(), effects.view.visualRect(index).topLeft() + QPoint(x, 10))


def test_a_large_model_opens_on_what_matters_most(user):
    page = load(user, LARGE)
    bars, points = page.canvas.plots
    texts = [text.text for text in bars.over.marks]
    assert texts[::3] == listed(user) and texts[0] == "area"
    slope = smf.ols(LARGE, HOMES).fit().params["age"]
    assert texts[texts.index("age") + 2] == f"▼ −{-slope:.3g} per unit"
    assert points.cloud.x == pytest.approx(user.state.result.fitted)
    assert "district (46 levels)" in user.equation.replace("\N{NO-BREAK SPACE}", " ")
    assert not user.window.results.coefficients.isVisible()


def test_a_click_on_a_feature_anywhere_puts_it_in_focus(user):
    page, features = load(user, LARGE), user.window.model_panel.features
    user.click(page.canvas.viewport(), spot(page.canvas, 0.01, -0.5))
    assert page.canvas.plots[0].getAxis("bottom").axis.label == "" and user.state.view.focus == "area"
    click_effect(user, "age")
    assert "Where age is" in user.window.results.words.text.text()[:60]
    user.click(features.viewport(), features.visualItemRect(features.item_for("rooms")).center())
    assert page.question.focus.currentText() == "rooms" and "rooms" in user.state.result.spec.formula.features
    click_effect(user, "rooms")
    assert user.state.view.focus is None and page.chosen().key == "overview"


def test_a_category_shows_its_adjusted_means_and_their_differences(user):
    page = load(user, "price ~ area*kind + age + district")
    click_effect(user, "kind")
    oracle = smf.ols("price ~ area*kind + age + district", HOMES).fit()
    means = pd.Series({kind: oracle.predict(HOMES.assign(kind=kind)).mean() for kind in HOMES.kind.unique()})
    means, counts = means.sort_values(ascending=False), HOMES.kind.value_counts()
    assert names_on(page.canvas.plots[0]) == [f"{kind} ({counts[kind]})" for kind in means.index]
    assert has_colour(page.canvas, spot(page.canvas, means["villa"], 2), user.state.look.groups[0])
    assert (page.table.text(0, 0), page.table.model().rowCount()) == ("villa", 3)
    user.press_button("Points")
    assert page.follower.scene.panels[0].curves[0].prediction.fit == pytest.approx(
        means.sort_index().to_numpy()
    )


def test_every_one_of_46_levels_is_named_whole(user):
    page = load(user, LARGE)
    user.pick(page.question.focus, "district")
    named = sorted(name[:11] for plot in page.canvas.plots for name in names_on(plot) if name)
    assert named == sorted(HOMES.district.unique())
    user.press_button("Differences")
    assert page.table.model().rowCount() == 46 * 45 // 2 and not page.canvas.isVisible()
    page.table.setFocus()
    user.press(Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    user.wait()
    assert QApplication.clipboard().text().count("\n") == 1 + 46 * 45 // 2


@pytest.mark.parametrize("absorbed_above", [300, 5])
def test_a_feature_opens_to_its_levels_by_mouse_and_by_key(user, monkeypatch, absorbed_above):
    monkeypatch.setattr(planning, "ABSORBED_LEVELS", absorbed_above)
    load(user, LARGE)
    effects, oracle = user.window.results.effects, smf.ols(LARGE, HOMES).fit().params.filter(like="district")
    click_effect(user, "district", x=8)
    levels = [line.label for line in effects.view.lines if getattr(line, "position", None)]
    assert levels == [name[-12:-1] for name in oracle.sort_values(ascending=False).index]
    user.press(Qt.Key.Key_Left, widget=effects.view)
    assert len(effects.view.lines) == 5
    user.press(Qt.Key.Key_Space, widget=effects.view)
    assert user.state.view.focus == "district"


def test_each_group_gets_its_own_line_and_they_are_tested(user):
    page = load(user, "price ~ area")
    menu = page.question.by.menu()
    menu.popup(page.question.by.mapToGlobal(QPoint()))
    user.choose(menu, "kind")
    fits = {kind: smf.ols("price ~ area", rows).fit() for kind, rows in HOMES.groupby("kind")}
    assert [page.table.text(i, 3) for i in range(3)] == [
        f"+{10 * fit.params['area']:.3g}" for fit in fits.values()
    ]
    height = fits["villa"].params @ [1, 150]
    assert has_colour(page.canvas, spot(page.canvas, 150, height), user.state.look.groups[2])
    f = (
        smf.ols("price ~ area*kind", HOMES)
        .fit()
        .compare_f_test(smf.ols("price ~ area + kind", HOMES).fit())[0]
    )
    assert page.caption.text().startswith(f"The effect of area differs by kind (F = {f:.2f} on 2 df")


def test_points_that_fell_behind_out_of_sight_are_gone_before_their_picture_is_ready(user):
    random = np.random.default_rng(0)
    user.load({name: random.normal(size=30) for name in "yabcd"}, "y ~ a")
    page = user.show("fit")
    user.show("residuals")
    for name in "bcd":
        user.tick(name)
    user.state.set_view(tab="fit")
    assert not page.canvas.plots
    user.wait()
    assert page.picture.key == "overview"


def test_an_interaction_of_two_numbers_has_a_low_and_a_high_line(user):
    page = load(user, "price ~ area*age")
    user.pick(page.question.focus, "area")
    oracle, curves = smf.ols("price ~ area*age", HOMES).fit(), page.follower.scene.panels[0].curves
    ages = [float(text.text.removeprefix("age = ")) for text in page.canvas.plots[0].over.marks]
    assert ages[0] < HOMES.age.median() < ages[1]
    for curve, age in zip(curves, ages, strict=True):
        assert curve.prediction.fit == pytest.approx(
            oracle.predict({"area": curve.x, "age": age + 0 * curve.x})
        )


def test_a_ticked_category_is_measured_from_its_commonest_level(user):
    load(user, "price ~ area")
    user.tick("kind")
    assert user.state.result.coefficients.labels[2:] == ("kind: flat", "kind: villa")


def test_a_long_list_fills_its_panel_with_the_ticked_first(user):
    data = HOMES.assign(**{f"extra {i}": RANDOM.normal(size=N) for i in range(40)})
    load(user, "price ~ `extra 30`", data)
    features, left = user.window.model_panel.features, user.window.left
    features.scrollToItem(item := features.item_for("extra 20"))
    place = features.visualItemRect(item)
    user.tick("extra 20")
    assert features.visualItemRect(item) == place
    # A feature that joins from elsewhere comes into sight too.
    user.state.edit("Add", user.state.document.with_feature("extra 35"))
    user.wait()
    first = [features.topLevelItem(i).text(0) for i in range(4)]
    assert first == ["extra 20", "extra 30", "extra 35", "area"]
    assert features.verticalScrollBar().value() == 0
    assert features.height() > 250 and left.verticalScrollBar().maximum() == 0


def test_r_is_with_the_target_as_modelled_and_log_keeps_a_ratio(user):
    load(user, "I(price/area) ~ age")
    panel, ratio = user.window.model_panel, HOMES.price / HOMES.area
    assert panel.features.item_for("area").text(1) == f"r −{-ratio.corr(HOMES.area):.2f}"
    user.click(panel.log_target)
    assert panel.formula.text() == "log(price/area) ~ age" and panel.target.currentText() == "price/area"
    assert panel.features.item_for("age").text(1) == f"r −{-np.log(ratio).corr(HOMES.age):.2f}"


def test_the_miss_is_true_of_half_of_the_rows(user):
    load(user, "log(price) ~ area")
    misses = np.abs(np.expm1(smf.ols("np.log(price) ~ area", HOMES).fit().resid))
    assert user.window.headline.figures.text().endswith(f"under {100 * misses.median():.2g}%")


def test_hebrew_names_keep_their_own_coefficients(user):
    user.load(
        {"שטח": HOMES.area, "גיל": HOMES.age, "מחיר": 7 + 2 * HOMES.area - 3 * HOMES.age}, "מחיר ~ שטח + גיל"
    )
    layout = QTextLayout(text := user.equation)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    places = [line.cursorToX(text.index(part) + 1)[0] for part in ("מחיר", "7", "2", "שטח", "3", "גיל")]
    assert places == sorted(places)


def test_nothing_moves_the_tabs_or_stretches_the_window(user):
    name = "How satisfied were you with the service " * 40
    window, top = user.window, user.window.views.y()
    size, data = window.size(), HOMES.assign(**{name: HOMES.age.where(HOMES.age > 9)})
    load(user, f"{LARGE} + `{name}`", data)
    user.state.tell(name, (name, print))
    user.wait()
    assert (window.views.y(), window.size()) == (top, size) and window.views.height() > 300
    user.type(window.model_panel.formula, "log(price - 500) ~ area")
    assert window.headline.trouble.isVisible() and window.views.y() == top


def test_pinned_models_get_their_change_in_r2(user):
    load(user, "price ~ area")
    document = user.state.document
    user.state.edit("Pin", replace(document, pinned=(document.spec,)).with_feature("age"))
    user.wait()
    small, large = (smf.ols(formula, HOMES).fit() for formula in ("price ~ area", "price ~ area + age"))
    change = user.show_table("R² change").table.rows[1]
    assert change[3] == f"{large.rsquared - small.rsquared:.3f}"


def test_the_histogram_counts_every_residual(user):
    page = load(user, "price ~ area + age")
    user.show_table("Histogram")
    (bars,) = page.canvas.plots[0].under.strokes
    assert bars.y[2::5].sum() == N


def test_many_levels_get_no_small_panel_and_their_means_are_titled(user):
    page = load(user, "price ~ area + district")
    assert [plot.getAxis("bottom").axis.label for plot in page.canvas.plots] == ["area", "Predicted price"]
    click_effect(user, "district")
    assert [plot.getAxis("left").axis.label for plot in page.canvas.plots] == ["district", ""]
    user.state.set_view(focus="area", by="kind")
    user.wait()
    assert page.canvas.plots[-1].getAxis("left").axis.label == "kind"


def test_a_lone_category_has_one_mean_a_level(user):
    load(user, "price ~ kind")
    model = user.show_table("Means").model()
    headers = [model.headerData(j, Qt.Orientation.Horizontal) for j in range(model.columnCount())]
    assert headers == ["kind", "Rows", "Mean", "95% interval"]
