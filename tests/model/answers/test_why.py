from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from linreg_gui.model import Table, fit
from linreg_gui.model.answers.why import prediction_parts

rng = np.random.default_rng(3)
DATA = pd.DataFrame(
    {"a": rng.uniform(100, 110, 80), "g": rng.choice(list("pqr"), 80), "w": rng.uniform(1, 3, 80)}
)
DATA["b"] = DATA.a / 5 + rng.normal(size=80)
DATA["y"] = DATA.a * (1 + (DATA.g == "q") / 5) + DATA.b + rng.normal(size=80)
DATA["won"] = np.where(DATA.a + 3 * rng.logistic(size=80) > 105, "yes", "no")
CASE = {"a": 108.0, "b": 19.0, "g": "q"}


def parts_of(formula, **options):
    result, case = fit(dict(DATA), formula, **options), Table.from_mapping({k: [v] for k, v in CASE.items()})
    return prediction_parts(result, case), result.predict_values(case)[0]


@pytest.mark.parametrize("formula", ["y ~ a + b + g", "y ~ a*g + a:b + b + I(b**2)", "y ~ I(a/b) + g"])
def test_parts_are_shapley_values(formula):
    found, _ = parts_of(formula, weights="w")
    oracle = smf.wls(formula, DATA, weights=DATA.w).fit()

    def given(names):
        return np.average(oracle.predict(DATA.assign(**{name: CASE[name] for name in names})), weights=DATA.w)

    orders = list(permutations(CASE))
    for name, part in zip(found.features, found.parts[:, 0], strict=True):
        gains = [
            given(order[: order.index(name) + 1]) - given(order[: order.index(name)]) for order in orders
        ]
        assert part == pytest.approx(np.mean(gains))
    assert found.average == pytest.approx(np.average(DATA.y, weights=DATA.w))


@pytest.mark.parametrize(
    ("formula", "back"), [("y ~ a*b*g", float), ("log(y) ~ a + g", np.exp), ("won ~ a + b", float)]
)
def test_parts_add_up_to_the_prediction_in_its_own_units(formula, back):
    found, predicted = parts_of(formula)
    assert found.average + found.parts.sum() == pytest.approx(back(predicted))
