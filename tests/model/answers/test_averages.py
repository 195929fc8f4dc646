import itertools
import math

import numpy as np
import pandas as pd
import patsy
import pytest
import scipy.special
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.stats.multitest import multipletests
from statsmodels.tools.numdiff import approx_fprime

from linreg_gui.model import ErrorKind, Errors, Split, Table, fit
from linreg_gui.model.answers import groups, shapley
from linreg_gui.model.answers.averages import average_move, averaged_linear, averages
from linreg_gui.model.answers.curves import adjusted_points
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.answers.importance import importance
from linreg_gui.model.answers.means import level_means, pairwise_differences, with_sure_levels
from linreg_gui.model.design import planning

RANDOM = np.random.default_rng(3)
N = 120
DATA = pd.DataFrame(
    {
        "x": RANDOM.uniform(1, 9, N),
        "z": RANDOM.uniform(1, 4, N),
        "g": RANDOM.choice(list("abc"), N),
        "h": RANDOM.choice(list("pqrs"), N),
        "w": RANDOM.uniform(0.5, 3, N),
    }
)
DATA["z"] += DATA.x / 3
DATA["y"] = DATA.x * DATA.z + 4 * (DATA.g == "b") * np.log(DATA.x) + RANDOM.normal(0, 3, N)
FORMULAS = ["y ~ x + z + g", "y ~ x*g + z*h", "y ~ g*h + x*z", "y ~ I(x/z) + h*g", "y ~ z + x:g + h"]


def ours(formula, data=DATA, **options):
    return fit({name: data[name].to_numpy() for name in data}, formula, **options)


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize(
    "settings", [{"x": [2.0, 5.0]}, {"g": ["a", "c"]}, {"g": ["b", "c"], "x": [3.0, 4.0]}]
)
def test_an_average_is_the_mean_of_the_predictions(formula, settings):
    result = ours(formula, weights="w", errors=Errors(ErrorKind.HC1))
    oracle = smf.wls(formula, DATA, weights=DATA.w).fit(cov_type="HC1")
    levels = features_of(result)["g"].levels
    values = {
        name: np.array([levels.get(value, value) for value in given]) for name, given in settings.items()
    }
    found = averages(result, values).estimates()
    for i in range(2):
        rows = oracle.get_prediction(DATA.assign(**{name: given[i] for name, given in settings.items()}))
        mean = np.average(rows.predicted_mean, weights=DATA.w)
        assert found.estimate[i] == pytest.approx(mean) == averaged_linear(result, values)[i]


def test_adjusted_means_and_their_differences():
    result = ours("y ~ x*g", errors=Errors(ErrorKind.HC3))
    oracle = smf.ols("y ~ I(x - x.mean())*g - 1", DATA).fit(cov_type="HC3", use_t=True)
    means, pairs = (ask(result, features_of(result)["g"]) for ask in (level_means, pairwise_differences))
    assert means.raw == pytest.approx(DATA.groupby("g").y.mean().to_numpy())
    assert means.adjusted.se == pytest.approx(oracle.bse[:3].to_numpy())
    tested = oracle.t_test(np.eye(6)[[0, 0, 1]] - np.eye(6)[[1, 2, 2]])
    assert pairs.found.estimate == pytest.approx(tested.effect)
    assert pairs.adjusted_p == pytest.approx(multipletests(tested.pvalue, method="holm")[1])


def test_a_spline_is_averaged_whole():
    result, table = ours("y ~ spline(x, 3)*g + z"), DATA.assign(x=4.0)
    expected = result.predict_values(
        Table.from_mapping({name: table[name].to_numpy() for name in table})
    ).mean()
    assert averages(result, {"x": 4.0}).value == pytest.approx([expected])


def test_a_level_that_lacks_a_combination_has_no_adjusted_mean():
    result = ours("y ~ g*h", DATA[(DATA.g != "c") | (DATA.h != "q")])
    assert np.isnan(level_means(result, features_of(result)["g"]).adjusted.estimate).tolist() == [0, 0, 1]


def test_adjusted_points_average_to_the_adjusted_means():
    result = ours("y ~ x*g + z*h")
    means = pd.Series(adjusted_points(result, ["g"])).groupby(DATA.g).mean()
    assert means.to_numpy() == pytest.approx(level_means(result, features_of(result)["g"]).adjusted.estimate)


