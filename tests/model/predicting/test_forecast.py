import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from linreg_gui.cli import main
from linreg_gui.document import Document, Example
from linreg_gui.model import Condition, Split, Table, fit
from linreg_gui.model.design import planning
from linreg_gui.model.predicting.forecast import forecast
from linreg_gui.model.predicting.future_rows import Plan
from linreg_gui.model.predicting.series import Series, time_column
from linreg_gui.model.shaping.recipes import RollUp
from linreg_gui.present.formatting.row_names import row_name
from linreg_gui.present.results.natural_changes import natural_changes
from linreg_gui.present.scenes.choosing import asks_for_forecast
from linreg_gui.present.scenes.forecast import forecast_scene
from linreg_gui.view_settings import ViewSettings

LAG = {"before": "lag(y, 1, date)"}


def months(n):
    return (np.datetime64("2010-01") + np.arange(n)).astype("M8[D]")


def ahead(data, formula, count, columns=None, plans=None, **options):
    document = Document.opened(Table.from_mapping(data), Example("Test"))
    for name, expression in (columns or {}).items():
        document = document.with_column(name, expression)
    result = fit(document.table, formula, **options)
    return forecast(
        result, Series.of(result, time_column(result)), count, plans or {}, from_latest=False
    ), result


def linked(rng, n, rho):
    errors = rng.normal(size=n + 50)
    for i in range(1, len(errors)):
        errors[i] += rho * errors[i - 1]
    return errors[50:]


def test_a_lag_of_the_target_feeds_each_forecast_into_the_next():
    y = np.exp(3 + linked(np.random.default_rng(0), 400, 0.8) / 10)
    found, _ = ahead({"date": months(400), "y": y}, "log(y) ~ log(before)", 8, LAG)
    oracle = smf.ols("y ~ x", pd.DataFrame({"y": np.log(y[1:]), "x": np.log(y[:-1])})).fit()
    (a, b), path = oracle.params, [np.log(y[-1])]
    for _ in range(8):
        path.append(a + b * path[-1])
    assert found.found.fit == pytest.approx(np.exp(path[1:]))
    margins = np.log(found.found.figures[4] / found.found.fit)
    assert margins == pytest.approx(1.966 * np.sqrt(oracle.scale * np.cumsum(b ** (2 * np.arange(8)))), 0.05)


def test_each_shop_goes_on_from_its_own_rows_whatever_their_order():
    rng = np.random.default_rng(1)
    shops = pd.DataFrame(
        {"date": np.tile(months(26), 2), "shop": np.repeat(["a", "b"], 26), "ads": rng.uniform(1, 9, 52)}
    )
    shops["y"] = 10.0 * (shops.shop == "b") + 2 * shops.groupby("shop").ads.shift(1)
    # The last two months are planned, and have no sales yet.
    shops.loc[shops.date >= months(26)[24], "y"] = np.nan
    data, lag = dict(shops.sample(frac=1, random_state=0)), {"before": "lag(ads, 1, date, shop)"}
    found, _ = ahead(data, "y ~ shop + before", 4, lag)
    ads = shops.ads.to_numpy()
    assert found.found.fit == pytest.approx([*2 * ads[[23, 24, 25, 25]], *10 + 2 * ads[[49, 50, 51, 51]]])
    found, _ = ahead(data, "y ~ shop + before", 4, lag, {"ads": [Plan(1, 5.0)]})
    assert found.found.fit[:4] == pytest.approx([*2 * ads[[23, 24]], 10, 10])


