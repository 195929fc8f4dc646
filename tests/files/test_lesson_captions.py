"""Every figure and claim in a shipped caption is true of its scene."""

import re
import tomllib
from dataclasses import fields
from functools import cached_property

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from linreg_gui.files.lessons import shipped_lessons
from linreg_gui.model import fit_spec
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.teaching.bias_variance import many_curves
from linreg_gui.model.teaching.line_loss import Loss
from linreg_gui.model.teaching.polynomial_degrees import degree_errors, polynomial
from linreg_gui.model.teaching.resampling import resample
from linreg_gui.model.teaching.slope_test import SlopeTest, shuffle
from linreg_gui.present.checks.checks import Status, Topic, run_checks
from linreg_gui.shipped import RESOURCES
from linreg_gui.view_settings import ViewSettings


class Scene:
    def __init__(self, step):
        self.caption, self.view, self.document = step.caption, step.view, step.document
        self.truth, self.table = step.document.truth, step.document.table

    @cached_property
    def result(self):
        return fit_spec(self.table, self.document.spec)

    @cached_property
    def ols(self):
        return sm.OLS(self.result.y, self.result.design.block(slice(None)).T).fit()

    @cached_property
    def samples(self):
        return resample(self.result, self.truth, 1, self.view.samples)

    @property
    def x(self):
        return self.ols.model.exog[:, 1]

    @property
    def slope(self):
        return self.ols.params[1]

    @property
    def coverage(self):
        return 100 * (1 - self.samples.missed.mean())

    @property
    def path(self):
        return Loss.of(self.result).descend(self.view.guess, self.view.rate, self.view.steps)

    @property
    def losses(self):
        return np.array([self.rss(line) for line in self.path])

    @property
    def errors(self):
        x, y, sample = self.table["warmth"].values, self.table["bill"].values, self.result.row_selection
        curve = np.polynomial.Polynomial.fit(x[sample.train], y[sample.train], self.result.rank - 1)
        return np.sqrt([np.mean((y - curve(x))[rows] ** 2) for rows in (sample.train, sample.test)])

    @property
    def warnings(self):
        return {c.topic for c in run_checks(Diagnostics(self.result)) if c.status is Status.WARNING}

    @property
    def r(self):
        return np.corrcoef(self.x, self.result.y)[0, 1]

    @property
    def bend(self):
        """The sign of the residuals' curve."""
        return np.sign(np.polyfit(self.x, self.ols.resid, 2)[0])

    @property
    def extreme_shuffles(self):
        test = SlopeTest(self.result, 1, self.view.null_slope)
        return test.is_as_extreme(shuffle(test, self.view.samples).slopes).sum()

    def rss(self, line):
        return np.sum((self.result.y - line[0] - line[1] * self.x) ** 2)


def scenes(title):
    lesson = next(script for script in shipped_lessons() if script.title == title).lesson()
    return [Scene(step) for step in lesson.steps]


def quotes(scene, *values):
    """The caption's numbers, in order, are these values rounded, and it has no others."""
    texts = re.findall(r"(?<!\w)−?\d+(?:,\d{3})*(?:\.\d+)?", scene.caption)
    for text, value in zip(texts, values, strict=True):
        assert text.replace("−", "-") == f"{value:,.{len(text.partition('.')[2])}f}", scene.caption


def test_each_lesson_has_its_captions_checked():
    counts = [4, 3, 4, 4, 5, 5, 6, 4, 5, 5, 6, 5, 6, 4, 4, 4, 3, 3, 4, 4]
    assert [len(script.step) for script in shipped_lessons()] == counts


def test_no_view_setting_of_a_lesson_is_misspelt():
    for path in (RESOURCES / "lessons").glob("*.toml"):
        script = tomllib.loads(path.read_text(encoding="utf-8"))
        for step in (script["usual"], *script["step"]):
            assert step.get("view", {}).keys() <= {field.name for field in fields(ViewSettings)}


def test_the_best_line():
    blank, ask, guess, answer = scenes("The best line")
    quotes(blank), quotes(ask), quotes(guess, guess.rss(guess.view.guess)), quotes(answer, answer.ols.ssr)
    assert not blank.table.n_rows


def test_r_squared():
    mean, line, bent = scenes("What R² measures")
    (
        quotes(mean),
        quotes(line, 100 * line.ols.rsquared, line.ols.rsquared),
        quotes(bent, 100 * bent.ols.rsquared),
    )
    assert mean.view.figures == () and bent.bend > 0


