"""The exported workbook, as openpyxl reads it and as LibreOffice calculates it."""

import datetime
import shutil
import subprocess

import numpy as np
import openpyxl
import pytest
import statsmodels.api as sm

from linreg_gui.cli import main
from linreg_gui.files.export import xlsx_cells

N = 40
LABELS = ("=1+1", "<r><t>x</t></r>", "http://example.org", "R&D")
AREA = 50 + np.arange(N) * 7 % 31 * 3.5
PRICE = (np.exp(11 + AREA / 100 + np.arange(N) % 4 / 10 + np.sin(np.arange(N)) / 9)).round()


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = ["Code,Card,Sold,Kind,Area,Rate,Price"] + [
        f"{700 + i:05},{4 * 10**17 + i},2024-03-{i % 28 + 1:02},{LABELS[i % 4]},{AREA[i]},{i % 9 + 0.5}%,"
        + (f"${PRICE[i]:.0f}" if i < N - 2 else "")
        for i in range(N)
    ]
    (tmp_path / "homes.csv").write_text("\n".join(lines))
    return lambda formula: main(["report", "homes.csv", "--formula", formula, "--rows", "homes.xlsx"])


@pytest.fixture
def oracle():
    x = np.column_stack([np.ones(N), AREA, np.eye(4)[np.arange(N) % 4][:, 1:]])
    return x, sm.OLS(np.log(PRICE[:-2]), x[:-2]).fit()


def first_row(sheet):
    return {name.value: cell for name, cell in zip(sheet[1], sheet[2], strict=True)}


def test_cells_keep_their_kinds_and_intervals_are_in_the_targets_units(export, oracle):
    assert export("log(Price) ~ Area + Kind") == 0
    book, (x, fit) = openpyxl.load_workbook("homes.xlsx"), oracle
    row = first_row(book["Rows"])
    assert (row["Code"].value, row["Card"].value) == ("00700", "400000000000000000")
    assert (row["Sold"].value, row["Rate"].value, row["Rate"].number_format) == (
        datetime.datetime(2024, 3, 1),
        0.005,
        "0.0%",
    )
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in book["Rows"]["E"][1:5]] == [
        (label, "s", None) for label in LABELS
    ]
    expected = np.exp(fit.get_prediction(x).summary_frame())
    assert row["One case 95% low"].value == pytest.approx(expected["obs_ci_lower"][0])
    assert "$" in row["One case 95% low"].number_format
    assert first_row(book["Predictions"])["Typical Price"].value == pytest.approx(expected["mean"][N - 2])
    area = [row for row in book["Results"].iter_rows(values_only=True) if row[0] == "Area"][-1]
    assert area[1:7] == pytest.approx(
        [fit.params[1], fit.bse[1], fit.tvalues[1], fit.pvalues[1], *fit.conf_int()[1]], rel=1e-9
    )


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_the_calculator_predicts_what_is_typed(export, oracle, tmp_path):
    export("log(Price) ~ Area + Kind")
    stored = openpyxl.load_workbook("homes.xlsx", data_only=True)["Calculator"]["B5"].value
    book = openpyxl.load_workbook("homes.xlsx")
    rows = {cell.value: cell.row for cell in book["Calculator"]["A"]}
    book["Calculator"].cell(rows["Area"], 3, AREA[3])
    book["Calculator"].cell(rows["Kind"], 3, LABELS[3])
    book.save("typed.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--convert-to", "xlsx", "--outdir", "out", "typed.xlsx"], check=True)
    sheet = openpyxl.load_workbook("out/typed.xlsx", data_only=True)["Calculator"]
    assert (sheet["B5"].value, sheet["C5"].value) == pytest.approx(
        (stored, np.exp(oracle[1].fittedvalues[3]))
    )


def test_more_rows_than_a_sheet_holds_are_refused_and_nothing_is_written(
    export, monkeypatch, tmp_path, capsys
):
    monkeypatch.setattr(xlsx_cells, "MOST_ROWS", N - 1)
    assert export("Price ~ Area") == 2
    assert "CSV instead" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["homes.csv"]


def test_a_seasonal_model_has_a_forecast_and_a_calculator_that_asks_for_the_date(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = (f"{2020 + i // 12}-{i % 12 + 1:02}-01,{10 * (i % 12)}" for i in range(36))
    (tmp_path / "a.csv").write_text("\n".join(["day,y", *lines]))
    model = ["--column", "Month = month(day)", "--formula", "y ~ day + Month", "--focus", "day"]
    assert main(["report", "a.csv", *model, "--rows", "a.xlsx"]) == 0
    book = openpyxl.load_workbook("a.xlsx", data_only=True)
    assert [cell.value for cell in book["Forecast"]["B"][1:4]] == pytest.approx([0, 10, 20], abs=1e-9)
    asked = {row[0]: row[1] for row in book["Calculator"].values}
    assert "Month" not in asked and asked["Predicted y"] == pytest.approx(10 * (asked["day"].month - 1))


def test_means_and_differences_of_a_log_are_stored_as_they_are_shown(export, oracle):
    arguments = ["--formula", "log(Price) ~ Area + Kind", "--focus", "Kind", "--rows", "homes.xlsx"]
    assert main(["report", "homes.csv", *arguments]) == 0
    (x, fit), rows = oracle, list(openpyxl.load_workbook("homes.xlsx")["Results"].iter_rows(values_only=True))
    found = fit.t_test([1, x[:-2, 1].mean(), 0, 0, 1])
    mean = next(row for row in rows if row[0] == "R&D" and row[1] == 9)
    assert mean[3:6] == pytest.approx(np.exp([*found.effect, *found.conf_int()[0]]))
    gap = next(row for row in rows if row[:2] == ("R&D", "=1+1"))
    assert gap[2:5] == pytest.approx(np.expm1([fit.params[4], *fit.conf_int()[4]]))
