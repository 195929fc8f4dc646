from shiboken6 import delete

from linreg_gui.gui.plots.axis_item import AxisItem
from linreg_gui.gui.plots.canvas import Canvas


def test_an_axis_never_asks_qt_for_a_plot_that_may_be_half_destroyed(user, monkeypatch):
    canvas = Canvas(user.state, "Two plots")
    plots = canvas.arrange([(0, 0, 1), (0, 1, 1)])
    asked = []
    monkeypatch.setattr(AxisItem, "parentItem", lambda axis: asked.append(axis))
    assert plots[0].getAxis("left").boundingRect().size() == plots[0].size()
    delete(canvas)
    assert not asked
