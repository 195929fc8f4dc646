import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn.linear_model import Lasso
from sklearn.preprocessing import scale

from linreg_gui.gui.comparing import huber
from tests.gui.user import LEFT, has_colour, spot

rng = np.random.default_rng(6)
DATA = {name: rng.normal(size=60) for name in ("a", "b", "noise")}
DATA["y"] = 20 + 3 * DATA["a"] + 2 * DATA["b"] + rng.normal(size=60)


def comparing(user, formula, switch="Side by side", data=DATA):
    user.load(data, formula)
    page = user.show("compare")
    user.press_button(switch, page)
    return user.analysis


def click_cell(user, table, row, column):
    user.click(table.viewport(), table.visualRect(table.model().index(row, column)).center())


def texts(table, column):
    return [table.text(row, column) for row in range(table.model().rowCount())]


def test_pin_change_compare_and_go_back(user):
    page = comparing(user, "y ~ a", data=DATA | {"b": np.where(np.arange(60) < 4, np.nan, DATA["b"])})
    user.press_button("Pin this model")
    user.tick("b")
    assert texts(page.models, 1) == ["y ~ a", "A + b"]
    assert [text.startswith("✓") for text in texts(page.models, 2)] == [False, True]
    assert "same 56 rows" in page.notes.text() and "F(1, 53)" in page.notes.text()
    cloud = page.canvas.plots[0].cloud
    standardised = user.state.result.coefficients.estimate[1] * DATA["a"][4:].std() / DATA["y"][4:].std()
    assert cloud.x[-1] == pytest.approx(standardised)
    assert has_colour(page.canvas, spot(page.canvas, standardised, cloud.y[-1]), user.state.look.groups[1])
    user.press_button("Show as a table")
    assert page.table.isVisible() and texts(page.table, 0) == ["Intercept", "a", "b"]
    click_cell(user, page.models, 0, 1)
    assert user.state.document.spec.formula.text == "y ~ a"
    user.press(Qt.Key.Key_Delete, widget=page.models)
    assert user.state.document.pinned == ()
    user.state.history.undo()
    assert len(user.state.document.pinned) == 1


def test_a_logged_target_is_ranked_only_in_original_units(user):
    page = comparing(user, "y ~ a + b")
    user.press_button("Pin this model")
    formula = user.state.document.spec.formula
    user.state.edit(
        "Log",
        user.state.document.with_spec(formula=type(formula)(formula.target.through("log"), formula.terms)),
    )
    user.wait()
    assert [any("✓" in text for text in texts(page.models, j)) for j in range(2, 6)] == [
        False,
        True,
        False,
        False,
    ]
    assert "different scales" in page.notes.text()


def test_the_folds_of_a_saved_view_are_kept(user):
    page = comparing(user, "y ~ a")
    before = page.models.text(0, 2)
    user.state.replace_document(user.state.document, user.state.view.changed(fold_seed=2))
    user.wait()
    assert page.models.text(0, 2) not in (before, "")


def test_what_would_help_is_one_click_from_the_model(user):
    page = comparing(user, "y ~ a", "Suggest")
    assert texts(page.table, 0) == ["b", "noise"]
    click_cell(user, page.table, 0, 5)
    assert user.state.document.spec.formula.text == "y ~ a + b"
    assert texts(page.table, 0) == ["noise"]


def test_the_lasso_follows_its_penalty(user):
    page = comparing(user, "y ~ a + b + noise", "Lasso")
    assert "the least of any penalty" in page.verdict.text()
    user.type(page.slider.box, "0.5")
    x = np.column_stack([DATA[name] for name in ("a", "b", "noise")])
    expected = Lasso(0.5, tol=1e-12).fit(scale(x), DATA["y"]).coef_ / x.std(axis=0)
    assert [float(text) for text in texts(page.table, 2)[1:]] == pytest.approx(expected, abs=1e-3)
    assert "keeps 2 of 3" in page.verdict.text()
    assert has_colour(page.canvas, spot(page.canvas, np.log10(0.5), 1), user.state.look.accent)
    user.press(Qt.Key.Key_End, widget=page.slider.slider)
    assert texts(page.table, 2)[1:] == ["0"] * 3
    user.press_button("Least error")
    assert "the least of any penalty" in page.verdict.text()


def test_dragging_in_the_ridge_path_sets_the_penalty(user):
    page = comparing(user, "y ~ a + b", "Ridge")
    user.drag(page.canvas.viewport(), spot(page.canvas, -2, 1), spot(page.canvas, 0, 1))
    assert page.slider.box.value() == pytest.approx(1, rel=0.15)
    assert float(page.table.text(1, 2)) == pytest.approx(float(page.table.text(1, 1)) / 2, rel=0.15)


def test_huber_resists_an_outlier(user):
    x = np.arange(20.0)
    page = comparing(user, "y ~ x", "Huber", {"x": x, "y": 2 * x + np.sin(x) / 10 + 100 * (x == 17)})
    assert float(page.table.text(1, 1)) > 3
    assert float(page.table.text(1, 2)) == pytest.approx(2, abs=0.02)
    assert page.table.model().columnCount() == 3
    assert has_colour(page.canvas, spot(page.canvas, 17, 134), user.state.look.groups[1])


def test_long_work_can_be_cancelled_and_tried_again(user, qtbot, monkeypatch):
    def endless(result, progress):
        while True:
            progress(0.5)
            threading.Event().wait(0.005)

    page = comparing(user, "y ~ a", "Huber")
    with monkeypatch.context() as patch:
        patch.setattr(huber, "fit_huber", endless)
        page.follower.refresh()
        qtbot.waitUntil(user.window.status.progress.cancel_button.isVisible)
        QTest.mouseClick(user.window.status.progress.cancel_button, LEFT)
    assert not page.table.isVisible()
    user.press_button("Try again")
    assert page.table.isVisible()


@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ a", "y ~ a + b + noise", "y ~ a - 1"])
@pytest.mark.parametrize("rows", [1, 3])
def test_tiny_data_gets_an_answer_or_a_reason(user, formula, rows):
    comparing(user, formula, data={name: values[:rows] for name, values in DATA.items()})
    for switch in ("Side by side", "Suggest", "Ridge", "Lasso", "Huber"):
        user.press_button(switch, user.window.views)
        page = user.analysis
        assert page.body.isVisible() or page.reason.text().endswith(".")


def test_long_names_leave_add_in_sight(user):
    x, other = np.random.default_rng(0).normal(size=(2, 60))
    user.window.resize(1280, 720)
    user.load({"y": x + other, "x": x, "How long did you sleep in the night before? " * 2: other}, "y ~ x")
    user.press_button("Suggest", user.window.model_panel)
    table = user.analysis.table
    assert table.viewport().rect().contains(table.visualRect(table.cells.index(0, 5)))
