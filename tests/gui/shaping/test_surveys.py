import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.shaping.test_shaping_window import dialog, from_menu

QUESTION = "Thinking of your last visit to one of our shops, " * 5 + "would you come again?"
ROW = np.arange(80)
ANSWERS = np.array(["Never", "Maybe", "Surely", "Don't know"])
GIVEN = ROW**2 // 7 % 4


@pytest.fixture
def levels(user):
    """The dialog that picking the question as the target leads to."""
    user.load({"age": ROW + 18, "spent": ROW % 9, QUESTION: ANSWERS[GIVEN], "Staff": ANSWERS[ROW % 4]})
    picker = user.window.model_panel.target
    picker.showPopup()
    picker.view().setCurrentIndex(picker.model().index(picker.findText(QUESTION), 0))
    QTest.keyClick(picker.view(), Qt.Key.Key_Return)
    user.choose(QApplication.activePopupWidget(), "Score its levels, or merge them into two…")
    return dialog(user)


def act(user, button, *names):
    listed = dialog(user).list
    for i, name in enumerate(names):
        at = listed.visualItemRect(listed.lines[listed.levels.index(name)]).center()
        modifier = Qt.KeyboardModifier.ControlModifier if i else Qt.KeyboardModifier.NoModifier
        user.click(listed.viewport(), at, modifier=modifier)
    user.press_button(button, dialog(user))


def test_answers_are_not_scored_in_the_order_of_the_alphabet(levels):
    assert not levels.apply_button.isEnabled() and "alphabet" in levels.message.text()


def test_a_set_of_questions_is_scored_and_one_becomes_the_target(user, levels):
    act(user, "Leave out", "Don't know")
    act(user, "Move up", "Never")
    user.click(levels.also)
    user.press_button("Apply", levels)
    assert user.state.result.spec.formula.target.name == f"{QUESTION} (1 to 3)"
    assert user.state.result.y.tolist() == (GIVEN[GIVEN < 3] + 1).tolist()
    np.testing.assert_equal(user.state.document.table["Staff (1 to 3)"].values[:4], [1, 2, 3, np.nan])


def test_answers_merged_into_two_get_a_logistic_fit(user, levels):
    act(user, "Merge", "Don't know", "Maybe", "Never")
    user.press_button("Apply", levels)
    assert user.state.result.event.level == "Surely"
    assert user.state.result.y.tolist() == (GIVEN == 2).tolist()


@pytest.mark.parametrize("merged", [(), ("Maybe", "Never")])
def test_a_table_of_frequencies_is_weighted_once_its_answers_are_scored_or_merged(user, merged):
    user.load({"view": [*ANSWERS[:3]] * 3, "town": [*"aaabbbccc"], "Freq": [9, 4, 3, 7, 5, 6, 2, 8, 11]})
    user.window.model_panel.scale_wanted.emit("view")
    if merged:
        act(user, "Merge", *merged)
    else:
        act(user, "Move up", "Never")
    user.press_button("Apply", dialog(user))
    assert user.state.result.n_cases == 55 and user.state.result.feature_names == ("town",)


def test_a_long_question_gets_two_lines_and_a_new_file_starts_at_the_top(user):
    user.load({"y": ROW, QUESTION: ROW % 3} | {f"x{i}": ROW**i % 11 for i in range(1, 40)})
    features = user.window.model_panel.features
    long, short = (features.visualItemRect(features.item_for(name)).height() for name in (QUESTION, "x9"))
    assert long >= 2 * features.fontMetrics().height() > short
    features.scrollToBottom()
    user.load({"y": ROW} | {f"z{i}": ROW**i % 11 for i in range(1, 40)})
    assert features.verticalScrollBar().value() == 0


def test_long_questions_leave_the_left_panel_on_the_screen(user):
    user.window.resize(1280, 720)
    names = ",".join(f'"{QUESTION} {i}"' for i in range(12))
    cells = np.random.default_rng(0).choice(["Yes", "No", "yes"], (80, 12))
    user.open_text("\n".join([names, *map(",".join, cells)]))
    assert len(user.state.document.source.notes) > 3 and user.window.model_panel.guess.isVisible()
    assert user.window.left.verticalScrollBar().maximum() == 0


def test_a_score_is_named_without_the_instructions_of_its_set(user):
    asked = "Please say how likely you are to do each of the following. "
    user.load({"y": ROW % 9, f"{asked}Return": ANSWERS[GIVEN], f"{asked}Complain": ANSWERS[ROW % 4]})
    made = from_menu(user, f"{asked}Return", "Order, merge or score levels…")
    user.click(made.score)
    user.press_button("Apply", made)
    assert user.state.document.table.names[-1] == "Return (1 to 4)"


