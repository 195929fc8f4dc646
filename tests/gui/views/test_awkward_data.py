"""Ordinary columns that a plain scatter and plain digits serve badly."""

import numpy as np
import pytest

from linreg_gui.gui.widgets.basic import ElidedLabel, Picker
from linreg_gui.present.checks.check import Status, Topic
from linreg_gui.present.formatting.axes import Axis

_RANDOM = np.random.default_rng(0)
X, Z, NOISE = _RANDOM.normal(size=(3, 60))
FLAG = (_RANDOM.random(60) < 0.4).astype(float)


def test_a_column_of_0s_and_1s_gets_a_line_for_each_and_nothing_in_between(user):
    user.load({"flag": FLAG, "x": X, "z": Z, "y": X * FLAG + NOISE}, "y ~ flag*x + z")
    flag, x, *_ = user.show("fit").follower.scene.panels
    assert flag.axis.levels == ("0", "1")
    assert [curve.group for curve in x.curves] == [0, 1]
    assert user.show("plane").follower.scene.choices == ("x", "z", "flag")
    assert isinstance(user.show("predict").canvas.editors[0].box, Picker)


def test_a_target_of_0s_and_1s_is_a_chance(user):
    user.load({"x": X, "bought": (X + NOISE > 0).astype(float)}, "bought ~ x")
    user.pick(user.window.model_panel.event_picker, "Straight line")
    results = user.window.results
    assert "estimates a chance" in user.window.status.notices.text()
    assert "the chance of bought" in results.words.text.text()
    assert results.checks.follower.scene.checks[Topic.NORMALITY].status is Status.NOT_JUDGED
    assert ("Prediction band", "prediction_band", False) in user.show("fit").switches()


@pytest.mark.parametrize(
    ("columns", "formula", "reason"),
    [
        ({"x": [1, 2, 3], "y": [5, 5, 5]}, "y ~ x", "R² is undefined"),
        ({"x": [2, 2, 2], "y": [1, 4, 6]}, "y ~ x", "x has no slope"),
        ({"price": X + NOISE, "x": X, "y": Z, "z": Z**2}, "price ~ x", ""),
        ({"SalePrice": X + NOISE, "Area": X}, "SalePrice ~ Area", ""),
        ({"Age": X, "Spend": X + NOISE, "Longitude": Z}, "Spend ~ Age", ""),
        ({"Age": X, "Site": np.where(FLAG, "N", "S"), "Spend": 9 * FLAG + Z}, "Spend ~ Site", ""),
    ],
)
def test_the_first_model_is_the_one_that_the_sheet_is_about(user, columns, formula, reason):
    user.load(columns)
    assert user.state.document.spec.formula.text == formula
    assert reason in user.window.status.notices.text()


def test_an_equation_in_dates_says_what_it_counts(user):
    user.load({"Day": np.datetime64("2024-01-01") + np.arange(60), "Sales": X}, "Sales ~ Day")
    assert "counts Day in days from 1 January 1970" in user.window.status.notices.text()


def test_the_ticked_feature_and_opened_options_are_in_view(user):
    user.load({f"x{i}": np.roll(Z, i) for i in range(40)} | {"y": np.roll(Z, 25) + NOISE / 9})
    panel = user.window.model_panel
    item = panel.features.visualItemRect(panel.features.item_for("x25"))
    assert panel.features.viewport().rect().contains(item.center())
    user.window.resize(1280, 600)
    user.click(panel.options.toggle)
    rules = panel.filter
    user.qtbot.waitUntil(lambda: not rules.start.visibleRegion().isEmpty())
    user.click(rules.start)
    user.qtbot.waitUntil(lambda: not rules.add.visibleRegion().isEmpty())


def test_huge_amounts_and_long_names_leave_the_prediction_readable(user):
    name = "Gross domestic product at current market prices, before any adjustment"
    user.load({"x": X, name: 1e12 * (9 + 2 * X + NOISE)})
    assert "trillion higher" in user.window.results.words.text.text()
    assert list(Axis().ticks(0, 1.6e12, 4).values()) == ["0", "500B", "1T", "1.5T"]
    page = user.show("predict")
    assert page.answer.value.text().endswith(" trillion")
    captions = [each for each in page.findChildren(ElidedLabel) if each.text().endswith("sure:")]
    assert [each.width() >= each.sizeHint().width() for each in captions] == [True, True]


def test_levels_that_start_alike_can_be_told_apart(user):
    user.load({"Store": [f"Store number {i % 12}" for i in range(60)], "y": X}, "y ~ Store")
    user.press_button("Points")
    axis = user.show("fit").follower.scene.panels[0].axis
    assert list(axis.ticks(0, 2, 3).values()) == ["Store number 0", "Store number 1", "Store number 2"]


def test_three_rows_are_not_drowned_in_their_bands(user):
    user.load({"x": [1, 2, 4], "y": [2, 3, 9]})
    assert ("Confidence band", "confidence_band", False) in user.show("fit").switches()


def test_the_anova_of_salaries_keeps_its_p_values_in_view(user):
    user.load({"x": X, "z": Z, "Salary": 90_000 * (9 + X + NOISE)}, "Salary ~ x + z")
    assert user.show_table("ANOVA").horizontalScrollBar().maximum() == 0


def test_a_sheet_with_no_numbers_says_where_to_look(user):
    user.load({"name": ["A", "B", "C"], "city": ["x", "y", "x"]})
    assert "check the separator" in str(user.state.refusal)


def test_the_zeros_that_a_log_refuses_are_filtered_out_by_one_click(user):
    user.load({"x": [1, 2, 3, 4, 5], "y": [0, 2, 4, 9, 16]}, "y ~ x")
    user.click(user.window.model_panel.log_target)
    assert user.state.result is None
    user.press_button("Filter them out")
    assert user.state.result.n_used == 4
    assert [rule.label for rule in user.state.document.spec.conditions] == ["y > 0"]


def test_the_zeros_of_a_logged_feature_are_not_called_missing(user):
    user.load({"x": [0, 2, 4, 9, 16], "y": [1, 2, 3, 4, 5]}, "y ~ log(x)")
    assert user.window.model_panel.features.topLevelItem(0).text(1).startswith("r ")


def test_both_effects_of_a_small_model_are_in_words_though_their_names_are_long(user):
    data = {"Ladder score": X + NOISE, "Logged GDP per capita": X, "Social support": Z}
    user.load(data, "`Ladder score` ~ .")
    assert "Where Social support is" in user.window.results.words.text.text()
