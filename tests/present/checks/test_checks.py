import numpy as np
import pytest

from linreg_gui.document import Document, Example
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import Condition, fit, fit_spec
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.present.checks.checks import Status, Topic, run_checks
from linreg_gui.present.checks.remedy_effect import what_changed
from tests.benchmarks.check_rates import KINDS, rate, simulate

N = 300
RNG = np.random.default_rng(5)
X, Z, E = RNG.uniform(1, 10, N), RNG.uniform(1, 10, N), RNG.normal(size=N)


def card_of(result):
    return {check.topic: check for check in run_checks(Diagnostics(result))}


def warnings_of(result):
    return [topic for topic, check in card_of(result).items() if check.status is Status.WARNING]


@pytest.mark.parametrize("kind", KINDS)
def test_rates_at_two_hundred_rows(kind):
    found = rate(kind, 200, 50)
    assert found >= 0.9 if KINDS[kind] else found <= 0.1


def test_a_trivial_flaw_in_a_long_table_is_no_warning():
    result = fit(*simulate("Trivially curved and fanned", 100_000, 3))
    assert Diagnostics(result).reset.p < 1e-6
    assert warnings_of(result) == []


def test_one_extra_zero_is_named_and_fails_no_other_check():
    rng = np.random.default_rng(2)
    years = rng.uniform(0, 30, 1200)
    salary = 40_000 + 1_500 * years + rng.normal(0, 6_000, 1200)
    salary[700] *= 10
    result = fit({"name": [f"P{i}" for i in range(1200)], "years": years, "salary": salary}, "salary ~ years")
    assert warnings_of(result) == [Topic.INFLUENCE]
    check = card_of(result)[Topic.INFLUENCE]
    assert check.rows.tolist() == check.remedies[0].rows.tolist() == [700]
    assert "P700 (row 702)" in check.detail


def test_a_slip_is_named_by_its_id_and_in_the_sheets_units():
    pay = np.exp(10 + X / 10 + E / 20)
    pay[9] = 7
    data = {"rownames": np.arange(N) + 1, "Staff no": np.arange(N), "x": X, "pay": pay}
    detail = card_of(fit(data, "log(pay) ~ x"))[Topic.INFLUENCE].detail
    slope, intercept = np.polyfit(X, np.log(pay), 1)
    expected = np.exp(intercept + slope * X[9])
    assert detail.startswith(f"Staff no 9 (row 11): pay is 7 where the model expects {expected:,.0f}.")


def test_far_rows_that_make_up_a_level_fail_no_other_check():
    make, y = np.array(["a", "b"] * (N // 2)), X + E
    make[:2], y[:2] = "c", (90, 30)
    assert warnings_of(fit({"x": X, "make": make, "y": y}, "y ~ x + make")) == [Topic.INFLUENCE, Topic.SIZE]


@pytest.mark.parametrize(
    ("topic", "formula", "y", "label"),
    [
        (Topic.CURVE, "y ~ x + z", Z + (X - 4) ** 2 + E, "Add x²"),
        (Topic.CURVE, "y ~ x + I(x**2)", (X - 4) ** 3 + E, "Add x³"),
        (Topic.CURVE, "y ~ date", (np.arange(N) / 50 - 2) ** 2 + E, "Add date²"),
        (Topic.CURVE, "y ~ x", 9 * np.log(X) + E, "Use log(x)"),
        (Topic.CURVE, "y ~ x + z", (X - 3) * (Z - 3) + E, "Add x × z"),
        (Topic.SPREAD, "y ~ x", np.exp(X / 4 + E / 4), "Use log(y)"),
        (Topic.SPREAD, "y ~ x", X + X * E, "Use robust errors"),
        (Topic.NORMALITY, "y ~ x", np.exp(X / 50 + E / 2), "Use log(y)"),
        (Topic.SERIAL, "y ~ x", X + np.convolve(E, np.ones(5))[:N], "Use Newey-West errors"),
        (Topic.INFLUENCE, "y ~ x", X + E + 12 * (np.arange(N) % 60 == 0), "Exclude all 5"),
        (Topic.COLLINEARITY, "y ~ x + z + twin", X + E, "Drop twin"),
        (Topic.COLLINEARITY, "y ~ x + z + double", X + E, "Drop double"),
        (Topic.SIZE, "y ~ x + C(many)", X + E, "Drop many"),
        (Topic.SIZE, "y ~ x + C(rare)", X + E, "Exclude it"),
    ],
)
def test_a_remedy_clears_its_check(topic, formula, y, label):
    order = np.arange(N)
    data = {"x": X, "z": Z, "twin": X + E[::-1] / 5, "double": 2 * X, "many": order % 75, "rare": order == 9}
    before = fit(data | {"date": np.datetime64("2020-01-01") + order.astype("m8[D]"), "y": y}, formula)
    was = card_of(before)[topic]
    assert was.status is Status.WARNING
    edit = {remedy.label: remedy.edit for remedy in was.remedies}[label]
    document = edit(Document(before.table, Example("made up"), before.spec))
    after = fit_spec(document.table, document.spec)
    now = card_of(after)[topic]
    assert now.status is not Status.WARNING
    assert f"Now: {now.verdict}." in what_changed(before, was, after, now)


def test_powers_and_interactions_do_not_count_as_overlap():
    assert warnings_of(fit({"x": X + 100, "z": Z, "y": X + E}, "y ~ x*z + I(x**2)")) == []


def test_rows_sorted_by_the_target_are_not_called_dependent():
    order = np.argsort(X + E)
    result = fit({"x": X[order], "y": (X + E)[order]}, "y ~ x")
    assert card_of(result)[Topic.SERIAL].status is Status.NOT_JUDGED


def test_no_log_is_offered_for_a_target_with_a_zero():
    y = np.exp(X / 4 + E / 4)
    y[0] = 0
    card = card_of(fit({"x": X, "y": y}, "y ~ x"))
    assert [remedy.label for remedy in card[Topic.SPREAD].remedies] == ["Use robust errors"]


def test_rows_in_order_of_a_feature_are_checked_for_dependence():
    drift = np.convolve(E, 0.8 ** np.arange(30))[:N]
    assert Topic.SERIAL in warnings_of(fit({"x": np.sort(X), "y": np.sort(X) + drift}, "y ~ x"))
    assert warnings_of(fit({"x": np.sort(X), "y": np.sort(X) + E}, "y ~ x")) == []


def test_a_filter_that_leaves_one_row_a_level_still_gets_a_card():
    data = {"g": np.array(list("abcdef") * 50), "x": X, "y": E, "n": np.arange(N)}
    result = fit(data, "y ~ g*x", conditions=(Condition("n", "<", ("6",)),))
    assert warnings_of(result) == [Topic.SIZE]


def test_the_minister_steers_duncans_fit(reference):
    table, _ = read_spreadsheet(reference / "datasets" / "duncan.csv")
    check = card_of(fit(table, "prestige ~ income + education"))[Topic.INFLUENCE]
    assert check.status is Status.WARNING and "minister" in check.detail
