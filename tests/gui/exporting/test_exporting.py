import csv
import gc
import re
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import docx
import numpy as np
import pytest
from PySide6.QtCore import QEvent, QLocale, QPoint, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QFileDialog

from linreg_gui.gui.exporting.tables import grid_of, spelt
from linreg_gui.gui.runtime import regional
from linreg_gui.gui.state.look import DARK, LIGHT
from linreg_gui.model.fitting.result import Result
from linreg_gui.present.tables.text_table import TextTable

CTRL = Qt.KeyboardModifier.ControlModifier
ODD = ("=1+1", "<img src=x>", "R&D", 'a"b')


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)


@pytest.fixture
def odd(user):
    """A file with awkward names, a title row, a missing cell and an excluded row."""
    values = np.random.default_rng(2).normal(size=(30, 4))
    values[:, 0] += 5_000 - 2_000 * values[:, 2]
    lines = [",".join(map(str, row)) for row in values]
    user.open_text("\n".join(["Quarterly export", "", '=1+1,<img src=x>,R&D,"a""b"', *lines, "1,2,,4"]))
    document = user.state.document.with_target(ODD[0])
    for name in ODD[1:]:
        document = document.with_feature(name)
    user.state.edit("Model", document.excluding(np.arange(31) == 4, "<script>late</script>"))
    user.wait()
    return user


@pytest.fixture
def save(user, monkeypatch, tmp_path):
    def save(command, name, kind=""):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), kind))
        user.window.commands.actions[command].trigger()
        if command == "report":
            user.press_button("Save…")
        user.wait()
        return tmp_path / name

    return save


def copy(user, text):
    menu = user.window.commands.actions["copy"].menu()
    menu.popup(user.window.mapToGlobal(QPoint(400, 60)))
    user.choose(menu, text)
    return QApplication.clipboard().mimeData()


def colours(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def count(image, colour):
    return int((np.abs(colours(image) - QColor(colour).getRgb()[:3]).max(axis=-1) < 30).sum())


def test_a_plot_is_copied_sharp_and_on_white_in_the_dark_theme(user):
    user.state.set_look(DARK)
    canvas = user.window.views.page("fit").canvas
    canvas.setFocus()
    user.press(Qt.Key.Key_C, CTRL)
    image = QApplication.clipboard().image()
    assert image.width() >= 3 * canvas.width()
    assert np.median(colours(image)) == 255
    assert count(image, LIGHT.fit) > 5_000
    assert count(image.copy(0, 0, 90, image.height()), LIGHT.ink) > 100, "the axis labels are not in ink"
    assert user.state.look == DARK


def test_a_copied_plot_shows_what_was_zoomed_to(user):
    whole = count(copy(user, "Copy &plot").imageData(), "#438cca")
    for plot in user.window.views.page("fit").canvas.plots:
        plot.zoom(8)
    assert count(copy(user, "Copy &plot").imageData(), "#438cca") < whole / 3


@pytest.mark.parametrize("tab", ["residuals", "plane", "predict"])
def test_other_views_are_saved_too(odd, save, tab):
    odd.show(tab)
    assert (colours(QImage(str(save("save_plot", "plot.png")))) < 200).any(axis=-1).mean() > 0.01


def test_an_svg_keeps_its_line_at_timestamps_and_its_labels_as_text(user, save):
    x = np.arange(40.0)
    user.load({ODD[1]: 1.7e9 + x, "y": x + np.sin(x)}, f"y ~ `{ODD[1]}`")
    path = save("save_plot", "plot.svg")
    assert ODD[1] in "".join(n.text for n in ElementTree.parse(path).iter() if n.tag.endswith("}text"))
    image = QImage(680, 480, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(str(path)).render(painter)
    assert count(image, LIGHT.fit) > 400


def test_an_svg_clips_no_axis_away_and_scales_no_outline(odd, save):
    svg = ElementTree.parse(save("save_plot", "plot.svg"))
    clips = {f"url(#{clip.get('id')})": clip[0].get("d") for clip in svg.iterfind(".//{*}clipPath")}
    for outer in svg.iterfind(".//*[@clip-path]"):
        for group in outer:
            if any(shape.get("vector-effect") == "non-scaling-stroke" for shape in group):
                assert group.get("transform").startswith("matrix(1,0,0,1,")
            if any(shape.text == "4,000" for shape in group):
                assert clips[outer.get("clip-path")].startswith("M0,0 ")


def test_the_kind_picked_in_the_dialog_decides(user, save, tmp_path):
    assert not save("save_plot", "plot.png", "PDF (*.pdf)").exists()
    assert (tmp_path / "plot.pdf").read_bytes().startswith(b"%PDF")


def test_coefficients_are_copied_as_a_table(odd):
    mime = copy(odd, "Copy &coefficients")
    page, lines = Page(mime.html()), list(csv.reader(mime.text().splitlines(), delimiter="\t"))
    assert {tag for tag, _ in page.tags} <= {
        "html",
        "head",
        "meta",
        "body",
        "table",
        "thead",
        "tr",
        "th",
        "td",
    }
    assert set(ODD[1:]) < set(page.texts)
    assert [float(line[1]) for line in lines[1:]] == pytest.approx(
        odd.state.result.coefficients.estimate, 1e-3
    )


def test_numbers_are_copied_with_the_local_decimal_mark(odd):
    QLocale.setDefault(QLocale("de_DE"))
    try:
        assert re.search(r"R&D\t-2000\t0,\d+\t", copy(odd, "Copy &coefficients").text())
    finally:
        QLocale.setDefault(QLocale.c())


def test_any_table_is_copied_by_a_right_click(odd):
    view = odd.show_table("VIF")
    at = view.viewport().rect().center()
    QApplication.sendEvent(
        view.viewport(),
        QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, view.viewport().mapToGlobal(at)),
    )
    odd.choose(QApplication.activePopupWidget(), "Copy table")
    assert QApplication.clipboard().text().startswith("Term\tVIF\n")


def test_the_data_view_copies_the_selected_rows(odd):
    odd.show("data")
    odd.state.select_rows([30])
    assert copy(odd, "Copy table: Data").text().splitlines() == [
        '\'=1+1\t<img src=x>\tR&D\t"a""b"\tFitted\tResidual\tResidual %',
        "1\t2\t\t4\t\t\t",
    ]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_spreadsheet_reads_labels_as_text_and_figures_as_numbers(tmp_path):
    import openpyxl

    labels = (*ODD, "007", "1-2")
    html, _ = spelt(grid_of(TextTable("", ("=2+2", "b"), tuple((x, "−1,234.5") for x in labels))), ".")
    (tmp_path / "pasted.html").write_text(html, encoding="utf-8")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--infilter=HTML (StarCalc)",
        "--convert-to",
        "xlsx",
        "pasted.html",
    ]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    rows = list(openpyxl.load_workbook(tmp_path / "pasted.xlsx").active.rows)
    assert [(a.value, a.data_type) for a, _ in rows] == [(label, "s") for label in ("=2+2", *labels)]
    assert {b.value for _, b in rows[1:]} == {-1234.5}


