import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from linreg_gui.gui.predicting.new_cases import PredictionsDialog
from linreg_gui.present.predicting.what_if import WhatIf
from tests.gui.user import has_colour, spot

A = np.linspace(0, 10, 40)
WOBBLE = np.resize([0.2, -0.2, -0.2, 0.2], 40)
DATA = {"a": A, "b": A + np.resize([0.3, 0.3, -0.3, 0, -0.3], 40), "g": np.repeat(["<b>R&D", "sales"], 20)}
DATA["y"] = 5 + 2 * A + 10 * (DATA["g"] == "sales") + WOBBLE


def predicting(user, formula, data=DATA):
    user.load(data, formula)
    return user.show("predict")


def shown(page):
    return float(page.answer.value.text().replace(",", ""))


def test_dragging_typing_and_picking_move_the_prediction(user):
    page = predicting(user, "y ~ a + g")
    canvas, (a, g) = page.canvas, page.canvas.editors
    assert shown(page) == pytest.approx(15, abs=0.01)
    user.drag(canvas.viewport(), spot(canvas, 5, 20), spot(canvas, 8, 20))
    assert a.box.value() == pytest.approx(8, abs=0.1)
    assert shown(page) == pytest.approx(5 + 2 * a.box.value(), abs=0.01)
    assert has_colour(canvas, spot(canvas, 2, 9), user.state.look.fit)
    user.click(canvas.viewport(), spot(canvas, 1, 20, plot=1))
    user.type(a.box, "2.125")
    assert (g.box.currentText(), shown(page)) == ("sales", pytest.approx(19.25, abs=0.01))
    assert has_colour(canvas, spot(canvas, 8, 31), user.state.look.fit)
    user.pick(g.box, "<b>R&D")
    assert shown(page) == pytest.approx(9.25, abs=0.01)
    user.press_button("Reset")
    assert shown(page) == pytest.approx(15, abs=0.01)


def test_the_focus_comes_first_at_once_and_not_in_the_middle_of_a_drag(user):
    page = predicting(user, "y ~ a + g")
    user.state.set_focus("g")
    assert [editor.key[0] for editor in page.canvas.editors] == ["g", "a"]


def test_the_feature_that_is_solved_for_is_on_the_page_shown(user):
    rng = np.random.default_rng(1)
    page = predicting(user, "y ~ .", {name: rng.normal(size=40) for name in "abcdefgy"})
    user.press_button("›", page)
    user.press_button("Solve")
    assert page.canvas.editors[0].key[0] == page.solve_for.value


def test_both_intervals_are_shown(user):
    page = predicting(user, "y ~ x", {"x": [1, 3, 4, 5], "y": [2, 5, 9, 10]})
    user.type(page.canvas.editors[0].box, "2")
    assert (page.answer.value.text(), page.answer.one_case.text()) == ("3.857", "−1.136 to 8.851")
    assert page.answer.centre.text() == "1.122 to 6.592"


def test_a_logged_target_is_a_typical_value_in_its_own_units(user):
    page = predicting(user, "log(y) ~ a", {"a": A, "y": np.exp(A + WOBBLE)})
    assert (page.answer.name.text(), shown(page)) == ("Typical y", pytest.approx(np.exp(5), abs=0.1))
    assert "not the mean" in page.answer.note.text()


def test_extrapolation_is_warned_of(user):
    page = predicting(user, "y ~ a + b")
    assert "Extrapolation" not in page.answer.note.text()
    user.type(page.canvas.editors[0].box, "9")
    assert "each value is in range" in page.answer.note.text()
    user.type(page.canvas.editors[0].box, "25")
    assert "a is outside the fitted range, 0 to 10" in page.answer.note.text()
    assert page.canvas.plots[0].vb.viewRange()[0][1] > 25


def test_a_redundant_feature_follows_the_others(user):
    page = predicting(user, "y ~ a + rest + g", DATA | {"rest": 10 - A})
    assert [editor.key[0] for editor in page.canvas.editors] == ["a", "g"]
    user.type(page.canvas.editors[0].box, "0")
    assert shown(page) == pytest.approx(5, abs=0.01)
    assert page.answer.note.text() == "The other features determine rest."


