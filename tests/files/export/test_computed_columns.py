"""Each function of a computed column, through the Excel formula and both scripts."""

import re
import shutil
import subprocess
from functools import cache

import numpy as np
import openpyxl
import pytest
from openpyxl.formula.translate import Translator

from linreg_gui.files.export.code import SCRIPTS
from linreg_gui.files.export.code.excel import excel_formula
from linreg_gui.files.export.csv_out import write_csv
from linreg_gui.files.export.rows import exported_rows
from linreg_gui.model import Column, Kind, Refusal, Table, fit
from linreg_gui.model.formulas import operators
from linreg_gui.model.shaping.functions import FUNCTIONS
from linreg_gui.model.shaping.recipes import RollUp, read_recipe
from linreg_gui.model.shaping.shaped_table import checked, shaped
from linreg_gui.source import FileSource, ImportOptions
from tests.files.export.test_excel import as_in_a_sheet, recalculated

N = 60
# Each makes x. Steps before the last are set apart by semicolons.
ON_ONE_ROW = [
    "x = a / (round(b) - 2)",
    "x = if(a > 5 and not b >= 2 or ok, a, -a) + (a <= 3) + (round(a) != 4) * (b < 3)",
    "x = min(a, b, 3) + max(a, ok) * max(b) + round(a, 1) + (ok = 1)",
    "x = standardise(a) * mean(b) + median(a) + share",
    "x = year(d) + day(d) + hour(d) + (month(d) = 12) + weekday(d) * quarter(d) + week(d)",
    'x = days("2020-01-01", day_start(d)) + (d > median(d))',
    "x = d - week_start(d) + (d - month_start(d))^2",
    "x = d - quarter_start(d)",
    "x = month(d)",
    "x = date(2020 + round(b), round(a)) - d",
    "x = bands(a, 3, 6)",
    "x = equal_bands(gappy, 3)",
    'x = if(a > 6, "high", if(a > 3, g, NA))',
    'x = (g = "u") + 2 * (g != "v") + missing(g)',
    'g = order(g, "w", "u"); x = g >= "u"',
    'g = merge(g, "z", "u", "v"); x = fill(g)',
    'x = fill(merge(g, "", "u"), "none")',
    "x = pool(g, 12)",
    'x = score(g, "w", "u", "v")',
    "flag = missing(gappy); gappy = fill(gappy); x = gappy + flag",
    "x = if(ok, gappy, 0)",
    'x = fill(round(gappy / 4), "unknown")',
    "c = rename(a); m = month(d); x = c * (m > 6)",
]
LOOKING_BACK = ["x = lag(a, 1, t)", "x = change(a, 1, t)", "x = moving_average(a, 2, t)"]


@cache
def source():
    rng = np.random.default_rng(5)
    table = Table.from_mapping(
        {
            "a": rng.uniform(1, 9, N),
            "b": rng.uniform(1, 5, N),
            "gappy": np.where(np.arange(N) % 6, rng.uniform(1, 9, N), np.nan),
            "g": [["u", "v", "u", "w", None, "v", "q"][i % 7] for i in range(N)],
            "ok": rng.random(N) < 0.5,
            "d": np.datetime64("2019-06-01T00:30") + rng.integers(20_000, size=N).astype("m8[h]"),
            "t": np.arange(N),
            "y": rng.normal(size=N),
        }
    )
    return table.with_columns([Column("share", Kind.NUMBER, rng.choice([7.0, 12.5], N), unit="%")])


@cache
def fitted(steps):
    return fit(checked(shaped(source(), [read_recipe(step) for step in steps.split(";")])), "y ~ x + b")


def test_every_function_is_here():
    used = set(re.findall(r"(\w+)\(", " ".join([*ON_ONE_ROW, *LOOKING_BACK])))
    assert FUNCTIONS.keys() - operators.FUNCTIONS.keys() <= used


def test_the_formula_works_them_out_from_the_sheets_own_cells(tmp_path):
    table, book = source(), openpyxl.Workbook()
    results = [*map(fitted, ON_ONE_ROW), fit(table, "y ~ spline(a, 12)")]
    formulas = [Translator(excel_formula(result).text, "Z2") for result in results]
    book.active.append(table.names)
    for row in range(N):
        cells = [as_in_a_sheet(column, row) for column in table.columns]
        cells[table.names.index("d")] = np.datetime64(table["d"].text(row)).item()
        book.active.append(cells + [formula.translate_formula(f"Z{row + 2}") for formula in formulas])
    columns = recalculated(book, tmp_path).iter_cols(
        min_col=len(table.columns) + 1, min_row=2, values_only=True
    )
    for steps, result, cells in zip([*ON_ONE_ROW, "spline"], results, columns, strict=True):
        got = [np.nan if str(cell).startswith("#") else cell for cell in cells]
        np.testing.assert_allclose(got, result.predict(result.table).fit, rtol=1e-7, err_msg=steps)


def test_the_formula_says_why_it_cannot_be_had_and_the_calculator_asks_instead():
    rolled = fit(shaped(source(), [RollUp(("g",))]), "y ~ a")
    for result, why, asked in (
        (fitted(LOOKING_BACK[0]), "x looks up other rows", "x"),
        (rolled, "rolled-up", "a"),
    ):
        with pytest.raises(Refusal, match=why):
            excel_formula(result)
        assert excel_formula(result, cell_of=lambda _: "B2").cells[asked] == "B2"


@pytest.mark.parametrize("steps", [*ON_ONE_ROW, *LOOKING_BACK])
def test_python_lists_the_steps_and_reproduces_the_fit(steps, tmp_path, monkeypatch):
    result = fitted(steps)
    write_csv(exported_rows(result), tmp_path / "rows.csv")
    monkeypatch.chdir(tmp_path)
    exec(SCRIPTS["Python"](result, "rows.csv"), names := {})
    assert list(names["fit"].params) == pytest.approx(result.coefficients.estimate[result.kept], rel=1e-6)
    assert names["steps"][-1] == steps.split(";")[-1].strip()


def test_a_turned_table_has_no_row_in_the_sheet():
    with pytest.raises(Refusal, match="turned rows"):
        excel_formula(
            fit(source(), "y ~ a"), source=FileSource("wide.csv", None, ImportOptions(turn="periods"))
        )


def test_plain_arithmetic_is_done_again_in_the_scripts():
    for script in SCRIPTS.values():
        assert "floor(" in script(fitted(ON_ONE_ROW[0]), "rows.csv")


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_reproduces_the_fits(tmp_path):
    results, lines = [*map(fitted, ON_ONE_ROW + LOOKING_BACK)], []
    for i, result in enumerate(results):
        write_csv(exported_rows(result), tmp_path / f"{i}.csv")
        lines += [
            SCRIPTS["R"](result, f"{i}.csv"),
            'cat("\\n@", sprintf("%.17g", na.omit(coef(fit))), "\\n")',
        ]
    (tmp_path / "all.R").write_text("\n".join(lines), encoding="ascii")
    ran = subprocess.run(["Rscript", "all.R"], cwd=tmp_path, capture_output=True, errors="replace")
    assert ran.returncode == 0, ran.stderr
    printed = [np.array(line.split()[1:], float) for line in ran.stdout.splitlines() if line.startswith("@")]
    for result, estimates in zip(results, printed, strict=True):
        assert estimates == pytest.approx(result.coefficients.estimate[result.kept], rel=1e-6)
