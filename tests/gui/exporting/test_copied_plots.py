from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from linreg_gui.gui.exporting.plot_title import TitleDialog

SMOOTH = Qt.TransformationMode.SmoothTransformation
DATA = {"x": np.arange(8.0), "z": [3, 1, 4, 1, 5, 9, 2, 6], "y": [1, 3, 5, 7, 9, 11, 13, 16]}


def saved_words(user, monkeypatch):
    path = user.folder / "plot.svg"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    user.window.commands.actions["save_plot"].trigger()
    user.wait()
    return [node.text for node in ElementTree.parse(path).iter() if node.tag.endswith("}text")]


def test_a_plot_takes_its_title_and_the_equation_with_it(user, monkeypatch):
    user.load(DATA, "y ~ x")
    words = saved_words(user, monkeypatch)
    assert "y against x" in words and not any("R²" in text for text in words)
    menu = user.window.commands.actions["copy"].menu()
    menu.popup(user.window.mapToGlobal(QPoint(400, 60)))
    user.choose(menu, "Copy plot with a &title…")
    dialog = user.window.findChild(TitleDialog)
    QApplication.clipboard().clear()
    user.click(dialog.equation)
    user.type(dialog.title, "R&D <b>pays")
    assert not QApplication.clipboard().image().isNull()
    words = saved_words(user, monkeypatch)
    assert {"R&D <b>pays", user.equation.replace("\N{NO-BREAK SPACE}", " "), "R² = 0.997 on 8 rows"} <= set(
        words
    )
    user.type(user.window.model_panel.formula, "y ~ z")
    assert "y against z" in saved_words(user, monkeypatch), "a title belongs to its own plot"


def test_a_copy_of_predict_carries_the_prediction(user, monkeypatch):
    user.load(DATA, "y ~ x")
    user.state.set_view(what_if={"x": 5.0})
    page = user.show("predict")
    text = " ".join(saved_words(user, monkeypatch))
    assert page.answer.value.text() in text and "x = 5" in text


def test_a_copy_stacks_its_layers_as_the_screen_does(user):
    a, b, noise = np.random.default_rng(0).uniform(size=(3, 20_000))
    user.load({"a": a, "b": b, "y": noise}, "y ~ a + b")
    user.state.set_view(camera=(-90, 90))
    user.show("plane").canvas.setFocus()
    user.press(Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    image = QApplication.clipboard().image()
    middle = (
        image.copy(image.rect().adjusted(600, 500, -600, -500)).scaled(1, 1, mode=SMOOTH).pixelColor(0, 0)
    )
    assert middle.lightness() < 200, "the floor hides the points"
