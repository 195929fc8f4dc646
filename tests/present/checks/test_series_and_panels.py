"""Checks on series and panels as statistics offices publish them."""

import calendar

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.signal import lfilter
from statsmodels.tsa.ar_model import AutoReg

from linreg_gui.document import Document, Example
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import Condition, ErrorKind, Errors, fit, fit_spec
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.predicting.forecast import forecast
from linreg_gui.model.predicting.series import Series
from linreg_gui.model.time.order import time_order
from linreg_gui.present.checks.check import Status, Topic
from linreg_gui.present.checks.remedy_effect import what_changed
from linreg_gui.present.report.content import ReportDraft
from linreg_gui.present.results.effects import effect_sentences
from linreg_gui.present.results.equation import equation
from linreg_gui.present.results.feature_effects import feature_effects
from linreg_gui.present.scenes.grouping import grouping
from linreg_gui.view_settings import DEFAULT_VIEW
from tests.present.checks.test_checks import DATE, ROW, WALK, E, N, X, Z, checks_of, remedied, warnings_of


def document_of(result):
    return Document(result.table, Example("made up"), result.spec)


def filtered(result, column, level):
    document = document_of(result).with_spec(conditions=(Condition(column, "=", (level,)),))
    return fit_spec(document.table, document.spec)


def monthly(folder, areas=("A",), items=("food",)):
    """Wandering prices by area, item, year and the month's name."""
    rng, lines = np.random.default_rng(2), ["Area,Item,Year Code,Year,Month,y"]
    for area in areas:
        for item in items:
            for i, y in enumerate(rng.normal(0.1, 1, 240).cumsum()):
                year = 2000 + i // 12
                lines.append(f"{area},{item},{year},{year},{calendar.month_name[i % 12 + 1]},{y:.3f}")
    (folder / "prices.csv").write_text("\n".join(lines), encoding="utf-8")
    return read_spreadsheet(folder / "prices.csv")[0]


