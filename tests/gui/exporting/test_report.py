import shutil
import subprocess

import docx
import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from linreg_gui.cli import main
from linreg_gui.files.project import Project, write_project
from linreg_gui.gui.exporting.painting import png_bytes
from linreg_gui.gui.exporting.report_dialog import ReportDialog
from linreg_gui.gui.exporting.report_pdf import report_pdf
from linreg_gui.present.report.blocks import Heading, Paragraph, Picture, Plot, Report
from linreg_gui.present.report.word import _widths
from linreg_gui.present.tables.text_table import TextTable
from linreg_gui.view_settings import DEFAULT_VIEW

rng = np.random.default_rng(0)
X = rng.normal(size=(4, 90))
PAY = {f"x{i}": X[i] for i in range(3)} | {
    "sex": np.resize(["F", "M"], 90),
    "rank": np.resize(list("abc"), 90),
}
PAY["pay"] = 100 + 9 * X[1] + X[2] + 2 * (PAY["sex"] == "M") + 5 * (PAY["rank"] == "c") + X[3] / 100


def words(path):
    return [text for text in (p.text for p in docx.Document(path).paragraphs) if text]


@pytest.fixture
def report(user, monkeypatch, tmp_path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "r.docx"), ""))

    def report(**view):
        user.state.set_view(**view)
        user.window.commands.actions["report"].trigger()
        user.press_button("Save…")
        user.wait()
        return words(tmp_path / "r.docx")

    return report


def test_with_no_focus_it_leads_with_what_matters_most(user, report):
    user.load(PAY, "pay ~ .")
    title, _, lead, *rest = report()
    assert (title, lead[:15]) == ("What matters most for pay", "x1 matters most")
    assert rest[1].startswith("Across the 3 levels of rank, pay runs from")
    assert rest[1].endswith(", like for like.") and "How the levels of rank compare" in rest
    text = "\n".join(rest)
    assert text.count("held fixed") == text.count("Across the") == 1 and "predicted pay =" not in text


def test_nothing_matters_most_where_next_to_nothing_is_explained(user, report):
    user.load(PAY, "x0 ~ x1 + sex")
    assert report()[2].startswith("No feature stands out: none explains more than")


def test_checks_that_had_too_few_rows_are_not_passed_over_in_silence(user, report):
    x = np.arange(12)
    user.load({"x": x * 5 % 12, "y": x * 5 % 12 + np.sin(x)}, "y ~ x")
    assert any("needs attention" in text and "could not be judged" in text for text in report())


def test_a_feature_that_only_goes_with_the_first_is_not_named_beside_it(user, report):
    user.load({"size": X[1], "label": X[1] + X[0], "price": 5 * X[1] + X[3]}, "price ~ size + label")
    lead = report()[2]
    assert lead.startswith("size matters most") and "label" not in lead


def test_neither_of_two_equals_matters_most(user, report):
    a, b, rest = np.arange(80) % 2, np.arange(80) // 2 % 2, np.arange(80) // 4 % 2
    user.load({"a": a, "b": b, "y": a + b + rest}, "y ~ a + b")
    assert report()[2] == "No feature stands out: none explains more than 33% of the variation."


def test_a_long_name_in_a_full_table_is_not_broken_within_a_word():
    line = ("job: seasonal_job_ended", "−0.3245", "0.1679", "−1.93", "< 0.001", "0.7229", "0.5202 to 1.005")
    header = ("Term", "Log odds", "SE", "z", "p", "Odds ratio", "95% interval")
    assert _widths(TextTable(title="", header=header, rows=(line,)))[0] > len("seasonal_job_ended") + 1


def test_effects_that_may_be_alike_get_the_p_of_their_gap(user, report):
    user.load(PAY, "pay ~ x1 * sex")
    report(focus="sex")
    cell = docx.Document(user.folder / "r.docx").tables[0].cell(0, 0)
    figure, meaning = cell.text.split("\n")
    assert meaning == "p of its varying with x1"
    assert float(figure) == pytest.approx(user.state.result.coefficients.p[-1], abs=1e-3)


