import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import OLSInfluence
from statsmodels.stats.weightstats import DescrStatsW

from linreg_gui.document import Document
from linreg_gui.model import fit
from linreg_gui.model.design import planning
from linreg_gui.model.formulas.spec import WeightKind
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.present.scenes.tables import offered_tables
from linreg_gui.present.tables.all_tables import TABLES

RANDOM = np.random.default_rng(2)
DATA = pd.DataFrame(
    {"x": RANDOM.normal(5, 2, 60), "g": np.resize(list("abcd"), 60), "w": RANDOM.integers(1, 4, 60)}
)
DATA["z"] = DATA.x + RANDOM.normal(size=60)
DATA["y"] = DATA.x - 2 * DATA.z + RANDOM.normal(size=60)


def data_of(key, formula="y ~ x + z + g", **options):
    return TABLES[key](fit({name: DATA[name].to_numpy() for name in DATA}, formula, **options)).data


def test_partial_and_part_correlations_are_those_of_residuals():
    x, y = (smf.wls(f"{name} ~ z + g", DATA, weights=DATA.w).fit().resid for name in "xy")
    expected = [
        DescrStatsW(np.c_[a, b], DATA.w).corrcoef[0, 1] for a, b in ((DATA.x, DATA.y), (x, y), (x, DATA.y))
    ]
    assert [
        values[1] for values in data_of("correlations", weights="w")["correlations"].values()
    ] == pytest.approx(expected)


def test_standardised_intervals_are_those_of_standardised_columns():
    scaled = DATA[["x", "z", "y"]].apply(lambda values: (values - values.mean()) / values.std())
    expected, found = (
        smf.ols("y ~ x + z", scaled).fit().conf_int(),
        data_of("standardised", "y ~ x + z")["coefficients"],
    )
    assert np.c_[found["standardised_low"], found["standardised_high"]][1:] == pytest.approx(
        expected.to_numpy()[1:]
    )


@pytest.mark.parametrize("absorbed_above", [300, 2])
def test_dfbetas(monkeypatch, absorbed_above):
    monkeypatch.setattr(planning, "ABSORBED_LEVELS", absorbed_above)
    oracle = smf.wls("y ~ x + z + g", DATA, weights=DATA.w).fit().model
    expected = OLSInfluence(sm.OLS(oracle.wendog, oracle.wexog).fit()).dfbetas
    found = data_of("dfbetas", weights="w")["dfbetas"]
    assert found["values"][:, :3] == pytest.approx(expected[np.array(found["rows"]) - 2][:, [0, 4, 5]])


def test_counts_are_described_as_so_many_rows():
    every = DATA.x.repeat(DATA.w)
    found = data_of("descriptives", weights="w", weight_kind=WeightKind.COUNT)["descriptives"]["x"]
    assert list(found.values()) == pytest.approx(
        [every.mean(), every.std(), every.min(), every.median(), every.max()]
    )


def test_the_true_coefficients_take_up_a_bend_that_the_model_has():
    document = Document.generated(Generator(curvature=300, noise=0))
    result = fit(document.table, "y ~ x + I(x**2)")
    table = offered_tables(document, result, None)["coefficients"](result)
    fitted, true = ([float(row[j].replace("−", "-")) for row in table.rows] for j in (1, 2))
    assert table.header[2] == "True" and true == pytest.approx(fitted, rel=1e-3)
