"""Logistic fits, against statsmodels and R."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.metrics import log_loss, roc_auc_score

from linreg_gui.cli import main
from linreg_gui.model import ErrorKind, Errors, Refusal, Split, Table, fit
from linreg_gui.model.answers.averages import averages
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.answers.groups import fit_by_group
from linreg_gui.model.answers.groups import tests_of_difference as differences
from linreg_gui.model.answers.importance import importance
from linreg_gui.model.checks.anova import marginal_anova
from linreg_gui.model.checks.calls import calls, scored_rows
from linreg_gui.model.predicting.predictor import Predictor
from linreg_gui.present.predicting.new_cases import solve_cases
from linreg_gui.present.results.effects import effect_sentences
from linreg_gui.present.results.feature_effects import feature_effects
from linreg_gui.present.tables.statistics import fit_statistics

N = 400


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(3)
    x, z, g = rng.normal(size=N), rng.uniform(1e6, 1e6 + 9, N), rng.choice(list("abc"), N)
    y = rng.random(N) < 1 / (1 + np.exp(0.3 - x - (g == "b")))
    sold = np.where(y, "yes", "no")
    return {
        "y": y * 1.0,
        "sold": sold,
        "x": x,
        "z": z,
        "g": g,
        "w": rng.integers(1, 5, N),
        "c": np.arange(N) % 25,
    }


def columns(data):
    return np.column_stack([np.ones(N), data["x"], data["g"] == "b", data["g"] == "c"]).astype(float)


def glm(data, keep=slice(None), weights=None, **options):
    model = sm.GLM(data["y"], columns(data)[:, keep], sm.families.Binomial(), var_weights=weights)
    return model.fit(tol=1e-13, **options)


@pytest.mark.parametrize("weights", [None, "w"])
def test_estimates_errors_and_rows_are_those_of_statsmodels(data, weights):
    ours, theirs = fit(data, "sold ~ x + g", weights=weights), glm(data, weights=data.get(weights))
    found = ours.coefficients
    assert (ours.family.name, ours.event.label, ours.statistic_name) == ("logistic", "sold: yes", "z")
    for a, b in [
        (found.estimate, theirs.params),
        (found.se, theirs.bse),
        (found.p, theirs.pvalues),
        (found.ci_low, theirs.conf_int()[:, 0]),
        (ours.fitted, theirs.fittedvalues),
        (ours.weighted_residuals, theirs.resid_pearson),
        (ours.summary.deviance, theirs.deviance),
        (ours.summary.chi2, theirs.null_deviance - theirs.deviance),
        (ours.leverage, theirs.get_hat_matrix_diag(observed=False)),
        (ours.predict(ours.table).ci_high, theirs.get_prediction().conf_int()[:, 1]),
    ]:
        assert a == pytest.approx(b, rel=1e-6)
    assert np.isnan([ours.summary.r2, ours.summary.sigma, *ours.predict(ours.table).pi_low]).all()


@pytest.mark.parametrize(
    ("errors", "options"),
    [
        (Errors(ErrorKind.HC0), {"cov_type": "HC0"}),
        (Errors(ErrorKind.CLUSTER, "c"), {"cov_type": "cluster", "cov_kwds": {"groups": np.arange(N) % 25}}),
        (Errors(ErrorKind.NEWEY_WEST, lag=3), {"cov_type": "HAC", "cov_kwds": {"maxlags": 3}}),
    ],
)
def test_robust_errors(data, errors, options):
    data = {key: values for key, values in data.items() if key != "c" or errors.cluster}
    assert fit(data, "sold ~ x + g", errors=errors).coefficients.se == pytest.approx(glm(data, **options).bse)


def test_each_term_has_a_likelihood_ratio_test(data):
    found, whole = marginal_anova(fit(data, "sold ~ x + g")), glm(data).deviance
    assert list(found.df) == [1, 2]
    assert found.f == pytest.approx([glm(data, keep).deviance - whole for keep in ([0, 2, 3], [0, 1])])


def test_numbers_stay_least_squares_unless_asked_and_text_can_take_a_line(data):
    line, curve = fit(data, "y ~ x"), fit(data, "sold ~ x")
    assert line.family.name == "linear"
    assert fit(data, "sold ~ x", logistic=False).coefficients.se == pytest.approx(line.coefficients.se)
    for y in (data["y"], data["y"] > 0, data["y"] + 1):
        asked = fit(data | {"y": y}, "y ~ x", logistic=True)
        assert asked.coefficients.estimate == pytest.approx(curve.coefficients.estimate)
    assert fit(data, "sold ~ x", event="no").coefficients.estimate == pytest.approx(
        -curve.coefficients.estimate
    )


def test_a_far_off_column_and_a_redundant_one_do_no_harm(data):
    near = fit(data | {"z": data["z"] - 1e6}, "sold ~ x + z + I(z**2)")
    far = fit(data | {"twice": 2 * data["x"]}, "sold ~ x + twice + z + I(z**2)")
    assert list(far.kept) == [True, True, False, True, True]
    assert far.fitted == pytest.approx(near.fitted, abs=1e-4)


def test_held_out_rows_are_scored_by_log_loss(data):
    result = fit(data, "sold ~ x", split=Split())
    held = result.row_selection.test
    assert result.test.log_loss == pytest.approx(
        log_loss(data["y"][held], result.predict_values(result.table, held.nonzero()[0]))
    )


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        ({"sold": np.full(N, "yes")}, {}, "both outcomes must occur"),
        ({"sold": np.resize(list("abc"), N)}, {}, "must be numbers or have two values"),
        ({"sold": np.arange(N)}, {"logistic": True}, "needs a target with two values"),
        ({}, {"event": "maybe"}, "maybe cannot be the event"),
    ],
)
def test_a_target_without_an_event_is_refused(data, change, options, words):
    with pytest.raises(Refusal, match=words):
        fit(data | change, "sold ~ x", **options)


def test_complete_separation_is_refused_by_its_column(data):
    hours = np.arange(N) % 10
    with pytest.raises(Refusal, match=r"^hours separates .* passed is yes wherever it is above 4\."):
        fit(data | {"hours": hours, "passed": np.where(hours > 4, "yes", "no")}, "passed ~ x + hours + g")
    with pytest.raises(Refusal, match="together separate"):
        fit(data | {"y": data["x"] + data["w"] > 2}, "y ~ x + w", logistic=True)
    with pytest.raises(Refusal, match="Each level of g has only one outcome"):
        fit(data | {"y": data["g"] == "a"}, "y ~ x + g", logistic=True)


@pytest.mark.parametrize("term", ["g", "flag"])
def test_rows_that_are_foretold_without_fail_are_left_out_and_named(data, term):
    pure = data["g"] == "a"
    table = Table.from_mapping(data | {"sold": np.where(pure, "no", data["sold"]), "flag": pure * 1.0})
    result, rest = (
        fit(table, f"sold ~ x + {term}"),
        fit(table.take(np.flatnonzero(~pure)), f"sold ~ x + {term}"),
    )
    assert result.coefficients.estimate == pytest.approx(rest.coefficients.estimate, nan_ok=True)
    assert np.nanmax(np.abs(result.coefficients.estimate)) < 3
    message = result.notices[0].message
    assert "sold is always no" in message and f" {term}" in message and f"{pure.sum()} such rows" in message


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("term", ["g", "flag", "g*side"])
def test_averages_count_the_rows_that_are_foretold_as_glm_does(data, term, weights):
    side = np.where(data["c"] % 2, "l", "r")
    pure = (data["g"] == "a") & ((side == "l") | (term != "g*side"))
    frame = pd.DataFrame(data | {"y": np.where(pure, 0.0, data["y"]), "flag": pure * 1.0, "side": side})
    result = fit(dict(frame), f"y ~ x + {term}", logistic=True, weights=weights)
    w = frame[weights] if weights else np.ones(N)
    oracle = smf.glm(f"y ~ x + {term}", frame, family=sm.families.Binomial(), var_weights=w).fit()
    for name, value in [("x", 1.0), ("flag", 0.0) if term == "flag" else ("g", "b")]:
        expected = np.average(oracle.predict(frame.assign(**{name: value})), weights=w)
        found = averages(result, {name: features_of(result)[name].levels.get(value, value)}).estimates()
        assert found.estimate == pytest.approx([expected], abs=1e-6)
    rows = oracle.model.exog.copy()
    chances = oracle.predict(frame.assign(x=1.0)).to_numpy()
    rows[:, oracle.model.exog_names.index("x")] = 1.0
    gradient = (chances * (1 - chances) * np.asarray(w)) @ rows / w.sum()
    se = np.sqrt(gradient @ oracle.cov_params().to_numpy() @ gradient)
    assert averages(result, {"x": 1.0}).estimates().se == pytest.approx([se], rel=1e-4)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("term", ["g", "flag", "arm"])
def test_deviances_tests_and_shares_count_the_rows_that_are_foretold_as_glm_does(data, term, weights):
    pure = data["g"] == "a"
    frame = pd.DataFrame(data | {"y": data["y"] * ~pure, "flag": pure * 1.0, "arm": np.where(pure, "a", "b")})
    result = fit(dict(frame), f"y ~ x + {term}", logistic=True, weights=weights)
    w = frame[weights] if weights else np.ones(N)
    both, x, other, null = (
        smf.glm(f"y ~ {terms}", frame, family=sm.families.Binomial(), var_weights=w).fit()
        for terms in (f"x + {term}", "x", term, "1")
    )
    found, aic = result.summary, both.deviance + 2 * len(both.params)
    assert (found.null_deviance, found.explained, found.chi2, found.chi2_df, found.aic) == pytest.approx(
        (null.deviance, 1 - both.deviance / null.deviance, null.deviance - both.deviance, both.df_model, aic)
    )
    last = np.array([other.deviance, x.deviance]) - both.deviance
    tests = marginal_anova(result)
    assert (*tests.f, *tests.df) == pytest.approx((*last, 1, other.df_model))
    shares = (null.deviance - np.array([x.deviance, other.deviance]) + last) / 2 / null.deviance
    found = importance(result)
    assert dict(zip(found.features, found.share, strict=True)) == pytest.approx(
        {"x": shares[0], term: shares[1]}
    )
    area = roc_auc_score(frame.y, both.fittedvalues, sample_weight=w)
    assert calls(scored_rows(result)).area == pytest.approx(area)
    assert fit_statistics(result)["deviance"].label == f"Deviance on {both.df_resid:.0f} df"


def test_groups_differ_as_much_where_a_category_stands_in_for_the_intercept(data):
    data = data | {"half": np.resize(["u", "v"], N)}
    usual, without = (
        differences(result, fit_by_group(result, "half"), [])[None]
        for result in (fit(data, f"y ~ x + g{end}", logistic=True) for end in ("", " - 1"))
    )
    assert (without.df, without.statistic) == pytest.approx((usual.df, usual.statistic))


@pytest.mark.parametrize("term", ["g", "arm"])
def test_a_level_with_one_outcome_leads_the_words_and_is_said_to_go_unscored(data, term):
    pure = data["g"] == "a"
    data = data | {"y": data["y"] * ~pure, "arm": np.where(pure, "a", "b")}
    result = fit(data, f"y ~ x + {term}", logistic=True, split=Split())
    assert "rather than “a”" in effect_sentences(result, focus=term)[0].text
    assert next(each for each in feature_effects(result) if each.feature == term).brief.endswith(" vs a")
    assert any("give it no finite effect" in n.message for n in result.notices if n.code == "unscored")


@pytest.mark.filterwarnings("ignore")
def test_each_group_counts_its_own_rows_that_are_foretold(data):
    frame = pd.DataFrame(
        data | {"y": data["y"] * (data["g"] != "a"), "side": np.where(data["c"] % 2, "l", "r")}
    )
    groups = fit_by_group(fit(dict(frame), "y ~ x + g", logistic=True), "side")
    for side, own in frame.groupby("side"):
        oracle = smf.glm("y ~ x + g", own, family=sm.families.Binomial()).fit()
        expected = oracle.predict(own.assign(x=1.0)).mean()
        assert averages(groups.fits[side], {"x": 1.0}).value == pytest.approx([expected], abs=1e-6)


@pytest.mark.parametrize("name", ["logistic", "logistic_robust"])
def test_the_titanic_as_r_fits_it(reference, name, monkeypatch, capsys):
    monkeypatch.chdir(reference / "questions")
    case = json.loads((reference / "questions" / "expected.json").read_text())[name]
    main(case["command"])
    found, expected = json.loads(capsys.readouterr().out), case["expect"]
    assert (found["family"], found["n_used"]) == ("logistic", expected["n_used"])
    for part in expected.keys() - {"n_used"}:
        for key, values in expected[part].items():
            assert found[part][key] == pytest.approx(values, rel=1e-6)
    assert not {"r2", "rss", "sigma", "f"} & found["fit"].keys()


def test_many_small_levels_are_said_to_exaggerate_the_slope():
    rng, person = np.random.default_rng(0), np.arange(4_000) // 2
    x = rng.normal(size=4_000)
    result = fit({"y": x + rng.logistic(size=4_000) > 0, "x": x, "p": person}, "y ~ x + C(p)", logistic=True)
    assert result.coefficients.estimate[1] == pytest.approx(2, abs=0.3)
    assert [notice.code for notice in result.notices] == ["separated_levels", "small_levels"]


def test_levels_with_opposite_sure_outcomes_are_each_given_theirs():
    result = fit(
        {"way": [*"aaabbccccdddd"], "died": ["yes"] * 3 + ["no"] * 2 + ["yes", "no"] * 4}, "died ~ way"
    )
    assert "where way is a (always yes) or b (always no)." in result.notices[0].message


def test_a_difference_of_chances_stops_at_a_hundred_points():
    result = fit({"arm": [0] * 4 + [1] * 4, "y": [1, 0, 0, 0, 1, 1, 1, 0]}, "y ~ arm", logistic=True)
    found = averages(result, {"arm": np.array([0.0, 1.0])}).differences([1], [0]).estimates()
    assert (found.estimate[0], found.ci_high[0]) == pytest.approx((0.5, 1))


@pytest.mark.parametrize("target", ["I(status - 1)", "log(status)"])
def test_a_chance_is_not_carried_back_through_the_targets_arithmetic(target):
    x = np.linspace(0, 1, 60)
    table = Table.from_mapping({"x": x, "status": 1 + (np.random.default_rng(0).random(60) < x)})
    result = fit(table, f"{target} ~ x", logistic=True)
    assert Predictor(result).predict(table).fit == pytest.approx(result.fitted)


def test_a_straight_line_through_text_is_solved_for_a_chance():
    x = np.linspace(0, 1, 60)
    result = fit(
        {"x": x, "won": np.where(np.random.default_rng(0).random(60) < x, "yes", "no")},
        "won ~ x",
        logistic=False,
    )
    intercept, slope = result.coefficients.estimate
    solved = solve_cases(Predictor(result), Table.from_mapping({"won": [0.6]}), "x")
    assert solved.found.fit == pytest.approx([(0.6 - intercept) / slope])