def test_the_focus_is_the_answer_on_page_one(user, report):
    user.load(PAY, "pay ~ .")
    title, _, lead, like, *_ = report(focus="sex")
    assert title == "How pay varies with sex" and lead.startswith("Where sex is “M” rather than “F”")
    assert float(lead.split("average ")[1].split()[0]) == pytest.approx(2, abs=0.01)
    assert f"{PAY['pay'][::2].mean():.4g} for “F”" in like


def test_a_date_leads_with_its_forecast(user, report):
    user.load({"day": np.datetime64("2024-01-01") + np.arange(30), "y": 2.0 * np.arange(30)}, "y ~ day")
    title, _, lead, *_ = report(ahead=3)
    assert title == "What comes next for y" and lead.startswith(
        "Predicted y at 2024-02-02, 3 days ahead: 64 "
    )


def test_an_a_b_test_is_judged_by_its_difference_and_not_by_its_calls(user, report, tmp_path):
    bought = np.append(np.arange(1_000) < 100, np.arange(1_000) < 140)
    user.load(
        {"page": ["a"] * 1_000 + ["b"] * 1_000, "bought": np.where(bought, "yes", "no")}, "bought ~ page"
    )
    assert "Right and wrong calls" not in report()
    figures = " ".join(cell.text for cell in docx.Document(tmp_path / "r.docx").tables[0].rows[0].cells)
    # The two proportions differ by 2.76 standard errors.
    assert "0.006" in figures and "ROC" not in figures


def test_a_logistic_report_has_no_squares(user, report, tmp_path):
    user.load({"x": X[0], "won": np.where(X[0] + X[1] > 0, "yes", "no")}, "won ~ x")
    assert "more likely" in report(report_parts={"furthest": True, "predictions": True})[2]
    text = " ".join(docx.Document(tmp_path / "r.docx").element.xpath("//w:t/text()"))
    assert "logistic regression" in text and "ROC" in text and "squares" not in text and "(R²)" not in text


def test_the_choices_show_in_the_preview_and_last_with_the_project(user, report, tmp_path, monkeypatch):
    names = {"name": [f"Person {i}" for i in range(90)]}
    user.open_text(
        "\n".join(
            ",".join(map(str, row)) for row in zip(*([k, *v] for k, v in (names | PAY).items()), strict=True)
        )
    )
    user.state.edit("Model", user.state.document.with_target("pay").with_feature("x1"))
    user.wait()
    user.press_button("Report")
    dialog = user.window.findChild(ReportDialog)
    assert "Straightness" in dialog.preview.toPlainText()
    QTest.keyClicks(dialog.title, "<b>Q3 & pay")
    QTest.keyClicks(dialog.note, "For the board")
    for key in ("checks", "furthest"):
        dialog.ticks[key].click()
    user.wait()
    shown = dialog.preview.toPlainText()
    assert shown.startswith("<b>Q3 & pay") and "furthest from the fit" in shown
    assert "Straightness" not in shown and "Person" not in shown
    dialog.ticks["furthest_named"].click()
    user.wait()
    assert "Person" in dialog.preview.toPlainText()
    user.press_button("Save…", dialog)
    user.qtbot.waitUntil((tmp_path / "r.docx").exists)
    saved = words(tmp_path / "r.docx")
    assert (saved[0], saved[2]) == ("<b>Q3 & pay", "For the board")
    write_project(Project(user.state.document, user.state.view), tmp_path / "p.linreg")
    assert main(["report", str(tmp_path / "p.linreg"), "-o", str(tmp_path / "again.docx")]) == 0
    assert words(tmp_path / "again.docx") == saved


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_a_pdf_keeps_each_heading_with_its_picture_and_loses_none(qapp):
    image = QImage(68, 40, QImage.Format.Format_RGB32)
    image.fill(0)
    plots = [Plot("", 400, DEFAULT_VIEW) for _ in range(5)]
    table = TextTable("", ("a", "b"), (("1", "2"),) * 12)
    blocks = [
        block for i, plot in enumerate(plots) for block in (Heading(f"Head{i}"), plot, *[table][: i % 2])
    ]
    pictures = {plot: Picture(png_bytes(image), f"Caption{i}") for i, plot in enumerate(plots)}
    pdf = report_pdf(Report("", "", tuple(blocks)), pictures)
    pages = (
        subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode().split("\f")
    )
    assert [sum(f"Head{i}" in page and f"Caption{i}" in page for page in pages) for i in range(5)] == [1] * 5


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_a_pdf_splits_no_short_table(qapp):
    blocks = []
    for i in range(9):
        blocks += [Heading(f"Head{i}"), TextTable("", ("a", "b"), ((f"row{i}", "2"),) * (5 + i))]
    pdf = report_pdf(Report("", "", tuple(blocks)), {})
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode()
    for i in range(9):
        assert [f"Head{i}" in page for page in text.split("\f") if f"row{i}" in page] == [True]


