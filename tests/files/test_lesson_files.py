"""Every figure and claim in a shipped caption is true of its scene, and lesson files are safe to open."""

import json
import re
import zipfile
from dataclasses import replace
from functools import cached_property

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from linreg_gui.files.lessons import Lesson, read_lesson, scene_step, shipped_lessons, write_lesson
from linreg_gui.model import Refusal, fit_spec
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.teaching.line_loss import Loss
from linreg_gui.model.teaching.polynomial_degrees import degree_errors
from linreg_gui.model.teaching.resampling import resample
from linreg_gui.present.checks.checks import Status, Topic, run_checks
from linreg_gui.view_settings import ViewSettings
from tests.sample_project import full_project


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
        x, y, sample = self.table["x"].values, self.table["y"].values, self.result.row_selection
        curve = np.polynomial.Polynomial.fit(x[sample.train], y[sample.train], self.result.rank - 1)
        return np.sqrt([np.mean((y - curve(x))[rows] ** 2) for rows in (sample.train, sample.test)])

    @property
    def warnings(self):
        return {c.topic for c in run_checks(Diagnostics(self.result)) if c.status is Status.WARNING}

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
    assert [len(script.step) for script in shipped_lessons()] == [4, 3, 4, 4, 4, 5, 6, 4, 5]


def test_the_best_line():
    blank, ask, guess, answer = scenes("The best line")
    quotes(blank), quotes(ask), quotes(guess, guess.rss(guess.view.guess)), quotes(answer, answer.ols.ssr)
    assert not blank.table.n_rows


def test_r_squared():
    mean, line, noisy = scenes("What R² measures")
    quotes(mean, mean.ols.centered_tss)
    quotes(line, line.ols.ssr, 100 * line.ols.rsquared, line.ols.rsquared)
    quotes(noisy, 100 * noisy.ols.rsquared)
    assert replace(noisy.truth, noise=line.truth.noise) == line.truth and noisy.truth.noise > line.truth.noise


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
    quotes(agreeing, agreeing.slope), quotes(lever, lever.slope)
    assert middle.x[-1] == nine.x.mean() and middle.ols.params[0] > nine.ols.params[0]
    assert agreeing.ols.get_influence().hat_matrix_diag[-1] > 0.7 and abs(agreeing.ols.resid[-1]) < 0.1
    assert abs(lever.ols.resid[-1]) < abs(lever.ols.resid).max()


def test_anscombe():
    _, curve, outlier, lever = quartet = scenes("Anscombe's quartet")
    for scene in quartet:
        quotes(scene, *scene.ols.params, scene.ols.rsquared)
    assert np.polyfit(curve.x, curve.ols.resid, 2)[0] < -0.1
    rest = outlier.ols.resid < outlier.ols.resid.max()
    assert np.corrcoef(outlier.x[rest], outlier.result.y[rest])[0, 1] > 0.9999
    assert lever.ols.get_influence().hat_matrix_diag.max() == pytest.approx(1)


def test_sampling():
    one, twenty, thousand, larger, galton = scenes("Samples vary")
    quotes(one, one.truth.slopes[0], one.ols.nobs, one.slope, 1)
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
    assert np.corrcoef(plane.table["x1"].values, plane.table["x2"].values)[0, 1] > 0.8
    names, rows = species.table["species"].values[species.result.rows], species.result
    assert all(np.polyfit(species.x[names == k], rows.y[names == k], 1)[0] > 0 for k in range(3))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("lessons") / "all.linlesson"
    lesson = Lesson("All", tuple(step for script in shipped_lessons() for step in script.lesson().steps))
    write_lesson(path, lesson)
    return path, lesson


def test_any_scene_survives_a_file(saved):
    path, lesson = saved
    for was, now in zip(lesson.steps, read_lesson(path).steps, strict=True):
        assert (now.caption, now.view, now.document.spec) == (was.caption, was.view, was.document.spec)
        assert now.document.source == was.document.source
        assert np.array_equal(now.document.table.columns[-1].values, was.document.table.columns[-1].values)


def test_a_lesson_without_steps_is_refused(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "empty.linlesson", "w") as archive:
        archive.writestr("lesson.json", json.dumps({"version": 1, "title": "Empty", "steps": []}))
    with pytest.raises(Refusal, match="1 to 200 steps"):
        read_lesson(path)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.floats(0, 0.99))
def test_a_file_cut_short_is_refused(saved, share):
    content, cut = saved[0].read_bytes(), saved[0].with_name("cut.linlesson")
    cut.write_bytes(content[: int(share * len(content))])
    with pytest.raises(Refusal, match=r"cut\.linlesson"):
        read_lesson(cut)


def test_a_scene_keeps_no_trace_of_an_edited_label_or_an_unused_column(tmp_path):
    document = full_project(tmp_path).document
    edited = document.with_cell(1, "Region", "Ann's").with_cell(1, "Region", "R&D")
    step = scene_step("", edited, ViewSettings(tab="data", data_sort=("Ref", False, False)))
    region, before = step.document.table["Region"], document.table["Region"]
    assert (region.levels, region.values.tolist()) == (before.levels, before.values.tolist())
    assert step.view == ViewSettings(tab="data")
