import numpy as np
import pytest
from PySide6.QtCore import QPoint
from sklearn import metrics

from linreg_gui.gui.views.pictures.threshold import ThresholdControls
from linreg_gui.model import Split
from tests.gui.user import has_colour, spot

RNG = np.random.default_rng(0)
A, B = RNG.uniform(-3, 3, size=(2, 600))
YES = RNG.uniform(size=600) < 1 / (1 + np.exp(-2 * A - B))
DATA = {"a": A, "b": B, "g": np.where(RNG.normal(size=600) < B, "p", "q"), "y": np.where(YES, "yes", "no")}


def test_the_fit_is_an_s_curve_with_its_band_and_the_share_in_each_bin(user):
    user.load(DATA, "y ~ a")
    page, look = user.show("fit"), user.state.look
    intercept, slope = user.state.result.coefficients.estimate
    for x in (-2.8, -0.4, 0.9):
        chance = 1 / (1 + np.exp(-intercept - slope * x))
        assert has_colour(page.canvas, spot(page.canvas, x, chance), look.fit, tolerance=40)
    (shares,) = page.follower.scene.panels[0].shares
    index = np.digitize(A, np.linspace(A.min(), A.max(), len(shares.x) + 1)[1:-1])
    assert shares.share == pytest.approx([YES[index == i].mean() for i in range(len(shares.x))])
    assert has_colour(page.canvas, spot(page.canvas, shares.x[5], shares.share[5]), look.ink)
    assert [key.text for key in page.canvas.legend.keys] == ["Fitted", "Observed share", "95% for the chance"]
    (plot,) = page.canvas.plots
    assert ((plot.cloud.y > 1) == YES).all() and ((plot.cloud.y < 0) == ~YES).all()
    assert "100%" in [tick.lines[0] for tick in plot.getAxis("left").shown_ticks.ticks]


def test_shares_are_adjusted_for_the_other_features_or_raw_as_the_caption_says(user):
    user.load(DATA, "y ~ b + g")
    user.state.set_view(focus="g", picture="points")
    user.wait()
    page = user.show("fit")
    (panel,) = page.follower.scene.panels
    assert np.hstack([s.share for s in panel.shares]) == pytest.approx(
        panel.curves[0].prediction.fit, abs=1e-6
    )
    assert "Shares are adjusted" in page.caption.text()
    user.state.set_view(adjusted=False)
    user.wait()
    raw = [YES[DATA["g"] == level].mean() for level in "pq"]
    assert np.hstack([s.share for s in page.follower.scene.panels[0].shares]) == pytest.approx(raw)


def test_residuals_are_binned_and_what_has_no_meaning_is_absent(user):
    user.load(DATA | {"y": np.where(RNG.uniform(size=600) < A**2 / 10, "yes", "no")}, "y ~ a + b")
    user.state.set_view(residual_plot="quantiles", residual_subject="a")
    page = user.show("residuals")
    offered = [page.kind.itemText(i) for i in range(page.kind.count())]
    assert page.kind.currentText() == "Binned residuals" and not any("Q-Q" in text for text in offered)
    (figure,) = page.follower.scene.figures
    assert min(figure.cloud.y[[0, -1]] - figure.band[3][[0, -1]]) > 0, "the missed bend shows at both ends"
    for text in offered:
        user.pick(page.kind, text)
        assert page.canvas.plots and "nan" not in page.caption.text()


def test_the_threshold_slider_counts_the_calls_on_held_out_rows(user):
    user.load(DATA, "y ~ a + b")
    user.state.edit("Split", user.state.document.with_spec(split=Split(0.4, 1)))
    page = user.show("fit")
    user.press_button("Right or wrong")
    result = user.state.result
    rows = np.flatnonzero(result.row_selection.test)
    chances = result.predict_values(result.table, rows)
    area = f"ROC curve, area {metrics.roc_auc_score(YES[rows], chances):.3f}"
    assert area in [key.text for key in page.canvas.legend.keys] and "240 held-out" in page.caption.text()
    user.type(page.findChild(ThresholdControls).slider.box, "50")
    slider = page.findChild(ThresholdControls).slider.slider
    user.drag(slider, slider.rect().center(), slider.rect().center() - QPoint(80, 0))
    threshold = user.state.view.threshold
    assert threshold < 0.4
    counts = metrics.confusion_matrix(YES[rows], chances >= threshold, labels=[True, False])
    assert [text.text for text in page.canvas.plots[0].sketch("counts").marks[::2]] == list(
        map(str, counts.flat)
    )
    marked = page.canvas.plots[1].cloud
    assert (marked.x[0], marked.y[0]) == pytest.approx((counts[:, 0] / counts.sum(axis=1))[::-1])


def test_calls_of_a_rare_outcome_start_from_its_share(user):
    rng = np.random.default_rng(0)
    x = rng.normal(size=2_000)
    rare = rng.logistic(size=2_000) + x > 4
    user.load({"x": x, "y": np.where(rare, "yes", "no")}, "y ~ x")
    page = user.show("fit")
    user.press_button("Right or wrong")
    slider = page.findChild(ThresholdControls).slider
    assert slider.box.value() == pytest.approx(100 * rare.mean())
    precision = metrics.precision_score(rare, user.state.result.fitted >= rare.mean())
    assert f"called yes, {100 * precision:.3g}% are so" in page.caption.text()
    user.type(slider.box, "50")
    assert user.state.view.threshold == 0.5 and "At 50%" in page.caption.text()


def test_the_3d_surface_is_the_chance(user):
    user.load(DATA, "y ~ a + b")
    scene = user.show("plane").follower.scene
    a, b, z = (
        np.interp(v, (-1, 1), ends) for v, ends in zip(scene.surfaces[0].grid, scene.ranges, strict=True)
    )
    intercept, *slopes = user.state.result.coefficients.estimate
    assert z == pytest.approx(1 / (1 + np.exp(-intercept - slopes[0] * a - slopes[1] * b)), abs=1e-6)
    assert not scene.flat and not YES[scene.rows[: scene.n_below]].any()


def test_three_features_of_a_chance_open_on_the_overview(user):
    user.load(DATA, "y ~ a + b + g")
    assert user.show("fit").picture.key == "overview"
