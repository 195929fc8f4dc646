"""Every output of a drawn model agrees with the oracle. LINREG_COMBINATIONS=500 draws more of them."""

import json
import os
import re
import shutil
import subprocess

import numpy as np
import openpyxl
import pytest
from openpyxl.formula.translate import Translator
from PySide6.QtWidgets import QLabel

from linreg_gui.cli import main
from linreg_gui.files.project import read_project
from linreg_gui.model import fit_spec
from linreg_gui.model.design import planning
from linreg_gui.present.report.blocks import Picture
from linreg_gui.present.report.content import ReportDraft
from linreg_gui.present.report.web import report_html
from linreg_gui.present.scenes.tables import offered_tables
from linreg_gui.view_settings import ViewSettings
from tests.combinations.cases import SHOPS, as_csv, draw
from tests.gui.conftest import private_settings, user, window  # noqa: F401

SEEDS = range(int(os.environ.get("LINREG_COMBINATIONS", 14)))


@pytest.fixture
def linreg(tmp_path, capsys, monkeypatch):
    """Runs a command on a case's file with its flags, and gives what was printed, or None if it refused."""
    monkeypatch.chdir(tmp_path)
    usual = planning.ABSORBED_LEVELS

    def run(case, command, *more, may_refuse=False):
        monkeypatch.setattr(planning, "ABSORBED_LEVELS", SHOPS - 1 if case.is_absorbed else usual)
        (tmp_path / "data.csv").write_text(case.csv, encoding="utf-8")
        status = main([command, "data.csv", *more, *case.flags])
        printed = capsys.readouterr()
        assert status == 0 or may_refuse, (case.flags, printed.err)
        return None if status else printed.out

    return run


