import numpy as np
import pandas as pd
import pytest

from linreg_gui.model import Refusal, Table
from linreg_gui.model.shaping.new_cases import CaseRecipes
from linreg_gui.model.shaping.recipes import Computed
from linreg_gui.model.shaping.shaped_table import checked, shaped


def panel(frequency="ME"):
    rng = np.random.default_rng(2)
    index = pd.MultiIndex.from_product(
        [["a", "b", "c"], [1, 2], pd.date_range("2020-01-01", periods=30, freq=frequency)],
        names=["store", "line", "when"],
    )
    full = pd.Series(rng.normal(size=len(index)), index, name="x")
    there = (rng.random(len(index)) > 0.1) | (np.arange(len(index)) % 30 == 0)
    return full.where(there), full[there].sample(frac=1, random_state=1)


def table_of(rows):
    frame = rows.reset_index()
    return Table.from_mapping({name: frame[name].to_numpy() for name in frame})


def worked(table, *expressions):
    return checked(shaped(table, [Computed(f"new{i}", text) for i, text in enumerate(expressions)]))


@pytest.mark.parametrize("frequency", ["ME", "QS", "B", "W", "h"])
@pytest.mark.parametrize("k", [1, 3])
def test_they_go_by_time_within_groups(frequency, k):
    full, rows = panel(frequency)
    groups = full.groupby(level=["store", "line"])
    average = groups.transform(lambda x: x.rolling(k, min_periods=1).mean().where(np.arange(30) >= k - 1))
    table = worked(
        table_of(rows), *(f"{f}(x, {k}, when, store, line)" for f in ("lag", "change", "moving_average"))
    )
    for i, expected in enumerate((groups.shift(k), groups.diff(k), average)):
        assert table[f"new{i}"].values == pytest.approx(expected[rows.index].to_numpy(), nan_ok=True)


def test_repeated_periods_propose_the_group():
    table = table_of(panel()[1].xs(1, level="line"))
    with pytest.raises(Refusal, match=r"when repeats: .* Name the group: lag\(x, 1, when, store\)"):
        worked(table, "lag(x, 1, when)")
    with pytest.raises(Refusal, match=r"as in lag\(x, 1, when, store\)"):
        worked(table, "lag(x, 1)")
    with pytest.raises(Refusal, match="Roll the rows up first"):
        worked(Table.from_mapping({"x": [1.5, 2.5, 3.5], "t": [1, 1, 2]}), "lag(x, 1, t)")


HISTORY = Table.from_mapping({"t": [1, 2, 3, 1, 2, 3], "g": list("aaabbb"), "x": [1, 2, 3, 10, 20, 30]})


def test_new_cases_look_back_into_the_history_and_each_other():
    table = worked(HISTORY, "lag(x, 1, t, g)", "moving_average(x, 3, t, g)")
    recipes = CaseRecipes.for_file(table, ["new0"])
    assert (list(recipes.columns), list(recipes.optional)) == (["t", "g"], ["x"])
    cases = {"t": [4, 5, 4, 4], "g": list("aabz")}
    found = recipes.shaped(Table.from_mapping(cases))["new0"].values
    assert found == pytest.approx([3, np.nan, 30, np.nan], nan_ok=True)
    found = CaseRecipes.for_file(table, ["new0", "new1"]).shaped(
        Table.from_mapping(cases | {"x": [7, 8, 40, 1]})
    )
    assert found["new0"].values == pytest.approx([3, 7, 30, np.nan], nan_ok=True)
    assert found["new1"].values == pytest.approx([4, 6, 30, np.nan], nan_ok=True)


def test_rival_scenarios_are_nobodys_past():
    recipes = CaseRecipes.for_file(worked(HISTORY, "change(x, 1, t, g)"), ["new0"])
    found = recipes.shaped(Table.from_mapping({"t": [4, 4, 5], "g": list("aaa"), "x": [5, 6, 9]}))
    assert found["new0"].values == pytest.approx([2, 3, np.nan], nan_ok=True)


def test_a_typed_case_gives_its_lag_outright():
    table = worked(HISTORY, "lag(x, 1, t, g)", "standardise(x)")
    recipes = CaseRecipes.for_typing(table, ["new0", "new1"])
    assert list(recipes.columns) == ["new0", "x"]
    found = recipes.shaped(Table.from_mapping({"new0": [5], "x": [10]}))
    assert (found["new0"].values[0], found["new1"].values[0]) == (5, table["new1"].values[3])


def test_a_small_series_keeps_its_digits_beside_a_large_one():
    table = Table.from_mapping(
        {"t": [1, 2, 3] * 2, "g": list("aaabbb"), "x": [1e15] * 3 + [0.001, 0.002, 0.004]}
    )
    assert worked(table, "moving_average(x, 2, t, g)")["new0"].values[4:] == pytest.approx(
        [0.0015, 0.003], rel=1e-12
    )


def test_another_date_is_not_proposed_as_the_group():
    day, wait = np.divmod(np.arange(60), 6)
    start = np.datetime64("2024-01-01")
    with pytest.raises(Refusal, match="Roll the rows up first"):
        worked(
            Table.from_mapping({"when": start + day, "sent": start + day + wait, "x": day}), "lag(x, 1, when)"
        )
