"""Playing lessons, presenting them, and making one's own."""

import subprocess
import sys
import zipfile

import numpy as np
import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

from linreg_gui.files.lessons import read_lesson, shipped_lessons
from linreg_gui.files.project import Project, read_project, write_project
from linreg_gui.gui.classroom.presenter import present_look
from linreg_gui.gui.classroom.teach_menu import Teaching
from linreg_gui.gui.extensions import full_window
from linreg_gui.gui.state.look import BODY, LIGHT
from tests.gui.user import User, spot

CONTROL = Qt.KeyboardModifier.ControlModifier
CLASS_LIST = "name,hours,score,note\nAnn,1,50,a\nBo,2,58,b\nCy,3,61,a\nDi,5,77,private\nEd,6,80,b\n"


@pytest.fixture
def teaching(user):
    return user.window.findChild(Teaching)


def play(user, teaching, text):
    teaching.lessons_menu.popup(user.window.pos())
    user.choose(teaching.lessons_menu, text)


def test_presenting_a_lesson_leaves_the_panels_their_widths(user, teaching):
    window, size, widths = user.window, user.window.size(), user.window.splitter.sizes()
    play(user, teaching, "3. The loss surface")
    for _ in range(2):
        user.press(Qt.Key.Key_F5)
    window.resize(size)
    user.press_button("Leave lesson")
    assert window.splitter.sizes() == widths


def test_leaving_a_lesson_brings_the_work_back_whole(user, teaching):
    state, generator = user.state, user.window.data_panel.generator
    for noise in ("50", "70"):
        user.type(generator.noise.box, noise)
    state.history.undo()
    state.select_rows([3])
    user.show("residuals")
    document, view, unsaved = state.document, state.view, user.window.isWindowModified()
    play(user, teaching, "3. The loss surface")
    user.press(Qt.Key.Key_PageDown)
    assert teaching.lesson_bar.position == 1 and state.view.steps == 12
    user.type(generator.noise.box, "1")
    user.press_button("Leave lesson")
    assert state.document is document and state.view == view and state.selection[3]
    assert user.window.isWindowModified() == unsaved and not teaching.lesson_bar.isVisible()
    state.history.redo()
    assert state.document.source.noise == 70
    state.history.setIndex(0)
    assert state.document.source.noise == 200


def test_a_clicker_goes_through_every_step_with_nothing_clipped(user, teaching, monkeypatch):
    window, size = user.window, QSize(1024, 768)
    monkeypatch.setattr(type(window.screen()), "size", lambda _: size)
    user.press(Qt.Key.Key_F5)
    assert window.isFullScreen() and user.state.look == present_look(LIGHT, size)
    window.resize(size)
    assert not any(part.isVisible() for part in (window.left, window.right, window.commands.toolbar))
    play(user, teaching, "1. The best line")
    for recipe in (recipe for script in shipped_lessons() for recipe in script.step):
        assert teaching.lesson_bar.caption.text() == recipe.caption and window.size() == size
        assert window.views.currentWidget().canvas.height() > 330 or recipe.view.activity == "working"
        for label in filter(QLabel.isVisible, window.findChildren(QLabel)):
            needed = label.heightForWidth(label.width()) if label.wordWrap() else label.sizeHint().height()
            assert needed <= label.height(), label.text()
        user.press(Qt.Key.Key_PageDown)
    user.press(Qt.Key.Key_PageUp)
    assert teaching.lesson_bar.position == len(shipped_lessons()[-1].step) - 2
    user.press(Qt.Key.Key_Escape)
    assert not window.isFullScreen() and window.left.isVisible() and user.state.look == LIGHT


def test_a_clickers_other_keys_turn_and_blank(user, teaching):
    user.press(Qt.Key.Key_F5)
    play(user, teaching, "3. The loss surface")
    bar, tabs = teaching.lesson_bar, user.window.views.tabBar()
    assert not tabs.isVisible() and not user.state.activity.run.isVisible()
    for key, position in ((Qt.Key.Key_Right, 1), (Qt.Key.Key_Space, 2), (Qt.Key.Key_Left, 1)):
        user.press(key)
        assert bar.position == position
    assert user.state.activity.run.isVisible() and not user.state.activity.rate.isVisible()
    for lifting in (Qt.Key.Key_B, Qt.Key.Key_Right):
        user.press(Qt.Key.Key_B)
        assert user.window.grab().toImage().pixelColor(20, 20).name() == "#000000"
        user.press(lifting)
        assert user.window.grab().toImage().pixelColor(2, 2).name() == "#ffffff" and bar.position == 1
    user.press(Qt.Key.Key_Right)
    box = user.state.activity.rate.box
    box.setFocus()
    QTest.keyClicks(box, "0.2")
    user.press(Qt.Key.Key_Left)
    assert bar.position == 2
    user.state.come_back()
    assert tabs.isVisible()