def test_gradient_descent():
    first, slow, zigzag, wild = scenes("The loss surface")
    quotes(first), quotes(slow, slow.view.steps), quotes(wild, wild.view.rate)
    quotes(zigzag, zigzag.view.rate, zigzag.view.steps)
    assert (np.diff(slow.losses) < 0).all() and 1.2 * slow.ols.ssr < slow.losses[-1] < slow.losses[0] / 10
    turns = np.diff(np.array(zigzag.path)[:10, 1])
    assert (turns[1:] * turns[:-1] < 0).all() and zigzag.losses[-1] == pytest.approx(zigzag.ols.ssr, rel=1e-4)
    assert (np.diff(wild.losses) > 0).all()


def test_leverage():
    nine, middle, agreeing, lever = scenes("Outliers and leverage")
    quotes(nine, nine.ols.nobs, nine.slope), quotes(middle, middle.slope)
    quotes(agreeing), quotes(lever, nine.slope, lever.slope)
    for scene in (middle, agreeing, lever):
        assert scene.view.earlier_line == pytest.approx(nine.ols.params, abs=1e-4)
    assert middle.x[-1] == nine.x.mean() and middle.ols.params[0] > nine.ols.params[0]
    assert agreeing.ols.get_influence().hat_matrix_diag[-1] > 0.7 and abs(agreeing.ols.resid[-1]) < 0.1
    assert abs(lever.ols.resid[-1]) < abs(lever.ols.resid).max()


def test_anscombe():
    first, curve, outlier, lever, together = scenes("Anscombe's quartet")
    for scene in (first, curve, outlier, lever):
        quotes(scene, *([] if scene is lever else [scene.ols.rsquared]))
        assert (*scene.ols.params, scene.ols.rsquared) == pytest.approx((3, 0.5, 2 / 3), abs=0.003)
        assert scene.document.spec in (*together.document.pinned, together.document.spec)
    assert np.polyfit(curve.x, curve.ols.resid, 2)[0] < -0.1
    rest = outlier.ols.resid < outlier.ols.resid.max()
    assert np.corrcoef(outlier.x[rest], outlier.result.y[rest])[0, 1] > 0.9999
    assert lever.ols.get_influence().hat_matrix_diag.max() == pytest.approx(1)


def test_sampling():
    one, twenty, thousand, larger, galton = scenes("Samples vary")
    quotes(one, one.truth.slopes[0], one.slope, one.samples.estimate[0])
    quotes(twenty, 95, twenty.view.samples, twenty.samples.missed.sum())
    quotes(thousand, thousand.view.samples, thousand.coverage)
    assert stats.kstest((thousand.samples.estimate - 10) / thousand.samples.expected_spread, "norm")[0] < 0.05
    quotes(larger, 4 * one.ols.nobs, 95)
    assert larger.ols.nobs == 200 and larger.coverage == pytest.approx(95, abs=1)
    assert larger.samples.estimate.std() / thousand.samples.estimate.std() == pytest.approx(0.5, abs=0.03)
    quotes(galton, 95, *np.quantile(galton.samples.estimate, [0.025, 0.975]))


def test_assumptions():
    bent, fan, plain, robust, tails, linked = scenes("Break an assumption")
    quotes(bent, 0), quotes(fan), quotes(tails)
    quotes(plain, plain.coverage, 95), quotes(robust, robust.coverage), quotes(linked, linked.coverage)
    assert bent.warnings == {Topic.CURVE} and np.polyfit(bent.x, bent.ols.resid, 2)[0] > 0
    assert Topic.SPREAD in fan.warnings and fan.slope == pytest.approx(10, rel=0.05)
    assert plain.samples.estimate.std() > 1.2 * plain.samples.expected_spread
    assert robust.samples.estimate == pytest.approx(plain.samples.estimate)
    assert robust.samples.margin.mean() > plain.samples.margin.mean()
    assert tails.ols.resid_pearson.min() < -3 and tails.ols.resid_pearson.max() > 3
    assert linked.coverage < plain.coverage and Topic.SERIAL in linked.warnings


def test_overfitting():
    line, bend, wiggle, plenty = scenes("Overfitting")
    quotes(line, line.ols.nobs, line.result.test.n), quotes(bend, bend.result.rank - 1, bend.errors[1])
    quotes(wiggle, wiggle.result.rank - 1, *wiggle.errors)
    quotes(plenty, plenty.result.n_used, plenty.result.rank - 1, plenty.errors[1])
    assert (bend.errors < line.errors).all() and degree_errors(bend.result).test.argmin() == 1


