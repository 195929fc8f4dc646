import numpy as np
from PySide6.QtTest import QTest

from linreg_gui.gui.state.look import TIGHT
from linreg_gui.gui.widgets.basic import button, holder, wrapping_row
from linreg_gui.present.checks.check import Topic
from linreg_gui.present.report.methods import searched_sentence

RNG = np.random.default_rng(4)
X, Z, E = RNG.uniform(1, 10, 240), RNG.uniform(1, 10, 240), RNG.normal(size=240)


def test_a_guessed_target_is_one_click_from_another(user):
    panel = user.window.model_panel
    rows = "".join(f"\n{x:.3f},{z:.3f},{x + e:.3f}" for x, z, e in zip(X, Z, E, strict=True))
    user.open_text("depth,width,flow" + rows)
    assert panel.guess.isVisible()
    user.click(panel.guess.choose)
    assert panel.target.view().isVisible()
    panel.target.hidePopup()
    user.pick(panel.target, "width")
    assert not panel.guess.isVisible()
    user.window.opener.may_discard = lambda: True
    user.open_text("depth,width,price" + rows, "other.csv")
    assert panel.guess.isVisible()
    user.window.opener.open(user.folder / "other.csv", "price ~ width")
    user.wait()
    assert not panel.guess.isVisible()


def test_a_guessed_feature_goes_with_the_guessed_target_but_a_chosen_one_stays(user):
    rows = "".join(f"\n{x:.3f},{z:.3f},{z - e:.3f},{x + e:.3f}" for x, z, e in zip(X, Z, E, strict=True))
    user.open_text("depth,width,silt,flow" + rows)
    assert user.state.document.spec.formula.text == "flow ~ depth"
    made = user.state.document.with_column("mud", "2 * silt").with_feature("mud").with_target("mud")
    assert made.spec.formula.text == "mud ~ width"
    user.pick(user.window.model_panel.target, "silt")
    assert user.state.document.spec.formula.text == "silt ~ width"
    user.pick(user.window.model_panel.target, "flow")
    assert user.state.document.spec.formula.text == "flow ~ width"


def test_only_the_next_step_has_buttons_and_a_reversal_keeps_its_feature_in_focus(user):
    kind = np.arange(240) % 3
    x = X / 3 + 4 * kind
    user.load({"x": x, "kind": np.array(list("abc"))[kind], "y": 12 * kind - x + E * (1 + kind)}, "y ~ x")
    checks = user.window.results.checks
    shown = sorted((row for row in checks.rows.values() if row.isVisible()), key=lambda row: row.y())
    assert shown[0].verdict.text() == "x reverses within kind" and len(shown) > 1
    assert [row for row in shown if any(button.isVisible() for button in row.remedies)] == shown[:1]
    user.click(checks.rows[Topic.GROUPS].verdict)
    assert user.state.view.colour_by == "kind"
    user.press_button("Add kind")
    assert user.state.view.focus == "x" and "→ −" in checks.change.text()
    assert user.state.view.colour_by is None


def test_a_small_model_keeps_its_first_sentence_when_a_stronger_feature_joins(user):
    user.load({"x": X, "z": Z, "y": X + 9 * Z + E}, "y ~ x")
    user.tick("z")
    assert "Where x is" in user.window.results.words.text.text().split("</p>")[0]


def test_suggest_adds_codes_as_a_category_and_the_search_is_remembered(user):
    month = np.arange(240) % 12 + 1
    user.load({"x": X, "z": Z, "month": month, "y": X + 3 * np.cos(month * np.pi / 6) + E}, "y ~ x")
    assert searched_sentence(user.state.document) == ""
    user.press_button("Suggest")
    ranked = user.analysis.table
    assert ranked.text(0, 4) == "as a category"
    user.click(ranked.viewport(), ranked.visualRect(ranked.model().index(0, 0)).center())
    assert user.state.document.spec.formula.text == "y ~ x + C(month)"
    assert "searched for among 2 columns" in searched_sentence(user.state.document)


def test_the_features_stay_under_the_pointer_after_the_first_tick(user):
    panel = user.window.model_panel
    rows = "".join(f"\n{i + 1},{X[i]:.3f},{Z[i]:.3f},{X[i] + E[i]:.3f}" for i in range(len(X)))
    user.open_text(",depth,width,flow" + rows)
    assert panel.features.item_for("Column A").text(1) == "ID"
    place = panel.features.pos()
    QTest.mouseMove(user.window.windowHandle(), panel.mapTo(user.window, panel.features.geometry().center()))
    user.tick("width")
    assert panel.features.pos() == place and not panel.features.selectedItems()
    QTest.mouseMove(user.window.windowHandle(), user.window.rect().center())
    user.wait()
    assert not panel.guess.isVisible()


def test_a_file_opens_on_the_column_that_it_is_named_after(user):
    rows = "".join(f"\n{x:.3f},{z:.3f},{x + e:.3f}" for x, z, e in zip(X, Z, E, strict=True))
    user.open_text("depth,width,flow" + rows, "river widths.csv")
    assert user.window.model_panel.target.currentText() == "width"


def test_a_remedy_of_two_lines_leaves_no_gap_round_one_of_one(qtbot):
    short, long = button("Short", print), button("A long one\nof two lines", print)
    qtbot.addWidget(box := holder(wrapping_row(short, long)))
    box.setFixedWidth(long.sizeHint().width() + 10)
    box.show()
    assert short.y() == 0 and long.y() == short.height() + TIGHT
