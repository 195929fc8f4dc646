from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.document import Document
from linreg_gui.files.second_file.reload import reread
from linreg_gui.files.second_file.replace_data import with_new_data
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import Condition
from linreg_gui.model.formulas.formula import Formula

ROWS = ["Ann,1,2,5", "Bo,2,5,1", "Cy,3,6,4", "Di,4,9,1", "Ed,5,9,5", "Ed,5,9,5"]


@pytest.fixture
def reloaded(tmp_path):
    """Ann is edited, Bo and one Ed are excluded, and a pinned model also leaves out Di."""
    (path := tmp_path / "a.csv").write_text("\n".join(["who,x,y,z", *ROWS]))
    old = Document.opened(*read_spreadsheet(path)).with_spec(conditions=(Condition("z", ">", ("0",)),))
    old = old.with_cells([(0, "y", 2.5)]).excluding(np.arange(6) % 3 == 1, "Late")
    old = replace(old, pinned=(old.spec, old.excluding(np.arange(6) == 3).spec))

    def reloaded(rows, header="who,x,y,z"):
        path.write_text("\n".join([header, *rows, ""]))
        return reread(old, old.source)

    return reloaded


def excluded(document, spec):
    return [document.table["who"].text(row) for row in np.flatnonzero(spec.excluded(document.table.n_rows))]


def test_pinned_models_keep_their_exclusions(reloaded):
    new, lost = reloaded(ROWS)
    assert (new.pinned[0], excluded(new, new.pinned[1]), lost) == (new.spec, ["Bo", "Di", "Ed"], "")


def test_work_follows_its_rows_through_a_sort(reloaded):
    new, lost = reloaded(["Flo,2,5,1", *ROWS[::-1]])
    assert (excluded(new, new.pinned[1]), new.table["y"].values[-1], lost) == (["Ed", "Di", "Bo"], 2.5, "")


def test_a_double_that_was_deleted_in_the_file_is_not_excluded_again(reloaded):
    new, lost = reloaded(ROWS[:-1])
    assert excluded(new, new.spec) == ["Bo"]
    assert lost.startswith("1 exclusion did not")


@pytest.mark.parametrize("third", ["1,9", "1,90"])
def test_rows_told_apart_only_by_an_edited_column_are_followed(tmp_path, third):
    (path := tmp_path / "doses.csv").write_text("dose,y\n1,3\n1,4\n1,90\n2,6\n2,70\n2,8\n")
    old = Document.opened(*read_spreadsheet(path)).with_cells([(2, "y", 9.0)]).excluding(np.arange(6) == 4)
    path.write_text(f"dose,y\n2,7.5\n1,3\n1,4\n{third}\n2,6\n2,70\n2,8\n")
    new, lost = reread(old, old.source)
    kept = new.table["y"].values[~new.spec.excluded(7)]
    assert (kept.tolist(), lost) == ([7.5, 3, 4, 9, 6, 8], "")


def test_names_that_changed_only_in_case_keep_the_model_and_the_edits(reloaded):
    before, (new, lost) = reloaded(ROWS)[0], reloaded(ROWS, "who,X,Y,Z")
    assert (new.spec.formula, new.spec.conditions) == (before.spec.formula, before.spec.conditions)
    assert (len(new.pinned), new.table["y"].values[0], lost) == (2, 2.5, "")


def test_a_lost_filter_is_told(reloaded):
    assert "no longer has z" in reloaded(ROWS, "who,x,y,other")[1]


def test_an_exclusion_does_not_land_on_another_row_of_a_turned_table(tmp_path):
    (tmp_path / "a.csv").write_text("Land,2020,2021,2022\na,1.5,2,7\nb,3,4,9.25\nc,8,1,4\nd,2,6,3\n")
    old = Document.opened(*read_spreadsheet(tmp_path / "a.csv")).excluding(np.arange(4) == 1)
    new, _ = reread(old, replace(old.source, options=replace(old.source.options, turn="periods")))
    assert (new.table.n_rows, new.spec.exclusions) == (12, ())


def test_months_across_the_top_are_modelled_over_time_down_to_the_year_in_progress(tmp_path):
    rows = [f"{2010 + i},{i % 3}.1,{i % 3}.4,{i % 3}.2,{i % 3}.9,{i % 3}.4" for i in range(9)]
    path = tmp_path / "months.csv"
    path.write_text("\n".join(["Year,Jan,Feb,Mar,Apr,All", *rows, "2019,0.5,****,****,****,****"]))
    old = Document.opened(*read_spreadsheet(path))
    new, lost = reread(old, replace(old.source, options=replace(old.source.options, turn="periods")))
    assert (new.table.n_rows, new.spec.columns, lost) == (40, ("Value", "Period"), "")
    path.write_text("\n".join(["Year,Jan,Feb,Mar,Apr,All", *rows]))
    later = with_new_data(new, path)
    assert (later.table.n_rows, later.spec.formula) == (36, new.spec.formula)


def test_a_model_that_loses_its_feature_starts_again_as_the_file_would_open(tmp_path):
    numbers = np.random.default_rng(0).normal(size=(30, 3)).cumsum(axis=1).round(2)
    body = "".join(f"\n{a},{b},{c}" for a, b, c in numbers)
    (path := tmp_path / "fares.csv").write_text("old,fare,w" + body)
    old = Document.opened(*read_spreadsheet(path)).with_spec(formula=Formula.of("w", ["old"]))
    path.write_text("new,fare,w" + body)
    assert reread(old, old.source)[0].spec.formula.target.name == "fare"
