from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from linreg_gui.document import Document, Example
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import Condition, fit, fit_spec
from linreg_gui.model.checks.anova import variance_inflation
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.checks.residual_tests import reset
from linreg_gui.model.checks.spread import uneven_spread
from linreg_gui.model.formulas.column_roles import is_code
from linreg_gui.model.formulas.spec import WeightKind
from linreg_gui.model.formulas.spline import spline
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.present.checks import reshaping
from linreg_gui.present.checks.check import Status, Topic
from linreg_gui.present.checks.checks import run_checks
from linreg_gui.present.checks.remedy_effect import what_changed
from linreg_gui.present.checks.weights import likely_kind
from tests.benchmarks.check_rates import KINDS, rate, simulate

N = 300
RNG = np.random.default_rng(5)
X, Z, E = RNG.uniform(1, 10, N), RNG.uniform(1, 10, N), RNG.normal(size=N)
ROW = np.arange(N)
DATE = np.datetime64("2020-01-01") + ROW.astype("m8[D]")
SHUFFLED = RNG.permutation(N)
WALK, OTHER_WALK = E.cumsum(), RNG.normal(0.1, 1, N).cumsum()
PERSON = RNG.normal(size=N)[ROW // 5]


def checks_of(result):
    return {check.topic: check for check in run_checks(Diagnostics(result))}


def warnings_of(result):
    return [topic for topic, check in checks_of(result).items() if check.status is Status.WARNING]


def labels(check):
    return [remedy.label for remedy in check.remedies]


def remedied(result, check, label):
    edit = check.remedies[labels(check).index(label)].edit
    document = edit(Document(result.table, Example("made up"), result.spec))
    return fit_spec(document.table, document.spec)


@pytest.mark.parametrize("kind", KINDS)
def test_rates_at_two_hundred_rows(kind):
    found = rate(kind, 200, 30)
    assert found >= 0.9 if KINDS[kind] else found <= 0.1


def test_a_feature_of_eight_rows_is_no_grade_and_can_be_logged():
    distance = np.array([58, 108, 150, 228, 779, 1434, 2873, 4495])
    result = fit({"x": distance, "y": np.round(0.2 * distance**1.5)}, "y ~ x")
    assert labels(checks_of(result)[Topic.CURVE])[0] == "Use ln(y) and ln(x)"


def test_a_trivial_flaw_in_a_long_table_is_no_warning():
    result = fit(*simulate("Trivially curved and fanned", 100_000, 3))
    assert reset(result).p < 1e-6
    assert warnings_of(result) == []


@pytest.mark.parametrize(
    ("topic", "formula", "y", "label"),
    [
        (Topic.CURVE, "y ~ x + z", Z + (X - 4) ** 2 + E, "Add x²"),
        (Topic.CURVE, "y ~ x + I(x**2)", (X - 4) ** 3 + E, "Use a flexible curve"),
        (Topic.CURVE, "y ~ date", np.maximum(ROW / 20, 5) + E, "Use a flexible curve"),
        (Topic.CURVE, "y ~ x", 9 * np.log(X) + E, "Use ln(x)"),
        (Topic.CURVE, "y ~ x + z", (X - 3) * (Z - 3) + E, "Add x × z"),
        (Topic.SPREAD, "y ~ x", np.exp(X / 4 + E / 4), "Use ln(y)"),
        (Topic.SPREAD, "y ~ x", X + X * E, "Use robust errors"),
        (Topic.NORMALITY, "y ~ x", np.exp(X / 50 + E / 2), "Use ln(y)"),
        (Topic.SERIAL, "y ~ x", X + np.convolve(E, np.ones(2))[:N], "Use Newey-West errors"),
        (Topic.SERIAL, "y ~ x", X + 2 * (ROW % 7 > 4) + E, "Add the weekday"),
        (Topic.SERIAL, "y ~ walk", WALK, "Model the changes"),
        (Topic.SERIAL, "y ~ drift", ROW / 50 + E, "Add a trend"),
        (Topic.SERIAL, "y ~ date", WALK, "Add the period before"),
        (Topic.INFLUENCE, "y ~ x", X + E + 14 * (ROW % 61 == 0), "Exclude these 5"),
        (Topic.COLLINEARITY, "y ~ x + z + twin", X + E, "Drop twin"),
        (Topic.COLLINEARITY, "y ~ x + z + double", X + E, "Drop double"),
        (Topic.SIZE, "y ~ x + C(many):z", X + E, "Drop many"),
        (Topic.RESTATEMENT, "y ~ x + z", np.exp(X), "Drop x"),
        (Topic.RESTATEMENT, "y ~ band + z", X, "Drop band"),
        (Topic.MISSING, "y ~ x + pool", X + E, "Treat missing as a level"),
        (Topic.TARGET_KIND, "y ~ x", 1.0 * (X + 2 * E > 7), "Fit a logistic curve"),
        (Topic.TARGET_KIND, "y ~ x", RNG.poisson(X / 5), "Use robust errors"),
    ],
)
def test_a_remedy_clears_its_check_in_any_order_of_rows(topic, formula, y, label):
    data = {"x": X, "z": Z, "twin": X + E[::-1] / 5, "double": 2 * X, "many": ROW % 75, "date": DATE, "y": y}
    data |= {"walk": OTHER_WALK, "drift": ROW / 50 + Z / 3, "band": np.where(X > 4, "high", "low")}
    data["pool"] = np.array(["big", "small", "", "", ""] * 60)
    before = fit({name: values[SHUFFLED] for name, values in data.items()}, formula)
    was = checks_of(before)[topic]
    assert was.status is Status.WARNING
    after = remedied(before, was, label)
    now = checks_of(after)[topic]
    assert now.status is not Status.WARNING
    said = f"Now: {now.verdict}." in what_changed(before, was, after, now)
    assert said == (now.status is not Status.NOT_JUDGED)


def test_one_extra_zero_is_named_and_fails_no_other_check():
    rng = np.random.default_rng(2)
    years = rng.uniform(0, 30, 1200)
    salary = 40_000 + 1_500 * years + rng.normal(0, 6_000, 1200)
    salary[700] *= 10
    result = fit({"name": [f"P{i}" for i in range(1200)], "years": years, "salary": salary}, "salary ~ years")
    checks = checks_of(result)
    assert warnings_of(result) == [Topic.INFLUENCE]
    check = checks[Topic.INFLUENCE]
    assert check.rows.tolist() == check.remedies[0].rows.tolist() == [700]
    assert "P700 (row 702)" in check.detail
    assert checks[Topic.NORMALITY].verdict == "Residuals near normal, but for 1 outlier"
    after = remedied(result, check, "Exclude it")
    assert "R²" not in what_changed(result, check, after, checks_of(after)[Topic.INFLUENCE])


def test_a_slip_is_named_by_its_id_and_in_the_sheets_units():
    pay = np.exp(10 + X / 10 + E / 20)
    pay[9] = 7
    data = {"rownames": ROW + 1, "Staff no": ROW, "x": X, "pay": pay}
    detail = checks_of(fit(data, "log(pay) ~ x"))[Topic.INFLUENCE].detail
    slope, intercept = np.polyfit(X, np.log(pay), 1)
    expected = np.exp(intercept + slope * X[9])
    assert detail.startswith(f"Staff no 9 (row 11): pay is 7 where the model expects {expected:,.0f}.")


@pytest.mark.parametrize(
    "y",
    [
        pytest.param(np.exp(X / 5 + 1.5 * E), id="a tail"),
        pytest.param(X + E + 30 * (ROW < 4), id="a level"),
        pytest.param(np.where(ROW % 70 == 9, 99, X + E), id="one value"),
        pytest.param(1.0 * (ROW % 70 == 9), id="a rare outcome"),
        pytest.param(X + E + 40 * (ROW % 10 == 9), id="too many"),
    ],
)
def test_exclusion_is_only_for_slips(y):
    checks = checks_of(fit({"x": X, "kind": np.where(ROW < 4, "rare", "usual"), "y": y}, "y ~ x"))
    assert any(check.status is Status.WARNING for check in checks.values())
    assert not [label for check in checks.values() for label in labels(check) if "Exclude" in label]


def test_a_polynomial_in_time_is_never_offered():
    check = checks_of(fit({"date": DATE, "y": (ROW / 50 - 2) ** 2 + E}, "y ~ date"))[Topic.CURVE]
    assert check.status is Status.WARNING and labels(check) == ["Use a flexible curve"]


@pytest.mark.parametrize("names", [(ROW // 5) * 7 + 100, np.array([f"S{i // 5}" for i in ROW])])
def test_repeated_measures_are_found_by_number_or_name(names):
    result = fit({"x": X[SHUFFLED], "who": names[SHUFFLED], "y": (X + PERSON + E)[SHUFFLED]}, "y ~ x")
    check = checks_of(result)[Topic.GROUPS]
    assert check.status is Status.WARNING and labels(check) == ["Cluster by who", "Compare within who"]
    assert checks_of(remedied(result, check, "Cluster by who"))[Topic.GROUPS].status is Status.ALLOWED
    assert warnings_of(remedied(result, check, "Compare within who")) == []


def test_a_column_that_merely_helps_is_a_suggestion():
    kind, age = RNG.integers(0, 3, N), RNG.integers(20, 60, N)
    result = fit(
        {"x": X, "kind": np.array(list("abc"))[kind], "age": age, "y": X + 2 * kind + age / 8 + E}, "y ~ x"
    )
    check = checks_of(result)[Topic.GROUPS]
    assert check.status is Status.FINE and labels(check) == ["Add kind"]


def test_a_panel_is_followed_within_its_groups():
    linked = np.convolve(E, np.ones(3))[:N]
    data = {"x": X, "shop": ROW // 15, "year": 2000 + ROW % 15, "y": X + linked}
    result = fit({name: values[SHUFFLED] for name, values in data.items()}, "y ~ x + C(shop)")
    check = checks_of(result)[Topic.SERIAL]
    assert "In order of year within shop" in check.detail and labels(check)[0] == "Cluster by shop"
    assert remedied(result, check, "Add the period before").n_used == N - 20


def test_a_sheet_sorted_by_a_feature_has_an_order_and_its_bend_is_no_link():
    x, drift = np.sort(X), np.convolve(E, 0.8 ** np.arange(30))[:N]
    assert Topic.SERIAL in warnings_of(fit({"x": x, "y": x + drift}, "y ~ x"))
    assert Topic.SERIAL not in warnings_of(fit({"x": x, "y": x**2 + E}, "y ~ x"))


def test_house_sales_in_order_of_an_id_are_no_series():
    assert (
        checks_of(fit({"id": ROW, "x": X, "y": X + WALK}, "y ~ x"))[Topic.SERIAL].status is Status.NOT_JUDGED
    )


def test_dropping_says_what_it_would_do_and_spares_a_confounder():
    data = {"x": X, "twin": X + E[::-1] / 5}
    both, alone = (
        sm.OLS(X + E, sm.add_constant(np.c_[X, data["twin"]][:, :k])).fit().params[1] for k in (2, 1)
    )
    check = checks_of(fit(data | {"y": X + E}, "y ~ x + twin"))[Topic.COLLINEARITY]
    assert f"Without twin, x would go from {both:.3g} to {alone:.3g}" in check.detail
    check = checks_of(fit(data | {"y": 3 * X - 2 * data["twin"] + E}, "y ~ x + twin"))[Topic.COLLINEARITY]
    assert check.status is Status.WARNING and not check.remedies


def test_no_tick_contradicts_its_table():
    result = fit({"x": X + 100, "z": Z, "y": X + E}, "y ~ x*z + I(x**2)")
    check = checks_of(result)[Topic.COLLINEARITY]
    assert check.status is Status.ALLOWED and f"{variance_inflation(result).gvif.max():,.0f}" in check.detail
    checks = checks_of(fit({"x": X, "rare": ROW == 9, "y": X + E}, "y ~ x + C(rare)"))
    assert checks[Topic.INFLUENCE].status is checks[Topic.SIZE].status is Status.ALLOWED
    checks = checks_of(fit({"x": X[:10], "y": (X + E)[:10]}, "y ~ x"))
    assert {checks[topic].status for topic in (Topic.CURVE, Topic.SPREAD, Topic.NORMALITY)} == {
        Status.NOT_JUDGED
    }


def test_a_fan_of_symmetric_noise_warns_of_spread_alone():
    document = Document.generated(Generator(n=100, seed=2, spread_ratio=30))
    assert warnings_of(fit_spec(document.table, document.spec)) == [Topic.SPREAD]


def test_weights_are_questioned_unless_they_act_as_precisions():
    weights = np.round(Z**2)
    check = checks_of(result := fit({"x": X, "w": weights, "y": X + E}, "y ~ x", weights="w"))[Topic.WEIGHTS]
    assert check.status is Status.WARNING and labels(check) == ["Survey weights", "Counts"]
    assert warnings_of(remedied(result, check, "Survey weights")) == []
    assert warnings_of(fit({"x": X, "w": weights, "y": X + E / Z}, "y ~ x", weights="w")) == []


@pytest.mark.parametrize(
    ("log_odds", "formula", "expected"),
    [
        (X - 5, "y ~ x + z", []),
        ((X - 5) ** 2 / 4 - 2, "y ~ x", [Topic.CURVE]),
        (X / 3 - 2 + 3 * PERSON, "y ~ x", [Topic.GROUPS]),
        (X - 5, "y ~ x + twin", [Topic.COLLINEARITY]),
        (X / 3 - 5, "y ~ x + z", [Topic.SIZE]),
    ],
)
def test_a_logistic_fit_has_its_own_checks(log_odds, formula, expected):
    y = np.where(log_odds + np.random.default_rng(3).logistic(size=N) > 0, "yes", "no")
    result = fit({"x": X, "z": Z, "twin": X + E / 5, "who": ROW // 5, "y": y}, formula)
    assert warnings_of(result) == expected
    assert not checks_of(result)[Topic.SPREAD].applies


def test_an_absorbed_category_hides_neither_a_bend_nor_a_slip():
    rng, store = np.random.default_rng(1), np.arange(60_000) % 6_000
    x = rng.normal(size=len(store))
    y = 5 * rng.normal(size=6_000)[store] + x + rng.normal(size=len(x))
    data = {"x": x, "store": store}
    assert warnings_of(fit(data | {"y": y}, "y ~ x + C(store)")) == []
    checks = checks_of(fit(data | {"y": y + x**2 / 2 + 90 * (np.arange(len(x)) == 7)}, "y ~ x + C(store)"))
    assert labels(checks[Topic.CURVE])[0] == "Add x²" and checks[Topic.INFLUENCE].rows.tolist() == [7]


def test_no_log_is_offered_for_a_target_with_a_zero():
    y = np.exp(X / 4 + E / 4)
    y[0] = 0
    assert labels(checks_of(fit({"x": X, "y": y}, "y ~ x"))[Topic.SPREAD]) == ["Use robust errors"]


def test_a_filter_that_leaves_one_row_a_level_is_still_checked():
    data = {"g": np.array(list("abcdef") * 50), "x": X, "y": E, "n": ROW}
    result = fit(data, "y ~ g*x", conditions=(Condition("n", "<", ("6",)),))
    assert warnings_of(result) == [Topic.SIZE]
    assert result.notices[0].message == "294 rows left out by the filter, which keeps those where n < 6."


def test_the_minister_steers_duncans_fit(reference):
    table, _ = read_spreadsheet(reference / "datasets" / "duncan.csv")
    check = checks_of(fit(table, "prestige ~ income + education"))[Topic.INFLUENCE]
    assert check.status is Status.WARNING and "minister" in check.detail


def test_one_row_off_an_exact_line_is_named():
    check = checks_of(fit({"x": np.arange(8), "y": [1, 3, 5, 7, 9, 11, 13, 16]}, "y ~ x"))[Topic.INFLUENCE]
    assert check.rows.tolist() == [7]


def test_groups_that_lie_along_the_line_can_still_reverse_it():
    x = X / 3 + 4 * (ROW % 3)
    result = fit({"x": x, "kind": np.array(list("abc"))[ROW % 3], "y": 12 * (ROW % 3) - x + 2 * E}, "y ~ x")
    assert checks_of(result)[Topic.GROUPS].verdict == "x reverses within kind"


def test_numbers_that_name_groups_are_not_given_a_curve():
    shop = SHUFFLED % 30
    result = fit({"x": X, "shop": shop, "y": X + 2 * PERSON[shop * 5] + E}, "y ~ x + shop")
    first = run_checks(Diagnostics(result))[0]
    assert (first.verdict, first.status) == ("shop acts as a category", Status.WARNING)
    assert not warnings_of(remedied(result, first, "Treat shop as a category"))


def test_a_ticked_code_is_a_category():
    data = {"zipcode": 98_000 + ROW % 30, "rooms": ROW % 7, "y": E}
    result = fit(data, "y ~ 1")
    document = Document(result.table, Example("made up"), result.spec)
    assert (
        document.with_feature("zipcode").with_feature("rooms").spec.formula.text == "y ~ C(zipcode) + rooms"
    )


def test_an_interaction_is_suggested():
    a, b = np.array(["p", "q"])[ROW % 2], np.array(["u", "v"])[ROW // 2 % 2]
    crossed = fit({"a": a, "b": b, "y": E + ((a == "p") == (b == "u"))}, "y ~ a + b")
    assert labels(checks_of(crossed)[Topic.CURVE])[0] in ("Add a × b", "Add b × a")


def test_numbered_answers_that_no_slope_suits_are_offered_as_a_category():
    race = SHUFFLED % 3 + 1
    coded = fit({"race": race, "y": E + 0.6 * (race == 2)}, "y ~ race")
    assert labels(checks_of(coded)[Topic.CURVE])[0] == "Treat race as a category"


def test_the_numbers_of_cities_that_were_seen_twice_are_no_amount():
    result = fit({"city": ROW // 2 + 1, "x": X, "y": X + 2 * E[::-1][ROW // 2] + E}, "y ~ x + city")
    assert checks_of(result)[Topic.GROUPS].verdict == "city acts as a category"


def test_weights_that_can_only_be_a_surveys_are_taken_as_such():
    data = {"x": X, "part": 100 * Z, "whole": Z.round(), "y": X + E, "tight": X + E / Z**0.5, "yes": E > 0}
    assert likely_kind(fit(data, "y ~ x"), "part") is WeightKind.SURVEY
    assert likely_kind(fit(data, "yes ~ x", logistic=True), "part") is WeightKind.SURVEY
    assert likely_kind(fit(data, "y ~ x"), "whole") is WeightKind.PRECISION
    assert likely_kind(fit(data, "tight ~ x"), "part") is WeightKind.PRECISION


def test_weights_may_be_huge_or_missing_in_every_row_that_is_fitted():
    data = {"x": X, "y": X + E, "w": Z, "huge": Z * 1e307, "none": Z * np.nan}
    plain = fit(data, "y ~ x")
    assert likely_kind(plain, "none") is WeightKind.PRECISION
    assert likely_kind(plain, "huge") is WeightKind.PRECISION
    specs = (replace(plain.spec, weights=name, weight_kind=WeightKind.SURVEY) for name in ("w", "huge"))
    usual, huge = (fit_spec(plain.table, spec).coefficients.se for spec in specs)
    assert huge == pytest.approx(usual)


def test_trending_series_whose_residuals_keep_returning_are_not_called_spurious():
    errors = np.convolve(np.random.default_rng(0).normal(size=N + 20), 0.65 ** np.arange(21), "valid")
    check = checks_of(fit({"date": DATE, "x": WALK, "y": 3 * WALK + errors}, "y ~ x"))[Topic.SERIAL]
    assert labels(check)[0] == "Use Newey-West errors"


def test_dates_called_month_are_not_taken_for_the_season():
    months = np.arange(96) // 2
    data = {"Month": (np.datetime64("2020-01") + months).astype("M8[D]"), "shop": np.resize(["a", "b"], 96)}
    result = fit(data | {"y": 5 * (months % 12 == 11) + E[:96] / 2}, "y ~ Month")
    seasonal = remedied(result, checks_of(result)[Topic.SERIAL], "Add the month")
    assert seasonal.spec.formula.features == ("Month", "Month of the year")


def test_a_reversal_is_seen_in_a_table_of_counts():
    data = {
        "passed": [True, False] * 4,
        "sex": ["m", "m", "f", "f"] * 2,
        "course": ["easy"] * 4 + ["hard"] * 4,
        "n": [630, 270, 80, 20, 20, 80, 270, 630],
    }
    result = fit(data, "passed ~ sex", weights="n", weight_kind=WeightKind.COUNT, logistic=True)
    assert checks_of(result)[Topic.GROUPS].verdict == "sex reverses within course"


def test_a_feature_that_costs_over_a_third_of_the_rows_is_named_unless_the_target_lacks_them_too():
    gappy = np.where(ROW % 5 < 2, np.nan, Z)
    data = {"x": X, "z": gappy, "y": X + E, "both": gappy + E}
    assert checks_of(fit(data, "y ~ x + z"))[Topic.MISSING].verdict == "Many rows lack z"
    assert checks_of(fit(data, "both ~ x + z"))[Topic.MISSING].status is Status.FINE


def test_ticking_answers_with_open_ends_loses_no_rows(tmp_path):
    answers = ["<5", *"5678" * 3, "10+"]
    (tmp_path / "a.csv").write_text("sleep,y\n" + "".join(f"{answers[i % 14]},{E[i]}\n" for i in range(N)))
    table = read_spreadsheet(tmp_path / "a.csv")[0]
    document = Document(table, Example("made up"), fit(table, "y ~ 1").spec).with_feature("sleep")
    assert fit_spec(table, document.spec).n_used == N


def test_an_interaction_with_empty_cells_is_not_offered():
    def offered(flag):
        season = ROW % 4
        data = {
            "season": np.array(list("abcd"))[season],
            "flag": flag * 1.0,
            "y": 4 * flag * (season == 1) + E,
        }
        return [
            label for check in checks_of(fit(data, "y ~ season + flag")).values() for label in labels(check)
        ]

    assert any("×" in label for label in offered(X > 5))
    assert not any("×" in label for label in offered((X > 5) & (ROW % 4 < 2)))


def test_a_trend_is_not_overturned_within_its_own_years():
    months = (np.datetime64("2000-01") + ROW).astype("M8[D]")
    y = ROW // 12 - ROW % 12 / 6 + E
    result = fit({"date": months, "Year": 2000 + ROW // 12, "y": y}, "y ~ date")
    assert checks_of(result)[Topic.GROUPS].status is Status.FINE


def test_a_series_dated_by_year_month_and_day_is_given_its_date():
    days = (np.datetime64("2020-09-01") + ROW).tolist()
    parts = {unit: [getattr(day, unit) for day in days] for unit in ("year", "month", "day")}
    result = fit(parts | {"y": WALK}, "y ~ year")
    dated = remedied(result, checks_of(result)[Topic.SERIAL], "Make a column of dates")
    assert dated.spec.formula.features == ("Date",) and (np.diff(dated.table["Date"].values) == 1).all()
    assert Topic.SERIAL not in warnings_of(fit(parts | {"x": X, "y": X + E}, "y ~ x"))


def test_an_interaction_in_a_series_must_hold_up_on_the_latest_rows():
    def offered(slope):
        result = fit({"date": DATE, "x": X, "z": Z, "y": X + Z + slope * (X - 5) * (Z - 5) + E}, "y ~ x + z")
        return [label for check in warnings_of(result) for label in labels(checks_of(result)[check])]

    assert any("×" in label for label in offered(0.5))
    assert not any("×" in label for label in offered(np.where(ROW < 240, 0.8, -0.3)))


def test_weekly_data_is_offered_the_week_where_months_are_too_coarse():
    days = np.datetime64("2019-01-04") + 7 * np.arange(208)
    peak = (days - days.astype("M8[Y]")).astype(int) // 7 == 50
    result = fit({"date": days, "y": 20 * peak + np.random.default_rng(0).normal(size=208)}, "y ~ date")
    seasonal = remedied(result, checks_of(result)[Topic.SERIAL], "Add the week of the year")
    assert seasonal.spec.formula.features == ("date", "Week")


def test_a_day_entered_twice_does_not_stand_in_the_way_of_a_lag():
    rows = np.append(np.arange(N), 5)
    result = fit({"date": DATE[rows], "y": WALK[rows]}, "y ~ date")
    assert remedied(result, checks_of(result)[Topic.SERIAL], "Add the period before").n_used == N - 1


def test_a_series_that_a_filter_cuts_out_of_a_larger_table_is_checked_and_can_be_lagged():
    at, place, age = np.indices((N, 2, 2)).reshape(3, -1)
    data = {"date": DATE[at], "geo": np.array(["a", "b"])[place], "age": np.array(["y", "o"])[age]}
    rules = (Condition("geo", "=", ("a",)), Condition("age", "=", ("y",)))
    result = fit(data | {"y": WALK[at] * (1 + place + age)}, "y ~ date", conditions=rules)
    lagged = remedied(result, checks_of(result)[Topic.SERIAL], "Add the period before")
    assert lagged.y == pytest.approx(WALK[1:])


def test_the_files_own_column_of_seasons_is_found_by_its_values():
    t = np.arange(96)
    result = fit({"t": t, "Mes": t % 12 + 1, "y": 5 * (t % 12 == 11) + E[:96] / 2}, "y ~ t")
    assert labels(checks_of(result)[Topic.SERIAL]) == ["Add Mes as seasons"]


def test_a_faint_sign_of_a_wrong_shape_warns_only_if_a_remedy_gains_much(reference):
    mammals = fit(read_spreadsheet(reference / "verdicts" / "mammals.csv")[0], "brain ~ body")
    assert Topic.SPREAD in warnings_of(mammals)
    fans = (fit({"x": X[:n], "y": (E * np.exp(X / 8))[:n]}, "y ~ x") for n in range(30, N, 5))
    faint = next(fan for fan in fans if 0.01 < uneven_spread(fan).p < 0.05)
    assert checks_of(faint)[Topic.SPREAD].status is Status.NOT_JUDGED


def test_on_many_rows_no_finer_curve_is_tried_once_a_log_has_done_the_job(monkeypatch):
    tried = []
    monkeypatch.setattr(reshaping, "spline", lambda x, pieces: tried.append(pieces) or spline(x, pieces))
    rng = np.random.default_rng(0)
    x = rng.lognormal(0, 1, 8_000)
    check = checks_of(fit({"x": x, "y": np.log(x) + rng.normal(0, 0.1, 8_000)}, "y ~ x"))[Topic.CURVE]
    assert labels(check)[0] == "Use ln(x)" and tried == [3]


def test_a_count_with_a_long_tail_is_an_amount_though_the_sheet_is_sorted_by_it():
    clicks = np.sort(np.random.default_rng(0).pareto(0.7, 1000).round())
    spent = np.log1p(clicks) + 3 * (clicks == 0) + np.random.default_rng(1).normal(size=1000)
    result = fit({"clicks": clicks, "spent": spent}, "spent ~ clicks")
    assert "Treat clicks as a category" not in labels(checks_of(result)[Topic.GROUPS])


def test_numbers_that_would_be_clusters_are_no_slope():
    rng, person = np.random.default_rng(0), np.arange(4000) // 20
    x = rng.normal(size=4000)
    data = {"resp": person, "x": x, "y": x + 0.3 * rng.normal(size=200)[person] + rng.normal(size=4000)}
    assert checks_of(fit(data, "y ~ x"))[Topic.GROUPS].verdict == "Rows of one resp are alike"
    assert checks_of(fit(data, "y ~ x + resp"))[Topic.GROUPS].verdict == "resp acts as a category"


def test_a_bend_that_throws_rows_far_off_is_not_slight():
    rng = np.random.default_rng(0)
    x = rng.lognormal(0, 0.6, 20_000)
    x[:3] = 14, 16, 18
    first = run_checks(Diagnostics(fit({"x": x, "y": rng.normal(size=20_000) - 1.2 * np.log(x)}, "y ~ x")))[0]
    assert (first.verdict, labels(first)[0]) == ("Bends along x", "Use ln(x)")


def test_two_categories_interact_and_do_not_bend():
    a, b = ROW % 2, ROW // 2 % 3
    data = {"arm": np.array(["p", "q"])[a], "when": np.array(["r", "s", "t"])[b], "y": 2 * a * b + E}
    check = checks_of(fit(data, "y ~ arm + when"))[Topic.CURVE]
    assert (check.verdict, check.status) == ("arm and when may interact", Status.WARNING)


def test_codes_with_the_year_of_their_edition_are_codes():
    assert is_code(fit({"Urban_Code_2013": ROW % 9, "y": E}, "y ~ 1").table["Urban_Code_2013"])


def test_a_count_that_all_but_fixes_the_target_is_no_category():
    orders = np.sort(ROW % 7)
    result = fit({"orders": orders, "y": 11 * orders + (-1) ** orders + E}, "y ~ orders")
    assert "category" not in checks_of(result)[Topic.GROUPS].verdict
