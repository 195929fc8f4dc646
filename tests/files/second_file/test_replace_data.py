import numpy as np
import pytest

from linreg_gui.document import Document
from linreg_gui.files.second_file.replace_data import with_new_data
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import Condition, Refusal, fit_spec
from linreg_gui.model.fitting.fit import read_formula
from linreg_gui.present.results.changes import data_changes, model_changes
from linreg_gui.source import ImportOptions


def sheet(path, header, lines):
    path.write_text("\n".join([header, *lines]), encoding="utf-8")
    return path


@pytest.fixture
def first(tmp_path):
    lines = [f"{i},{'North' if i % 2 else 'South'},{1 + i % 3},{2 * i + 5 * (i % 2)}" for i in range(1, 21)]
    path = sheet(tmp_path / "q1.csv", "Spend,Region,Store,Sales", lines)
    document = Document.opened(
        *read_spreadsheet(path, ImportOptions(columns=(("Store", "kind", "category"),)))
    )
    formula = read_formula("Sales ~ Spend + Region + Store", document.table, document.spec)
    document = document.with_spec(formula=formula, references=(("Region", "South"),))
    return document.with_cells([(0, "Sales", 8.0)]).excluding(np.arange(20) < 2, "typos")


def test_columns_match_by_name_and_nothing_by_position(first, tmp_path):
    lines = [f"{3 * i + 4 * (i % 2)};x;{1 + i % 3};{'NORTH' if i % 2 else 'south'};{i}" for i in range(1, 16)]
    new = with_new_data(first, sheet(tmp_path / "q2.csv", "sales;Note;Store;REGION;Spend", lines))
    result = fit_spec(new.table, new.spec)
    assert (new.spec.formula, new.spec.exclusions, new.edits) == (first.spec.formula, (), ())
    assert result.coefficients.labels[2:] == ("Region: North", "Store: 2", "Store: 3")
    assert result.coefficients.estimate == pytest.approx([0, 3, 4, 0, 0], abs=1e-9)
    assert model_changes(first, new) == []
    said = " ".join(data_changes(first, new))
    for words in ("15 rows (was 20)", "2 excluded rows and 1 cell edit", "New columns: Note", "Spend 2 → 3"):
        assert words in said


def test_what_the_model_loses_is_said(first, tmp_path):
    first = first.with_spec(conditions=(Condition("Store", "!=", ("3",)),))
    lines = [f"${i},{'North' if i % 2 else 'West'},{i * i}" for i in range(1, 16)]
    new = with_new_data(first, sheet(tmp_path / "q2.csv", "Spend,Region,Sales", lines))
    assert model_changes(first, new) == [
        f"The file has no Store: dropped from the {x}." for x in ("model", "filter")
    ]
    assert "Region is now compared with North, not South." in data_changes(first, new)


def test_a_file_without_the_target_is_refused(first, tmp_path):
    with pytest.raises(Refusal, match="no column called Sales"):
        with_new_data(first, sheet(tmp_path / "q2.csv", "Spend,Profit", ["1,2", "2,5", "3,5"]))


@pytest.mark.parametrize(
    ("amounts", "then", "expected"),
    [
        (("89.00", "25.50 CR", "4.80"), ("7.00 CR", "3.00 CR"), [-7, -3]),
        (("89.00 DR", "25.50 CR", "4.80 DR"), ("7.00 CR", "3.00 CR"), [7, 3]),
        (("89.00 DR", "25.50 CR", "4.80 DR"), ("7.00 CR", "0.00"), [7, 0]),
    ],
)
def test_credits_keep_the_sign_that_they_had_in_the_first_file(tmp_path, amounts, then, expected):
    old, new = (
        sheet(tmp_path / name, "Amount,y", [f"{cell},{i * i}" for i, cell in enumerate(cells)])
        for name, cells in (("a.csv", amounts), ("b.csv", then))
    )
    document = Document.opened(*read_spreadsheet(old))
    document = document.with_spec(formula=read_formula("y ~ Amount", document.table, document.spec))
    assert with_new_data(document, new).table["Amount"].values.tolist() == expected
