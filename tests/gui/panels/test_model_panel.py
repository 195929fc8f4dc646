from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from linreg_gui.model import Errors, Split
from linreg_gui.shipped import RESOURCES
from tests.gui.user import RIGHT


@pytest.fixture
def panel(user):
    user.window.opener.open(RESOURCES / "examples" / "penguins.csv", "body_mass_g ~ flipper_length_mm")
    user.wait()
    return user.window.model_panel


@pytest.fixture
def options(user, panel):
    user.click(panel.options.toggle)
    return panel.options.content


def shape(user, feature, *texts):
    user.tick(feature, RIGHT)
    user.choose(QApplication.activePopupWidget(), *texts)


def test_ticking_refits_and_the_formula_follows(user, panel):
    user.tick("sex")
    assert panel.formula.text() == "body_mass_g ~ flipper_length_mm + sex"
    # Males are the commoner, so they are the reference.
    assert "[sex=female]" in user.equation
    assert "body_mass_g (2), flipper_length_mm (2) and sex (11)" in user.window.status.notices.text()
    user.press(Qt.Key.Key_Space, widget=panel.features)
    user.press_button("Options")
    user.click(panel.options.content.intercept)
    assert panel.options.toggle.text() == "Options: no intercept"
    assert panel.formula.text() == "body_mass_g ~ flipper_length_mm - 1"
    assert "uncentred" in user.window.headline.figures.text()


def test_the_list_gives_r_with_the_target_and_can_be_searched(user, panel):
    user.pick(panel.target, "bill_length_mm")
    a, b = (user.state.document.table[name].values for name in ("bill_length_mm", "body_mass_g"))
    r = np.corrcoef(a[np.isfinite(a)], b[np.isfinite(a)])[0, 1]
    assert panel.features.item_for("body_mass_g").text(1) == f"r {r:.2f}"
    QTest.keyClicks(panel.search, "MM")
    names = [n for n in user.state.document.table.names if n != "bill_length_mm"]
    assert [n for n in names if not panel.features.item_for(n).isHidden()] == [
        "bill_depth_mm",
        "flipper_length_mm",
    ]


def test_a_typed_formula_sets_the_ticks_and_a_bad_one_loses_nothing(user, panel):
    user.type(panel.formula, "log(body_mass_g) ~ species*sex")
    assert panel.log_target.isChecked()
    assert panel.features.item_for("species").checkState(0) == Qt.CheckState.Checked
    before = user.equation
    user.type(panel.formula, "body_mass_g ~ specis")
    assert "Did you mean species?" in panel.trouble.text()
    assert (user.equation, panel.formula.text()) == (before, "body_mass_g ~ specis")


def test_forms_references_and_interactions_by_clicking(user, panel):
    user.tick("species")
    user.tick("year")
    shape(user, "year", "As a category")
    shape(user, "species", "Let its effect depend on", "flipper_length_mm")
    shape(user, "flipper_length_mm", "Logarithm")
    shape(user, "species", "Compare levels with", "Gentoo")
    assert panel.formula.text() == (
        "body_mass_g ~ log(flipper_length_mm) + species + C(year) + species:log(flipper_length_mm)"
    )
    assert user.state.result.coefficients.names[2:4] == ("species[Adelie]", "species[Chinstrap]")


def test_an_id_is_refused_at_once_with_the_reason(user):
    user.load({"name": list("abcdef"), "x": [1, 2, 3, 4, 5, 7], "y": [2, 4, 5, 9, 9, 12]})
    user.tick("name")
    assert "name is an ID" in user.window.model_panel.trouble.text()
    assert user.state.document.spec.formula.text == "y ~ x"


def test_a_model_that_cannot_be_fitted_says_why_and_offers_undo(user):
    user.load({"x": [1, 2, 3, 4], "y": [0, 4, 5, 9]})
    user.click(user.window.model_panel.log_target)
    assert "row 2, where y is 0" in user.window.headline.trouble.text.text()
    assert not user.window.views.page("fit").canvas.plots
    user.press_button("Undo", user.window.headline)
    assert user.equation.startswith("ŷ = ")


def test_the_split_is_scored(user, options):
    user.click(options.split)
    user.type(options.share, "40")
    user.type(options.seed, "7")
    assert user.state.result.spec.split == Split(0.4, 7)
    assert user.state.result.test.n == 137
    assert "Test" in user.window.headline.figures.text()