def numbers_in(text):
    return np.array([float(found.replace(",", "")) for found in re.findall(r"\d[\d,]*\.?\d*", text)])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_json(linreg, seed):
    case = draw(seed)
    found = json.loads(linreg(case, "fit", "--full", "--json", "--focus", "g"))
    at = found["coefficients"]["names"].index("b")
    assert found["family"] == ("logistic" if case.is_logistic else "linear")
    assert (found["n_used"], found["rank"]) == (case.fitted.sum(), case.x.shape[1])
    assert [found["coefficients"][key][at] for key in ("estimate", "se")] == pytest.approx(
        case.slope, rel=1e-6
    )
    counts = case.frame.g[case.fitted].value_counts()
    assert set(found["means"]["levels"]) == set(counts.index)
    if not case.is_logistic:
        assert found["fit"]["r2"] == pytest.approx(case.oracle.rsquared)
        assert sum(found["importance"]["share"]) == pytest.approx(case.oracle.rsquared)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_predictions(linreg, seed):
    case = draw(seed)
    found = json.loads(linreg(case, "predict", "data.csv", "--json"))
    assert np.array(found["value"], float) == pytest.approx(case.predictions(), rel=1e-6, nan_ok=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_adjusted_mean_is_the_mean_of_the_predictions(linreg, tmp_path, seed):
    case = draw(seed)
    found = json.loads(linreg(case, "fit", "--json", "--focus", "g", "--by", "ok"))
    (tmp_path / "one.csv").write_text(re.sub("R&D|<b>North</b>|=East", "Süd", case.csv), encoding="utf-8")
    values = np.array(json.loads(linreg(case, "predict", "one.csv", "--json"))["value"], float)[case.fitted]
    values = {"log(y)": np.log, "sqrt(y)": np.sqrt}.get(case.target, np.asarray)(values)
    expected = np.average(values, weights=case.frame.w[case.fitted] if "--weights" in case.flags else None)
    assert found["means"]["adjusted"][found["means"]["levels"].index("Süd")] == pytest.approx(expected)
    assert {*found["groups"], *found["unfitted_groups"]} == {"TRUE", "FALSE"}


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_every_picture_and_table(linreg, user, tmp_path, seed):  # noqa: F811
    linreg(draw(seed), "report", "--project", "a.linreg")
    user.open(tmp_path / "a.linreg")
    state, page = user.state, user.window.views.page("fit")
    tables = [
        {"picture": "tables", "table": key} for key in offered_tables(state.document, state.result, None)
    ]
    for view in ({"picture": "overview"}, {"picture": None, "focus": "g"}, {"by": "season"}, *tables):
        state.set_view(**view)
        user.wait()
        table = page.table.table if page.table else None
        assert page.canvas.plots or table.rows, (view, page.caption.text())
        shown = " ".join([page.caption.text(), *(" ".join(row) for row in (table.rows if table else ()))])
        assert not re.search(r"\b(nan|inf|None)\b", shown), shown


@pytest.mark.parametrize("seed", SEEDS)
def test_why_and_solving_agree_with_the_predictions(linreg, tmp_path, seed):
    case = draw(seed)
    expected = case.predictions()
    why = json.loads(linreg(case, "predict", "data.csv", "--why", "--json"))["why"]
    assert why["average"] + np.array(why["parts"], float).sum(axis=0) == pytest.approx(expected, nan_ok=True)
    wanted = case.frame.assign(b=0.0, **{case.target if case.is_logistic else "y": expected})
    (tmp_path / "new.csv").write_text(as_csv(wanted, seed % 3 == 0), encoding="utf-8")
    solved = np.array(
        json.loads(linreg(case, "predict", "new.csv", "--solve-for", "b", "--json"))["value"], float
    )
    assert solved == pytest.approx(case.frame.b.to_numpy() + 0 * expected, abs=1e-4, nan_ok=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_forecast_and_every_part_of_the_report(linreg, tmp_path, seed):
    case = draw(seed)
    found = json.loads(linreg(case, "predict", "--ahead", "2", "--json"))
    low, value, high = (np.array(found[key], float) for key in ("ci_low", "value", "ci_high"))
    assert (
        len(value) == 2 * SHOPS
        and np.isfinite(value).mean() > 0.5
        and not ((low > value) | (value > high)).any()
    )
    linreg(case, "report", "--project", "a.linreg")
    document = read_project(tmp_path / "a.linreg").document
    view = ViewSettings(focus=(None, "b", "g")[seed % 3], by=(None, "ok")[seed % 2])
    draft = ReportDraft(document, fit_spec(document.table, document.spec), view)
    report = draft.report(view.changed(report_parts={part.key: True for part in draft.parts}))
    text = report_html(report, dict.fromkeys(report.plots, Picture(b"", "")), browser=False)
    assert "Methods" in text and not re.search(r"\b(nan|inf|None(?! of))\b", text)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_python_script(linreg, tmp_path, seed):
    case = draw(seed)
    linreg(case, "report", "--rows", "rows.csv", "--script", "model.py")
    exec((tmp_path / "model.py").read_text(encoding="utf-8"), names := {})
    table = names["table"].to_numpy() if "table" in names else np.c_[names["fit"].params, names["fit"].bse]
    assert any(list(row[:2]) == pytest.approx(case.slope, rel=1e-5) for row in table)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_the_r_scripts(linreg, tmp_path):
    lines = []
    for seed in SEEDS:
        linreg(draw(seed), "report", "--rows", f"rows{seed}.csv", "--script", f"model{seed}.R")
        lines += [
            (tmp_path / f"model{seed}.R").read_text(),
            'cat("\\n@", sprintf("%.17g", coef(fit)["b"]), "\\n")',
        ]
    (tmp_path / "all.R").write_text("\n".join(lines))
    ran = subprocess.run(["Rscript", "all.R"], capture_output=True, errors="replace")
    assert ran.returncode == 0, ran.stderr
    slopes = [float(line[1:]) for line in ran.stdout.splitlines() if line.startswith("@")]
    assert slopes == pytest.approx([draw(seed).slope[0] for seed in SEEDS], rel=1e-5)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_the_excel_formulas(linreg, tmp_path):
    book, rows = openpyxl.Workbook(), 25
    for seed in SEEDS:
        case = draw(seed)
        # One row's cells cannot give a value from another row.
        looks_back = any(re.search(r"lag\(|change\(", flag) for flag in case.flags)
        if formula := linreg(case, "predict", "--excel-formula", may_refuse=looks_back):
            sheet, cells = (
                book.create_sheet(str(seed)),
                case.frame.assign(share=case.frame.share / 100)[:rows],
            )
            for i, row in enumerate(cells.astype(object).where(cells.notna(), None).to_numpy().tolist(), 2):
                for j, value in enumerate(row, 1):
                    cell = sheet.cell(i, j, value)
                    cell.data_type = "s" if isinstance(value, str) else cell.data_type
                sheet[f"Z{i}"] = Translator(formula.strip(), "Z2").translate_formula(f"Z{i}")
    book.save("model.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--convert-to", "xlsx", "--outdir", "out", "model.xlsx"], check=True)
    for sheet in openpyxl.load_workbook("out/model.xlsx", data_only=True).worksheets[1:]:
        found = [np.nan if isinstance(cell.value, str) else cell.value for cell in sheet["Z"][1:]]
        expected = draw(int(sheet.title)).predictions()[:rows]
        assert found == pytest.approx(expected, rel=1e-6, nan_ok=True), sheet.title


@pytest.mark.parametrize("seed", SEEDS)
def test_the_saved_project_in_the_window(linreg, user, tmp_path, seed):  # noqa: F811
    case = draw(seed)
    linreg(case, "report", "--project", "a.linreg")
    (tmp_path / "data.csv").unlink()
    user.open(tmp_path / "a.linreg")
    coefficients, slope = user.state.result.coefficients, case.slope[0]
    at = coefficients.names.index("b")
    assert (coefficients.estimate[at], coefficients.se[at]) == pytest.approx(case.slope, rel=1e-6)
    assert np.isclose(numbers_in(user.equation), slope, rtol=0.01).any(), user.equation

    user.state.set_view(focus="b")
    # The Fit tab comes last, since the Data tab hides the effects.
    for tab in list(user.window.views.titles)[::-1]:
        user.show(tab)
        shown = " ".join(label.text() for label in user.window.findChildren(QLabel) if label.isVisible())
        assert not re.search(r"\b(nan|inf|None)\b", shown), shown
    if case.target != "sqrt(y)":
        weights = case.frame.w[case.fitted] if "--weights" in case.flags else None
        step = np.eye(case.x.shape[1])[1]
        low, high = (case.oracle.predict(case.x[case.fitted] + side * step) for side in (-0.5, 0.5))
        effect = {"y": slope, "log(y)": 100 * np.expm1(slope)}.get(case.target)
        effect = effect or 100 * np.average(high - low, weights=weights)
        assert np.isclose(numbers_in(shown), effect, rtol=0.06).any(), (effect, shown)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_every_remedy_runs_by_its_flags(linreg, capsys, seed):
    checks = json.loads(linreg(draw(seed), "fit", "--full", "--json"))["checks"]
    assert len({check["topic"] for check in checks}) == 12
    for flags in {tuple(way["flags"]) for check in checks for way in check["remedies"] if way["flags"]}:
        assert main(["fit", "data.csv", *flags, "--json"]) == 0, (flags, capsys.readouterr().err)
