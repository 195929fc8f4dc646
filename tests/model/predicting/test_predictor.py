import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from linreg_gui.model import Column, Kind, Refusal, Table, fit
from linreg_gui.model.predicting.predictor import Predictor, Trouble
from linreg_gui.model.progress import unwatched
from linreg_gui.present.predicting.new_cases import predict_cases, predict_missing_targets
from linreg_gui.present.predicting.scale import Scale
from linreg_gui.present.scenes.data_table import model_columns
from tests.oracles import R_MODELS, assert_agrees, r_model

rng = np.random.default_rng(2)
A = rng.uniform(1, 10, 60)
DATA = {"a": A, "b": A + rng.normal(0, 0.3, 60), "g": np.resize(["North", "South"], 60)}
DATA["y"] = np.exp(1 + 0.1 * A + rng.normal(0, 0.1, 60))


def scored(formula, new, data=DATA):
    found = predict_cases(Predictor(fit(data, formula)), Table.from_mapping(new))
    notes = found.added[-1]
    return found.added[0].values, [notes.text(i) for i in range(found.table.n_rows)]


@pytest.mark.parametrize("name", R_MODELS)
def test_predictions_agree_with_r(reference, name):
    golden, data = r_model(reference, name)
    expected, rows = golden["predictions"], golden["predictions"]["new_data"]
    new = Table.from_mapping({key: [row[key] for row in rows] for key in rows[0]})
    result = fit(data, golden["formula"], weights=golden["weights"])
    back = np.exp if golden["formula"].startswith("log") else np.array
    scores = Predictor(result).predict(new)
    for key, figures in zip(("fit", "ci_low", "ci_high", "pi_low", "pi_high"), scores.figures, strict=True):
        assert_agrees(figures, back(expected[key]))
    found = result.predict(new)
    assert_agrees((found.ci_high - found.fit) / result.critical_t, expected["se_fit"])


@pytest.mark.parametrize(
    ("target", "forward", "back", "name"),
    [
        ("log(y)", np.log, np.exp, "Typical y"),
        ("log10(y + 1)", lambda y: np.log10(y + 1), lambda v: 10**v - 1, "Typical y"),
        ("sqrt(y)", np.sqrt, np.square, "Typical y"),
        ("I(2/y)", lambda y: 2 / y, lambda v: 2 / v, "Typical y"),
        ("I(5 - y/1000)", lambda y: 5 - y / 1000, lambda v: (5 - v) * 1000, "Predicted y"),
        ("log(y/b)", lambda y: np.log(y / DATA["b"]), np.exp, "Typical y/b"),
        ("I((y - 5)**2)", lambda y: (y - 5) ** 2, np.array, "Predicted (y - 5)²"),
    ],
)
def test_a_transformed_target_comes_back_in_its_own_units(target, forward, back, name):
    predictor = Predictor(fit(DATA, f"{target} ~ a"))
    scores = predictor.predict(Table.from_mapping({"a": [4.0]}))
    model = smf.ols("t ~ a", pd.DataFrame({"a": A, "t": forward(DATA["y"])})).fit()
    expected = model.get_prediction(pd.DataFrame({"a": [4.0]})).summary_frame().iloc[0]
    assert scores.fit[0] == pytest.approx(back(expected["mean"]))
    ends = sorted(back(expected[["obs_ci_lower", "obs_ci_upper"]].to_numpy()))
    assert scores.figures[3:, 0] == pytest.approx(ends)
    assert predictor.name == name


def test_a_root_below_zero_does_not_fold_its_interval():
    scores = Predictor(fit({"x": [1, 2, 3, 4], "y": [0, 3, 2, 9]}, "sqrt(y) ~ x")).predict(
        Table.from_mapping({"x": [1]})
    )
    assert scores.figures[3, 0] == 0 < scores.fit[0] < scores.figures[4, 0]


