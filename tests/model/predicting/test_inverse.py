import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from linreg_gui.model import Refusal, Table, fit
from linreg_gui.model.predicting.inverse import solve_for
from linreg_gui.model.predicting.predictor import Predictor
from linreg_gui.model.predicting.typical_rows import describe_inputs
from linreg_gui.present.predicting.new_cases import solve_cases

rng = np.random.default_rng(4)
X = np.linspace(1, 10, 40)
DATA = {"x": X, "z": rng.normal(size=40), "g": np.resize(["a", "b"], 40)}
DATA["y"] = np.exp(1 + 0.2 * X + 0.1 * DATA["z"] + rng.normal(0, 0.1, 40))


def solved(formula, new, data=DATA, **options):
    found = solve_cases(Predictor(fit(data, formula, **options)), Table.from_mapping(new), "x")
    return found.found.figures, [found.added[-1].text(i) for i in range(found.given.n_rows)]


@pytest.mark.parametrize("formula", ["y ~ x", "log(y) ~ x*g + z", "sqrt(y) ~ log(x) + z", "y ~ I(1/x) + x"])
def test_the_answer_and_each_end_give_the_target_back(formula):
    new = {"y": [7.0, 9, 14], "z": [0.0, 1, -1], "g": list("abb")}
    figures, _ = solved(formula, new)
    oracle = smf.ols(formula.replace("log", "np.log").replace("sqrt", "np.sqrt"), pd.DataFrame(DATA)).fit()
    wanted = {"log": np.log, "sqr": np.sqrt}.get(formula[:3], np.array)(new["y"])
    ends = ("mean", "mean_ci_upper", "mean_ci_lower", "obs_ci_upper", "obs_ci_lower")
    for x, end in zip(figures[:, 1:], ends, strict=True):
        at = pd.DataFrame(new)[1:].assign(x=x)
        assert oracle.get_prediction(at).summary_frame()[end].to_numpy() == pytest.approx(wanted[1:], 1e-9)


def test_no_solution_several_and_one_beyond_the_data_are_told_apart():
    hill = {"x": X, "y": 20 - (X - 4) ** 2}
    figures, notes = solved("y ~ x + I(x**2)", {"y": [21, 16, 4, -44, None]}, hill)
    assert figures[0] == pytest.approx([np.nan, np.nan, 8, 12, np.nan], nan_ok=True)
    assert notes[:3] == [
        "No solution: no value of x gives this.",
        "More than one solution: x gives this at 2 and 6.",
        "",
    ]
    assert "outside the fitted range" in notes[3] and "y is missing" in notes[4]


def test_a_slope_that_could_be_zero_leaves_the_interval_open():
    figures, notes = solved("z ~ x", {"z": [DATA["z"].mean()]})
    assert figures[:, 0].tolist() == pytest.approx([5.5, -np.inf, np.inf, -np.inf, np.inf])
    assert "No bound" in notes[0]


def test_a_jump_is_no_solution():
    data = {"x": X, "y": 1 / (X - 5.01)}
    assert np.isnan(solved("y ~ I(1/(x - 5.01)) - 1", {"y": [0.0]}, data)[0][0, 0])


def test_a_chance_is_solved_for():
    data = {"x": X, "y": np.where(X + rng.logistic(size=40) > 5, "yes", "no")}
    figures, _ = solved("y ~ x", {"y": [0.5, 0.9]}, data)
    a, b = smf.logit("y ~ x", pd.DataFrame({"x": X, "y": 1.0 * (data["y"] == "yes")})).fit(disp=0).params
    assert figures[0] == pytest.approx([-a / b, (np.log(9) - a) / b])
    with pytest.raises(Refusal, match="chances wanted"):
        solved("y ~ x", {"y": ["yes"]}, data)


@pytest.mark.parametrize(("formula", "message"), [("y ~ z", "not a feature"), ("y ~ C(x)", "has levels")])
def test_what_cannot_be_solved_for_is_refused(formula, message):
    with pytest.raises(Refusal, match=message):
        solved(formula, {"y": [5.0], "z": [0.0]})


@pytest.mark.parametrize(
    "formula", ["y ~ x", "y ~ z + x:z", "log(y) ~ log(x)*g", "sqrt(y) ~ x", "high ~ x + z"]
)
def test_the_closed_form_agrees_with_the_search(formula):
    data = DATA | {"high": X + 3 * np.random.default_rng(1).normal(size=40) > 5}
    predictor = Predictor(fit(data, formula, logistic=formula.startswith("high")))
    feature = describe_inputs(predictor.result, [predictor.result.table["x"]])["x"]
    cases = Table.from_mapping({name: DATA[name] for name in "zg"})
    wanted = np.linspace(-0.1, 1.1, 40) * (1 if predictor.result.event else 30)
    quick = solve_for(predictor, feature, cases, wanted)
    searched = solve_for(predictor, feature, cases, wanted, complete=predictor.shaped)
    assert quick.figures == pytest.approx(searched.figures, rel=1e-6, nan_ok=True)
