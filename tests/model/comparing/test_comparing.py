import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict

from linreg_gui.model import Condition, ErrorKind, Errors, Refusal, Spec, Table, fit
from linreg_gui.model.comparing.candidates import rank_candidates
from linreg_gui.model.comparing.comparison import compare
from linreg_gui.model.comparing.crossval import CrossValidation, Folds
from linreg_gui.model.formulas.parser import parse_formula

N = 123
rng = np.random.default_rng(3)
DATA = {
    "a": rng.normal(size=N),
    "b": rng.integers(1, 5, N).astype(float),
    "g": rng.choice(["p", "q", "r"], N),
    "noise": rng.normal(size=N),
    "gappy": np.where(rng.random(N) < 0.2, np.nan, rng.normal(size=N)),
    "w": rng.uniform(0.5, 3, N),
}
DATA["y"] = 20 + DATA["a"] + 2 * DATA["b"] + 2 * (DATA["g"] == "q") + rng.normal(size=N)
FRAME, TABLE = pd.DataFrame(DATA), Table.from_mapping(DATA)


def compared(*formulas, **options):
    specs = {text: Spec(parse_formula(text, lambda _: []), **options) for text in formulas}
    return compare(TABLE, specs, Folds())


def refitted(formula, frame=FRAME, weights=None, scored=None):
    """Each row's prediction from a fit to the other folds."""
    model = smf.ols(formula, frame.fillna(0))
    scored = np.ones(len(frame), bool) if scored is None else scored
    predicted = np.empty(len(frame))
    for train, test in KFold(10, shuffle=True, random_state=1).split(frame):
        train = train[scored[train]]
        fitted = LinearRegression(fit_intercept=False).fit(
            model.exog[train], model.endog[train], None if weights is None else weights[train]
        )
        predicted[test] = fitted.predict(model.exog[test])
    return predicted


def rms(errors, weights=None):
    return np.sqrt(np.average(errors**2, weights=weights))


@pytest.mark.parametrize("formula", ["y ~ a", "y ~ a*g + b", "y ~ a + b - 1", "y ~ 1"])
@pytest.mark.parametrize("weights", [None, "w"])
def test_cross_validation_equals_refitting(formula, weights):
    w = DATA[weights] if weights else None
    found = CrossValidation(fit(DATA, formula, weights=weights), Folds().split(N))
    assert found.error == pytest.approx(rms(DATA["y"] - refitted(formula, weights=w), w), rel=1e-10)


def test_a_level_seen_once_learns_nothing_from_its_own_row():
    data = {"a": DATA["a"], "g": np.where(np.arange(N) == 7, "z", DATA["g"]), "y": DATA["y"].copy()}
    data["y"][7] = 500
    x = smf.ols("y ~ a + g", pd.DataFrame(data)).exog[:, 1:]
    predicted = cross_val_predict(
        LinearRegression(), x, data["y"], cv=KFold(10, shuffle=True, random_state=1)
    )
    found = CrossValidation(fit(data, "y ~ a + g"), Folds().split(N))
    assert found.error == pytest.approx(rms(data["y"] - predicted), rel=1e-8)


def test_models_share_their_rows_and_nested_ones_get_an_f_test():
    found = compared("y ~ a", "y ~ a + g + gappy")
    small, large = (smf.ols(entry.name, FRAME.dropna()).fit() for entry in found.entries)
    assert [entry.result.n_used for entry in found.entries] == [large.nobs] * 2
    assert [entry.own_rows for entry in found.entries] == [N, large.nobs]
    assert found.entries[0].result.summary.aic == pytest.approx(small.aic + 2)
    (test,) = found.tests
    assert (test.test.statistic, test.test.p, test.test.df) == pytest.approx(large.compare_f_test(small))


@pytest.mark.parametrize(
    ("first", "second", "nested"),
    [
        ("y ~ C(b)", "y ~ b", True),
        ("y ~ a - 1", "y ~ a", True),
        ("y ~ I(a+b)", "y ~ a + b", True),
        ("y ~ b", "y ~ log(b) + a", False),
        ("y ~ a", "y ~ b", False),
        ("y ~ a", "log(y) ~ a + b", False),
    ],
)
def test_nesting_is_judged_on_the_columns(first, second, nested):
    assert bool(compared(first, second).tests) == nested


def test_the_f_test_uses_robust_errors_when_the_model_does():
    (test,) = compared("y ~ a", "y ~ a + b + noise", weights="w", errors=Errors(ErrorKind.HC3)).tests
    large = sm.WLS.from_formula("y ~ a + b + noise", FRAME, weights=DATA["w"]).fit(cov_type="HC3")
    assert test.test.statistic == pytest.approx(float(large.f_test("b = 0, noise = 0").fvalue))


def test_a_logged_target_is_also_scored_in_original_units():
    plain, logged = compared("y ~ a + b", "log(y) ~ a + b").entries
    assert plain.cv_error_restored == plain.cv_error
    assert logged.cv_error_restored == pytest.approx(rms(DATA["y"] - np.exp(refitted("np.log(y) ~ a + b"))))
    assert plain.standardiser[1] == pytest.approx(DATA["a"].std() / DATA["y"].std())


def test_a_broken_model_costs_the_others_no_rows():
    found = compared("y ~ gappy + log(a)", "y ~ b")
    assert found.n_rows == N
    assert "ln(a) is undefined" in found.refused["y ~ gappy + log(a)"]


def test_models_with_no_rows_in_common_are_refused():
    formula = parse_formula("y ~ a", lambda _: [])
    specs = {level: Spec(formula, conditions=(Condition("g", "=", (level,)),)) for level in "pq"}
    with pytest.raises(Refusal, match="no rows in common"):
        compare(TABLE, specs, Folds())


@pytest.mark.parametrize("formula", ["y ~ a", "y ~ a - 1"])
@pytest.mark.parametrize("weights", [None, "w"])
def test_candidates_equal_refitting_on_the_rows_they_have(formula, weights):
    data = DATA | {"copy": 2 * DATA["a"], "name": [f"row {i}" for i in range(N)]}
    found = {c.name: c for c in rank_candidates(fit(data, formula, weights=weights), Folds())}
    assert found.keys() == {"b", "g", "noise", "gappy", "copy", "w"} - {weights}
    assert found["copy"].gain == 0
    assert [c.gain for c in found.values()] == sorted((c.gain for c in found.values()), reverse=True)
    w = DATA[weights] if weights else np.ones(N)
    for name in ("b", "g", "gappy"):
        has = FRAME[name].notna().to_numpy()
        errors = [DATA["y"] - refitted(f, weights=w, scored=has) for f in (formula, f"{formula} + {name}")]
        expected = [rms(error[has], w[has]) for error in errors]
        assert [found[name].error_without, found[name].error_with] == pytest.approx(expected, rel=1e-9)
        assert found[name].rows_lost == (~has).sum()


def test_a_column_too_large_to_fit_is_no_candidate():
    a, b, y = np.random.default_rng(0).normal(size=(3, 40))
    result = fit({"vast": a * 1e307, "b": b, "y": y}, "y ~ 1")
    assert [candidate.name for candidate in rank_candidates(result, Folds())] == ["b"]
