import re
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from linreg_gui.model import Column, ErrorKind, Errors, Kind, Split, Table, fit
from linreg_gui.model.checks.anova import marginal_anova
from linreg_gui.present.formatting.quantities import quantity
from linreg_gui.present.results.effects import MOST_A_FEATURE, effect_sentences
from linreg_gui.present.results.feature_effects import feature_effects
from linreg_gui.present.tables import explanations
from linreg_gui.present.tables.all_tables import TABLES

X = np.arange(1.0, 41)
G = np.array(["a", "b"] * 20)
NOISE = np.random.default_rng(1).normal(size=40)


def said(data, formula, **options):
    return [sentence.text for sentence in effect_sentences(fit(data, formula, **options))]


@pytest.mark.parametrize(
    ("formula", "y", "expected"),
    [
        ("y ~ x", 5 - 2 * X, "Where x is 1 higher, y is on average 2 lower."),
        ("log(y) ~ x", 0.8**X, "Where x is 1 higher, y is typically 20% lower."),
        ("log10(y) ~ x", 1.5**X, "Where x is 1 higher, y is typically 50% higher."),
        ("log(y) ~ log(x)", X**2, "Where x is 10% higher, y is typically 21% higher."),
        ("y ~ log(x)", 100 * np.log(X), "Where x is 10% higher, y is on average 9.53 higher."),
        ("y ~ sqrt(x)", 10 * np.sqrt(X), "Where x is 9 rather than 8, y is on average 1.72 higher."),
        ("y ~ x + I(x**2)", (X - 20) ** 2, "Where x is 9 rather than 8, y is on average 23 lower."),
        ("y ~ x + I(x**2)", (X - 20) ** 2, "Where x is 33 rather than 32, y is on average 25 higher."),
        (
            "y ~ x + I(x**2)",
            (X - 20) ** 2,
            "Where x is 39 rather than 20 (the curve turns near 20), y is on average 361 higher.",
        ),
        ("y ~ x*g", X * (1 + 2 * (G == "b")), "It is 3 higher when g is “b”."),
        (
            "y ~ x*g",
            X * (1 + 2 * (G == "b")),
            "Where g is “b” rather than “a”, y is on average 16 higher when x is 8.",
        ),
        ("y ~ g - 1", 3.0 + 4 * (G == "b"), "Where g is “b” rather than “a”, y is on average 4 higher."),
        (
            "y ~ x + flag",
            X + 7 * (G == "b"),
            "Where flag is TRUE rather than FALSE, y is on average 7 higher, with x held fixed.",
        ),
        ("y ~ years(day)", X * 100, "Where day is 1 year later, y is on average 365 higher."),
        ("y ~ big", X, "Where big is 10,000 higher, y is on average 10 higher."),
        ("y ~ small", X, "Where small is 0.01 higher, y is on average 10 higher."),
    ],
)
def test_known_effects(formula, y, expected):
    day = np.datetime64("2020-01-01") + 100 * X.astype(int).astype("m8[D]")
    data = {"x": X, "g": G, "flag": G == "b", "day": day, "big": X * 1000, "small": X / 1000, "y": y}
    assert expected in said(data, formula)


def test_units():
    table = Table.from_mapping({"rate": X, "pay": 1500 * X})
    table = table.with_columns([replace(table["rate"], unit="%"), replace(table["pay"], unit="$")])
    assert said(table, "pay ~ rate") == [
        "Where rate is 1 percentage point higher, pay is on average $1,500 higher."
    ]


def test_the_interval_follows_the_errors_and_the_level():
    y = X + NOISE * X / 2
    low, high = sm.OLS(y, sm.add_constant(X)).fit(cov_type="HC3", use_t=True).conf_int(0.1)[1]
    (text,) = said({"x": X, "y": y}, "y ~ x", errors=Errors(ErrorKind.HC3), level=0.9)
    assert f"(90% interval: {low:.3g} to {high:.3g})" in text


def test_an_interval_across_zero_says_so():
    (text,) = said({"x": X, "y": NOISE}, "y ~ x")
    assert "lower to" in text
    assert "perhaps no different" in text


