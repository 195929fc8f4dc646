import datetime
import shutil
import subprocess

import numpy as np
import openpyxl
import pytest
from openpyxl.formula.translate import Translator

from linreg_gui.files.export.code.excel import excel_formula
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import Column, Kind, Refusal, Table, fit
from linreg_gui.model.predicting.predictor import Predictor
from linreg_gui.source import ImportOptions
from tests.every_operator import EVERY_OPERATOR

N, FITTED = 40, 37
FORMULAS = [
    "y ~ a + b",
    "y ~ a*g + b - 1",
    "log(y) ~ log(a)*g + b + I(b**2) + C(cyl)",
    "sqrt(y) ~ sqrt(a) + I(-b**2) + I(a/(b - 20)) + exp(b/9) + log10(a)",
    "I(1/y) ~ gene + code + ok:a",
    "log10(y + 1) ~ years(day) + ok + share",
    "y ~ C(ok) + C(month) + C(share)",
    "log2(y) ~ I(1/log2(a + 1))",
    "y ~ stamp",
    "y ~ g*h + a + I(2*a)",
    "y ~ 1",
    "h ~ a + ok",
    "day ~ a",
    "years(day) ~ a",
    "log(share) ~ a",
    *EVERY_OPERATOR,
]


def make_table():
    rng = np.random.default_rng(4)

    def labels(*levels):
        return np.array(levels, dtype=object)[rng.integers(len(levels), size=N)]

    g, h = labels('say "hi"', "=1+1", "two\nlines*", "long " * 60 + "end"), labels("x", "y")
    h[g == "=1+1"] = "x"
    data = {
        "a": rng.uniform(1, 9, N),
        "b": rng.normal(size=N),
        "g": g,
        "h": h,
        "gene": labels("AA", "Aa", "aa"),
        "code": labels("007", "12", "x"),
        "cyl": rng.choice([-4, 6.5, 8], N),
        "ok": rng.random(N) < 0.5,
        "day": np.datetime64("2015-01-01") + rng.integers(3000, size=N).astype("m8[D]"),
        "month": np.datetime64("2024-01-01") + 31 * rng.integers(3, size=N).astype("m8[D]"),
        "stamp": 1e12 + rng.permutation(N),
        "y": np.where(np.arange(N) < FITTED, rng.uniform(10, 20, N), np.nan),
    }
    # The last rows have a blank, an unseen level, and a combination that no fitted row has.
    data["a"][-3], g[-2], g[-1], h[-1] = np.nan, "new", "=1+1", "y"
    share = Column("share", Kind.NUMBER, rng.choice([7.0, 12.5, 57.0], N), unit="%")
    return Table.from_mapping(data).with_columns([share])


def as_in_a_sheet(column, row):
    value = column.values[row]
    if column.missing[row]:
        return None
    if column.is_category:
        return int(column.text(row)) if column.text(row).isdigit() else column.text(row)
    if column.kind is Kind.DATE:
        return datetime.date(1970, 1, 1) + datetime.timedelta(days=value)
    return bool(value) if column.kind is Kind.BOOLEAN else value / (100 if column.unit else 1)


def recalculated(book, folder):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice (soffice) is not installed")
    book.save(folder / "model.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out", "model.xlsx"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=120)
    return openpyxl.load_workbook(folder / "out" / "model.xlsx", data_only=True).active


def test_libreoffice_gives_the_apps_predictions(tmp_path):
    table, book = make_table(), openpyxl.Workbook()
    results = [fit(table, formula) for formula in FORMULAS]
    formulas = [Translator(excel_formula(result).text, "Z2") for result in results]
    book.active.append(table.names)
    for row in range(N):
        filled_down = [formula.translate_formula(f"Z{row + 2}") for formula in formulas]
        book.active.append([as_in_a_sheet(column, row) for column in table.columns] + filled_down)
        book.active.cell(row + 2, table.names.index("g") + 1).data_type = "s"
    sheet = recalculated(book, tmp_path)
    columns = sheet.iter_cols(min_col=len(table.columns) + 1, min_row=2, values_only=True)
    for formula, result, cells in zip(FORMULAS, results, columns, strict=True):
        got = [np.nan if str(cell).startswith("#") else cell for cell in cells]
        expected, (target,) = Predictor(result).predict(table).fit, result.spec.formula.target.columns
        epoch = openpyxl.utils.datetime.to_excel(datetime.date(1970, 1, 1))
        expected = {"day": expected + epoch, "share": expected / 100}.get(target, expected)
        np.testing.assert_allclose(got, expected, rtol=1e-11, err_msg=formula)


def test_dates_counted_from_1904_or_written_as_numbers(tmp_path):
    book = openpyxl.Workbook()
    book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    book.active.append(["day", "code", "y"])
    for day in (5, 9, 20):
        book.active.append([datetime.date(2024, 3, day), 20240300 + day, 2 * day])
    book.save(tmp_path / "mac.xlsx")
    options = ImportOptions(columns=(("code", "kind", "date"),))
    table, source = read_spreadsheet(tmp_path / "mac.xlsx", options)
    book.active.append([excel_formula(fit(table, f), source=source).text for f in ("y ~ day", "y ~ code")])
    assert [cell.value for cell in recalculated(book, tmp_path)[5][:2]] == pytest.approx([10, 10])


def test_a_plain_model_reads_plainly_in_either_locale():
    result = fit({"y": [1.5, 4, 6.5], "x": [0, 1, 2]}, "y ~ x")
    intercept, slope = result.coefficients.estimate.tolist()
    assert excel_formula(result).text == f'={intercept}+{slope}*B2+0/((B2<>""))'
    assert excel_formula(result, ",").text == excel_formula(result).text.replace(".", ",")
    assert excel_formula(result).cells == {"x": "B2"}


def test_a_formula_too_long_for_excel_is_refused():
    data = {"g": [f"level {i % 300}" for i in range(900)], "y": np.sin(np.arange(900))}
    with pytest.raises(Refusal, match="Excel allows 8,192"):
        excel_formula(fit(data, "y ~ g"))


def test_cells_are_those_of_the_sheet_as_it_was_saved(tmp_path):
    (tmp_path / "sheet.csv").write_text(",Homes,\n,,\n,y,x\n,1,2\n,3,5\n,4,9\n")
    table, source = read_spreadsheet(tmp_path / "sheet.csv")
    assert excel_formula(fit(table, "y ~ x"), source=source).cells == {"x": "C4"}