@pytest.mark.parametrize("has_date", [True, False])
def test_a_files_own_month_and_year_keep_step_with_the_calendar(has_date):
    i = np.arange(46)
    data = {"Year": 2010 + i // 12, "Month": 1 + i % 12, "y": 100.0 * (i // 12) + (i % 12) ** 2}
    found, _ = ahead(data | ({"date": months(46)} if has_date else {}), "y ~ Year + C(Month)", 4)
    assert (found.found.fit, found.rows.free) == (pytest.approx([400, 421, 400, 401]), ())


def test_the_last_periods_are_held_out_whole():
    data = {"date": np.tile(months(10), 3)[::-1], "y": np.arange(30.0) % 7}
    result = fit(data, "y ~ date", split=Split(0.25, time=("date",)))
    assert (result.row_selection.test == (data["date"] >= months(10)[7])).all()


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"weights": "w", "weight_kind": "counts"}])
def test_absorbing_the_groups_changes_no_interval(monkeypatch, options):
    rng = np.random.default_rng(2)
    y = np.concatenate([linked(rng, 15, 0.6) + 5 * rng.normal() for _ in range(8)])
    data = {"date": np.tile(months(15), 8), "shop": np.repeat(list("abcdefgh"), 15), "y": y}
    data["w"] = rng.integers(1, 9, 120)
    dense, _ = ahead(data, "y ~ date + shop", 3, **options)
    monkeypatch.setattr(planning, "ABSORBED_LEVELS", 3)
    absorbed, result = ahead(data, "y ~ date + shop", 3, **options)
    assert result.coding.absorbed
    assert absorbed.found.figures == pytest.approx(dense.found.figures, rel=1e-3, abs=1e-3)


def test_intervals_cover_linked_errors_where_ordinary_ones_do_not():
    rng, hits = np.random.default_rng(3), []
    for _ in range(120):
        y = linked(rng, 60, 0.9)
        found, result = ahead({"date": months(48), "y": y[:48]}, "y ~ date", 12)
        plain = result.predict(found.rows.table)
        hits.append(
            [
                low[-1] < y[-1] < high[-1]
                for low, high in (found.found.figures[3:], (plain.pi_low, plain.pi_high))
            ]
        )
    ours, ordinary = np.mean(hits, axis=0)
    assert ordinary < 0.8 and 0.9 < ours < 1


def test_years_with_fractions_are_named_as_months():
    result = fit({"time": np.round(2010 + np.arange(47) / 12, 3), "y": np.arange(47.0) % 5}, "y ~ time")
    table = forecast_scene(result, ViewSettings(ahead=2)).table
    assert [row[0] for row in table.rows] == ["2013-12", "2014-01"]


def test_a_typed_value_keeps_to_its_group_and_its_date():
    def coming_ads(n_months, shop):
        ads = np.random.default_rng(0).uniform(1, 9, (24, 2))[:n_months]
        data = {"date": months(n_months).repeat(2), "shop": [1.0, 2.0] * n_months, "ads": ads.ravel()}
        result = fit(data | {"y": 3 * ads.ravel()}, "y ~ ads")
        typed = {"ads": (("shop 2", float(months(23)[22].astype(int)), 50.0),)}
        scene = forecast_scene(result, ViewSettings(ahead=4, forecast_group=shop, plans=typed))
        return (scene.forecast.found.fit.round() == 150).tolist()

    assert coming_ads(20, "shop 1") == [False] * 4
    assert coming_ads(20, "shop 2") == [False, False, True, True]
    assert coming_ads(21, "shop 2") == [False, True, True, True]
    assert coming_ads(24, "shop 2") == [False] * 4


def test_a_model_of_changes_forecasts_the_level():
    steps = 0.01 + np.random.default_rng(4).normal(size=600) / 50
    y = 100 * np.exp(np.cumsum(steps))
    found, _ = ahead({"date": months(600), "y": y}, "growth ~ 1", 12, {"growth": "change(log(y), 1, date)"})
    drift, spread, h = steps[1:].mean(), steps[1:].std(ddof=1), np.arange(1, 13)
    assert (found.predictor.name, found.found.fit) == ("Typical y", pytest.approx(y[-1] * np.exp(drift * h)))
    margins = np.log(found.found.figures[4] / found.found.fit)
    assert margins == pytest.approx(1.964 * spread * np.sqrt(h + h**2 / 599), rel=0.1)