def test_a_panel_is_reported_by_its_slopes_with_a_line_for_its_groups(user, report, tmp_path):
    panel = {"firm": [f"Firm {i % 15}" for i in range(90)], "year": 2001 + np.arange(90) // 15}
    user.load(PAY | panel, "pay ~ x1 + sex + firm")
    text = report()
    tables = docx.Document(tmp_path / "r.docx").tables
    assert [row.cells[0].text for row in tables[1].rows[2:]] == ["x1", "sex: M", "firm (15 levels)"]
    assert "Standard errors (SE): classical. Levels are compared with “F” for sex." in text
    assert "How the levels of firm compare" not in text and any(line.startswith("Passed. ") for line in text)


def test_a_forecast_from_the_day_before_says_which_miss_it_quotes(user, report, tmp_path):
    user.load({"day": np.datetime64("2024-01-01") + np.arange(90), "y": X[0].cumsum()}, "y ~ day")
    report()
    assert "not of the forecast" in docx.Document(tmp_path / "r.docx").tables[0].cell(0, 1).text
    user.press_button("Add the period before")
    report(picture="forecast")
    cells = docx.Document(tmp_path / "r.docx").tables[0].rows[0].cells
    assert cells[1].text.endswith("median miss, one day ahead")


def test_a_prediction_that_was_made_comes_straight_after_the_answer(user, report):
    user.load(PAY, "pay ~ .")
    text = report(what_if={"x1": 1.0})
    assert text.index("Predictions") < text.index("How the levels of rank compare")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_a_pdf_never_ends_in_a_page_with_one_line(qapp):
    for count in range(36, 48):
        blocks = [Paragraph(("Line",))] * count + [
            Heading("Methods"),
            Paragraph(("One",)),
            Paragraph(("Two",)),
        ]
        pdf = report_pdf(Report("", "", tuple(blocks)), {})
        text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode()
        assert ["Methods" in page for page in text.split("\f") if "Two" in page] == [True]


def test_a_trend_beside_the_targets_own_past_is_not_quoted_as_the_trend(user, report):
    rng, days = np.random.default_rng(0), np.arange(300)
    ads, y = rng.normal(size=300), np.zeros(300)
    for t in days[1:]:
        y[t] = 0.9 * y[t - 1] + 0.1 * t + ads[t] + rng.normal()
    user.load({"day": np.datetime64("2024-01-01") + days, "ads": ads, "y": y}, "y ~ day + ads")
    document = user.state.document.with_column("before", "lag(y, 1, day)").with_feature("before")
    user.state.edit("Look back", document)
    user.wait()
    text = "\n".join(report(picture="forecast"))
    assert "Where ads is" in text and "only its first step" in text
    assert "Where day is" not in text and "Where before is" not in text


def test_no_p_of_the_other_pairs_stands_beside_a_level_with_one_outcome(user, report):
    won = np.where((PAY["rank"] != "c") & (X[0] > 0), "yes", "no")
    user.load({"rank": PAY["rank"], "won": won}, "won ~ rank")
    assert "0% for “c”" in report(focus="rank")[2]
    figures = docx.Document(user.folder / "r.docx").tables[0].rows[0].cells
    assert not any("p of" in cell.text for cell in figures)
