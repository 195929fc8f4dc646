import json
import runpy

import numpy as np
import pytest

from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model.refusal import Refusal


def test_every_reference_export_gives_its_coefficients(reference, tmp_path):
    folder = reference / "imports"
    (tmp_path / "late_decimal.csv").write_bytes(runpy.run_path(str(folder / "late_decimal.py"))["content"]())
    for name, case in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        if "refuse" in case:
            continue
        table, _ = read_spreadsheet(folder / name if (folder / name).exists() else tmp_path / name)
        wanted = [case["target"], *case["features"]]
        columns = [table.columns[key] if isinstance(key, int) else table[key] for key in wanted]
        assert not any(column.doubt or column.is_category for column in columns), name
        data = np.column_stack([column.values for column in columns])
        data = data[np.isfinite(data).all(axis=1)]
        assert len(data) == case["n_used"], name
        solved = np.linalg.lstsq(np.column_stack([np.ones(len(data)), data[:, 1:]]), data[:, 0])[0]
        assert solved == pytest.approx(case["coefficients"], rel=1e-6), name
        for column, labels in case.get("labels", {}).items():
            assert sorted(map(str.lower, table[column].levels)) == sorted(map(str.lower, labels)), name


def test_reference_exports_without_one_reading_name_the_cause(reference):
    table, _ = read_spreadsheet(reference / "imports" / "mixed_decimal_marks.csv")
    assert "Mass mixes decimal commas and decimal points" in table["Mass"].doubt
    assert not table["Length"].doubt
    with pytest.raises(Refusal, match=r"more fields than the header.*decimal"):
        read_spreadsheet(reference / "imports" / "unquoted_decimal_commas.csv")


def test_nist_numbers_are_rounded_correctly(reference):
    for path in (reference / "nist").glob("*.csv"):
        table, source = read_spreadsheet(path)
        rows = [line.split(",") for line in path.read_text().split()[1:]]
        assert [c.values.tolist() for c in table.columns] == [
            list(map(float, c)) for c in zip(*rows, strict=True)
        ]
        assert not source.notes


def test_na_is_missing_beside_male_and_female(reference):
    table, _ = read_spreadsheet(reference / "datasets" / "penguins.csv")
    assert table["sex"].levels == ("female", "male")
    assert (table.n_rows, table["sex"].n_missing, table["body_mass_g"].n_missing) == (344, 11, 2)
