"""Ordinary columns that a plain scatter and plain digits serve badly."""

import numpy as np

from linreg_gui.gui.widgets import Picker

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
    results = user.window.results
    assert "estimates a chance" in user.window.headline.notices.text()
    assert "the chance of bought" in results.words.text.text()
    assert results.checks.follower.scene.checks[Topic.NORMAL].status is Status.SKIPPED
    assert not user.show("fit").prediction.isChecked()
