from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.model import Table, fit
from linreg_gui.model.fitting.carrying_over import first_spec
from linreg_gui.model.formulas.column_roles import frequency_column
from linreg_gui.model.formulas.forms import Form, form_of, with_form
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.formulas.opening import first_formula

ROW = np.arange(90)


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"age": np.cos(ROW), "rating": np.sin(ROW), "teacher": ROW % 45 + 1}, "rating"),
        ({"age": np.cos(ROW), "rating": np.sin(ROW), "shop_id": ROW % 9 * 100}, "rating"),
        ({"age": np.cos(ROW), "stars": ROW % 5 + 1}, "stars"),
        ({"Churn": np.where(ROW % 3, "No", "Yes"), "age": np.cos(ROW), "pay": np.sin(ROW)}, "Churn"),
        ({"default": ROW % 7 > 0, "age": np.cos(ROW), "y": np.where(ROW % 3, "no", "yes")}, "y"),
        ({"Survived": np.where(ROW % 2, "No", "Yes"), "age": ROW // 30, "n": ROW**2 % 41}, "n"),
        ({"is_fraud": ROW % 4 // 3, "age": np.cos(ROW), "cost": np.sin(ROW)}, "is_fraud"),
        ({"age": np.cos(ROW), "pay": np.sin(ROW), "union": np.where(ROW % 3, "No", "Yes")}, "pay"),
        ({"Quantity": ROW**2 % 7, "Price": np.cos(ROW), "Total_Amount": np.sin(ROW)}, "Total_Amount"),
        ({"Price": np.cos(ROW), "Weight": np.sin(ROW)}, "Price"),
        ({"Weight": np.cos(ROW), "Height": np.sin(ROW)}, "Weight"),
    ],
)
def test_the_first_target_is_the_likeliest_outcome(columns, target):
    assert first_formula(Table.from_mapping(columns)).target.name == target


@pytest.mark.parametrize("hours", [2, 8, 100, 1_000])
def test_a_clicked_cube_of_a_date_is_fitted_over_any_span(hours):
    steps = np.arange(60)
    table = Table.from_mapping(
        {"at": np.datetime64("2024-03-01") + steps * np.timedelta64(hours, "h"), "y": (steps - 30) ** 3}
    )
    formula = with_form(Formula.of("y", ["at"]), table["at"], Form.CUBE)
    assert form_of(formula, table["at"]) is Form.CUBE
    assert fit(table, formula).summary.r2 == pytest.approx(1)


WAGE, SCHOOL, WOBBLE = np.random.default_rng(0).uniform(1, 9, (3, 90))
EARNED = WAGE + SCHOOL


@pytest.mark.parametrize(
    ("columns", "formula"),
    [
        ({"wage": EARNED, "school": SCHOOL, "in_logs": np.log(EARNED).round(4)}, "wage ~ school"),
        ({"months": SCHOOL, "grams": EARNED * 28.35, "ounces": EARNED}, "grams ~ months"),
        (
            {"ads": WOBBLE + ROW / 30, "sales": EARNED.cumsum(), "before": np.roll(EARNED.cumsum(), 1)},
            "sales ~ ads",
        ),
        ({"length": EARNED, "school": SCHOOL + WOBBLE, "other": WAGE, "dose": ROW % 3}, "length ~ other"),
        ({"school": SCHOOL, "stay": EARNED, "hospital": ROW**2 // 700 * 3}, "stay ~ school"),
    ],
)
def test_restatements_lags_and_codes_are_passed_over(columns, formula):
    assert first_formula(Table.from_mapping(columns)).text == formula


YES = np.where(EARNED > 11, "yes", "no")


@pytest.mark.parametrize(
    ("columns", "formula"),
    [
        ({"denied": YES, "debt": WAGE, "other": WOBBLE}, "denied ~ debt"),
        ({"sugar": WAGE, "other": WOBBLE, "ill": (EARNED > 11) * 1}, "ill ~ sugar"),
        ({"visits": (EARNED - 9).clip(0) // 2, "illness": WAGE, "other": WOBBLE}, "visits ~ illness"),
        ({"female": (WOBBLE > 3) * 1, "hours": WAGE, "output": EARNED}, "output ~ hours"),
        (
            {"item": np.array([*"abc"])[ROW % 3], "other": WOBBLE, "price": (ROW % 3 + 2.5) ** 2},
            "price ~ other",
        ),
        ({"age": WAGE, "smokes": YES, "town": np.array([*"abc"])[ROW % 3]}, "smokes ~ age"),
        (
            {
                "id": ROW,
                "group": np.where(WAGE > 5, "a", "b"),
                "choice": np.where(EARNED > 11, "buy", "keep"),
            },
            "choice ~ group",
        ),
        ({"Status": np.where(EARNED > 11, "bad", "good"), "debt": WAGE, "price": WOBBLE}, "Status ~ debt"),
        ({"steam": EARNED, "temperature": WAGE}, "steam ~ temperature"),
        ({"power": WAGE, "mpg_city": EARNED + WOBBLE / 3, "mpg_road": EARNED}, "mpg_road ~ power"),
        ({"treatment": np.where(ROW % 2, "a", "b"), "before": WAGE, "after": EARNED}, "after ~ treatment"),
    ],
)
def test_a_file_opens_on_what_happened_and_what_was_given(columns, formula):
    assert first_formula(Table.from_mapping(columns)).text == formula


@pytest.mark.parametrize(
    ("n", "repeats", "is_counts"),
    [([9, 4, 0, 7], 1, True), ([1, 2, 3, 4], 1, False), ([9, 4, 0, 7], 2, False)],
)
def test_only_a_row_for_each_combination_makes_a_table_of_frequencies(n, repeats, is_counts):
    columns = {"arm": [*"aabb"] * repeats, "died": ["no", "yes"] * 2 * repeats, "n": n * repeats}
    assert (frequency_column(Table.from_mapping(columns)) is not None) == is_counts


def test_frequencies_weight_the_first_model_and_are_not_its_feature():
    columns = {"ward": [*"aabbccd"], "died": ["no", "yes"] * 3 + ["no"], "Freq": [9, 4, 3, 7, 5, 6, 2]}
    spec = first_spec(Table.from_mapping(columns))
    assert (spec.formula.text, spec.weights) == ("died ~ ward", "Freq")


def test_a_survey_opens_on_neither_a_nearly_empty_question_nor_free_text():
    other = [("ham", "fish")[int(EARNED[i] > 10)] if i < 12 else None for i in ROW]
    columns = {"town": np.where(WAGE + WOBBLE > 9, "a", "b"), "other": other, "score": EARNED}
    assert first_formula(Table.from_mapping(columns)).text == "score ~ town"
    words = {"view": np.array([*"abc"])[ROW % 3], "why": [f"reason {i % 40}" for i in ROW]}
    assert first_formula(Table.from_mapping(words)).target.name == "view"
    assert first_formula(Table.from_mapping(words | {"email": ROW * np.nan})).target.name == "view"


def test_a_yes_or_no_does_not_open_on_a_category_that_separates_it():
    columns = {"plan": [*"aaaabbbbcccc"], "town": [*"uvuvuvuuvuvv"], "churn": [*"nnnnnynnyyyy"]}
    assert first_formula(Table.from_mapping(columns)).text == "churn ~ town"


def test_a_column_that_is_filled_in_a_few_of_many_rows_is_no_target():
    x, rare = np.random.default_rng(0).normal(size=200_000), np.full(200_000, np.nan)
    rare[[7, 11]] = 1.5, 2.5
    assert first_formula(Table.from_mapping({"x": x, "y": x + x[::-1], "rare": rare})).target.name == "y"


@pytest.mark.parametrize(
    ("columns", "formula"),
    [
        ({"room": WOBBLE, "sugar": EARNED, "response": EARNED + WOBBLE[::-1] / 9}, "response ~ sugar"),
        ({"depth": ROW / 2, "noise": WOBBLE, "yield": ROW + WAGE}, "yield ~ depth"),
        ({"clock": ROW * 0.7, "pulse": WAGE + ROW / 9, "lap": ROW // 30}, "pulse ~ clock"),
        ({"memo": [f"m{int(x * 4)}" for x in EARNED], "fee": WOBBLE, "amount": EARNED}, "amount ~ fee"),
        ({"farm": (WOBBLE > 3) * 1, "lwage": EARNED, "school": SCHOOL}, "lwage ~ school"),
    ],
)
def test_the_first_picture_is_of_a_close_feature_and_explains_no_clock(columns, formula):
    assert first_formula(Table.from_mapping(columns)).text == formula


def test_a_survey_of_words_and_dates_opens_on_a_question():
    start = np.datetime64("2024-03-01") + ROW
    columns = {"Respondent ID": ROW + 500, "Start": start, "End": start + 1, "view": [*"abc"] * 30}
    assert first_formula(Table.from_mapping(columns)).target.name == "view"


def test_a_column_that_never_varies_is_no_target():
    columns = {"items": WAGE, "total": EARNED, "refunded amount": 0 * ROW}
    assert first_formula(Table.from_mapping(columns)).target.name == "total"


def test_a_file_does_not_open_on_the_number_that_its_outcome_was_cut_from():
    columns = {"hours": np.sin(ROW), "approved": ROW * 7 % 10 > 6, "points": ROW * 7 % 10 // 2}
    assert first_formula(Table.from_mapping(columns)).text == "approved ~ hours"


@pytest.mark.parametrize(
    ("file_name", "target"), [("data.csv", "seats"), ("airfares.csv", "fare"), ("Mile_2024.xlsx", "mileage")]
)
def test_a_file_opens_on_the_column_that_it_is_named_after(file_name, target):
    columns = {"load": WOBBLE, "fare": WAGE, "mileage": SCHOOL, "seats": EARNED + WOBBLE[::-1]}
    assert first_formula(Table.from_mapping(columns), file_name).target.name == target


def test_a_total_does_not_open_on_one_of_its_parts():
    columns = {"spending": EARNED / 3 + WOBBLE, "verbal": WAGE, "math": SCHOOL, "score": EARNED}
    assert first_formula(Table.from_mapping(columns)).text == "score ~ spending"


DAY = np.datetime64("2024-03-01") + ROW
ITEM = (WOBBLE // 1).astype(int)
GOODS = {"item": np.array([*"_abcdefgh"])[ITEM], "código": 4000 + ITEM**2}


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"day": DAY, "post": 0 * ROW + 108, "rain": np.where(ROW % 5 < 3, np.nan, WAGE)}, "rain"),
        ({"année": 2010 + ROW[:13], "hommes": WAGE[:13], "femmes": ROW[:13] + SCHOOL[:13]}, "femmes"),
        ({"saldo": WAGE, "referencia": 1_900_000_000 + ROW // 9 * 70_000_000 % 9**8 + ITEM}, "saldo"),
        ({"valor": EARNED + ITEM, **GOODS}, "valor"),
        ({"valor": EARNED, "serie": [*"abc"] * 30, "unidad": ["kg", "kg", "m"] * 30}, "valor"),
    ],
)
def test_constants_counters_references_and_units_are_no_target_in_any_language(columns, target):
    assert first_formula(Table.from_mapping(columns)).target.name == target


def test_the_time_of_day_is_no_target_but_a_duration_is():
    table = Table.from_mapping({"datum": DAY, "tijd": WOBBLE + 9, "koers": WAGE, "duur": EARNED / 6})
    table = table.with_columns([replace(table[name], unit="hours") for name in ("tijd", "duur")])
    assert first_formula(Table(table.columns[:3])).target.name == "koers"
    assert first_formula(table).target.name == "duur"


@pytest.mark.parametrize(
    "thin",
    [
        np.where(ROW[:12] < 5, 100 * WAGE[:12] + SCHOOL[:12] * 9, np.nan),
        np.array([*"aabbcdefghij"])[WAGE[:12].argsort().argsort()],
    ],
)
def test_the_first_feature_keeps_most_rows_and_has_several_to_a_level(thin):
    columns = {"thin": thin, "other": WOBBLE[:12], "amount": WAGE[:12]}
    assert first_formula(Table.from_mapping(columns)).text == "amount ~ other"
