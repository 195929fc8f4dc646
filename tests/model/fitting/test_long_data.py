"""Data longer than one block, on each of the solver's routes, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from linreg_gui.model import ErrorKind, Errors, Split, fit
from linreg_gui.model.teaching.generator import Generator


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(3)
    n = 20_000
    a, g = rng.normal(50, 9, n), rng.choice(list("pqr"), n)
    y = 3 + 2 * a + 5 * (g == "q") + rng.normal(size=n) * a / 10
    close, site = a + rng.normal(size=n) * 1e-3, rng.integers(0, 40, n)
    return {"a": a, "close": close, "g": g, "y": y, "w": rng.uniform(1, 4, n), "site": site}


@pytest.mark.parametrize("formula", ["y ~ g + a", "y ~ a + close", "y ~ a + I(a**2) + I(a**3)"])
@pytest.mark.parametrize("errors", ["classical", "HC3", "cluster", "newey_west"])
def test_weighted_fit(data, formula, errors):
    chosen, theirs = {
        "classical": (Errors(), {}),
        "HC3": (Errors(ErrorKind.HC3), {"cov_type": "HC3"}),
        "cluster": (
            Errors(ErrorKind.CLUSTER, "site"),
            {"cov_type": "cluster", "cov_kwds": {"groups": data["site"]}},
        ),
        "newey_west": (Errors(ErrorKind.NEWEY_WEST, lag=7), {"cov_type": "HAC", "cov_kwds": {"maxlags": 7}}),
    }[errors]
    oracle = smf.wls(formula, pd.DataFrame(data), weights=data["w"]).fit(use_t=True, **theirs)
    result = fit(data, formula, weights="w", errors=chosen, level=0.9)
    np.testing.assert_allclose(result.coefficients.estimate, oracle.params, rtol=1e-6)
    np.testing.assert_allclose(result.coefficients.se, oracle.bse, rtol=1e-5)
    np.testing.assert_allclose(result.coefficients.ci_low, oracle.conf_int(0.1)[0], rtol=1e-4)
    # The same F from uncorrelated columns: with `close` itself, statsmodels keeps only three digits of it.
    steady = formula.replace("close", "I(1000 * (close - a))")
    oracle = smf.wls(steady, pd.DataFrame(data), weights=data["w"]).fit(use_t=True, **theirs)
    assert result.summary.f == pytest.approx(oracle.fvalue, rel=1e-4)


def test_split_is_scikit_learns(data):
    from sklearn.model_selection import train_test_split

    _, test = train_test_split(np.arange(len(data["y"])), test_size=0.3, random_state=7)
    assert np.flatnonzero(fit(data, "y ~ a", split=Split(0.3, 7)).row_selection.test).tolist() == sorted(test)


def test_generated_data_has_the_truth_it_claims():
    generator = Generator(slopes=(10, -5, 0.5), intercept=7, noise=30, n=40_000, seed=2)
    table = generator.table()
    result = fit(table, "y ~ .")
    truth = list(generator.true_coefficients.values())
    assert (np.abs(result.coefficients.estimate - truth) < 4 * result.coefficients.se).all()
    assert result.summary.sigma == pytest.approx(30, rel=0.02)
    assert 0 <= table["x1"].values.min() < 0.1 and 99.9 < table["x1"].values.max() <= 100


@pytest.mark.parametrize(
    "formula", ["y ~ C(site) + a", "y ~ C(site) + g + a + C(site):a", "y ~ C(site) + C(lot) - 1"]
)
def test_categories_of_many_levels(data, formula):
    data = data | {"lot": np.arange(len(data["y"])) % 17}
    oracle = smf.wls(formula, pd.DataFrame(data), weights=data["w"]).fit(cov_type="HC3")
    result = fit(data, formula, weights="w", errors=Errors(ErrorKind.HC3))
    np.testing.assert_allclose(result.fitted, oracle.fittedvalues, rtol=1e-9)
    np.testing.assert_allclose(result.coefficients.se, oracle.bse, rtol=1e-7)
    found = result.predict(result.table)
    np.testing.assert_allclose(
        (found.ci_high - found.fit) / result.critical_t, oracle.get_prediction().se_mean, rtol=1e-7
    )


@pytest.mark.parametrize("size", [1, 3, 8_192, 9_000])
def test_clusters_of_any_size_beside_a_block(data, size):
    groups = np.arange(len(data["y"])) // size
    oracle = smf.ols("y ~ a", pd.DataFrame(data)).fit(cov_type="cluster", cov_kwds={"groups": groups})
    result = fit(data | {"group": groups}, "y ~ a", errors=Errors(ErrorKind.CLUSTER, "group"))
    np.testing.assert_allclose(result.coefficients.se, oracle.bse, rtol=1e-8)


@pytest.mark.parametrize("formula", ["y ~ g*a + h", "y ~ g - 1"])
@pytest.mark.parametrize("by", ["pairs", "sites", "mixed", "g", 0, 4])
def test_robust_errors_beside_categories_of_many_levels(formula, by):
    rng, row = np.random.default_rng(2), np.arange(9_001)
    data = {name: rng.integers(size, size=len(row)).astype(str) for name, size in (("g", 90), ("h", 20))}
    data |= {"a": rng.normal(50, 5, len(row)), "y": rng.normal(size=len(row)), "w": 1.0 + row % 3}
    data |= {"pairs": rng.permutation(row) // 2, "sites": row % 7, "mixed": np.sqrt(row).astype(int)}
    if isinstance(by, str):
        groups = pd.factorize(data[by])[0]
        chosen, theirs = (
            Errors(ErrorKind.CLUSTER, by),
            {"cov_type": "cluster", "cov_kwds": {"groups": groups}},
        )
    else:
        chosen, theirs = (
            Errors(ErrorKind.NEWEY_WEST, lag=by),
            {"cov_type": "HAC", "cov_kwds": {"maxlags": by}},
        )
    result = fit(data, formula, weights="w", errors=chosen)
    oracle = smf.wls(formula, pd.DataFrame(data), weights=data["w"]).fit(**theirs)
    # Clustered by g, only the levels of h rest on more than one cluster.
    ours = [by != "g" or name.startswith("h") for name in result.coefficients.names]
    se, expected = (
        result.coefficients.se,
        oracle.bse[[by != "g" or name[0] == "h" for name in oracle.bse.index]],
    )
    np.testing.assert_allclose(np.sort(se[ours]), np.sort(expected), rtol=1e-6, atol=1e-9)
    assert np.isnan(se[np.logical_not(ours)]).all()
