import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from linreg_gui.model import Refusal, fit
from linreg_gui.model.comparing.crossval import Folds
from linreg_gui.model.comparing.huber import fit_huber
from linreg_gui.model.comparing.penalised import Penalty, penalty_path
from linreg_gui.model.numerics.lasso_path import lasso_knots
from linreg_gui.model.progress import unwatched
from tests.oracles import assert_agrees, r_model


def correlated(n=80, width=6):
    rng = np.random.default_rng(5)
    x = (rng.normal(size=(n, width)) + rng.normal(size=(n, 1))) * np.geomspace(0.1, 100, width) + 50
    y = 3 * x[:, 0] - 0.02 * x[:, -1] + rng.standard_t(2, n)
    return x, y, {f"x{j}": x[:, j] for j in range(width)} | {"y": y}


def oracle(kind, penalty, n):
    model = Ridge(n * penalty) if kind is Penalty.RIDGE else Lasso(penalty, tol=1e-13, max_iter=200_000)
    return make_pipeline(StandardScaler(), model)


def test_estimators_agree_with_r(reference):
    golden, data = r_model(reference, "multiple")
    result, expected = fit(data, golden["formula"]), golden["estimators"]
    for kind in Penalty:
        path = penalty_path(result, kind, Folds())
        for case in expected[kind.lower()]:
            assert_agrees(path.estimate(case["lambda"]), case["estimate"])
    huber = fit_huber(result)
    assert_agrees(huber.estimate, expected["huber"]["estimate"])
    assert_agrees(huber.scale, expected["huber"]["scale"])


@pytest.mark.parametrize("kind", Penalty)
@pytest.mark.parametrize("shape", [(80, 6), (20, 30)])
def test_path_and_curve_agree_with_scikit_learn(kind, shape):
    x, y, data = correlated(*shape)
    path = penalty_path(fit(data, "y ~ ."), kind, Folds(5, 2))
    for i in (45, 70, 95):
        penalty = path.penalties[i]
        whole = oracle(kind, penalty, len(y)).fit(x, y)
        np.testing.assert_allclose(path.standardised[i], whole[-1].coef_, atol=1e-7)
        np.testing.assert_allclose(sm.add_constant(x) @ path.estimate(penalty), whole.predict(x), atol=1e-6)
        folds = KFold(5, shuffle=True, random_state=2)
        held_out = cross_val_predict(oracle(kind, penalty, len(y) * 0.8), x, y, cv=folds)
        assert path.cv_error[i] == pytest.approx(np.sqrt(np.mean((y - held_out) ** 2)), rel=1e-6)
    assert path.simplest >= path.best


@pytest.mark.parametrize("kind", Penalty)
def test_a_whole_weight_is_a_repeated_row(kind):
    _, _, data = correlated()
    times = np.arange(80) % 3 + 1
    weighted = penalty_path(fit(data | {"w": times}, "y ~ .", weights="w"), kind, Folds())
    repeated = penalty_path(fit({k: np.repeat(v, times) for k, v in data.items()}, "y ~ ."), kind, Folds())
    np.testing.assert_allclose(weighted.estimate(0.05), repeated.estimate(0.05), rtol=1e-8)


@given(st.integers(0, 10_000), st.integers(2, 12), st.integers(1, 14))
def test_the_lasso_is_optimal_despite_ties_and_copies(seed, n, width):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(-1, 2, (n, width)).astype(float), rng.integers(-2, 3, n)
    gram, moments = x.T @ x / n, x.T @ y / n
    for penalty, slopes in zip(*lasso_knots(gram, moments, 1e-4, unwatched), strict=True):
        pull, active = moments - gram @ slopes, np.abs(slopes) > 1e-9
        assert np.abs(pull).max() <= penalty + 1e-8
        np.testing.assert_allclose(pull[active], penalty * np.sign(slopes[active]), atol=1e-8)


def test_a_penalty_needs_a_feature():
    with pytest.raises(Refusal, match="Tick a feature"):
        penalty_path(fit({"y": [1, 2, 4]}, "y ~ 1"), Penalty.LASSO, Folds())


@pytest.mark.parametrize("weighted", [False, True])
def test_huber_agrees_with_statsmodels(weighted):
    x, y, data = correlated()
    w = np.linspace(1, 4, len(y)) if weighted else np.ones(len(y))
    found = fit_huber(fit(data | {"w": w}, "y ~ .", weights="w") if weighted else fit(data, "y ~ ."))
    expected = sm.RLM(y * np.sqrt(w), sm.add_constant(x) * np.sqrt(w)[:, None]).fit(
        scale_est=lambda model, residuals: np.median(np.abs(residuals)) / 0.6745, conv="coefs", tol=1e-12
    )
    np.testing.assert_allclose(found.estimate, expected.params, rtol=1e-6)
    np.testing.assert_allclose(found.weights, expected.weights, rtol=1e-6)


@pytest.mark.parametrize("outlier", [0.0, 50.0, 1e12])
def test_huber_finds_the_line_that_most_rows_lie_on(outlier):
    x = np.arange(20.0)
    found = fit_huber(fit({"x": x, "y": 1 + 2 * x + outlier * (x == 7)}, "y ~ x"))
    assert found.estimate == pytest.approx([1, 2])
    assert np.flatnonzero(found.weights < 0.5).tolist() == ([7] if outlier else [])