def report_text(path):
    if path.suffix == ".pdf":
        if not shutil.which("pdftotext"):
            pytest.skip("pdftotext is not installed")
        return subprocess.run(["pdftotext", path, "-"], capture_output=True, encoding="utf-8").stdout
    if path.suffix == ".html":
        page = Page(path.read_text(encoding="utf-8"))
        links = [
            value
            for _, attributes in page.tags
            for key, value in attributes.items()
            if key in ("src", "href")
        ]
        assert [link[:15] for link in links] == ["data:image/png;"] * 2
        assert "script" not in dict(page.tags)
        return "".join(page.texts)
    word = docx.Document(path)
    assert len(word.inline_shapes) == 2
    cells = [cell.text for table in word.tables for row in table.rows for cell in row.cells]
    return "\n".join([*(paragraph.text for paragraph in word.paragraphs), *cells])


@pytest.mark.parametrize("suffix", [".docx", ".html", ".pdf"])
def test_the_report_has_findings_and_methods_and_no_folders(odd, save, suffix, tmp_path):
    text = " ".join(report_text(save("report", f"report{suffix}")).split())
    for words in (
        *ODD,
        "Where R&D is",
        "Straightness",
        "data.csv, with 31 rows",
        odd.state.document.source.notes[0].message,
        "1 row left out for a missing value in R&D",
        "<script>late</script>",
    ):
        assert words in text
    assert tmp_path.name not in text


def test_a_report_tells_nothing_of_unused_columns(user, save):
    rows = (
        f"Secret {i},{i},{99 if i == 7 else i + i % 3},{'Secret' if i == 5 else i % 4}" for i in range(40)
    )
    user.open_text("\n".join(["name,x,y,bonus", *rows]))
    document = user.state.document.excluding(np.arange(40) == 2).with_cells([(3, "name", "Secret")])
    user.state.edit("Work", document.with_cells([(4, "x", 4.125)]))
    user.wait()
    text = report_text(save("report", "report.html"))
    assert "Row 9 stands out" in text and "4.125" in text and "Secret" not in text and "bonus" not in text