def test_a_forecast_says_when_the_model_has_no_level_for_the_group():
    y = np.random.default_rng(5).normal(size=48) + np.repeat([0, 20], 24)
    data = {"date": np.tile(months(24), 2), "shop": np.repeat(["a", "b"], 24), "y": y}
    scenes = [forecast_scene(fit(data, f), ViewSettings()) for f in ("y ~ date", "y ~ date + shop")]
    assert ["too high for a. Tick shop" in scene.caption for scene in scenes] == [True, False]
    assert [row[0] for row in scenes[0].table.rows] == [f"2012-0{month}" for month in range(1, 7)]


def test_a_trend_with_its_seasons_still_asks_for_a_forecast():
    document = Document.opened(
        Table.from_mapping({"date": months(36), "y": np.arange(36.0) % 5}), Example("Test")
    )
    table = document.with_column("Month", "month(date)").table
    asked = [asks_for_forecast(fit(table, f), ViewSettings()) for f in ("y ~ date + Month", "y ~ Month")]
    assert asked == [True, False]
    assert row_name(table, 1).startswith("2010-02-01 (row")


def test_a_curve_in_time_is_told_from_first_to_last():
    result = fit({"date": months(120), "y": np.sqrt(np.arange(120.0))}, "y ~ spline(date, 3)")
    assert natural_changes(result)["date"].changes[0].words == "2019-12-01 rather than 2010-01-01"


def test_a_flag_that_comes_and_goes_takes_its_usual_value_and_one_that_lasts_keeps_its_latest():
    day = np.arange(200)
    holiday = np.isin(day, (30, 101, 199))
    flags = {"holiday": holiday, "working": (day % 7 < 5) & ~holiday, "law": day >= 197}
    data = {"date": np.datetime64("2024-01-01") + day, "y": np.random.default_rng(0).normal(size=200)}
    found, _ = ahead(data | {k: 1.0 * v for k, v in flags.items()}, "y ~ holiday + working + law", 7)
    coming = [found.rows.table[name].values.tolist() for name in flags]
    assert coming == [[0] * 7, [1, 0, 0, 1, 1, 1, 1], [1] * 7]


def test_the_total_has_the_interval_of_a_sum():
    t = np.arange(600)
    y = 100 + t + np.random.default_rng(0).normal(size=600)
    found, result = ahead({"date": months(600), "t": t, "sales": y}, "sales ~ t", 3)
    oracle, rows = smf.ols("y ~ t", pd.DataFrame({"y": y, "t": t})).fit(), np.array([3, 1803])
    variance = 3 * oracle.scale + rows @ oracle.cov_params() @ rows
    assert found.total_margin == pytest.approx(1.964 * np.sqrt(variance), 0.06)
    assert (
        f"add up to {rows @ oracle.params:,.0f} (" in forecast_scene(result, ViewSettings(ahead=3)).answer[2]
    )


def test_a_month_that_was_cut_short_is_forecast_and_not_gone_on_from():
    days = np.arange("2020-01-01", "2022-01-05", dtype="M8[D]")
    data = {"day": days, "y": np.random.default_rng(0).normal(10, 1, len(days))}
    document = Document.opened(Table.from_mapping(data), Example("Test")).with_column(
        "date", "month_start(day)"
    )
    document = document.with_recipe(RollUp(("date",), ("y",))).with_whole_periods()
    result = fit(document.table, "y ~ date", exclusions=document.spec.exclusions)
    assert forecast_scene(result, ViewSettings()).table.rows[0][0] == "2022-01"


