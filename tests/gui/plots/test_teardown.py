from shiboken6 import delete, isValid

from linreg_gui.gui.extensions import full_window
from linreg_gui.gui.plots.axis_item import AxisItem
from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.state.follower import Follower
from linreg_gui.gui.widgets.explainer import Explainer


def test_no_event_filter_is_handed_a_half_destroyed_widget(qtbot, monkeypatch):
    orphaned = []

    def spy(watcher, watched, event):
        if not isValid(watcher._widget):
            orphaned.append(type(watcher).__name__)
        return False

    for kind in (Follower, Explainer):
        monkeypatch.setattr(kind, "eventFilter", spy)
    window = full_window()
    window.show()
    window.close()
    delete(window)
    assert not orphaned


def test_an_axis_never_asks_qt_for_a_plot_that_may_be_half_destroyed(user, monkeypatch):
    canvas = Canvas(user.state, "Two plots")
    plots = canvas.arrange([(0, 0, 1), (0, 1, 1)])
    asked = []
    monkeypatch.setattr(AxisItem, "parentItem", lambda axis: asked.append(axis))
    assert plots[0].getAxis("left").boundingRect().size() == plots[0].size()
    delete(canvas)
    assert not asked