def test_a_long_name_in_the_model_can_be_shortened(user):
    user.load({"y": ROW % 9, QUESTION: ROW % 4}, f"y ~ `{QUESTION}`")
    user.press_button("Shorten a long name…")
    user.type(dialog(user).name, "Return")
    assert user.state.result.spec.formula.text == "y ~ Return"


@pytest.mark.parametrize(
    ("answers", "name", "worths"),
    [
        (["3", "4", "5", "Not given"], "q (3 to 5)", [3, 4, 5, np.nan]),
        (["0 - Never", "2", "9", "10 - Surely"], "q (0 to 10)", [0, 2, 9, 10]),
        (["0", "1", "2", "3+"], "q (0 to 3)", [0, 1, 2, 3]),
        (["0", "1", "2", "3-5"], "q (1 to 4)", [1, 2, 3, 4]),
        (["5 - 17", "18 - 29", "30 - 64", "65 and up"], "q (1 to 4)", [1, 2, 3, 4]),
    ],
)
def test_answers_that_are_numbers_keep_them(user, answers, name, worths):
    user.load({"y": ROW % 9, "q": answers * 20})
    made = from_menu(user, "q", "Order, merge or score levels…")
    user.click(made.score)
    user.press_button("Apply", made)
    np.testing.assert_equal(user.state.document.table[name].values[:4], worths)


def test_the_worded_ends_of_a_numbered_scale_are_scored_once_they_are_in_place(user):
    answers = np.array(["Awful", "2", "3", "4", "Superb"])
    user.load({"y": ROW % 9, "age": ROW, "q": answers[ROW % 5]}, "y ~ q*age")
    made = from_menu(user, "q", "Order, merge or score levels…")
    user.click(made.score)
    assert made.message.text().startswith("No score for Awful and Superb")
    for _ in range(3):
        act(user, "Move up", "Awful")
    assert not made.message.text()
    user.press_button("Apply", made)
    assert user.state.document.table["q (1 to 5)"].values.tolist() == (ROW % 5 + 1).tolist()
    assert user.state.result.spec.formula.text == "y ~ `q (1 to 5)` + age + `q (1 to 5)`:age"


def test_a_question_that_lacks_one_answer_is_scored_on_the_same_scale(user):
    bands = np.array(["0-1", "2-5", "6-9", "10-20"])
    user.load({"age": ROW + 18, "calls": bands[ROW % 4], "visits": bands[ROW % 3 + 1]})
    user.window.model_panel.scale_wanted.emit("calls")
    user.click(dialog(user).also)
    user.press_button("Apply", dialog(user))
    assert user.state.document.table["visits (1 to 4)"].values[:3].tolist() == [2, 3, 4]


def test_a_survey_of_words_alone_opens_on_what_to_do_next(user):
    user.open_text("Staff,Food\n" + "\n".join(f"{ANSWERS[i % 4]},{ANSWERS[GIVEN[i]]}" for i in ROW))
    assert "score its answers" in user.window.headline.figures.text()
    assert user.window.headline.trouble.message is None


@pytest.mark.parametrize(
    "scale",
    [
        ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly Agree"],
        ["Never", "Rarely", "Sometimes", "Often", "Always"],
        ["Not important", "Somewhat important", "Very important"],
    ],
)
def test_a_worded_scale_starts_in_the_order_of_its_meaning(user, scale):
    user.load({"age": ROW + 18, "view": np.array(scale)[ROW % len(scale)]})
    assert list(user.state.document.table["view"].levels) == sorted(scale)
    user.window.model_panel.scale_wanted.emit("view")
    assert dialog(user).list.levels == scale
    user.press_button("Apply", dialog(user))
    assert user.state.result.y.tolist() == (ROW % len(scale) + 1).tolist()


def test_a_worded_scale_keeps_its_order_when_two_answers_are_merged(user):
    scale = np.array(["Never", "Rarely", "Sometimes", "Often", "Always"])
    user.load({"age": ROW + 18, "view": scale[ROW % 5]})
    user.window.model_panel.scale_wanted.emit("view")
    act(user, "Merge", "Often", "Always")
    user.press_button("Apply", dialog(user))
    assert user.state.result.y.tolist() == (ROW % 5 + 1).clip(max=4).tolist()


def test_a_question_that_lacks_one_answer_is_merged_into_the_same_two(user):
    answers = np.array(["hate", "dislike", "like", "love"])
    user.load({"age": ROW + 18, "tea": answers[ROW % 4], "cake": answers[ROW % 3 + 1]})
    user.window.model_panel.scale_wanted.emit("tea")
    user.click(dialog(user).also)
    act(user, "Merge", "like", "love")
    act(user, "Merge", "dislike", "hate")
    user.press_button("Apply", dialog(user))
    assert user.state.document.table["cake"].levels == ("dislike + hate", "like + love")
