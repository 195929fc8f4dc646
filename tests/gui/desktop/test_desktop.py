"""About, the remembered layout, and a whole run of the app with its error log."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtGui import QDesktopServices

from linreg_gui import __version__
from linreg_gui.gui.desktop import about
from linreg_gui.gui.desktop.error_dialog import ErrorDialog
from linreg_gui.gui.desktop.errors import ErrorReporter
from linreg_gui.gui.extensions import full_window
from linreg_gui.gui.runtime import user_folders as places
from linreg_gui.gui.runtime.user_folders import portable_folder

ROOT = Path(__file__).resolve().parents[3]


def test_about_gives_the_version_and_a_builds_licences(user, monkeypatch, tmp_path):
    monkeypatch.setattr(about, "NOTICES", tmp_path / "notices.txt")
    about.NOTICES.write_text("© Qt <b>LGPL</b>", encoding="utf-8")
    user.window.commands.actions["about"].trigger()
    box = user.window.findChild(about.About)
    assert f"Linreg {__version__}, Python 3." in box.informativeText()
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    user.press_button("Licences", box)
    assert [Path(url.toLocalFile()) for url in opened] == [about.NOTICES]


@pytest.fixture
def reopen(qtbot, window):
    def reopened():
        window.opener.may_discard = lambda: True
        window.close()
        again = full_window()
        qtbot.addWidget(again, before_close_func=lambda w: setattr(w.opener, "may_discard", lambda: True))
        return again

    return reopened


def test_the_height_and_panels_come_back(window, reopen):
    window.resize(1280, 650)
    window.splitter.setSizes([340, 638, 300])
    again = reopen()
    assert again.height() == 650
    again.resize(1280, 650)
    again.show()
    assert again.splitter.sizes() == [340, 638, 300]


def test_the_height_comes_back_from_a_tab_that_hides_a_panel(user, reopen):
    user.window.resize(1280, 650)
    user.show("data")
    assert reopen().height() == 650


def test_a_window_left_on_a_screen_that_is_gone_comes_back(window, reopen):
    window.move(5000, 3000)
    again = reopen()
    assert again.screen().availableGeometry().contains(again.geometry().topLeft())
    assert again.screen().availableGeometry().contains(again.geometry().center())


def test_full_screen_and_damaged_settings_do_not_come_back(window, reopen):
    QSettings().setValue("window/geometry", "nonsense")
    window.showFullScreen()
    again = reopen()
    assert not again.isFullScreen() and (again.width(), again.height()) == (1280, 720)


def test_a_folder_named_portable_beside_a_build_takes_the_apps_files(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "linreg-gui"))
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(places, "portable_folder", portable_folder)
    assert not places.log_file().is_relative_to(tmp_path)
    (tmp_path / "portable").mkdir()
    places.place_settings()
    for path in (places.log_file(), Path(QSettings().fileName())):
        assert path.is_relative_to(tmp_path / "portable")


def fail(reporter):
    try:
        raise KeyError("<b>naïve</b>")
    except KeyError as error:
        reporter.catch(error)


def test_an_error_that_repeats_is_logged_and_shown_once(user, tmp_path):
    reporter = ErrorReporter(tmp_path / "new" / "errors.log", user.window)
    reporter.window, equation = user.window, user.equation
    for _ in range(50):
        fail(reporter)
    user.wait()
    (dialog,) = user.window.findChildren(ErrorDialog)
    assert dialog.isVisible() and not dialog.isModal()
    assert (tmp_path / "new" / "errors.log").read_text(encoding="utf-8").count("Traceback") == 1
    assert "KeyError: '<b>naïve</b>'" in dialog.detailedText()
    user.press_button("Carry on", dialog)
    assert not dialog.isVisible() and user.equation == equation


def test_no_dialog_interrupts_a_presentation(user, tmp_path):
    reporter = ErrorReporter(tmp_path / "errors.log", user.window)
    reporter.window = user.window
    user.window.commands.actions["present"].trigger()
    fail(reporter)
    user.wait()
    assert user.window.findChild(ErrorDialog) is None
    user.press_button("Details")
    assert user.window.findChild(ErrorDialog).isVisible()


def test_an_error_is_shown_even_where_no_log_can_be_written(user, tmp_path):
    (tmp_path / "file").touch()
    reporter = ErrorReporter(tmp_path / "file" / "errors.log", user.window)
    reporter.window = user.window
    fail(reporter)
    user.wait()
    assert "could not be written" in user.window.findChild(ErrorDialog).informativeText()


DRIVER = """
import glob, os, sys, threading
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget
from linreg_gui.files.examples import examples
from linreg_gui.gui import launch
from linreg_gui.gui.desktop import application

