"""The window for those who use no mouse, or a screen reader."""

from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible, QAction, QKeySequence, QScreen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QMenu, QWidget

from linreg_gui.gui.classroom.catalogue import ACTIVITIES
from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.shaping.shaper import Shaper
from linreg_gui.gui.views.pictures import PICTURES

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
RNG = np.random.default_rng(1)
ROWS = "month,size,age,town,sold,price\n" + "".join(
    f"{2015 + i // 12}-{i % 12 + 1:02}-01,{size:.2f},{age:.1f},{'abcdef'[i % 6]},{'yes' if e > 0 else 'no'},"
    f"{size**3 + age + i % 6 + e:.2f}\n"
    for i, (size, age, e) in enumerate(RNG.uniform((1, 0, -2), (6, 30, 2), (96, 3)))
)


def start(user, formula):
    user.window.opener.may_discard = lambda: True
    user.window.opener.open(user.open_text(ROWS), formula)
    user.wait()


def name_of(widget):
    """What a screen reader would say. On Linux Qt says a drop-down's value in place of its name."""
    if isinstance(widget, QComboBox):
        return widget.accessibleName()
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def nameless(top):
    return {
        f"{type(widget).__name__} in {type(widget.parentWidget()).__name__}"
        for widget in top.findChildren(QWidget)
        if widget.isVisible()
        and (
            isinstance(widget, QAbstractButton | Canvas)
            or (widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy())
        )
        and not any(map(str.isalnum, name_of(widget)))
    }


def tab_to(user, name):
    for _ in range(80):
        if name_of(focused := QApplication.focusWidget()).startswith(name):
            return focused
        QTest.keyClick(focused, Key.Key_Tab)
    pytest.fail(f"Tab never reaches {name}")


def test_every_control_and_plot_has_a_name(user):
    window, missing = user.window, set()

    def look(**view):
        user.state.set_view(**view)
        user.wait()
        missing.update(nameless(window))

    for key in ACTIVITIES:
        look(activity=key)
    look(activity=None)
    user.press_button("Break an assumption")
    user.press_button("Options")
    look()
    start(user, "price ~ size + age + town + month")
    user.state.select_rows([3])
    for tab in window.views.titles:
        look(tab=tab)
    for question in ("why", "solve"):
        look(tab="predict", question=question)
    for page in ("help", "ridge", "lasso", "huber"):
        look(tab="compare", compare_page=page)
    for formula, focus in (
        ("price ~ month", "month"),
        ("sold ~ size + town", None),
        ("price ~ town", "town"),
    ):
        start(user, formula)
        for picture in PICTURES:
            look(tab="fit", focus=focus, picture=picture.key)
    window.commands.actions["add_scene"].trigger()
    look()
    assert not missing


def test_every_dialog_fits_the_screen_names_its_controls_and_closes_with_escape(user, monkeypatch):
    actions, shaper, missing = user.window.commands.actions, user.window.findChild(Shaper), set()
    # What is left of 1920 by 1080 pixels at 175%.
    laptop = QSize(1097, 570)
    monkeypatch.setattr(QScreen, "availableSize", lambda _: laptop)
    start(user, "price ~ size")
    keys = "new_column new_table correlations report class_set about manual"
    actions["copy"].menu().aboutToShow.emit()
    titled = next(action for action in actions["copy"].menu().actions() if "title" in action.text())
    others = (
        lambda: user.press_button("Import settings…"),
        lambda: shaper.tidy_levels("town"),
        lambda: shaper.rename("town"),
        shaper.roll_up,
    )
    for show in (*(actions[key].trigger for key in keys.split()), titled.trigger, *others):
        show()
        user.wait()
        (dialog,) = filter(QDialog.isVisible, user.window.findChildren(QDialog))
        missing |= nameless(dialog)
        assert dialog.windowTitle() and dialog.height() < laptop.height()
        QTest.keyClick(dialog, Key.Key_Escape)
        assert not dialog.isVisible()
    assert not missing


def test_no_two_entries_share_a_mnemonic_or_a_shortcut(user):
    window = user.window
    for menu in (window.menuBar(), *window.findChildren(QMenu)):
        if isinstance(menu, QMenu):
            menu.aboutToShow.emit()
        letters = Counter(QKeySequence.mnemonic(action.text()).toString() for action in menu.actions())
        assert not [letter for letter, count in letters.items() if letter and count > 1]
    shortcuts = Counter(
        keys.toString() for action in window.findChildren(QAction) for keys in action.shortcuts()
    )
    assert max(shortcuts.values()) == 1


def test_a_question_is_answered_by_keyboard_alone(user):
    state = user.state
    start(user, "price ~ size + age + town")
    tab_to(user, "Effects")
    user.press(Key.Key_Space)
    assert state.view.focus == "size"
    user.press(Key.Key_Space)
    tab_to(user, "Points")
    user.press(Key.Key_Right)
    assert state.view.picture == "overview" and QApplication.focusWidget().text() == "Overview"

    before = state.document.spec
    tab_to(user, "Straightness")
    user.press(Key.Key_Tab)
    user.press(Key.Key_Space)
    assert state.document.spec != before
    user.press(Key.Key_Z, CONTROL)

    tab_to(user, "+ New column")
    user.press(Key.Key_Space)
    QTest.keyClicks(QApplication.activeModalWidget().focusWidget(), "size / 2 + age ^ 2")
    user.press(Key.Key_Return, widget=QApplication.activeModalWidget().focusWidget())
    assert len(state.document.spec.formula.features) == 4
    user.window.activateWindow()
    user.wait()

    user.press(Key.Key_4, CONTROL)
    assert user.window.views.isAncestorOf(QApplication.focusWidget())
    QTest.keyClicks(tab_to(user, "age"), "7")
    user.press(Key.Key_Return)
    assert state.view.what_if == {"age": 7}
    tab_to(user, "What if")
    user.press(Key.Key_Right)
    assert state.view.question == "why" and QApplication.focusWidget().text() == "Why"
    user.press(Key.Key_R, CONTROL | Qt.KeyboardModifier.ShiftModifier)
    report = QApplication.activeModalWidget()
    for _ in range(2):
        QTest.keyClick(report.focusWidget(), Key.Key_Tab)
    assert report.focusWidget() is next(iter(report.ticks.values()))
    report.reject()