def test_nothing_is_said_of_a_combination_that_no_row_has():
    h = np.where((G == "b") | (X < 20), "p", "q")
    texts = said({"g": G, "h": h, "y": NOISE}, "y ~ g*h")
    assert sorted(text.split(" when ")[1][:8] for text in texts) == ["g is “a”", "h is “p”"]


def test_many_levels_give_one_sentence():
    g = np.arange(90) % 9
    assert said({"g": g, "y": 10.0 * g}, "y ~ C(g)") == [
        "Where g is “8” (10 rows) rather than “0” (10 rows), y is on average 80 higher. "
        "Those are the extremes of its 9 levels."
    ]


@pytest.mark.parametrize(
    ("noise", "lowest", "aside"), [(1, "0", ""), (100, "1", ", leaving out 1 with too few rows")]
)
def test_a_small_level_is_an_extreme_only_if_it_is_measured_well_enough(noise, lowest, aside):
    g = np.repeat(np.arange(9), [20] + [400] * 8)
    (text,) = said({"g": g, "y": 10.0 * g + noise * (-1) ** np.arange(len(g))}, "y ~ C(g)")
    assert f"rather than “{lowest}”" in text and text.endswith(f"of its 9 levels{aside}.")


def test_many_comparisons_give_few_sentences():
    rng = np.random.default_rng(0)
    texts = said(
        {"g": np.arange(400) % 20, "x": rng.normal(size=400), "y": rng.normal(size=400)}, "y ~ x*C(g)"
    )
    assert len(texts) == MOST_A_FEATURE + 2
    assert any("of 20 comparisons for x" in text for text in texts)


@pytest.mark.parametrize("y", [X + NOISE, X, np.ones(40)])
def test_every_statistic_is_explained(y):
    result = fit({"x": X, "g": G, "y": y}, "y ~ x*g", split=Split())
    tables = [make(result) for make in TABLES.values()]
    every = [table.explain(i) for table in tables for i in range(len(table.rows))]
    every += [
        explanations.explain_coefficient(result, j, key)
        for j in range(4)
        for key in explanations.COEFFICIENT_KEYS
    ]
    for explanation in every:
        assert all(vars(explanation).values())
        assert "nan" not in explanation.formula.split()


def test_a_formula_holds_this_datas_numbers():
    result = fit({"x": [0, 1, 2, 3, 4], "y": [5, 0, 3, 4, 8]}, "y ~ x")
    assert explanations.explain_statistic(result, "r2").formula == "1 − RSS / TSS = 1 − 24 / 34 = 0.294"


@pytest.mark.parametrize(
    ("unit", "text"), [("R$", "−R$2.50"), ("m²", "−2.5 m²"), ("%", "−2.5%"), ("CHF", "−2.5 CHF")]
)
def test_a_unit_stands_where_people_write_it(unit, text):
    assert quantity(-2.5, Column("x", Kind.NUMBER, X, unit=unit)) == text


def test_a_feature_that_never_varies_within_a_group_has_no_effect_with_the_group_held_fixed():
    data = {"x": X, "diet": G, "chick": [f"c{i % 4}" for i in range(40)], "y": X + NOISE}
    found = [text.split(",")[0] for text in said(data, "y ~ x + diet + chick")]
    assert found == ["Where x is 1 higher", "Where chick is “c2” rather than “c0”"]


def test_levels_compared_where_one_has_no_rows_are_flagged():
    *_, low, high = said({"x": X, "g": np.where(X > 20, "b", "a"), "y": X + NOISE}, "y ~ x*g")
    assert low.endswith("This extrapolates: x is never so low where g is “b”.")
    assert high.endswith("This extrapolates: x is never so high where g is “a”.")


def test_equal_means_differ_by_nothing_rather_than_by_rounding():
    data = {"g": list("aaabbbccc"), "y": [0.1, 0.2, 0.7, 0.3, 0.3, 0.4, 0.15, 0.25, 0.6]}
    result = fit(data, "y ~ g")
    assert result.coefficients.estimate[1:].tolist() == [0, 0]
    assert marginal_anova(result).ss.tolist() == [0]
    assert all("no different (" in sentence.text for sentence in effect_sentences(result))


