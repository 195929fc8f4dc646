import numpy as np
import pytest
import statsmodels.api as sm
from scipy.interpolate import CubicSpline

from linreg_gui.model import Refusal, Table, fit
from linreg_gui.model.comparing.comparison import compare
from linreg_gui.model.comparing.crossval import Folds
from linreg_gui.model.fitting.fit import refit

RNG = np.random.default_rng(3)
X = RNG.lognormal(size=300)
DATA = {"x": X, "g": RNG.choice(list("abc"), 300), "y": np.sin(X) + RNG.normal(0, 0.1, 300)}


def basis(x, knots):
    return CubicSpline(knots, np.eye(len(knots)), bc_type="natural")(x)


@pytest.mark.parametrize("n", [1, 2, 5, 14])
def test_the_fit_is_that_of_a_natural_spline_with_knots_at_quantiles(n):
    columns = basis(X, np.quantile(X, np.linspace(0, 1, n + 1)))
    heights = np.linalg.lstsq(columns, DATA["y"])[0]
    result = fit(DATA, f"y ~ spline(x, {n})")
    assert result.fitted == pytest.approx(columns @ heights)
    assert result.coefficients.estimate == pytest.approx([heights[0], *(heights[1:] - heights[0])])
    assert len(result.coding.terms) == 1


@pytest.mark.parametrize("n_levels", [3, 20])
def test_each_level_can_have_its_own_curve(n_levels):
    x, g = RNG.uniform(size=900), np.arange(900) % n_levels
    y = np.sin(5 * x + g) + RNG.normal(0, 0.1, 900)
    columns = np.hstack([basis(x, np.quantile(x, [0, 0.5, 1])) * (g == k)[:, None] for k in range(n_levels)])
    result = fit({"x": x, "g": g, "y": y}, "y ~ spline(x, 2)*C(g)")
    assert result.fitted == pytest.approx(columns @ np.linalg.lstsq(columns, y)[0])


def test_it_is_straight_beyond_the_data():
    result = fit(DATA, "y ~ SPLINE(x)")
    for x in (X.max() + np.arange(4.0), X.min() - np.arange(4.0)):
        found = result.predict(Table.from_mapping({"x": x}), slice(None)).fit
        assert np.diff(found, 2) == pytest.approx(0, abs=1e-9)


def test_few_distinct_values_give_fewer_pieces():
    x = np.repeat([0.0, 1, 2], [90, 5, 5])
    result = fit({"x": x, "y": x**2 + np.tile([-1, 1, 0, 2, -2], 20)}, "y ~ spline(x, 6)")
    assert result.coefficients.estimate == pytest.approx([0, 1, 4])


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("y ~ spline(x, 0)", "whole number"),
        ("y ~ spline(x, 2.5)", "whole number"),
        ("y ~ spline(x, g)", "whole number"),
        ("y ~ log(spline(x, 2))", "whole feature"),
        ("spline(y, 2) ~ x", "not for the target"),
        ("y ~ spline(g, 2)", "holds text"),
    ],
)
def test_refusals(formula, words):
    with pytest.raises(Refusal, match=words):
        fit(DATA, formula)


def test_rows_with_a_gap_count_towards_the_knots_as_in_r_but_cases_to_predict_do_not():
    known = (X < 1) | (np.arange(300) % 3 == 2)
    data = {"x": np.append(X, 99), "y": np.append(np.where(known, DATA["y"], np.nan), np.nan)}
    columns = basis(X[known], np.quantile(X, np.linspace(0, 1, 4)))
    expected = columns @ np.linalg.lstsq(columns, DATA["y"][known])[0]
    assert fit(data, "y ~ spline(x, 3)").fitted == pytest.approx(expected)


def test_no_piece_is_left_without_fitted_rows():
    x = np.arange(100.0)
    gappy, whole = {"x": x, "y": np.where(x < 60, np.nan, np.sin(x))}, {"x": x[60:], "y": np.sin(x[60:])}
    assert fit(gappy, "y ~ spline(x, 4)").fitted == pytest.approx(fit(whole, "y ~ spline(x, 4)").fitted)


def with_gaps():
    rng = np.random.default_rng(1)
    z = np.where((X < 1) | (np.arange(300) % 3 == 2), rng.normal(size=300), np.nan)
    return DATA | {"z": z, "yes": (DATA["y"] + rng.normal(0, 0.3, 300) > 0.6) * 1.0}


def test_a_feature_with_gaps_is_tested_against_the_same_curve_without_it():
    data = with_gaps()
    known = ~np.isnan(data["z"])
    curve = basis(X[known], np.quantile(X, np.linspace(0, 1, 4)))
    deviances = [
        sm.GLM(data["yes"][known], columns, sm.families.Binomial()).fit().deviance
        for columns in (curve, np.column_stack([curve, data["z"][known]]))
    ]
    result = fit(data, "yes ~ spline(x, 3) + z", logistic=True)
    smaller = refit(result, result.spec.formula.without_feature("z"))
    assert [smaller.deviance, result.deviance] == pytest.approx(deviances)


@pytest.mark.parametrize("smaller", ["y ~ spline(x, 3)", "y ~ spline(x, 3) + z"])
def test_models_with_the_same_curve_are_nested_whatever_their_gaps(smaller):
    fits = {text: fit(with_gaps(), text) for text in (smaller, "y ~ spline(x, 3) + z + g")}
    first, second = fits.values()
    found = compare(first.table, {text: each.spec for text, each in fits.items()}, Folds())
    assert len(found.tests) == 1
    if first.n_used == second.n_used:
        assert found.entries[0].result.fitted == pytest.approx(first.fitted)