sys.frozen, sys.executable = True, os.path.abspath("linreg-gui")

def top(kind):
    shown = filter(QWidget.isVisible, QApplication.topLevelWidgets())
    return next((widget for widget in shown if type(widget).__name__ == kind), None)

def make_application(made=application.Application):
    app, script = made(), steps()
    timer = QTimer(app, interval=20)
    timer.timeout.connect(lambda: next(script, "over") == "over" and app.exit())
    timer.start()
    return app

application.Application = make_application
"""


def run_app(folder, script):
    """Start the real app, with the generator `steps` at the controls."""
    (folder / "portable").mkdir(exist_ok=True)
    code = f"{DRIVER}\n{textwrap.dedent(script)}\nsys.exit(launch.main([]))"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, timeout=60
    )


def test_the_checks_follow_the_first_plot(tmp_path):
    script = """
    def steps():
        checks = top("MainWindow").results.checks
        while not (checks.isVisible() and checks.tally.text()):
            yield
        print(checks.tally.text())
    """
    assert run_app(tmp_path, script).stdout.strip() == b"No warnings"


def test_a_file_from_finder_opens_and_outlives_errors_on_any_thread(tmp_path):
    (tmp_path / "ten.csv").write_bytes((ROOT / "resources/examples/ten_points.csv").read_bytes())
    script = """
    def steps():
        window = top("MainWindow")
        QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(os.path.abspath("ten.csv")))
        while not window.state.is_idle:
            yield
        QTimer.singleShot(0, lambda: 1 / 0)
        threading.Thread(target=lambda: [][0]).start()
        while not (box := top("ErrorDialog")) or box.detailedText().count("Traceback") < 2:
            yield
        print(window.state.document.name, window.state.result.n_total, window.isVisible())
    """
    finished = run_app(tmp_path, script)
    assert (finished.returncode, finished.stdout.split()) == (0, [b"ten.csv", b"10", b"True"])
    log = (tmp_path / "portable" / "errors.log").read_text(encoding="utf-8")
    assert "ZeroDivisionError" in log and "IndexError" in log
    assert "ten.csv" in next(tmp_path.glob("portable/*/*.ini")).read_text(encoding="utf-8")


def test_an_error_in_painting_or_sizing_does_not_end_the_app(tmp_path):
    script = """
    def steps():
        from linreg_gui.gui.panels import headline
        from linreg_gui.gui.panels.results import coefficient_rows
        from linreg_gui.gui.plots import axis_item
        window = top("MainWindow")
        coefficient_rows.draw_bar = lambda *_: 1 / 0
        axis_item.QLineF = lambda *_: [][0]
        headline.equation_terms = lambda *_: {}[0]
        window.resize(1100, 700)
        while not (box := top("ErrorDialog")) or box.detailedText().count("Traceback") < 3:
            yield
        print(window.isVisible(), window.state.result.n_total)
    """
    finished = run_app(tmp_path, script)
    assert (finished.returncode, finished.stdout.split()) == (0, [b"True", b"50"])


def test_work_is_offered_back_after_the_app_is_killed(tmp_path):
    killed = """
    def steps():
        window = top("MainWindow")
        state = window.state
        window.opener.open_example(examples()[0])
        while not state.is_idle:
            yield
        state.edit("Exclude", state.document.excluding(state.result.row_selection.train.cumsum() <= 3))
        while not glob.glob("portable/recovery/*/work.zip"):
            yield
        os._exit(9)
    """
    restarted = """
    def steps():
        window = top("MainWindow")
        shown = lambda: filter(QAbstractButton.isVisible, window.findChildren(QAbstractButton))
        while not (offers := [button for button in shown() if button.text() == "Restore"]):
            yield
        offers[0].click()
        print(window.state.result.n_total - window.state.result.n_used)
        window.state.stop_work()
    """
    assert run_app(tmp_path, killed).returncode == 9
    assert run_app(tmp_path, restarted).stdout.strip() == b"3"


def test_a_failure_to_start_is_explained(tmp_path):
    script = """
    from linreg_gui.gui import extensions
    extensions.MainWindow = lambda *_: 1 / 0
    def steps():
        yield
        print(top("ErrorDialog").defaultButton().text())
    """
    finished = run_app(tmp_path, script)
    assert (finished.returncode, finished.stdout.strip()) == (1, b"Close")
    assert "ZeroDivisionError" in (tmp_path / "portable" / "errors.log").read_text(encoding="utf-8")
