import pytest
from PySide6.QtCore import QSettings, QStandardPaths

from linreg_gui.gui.window.main_window import MainWindow
from tests.gui.user import User


@pytest.fixture(autouse=True)
def private_settings(qapp, tmp_path, tmp_path_factory, monkeypatch):
    """Keep the tests away from the real settings and data folders."""
    qapp.setOrganizationName("linreg_gui_tests")
    profile = tmp_path_factory.mktemp("profile")
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(profile))
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))


@pytest.fixture
def window(qtbot, private_settings):
    window = MainWindow()
    qtbot.addWidget(
        window, before_close_func=lambda closing: setattr(closing.opener, "may_discard", lambda: True)
    )
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    yield window
    window.state.stop_work()
    assert all(lane._running is None or lane._running.done() for lane in window.state.lanes)


@pytest.fixture
def user(qtbot, window, tmp_path):
    user = User(qtbot, window, tmp_path)
    user.wait()
    return user
