"""Tests of a slope, and bias and variance, against scipy, statsmodels and brute force."""

import itertools

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from linreg_gui.model import fit
from linreg_gui.model.numerics.distributions import t_density
from linreg_gui.model.teaching.bias_variance import many_curves
from linreg_gui.model.teaching.correlation_game import mystery_cloud
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.model.teaching.slope_test import Alternative, SlopeTest, shuffle

X, Z, NOISE = np.random.default_rng(3).normal(size=(3, 25))
Y = 0.4 * X + Z + NOISE
DATA = {"x": X, "z": Z, "y": Y}


@pytest.mark.parametrize("side", Alternative)
@pytest.mark.parametrize("null", [0, 0.3, -2, 6])
def test_any_slope_on_any_side_agrees_with_scipy(side, null):
    test, wanted = SlopeTest(fit(DATA, "y ~ x"), 1, null, side), stats.linregress(X, Y - null * X, side.value)
    assert (test.t, test.p) == pytest.approx((wanted.slope / wanted.stderr, wanted.pvalue), rel=1e-9)
    assert sum(stats.t.cdf(high, 23) - stats.t.cdf(low, 23) for low, high in test.tails()) == pytest.approx(
        test.p
    )


def test_one_slope_of_several_agrees_with_statsmodels():
    wanted = sm.OLS(Y, sm.add_constant(np.column_stack([X, Z]))).fit().t_test("x2 = 0.5")
    test = SlopeTest(fit(DATA, "y ~ x + z"), 2, 0.5)
    assert test.p == pytest.approx(wanted.pvalue)
    assert test.is_as_extreme(shuffle(test, 4000).slopes).mean() == pytest.approx(test.p, abs=0.03)


@pytest.mark.parametrize("null", [0, 1])
def test_a_shuffle_deals_out_what_the_null_slope_leaves(null):
    found = shuffle(SlopeTest(fit(DATA, "y ~ x"), 1, null), 3)
    assert np.sort(found.latest - null * X) == pytest.approx(np.sort(Y - null * X))
    assert found.slopes[-1] == pytest.approx(np.polyfit(X, found.latest, 1)[0])


@pytest.mark.parametrize("side", Alternative)
def test_shuffles_with_ties_approach_the_exact_p_value(side):
    x, y = np.array([1.0, 1, 2, 2, 3]), np.array([0.1, 0.3, 0.1, 0.7, 0.7])
    test = SlopeTest(fit({"x": x, "y": y}, "y ~ x"), 1, 0, side)
    slopes = np.array([np.polyfit(x, order, 1)[0] for order in itertools.permutations(y)]).round(9)
    own = slopes[0]
    exact = {"two-sided": abs(slopes) >= own, "greater": slopes >= own, "less": slopes <= own}[side].mean()
    assert test.is_as_extreme(shuffle(test, 10_000).slopes).mean() == pytest.approx(exact, abs=0.015)


def test_more_shuffles_only_add_to_the_first_ones():
    test = SlopeTest(fit(DATA, "y ~ x"), 1)
    assert shuffle(test, 5000).slopes[:11] == pytest.approx(shuffle(test, 11).slopes)


def test_the_t_curve():
    assert t_density(X, 4) == pytest.approx(stats.t.pdf(X, 4))


def test_bias_and_variance_are_those_of_many_fits():
    truth = Generator(n=20, noise=50, curvature=300)
    table = truth.table()
    x = table["x"].values
    means = truth.truth([x])
    noisy = means[:, None] + 50 * np.random.default_rng(1).normal(size=(20, 5000))
    fitted = np.vander(x, 2) @ np.polyfit(x, noisy, 1)
    found = many_curves(fit(table, "y ~ x"), truth, np.vander(x, 2, increasing=True), 0)
    assert found.average == pytest.approx(fitted.mean(axis=1), abs=1.5)
    assert found.variance == pytest.approx(fitted.var(axis=1).mean(), rel=0.05)
    assert found.squared_bias == pytest.approx(np.mean((fitted.mean(axis=1) - means) ** 2), rel=0.01)
    assert found.curves.var(axis=0).mean() == pytest.approx(found.variance, rel=0.4)


def test_a_mystery_cloud_has_the_correlation_that_is_revealed():
    for x, y, r in map(mystery_cloud, range(20)):
        assert np.corrcoef(x, y)[0, 1] == pytest.approx(r)
