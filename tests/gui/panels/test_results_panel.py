"""The right-hand column: sentences, checks with their remedies, statistics and explanations."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton, QToolTip

from linreg_gui.gui.panels.results.coefficient_rows import CoefficientRows
from linreg_gui.gui.state.look import GAP
from linreg_gui.present.checks import checks
from linreg_gui.present.checks.check import Topic

RNG = np.random.default_rng(4)
X, Z, E = RNG.uniform(1, 10, 200), RNG.uniform(1, 10, 200), RNG.normal(size=200)


def read(label):
    return QTextDocumentFragment.fromHtml(label.text()).toPlainText()


def rest_pointer(widget, at):
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, at, widget.mapToGlobal(at)))


def test_sentences_keep_names_as_text_and_unfold(user):
    user.load({"<img src=x>": X, "g": np.array(list("abcd") * 50), "R&D": 2 * X}, "`R&D` ~ `<img src=x>` + g")
    words = user.window.results.words
    assert read(words.text).startswith("Where <img src=x> is 1 higher, R&D is on average 2 higher")
    assert "g is d" not in read(words.text)
    user.click(words.more)
    assert "Where g is “d” rather than “a”" in read(words.text)
    assert words.more.text() == "Fewer"


def test_a_long_verdict_and_its_remedy_wrap_and_lose_nothing(user):
    name = "Total floor area above the ground in square metres"
    user.load({name: X, "y": (X - 4) ** 2 + E}, f"y ~ `{name}`")
    row = user.window.results.checks.rows[Topic.CURVE]
    assert row.verdict.text().replace("\n", " ") == f"Bends along {name}"
    assert name in row.remedies[0].text().replace("\n", " ")
    assert row.remedies[0].sizeHint().width() <= row.remedies[0].width() < row.width()


def test_a_remedy_is_one_click_says_what_changed_and_can_be_undone(user):
    user.load({"x": X, "y": (X - 4) ** 2 + E}, "y ~ x")
    checks = user.window.results.checks
    verdict = checks.rows[Topic.CURVE].verdict
    assert verdict.text() == "Bends along x"
    user.press_button("Add x²")
    assert "x²" in user.equation
    assert not verdict.isVisible() and checks.others.toggle.text() == "6 passed"
    user.click(checks.others.toggle)
    assert verdict.isVisible() and verdict.text() == "No bend left over"
    assert checks.change.isVisible()
    assert f"→ {user.state.result.summary.r2:.3f}" in checks.change.text()
    user.click(checks.undo)
    assert verdict.text() == "Bends along x"
    assert not checks.change.isVisible()


def test_a_slip_is_named_selected_and_excluded(user):
    y = 100 + 5 * X + E
    y[17] *= 10
    user.load({"name": [f"P{i}" for i in range(200)], "x": X, "y": y}, "y ~ x")
    checks = user.window.results.checks
    listed = [topic for topic, row in checks.rows.items() if row.isVisible()]
    assert Topic.COLLINEARITY not in listed
    assert min(listed, key=lambda topic: checks.rows[topic].y()) is Topic.INFLUENCE
    user.press_button("Look at this row")
    assert np.flatnonzero(user.state.selection).tolist() == [17]
    assert "P17 (row 19)" in checks.rows[Topic.INFLUENCE].detail.text()
    (named,) = user.window.views.currentWidget().canvas.plots[0].over.marks
    assert named.text.strip() == "P17 (row 19)"
    user.press_button("Exclude it")
    assert user.state.result.n_used == 199
    assert checks.tally.text() == "No warnings"


@pytest.mark.parametrize(
    ("topic", "plot"),
    [
        (Topic.CURVE, "Residuals"),
        (Topic.SPREAD, "Spread (scale-location)"),
        (Topic.NORMALITY, "Normality (Q-Q)"),
        (Topic.SERIAL, "In time or row order"),
        (Topic.COLLINEARITY, "Added variable"),
    ],
)
def test_a_check_opens_its_plot_from_the_keyboard(user, topic, plot):
    user.load({"x": X, "z": Z, "day": np.arange(200), "y": X + E}, "y ~ x + z")
    user.press(Qt.Key.Key_Space, widget=user.window.results.checks.others.toggle)
    user.press(Qt.Key.Key_Space, widget=user.window.results.checks.rows[topic].verdict)
    page = user.window.views.currentWidget()
    assert page.kind.currentText() == plot
    assert len(page.canvas.plots[0].cloud) == 200


def test_coefficients_do_not_wait_and_old_remedies_fade_do_nothing_and_keep_the_keyboard(user, monkeypatch):
    x = np.tile(X, 100)
    user.load({"x": x, "z": np.tile(Z, 100), "y": x**2 + np.tile(E, 100)}, "y ~ x")
    release, real, results = threading.Event(), checks.run_checks, user.window.results
    monkeypatch.setattr(checks, "run_checks", lambda *given: release.wait(20) and real(*given))
    user.state.edit("Add z", user.state.document.with_feature("z"))
    user.qtbot.waitUntil(lambda: len(results.coefficients.view.lines) == 3)
    remedy = results.checks.rows[Topic.CURVE].remedies[0]
    QTest.mouseClick(remedy, Qt.MouseButton.LeftButton)
    remedy.setFocus()
    user.qtbot.waitUntil(results.checks.graphicsEffect().isEnabled)
    assert remedy.hasFocus()
    release.set()
    user.wait()
    assert not results.checks.graphicsEffect().isEnabled()
    assert user.state.document.spec.formula.text == "y ~ x + z"


def test_all_tables_explain_themselves(user):
    user.load({"g": list("aabbcc"), "y": [1, 3, 4, 6, 7, 9]}, "y ~ g")
    assert user.show_table("ANOVA").table.rows[0] == ("g", "2", "36", "9", "0.054")
    assert "VIF" not in [button.text() for button in user.window.findChildren(QToolButton)]
    fit = user.show_table("Fit")
    rest_pointer(fit.viewport(), fit.visualRect(fit.model().index(1, 1)).center())
    assert "1 − 6 / 42 = 0.857" in read(QToolTip)
    assert "Excel: R Square" in read(QToolTip)


def test_a_coefficient_is_explained_on_hover_and_on_focus(user):
    user.load({"a<b": [0, 1, 2, 3, 4], "y": [5, 0, 3, 4, 8]}, "y ~ `a<b`")
    coefficients = user.window.results.coefficients
    view = coefficients.view
    rest_pointer(view.viewport(), view.visualItemRect(view.item(1)).bottomLeft() + QPoint(14, -10))
    assert read(QToolTip).startswith("Standard error: a<b")
    view.setFocus()
    QTest.keyRelease(view, Qt.Key.Key_Tab)
    assert read(QToolTip).startswith("Estimate: Intercept")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Right):
        user.press(key)
    assert "estimate / SE = 1 / 0.8944 = 1.12" in read(QToolTip)
    (tip,) = [each for each in QApplication.topLevelWidgets() if each.objectName() == "qtooltip_label"]
    assert not tip.geometry().intersects(QRect(view.mapToGlobal(QPoint()), view.size()))
    user.press(Qt.Key.Key_Escape)
    user.qtbot.waitUntil(lambda: not QToolTip.isVisible())


def test_an_interval_never_runs_into_the_p_value(user):
    rows = user.window.findChild(CoefficientRows)
    line = rows.lines[0]
    both = rows.small.horizontalAdvance(f"{line.tests} {line.interval}")
    places = rows.places(line, QRect(0, 0, both + 2 * GAP, 1))
    assert places["interval"].top() > places["tests"].top()