def test_a_row_that_decides_one_slope_among_many_coefficients_is_named():
    seed, y = np.where(ROW == 7, 100, X), Z + E + np.where(ROW == 7, 0, -0.015 * X)
    result = fit({"farm": [f"f{i}" for i in ROW // 5], "seed": seed, "z": Z, "y": y}, "y ~ seed + z + farm")
    design = np.column_stack([seed, Z, np.eye(N // 5)[ROW // 5]])
    moved = abs(sm.OLS(y, design).fit().get_influence().dfbetas[7, 0])
    check = checks_of(result)[Topic.INFLUENCE]
    assert (check.status, check.verdict) == (Status.WARNING, "One row decides the effect of seed")
    assert check.rows.tolist() == [7] and f"by {moved:.2g} standard errors" in check.detail


def test_a_files_own_column_of_squares_is_no_overlap():
    data = {"exper": X, "expersq": X**2 / 100, "twin": Z + E / 100, "z": Z, "y": X - X**2 / 20 + E}
    assert Topic.COLLINEARITY not in warnings_of(fit(data, "y ~ exper + expersq + z"))
    assert checks_of(fit(data, "y ~ exper + expersq + z + twin"))[Topic.COLLINEARITY].columns == ("z", "twin")


@pytest.mark.parametrize("label", ["Add the period before", "Model the changes"])
def test_a_series_by_year_and_named_month_can_look_back(tmp_path, label):
    result = fit(monthly(tmp_path), "y ~ Year")
    mended = remedied(result, checks_of(result)[Topic.SERIAL], label)
    assert mended.n_used == 239 and Topic.SERIAL not in warnings_of(mended)


def test_a_monthly_panel_cut_from_a_longer_table_is_judged_in_time(tmp_path):
    result = filtered(fit(monthly(tmp_path, "ABC", ("food", "all")), "y ~ Year + Area"), "Item", "food")
    assert checks_of(result)[Topic.SERIAL].verdict == "Neighbouring rows are linked"
    in_report = ReportDraft(document_of(result), result, DEFAULT_VIEW).material.checks
    assert "Neighbouring rows are linked" in [check.verdict for check in in_report]
    dated = remedied(result, checks_of(result)[Topic.SERIAL], "Make a column of dates")
    assert {*dated.feature_names} == {"Area", "Date"}
    # Three areas are too few to cluster by, and Newey-West errors would be far too narrow.
    assert checks_of(dated)[Topic.SERIAL].verdict == "The residuals wander"


def test_a_remedy_that_moves_no_figure_names_none():
    result = fit({"x": X, "y": X + E}, "y ~ x")
    check = checks_of(result)[Topic.SPREAD]
    assert "moved" not in what_changed(result, check, result, check)


def test_one_country_of_a_panel_is_judged_as_one_series():
    data = {"country": np.repeat(list("ABC"), 100), "year": 1920 + ROW % 100, "y": WALK.cumsum()}
    check = checks_of(filtered(fit(data, "y ~ year"), "country", "A"))[Topic.SERIAL]
    assert check.verdict == "The residuals wander" and "within" not in check.detail


@pytest.mark.parametrize(("y", "has_interval"), [(WALK, False), (ROW / 50 + E, True)])
def test_a_report_gives_no_interval_for_the_trend_of_a_wandering_series(y, has_interval):
    result = fit({"date": DATE, "y": y}, "y ~ date")
    _, trend, *_ = ReportDraft(document_of(result), result, DEFAULT_VIEW).report(DEFAULT_VIEW).blocks
    assert "Where date is" in str(trend) and ("95% interval" in str(trend)) == has_interval
    assert ("95% interval" in effect_sentences(result)[0].text) == has_interval


def test_a_trend_from_the_seventeenth_century_is_spoken_in_years_and_four_digits():
    result = fit({"Year": 1659 + ROW, "y": ROW / 300 + E}, "y ~ Year")
    (sentence,) = effect_sentences(result)
    assert result.table["Year"].is_years and len(sentence.size.split()[0].strip("0.")) <= 4


def test_a_level_that_starts_with_a_sign_stands_clear_of_the_equals_sign():
    assert "[Age = > 60]" in equation(fit({"Age": np.where(X > 7, "> 60", "18-60"), "y": E}, "y ~ Age"))


def test_a_series_cut_from_an_official_table_is_offered_no_polynomial_in_time():
    area, item, t = np.indices((3, 3, 12)).reshape(3, -1)
    y = 200 + 0.14 * (t - 10) ** 2 + np.random.default_rng(0).normal(0, 0.3, len(t))
    data = {"area": np.array([*"abc"])[area], "item": np.array([*"xyz"])[item], "Year": 2000 + t, "y": y}
    document = document_of(fit(data, "y ~ Year")).with_spec(
        conditions=(Condition("area", "=", ("a",)), Condition("item", "=", ("x",)))
    )
    check = checks_of(fit_spec(document.table, document.spec))[Topic.CURVE]
    assert check.verdict == "Bends along Year"
    assert not any("²" in remedy.label for remedy in check.remedies)


def test_a_smooth_series_can_be_forecast_after_a_lag_and_then_its_changes():
    steps = lfilter([1], [1, -0.97], np.random.default_rng(1).normal(size=N))
    result = fit({"date": DATE, "y": steps.cumsum()}, "y ~ date")
    lagged = remedied(result, checks_of(result)[Topic.SERIAL], "Add the period before")
    check = checks_of(lagged)[Topic.SERIAL]
    assert check.verdict == "The residuals wander"
    changes = remedied(lagged, check, "Model the changes")
    ahead = forecast(changes, Series.of(changes, "date"), 6, {})
    expected = steps.sum() + AutoReg(steps[1:], 1).fit().forecast(6).cumsum()
    assert ahead.found.fit == pytest.approx(expected)


def test_the_verdict_names_the_season_that_is_left():
    day = np.arange(1100)
    y = 9 * (day % 7 > 4) + 2 * np.sin(day * 2 * np.pi / 365.25) + np.random.default_rng(0).normal(size=1100)
    before = fit({"date": np.datetime64("2020-01-01") + day, "y": y}, "y ~ date")
    was = checks_of(before)[Topic.SERIAL]
    after = remedied(before, was, "Add the weekday")
    told = what_changed(before, was, after, checks_of(after)[Topic.SERIAL])
    assert told.startswith("Was: A pattern by weekday remains. Now: A pattern by month remains.")


def test_clustering_is_told_by_its_standard_errors_though_it_loses_a_row():
    shop = np.where(ROW > 0, ROW // 5, np.nan)
    before = fit({"shop": shop, "x": X, "y": X + E + 5 * E[ROW // 5]}, "y ~ x")
    was = checks_of(before)[Topic.GROUPS]
    after = remedied(before, was, "Cluster by shop")
    assert after.n_used < before.n_used and "standard error" in what_changed(before, was, after, was)


def test_groups_that_explain_nearly_everything_are_not_said_to_explain_it_all():
    country = ROW % 20
    result = fit({"country": country, "x": X, "y": 4 * country + E}, "y ~ C(country) + x")
    assert feature_effects(result)[0].share_text == "99.7%"


def test_a_panel_is_one_though_a_few_series_reach_far_further_back():
    lengths = [700] + [40] * 29
    country, year = (
        np.repeat(np.arange(30), lengths),
        np.concatenate([np.arange(2020 - n, 2020) for n in lengths]),
    )
    gdp = year / 50 + lfilter([1], [1, -0.9], np.random.default_rng(0).normal(size=len(year)))
    result = fit(
        {
            "countrycode": [f"C{i}" for i in country],
            "country": [f"c{i}" for i in country],
            "year": year,
            "gdp": gdp,
        },
        "gdp ~ year + country",
    )
    assert "Cluster by country" in [way.label for way in checks_of(result)[Topic.SERIAL].remedies]


def test_a_feature_that_varies_mostly_between_firms_overlaps_with_them_and_no_other():
    firm, (own, w, e) = np.arange(2400) // 6, np.random.default_rng(0).normal(size=(3, 2400))
    size = 8 * own[firm] + own[::-1]
    result = fit({"firm": firm, "size": size, "w": w, "y": size + w + e}, "y ~ size + w + C(firm)")
    check = checks_of(result)[Topic.COLLINEARITY]
    assert (check.verdict, check.status) == ("size and firm overlap", Status.ALLOWED)


def test_schools_taken_as_an_amount_are_named_before_the_districts_that_hold_them():
    school, (own, x, e) = np.arange(2400) // 40, np.random.default_rng(0).normal(size=(3, 2400))
    data = {"sch": school, "district": [f"d{i // 2}" for i in school], "x": x, "y": x + own[school] + e}
    assert checks_of(fit(data, "y ~ x + sch"))[Topic.GROUPS].verdict == "sch acts as a category"


def test_a_feature_is_not_said_to_fade_within_its_own_bands():
    age, e = 20 + np.arange(3000) % 50, np.random.default_rng(0).normal(size=3000)
    result = fit({"age": age, "band": [f"{a // 10}0s" for a in age], "y": age // 10 + e}, "y ~ age")
    assert checks_of(result)[Topic.GROUPS].status is Status.FINE


def test_series_that_two_categories_tell_apart_are_each_followed():
    state, sex, day = np.indices((20, 2, 30)).reshape(3, -1)
    y = lfilter([1], [1, -0.8], np.random.default_rng(0).normal(size=len(day)))
    data = {"state": [f"s{i}" for i in state], "sex": np.where(sex, "m", "f"), "y": y}
    result = fit(data | {"date": np.datetime64("2020-01-01") + day}, "y ~ date + state + sex")
    check = checks_of(result)[Topic.SERIAL]
    assert check.status is Status.WARNING and "within state and sex" in check.detail
    assert checks_of(remedied(result, check, "Cluster by state"))[Topic.SERIAL].status is Status.ALLOWED


@pytest.mark.parametrize("errors", [Errors(), Errors(ErrorKind.NEWEY_WEST, time=("date",))])
def test_a_few_stacked_series_are_mended_neither_by_clusters_nor_by_lags_across_them(errors):
    state, sex, day = np.indices((3, 2, 60)).reshape(3, -1)
    y = lfilter([1], [1, -0.7], np.random.default_rng(0).normal(size=len(day)))
    data = {"state": [f"s{i}" for i in state], "sex": np.where(sex, "m", "f"), "y": y}
    result = fit(data | {"date": np.datetime64("2020-01-01") + day}, "y ~ state + sex", errors=errors)
    check = checks_of(result)[Topic.SERIAL]
    assert (check.status, check.remedies) == (Status.WARNING, ())


def test_shocks_that_a_panels_groups_share_are_no_season():
    (country, time), rng = np.indices((17, 104)).reshape(2, -1), np.random.default_rng(0)
    y = rng.normal(size=104).cumsum()[time] + rng.normal(size=len(time)) / 5
    result = fit({"country": [f"c{i}" for i in country], "time": time, "y": y}, "y ~ country + time")
    assert checks_of(result)[Topic.SERIAL].verdict == "Neighbouring rows are linked"


def test_a_dose_that_suits_no_slope_does_not_hide_the_plants_it_was_given_to():
    (plant, dose), (own, e) = (
        np.indices((40, 7)).reshape(2, -1),
        np.random.default_rng(0).normal(size=(2, 280)),
    )
    data = {"plant": [f"p{i}" for i in plant], "dose": dose, "y": 2 * own[plant] + 3 * (dose % 2) + e}
    assert checks_of(fit(data, "y ~ dose"))[Topic.GROUPS].verdict == "Rows of one plant are alike"


def test_a_panels_groups_and_years_neither_lead_its_report_nor_colour_its_lines():
    state, year = np.array([f"s{i}" for i in ROW // 6]), 2000 + ROW % 6
    data = {"state": state, "year": year, "tax": X, "y": 9 * Z[ROW // 6] + 3 * Z[ROW % 6] - X / 2 + E}
    result = fit(data, "y ~ tax + state + C(year)")
    lead, *_ = ReportDraft(document_of(result), result, DEFAULT_VIEW).report(DEFAULT_VIEW).blocks
    assert "Where tax is" in str(lead) and "state" not in str(lead)
    assert grouping(result, features_of(result)) is None


def test_months_are_known_in_other_languages():
    table = fit({"año": 2000 + ROW // 12, "mes": ROW % 12 + 1, "y": E}, "y ~ año").table
    assert [column.name for column in time_order(table).times] == ["año", "mes"]


def test_twelve_numbered_firms_are_no_months():
    order = time_order(fit({"year": 2000 + ROW // 12, "firm": ROW % 12 + 1, "y": E}, "y ~ year").table)
    assert (order.panel.name, order.part) == ("firm", None)


def test_an_effect_with_no_interval_is_not_shown_as_clear():
    state, year = ROW // 6, ROW % 6
    data = {"state": state, "law": (state == 0) & (year > 2), "y": E}
    result = fit(data, "y ~ law + C(state)", errors=Errors(ErrorKind.CLUSTER, "state"))
    (law,) = (effect for effect in feature_effects(result) if effect.feature == "law")
    assert law.direction == "○" and law.brief.endswith("with no interval")


@pytest.mark.parametrize(("shared", "warns"), [(0, False), (3, True)])
def test_a_trait_of_the_clusters_is_a_group_only_if_they_are_alike_by_it(shared, warns):
    person, town = ROW // 5, ROW // 15
    data = {
        "id": person,
        "town": [f"t{i}" for i in town],
        "x": X,
        "y": X + 2 * E[person] + shared * Z[town] + E,
    }
    assert (Topic.GROUPS in warnings_of(fit(data, "y ~ x", errors=Errors(ErrorKind.CLUSTER, "id")))) == warns


def test_times_that_few_rows_share_are_no_clusters():
    times = DATE[0] + np.cumsum(X**2).astype(int)[ROW - (ROW % 20 == 1)].astype("m8[D]")
    check = checks_of(fit({"posted": times, "x": X, "y": lfilter([1], [1, -0.5], E)}, "y ~ x"))[Topic.SERIAL]
    assert check.remedies[0].label == "Use Newey-West errors"