def test_errors_and_level_carry_into_the_band(user, options):
    def band_width():
        found = user.window.views.page("fit").follower.scene.panels[0].curves[0].prediction
        return found.ci_high[0] - found.ci_low[0]

    classical = band_width()
    user.type(options.level, "99")
    wider = band_width()
    user.pick(options.errors, "Clustered")
    user.pick(options.cluster, "island")
    assert user.state.result.spec.errors == Errors(options.errors.value, "island")
    assert classical < wider < band_width()
    user.pick(options.weights, "bill_depth_mm")
    assert user.state.result.weights is not None


def test_a_row_filter(user, options):
    rules = user.window.model_panel.filter
    for level in ("Adelie", "Gentoo"):
        user.click(rules.start)
        user.pick(rules.subject, "species")
        user.type(rules.value.lineEdit(), level)
    assert user.state.result.n_used == 151 + 123
    user.press_button("Remove", rules)
    assert user.state.result.n_used == 342


def test_the_filter_starts_past_the_ids_and_escape_closes_it(user):
    user.load({"id": np.arange(9), "y": np.arange(9.0) ** 2, "x": np.arange(9) % 4}, "y ~ x")
    rules = user.window.model_panel.filter
    for box in (rules.subject, rules.value):
        user.click(rules.start)
        assert rules.subject.value == "x"
        box.setFocus()
        user.press(Qt.Key.Key_Escape)
        assert not rules.isVisible() and user.window.focusWidget() is rules.start


def test_tab_goes_down_the_left_panel_in_order(user):
    panel = user.window.data_panel.generator
    panel.preset.setFocus()
    heights = []
    while user.window.left.isAncestorOf(focused := user.window.focusWidget()):
        heights.append(focused.mapTo(user.window, focused.rect().center()).y())
        user.press(Qt.Key.Key_Tab)
    assert len(heights) > 15 and all(later > earlier - 6 for earlier, later in pairwise(heights))
    for _ in range(60):
        user.press(Qt.Key.Key_Tab)
        if panel.preset.hasFocus():
            break
    assert panel.preset.hasFocus()


def test_a_filter_takes_values_as_the_file_writes_them(user):
    user.open_text(
        "Day,Region,Cost,y\n"
        + "".join(f'{13 + i}/01/2024,{"North" if i else "East"},"${i + 1},000",{i * i}\n' for i in range(9))
    )
    user.click(user.window.model_panel.options.toggle)
    rules = user.window.model_panel.filter
    for name, typed, n_left in (("Region", "north", 8), ("Day", "15/01/2024", 7), ("Cost", "$4,000", 6)):
        user.click(rules.start)
        user.pick(rules.subject, name)
        user.type(rules.value.lineEdit(), typed)
        assert user.state.result.n_used == n_left


def test_a_share_is_typed_as_a_fraction_or_a_percent(user, options):
    user.click(options.split)
    user.type(options.level, "0.9")
    user.type(options.share, "0,3")
    assert (user.state.document.spec.level, user.state.document.spec.split.test_share) == (0.9, 0.3)


def test_a_button_that_vanishes_does_not_hand_the_keys_to_the_target(user, options):
    rules = user.window.model_panel.filter
    user.click(rules.start)
    user.type(rules.value.lineEdit(), "Adelie")
    assert user.window.focusWidget() is rules.start
    user.state.tell("Done.", ("Fine", lambda: None))
    user.wait()
    user.press_button("Fine")
    assert user.window.views.isAncestorOf(user.window.focusWidget())


@pytest.mark.parametrize(("first", "second"), [("exper", "expersq"), ("expersq", "exper")])
def test_a_files_own_square_is_ticked_as_a_curve_in_its_root(user, first, second):
    exper, flag = np.arange(40.0), np.arange(40) % 2
    data = {"exper": exper, "expersq": exper**2 / 100, "flag": flag, "pay": 3 * flag - (exper - 20) ** 2}
    user.load(data, f"pay ~ {first}")
    user.tick("flag")
    user.tick(second)
    result, features = user.state.result, user.window.model_panel.features
    assert set(result.feature_names) == {"exper", "flag"}
    assert sorted(result.coefficients.estimate) == pytest.approx([-400, -1, 3, 40])
    assert features.item_for("expersq").checkState(0) == Qt.CheckState.Unchecked


def test_help_in_choosing_columns_shows_only_where_there_is_a_choice(user):
    def links():
        shown = user.window.model_panel.findChildren(QAbstractButton)
        return {link.text() for link in shown if link.isVisible()} & {"Suggest", "Correlations"}

    assert not links()
    user.load({"a": np.arange(9) % 2, "x": np.arange(9) % 4, "y": np.arange(9.0) ** 2}, "y ~ x")
    assert len(links()) == 2
