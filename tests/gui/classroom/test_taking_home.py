"""Editing a saved lesson, handouts, and a data set for each student."""

import csv
import shutil

import docx
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog
from scipy import stats

from linreg_gui.files.lessons import read_lesson
from linreg_gui.gui.classroom.class_set import ClassSetDialog
from linreg_gui.gui.classroom.teach_menu import Teaching
from tests.files.project.test_versions import SAMPLES

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def teaching(user):
    return user.window.findChild(Teaching)


@pytest.fixture
def old_lesson(user):
    return shutil.copy(SAMPLES / "shops-1.linlesson", user.folder / "Shops.linlesson")


def test_a_lesson_of_the_first_release_is_played_edited_and_listed(user, teaching, old_lesson, monkeypatch):
    before = read_lesson(old_lesson)
    user.open(old_lesson)
    user.press(Qt.Key.Key_L, CONTROL)
    editor = teaching.editor
    assert [step.caption for step in editor.steps] == [step.caption for step in before.steps]
    user.press_button("Next ›")
    editor.caption.setText("Reworded")
    user.press_button("Use caption")
    user.press(Qt.Key.Key_L, CONTROL)
    assert teaching.lesson_bar.caption.text() == "Reworded"
    user.state.set_view(tab="residuals")
    user.press_button("Use scene")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda _, __, suggested, *___: (suggested, ""))
    user.press_button("Save…")
    after = read_lesson(old_lesson)
    assert (after.title, len(after.steps)) == (before.title, len(before.steps))
    assert (after.steps[1].caption, after.steps[1].view.tab) == ("Reworded", "residuals")
    user.press_button("Leave lesson")
    teaching.lessons_menu.popup(user.window.pos())
    user.choose(teaching.lessons_menu, "Shops")
    assert teaching.lesson_bar.lesson.steps[1].caption == "Reworded"


def test_editing_a_lesson_keeps_the_draft_of_another(user, teaching, old_lesson):
    user.press(Qt.Key.Key_L, CONTROL)
    user.type(teaching.editor.caption, "Mine")
    user.open(old_lesson)
    user.press_button("Edit")
    user.press_button("Remove")
    user.window.resize(1024, 768)
    user.wait()
    assert user.window.width() == 1024 and teaching.editor.steps[0].caption != "Mine"
    user.window.close()
    drafts = [read_lesson(path) for path in teaching.editor.draft.path.parent.glob("*.linlesson")]
    assert len(drafts) == 2 and "Mine" in [draft.steps[0].caption for draft in drafts]


def handout(user, teaching, monkeypatch, which):
    teaching.lesson_bar.open_shipped(which)
    user.wait()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(user.folder / "notes.docx"), ""))
    user.window.commands.actions["handout"].trigger()
    user.wait()
    written = docx.Document(user.folder / "notes.docx")
    return written, "\n".join(paragraph.text for paragraph in written.paragraphs)


def test_a_handout_has_each_step_and_gives_no_answer_away(user, teaching, monkeypatch):
    written, text = handout(user, teaching, monkeypatch, 0)
    assert all(step.caption in text for step in teaching.lesson_bar.lesson.steps)
    assert len(written.inline_shapes) == 4 and "Hubble (1929)" in text
    assert text.index("454.2") > text.index("Step 4")


def test_a_handout_has_the_working(user, teaching, monkeypatch):
    written, text = handout(user, teaching, monkeypatch, 10)
    assert "96.5 / 82.5" in text and written.tables[0].rows[-1].cells[-1].text == "96.5"


def test_a_handout_takes_a_scene_of_any_tab(user, teaching, monkeypatch):
    user.press(Qt.Key.Key_L, CONTROL)
    for tab in user.window.views.titles:
        user.show(tab)
        user.type(teaching.editor.caption, f"<b>{tab}</b>")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(user.folder / "notes.docx"), ""))
    user.window.commands.actions["handout"].trigger()
    user.wait()
    written = docx.Document(user.folder / "notes.docx")
    assert len(written.inline_shapes) >= 4 and [cell.text for cell in written.tables[0].rows[0].cells] == [
        "x",
        "y",
    ]
    assert "<b>plane</b>" in [paragraph.text for paragraph in written.paragraphs]


def class_set(user, monkeypatch, fill):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(user.folder))
    user.window.commands.actions["class_set"].trigger()
    user.wait()
    dialog = next(each for each in user.window.findChildren(ClassSetDialog) if each.isVisible())
    fill(dialog)
    user.press_button("Choose a folder…", dialog)
    return dialog


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_each_student_has_data_that_gives_the_keys_answers(user, monkeypatch):
    def fill(dialog):
        dialog.names.setPlainText("Ann\nann\n\n../Bo")
        dialog.columns["x"].setText("hours of sun")
        dialog.columns["y"].setText("crop")

    for _ in range(2):
        class_set(user, monkeypatch, fill)
    folder, _ = sorted(user.folder.glob("*for the class*"))
    key = rows_of(folder / "Answer key.csv")
    assert [line["File"] for line in key] == ["1 Ann.csv", "2 ann.csv", "3 Bo.csv"]
    for line in key:
        rows = rows_of(folder / "For students" / line["File"])
        wanted = stats.linregress(*([float(row[name]) for row in rows] for name in ("hours of sun", "crop")))
        found = [
            float(line[name]) for name in ("hours of sun: Coef", "hours of sun: SE", "hours of sun: p", "r")
        ]
        assert found == pytest.approx([wanted.slope, wanted.stderr, wanted.pvalue, wanted.rvalue], rel=1e-5)
    assert len({line["r"] for line in key}) == 3


def test_students_of_real_data_get_only_its_fitted_rows_and_columns(user, monkeypatch):
    x = np.arange(8.0)
    user.load({"secret": list("abcdefgh"), "x": x, "y": x**2}, "y ~ x")
    user.state.edit("Exclude", user.state.document.excluding(x == 3))
    user.wait()
    dialog = class_set(user, monkeypatch, lambda dialog: dialog.rows.setValue(7))
    assert "only if each has fewer" in dialog.trouble.text()
    dialog.reject()
    class_set(user, monkeypatch, lambda dialog: dialog.rows.setValue(6))
    assert "too few different sets" in user.window.banner.text.text() and not list(
        user.folder.glob("*class*")
    )
    class_set(user, monkeypatch, lambda dialog: dialog.rows.setValue(4) or dialog.students.setValue(10))
    sets = [rows_of(path) for path in user.folder.glob("*/For students/*.csv")]
    assert len(set(map(str, sets))) == 10
    assert all(row.keys() == {"x", "y"} and row["x"] != "3" for rows in sets for row in rows)