def test_dates_and_further_pages_of_features(user):
    rng = np.random.default_rng(1)
    data = {f"x{j}": rng.normal(size=40) for j in range(6)}
    page = predicting(
        user,
        "y ~ .",
        data | {"day": np.datetime64("2024-01-01") + np.arange(40).astype("m8[D]"), "y": np.arange(40)},
    )
    user.press_button("›", page)
    (day,) = page.canvas.editors
    user.type(day.box, "2024-01-11")
    assert shown(page) == pytest.approx(10)
    for typed, days in (("2025/1/1", 366), ("2024-02-30", 366), ("2024-01-02 12:00", 1.5)):
        user.type(day.box, typed)
        assert shown(page) == pytest.approx(days)
    user.press(Qt.Key.Key_Up, widget=day.box)
    assert day.box.text() == "2024-01-03 12:00"


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("1e3", 1000),
        ("1,5", 1.5),
        ("0,125", 0.125),
        ("$2,500.5", 2500.5),
        ("-1 200", -1200),
        ("5k", 5000),
        ("nan", 7),
    ],
)
def test_a_typed_number_is_read_whole_or_not_at_all(user, typed, value):
    box = predicting(user, "y ~ x", {"x": [1, 4, 9], "y": [1, 4, 9]}).canvas.editors[0].box
    user.type(box, "7")
    user.type(box, typed)
    assert (user.state.view.what_if["x"], float(box.text())) == (value, value)


@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ a + g", "y ~ a*b*g"])
def test_stale_values_and_tiny_data_are_harmless(user, formula):
    page = predicting(user, formula, {name: values[[0, 39]] for name, values in DATA.items()})
    user.state.set_view(what_if={"a": "text", "g": 7, "gone": 1})
    assert (
        page.isVisible()
        and "nan" not in page.answer.value.text() + page.answer.one_case.text() + page.answer.note.text()
    )


def test_the_formula_is_copied(user):
    predicting(user, "y ~ b")
    menu = user.window.commands.actions["copy"].menu()
    menu.popup(user.window.pos())
    user.choose(menu, "Copy as Excel &formula")
    assert f"+{user.state.result.coefficients.estimate[1]}*B2" in QApplication.clipboard().text()
    assert "b from B2" in user.window.banner.text.text()


def choose_files(monkeypatch, opened, saved=None):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(opened), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(saved), ""))


def test_a_second_file_is_shown_and_saved(user, monkeypatch, tmp_path):
    predicting(user, "y ~ a + g")
    (tmp_path / "new.csv").write_text("g,a\nsales,5\nlegal,5\n")
    choose_files(monkeypatch, tmp_path / "new.csv", tmp_path / "out.csv")
    user.press_button("Predict a file…")
    dialog = user.window.findChild(PredictionsDialog)
    assert dialog.table.text(0, 1) == "25"
    assert "never saw g “legal”" in dialog.table.text(1, 3)
    user.press_button("Save…", dialog)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    assert (float(first["Predicted y"]), second["Predicted y"]) == (pytest.approx(25), "")


@pytest.mark.parametrize("name", ["data.csv", "new.csv"])
def test_predictions_are_never_saved_over_the_data(user, monkeypatch, tmp_path, name):
    user.open_text(text := "x,y\n1,2\n2,4\n3,7\n")
    (tmp_path / "new.csv").write_text(text)
    user.show("predict")
    choose_files(monkeypatch, tmp_path / "new.csv", source := tmp_path / name)
    user.press_button("Predict a file…")
    dialog = user.window.findChild(PredictionsDialog)
    user.press_button("Save…", dialog)
    assert source.read_text() == text and "Choose another name" in dialog.summary.text()


def test_a_file_without_a_feature_is_refused_in_place(user, monkeypatch, tmp_path):
    predicting(user, "y ~ a + g")
    (tmp_path / "new.csv").write_text("g,z\nsales,5\n")
    choose_files(monkeypatch, tmp_path / "new.csv")
    user.press_button("Predict a file…")
    assert "The model needs a" in user.window.banner.text.text()


def test_arrow_keys_step_a_value(user):
    page = predicting(user, "y ~ a + g")
    user.press(Qt.Key.Key_Up, widget=page.canvas.editors[0].box)
    assert shown(page) == pytest.approx(17, abs=0.01)


def test_a_logged_target_has_means_that_add_up_to_the_total(user):
    data = {"g": list("aaabbb"), "y": [1, 10, 100, 2, 20, 200]}
    page = predicting(user, "log(y) ~ g", data)
    assert (page.answer.value.text(), page.answer.mean.text()) == ("10", "mean 37")


