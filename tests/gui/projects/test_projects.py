import stat
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from linreg_gui.document import Document
from linreg_gui.files.project import Project, read_project, write_project
from linreg_gui.gui.extensions import full_window
from linreg_gui.gui.projects import offer_recovered_work, recovery
from linreg_gui.gui.runtime import user_folders as places
from linreg_gui.model.teaching.generator import Generator
from tests.gui.user import User
from tests.sample_project import full_project, plain

CTRL, Button = Qt.KeyboardModifier.ControlModifier, QMessageBox.StandardButton
CSV = "a,b,y\n" + "".join(f"{i},{i * i % 7},{2 * i + i % 3}\n" for i in range(12))


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    monkeypatch.setattr(places, "data_folder", lambda: tmp_path / "app")
    monkeypatch.setattr(recovery, "_PAUSE_MS", 0)
    return lambda: list((tmp_path / "app").rglob("*.zip"))


@pytest.fixture
def save_as(monkeypatch):
    return lambda path: monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))


@pytest.fixture
def answer():
    """Press a button in the next question. Any other question is cancelled, and all are listed."""
    asked, planned = [], []

    def press():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            asked.append(box.text())
            box.button(planned.pop() if planned else Button.Cancel).click()

    def plan(button):
        planned.append(button)

    timer = QTimer(interval=5, timeout=press)
    timer.start()
    plan.asked = asked
    yield plan
    timer.stop()


@pytest.fixture
def working(user, answer):
    user.open_text(CSV)
    user.tick("b")
    return user


def test_save_and_open_bring_back_the_work_and_the_view(working, save_as, tmp_path, answer):
    working.show("residuals")
    equation, document = working.equation, working.state.document
    assert working.window.isWindowModified()
    save_as(tmp_path / "q1.2")
    working.press(Qt.Key.Key_S, CTRL)
    assert not working.window.isWindowModified()
    working.press_button("Generate")
    working.show("fit")
    working.open(tmp_path / "q1.2.linreg")
    assert (working.equation, working.window.views.currentIndex(), answer.asked) == (equation, 1, [])
    assert plain(working.state.document) == plain(document)
    save_as(tmp_path / "unwanted")
    working.tick("b")
    working.press(Qt.Key.Key_S, CTRL)
    assert read_project(tmp_path / "q1.2.linreg").document.spec.formula.features == ("a",)


def test_play_and_undone_changes_ask_nothing(user, answer):
    user.state.edit("Noise", user.state.document.regenerated(Generator(noise=5.0)))
    user.open_text(CSV)
    user.tick("b")
    user.press(Qt.Key.Key_Z, CTRL)
    assert user.window.close()
    assert answer.asked == []


def test_opening_over_unsaved_work_asks_first(working, answer):
    working.open_text("p,q\n1,2\n2,5\n3,5\n", "other.csv")
    assert (working.state.document.name, answer.asked) == ("data.csv", ["Save your work on data.csv first?"])
    answer(Button.Discard)
    working.open(working.folder / "other.csv")
    assert working.state.document.name == "other.csv"


def test_closing_waits_for_a_save_that_works(working, answer, save_as, tmp_path, copies):
    assert not working.window.close()
    for path, closed in (("", False), (tmp_path / "gone" / "a.linreg", False), (tmp_path / "a.linreg", True)):
        save_as(path)
        answer(Button.Save)
        assert working.window.close() == closed
    assert read_project(tmp_path / "a.linreg").document.spec.formula.features == ("a", "b")
    assert copies() == []


def test_a_damaged_project_leaves_the_work_alone(working, tmp_path, answer):
    equation = working.equation
    working.open_text("not a zip", "bad.linreg")
    assert "bad.linreg is damaged" in working.window.banner.text.text()
    assert (working.equation, answer.asked) == (equation, [])


def test_a_lesson_never_takes_the_place_of_the_work(working, save_as, tmp_path, qtbot, copies):
    save_as(tmp_path / "work.linreg")
    working.press(Qt.Key.Key_S, CTRL)
    working.tick("a")
    working.state.visit(Document.generated(Generator()), {})
    save_as(tmp_path / "scene.linreg")
    working.press(Qt.Key.Key_S, CTRL)
    assert read_project(tmp_path / "work.linreg").document.name == "data.csv"
    qtbot.waitUntil(lambda: len(copies()) == 1)
    working.state.come_back()
    assert working.window.isWindowModified()
    working.press(Qt.Key.Key_S, CTRL)
    assert read_project(tmp_path / "work.linreg").document.spec.formula.features == ("b",)
    qtbot.waitUntil(lambda: copies() == [])


