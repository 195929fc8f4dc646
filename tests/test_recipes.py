"""Recipes in a Document: the model, the exclusions and the edits follow them, on file and after a reload."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from linreg_gui.document import Document, Example
from linreg_gui.files.project import Project, read_project, write_project
from linreg_gui.files.second_file.reload import reread
from linreg_gui.files.second_file.replace_data import with_new_data
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import Condition, Refusal, Table, fit_spec
from linreg_gui.model.fitting.fit import read_formula
from linreg_gui.model.shaping.recipes import Computed, Rename, RollUp
from linreg_gui.present.report.methods import methods

HEAD = "week,store,region,sales,ads,secret\n"
ROWS = [
    f"{week},{store},{'NNS'[i]},{100 + 7 * week + 31 * i + week**2 % 5},{week * (i + 2) % 7 + 1},s{week}{i}\n"
    for week in range(1, 9)
    for i, store in enumerate("abc")
]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "shops.csv").write_text(HEAD + "".join(ROWS))
    return tmp_path / "shops.csv"


@pytest.fixture
def document(path):
    return modelled(Document.opened(*read_spreadsheet(path)), "sales ~ ads")


def modelled(document, formula):
    return document.with_spec(formula=read_formula(formula, document.table, document.spec))


def excluded(document):
    return np.flatnonzero(document.spec.excluded(document.table.n_rows)).tolist()


def excluding(document, *rows):
    return document.excluding(np.isin(np.arange(document.table.n_rows), rows))


def test_an_edit_runs_only_the_recipes_that_read_it(document):
    document = document.with_column("Ratio", "sales / ads").with_column("Next", "week + 1")
    edited = document.with_cells([(0, "sales", 30.0)])
    assert edited.table["Ratio"].values[0] == 10
    assert edited.table["Next"] is document.table["Next"]
    with pytest.raises(Refusal, match="worked out from other columns"):
        document.with_cells([(0, "Ratio", 1.0)])


def test_many_cells_are_set_at_once_and_set_back(document):
    cells = [(row, name, value) for row in range(24) for name, value in (("sales", -1.0), ("store", "A"))]
    edited = document.with_cells(cells)
    assert (len(edited.edits), edited.table["store"].levels) == (48, ("A", "a", "b", "c"))
    back = edited.with_cells((row, "store", document.table["store"].text(row)) for row in range(24))
    assert {edit.column for edit in back.edits} == {"sales"}


def test_a_step_that_an_edit_breaks_is_kept_and_stops_the_model(document):
    document = modelled(document.with_column("Before", "lag(ads, 1, week, store)"), "sales ~ Before")
    broken = document.with_cells([(0, "week", 2.0)])
    with pytest.raises(Refusal, match=r"makes Before no longer works\. week repeats"):
        fit_spec(broken.table, broken.spec)
    assert fit_spec(broken.with_cells([(0, "week", 1.0)]).table, broken.spec).n_used == 21


def test_the_model_and_later_steps_follow_a_new_name(document):
    document = modelled(document.with_column("Ratio", "sales/ads"), "log(Ratio) ~ ads*store")
    document = document.with_spec(weights="ads", conditions=(Condition("ads", ">", ("1",)),))
    renamed = document.with_recipe(Rename("Ad spend", "ads")).replacing_recipe(
        1, Computed("R", "sales/`Ad spend`")
    )
    assert renamed.spec.formula.text == "log(R) ~ `Ad spend` + store + `Ad spend`:store"
    assert fit_spec(renamed.table, renamed.spec).fitted == pytest.approx(
        fit_spec(document.table, document.spec).fitted
    )
    assert renamed.with_cells([(0, "Ad spend", 5.0)]).edits[0].column == "ads"
    assert renamed.without_recipe(0).recipes == (Computed("R", "sales/ads"),)


def test_a_filter_follows_a_renamed_level(document):
    document = document.with_spec(conditions=(Condition("region", "=", ("N",)),))
    assert document.with_column("region", 'merge(region, "North", "N")').spec.conditions[0].values == (
        "North",
    )


def test_names_that_are_taken_circular_or_still_needed(document):
    document = document.with_column("A", "ads * 2").with_column("B", "A + 1")
    for change, words in (
        (lambda: document.with_column("sales", "sales * 2"), "from itself"),
        (lambda: document.with_recipe(Rename("sales", "A")), "already a column"),
        (lambda: document.replacing_recipe(0, Computed("A", "B")), "no column called B"),
        (lambda: document.without_recipe(0), "used by a later step"),
        (lambda: document.with_column(" ", "1"), "Give the column a name"),
    ):
        with pytest.raises(Refusal, match=words):
            change()
    assert modelled(document, "sales ~ ads + B").without_recipe(1).spec.formula.text == "sales ~ ads"


def test_a_roll_up_sums_averages_counts_and_keeps_what_a_group_shares(document, path):
    table = document.with_recipe(RollUp(("store",), ("sales",))).table
    expected = pd.read_csv(path).groupby("store").agg({"sales": "sum", "ads": "mean", "week": "size"})
    assert table.names == ("store", "week", "region", "sales", "ads", "Count")
    assert (
        pytest.approx(expected.to_numpy()) == np.array([table[n].values for n in ("sales", "ads", "Count")]).T
    )


def test_what_was_left_out_stays_out_of_a_roll_up_and_comes_back(document):
    rule = Condition("region", "=", ("N",))
    document = excluding(document, 0).with_spec(conditions=(rule,))
    rolled = document.with_recipe(RollUp(("week",), ("sales",)))
    assert rolled.table["Count"].values[:2].tolist() == [1, 2]
    assert (rolled.spec.conditions, excluded(rolled)) == ((), [])
    with pytest.raises(Refusal, match="remove the roll-up"):
        rolled.with_cells([(0, "sales", 1.0)])
    assert excluded(excluding(rolled, 1).with_column("Twice", "2 * ads")) == [1]
    back = excluding(rolled, 1).without_recipe(0)
    assert (back.spec.conditions, excluded(back), back.table) == ((rule,), [0, 3, 4], document.table)


def test_a_group_that_was_excluded_whole_is_an_excluded_row(document):
    rolled = excluding(document, 3, 4, 5).with_recipe(RollUp(("week",)))
    assert (rolled.table.n_rows, excluded(rolled)) == (8, [1])
    assert rolled.replacing_recipe(0, RollUp(("store",))).table["Count"].values.tolist() == [7, 7, 7]


def shaped_fully(document):
    document = excluding(document.with_cells([(23, "ads", 50.0)]), 0).with_recipe(Rename("Sales", "sales"))
    document = document.with_recipe(RollUp(("week",), ("Sales", "ads"))).with_column(
        "Before", "lag(ads, 1, week)"
    )
    return excluding(modelled(document, "Sales ~ Before"), 2)


def test_a_reload_runs_them_again_and_finds_the_same_rows(document, path):
    old = shaped_fully(document)
    path.write_text(HEAD + "0,a,N,90,4,z\n3,d,S,5,5,zz\n" + "".join(ROWS[::-1]))
    new, trouble = reread(old, old.source)
    assert (trouble, excluded(new), new.spec.formula) == ("", [3], old.spec.formula)
    assert new.table["Count"].values.tolist() == [1, 2, 3, 4, 3, 3, 3, 3, 3]
    assert (new.table["Before"].values[1], new.table["ads"].values[-1]) == (4, old.table["ads"].values[-1])


def test_new_data_is_shaped_alike_or_refused(document, tmp_path):
    old, other = shaped_fully(document), tmp_path / "other.csv"
    other.write_text(HEAD.upper() + "".join(ROWS[:12]))
    assert fit_spec((new := with_new_data(old, other)).table, new.spec).n_used == 3
    other.write_text(HEAD.replace("week", "day") + "".join(ROWS))
    with pytest.raises(Refusal, match="no column called week"):
        with_new_data(old, other)


def test_a_project_keeps_the_steps_and_the_detail(document, tmp_path):
    old = shaped_fully(document)
    write_project(Project(old), tmp_path / "saved.linreg")
    new = read_project(tmp_path / "saved.linreg").document
    assert fit_spec(new.table, new.spec).fitted.tolist() == fit_spec(old.table, old.spec).fitted.tolist()
    assert excluded(new.without_recipe(2).without_recipe(1)) == [0, 6, 7, 8]


def test_what_is_shared_holds_only_what_the_model_needs(document):
    document = document.with_column("Key", 'secret = "s10"').with_column("Ratio", "sales / week")
    shared = modelled(document, "Ratio ~ ads").shareable()
    assert (shared.table.names, len(shared.recipes)) == (("week", "sales", "ads", "Ratio"), 1)


def test_an_excluded_group_is_found_again_though_its_label_was_pooled_since(document):
    old = excluding(document.with_recipe(RollUp(("store",))), 1).with_column("store", "pool(store, 5)")
    assert excluded(reread(old, old.source)[0]) == [1]


def test_a_yes_no_target_rolls_up_to_a_share(document):
    document = document.with_column("Big", "sales > 150").with_target("Big")
    rolled = document.with_recipe(RollUp(("week",)))
    assert (document.spec.logistic, fit_spec(rolled.table, rolled.spec).has_squares) == (True, True)


def test_the_reports_methods_tell_each_step_and_what_it_left_out(document):
    document = shaped_fully(document)
    text = repr(methods(document, fit_spec(document.table, document.spec)))
    for words in (
        "with 24 rows",
        "sales is renamed Sales",
        "Summed: Sales and ads",
        "Before = lag(ads, 1, week)",
    ):
        assert words in text
    assert "Rows excluded before the roll-up" in text


def test_a_roll_up_does_not_average_ids_or_codes():
    rows = np.arange(40.0)
    data = {"Row ID": rows + 1, "Postal Code": 100 + rows % 5, "shop": np.resize(list("ab"), 40), "y": rows}
    rolled = Document.opened(Table.from_mapping(data), Example("Test")).with_recipe(RollUp(("shop",), ("y",)))
    assert (rolled.table.names, rolled.recipes[0].label) == (("shop", "y", "Count"), "Total y for each shop")


def test_a_numbered_store_of_a_panel_is_ticked_as_a_category():
    noise = np.random.default_rng(0).normal(size=(2, 240))
    data = {"Store": np.arange(1.0, 13).repeat(20), "Year": np.tile(np.arange(2000.0, 2020), 12)}
    data |= {"Sales": noise[0], "Fuel price": noise[1]}
    formula = Document.opened(Table.from_mapping(data), Example("Test")).with_feature("Store").spec.formula
    assert formula.target.name == "Sales" and "C(Store)" in formula.text
    named = Document.opened(
        Table.from_mapping(data | {"Store": np.repeat(list("abcdefghijkl"), 20)}), Example("Test")
    )
    assert "C(" not in named.with_feature("Store").spec.formula.text


@pytest.mark.parametrize(("days", "left_out"), [(152, []), (160, [5])])
def test_the_total_of_a_month_that_has_only_begun_is_left_out(days, left_out):
    data = {"day": np.datetime64("2024-01-01") + np.arange(days), "y": np.arange(days) % 7.0}
    document = Document.opened(Table.from_mapping(data), Example("Test")).with_column(
        "Month", "month_start(day)"
    )
    rolled = document.with_recipe(RollUp(("Month",), ("y",))).with_whole_periods().with_whole_periods()
    assert [row for each in rolled.spec.exclusions for row in each.rows] == left_out
    assert ("2024-06-01 has only 8 of" in rolled.table.stages[-1].warning) == bool(left_out)
    assert not document.with_recipe(RollUp(("Month",))).with_whole_periods().spec.exclusions


def test_a_whole_month_of_few_rows_is_seldom_taken_for_a_part():
    def is_cut(seed):
        days = np.datetime64("2023-01-01") + np.random.default_rng(seed).integers(0, 365, 72)
        document = Document.opened(Table.from_mapping({"day": days, "y": np.arange(72) % 7.0}), Example(""))
        rolled = document.with_column("Month", "month_start(day)").with_recipe(RollUp(("Month",), ("y",)))
        return bool(rolled.with_whole_periods().spec.exclusions)

    assert sum(map(is_cut, range(400))) < 0.05 * 400


def test_a_pinned_model_stays_the_current_one_when_an_added_row_is_deleted(document):
    document = excluding(document.with_added_row(2), 3, 25)
    shorter = replace(document, pinned=(document.spec,)).without_added(np.arange(26) == 24)
    assert excluded(shorter) == [3, 24]
    assert shorter.pinned == (shorter.spec,)


def test_whole_months_of_a_year_that_has_only_begun_stay():
    days = np.repeat(np.datetime64("2020-01-01") + np.arange(4 * 365 + 200), 2)
    data = {"day": days, "Store": np.resize(["a", "b"], len(days)), "y": np.arange(len(days)) % 7.0}
    document = Document.opened(Table.from_mapping(data), Example("Test"))
    document = document.with_column("Year", "year(day)").with_column("Month", "month(day)")
    rolled = document.with_recipe(RollUp(("Store", "Year", "Month"), ("y",))).with_whole_periods()
    left_out = [row for each in rolled.spec.exclusions for row in each.rows]
    assert [rolled.table["Month"].text(row) for row in left_out] == ["Jul", "Jul"]