def test_an_explanation_stays_on_a_small_screen(user, teaching, monkeypatch):
    window, size = user.window, QSize(1024, 768)
    monkeypatch.setattr(type(window.screen()), "size", lambda _: size)
    teaching.lesson_bar.open_shipped(7)
    for _ in range(2):
        window.resize(size)
        user.wait()
        user.state.set_view(figures=None)
        window.headline.explainer.show()
        (tip,) = (top for top in QApplication.topLevelWidgets() if top.inherits("QTipLabel"))
        assert tip.isVisible() and tip.size().boundedTo(size) == tip.size()
        assert tip.font().pixelSize() == user.state.look.px(BODY)
        user.press(Qt.Key.Key_F5)


def test_the_rows_of_an_example_count_from_one(user, teaching):
    play(user, teaching, "11. The line by hand")
    user.state.select_rows([9])
    assert user.window.status.selection.summary.text().startswith("Row 10 ")


def test_the_feature_list_is_as_before_after_presenting(user, teaching):
    features = user.window.model_panel.features
    width = features.columnWidth(1)
    user.press(Qt.Key.Key_F5)
    user.press(Qt.Key.Key_Escape)
    assert features.columnWidth(1) == width


def test_no_key_opens_a_dialog_while_presenting(user, teaching):
    asked, document = [], user.state.document
    user.window.opener.may_discard = lambda: asked.append(True)
    user.press(Qt.Key.Key_F5)
    user.press(Qt.Key.Key_G, CONTROL)
    user.press(Qt.Key.Key_F1)
    user.window.commands.actions["blank_canvas"].trigger()
    assert not asked and user.window.manual is None and QApplication.activeModalWidget() is None
    assert user.state.suspended_work.document is document
    user.press(Qt.Key.Key_F5)
    user.press(Qt.Key.Key_G, CONTROL)
    assert asked


def test_a_clicker_alone_starts_the_lessons_and_no_other_window_is_left_up(user, teaching):
    user.press(Qt.Key.Key_F1)
    user.window.commands.actions["present"].trigger()
    assert not user.window.manual.isVisible()
    user.window.activateWindow()
    user.wait()
    for position in range(2):
        user.press(Qt.Key.Key_PageDown)
        assert teaching.lesson_bar.position == position and teaching.lesson_bar.isVisible()


def test_a_half_typed_number_stays_behind_with_its_step(user, teaching):
    play(user, teaching, "7. Break an assumption")
    box = teaching.scene_controls.sliders["curvature"].box
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "100")
    user.press(Qt.Key.Key_PageDown)
    assert user.state.document is teaching.lesson_bar.lesson.steps[1].document
    assert QApplication.focusWidget() is user.window.views.currentWidget().canvas


def test_pointing_at_a_point_does_not_give_the_best_line_away(user, teaching):
    play(user, teaching, "1. The best line")
    user.press(Qt.Key.Key_PageDown)
    canvas, table = user.window.views.page("fit").canvas, user.state.document.table
    for revealed in (False, True):
        user.state.set_view(reveal=revealed)
        user.wait()
        QTest.mouseMove(
            canvas.viewport(), spot(canvas, *(table[n].values[6 + revealed] for n in table.names))
        )
        assert canvas.card.isVisible() == revealed


def test_more_rows_make_a_narrower_pile_on_the_same_axis(user, teaching):
    canvas, seen = user.window.views.page("fit").canvas, []
    for position in (2, 3):
        teaching.lesson_bar.open_shipped(5, position)
        user.wait()
        seen.append(canvas.plots[1].home[0])
    assert seen[1] == pytest.approx(seen[0], abs=0.01)


def test_controls_under_the_plot_drive_the_scene(user, teaching):
    play(user, teaching, "7. Break an assumption")
    controls = teaching.scene_controls
    assert "Bends" in controls.checks.text()
    user.type(controls.sliders["curvature"].box, "0")
    assert controls.checks.text() == "Checks: no warnings"
    teaching.controls_menu.popup(user.window.pos())
    user.choose(teaching.controls_menu, "Noise")
    assert controls.sliders["noise"].box.value() == 200
    teaching.lesson_bar.open_shipped(8, 4)
    user.wait()
    user.click(controls.features["species"])
    assert "− 0.08502" in user.equation


def test_a_teachers_lesson_stands_alone_and_carries_only_what_it_shows(user, teaching, monkeypatch):
    source = user.open_text(CLASS_LIST)
    user.press(Qt.Key.Key_L, CONTROL)
    editor = teaching.editor
    assert "5 rows of hours and score" in editor.carried.text()
    user.type(editor.caption, "Study <b>pays</b>")
    user.state.set_view(activity="guess", guess=[40.0, 7.0])
    user.type(editor.caption, "Your turn")
    user.press_button("Earlier")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(user.folder / "week 1.2"), ""))
    user.press_button("Save…")
    path = user.folder / "week 1.2.linlesson"
    source.unlink()
    with zipfile.ZipFile(path) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert not any(secret in everything for secret in (b"Ann", b"private", user.folder.name.encode()))
    user.open(path)
    assert (
        teaching.lesson_bar.caption.text() == "Your turn" and user.equation == "predicted score = ? + ? hours"
    )
    assert user.state.activity.line == (40, 7)
    user.press(Qt.Key.Key_PageDown)
    assert teaching.lesson_bar.caption.text() == "Study <b>pays</b>"
    assert np.array_equal(user.state.result.y, [50, 58, 61, 77, 80])