def test_a_running_window_keeps_its_private_copy(working, qtbot, copies):
    qtbot.waitUntil(lambda: len(copies()) == 1)
    assert sys.platform == "win32" or stat.S_IMODE(copies()[0].parent.stat().st_mode) == 0o700
    second = full_window()
    qtbot.addWidget(second)
    offer_recovered_work(second)
    User(qtbot, second, None).wait()
    assert second.findChild(recovery.Recovery).banner is None
    second.close()
    assert len(copies()) == 1


def test_save_asks_before_replacing_what_another_window_saved(working, save_as, tmp_path, answer):
    save_as(path := tmp_path / "homes.linreg")
    working.press(Qt.Key.Key_S, CTRL)
    write_project(full_project(tmp_path), path)
    working.tick("b")
    save_as(tmp_path / "mine.linreg")
    answer(Button.No)
    working.press(Qt.Key.Key_S, CTRL)
    assert [read_project(p).document.name for p in (path, tmp_path / "mine.linreg")] == [
        "homes.csv",
        "data.csv",
    ]


CRASH = """
import pathlib, sys
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication
from linreg_gui.gui.runtime import user_folders
from linreg_gui.gui.extensions import full_window
folder, app = pathlib.Path(sys.argv[1]), QApplication([])
QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
user_folders.data_folder = lambda: folder / "app"
window = full_window()
state = window.state
edit = lambda: state.edit("Level", state.document.with_spec(level=0.5))
state.document_replaced.connect(lambda: QTimer.singleShot(0, edit))
window.opener.open(folder / "homes.linreg")
app.exec()
"""


def test_work_is_offered_back_after_a_kill(user, qtbot, tmp_path, copies, pytestconfig):
    write_project(full_project(tmp_path), tmp_path / "homes.linreg")
    with subprocess.Popen([sys.executable, "-c", CRASH, tmp_path], cwd=pytestconfig.rootpath) as other:
        try:
            qtbot.waitUntil(lambda: len(copies()) == 1, timeout=60_000)
        finally:
            other.kill()
    offer_recovered_work(user.window)
    user.open_text(CSV)
    assert "unsaved work on homes.linreg" in user.window.findChild(recovery.Recovery).banner.text.text()
    user.press_button("Restore")
    assert (user.state.document.spec.level, user.state.view.tab) == (0.5, "residuals")
    assert user.window.isWindowModified()
    assert len(copies()) == 1
    user.press(Qt.Key.Key_S, CTRL)
    assert read_project(tmp_path / "homes.linreg").document.spec.level == 0.5
    qtbot.waitUntil(lambda: copies() == [])


def test_use_new_data_is_one_step_that_says_what_changed(working, tmp_path, monkeypatch, save_as):
    save_as(tmp_path / "q1.linreg")
    working.press(Qt.Key.Key_S, CTRL)
    working.state.edit("Exclude", working.state.document.excluding(np.arange(12) == 3))
    before, path = working.equation, tmp_path / "q2.csv"
    path.write_text("y,B,a\n" + "".join(f"{1 + 3 * i + i * i},{i * i},{i}\n" for i in range(9)))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    working.window.commands.actions["new_data"].trigger()
    working.wait()
    assert working.state.result.coefficients.estimate == pytest.approx([1, 3, 1])
    assert "9 rows (was 12). Not carried over: 1 excluded row." in working.window.banner.text.text()
    save_as(tmp_path / "q2.linreg")
    working.press(Qt.Key.Key_S, CTRL)
    assert [read_project(tmp_path / f"q{i}.linreg").document.name for i in (1, 2)] == ["data.csv", "q2.csv"]
    working.press(Qt.Key.Key_Z, CTRL)
    assert working.equation == before


def test_a_formula_given_with_a_project_is_used_and_can_be_undone(user):
    user.open_text(CSV)
    write_project(Project(user.state.document.with_target("b")), path := user.folder / "p.linreg")
    user.window.opener.start_with(path, "y ~ a + b")
    user.wait()
    assert user.state.result.spec.formula.text == "y ~ a + b" and user.window.isWindowModified()
    user.state.history.undo()
    assert user.equation.startswith("predicted b =") and not user.window.isWindowModified()


def start_typing(user, where):
    if where == "cell":
        user.show("data").grid.setFocus()
    else:
        user.window.model_panel.formula.setFocus()
        user.press(Qt.Key.Key_A, CTRL)
    for letter in "77" if where == "cell" else "b ~ y":
        user.press(letter)


@pytest.mark.parametrize("where", ["cell", "formula"])
def test_what_is_being_typed_is_saved_and_asked_about(user, save_as, tmp_path, answer, where):
    user.open_text(CSV)
    opened = plain(user.state.document)
    start_typing(user, where)
    assert not user.window.close() and len(answer.asked) == 1
    user.window.activateWindow()
    user.press_button("Undo")
    start_typing(user, where)
    save_as(tmp_path / "typed.linreg")
    user.press(Qt.Key.Key_S, CTRL)
    assert plain(read_project(tmp_path / "typed.linreg").document) == plain(user.state.document) != opened
