import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QTabWidget, QWidget

from linreg_gui.files.examples import examples
from linreg_gui.gui.runtime import system_libraries

HOMES = "Home ID,Price,Area,Rooms\n1,200,50,3\n2,310,80,2\n3,390,100,5\n4,160,40,3\n5,250,66,1\n6,300,75,4\n"


def test_started_bare_it_shows_a_generated_fit_under_the_fixed_names(window):
    assert window.findChild(QLabel, "equation").text().startswith("ŷ = ")
    tabs = window.findChild(QTabWidget, "views")
    for i, name in enumerate(("fit_view", "residual_view", "plane_view")):
        assert tabs.widget(i).findChild(QWidget, name) is not None


def test_the_open_button_picks_a_target_and_its_best_feature(user, tmp_path, monkeypatch):
    (tmp_path / "homes.csv").write_text(HOMES)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "homes.csv"), ""))
    user.click(user.window.commands.button("open"))
    assert user.state.document.spec.formula.text == "Price ~ Area"
    assert "homes.csv" in user.window.windowTitle()


def test_a_new_file_shows_its_fit_and_a_reloaded_one_keeps_the_tab(user):
    user.show("residuals")
    path = user.open_text(HOMES)
    assert user.state.view.tab == "fit"
    user.show("residuals")
    path.write_text(HOMES + "7,280,70,3\n")
    user.window.commands.actions["reload"].trigger()
    user.wait()
    assert (user.state.result.n_used, user.state.view.tab) == (7, "residuals")


def test_a_dropped_file_opens_and_is_then_recent(user, tmp_path):
    (tmp_path / "R&D.csv").write_text(HOMES)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(tmp_path / "R&D.csv"))])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    canvas = user.window.views.page("fit").canvas.viewport()
    QApplication.sendEvent(canvas, QDragEnterEvent(QPoint(50, 50), *how))
    QApplication.sendEvent(canvas, QDropEvent(QPointF(50, 50), *how))
    user.wait()
    assert user.equation.startswith("predicted Price = ")

    user.click(user.window.commands.button("generate"))
    assert user.equation.startswith("ŷ = ")
    user.window.opener.recent_menu.popup(QPoint(10, 10))
    user.choose(user.window.opener.recent_menu, "R&&D.csv")
    assert user.state.document.name == "R&D.csv"


def test_arguments_give_the_file_and_formula(user, tmp_path):
    (tmp_path / "homes.csv").write_text(HOMES)
    user.window.opener.start_with(tmp_path / "homes.csv", "Area ~ Rooms")
    user.wait()
    assert user.equation.startswith("predicted Area = ")


def test_a_formula_in_the_arguments_takes_no_guessed_reference(user, tmp_path):
    (tmp_path / "trial.csv").write_text(
        "arm,score\ndrug,5\nplacebo,2\ndrug,7\nplacebo,3\ndrug,8\nplacebo,1\n"
    )
    user.window.opener.start_with(tmp_path / "trial.csv", "score ~ arm")
    user.wait()
    assert "placebo" in user.equation


def test_a_file_that_cannot_be_read_leaves_the_work_open(user, tmp_path):
    before = user.equation
    user.open(tmp_path / "gone.csv")
    assert "gone.csv" in user.window.banner.text.text()
    assert user.equation == before


@pytest.mark.parametrize("entry", examples(), ids=lambda entry: entry.file)
def test_each_example_opens_with_its_note_and_credit(user, entry):
    user.window.opener.examples_menu.popup(QPoint(10, 10))
    user.choose(user.window.opener.examples_menu, entry.example.name)
    panel = user.window.data_panel
    assert (panel.note.text(), panel.credit.text()) == (entry.example.note, entry.example.credit)
    assert user.state.result.spec.formula.text == entry.formula


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux leaves Qt's libraries to the system")
def test_a_missing_system_library_is_named_with_its_package(monkeypatch):
    def absent(_):
        raise OSError("libEGL.so.1: cannot open shared object file")

    monkeypatch.setattr(system_libraries.ctypes, "CDLL", absent)
    advice = system_libraries.missing_library_advice()
    assert "libEGL.so.1" in advice and "libegl1" in advice


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_it_says_so():
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    done = subprocess.run([sys.executable, "-m", "linreg_gui"], env=bare, capture_output=True, text=True)
    assert done.returncode == 2
    assert "no display" in done.stderr or "apt-get install" in done.stderr


def test_a_formula_in_the_arguments_takes_no_weights_unasked(user, tmp_path):
    (tmp_path / "table.csv").write_text("ward,died,Freq\na,no,9\na,yes,4\nb,no,3\nb,yes,7\n")
    for formula in ("died ~ ward", "ward ~ died"):
        user.window.opener.start_with(tmp_path / "table.csv", formula)
        user.wait()
        assert (user.state.result.spec.formula.text, user.state.result.weights) == (formula, None)
