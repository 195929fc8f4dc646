import pytest

from linreg_gui.gui.extensions import full_window
from linreg_gui.gui.state.app_state import NOTHING_YET
from tests.gui.user import User


@pytest.fixture
def start(qtbot, tmp_path):
    def start(text):
        (path := tmp_path / "homes.csv").write_text(text)
        window, fitted = full_window(NOTHING_YET), []
        qtbot.addWidget(window)
        window.state.result_changed.connect(lambda: fitted.append(window.state.document.name))
        window.show()
        assert not (window.views.isVisible() or window.model_panel.isVisible())
        window.opener.start_with(path, None)
        User(qtbot, window, tmp_path).wait()
        assert window.views.isVisible() and window.model_panel.isVisible()
        return window, set(fitted)

    return start


def test_only_that_file_is_fitted(start):
    assert start("area,price\n50,200\n80,310\n100,390\n40,170\n")[1] == {"homes.csv"}


def test_a_file_that_is_refused_leaves_the_example_and_the_reason(start):
    window, fitted = start("")
    assert fitted == {"Generated data"}
    assert window.banner.isVisible()
