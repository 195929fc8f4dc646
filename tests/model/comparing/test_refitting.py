"""Compare, Suggest and the other estimators, for logistic fits and absorbed categories."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, cross_val_predict

from linreg_gui.model import Refusal, Table, fit
from linreg_gui.model.comparing.candidates import rank_candidates
from linreg_gui.model.comparing.comparison import compare
from linreg_gui.model.comparing.crossval import Folds
from linreg_gui.model.comparing.huber import fit_huber
from linreg_gui.model.comparing.penalised import Penalty, penalty_path
from linreg_gui.model.design import planning
from linreg_gui.present.comparison import comparison_notes, comparison_table, measures

N = 600


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(1)
    a, b, noise, store = *rng.normal(size=(3, N)), rng.integers(0, 25, N)
    y = a + b + np.sin(store) + rng.logistic(size=N)
    stores, sold = [f"s{i}" for i in store], np.where(y > 0, "yes", "no")
    return Table.from_mapping({"y": y, "sold": sold, "a": a, "b": b, "noise": noise, "store": stores})


def compared(table, *formulas, **options):
    return compare(
        table,
        {name: fit(table, text, **options).spec for name, text in zip("AB", formulas, strict=False)},
        Folds(),
    )


def scikit_loss(table, *names):
    x, y = np.column_stack([table[name].values for name in names]), table["sold"].values
    model = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-12)
    return log_loss(
        y, cross_val_predict(model, x, y, cv=KFold(10, shuffle=True, random_state=1), method="predict_proba")
    )


def test_logistic_models_are_ranked_by_log_loss_and_tested_by_likelihood_ratio(table):
    found = compared(table, "sold ~ a", "sold ~ a + b")
    assert [e.cv_error for e in found.entries] == pytest.approx(
        [scikit_loss(table, "a"), scikit_loss(table, "a", "b")]
    )
    assert [(m.label, m.best) for m in measures(found)] == [("Cross-validated log loss", 1), ("AIC", 1)]
    small, large = (entry.result.summary.deviance for entry in found.entries)
    assert found.tests[0].test.statistic == pytest.approx(small - large)
    assert "χ²(1) = " in comparison_notes(found)[-1]


def test_a_line_and_a_logistic_fit_are_not_ranked(table):
    specs = {"A": fit(table, "sold ~ a", logistic=False).spec, "B": fit(table, "sold ~ a + b").spec}
    found = compare(table, specs, Folds())
    assert not found.tests and all(measure.best is None for measure in measures(found))
    assert [
        row[2] for row in comparison_table(found).rows if row[0] in ("Cross-validated error", "Adjusted R²")
    ] == ["–", "–"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("levels", [("cured", "other"), (1, 0)])
def test_a_level_with_one_outcome_gets_the_credit_for_it(table, levels):
    frame = pd.DataFrame({name: table[name].values for name in ("sold", "a")})
    frame["arm"] = np.where((frame.sold == 0) & (np.arange(N) < N / 2), *levels)
    table = table.with_columns(Table.from_mapping({"arm": frame.arm}).columns)
    found = compared(table, "sold ~ a", "sold ~ a + arm")
    small, large = (
        smf.glm(f, frame, family=sm.families.Binomial()).fit() for f in ("sold ~ a", "sold ~ a + arm")
    )
    assert found.n_rows == N
    assert [entry.result.summary.aic for entry in found.entries] == pytest.approx([small.aic, large.aic])
    assert found.tests[0].test.statistic == pytest.approx(small.deviance - large.deviance)
    assert found.entries[1].cv_error == pytest.approx(large.deviance / 2 / N, rel=0.05)
    assert next(each for each in rank_candidates(fit(table, "sold ~ a"), Folds()) if each.name == "arm").helps


def test_suggestions_for_a_logistic_fit(table):
    result = fit(Table(table.columns[1:]), "sold ~ a")
    found = {candidate.name: candidate for candidate in rank_candidates(result, Folds())}
    assert next(iter(found)) == "b" and found["b"].helps and not found["noise"].helps
    assert found["b"].error_with == pytest.approx(scikit_loss(table, "a", "b"))


def test_other_estimators_say_why_a_logistic_fit_has_none(table):
    result = fit(table, "sold ~ a")
    with pytest.raises(Refusal, match="this one is logistic"):
        fit_huber(result)
    with pytest.raises(Refusal, match="this one is logistic"):
        penalty_path(result, Penalty.LASSO, Folds())


def test_an_absorbed_category_changes_no_comparison(table, monkeypatch):
    def figures():
        found, result = compared(table, "y ~ a", "y ~ a + store"), fit(table, "y ~ a + store")
        gains = [candidate.gain for candidate in rank_candidates(result, Folds())]
        ridge = penalty_path(result, Penalty.RIDGE, Folds()).cv_error
        exact = [
            found.entries[1].cv_error,
            found.tests[0].test.p,
            *found.entries[1].standardiser[1:],
            *gains,
            *ridge,
        ]
        return exact, fit_huber(result).estimate

    dense = figures()
    monkeypatch.setattr(planning, "ABSORBED_LEVELS", 20)
    absorbed = figures()
    assert absorbed[0] == pytest.approx(dense[0], rel=1e-6)
    assert absorbed[1] == pytest.approx(dense[1], abs=2e-3)


@pytest.mark.parametrize("other", ["z", "g"])
@pytest.mark.parametrize("seed", range(6))
def test_uncentred_powers_times_another_column_predict_rightly_and_suit_huber(seed, other):
    rng = np.random.default_rng(seed)
    u, v, g = *rng.uniform(-1, 1, (2, 200)), rng.choice(["a", "b"], 200)
    y = 19_000 + u**3 + u * v + 0.3 * rng.standard_t(3, 200)
    data = {"y": y, "x": 1.7e9 + 2e6 * (1 + seed) * u, "z": 2000 + 100 * v, "g": g}
    result = fit(data, f"y ~ (x + I(x**2) + I(x**3)) * {other}")
    powers = np.vander(u, 4)
    centred = np.hstack([powers, powers * (v if other == "z" else g == "b")[:, None]])
    assert result.predict_values(result.table) == pytest.approx(
        sm.OLS(y, centred).fit().fittedvalues, abs=1e-7
    )
    huber = sm.RLM(y - 19_000, centred).fit(maxiter=500, tol=1e-12)
    assert fit_huber(result).residuals == pytest.approx(huber.resid, abs=1e-3)
