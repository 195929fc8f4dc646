"""The numbers behind the activities, against statsmodels and plain arithmetic."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from linreg_gui.model import ErrorKind, Errors, Split, fit
from linreg_gui.model.teaching import resampling
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.model.teaching.line_loss import Loss
from linreg_gui.model.teaching.polynomial_degrees import degree_errors, degree_of, polynomial
from linreg_gui.model.teaching.resampling import latest_sample, resample


def line_data(offset=0.0):
    table = Generator(n=30).table()
    return table["x"].values + offset, table["y"].values


@pytest.mark.parametrize("offset", [0, 2_000])
def test_the_loss_and_its_contours_are_sums_of_squares(offset):
    x, y = line_data(offset)
    loss = Loss.of(fit({"x": x, "y": y}, "y ~ x"))
    assert loss.at((3, -2)) == pytest.approx(np.sum((y - 3 + 2 * x) ** 2))
    for height, slope in zip(*loss.contour(5e5), strict=True):
        assert np.sum((y - height - slope * (x - loss.origin)) ** 2) == pytest.approx(loss.least + 5e5)


@pytest.mark.parametrize("offset", [0, 2_000])
def test_descent_follows_the_gradient_and_flies_off_if_too_fast(offset):
    x, y = line_data(offset)
    loss = Loss.of(fit({"x": x, "y": y}, "y ~ x"))
    scale = np.sqrt(np.mean((x - loss.origin) ** 2))
    design = np.column_stack([np.ones(len(x)), (x - loss.origin) / scale])
    start = np.array([100.0, 0.0])
    step = start + 0.3 * 2 * design.T @ (y - design @ start) / len(x)
    intercept, slope = loss.descend((100, 0), 0.3, 1)[1]
    assert intercept + slope * x == pytest.approx(design @ step)
    assert loss.descend((100, 0), 0.3, 400)[-1] == pytest.approx(np.polyfit(x, y, 1)[::-1])
    wild = loss.descend((100, 0), 1.2, 500)
    assert len(wild) < 100 and loss.at(wild[-1]) > loss.at(wild[0])


@pytest.mark.parametrize("weights", [None, "w"])
def test_each_degree_has_the_errors_of_its_own_fit(weights):
    x, y = line_data()
    data = {"x": x, "y": y, "w": 1 + x % 3}
    result = fit(data, "y ~ x", split=Split(0.4), weights=weights)
    errors = degree_errors(result)
    w = data["w"] if weights else np.ones(len(x))
    train, test = result.row_selection.train, result.row_selection.test
    for degree in range(1, 11):
        curve = np.polynomial.Polynomial.fit(x[train], y[train], degree, w=np.sqrt(w[train]))
        wanted = [np.mean((w * (y - curve(x)) ** 2)[rows]) for rows in (train, test)]
        assert [errors.train[degree - 1], errors.test[degree - 1]] == pytest.approx(wanted)
        assert degree_of(polynomial(result.spec.formula, degree)) == degree


def test_degrees_stop_where_the_distinct_values_do():
    result = fit({"x": np.arange(40) % 4, "y": np.arange(40.0)}, "y ~ x", split=Split(0.25))
    assert len(degree_errors(result).train) == 3


@pytest.mark.parametrize("kind", ["classical", "HC0", "HC1", "HC2", "HC3", "newey_west"])
@pytest.mark.parametrize("coefficient", [0, 2])
def test_each_sample_is_fitted_as_statsmodels_would(kind, coefficient):
    truth = Generator((3.0, -1.0), n=25, spread_ratio=5, error_correlation=0.4, feature_correlation=0.6)
    result = fit(truth.table(), "y ~ x1 + x2", errors=Errors(ErrorKind(kind), lag=2))
    samples, table = resample(result, truth, coefficient, 7, seed=3), latest_sample(result, truth, 7, 3)
    design = sm.add_constant(np.column_stack([table["x1"].values, table["x2"].values]))
    how = {"classical": ("nonrobust", None), "newey_west": ("HAC", {"maxlags": 2})}.get(kind, (kind, None))
    oracle = sm.OLS(table["y"].values, design).fit(cov_type=how[0], cov_kwds=how[1], use_t=True)
    middle, margin = samples.estimate[-1], samples.margin[-1]
    assert [middle - margin, middle + margin] == pytest.approx(oracle.conf_int()[coefficient])


def test_intervals_cover_as_promised_and_the_spread_is_the_theoretical_one():
    truth = Generator()
    samples = resample(fit(truth.table(), "y ~ x"), truth, 1, 10_000)
    assert samples.missed.mean() == pytest.approx(0.05, abs=0.007)
    assert samples.estimate.std() == pytest.approx(samples.expected_spread, rel=0.02)


@pytest.mark.parametrize("bootstrap", [False, True])
def test_more_samples_only_add_to_the_first_ones(bootstrap, monkeypatch):
    truth = replace(Generator(), heavy_tails=0.5, outliers=0.1)
    result = fit(truth.table(), "y ~ x")
    few = resample(result, None if bootstrap else truth, 1, 12)
    monkeypatch.setattr(resampling, "BATCH_CELLS", 500)
    assert resample(result, None if bootstrap else truth, 1, 40).estimate[:12] == pytest.approx(few.estimate)


def test_the_bootstrap_spreads_like_robust_errors_even_on_timestamps():
    table = Generator(n=400, spread_ratio=10).table()
    x, y = table["x"].values, table["y"].values
    result = fit({"x": x + 1.7e9, "y": y, "w": 1 + x % 2}, "y ~ x", weights="w")
    robust = sm.WLS(y, sm.add_constant(x), 1 + x % 2).fit(cov_type="HC0").bse[1]
    assert resample(result, None, 1, 3_000).estimate.std() == pytest.approx(robust, rel=0.05)


def test_resamples_without_a_slope_are_left_out():
    samples = resample(fit({"x": [1, 1, 1, 2], "y": [1, 2, 4, 9]}, "y ~ x"), None, 1, 2_000)
    assert len(samples.estimate) / samples.asked == pytest.approx(1 - 0.75**4 - 0.25**4, abs=0.03)
