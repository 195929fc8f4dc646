import pytest
from PySide6.QtCore import QEvent, QSettings, QStandardPaths
from PySide6.QtWidgets import QApplication

from linreg_gui.gui.extensions import full_window
from linreg_gui.gui.state.worker import Worker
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
    """Fails the test if any job or widget outlives the window."""
    widgets_before = live_widgets()
    window = full_window()
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    yield window
    window.opener.may_discard = lambda: True
    window.close()
    assert not [worker for worker in window.findChildren(Worker) if worker.task or worker.is_running]
    window.deleteLater()
    assert not live_widgets() - widgets_before


def live_widgets():
    """Those of our own classes. pyqtgraph's plots keep plain ones, which go when the test lets go of them."""
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return {
        widget for widget in QApplication.allWidgets() if type(widget).__module__.startswith("linreg_gui")
    }


@pytest.fixture
def user(qtbot, window, tmp_path):
    user = User(qtbot, window, tmp_path)
    user.wait()
    return user