def shares_by_refitting(terms, worth):
    names = sorted({name for needs in terms.values() for name in needs})
    sets = [set(s) for size in range(len(names) + 1) for s in itertools.combinations(names, size)]
    found = {
        frozenset(s): worth(" + ".join(["y ~ 1", *(t for t in terms if set(terms[t]) <= s)])) for s in sets
    }
    return {
        name: sum(
            (found[s | {name}] - found[s]) / len(names) / math.comb(len(names) - 1, len(s))
            for s in found
            if name not in s
        )
        for name in names
    }


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
@pytest.mark.parametrize(("most_exact", "error"), [(13, 1e-8), (0, 0.01)])
def test_shares_are_shapley_values(monkeypatch, most_exact, error):
    monkeypatch.setattr(shapley, "_MOST_EXACT", most_exact)
    terms = {"x": "x", "I(x**2)": "x", "z": "z", "g": "g", "t": "t", "x:g": "xg"}
    data = DATA.assign(t=2 * DATA.z + 1)
    expected = shares_by_refitting(
        terms, lambda formula: smf.wls(formula, data, weights=data.w).fit().rsquared
    )
    result = ours("y ~ " + " + ".join(terms), data, weights="w")
    found = importance(result)
    assert dict(zip(found.features, found.share, strict=True)) == pytest.approx(expected, abs=error)
    assert found.share.sum() == pytest.approx(result.summary.r2)
    assert found.exact == bool(most_exact)


YES_NO = DATA.assign(y=(RANDOM.uniform(size=N) < 1 / (1 + np.exp(3 - 0.4 * DATA.x - (DATA.g == "b")))) * 1.0)


@pytest.mark.parametrize("formula", ["y ~ x + z + g", "y ~ x*g + h", "y ~ I(x/z) + g"])
def test_chances_are_averaged_row_by_row(formula):
    result, oracle = ours(formula, YES_NO, logistic=True), smf.logit(formula, YES_NO).fit(disp=0, tol=1e-12)

    def agrees(found, *tables):
        rows = [patsy.dmatrix(formula[4:], pd.concat([YES_NO, table]))[N:] for table in tables]

        def average(b):
            return np.dot([1, -1][: len(rows)], [scipy.special.expit(x @ b).mean() for x in rows])

        gradient = approx_fprime(oracle.params.to_numpy(), average, centered=True)
        expected = average(oracle.params.to_numpy()), math.sqrt(gradient @ oracle.cov_params() @ gradient)
        assert (found.estimate[0], found.se[0]) == pytest.approx(expected, rel=1e-5)

    agrees(averages(result, {"x": 3.0}).estimates(), YES_NO.assign(x=3.0))
    agrees(
        pairwise_differences(result, features_of(result)["g"]).found,
        YES_NO.assign(g="a"),
        YES_NO.assign(g="b"),
    )
    agrees(average_move(result, "x", lambda x: x + 1, {}).estimates(), YES_NO.assign(x=YES_NO.x + 1), YES_NO)


def test_logistic_shares_are_of_the_deviance():
    terms = {"x": "x", "z": "z", "g": "g"}
    expected = shares_by_refitting(terms, lambda formula: smf.logit(formula, YES_NO).fit(disp=0).prsquared)
    found = importance(ours("y ~ x + z + g", YES_NO, logistic=True))
    assert dict(zip(found.features, found.share, strict=True)) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("data", "logistic"), [(DATA, False), (YES_NO, True)])
@pytest.mark.parametrize("most_exact", [13, 0])
def test_absorbing_a_category_changes_no_answer(monkeypatch, data, logistic, most_exact):
    data = data.assign(nested=data.h.isin(["p", "q"]) * 1.0 * (not logistic))
    options = {
        "weights": "w",
        "errors": Errors(ErrorKind.HC1),
        "references": (("h", "r"),),
        "logistic": logistic,
    }
    dense = ours("y ~ x*g + h + nested", data, **options)
    expected = importance(dense)
    monkeypatch.setattr(planning, "ABSORBED_LEVELS", 3)
    monkeypatch.setattr(shapley, "_MOST_EXACT", most_exact)
    absorbed = ours("y ~ x*g + h + nested", data, **options)
    assert absorbed.coding.absorbed
    for name in "gh":
        ours_, theirs = (level_means(fit, features_of(fit)[name]).adjusted for fit in (absorbed, dense))
        assert np.array([ours_.estimate, ours_.se]) == pytest.approx(np.array([theirs.estimate, theirs.se]))
    assert importance(absorbed).share == pytest.approx(expected.share, abs=1e-8 if most_exact else 0.005)