def test_the_draft_outlives_the_window_and_a_slip(user, teaching):
    user.press(Qt.Key.Key_L, CONTROL)
    user.type(teaching.editor.caption, "First")
    user.press_button("Start anew")
    path = teaching.editor.draft.path
    assert not path.exists()
    user.press_button("Undo", user.window.banner)
    assert read_lesson(path).steps[0].caption == "First"
    assert sys.platform == "win32" or not path.parent.stat().st_mode & 0o077
    user.window.close()
    assert captions(editing_anew(user)) == ["First"]


def editing_anew(user):
    """Someone at the lesson editor of a further window."""
    window = full_window()
    user.qtbot.addWidget(window)
    with user.qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    other = User(user.qtbot, window, user.folder)
    other.press(Qt.Key.Key_L, CONTROL)
    return other


def captions(user):
    return [step.caption for step in user.window.findChild(Teaching).editor.steps]


def test_two_windows_keep_a_draft_each(user, teaching):
    user.press(Qt.Key.Key_L, CONTROL)
    user.type(teaching.editor.caption, "Monday")
    other = editing_anew(user)
    other.type(other.window.findChild(Teaching).editor.caption, "Tuesday")
    assert (captions(user), captions(other)) == (["Monday"], ["Tuesday"])
    user.window.close()
    other.window.close()
    later, found = editing_anew(user), []
    for _ in range(3):
        found += captions(later)
        later.press_button("Switch to it")
    assert sorted(found[:2]) == ["Monday", "Tuesday"] and found[2] == found[0]


def test_closing_waits_for_the_draft(user, teaching):
    user.load({"x": np.arange(30_000.0), "y": np.sin(np.arange(30_000))}, "y ~ x")
    user.press(Qt.Key.Key_L, CONTROL)
    for caption in ("One", "Two"):
        QTest.keyClicks(teaching.editor.caption, caption)
        QTest.keyClick(teaching.editor.caption, Qt.Key.Key_Return)
    user.window.opener.may_discard = lambda: True
    user.window.close()
    assert len(read_lesson(teaching.editor.draft.path).steps) == 2


def test_a_damaged_lesson_is_refused_and_the_work_stays(user):
    document = user.state.document
    user.open_text("not a lesson", "broken.linlesson")
    assert "broken.linlesson is damaged" in user.window.banner.text.text()
    assert user.state.document is document and user.state.suspended_work is None


def test_launching_loads_no_activity_or_lesson():
    script = (
        "import sys; from PySide6.QtWidgets import QApplication; app = QApplication([]);"
        "from linreg_gui.gui.extensions import full_window; window = full_window();"
        "print([m for m in sys.modules if 'lesson' in m or 'activities' in m or 'presenter' in m])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_a_blank_canvas_keeps_the_place_in_a_lesson(user, teaching):
    play(user, teaching, "4. Outliers and leverage")
    user.window.commands.actions["blank_canvas"].trigger()
    assert user.equation == "A blank canvas" and not teaching.lesson_bar.caption.isVisible()
    user.press(Qt.Key.Key_PageDown)
    assert teaching.lesson_bar.caption.text().startswith("An outlier in the middle")


def test_points_placed_by_hand_stay_unsaved_work_through_a_lesson(user, teaching):
    window, state = user.window, user.state
    window.commands.actions["blank_canvas"].trigger()
    canvas = window.views.page("fit").canvas
    for point in ((1, 2), (4, 4), (8, 5)):
        user.click(canvas.viewport(), spot(canvas, *point))
    state.select_rows([0])
    user.press_button("Delete selected")
    play(user, teaching, "4. Outliers and leverage")
    assert window.isWindowModified()
    user.press_button("Leave lesson")
    assert window.isWindowModified() and state.history.count() == 4
    write_project(Project(state.document, state.view), path := user.folder / "points.linreg")
    assert read_project(path).document.table["y"].values == pytest.approx([4, 5], abs=0.05)


def test_resetting_a_descent_that_has_just_begun_stops_it(user, teaching):
    play(user, teaching, "3. The loss surface")
    user.press(Qt.Key.Key_Right)
    activity = user.state.activity
    activity.run.click()
    user.press_button("Reset")
    assert activity.run.text() == "Descend"


def test_the_editor_has_no_key_in_front_of_a_class(user, teaching):
    teaching.lessons_menu.aboutToShow.emit()
    user.press(Qt.Key.Key_F5)
    user.press(Qt.Key.Key_L, Qt.KeyboardModifier.ControlModifier)
    assert user.state.look.presenting and not teaching.editor.isVisible()