@pytest.mark.parametrize(
    ("columns", "formula"),
    [
        ({"x\x01": [1, 2], "y": [3, 5]}, "y ~ `x\x01`"),
        ({"x": [1, 2, 3, 4], "y": [7, 7, 7, 7]}, "y ~ x"),
        ({"x": [1, 2, 3, 4], "y": [2, 4, 6, 8]}, "y ~ x - 1"),
        ({"x": [1, 2, 3, 4], "y": [2, 4, 7, 8]}, "y ~ 1"),
    ],
)
def test_a_degenerate_model_still_gets_a_sound_report(user, save, columns, formula):
    user.load(columns, formula)
    word = docx.Document(save("report", "report.docx"))
    assert not re.search(r"\bnan\b|\binf\b|about \.|–%", " ".join(word.element.xpath("//w:t/text()")))


def test_generated_rows_are_exported_and_the_script_follows_their_name(user, monkeypatch, tmp_path):
    assert "Generated data rows.csv" in copy(user, "Copy as P&ython").text()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "mine.csv"), ""))
    user.press_button("Export rows…")
    monkeypatch.chdir(tmp_path)
    exec(QApplication.clipboard().text(), names := {})
    assert names["fit"].params.to_numpy() == pytest.approx(user.state.result.coefficients.estimate)


def test_an_export_never_replaces_the_data(odd, save, tmp_path):
    before = (tmp_path / "data.csv").read_bytes()
    assert save("export_rows", "data.csv").read_bytes() == before
    assert "the data came from" in odd.window.banner.text.text()


def test_correlations_are_copied_with_their_names(user):
    user.load({"x": [1, 2, 3, 4], "y": [1, 3, 2, 4]})
    user.window.commands.actions["correlations"].trigger()
    user.wait()
    assert copy(user, "Copy table: Correlations").text().splitlines()[:2] == ["r\ty\tx", "y\t1.00\t0.80"]


def test_the_findings_are_copied_as_text_that_nothing_runs(odd):
    mime = copy(odd, "Copy &equation and findings")
    assert mime.text().startswith("Model: predicted =1+1 = ")
    assert "img" not in dict(Page(mime.html()).tags)


def test_closing_the_window_lets_a_report_finish(user, monkeypatch):
    path = user.folder / "late.html"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    user.window.commands.actions["report"].trigger()
    QApplication.activeModalWidget().accept()
    QApplication.processEvents()
    assert not path.exists() and user.window.close()
    assert "Coefficients" in path.read_text(encoding="utf-8")


def test_an_export_never_replaces_data_that_was_open_earlier(odd, save, tmp_path):
    before = (tmp_path / "data.csv").read_bytes()
    odd.window.opener.may_discard = lambda: True
    odd.open_text("x,y\n1,2\n2,4\n3,7\n", "next.csv")
    assert save("export_rows", "data", "CSV (*.csv)").with_suffix(".csv").read_bytes() == before
    assert "the data came from" in odd.window.banner.text.text()


@pytest.mark.parametrize("text", ["Copy as Excel &formula", "Copy &plot", "Copy as &R", "Copy &coefficients"])
def test_nothing_is_copied_of_the_model_before(user, text):
    x = np.random.default_rng(0).normal(size=(3, 30_000))
    user.load({"a": x[0], "b": x[1], "y": x.sum(axis=0)}, "y ~ a")
    QApplication.clipboard().setText("untouched")
    user.state.edit("Add", user.state.document.with_feature("b"))
    menu = user.window.commands.actions["copy"].menu()
    menu.aboutToShow.emit()
    next(a for a in menu.actions() if a.text() == text).trigger()
    assert "still being fitted" in user.window.banner.text.text()
    user.wait()
    assert QApplication.clipboard().text() == "untouched"


def test_a_swiss_spreadsheet_gets_semicolons_with_decimal_points(user, save, monkeypatch):
    monkeypatch.setattr(regional, "list_separator", lambda: ";")
    user.load({"x": [1.5, 2, 3, 4], "y": [1, 4, 8, 17]}, "sqrt(y) ~ x")
    assert re.search(r"MAX\(0;-?\d\.\d", copy(user, "Copy as Excel &formula").text())
    assert "2;1.5;1;" in save("export_rows", "rows.csv").read_text(encoding="utf-8")


def test_pictures_let_go_of_their_fit(user, save):
    user.load({"x": [1, 2, 3, 4], "y": [1, 4, 8, 17]}, "y ~ x")
    copy(user, "Copy &plot")
    save("save_plot", "plot.png")
    user.load({"x": [1, 2, 3, 4], "y": [1, 4, 8, 9]}, "y ~ x")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    held = [each.y[-1] for each in gc.get_objects() if type(each) is Result and each.n_used == 4]
    assert 17 not in held


def test_word_opens_the_report_in_its_current_mode(user, save):
    settings = docx.Document(save("report", "report.docx")).settings.element
    assert settings.xpath("//w:compatSetting[@w:name='compatibilityMode']/@w:val") == ["15"]
