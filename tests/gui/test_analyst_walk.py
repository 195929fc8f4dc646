"""From a messy HR export to a report and next quarter's rerun, by the clicks of the analysts' tour."""

import csv

import docx
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtWidgets import QFileDialog, QToolTip

from tests.hr_export import TYPO_ID, write_hr_export

DRIVERS = ["Grade", "Years experience", "Department", "Region"]
ADJUSTED = "np.log(Salary) ~ Gender + Grade + Years + Department + Region"


def tidied_by_hand(path):
    header, *rows, _ = list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))[3:]
    staff = pd.DataFrame(rows, columns=header)
    return staff.assign(
        Salary=staff["Salary"].str.replace(r"[$,]", "", regex=True).astype(float),
        Department=staff["Department"].str.strip().str.title(),
        Grade=staff["Grade"].astype(int),
        Years=pd.to_numeric(staff["Years experience"]),
    ).dropna()


def gap(formula, staff):
    """Ticking Gender measures it from the commoner level, which is Male."""
    return f"{-100 * np.expm1(-smf.ols(formula, staff).fit().params['Gender[T.Male]']):.3g}% lower"


@pytest.fixture
def choose_file(monkeypatch):
    def choose(path):
        for dialog in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(path), ""))
        return path

    return choose


def test_the_whole_walk(user, choose_file, tmp_path):
    window, checks = user.window, user.window.results.checks
    staff = tidied_by_hand(choose_file(write_hr_export(tmp_path / "q1.csv")))
    staff = staff[staff["Employee ID"] != TYPO_ID]
    user.press_button("Open")
    assert (window.model_panel.formula.text(), user.state.result.n_used) == ("Salary ~ Grade", 1200)

    user.press_button("Suggest")
    ranked = user.analysis.table
    for _ in DRIVERS[1:]:
        user.click(ranked.viewport(), ranked.visualRect(ranked.model().index(0, 0)).center())
    assert sorted(user.state.document.spec.formula.features) == sorted(DRIVERS)

    # The best paid are far off a straight fit too, but must not go out with the slip.
    user.press_button("Look at this row")
    assert window.status.selection.summary.text().startswith(TYPO_ID)
    user.type(window.status.selection.reason, "Extra zero")
    assert not QToolTip.isVisible()
    user.press_button("Use ln(Salary)")
    assert checks.tally.text() == "No warnings"

    for name in [*DRIVERS, "Gender"]:
        user.tick(name)
    user.show("compare")
    user.press_button("Side by side")
    user.press_button("Pin this model")
    for name in DRIVERS:
        user.tick(name)
    raw, adjusted = gap("np.log(Salary) ~ Gender", staff), gap(ADJUSTED, staff)
    finding = f"Gender: Female is {raw} than Male in A, and {adjusted} in Current."
    assert user.analysis.shift.text() == finding

    page = user.show("predict")
    gender, grade, years, department, region = (editor.box for editor in page.canvas.editors)
    assert grade.value() == round(staff["Grade"].mean())
    user.type(grade, "4")
    user.type(years, "6")
    for box, level in ((gender, "Female"), (department, "Sales"), (region, "NA")):
        user.pick(box, level)
    hire = {"Gender": "Female", "Grade": 4, "Years": 6, "Department": "Sales", "Region": "NA"}
    assert (
        page.answer.value.text()
        == f"${np.exp(smf.ols(ADJUSTED, staff).fit().predict(pd.DataFrame([hire]))[0]):,.0f}"
    )

    report = choose_file(tmp_path / "pay.docx")
    user.state.set_focus("Gender")
    user.press_button("Report")
    user.press_button("Save…")
    user.qtbot.waitUntil(report.exists, timeout=60_000)
    written = docx.Document(report)
    text = "\n".join(paragraph.text for paragraph in written.paragraphs)
    page_one = text.partition("How far to trust it")[0]
    assert adjusted in page_one
    assert (
        "Department" not in page_one.partition("held fixed")[0] and text.count("levels of Department,") == 1
    )
    assert finding in text
    assert [cell.text for cell in written.tables[-1].rows[1].cells][:2] == ["Extra zero", "Row 421"]

    project = choose_file(tmp_path / "pay.linreg")
    user.press_button("Save")
    user.press_button("Generate")
    user.open(project)
    later = tidied_by_hand(choose_file(write_hr_export(tmp_path / "q2.csv", seed=2, staff=1240, typo=False)))
    window.commands.actions["new_data"].trigger()
    user.wait()
    assert "1,240 rows (was 1,200). Not carried over: 1 excluded row." in window.banner.text.text()
    assert gap(ADJUSTED, later) in window.results.words.text.text()


def test_a_long_model_stays_readable(user, tmp_path):
    user.open(write_hr_export(tmp_path / "q1.csv"))
    formula, effects = user.window.model_panel.formula, user.window.results.effects
    one_line = formula.height()
    user.type(formula, "Salary ~ Grade + `Years experience` + Department + Region + Gender")
    assert formula.height() > one_line
    assert formula.verticalScrollBar().maximum() == 0
    assert effects.isVisible() and len(effects.view.lines) == 5
    assert effects.view.verticalScrollBar().maximum() == 0