@pytest.mark.parametrize(
    ("formula", "name", "meaning"),
    [
        ("y ~ x*g", "x", "The change in y as x rises by 1 where g is a,"),
        ("y ~ x*g", "g[b]", "How far this level lies above a where x is 0,"),
        ("y ~ g + x:g", "x:g[b]", "The slope of x in this group"),
        ("y ~ x + I(x**2)", "x", "no meaning alone"),
        ("y ~ day", "day", "as day rises by 1 day,"),
    ],
)
def test_an_estimate_is_explained_as_what_it_measures(formula, name, meaning):
    result = fit({"x": X, "g": G, "day": X.astype(int).astype("M8[D]"), "y": NOISE}, formula)
    j = [set(each.split(":")) for each in result.coefficients.names].index(set(name.split(":")))
    assert meaning in explanations.explain_coefficient(result, j, "estimate").meaning


def test_a_card_names_what_gives_the_same_figure_elsewhere():
    def in_r(**options):
        return explanations.explain_coefficient(
            fit({"x": X, "y": NOISE}, "y ~ x", **options), 1, "interval"
        ).r

    assert in_r(level=0.8) == "confint(fit, level = 0.8)"
    assert "sandwich" in in_r(errors=Errors(ErrorKind.HC3))


def test_years_and_the_units_of_levels_are_spelt_as_in_the_sheet():
    tier = Column("tier", Kind.NUMBER, np.resize([5.0, 10.0], 40), unit="%")
    table = Table.from_mapping({"year": 1980 + X, "y": X**2 + NOISE}).with_columns([tier])
    text = " ".join(said(table, "y ~ year + I(year**2) + C(tier)"))
    assert "year is 2020 rather than 1981" in text and "tier is 10% rather than 5%" in text


def test_a_category_is_summed_up_by_its_furthest_levels_unless_they_are_rare():
    g = np.array(["low"] * 13 + ["mid"] * 13 + ["top"] * 12 + ["rare"] * 2)
    y = np.select([g == "mid", g == "top", g == "rare"], [2, 5, 50])
    assert feature_effects(fit({"g": g, "y": y}, "y ~ g"))[0].brief == "+5 for top vs low"
    assert feature_effects(fit({"g": g, "y": NOISE}, "y ~ g"))[0].brief.endswith("perhaps none")


def test_a_level_with_a_sliver_of_the_rows_does_not_stand_for_its_category():
    home = np.repeat(["own", "rent", "share", "other"], [500, 500, 500, 12])
    y = np.resize([-9.0, 9.0], len(home)) + 3 * (home == "rent") + (home == "share") + 4 * (home == "other")
    assert feature_effects(fit({"home": home, "y": y}, "y ~ home"))[0].brief == "+3 for rent vs own"


@pytest.mark.parametrize("formula", ["y ~ I(1/x)", "y ~ log(x**2)", "y ~ sqrt(z - x)", "y ~ (x + I(x**2))*g"])
def test_no_turn_is_named_for_a_curve_that_has_a_gap_or_depends_on_another_feature(formula):
    x = np.resize([-5.0, -4, -3, -2, -1, 1, 2, 3, 4, 5], 40)
    y = (x - np.where(X > 20, 2, -2)) ** 2 + NOISE
    sentences = said({"x": x, "z": x + 6 + X % 3, "g": np.where(X > 20, "a", "b"), "y": y}, formula)
    assert sentences and not any("turns" in text for text in sentences)


