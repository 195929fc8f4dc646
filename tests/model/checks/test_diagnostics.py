"""What the reference models leave out, against SciPy, statsmodels and plain refits."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset

from linreg_gui.model import ErrorKind, Errors, fit
from linreg_gui.model.checks.anova import marginal_anova, variance_inflation
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.checks.residual_tests import breusch_pagan, reset
from linreg_gui.model.checks.trials import left_out_loss
from linreg_gui.model.numerics.normality import normal_quantiles, shapiro_wilk
from linreg_gui.present.tables.all_tables import TABLES


def sample(n=60):
    rng = np.random.default_rng(3)
    x, z, g, h = rng.normal(size=n), rng.normal(size=n), rng.integers(3, size=n), rng.integers(3, size=n)
    y = x + g + rng.normal(size=n) * np.exp(x / 3)
    return {"x": x, "z": z + x, "g": g, "h": h, "w": rng.uniform(1, 4, n), "y": y}


@pytest.mark.parametrize("n", [3, 4, 5, 6, 11, 12, 300, 5000])
def test_shapiro_wilk_is_scipys(n):
    values = np.random.default_rng(n).gamma(30, size=n)
    got, expected = shapiro_wilk(values), stats.shapiro(values)
    assert (got.statistic, got.p) == pytest.approx((expected.statistic, expected.pvalue), rel=1e-5)


def test_shapiro_wilk_is_undefined_outside_its_range():
    assert [shapiro_wilk(v) for v in (np.arange(2.0), np.arange(5001.0), np.ones(9))] == [None] * 3


def test_normal_quantiles():
    shares = np.array([1e-8, 0.001, 0.3, 0.5, 0.9, 1 - 1e-7])
    assert normal_quantiles(shares) == pytest.approx(stats.norm.ppf(shares), abs=1e-5)


@pytest.mark.parametrize(
    "formula", ["y ~ C(g)*C(h)*x + z", "y ~ x + z + I(1e6*x + 1e6*z) + C(g)", "y ~ x*z - 1"]
)
def test_type_two_is_the_difference_of_two_fits_even_with_empty_cells(formula):
    data = sample(120)
    data["h"][data["g"] == 0] = 1
    data["h"][(data["g"] == 1) & (data["h"] == 2)] = 0
    result = fit(data, formula, weights="w")
    root = np.sqrt(data["w"])
    x = result.design.block(slice(0, 120)).T * root[:, None]
    x /= np.maximum(np.linalg.norm(x, axis=0), 1e-300)

    def without(entries):
        kept = np.delete(x, [j for e in entries for j in range(e.positions.start, e.positions.stop)], axis=1)
        b, _, rank, _ = np.linalg.lstsq(kept, data["y"] * root, rcond=1e-10)
        return np.sum((data["y"] * root - kept @ b) ** 2), rank

    table = marginal_anova(result)
    for i, entry in enumerate(result.coding.terms):
        containing = [other for other in result.coding.terms if set(other.term) > set(entry.term)]
        (small, low), (large, high) = without([*containing, entry]), without(containing)
        assert table.df[i] == high - low
        assert np.nan_to_num(table.ss[i]) == pytest.approx(small - large, abs=1e-8)


def test_robust_errors_make_a_category_one_wald_test():
    data = sample()
    table = marginal_anova(fit(data, "y ~ x + C(g)", errors=Errors(ErrorKind.HC3)))
    x = np.column_stack([np.ones(60), data["x"], data["g"] == 1, data["g"] == 2])
    expected = sm.OLS(data["y"], x).fit(cov_type="HC3").f_test(np.eye(4)[2:])
    assert (table.f[1], table.p[1]) == pytest.approx((expected.fvalue, expected.pvalue))


def test_many_blocks_of_rows_agree_with_statsmodels():
    data = sample(20_000)
    found = Diagnostics(fit(data, "y ~ x + z"))
    x = sm.add_constant(np.column_stack([data["x"], data["z"]]))
    expected = sm.OLS(data["y"], x).fit()
    assert reset(found.result).statistic == pytest.approx(linear_reset(expected, use_f=True).fvalue)
    assert breusch_pagan(found.result).statistic == pytest.approx(het_breuschpagan(expected.resid, x)[0])
    assert found.cooks == pytest.approx(expected.get_influence().cooks_distance[0])
    assert TABLES["standardised"](found.result).data["coefficients"]["standardised"][1:] == pytest.approx(
        expected.params[1:] * x[:, 1:].std(axis=0) / data["y"].std()
    )


def test_a_huge_offset_changes_nothing():
    data = sample()
    data["x"], data["y"] = np.round(data["x"] * 64), np.round(data["y"] * 64)
    near = fit(data, "y ~ x + z")
    far = fit(data | {"x": data["x"] + 1e9, "y": data["y"] + 1e7}, "y ~ x + z")
    assert reset(far).statistic == pytest.approx(reset(near).statistic)
    assert variance_inflation(far).gvif == pytest.approx(variance_inflation(near).gvif)
    assert marginal_anova(far).f == pytest.approx(marginal_anova(near).f)


def test_reset_needs_two_new_dimensions():
    data = sample()
    assert [reset(fit(data, f)) for f in ("y ~ g", "y ~ C(g)", "y ~ 1")] == [None] * 3


def test_a_logged_target_is_scored_alike_as_counts_and_as_their_cases():
    data = sample()
    data["y"] = np.exp(data["y"] / 2)
    counts = np.where(data["y"] > 2, 9, 1)
    cases = {name: np.repeat(values, counts) for name, values in data.items()}
    counted = fit(data | {"n": counts}, "log(y) ~ x", weights="n", weight_kind="counts")
    assert left_out_loss(counted) == pytest.approx(left_out_loss(fit(cases, "log(y) ~ x")))
