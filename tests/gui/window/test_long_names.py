"""Long names can be told apart in every list."""

from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtGui import QFont, QFontMetrics
from PySide6.QtWidgets import QApplication

from linreg_gui.gui.plots.axis_text import level_ticks, number_ticks
from linreg_gui.gui.widgets.eliding import elided, on_two_lines
from linreg_gui.gui.widgets.styling import font, metrics
from linreg_gui.present.formatting.axes import Axis

QUESTIONS = [f"How satisfied are you with the {what} of our customer service?" for what in ("speed", "price")]
LISTS = [
    QUESTIONS,
    [f"Mortality rate, under-5, {sex} (per 1,000 live births)" for sex in ("female", "male")],
    [f"Life_expectancy_at_birth_total_years_{year}_estimate_revised" for year in (2018, 2019)],
    [f"{question}: {level}" for question in QUESTIONS for level in ("Agree", "Disagree")],
    [f"{'あ' * 30}{middle}{'い' * 30}" for middle in "甲乙"],
]


@pytest.mark.parametrize("names", LISTS)
def test_cut_names_fit_and_differ(qapp, names):
    sizes = QFontMetrics(QApplication.font())
    room = sizes.horizontalAdvance(names[0]) // 2
    cut = [elided(name, sizes, room, names) for name in names]
    assert len(set(cut)) == len(names) and max(map(sizes.horizontalAdvance, cut)) <= room
    assert elided(names[0], sizes, sizes.horizontalAdvance(names[0]), names) == names[0]


@pytest.mark.parametrize("names", LISTS[:3])
def test_names_on_two_lines_fit_and_differ(qapp, names):
    sizes = QFontMetrics(QApplication.font())
    room = sizes.horizontalAdvance(names[0]) // 3
    cut = [tuple(on_two_lines(name, sizes, room, names).splitlines()) for name in names]
    assert len(set(cut)) == len(names)
    assert all(len(lines) == 2 and max(map(sizes.horizontalAdvance, lines)) <= room for lines in cut)


def test_a_name_like_many_others_is_not_cut_to_crumbs(qapp):
    words = [
        "How",
        "comfortable",
        "do",
        "you",
        "feel",
        "when",
        "you",
        "pray",
        "aloud",
        "in",
        "public",
        "before",
        "a",
        "meal",
    ]
    names = [" ".join([*words[:count], "else"]) for count in range(1, len(words) + 1)]
    sizes = QFontMetrics(QApplication.font())
    cut = elided(names[-1], sizes, sizes.horizontalAdvance(names[-1]) // 3, names)
    assert cut.startswith("How com") and "meal" in cut


@pytest.fixture(params=["Open Sans", "DejaVu Sans"])
def system_font(request, qapp):
    """Open Sans has lines as tall as those of Windows' own font."""

    def use(chosen):
        qapp.setFont(chosen)
        font.cache_clear()
        metrics.cache_clear()

    before = qapp.font()
    use(QFont(request.param))
    yield
    use(before)


def test_rows_of_the_window_look_different(system_font, user):
    rng = np.random.default_rng(0)
    answers = rng.normal(size=30)
    # With the same values, only the names can make two rows differ.
    user.load(
        {"y": rng.normal(size=30), "x": rng.normal(size=30), **dict.fromkeys(QUESTIONS, answers)}, "y ~ x"
    )
    features = user.window.model_panel.features
    first, second = (
        features.viewport().grab(features.visualItemRect(features.item_for(q))) for q in QUESTIONS
    )
    assert first.toImage() != second.toImage()


def test_a_name_without_spaces_breaks_between_its_words(qapp):
    sizes = QFontMetrics(qapp.font())
    room = sizes.horizontalAdvance("wildlife_path_affect_livest")
    lines = on_two_lines("wildlife_path_affect_livestock_health", sizes, room, []).splitlines()
    assert lines == ["wildlife_path_affect", "_livestock_health"]


def test_a_name_too_wide_to_stand_beside_its_remark_gets_a_second_line(user):
    x = np.arange(2000.0)
    user.load({"y": x % 7, "x": x, "months_since_last_delinq": np.where(x < 1500, np.nan, x)}, "y ~ x")
    features = user.window.model_panel.features
    short, wide = (features.visualItemRect(features.topLevelItem(i)).height() for i in range(2))
    assert wide >= 2 * features.fontMetrics().height() > short


def test_a_dotted_name_breaks_at_a_dot(qapp):
    sizes = QFontMetrics(qapp.font())
    lines = on_two_lines("economic.cond.household", sizes, sizes.horizontalAdvance("economic.cond.house"), [])
    assert lines.splitlines() == ["economic.cond", ".household"]


def test_a_name_in_camel_case_breaks_between_its_words(qapp):
    sizes = QFontMetrics(qapp.font())
    lines = on_two_lines("EnvironmentSatisfaction", sizes, sizes.horizontalAdvance("EnvironmentSatisfa"), [])
    assert lines.splitlines() == ["Environment", "Satisfaction"]


def test_ticks_on_a_log_scale_do_not_touch(user):
    for length in range(200, 500, 10):
        ticks = number_ticks(Axis(log_base=10), 2.7, 4.3, length, False, user.state.look).ticks
        assert all(
            (b.value - a.value) / 1.6 * length > (a.width + b.width) / 2 + 4 for a, b in pairwise(ticks)
        )


def test_a_squeezed_list_keeps_its_ticked_feature_in_sight(user):
    names = [f"Percent employment change in sector {i}" for i in range(7)]
    user.load({name: np.arange(9.0) % 4 for name in (*names, "y")}, f"y ~ `{names[-1]}`")
    features = user.window.model_panel.features
    features.setMaximumHeight(features.minimumHeight())
    user.wait()
    assert features.viewport().rect().contains(features.visualItemRect(features.item_for(names[-1])).center())


def test_names_of_many_words_wrap_rather_than_slant(user):
    axis = Axis(levels=("New South Wales Far West", "Victoria"))
    assert not level_ticks(axis, -0.5, 1.5, 110, False, user.state.look, 200).slant


def test_a_name_breaks_at_a_slash(qapp):
    sizes = QFontMetrics(qapp.font())
    lines = on_two_lines("Värdepapper/beskrivning", sizes, sizes.horizontalAdvance("Värdepapper/beskriv"), [])
    assert lines.splitlines() == ["Värdepapper", "/beskrivning"]


def test_names_as_long_as_a_paragraph_leave_room_for_the_coefficients(system_font, user):
    x, (speed, price) = np.arange(20.0), (" ".join([question] * 5) for question in QUESTIONS)
    user.load({speed: x, price: 3 + 2 * x}, f"`{price}` ~ `{speed}`")
    assert user.equation.count("…") == 2 and "= 3 + 2 How" in user.equation
    assert price in user.window.headline.equation.toolTip().replace("\n", " ")
