import numpy as np
import pytest

from linreg_gui.document import Document, Example
from linreg_gui.model import Table, fit, fit_spec
from linreg_gui.model.formulas.column_roles import label_column
from linreg_gui.present.checks.check import Topic
from linreg_gui.present.report.findings import subject
from tests.present.checks.test_checks import checks_of, remedied, warnings_of

RNG = np.random.default_rng(1)
AGE, HEAVY = RNG.uniform(18, 80, 300), RNG.lognormal(size=300)
RATING = np.minimum(RNG.geometric(0.7 - AGE / 200), 5)


def test_survey_weights_are_not_the_target_and_are_offered():
    weights = HEAVY / HEAVY.mean()
    document = Document.opened(Table.from_mapping({"age": AGE, "q": RATING, "weight": weights}), Example(""))
    assert document.spec.formula.text == "q ~ age"
    (remedy,) = checks_of(fit_spec(document.table, document.spec))[Topic.WEIGHTS].remedies
    weighted = fit_spec(document.table, remedy.edit(document).spec)
    assert weighted.spec.weight_kind == "survey"
    assert weighted.coefficients.estimate[1] == pytest.approx(np.polyfit(AGE, RATING, 1, w=weights**0.5)[0])


def test_what_people_weigh_is_no_survey_weight_but_frequencies_are_pointed_out():
    assert Topic.WEIGHTS not in warnings_of(fit({"age": AGE, "q": RATING, "weight": 60 + HEAVY}, "q ~ age"))
    table = {"ward": [*"aabb"], "died": ["no", "yes"] * 2, "Freq": [9, 4, 3, 7]}
    assert Topic.WEIGHTS in warnings_of(fit(table, "died ~ ward"))


def test_a_growth_factor_is_no_survey_weight():
    data = {"age": AGE, "q": RATING, "growth": HEAVY / HEAVY.mean()}
    assert Topic.WEIGHTS not in warnings_of(fit(data, "q ~ age"))


def test_a_rating_is_never_logged():
    checks = checks_of(fit({"age": AGE, "q": RATING}, "q ~ age")).values()
    assert not [remedy for check in checks for remedy in check.remedies if "ln(q)" in remedy.label]


def test_a_skewed_rating_raises_no_alarm():
    assert Topic.NORMALITY not in warnings_of(fit({"age": AGE, "q": RATING}, "q ~ age"))


def test_a_count_with_one_odd_value_is_offered_as_a_category():
    held = np.arange(300) % 9 + 1
    y = np.array([0, 0, 3, 1, 1, 1, 1, 1, 1, 1])[held] + AGE / 20 - 5
    curve = checks_of(fit({"held": held, "y": y}, "y ~ held"))[Topic.CURVE]
    assert curve.remedies[0].label == "Treat held as a category"


def test_the_event_is_a_ticked_box():
    box = np.where(RATING > 1, "Cheap", "Not selected")
    assert Document.opened(Table.from_mapping({"age": AGE, "box": box}), Example("")).spec.event == "Cheap"


def test_a_rank_by_the_target_is_no_group():
    score = np.sort(RNG.normal(size=(6, 50))).ravel()
    data = {"score": score, "age": AGE + 9 * score, "rank": np.arange(300) % 50 + 1}
    assert not checks_of(fit(data, "score ~ age"))[Topic.GROUPS].remedies


@pytest.mark.parametrize(
    ("name", "shown"), [("Why?", "“Why?”"), ("Rate Japan.", "“Rate Japan.”"), ("No.", "No.")]
)
def test_a_question_is_quoted_in_the_report(name, shown):
    assert subject(fit({"age": AGE, name: RATING}, f"`{name}` ~ age")) == shown


def test_ratings_and_answers_in_own_words_are_no_clusters():
    rng = np.random.default_rng(0)
    rating = np.where(rng.random(900) < 0.9, 5 * rng.integers(21, size=900), rng.integers(101, size=900))
    said = np.where(rng.random(900) < 0.6, rng.integers(4, size=900), np.arange(900))
    x, e = rng.normal(size=(2, 900))
    y = x + e + rng.normal(size=101)[rating] + rng.normal(size=900)[said]
    assert Topic.GROUPS not in warnings_of(
        fit({"ease": rating, "why": [f"a{i}" for i in said], "x": x, "y": y}, "y ~ x")
    )


def test_a_log_of_purchases_is_led_from_its_member_numbers_to_a_count():
    days = np.datetime64("2024-01-01") + RNG.integers(20, size=300)
    result = fit({"Member_number": RNG.integers(1000, 1060, 300), "Date": days}, "Member_number ~ Date")
    counted = remedied(result, checks_of(result)[Topic.TARGET_KIND], "Count the rows of each Date")
    assert counted.y.tolist() == np.unique(days, return_counts=True)[1].tolist()


def test_a_grade_that_holds_the_outcome_is_not_offered_as_its_confounder():
    rng = np.random.default_rng(0)
    belted = rng.integers(2, size=3000)
    injury = np.digitize(rng.normal(size=3000) - belted, [-1, 0, 1])
    dead = np.where((injury == 3) ^ (rng.random(3000) < 0.01), "yes", "no")
    assert (
        checks_of(fit({"belted": belted, "injury": injury, "dead": dead}, "dead ~ belted"))[
            Topic.GROUPS
        ].verdict
        == "No hidden groups"
    )


def test_remarks_that_few_rows_have_do_not_name_the_rows():
    remarks = [f"Lovely, thanks {i}" if i < 20 else "" for i in range(300)]
    assert label_column(Table.from_mapping({"age": AGE, "Review": remarks})) is None
