import numpy as np
import pytest

from linreg_gui.model import ErrorKind, Errors, Split, fit
from tests.oracles import R_MODELS, assert_agrees, r_model, read_columns


@pytest.fixture(params=R_MODELS)
def case(request, reference):
    golden, data = r_model(reference, request.param)
    return golden, lambda **options: fit(data, golden["formula"], weights=golden["weights"], **options)


def test_rows_and_coding(case):
    golden, run = case
    result = run()
    assert (result.n_used, result.rank, result.df_resid) == tuple(
        golden[key] for key in ("n_used", "rank", "df_resid")
    )
    assert np.flatnonzero(~result.row_selection.train).tolist() == golden["dropped_rows"]
    parts = [[[v.text, level] for v, level in column.parts] for column in result.coding.coefficients]
    assert parts == golden["coefficients"]["parts"]
    assert result.coefficients.aliased.tolist() == golden["coefficients"]["aliased"]


def test_coefficients_and_fit(case):
    golden, run = case
    result = run()
    for key in ("estimate", "se", "t", "p", "ci_low", "ci_high"):
        assert_agrees(getattr(result.coefficients, key), golden["coefficients"][key])
    for key in golden["fit"].keys() - {"press"}:
        assert_agrees(getattr(result.summary, key), golden["fit"][key])
    for got, key in ((result.fitted, "fitted"), (result.residuals, "residual"), (result.leverage, "hat")):
        assert_agrees(got, golden["rows"][key], of_largest=True)


def test_robust_standard_errors(case):
    golden, run = case
    for kind, expected in golden["robust_se"].items():
        if isinstance(expected, dict):
            errors = Errors(ErrorKind(kind), expected.get("column"), expected.get("lag"))
            assert_agrees(run(errors=errors).coefficients.se, expected["se"])
        elif kind.startswith("HC"):
            se = run(errors=Errors(ErrorKind(kind))).coefficients.se
            assert_agrees(se, np.full(len(se), np.nan) if expected is None else expected)


def test_boston_split_is_scikit_learns(reference):
    result = fit(read_columns(reference / "datasets" / "boston.csv"), "MEDV ~ .", split=Split(0.4, 1))
    assert result.coefficients.estimate[1] == pytest.approx(-0.0895714048, abs=1e-10)
    assert result.test.r2 == pytest.approx(0.72090566726617, abs=1e-13)