def test_solving_follows_the_typed_target_and_the_other_features(user):
    page = predicting(user, "y ~ a + g")
    user.press_button("Solve")
    user.type(page.wanted.box, "21")
    assert (page.answer.name.text(), shown(page)) == ("a that gives 21", pytest.approx(8, abs=0.01))
    low, high = map(float, page.answer.one_case.text().split(" to "))
    assert low < 8 < high < 8.5
    user.pick(page.canvas.editors[1].box, "sales")
    assert shown(page) == pytest.approx(3, abs=0.01)
    user.click(page.canvas.viewport(), spot(page.canvas, 1, 25))
    assert shown(page) == pytest.approx(5, abs=0.2)
    user.type(page.wanted.box, "100")
    assert "outside the fitted range" in page.answer.note.text()


def test_a_file_of_readings_is_solved(user, monkeypatch, tmp_path):
    predicting(user, "y ~ a + g")
    user.press_button("Solve")
    (tmp_path / "new.csv").write_text("g,y\nsales,21\n")
    choose_files(monkeypatch, tmp_path / "new.csv")
    user.press_button("Solve for a file…")
    assert user.window.findChild(PredictionsDialog).table.text(0, 1) == "3"


def test_a_selected_row_is_explained(user):
    user.load(DATA, "y ~ a + g")
    user.state.select_rows([39])
    user.press_button("Why?")
    page = user.window.views.page("predict")
    (plot,) = page.why_canvas.plots
    labels = ["Average case", "a = 10", "g = sales", "Predicted y", "Not explained", "Actual y"]
    assert list(plot.getAxis("left").axis.levels[::-1]) == labels
    assert [text.text.strip() for text in plot.over.marks] == ["20", "+10", "+5", "35", "+0.2", "35.2"]
    assert has_colour(page.why_canvas, spot(page.why_canvas, 25, 4), user.state.look.groups[0])
    user.press_button("What if")
    user.type(page.canvas.editors[0].box, "0")
    assert (user.state.selection, shown(page)) == (None, pytest.approx(15, abs=0.01))


def test_a_yes_no_target_is_predicted_as_a_chance(user):
    page = predicting(user, "won ~ x", {"x": [2] * 4 + [4] * 4, "won": list("nnnynyyy")})
    user.type(page.canvas.editors[0].box, "4")
    assert (page.answer.name.text(), page.answer.value.text()) == ("Chance of won: y", "75%")
    assert not page.answer.one_case.isVisible() and page.answer.centre.text().endswith("%")
    user.press_button("Solve")
    user.type(page.wanted.box, "25")
    assert shown(page) == pytest.approx(2)


@pytest.mark.parametrize("names", ["ab", "abc"])
def test_the_plots_are_about_as_wide_as_one_another(user, names):
    rng = np.random.default_rng(0)
    user.load({name: rng.normal(size=40) for name in f"{names}y"}, f"y ~ {' + '.join(names)}")
    user.show("predict")
    canvas = user.window.views.page("predict").canvas
    canvas.grab()
    widths = [plot.vb.width() for plot in canvas.plots]
    assert len(widths) == len(names) and max(widths) < 1.2 * min(widths)


@pytest.mark.parametrize(("days", "swing"), [(100, 10), (5000, 0)])
def test_a_curve_along_dates_follows_the_weekdays_or_else_keeps_to_one(user, days, swing):
    day = np.arange(days)
    user.load({"date": np.datetime64("2001-01-01") + day, "y": 5.0 * (day % 7 // 3)}, "y ~ date")
    user.state.edit(
        "Add", user.state.document.with_column("Weekday", "weekday(date)").with_feature("Weekday")
    )
    user.wait()
    (curve,) = WhatIf(user.state.result).case({}, ["date"]).curves
    assert np.ptp(curve.figures[0]) == pytest.approx(swing, abs=1e-6)


def test_why_does_not_magnify_the_rounding_of_the_typical_case(user):
    page = predicting(user, "y ~ b", {"b": A**2 / 7, "y": 1000 * A**2 + WOBBLE})
    user.press_button("Why")
    assert np.ptp(page.why_canvas.plots[0].vb.viewRange()[0]) > 5000