def test_a_level_with_one_outcome_is_among_the_extremes():
    row = np.arange(900)
    deck = np.array(list("abcdefghi"))[row % 9]
    result = fit({"deck": deck, "lived": (row // 9 % 2 == 0) & (deck != "a")}, "lived ~ deck", logistic=True)
    assert re.fullmatch(r"\+50 points for . vs a", feature_effects(result)[0].brief)
    (sentence,) = effect_sentences(result)
    assert "extremes of its 9 levels." in sentence.text and "“a” (100 rows)" in sentence.text
    assert "Chance alone" not in sentence.text


def test_a_column_called_year_is_not_named_twice():
    assert said({"Year": 1980 + X, "y": 2 * X}, "y ~ Year") == [
        "With each later year, y is on average 2 higher."
    ]


def test_a_surveys_questions_are_quoted():
    (text,) = said({"How old?": X, "How often?": 2 * X}, "`How often?` ~ `How old?`")
    assert text == "Where “How old?” is 1 higher, “How often?” is on average 2 higher."


def test_a_curve_in_years_says_how_far_it_has_come_and_where_it_is_going():
    whole, latest = said({"year": 1980 + X, "y": (X - 30) ** 2}, "y ~ year + I(year**2)")
    assert whole == "Where year is 2020 rather than 1981, y is on average 741 lower."
    assert latest == "Where year is 2020 rather than 2019, y is on average 19 higher."


def test_a_law_that_came_in_midyear_is_described_as_a_whole():
    law = np.where(X > 33, 1, np.where(X > 30, 0.25, 0))
    assert said({"law": law, "y": 5 * law}, "y ~ law") == ["Where law is 1 higher, y is on average 5 higher."]


def test_the_level_that_differs_most_is_said_first():
    level = np.arange(40) % 4
    data = {"g": np.array([*"abcd"])[level], "y": np.array([0, 3, 4, -30])[level] + NOISE}
    assert [text.split("“")[1][0] for text in said(data, "y ~ g")] == ["d", "c", "b"]


def test_a_step_of_many_years_is_plain_english():
    year = 1800 + 5 * X
    assert said({"year": year, "y": year}, "y ~ year")[0].startswith("With every 10 years that pass, y is")


def test_a_small_level_that_is_clear_of_all_the_others_is_an_extreme():
    g = np.repeat(np.arange(9), [20] + [400] * 8)
    (text,) = said({"g": g, "y": np.where(g, g, -200) + 100.0 * (-1) ** np.arange(len(g))}, "y ~ C(g)")
    assert "rather than “0” (20 rows)" in text


@pytest.mark.parametrize("peak", [42, 44, 47])
def test_a_turn_is_placed_as_finely_as_it_is_quoted(peak):
    x = np.arange(1000) / 10
    assert f"turns near {peak})" in said({"x": x, "y": -((x - peak) ** 2)}, "y ~ x + I(x**2)")[0]


def test_a_turn_beside_the_edge_of_the_data_is_still_a_round_number():
    x = np.append(np.linspace(0.02, 0.6, 40), np.linspace(1, 6, 60))
    assert "turns near 0.4)" in said({"x": x, "y": (x - 0.4021) ** 2}, "y ~ x + I(x**2)")[0]


def test_a_level_of_a_short_panel_is_not_passed_over_for_lacking_a_year():
    g = np.repeat(np.arange(9), [5] + [6] * 8)
    (text,) = said({"g": g, "y": 10.0 * g + (-1) ** np.arange(len(g))}, "y ~ C(g)")
    assert "rather than “0” (5 rows)" in text


@pytest.mark.parametrize(
    ("ratio", "words", "brief"),
    [
        (5, "400% higher (95% interval: 396.7% to 403.3%", "+400%"),
        (10, "10 times as high (95% interval: 893.5% higher to 10.07 times as high", "×10"),
        (660_000, " times as high (95% interval: 6", "×6"),
        (1 / 500, "1/500 as high (95% interval: 1/", "÷500"),
    ],
)
def test_a_huge_ratio_is_no_percentage(ratio, words, brief):
    noise = np.tile([0.01, 0.01, -0.01, -0.01], 10)
    result = fit({"g": G, "y": np.where(G == "b", ratio * 1.000001, 1) * np.exp(noise)}, "log(y) ~ g")
    assert words in effect_sentences(result)[0].text
    assert feature_effects(result)[0].brief.startswith(brief)


def test_a_step_in_time_is_no_shorter_than_the_datas_own():
    quarters = (np.datetime64("2020-01") + 3 * (X.astype(int) % 6)).astype("M8[D]")
    assert "1 year later" in said({"quarter": quarters, "y": NOISE}, "y ~ quarter")[0]


def test_the_log_of_a_ratio_has_one_effect_for_each_of_its_parts():
    cpi = 2 + NOISE / 4
    sentences = said({"price": X, "cpi": cpi, "y": (X / cpi) ** 2}, "log(y) ~ log(price/cpi)")
    assert "Where price is 10% higher, y is typically 21% higher, with cpi held fixed." in sentences
