"""An absorbed category must give the numbers of the dense fit."""

import tracemalloc

import numpy as np
import pytest

from linreg_gui.model import ErrorKind, Errors, Refusal, Table, fit
from linreg_gui.model.checks.anova import marginal_anova, sequential_anova, variance_inflation
from linreg_gui.model.checks.residual_tests import breusch_pagan, reset
from linreg_gui.model.design import planning
from linreg_gui.present.tables.all_tables import TABLES

N, STORES = 900, 30
ERRORS = [
    Errors(),
    *(Errors(ErrorKind(f"HC{i}")) for i in range(4)),
    *(Errors(ErrorKind.CLUSTER, name) for name in ("store", "region", "day", "mixed")),
    Errors(ErrorKind.NEWEY_WEST, lag=4, time=("t",)),
    Errors(ErrorKind.NEWEY_WEST, lag=2, time=("t",), panel="store"),
]


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(5)
    store, line, x = rng.integers(0, STORES, N), rng.integers(0, 15, N), rng.normal(50, 2, N)
    y = np.sin(store) + 0.3 * x + line / 9 + rng.normal(size=N)
    return Table.from_mapping(
        {
            "y": y,
            "sold": np.where(y > np.median(y), "yes", "no"),
            "x": x,
            "store": [f"s{i:02}" for i in store],
            "line": [f"l{i:02}" for i in line],
            "size": np.sqrt(store + 1),
            "region": store // 3,
            "day": rng.integers(0, 70, N),
            "mixed": np.where(store < 5, store, rng.integers(5, 70, N)),
            "t": rng.permutation(N),
            "w": rng.integers(1, 4, N),
        }
    )


@pytest.fixture
def both(table, monkeypatch):
    def fits(formula, **options):
        dense = fit(table, formula, **options)
        with monkeypatch.context() as patch:
            patch.setattr(planning, "ABSORBED_LEVELS", 20)
            absorbed = fit(table, formula, **options)
        assert absorbed.coding.absorbed and not dense.coding.absorbed
        return absorbed, dense

    return fits


def assert_same(a, b):
    for key, values in vars(b).items():
        if isinstance(values, np.ndarray | float | int):
            assert getattr(a, key) == pytest.approx(values, rel=1e-6, abs=1e-9, nan_ok=True), key


@pytest.mark.parametrize("errors", ERRORS, ids=lambda errors: f"{errors.kind}{errors.columns}")
@pytest.mark.parametrize(("target", "weights"), [("y", None), ("y", "w"), ("sold", "w")])
def test_every_kind_of_error(both, table, errors, target, weights):
    ours, dense = both(f"{target} ~ x + store + line", errors=errors, weights=weights)
    assert (ours.rank, ours.df_resid) == (dense.rank, dense.df_resid)
    assert ours.coefficients.names == dense.coefficients.names
    assert ours.coefficients.labels == tuple(column.label for column in ours.coding.coefficients)
    assert ours.leverage == pytest.approx(dense.leverage)
    assert_same(ours.coefficients, dense.coefficients)
    assert_same(ours.summary, dense.summary)
    assert_same(ours.predict(table), dense.predict(table))
    sums = np.random.default_rng(0).normal(size=(3, ours.coding.width))
    assert_same(ours.contrasts(sums), dense.contrasts(sums))
    mix, own = np.random.default_rng(1).normal(size=(STORES, 3)), np.arange(STORES) * 5.0
    each = mix @ sums
    each[1:, ours.coding.absorbed.positions] += np.diag(own[1:])
    assert_same(ours.each_level(sums, own, mix), dense.contrasts(each))


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ store",
        "y ~ store - 1",
        "y ~ x + store - 1",
        "y ~ line + store + x - 1",
        "y ~ store + size + x",
        "y ~ x * store",
        "y ~ store + spline(x, 3) + I(t**3)",
        "sold ~ store",
        "sold ~ store + size + x",
    ],
)
def test_every_shape_of_model(both, table, formula):
    ours, dense = both(formula, references=(("store", "s07"),))
    assert_same(ours.coefficients, dense.coefficients)
    assert_same(ours.summary, dense.summary)
    moved = table.with_columns([table["size"].take(np.arange(N) // 2 * 2)])
    assert_same(ours.predict(moved), dense.predict(moved))
    for find in (sequential_anova, marginal_anova, variance_inflation, reset, breusch_pagan):
        if find(dense) is not None:
            assert_same(find(ours), find(dense))
    ours, dense = (TABLES["standardised"](each).data.get("coefficients", {}) for each in (ours, dense))
    assert ours.get("standardised", []) == pytest.approx(dense.get("standardised", []), nan_ok=True)


def test_twenty_thousand_levels_take_little_memory_and_a_column_that_they_determine_is_named():
    rng = np.random.default_rng(0)
    store, x = np.arange(60_000) % 20_000, rng.normal(size=60_000)
    effects = rng.normal(size=20_000)
    data = {
        "y": effects[store] + 2 * x + rng.normal(size=60_000) / 100,
        "x": x,
        "size": store % 7,
        "store": store,
    }
    tracemalloc.start()
    result = fit(data, "y ~ size + x + C(store)", errors=Errors(ErrorKind.HC3))
    found, peak = result.coefficients, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6 and result.df_resid == 60_000 - 20_001
    assert found.estimate[3:] == pytest.approx(effects[1:] - effects[0], abs=0.05)
    assert result.notices[0].message.startswith(
        "size is dropped because it adds nothing once each level of store"
    )
    with pytest.raises(Refusal, match="can have 2,000 coefficients, besides those of store"):
        fit(data, "y ~ x * C(store)")
