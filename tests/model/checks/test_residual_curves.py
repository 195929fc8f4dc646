import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from linreg_gui.model import fit
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.checks.residual_curves import added_variable, cooks_contour, quantile_plot, smoother

X, Z, E = np.random.default_rng(0).normal(size=(3, 200))


def test_the_smoother_is_lowess():
    y = np.sin(X) + E / 4
    grid, trend = smoother(X + 1e6, y)
    assert trend == pytest.approx(sm.nonparametric.lowess(y, X, 0.6, it=0, xvals=grid - 1e6), abs=0.02)


def test_the_smoother_joins_the_means_of_two_groups():
    x = np.arange(200) % 2.0
    assert smoother(x, x + E / 9)[1] == pytest.approx([E[::2].mean() / 9, 1 + E[1::2].mean() / 9])


def test_quantiles_stay_with_their_rows():
    found = quantile_plot(np.append(E, np.nan), 0.95)
    assert found.expected[:-1] == pytest.approx(stats.norm.ppf((stats.rankdata(E) - 0.5) / 200), abs=1e-4)
    assert np.isnan(found.expected[-1])


def test_a_contour_passes_through_a_row_with_that_distance():
    found = Diagnostics(fit({"x": X, "y": X + E}, "y ~ x"))
    assert cooks_contour(found.result, found.cooks[3], found.result.leverage[3]) == pytest.approx(
        abs(found.rstandard[3])
    )


def test_added_variable_is_two_sets_of_residuals():
    x, y = added_variable(fit({"x": X + Z, "z": Z, "y": X + E}, "y ~ x + z"), 1)
    assert x == pytest.approx(sm.OLS(X + Z, sm.add_constant(Z)).fit().resid)
    assert y == pytest.approx(sm.OLS(X + E, sm.add_constant(Z)).fit().resid)