@pytest.mark.parametrize(("most_exact", "error"), [(13, 1e-8), (0, 0.01)])
@pytest.mark.parametrize("terms", ["x z h x:h", "x h h:z", "x g h", "x g h g:h x:g"])
def test_a_large_category_shares_with_its_partners_and_with_another_large_one(
    monkeypatch, terms, most_exact, error
):
    monkeypatch.setattr(planning, "ABSORBED_LEVELS", 2)
    monkeypatch.setattr(shapley, "_MOST_EXACT", most_exact)
    needs = {term: term.split(":") for term in terms.split()}
    data = DATA.assign(y=DATA.y + 9 * (DATA.h == "p") * (DATA.x - 5) + 20 * (DATA.g == "a"))
    result = ours("y ~ " + " + ".join(needs), data)
    found = importance(result)
    assert result.coding.absorbed and dict(zip(found.features, found.share, strict=True)) == pytest.approx(
        shares_by_refitting(needs, lambda formula: smf.ols(formula, data).fit().rsquared), abs=error
    )


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("logistic", [False, True])
@pytest.mark.parametrize("formula", ["y ~ x*h + z", "y ~ x + h + g", "y ~ h + x + g - 1"])
def test_the_means_of_a_large_category_allow_for_its_partners_and_for_sure_rows(
    monkeypatch, formula, logistic
):
    monkeypatch.setattr(planning, "ABSORBED_LEVELS", 2)
    data = YES_NO.assign(y=YES_NO.y * (DATA.g != "a") * (DATA.h != "p"))
    result = ours(formula, data, logistic=logistic)
    oracle = smf.glm(formula, data, family=sm.families.Binomial() if logistic else None).fit()
    means = level_means(result, features_of(result)["h"])
    assert result.coding.absorbed.variable.label == "h"
    assert means.adjusted.estimate == pytest.approx(
        [oracle.predict(data.assign(h=level)).mean() for level in means.levels], abs=1e-6
    )


def test_a_sure_level_counts_no_held_out_case():
    data = YES_NO.assign(y=YES_NO.y * (DATA.g != "a"), w=3)
    result = ours("y ~ x + g", data, logistic=True, weights="w", weight_kind="counts", split=Split(0.25))
    feature = features_of(result)["g"]
    assert with_sure_levels(level_means(result, feature), result, feature).n.sum() == 3 * N * 0.75


def test_groups_are_tested_by_their_interactions():
    result = ours("y ~ x + z", weights="w")
    tests = groups.tests_of_difference(result, groups.fit_by_group(result, "g"), ["x"])
    whole = smf.wls("y ~ (x + z)*g", DATA, weights=DATA.w).fit()
    for key, smaller in ((None, "y ~ x + z + g"), ("x", "y ~ x + z*g")):
        expected = whole.compare_f_test(smf.wls(smaller, DATA, weights=DATA.w).fit())
        assert (tests[key].statistic, tests[key].p, tests[key].df) == pytest.approx(expected)


def test_a_level_that_two_features_share_leaves_their_other_levels_comparable():
    data = YES_NO.assign(help=np.where(YES_NO.h == "p", "none", YES_NO.g))
    result, oracle = ours("y ~ x + h + help", data, logistic=True), smf.ols("y ~ x + h + help", data)
    kept = [i for i, name in enumerate(oracle.exog_names) if "none" not in name]
    b = sm.Logit(oracle.endog, oracle.exog[:, kept]).fit(disp=0).params
    served = data[data.h != "p"]
    rows = [patsy.dmatrix("x + h + help", pd.concat([data, served.assign(help=v)]))[N:, kept] for v in "abc"]
    found = level_means(result, features_of(result)["help"]).adjusted.estimate
    assert found == pytest.approx(
        [*(float(scipy.special.expit(x @ b).mean()) for x in rows), np.nan], nan_ok=True
    )


def test_approximate_shares_do_not_depend_on_how_the_outcomes_are_numbered(monkeypatch):
    monkeypatch.setattr("linreg_gui.model.answers.importance._MOST_REFITTED", 0)
    expected = importance(ours("y ~ x + z + h", YES_NO, logistic=True))
    monkeypatch.setattr(planning, "ABSORBED_LEVELS", 3)
    found = importance(ours("y ~ x + z + h", YES_NO.assign(y=2 + 2 * YES_NO.y), logistic=True))
    assert not found.exact
    assert found.features == expected.features
    assert found.share == pytest.approx(expected.share)