def test_a_case_that_overflows_has_a_note_and_no_prediction():
    values, notes = scored("y ~ I(a/1000)", {"a": [1e308, 5]}, DATA | {"y": DATA["y"] * 1e4})
    assert np.isnan(values).tolist() == [True, False] and notes[0]


def test_each_row_gets_its_own_note():
    new = {
        "A_": [5, 50, 2, np.nan, -1, 5, 5],
        "b": [5, 50, 9, 5, 5, 5, 5],
        "g": ["north", "South", "South", "East", "South", "West", None],
    }
    values, notes = scored("y ~ log(a) + b + g", new)
    assert np.isnan(values).tolist() == [False] * 3 + [True] * 4
    assert notes[0] == ""
    assert notes[1].count("outside the fitted range") == 2
    assert "unusual a combination" in notes[2]
    assert notes[3:] == [
        "No prediction: a is missing. No prediction: the model never saw g “East”.",
        "No prediction: ln(a) is undefined here.",
        "No prediction: the model never saw g “West”.",
        "No prediction: g is missing.",
    ]


@pytest.mark.parametrize("weights", [None, "b"])
def test_no_fitted_row_is_an_extrapolation(weights):
    result = fit(DATA, "y ~ a*g + I(a**2)", weights=weights)
    assert Predictor(result).predict(result.table).flags == ()


def test_an_empty_cell_of_an_interaction_is_not_predicted():
    data = {"g": list("aaaabb"), "h": list("xxyyxx"), "y": [1, 2, 4, 5, 8, 9]}
    scores = Predictor(fit(data, "y ~ g*h")).predict(Table.from_mapping({"g": list("bb"), "h": list("xy")}))
    assert scores.fit.tolist() == pytest.approx([8.5, np.nan], nan_ok=True)
    assert [(flag.trouble, flag.rows.tolist()) for flag in scores.flags] == [(Trouble.INESTIMABLE, [1])]


def test_case_counts_where_it_is_the_meaning():
    data = {"g": ["AA", "AA", "Aa", "Aa"], "y": [1, 3, 11, 13]}
    assert scored("y ~ g", {"g": ["Aa", "aa"]}, data)[0].tolist() == pytest.approx([12, np.nan], nan_ok=True)


def test_a_row_with_no_target_is_predicted():
    cases = predict_missing_targets(fit({"x": [1, 2, 3, 4, 5], "y": [2, None, 5, 9, 10]}, "y ~ x"))
    assert cases.given["x"].values.tolist() == [2]
    figures = [
        cases.table[name].values[0] for name in ("Predicted y", "One case 95% low", "One case 95% high")
    ]
    assert figures == pytest.approx([3.857143, -1.136417, 8.850702])


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (Column.from_values("c", [1.0]), "needs a, which the new cases lack"),
        (Column.from_values("a", ["tall"]), "holds categories in the new cases"),
        (Column("a", Kind.DATE, np.array([1.0])), "holds dates"),
        (Column("a", Kind.NUMBER, np.array([1.0]), unit="€"), "in € in the new cases, but in \\$"),
    ],
)
def test_columns_that_do_not_match_are_refused(column, message):
    table = Table.from_mapping(DATA).with_columns([Column("a", Kind.NUMBER, A, unit="$")])
    with pytest.raises(Refusal, match=message):
        predict_cases(Predictor(fit(table, "y ~ a")), Table((column,)))


def test_a_predicted_ratio_is_not_named_after_its_numerator():
    result = fit({"x": [1, 2, 3, 4], "a": [2, 8, 24, None], "b": [1, 2, 3, 4]}, "log(a/b) ~ x")
    assert model_columns(result, unwatched).shown[0].text(3) == "16"


def test_a_narrow_interval_in_money_has_two_ends():
    assert (
        Scale("a", Column("a", Kind.NUMBER, A, unit="$")).interval(1200.12, 1200.34)
        == "$1,200.10 to $1,200.30"
    )