def test_a_table_of_many_series_is_forecast_once_the_filter_and_the_model_tell_them_apart():
    year, place, age = np.indices((12, 3, 2)).reshape(3, -1)
    rate = year + 10 * place + np.random.default_rng(0).normal(0, 0.01, 72)
    data = {
        "TIME": 2005 + year,
        "geo": np.array(list("abc"))[place],
        "age": np.array(list("yo"))[age],
        "rate": rate,
    }
    assert time_column(fit(data, "rate ~ TIME + geo")) is None
    result = fit(data, "rate ~ TIME + geo", conditions=(Condition("age", "=", ("y",)),))
    scene = forecast_scene(result, ViewSettings(ahead=2, forecast_group="b"))
    assert scene.forecast.found.fit == pytest.approx([22, 23], abs=0.05)
    assert scene.total.startswith("The 2 years average 22.5")


@pytest.mark.parametrize(
    ("times", "name"),
    [
        ({"date": months(120)[::3]}, "2020 Q1"),
        ({"Year": 2000 + np.arange(40) // 12, "Month": np.arange(40) % 12 + 1}, "2003-05"),
    ],
)
def test_periods_are_named_as_people_write_them(times, name):
    result = fit(times | {"y": np.sin(np.arange(40))}, f"y ~ {next(iter(times))}")
    assert forecast_scene(result, ViewSettings()).table.rows[0][0] == name


def test_a_last_day_of_a_few_hours_is_left_out_of_daily_totals():
    hours = np.arange("2024-04-01T00", "2024-04-11T03", dtype="M8[h]").astype("M8[s]")
    document = Document.opened(Table.from_mapping({"at": hours, "y": np.ones(len(hours))}), Example("Test"))
    document = document.with_column("day", "day_start(at)").with_recipe(RollUp(("day",), ("y",)))
    assert document.with_whole_periods().spec.excluded(11).tolist() == [False] * 10 + [True]


def test_a_date_made_of_three_columns_goes_on_day_by_day():
    days = pd.date_range("2020-01-01", "2023-01-31")
    data = {"year": days.year, "month": days.month, "day": days.day, "y": np.arange(len(days)) * 1.0}
    found, _ = ahead(data, "y ~ date", 30, {"date": "date(year, month, day)"})
    assert found.found.fit == pytest.approx(len(days) + np.arange(30))


def test_the_command_line_gives_the_line_and_on_request_the_forecast_of_the_window(tmp_path, capsys):
    walk = np.random.default_rng(1).normal(0, 0.02, 300).cumsum()
    frame = pd.DataFrame({"date": months(300), "y": 100 * np.exp(walk)})
    frame.to_csv(tmp_path / "a.csv", index=False)
    result = fit({"date": months(300), "y": frame.y}, "log(y) ~ date")
    window = forecast_scene(result, ViewSettings(ahead=3)).forecast.found
    command = ["predict", str(tmp_path / "a.csv"), "--formula", "log(y) ~ date", "--ahead", "3", "--json"]
    main(command)
    line = capsys.readouterr()
    assert json.loads(line.out)["value"] == pytest.approx(
        np.exp(result.predict_values(Table.from_mapping({"date": months(303)[-3:]})))
    )
    assert "--from-latest" in line.err
    main([*command, "--test-last", "date"])
    assert capsys.readouterr().out == line.out
    main([*command, "--from-latest"])
    latest = json.loads(capsys.readouterr().out)
    assert [*latest["value"], *latest["pi_high"]] == pytest.approx([*window.fit, *window.widest[1]])
    # The mean of a lognormal step, which is far less than that of the scatter about the line.
    assert np.log(np.divide(latest["mean"], latest["value"])) == pytest.approx(
        0.02**2 / 2 * np.arange(1, 4), rel=0.3
    )


def test_the_window_forecasts_from_the_held_out_rows_too():
    data = {"date": months(120), "y": np.random.default_rng(1).normal(size=120).cumsum()}
    whole, split = (
        forecast_scene(fit(data, "y ~ date", split=split), ViewSettings())
        for split in (None, Split(time=("date",)))
    )
    assert split.forecast.found.figures == pytest.approx(whole.forecast.found.figures)
    assert "held-out ones too" in split.caption
    assert split.fitted[1] == pytest.approx(split.result.predict_values(split.result.table))