def test_confounding():
    alone, plane, side, penguins, species = scenes("From line to plane")
    quotes(alone, alone.slope), quotes(plane), quotes(side, side.ols.params[2])
    quotes(penguins, penguins.slope), quotes(species, species.slope)
    assert np.corrcoef(plane.table["manure"].values, plane.table["weeds"].values)[0, 1] > 0.8
    names, rows = species.table["species"].values[species.result.rows], species.result
    assert all(np.polyfit(species.x[names == k], rows.y[names == k], 1)[0] > 0 for k in range(3))


def test_notation():
    line, residual, r, table, interval = scenes("Reading the output")
    ols = line.ols
    quotes(line, line.slope), quotes(residual, np.sqrt(ols.scale)), quotes(r, r.r, 100 * ols.rsquared)
    quotes(table, line.slope, ols.bse[1], ols.tvalues[1], 0), quotes(interval, 95, *ols.conf_int()[1])


def test_lessons_that_quote_no_figure():
    for scene in scenes("The line by hand"):
        quotes(scene)
    *asked, pile = scenes("Your own data set")
    quotes(pile, pile.view.samples)
    for scene in asked:
        quotes(scene)
    assert np.corrcoef(pile.x, abs(pile.ols.resid))[0, 1] > 0.2


def test_correlation():
    cross, positive, negative, curved, game = scenes("Correlation")
    quotes(cross), quotes(positive, positive.r), quotes(negative, negative.r), quotes(curved, 0), quotes(game)
    assert np.mean((cross.x > cross.x.mean()) == (cross.result.y > cross.result.y.mean())) > 0.7
    assert abs(curved.r) < 0.05


def test_testing_a_slope():
    ask, one, many, one_sided, lottery, galton = scenes("Is the slope real?")
    quotes(ask, ask.slope), quotes(one), quotes(many, many.extreme_shuffles / 10, 1000, many.ols.pvalues[1])
    quotes(one_sided, 0, stats.linregress(ask.x, ask.result.y, alternative="less").pvalue)
    quotes(lottery, lottery.view.samples), quotes(galton, 1, (1 - galton.slope) / galton.ols.bse[1])
    assert lottery.extreme_shuffles == 0 and lottery.slope < 0


def test_transformations():
    raw, logged, planets, kepler = scenes("Transformations")
    quotes(raw), quotes(logged, logged.slope * np.log(2)), quotes(planets), quotes(kepler, kepler.slope, 1.5)
    assert raw.bend < 0 < planets.bend


def test_interactions():
    parallel, free, numbers, twisted = scenes("Interactions")
    quotes(parallel), quotes(free, free.slope, free.ols.params[-1]), quotes(numbers), quotes(twisted)
    assert "USA" in free.result.coefficients.names[-1] and numbers.slope < 0 < numbers.ols.params[-1]


def test_bias_and_variance():
    stiff, loose, right, plenty = scenes("Bias and variance")
    (
        quotes(stiff),
        quotes(loose, 10),
        quotes(right, 2),
        quotes(plenty, plenty.result.rank - 1, plenty.result.n_used),
    )
    errors = []
    for degree in range(1, 11):
        spec = stiff.document.with_spec(formula=polynomial(stiff.document.spec.formula, degree)).spec
        found = many_curves(fit_spec(stiff.table, spec), stiff.truth, np.ones((1, degree + 1)), 0)
        errors.append(found.variance + found.squared_bias)
    assert np.argmin(errors) == 1


def test_collinearity():
    apart, together, ridge = scenes("Collinearity")
    narrow, wide = (resample(scene.result, scene.truth, 2, 1000).estimate for scene in (apart, together))
    quotes(apart, apart.truth.slopes[1]), quotes(ridge)
    quotes(together, together.truth.feature_correlation, wide.std() / narrow.std())


def test_yes_or_no():
    line, curve, odds = scenes("Yes or no")
    logit = sm.Logit(line.result.y, line.ols.model.exog).fit(disp=0)
    warm, cold = 100 * line.ols.predict([[1, 81], [1, 31]])
    quotes(line, warm, 81, cold, 31), quotes(curve, 0, 100, 31, 100 * logit.predict([[1, 31]])[0])
    quotes(odds, np.exp(logit.params[1]))
    assert line.result.has_squares and curve.result.coefficients.estimate == pytest.approx(logit.params)


def test_stories():
    florida, boiling, engel, states = scenes("Data with a story")
    (
        quotes(florida, florida.ols.resid.max()),
        quotes(boiling, boiling.ols.rsquared),
        quotes(engel),
        quotes(states),
    )
    assert florida.table["county"].text(florida.ols.resid.argmax()) == "Palm Beach" and boiling.bend > 0
    assert states.table["state"].text(states.result.y.argmax()) == "District of Columbia"
    assert np.corrcoef(engel.x, abs(engel.ols.resid))[0, 1] > 0.5
