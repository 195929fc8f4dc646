import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linreg_gui.gui.views.pictures.forecast import ForecastControls
from linreg_gui.model.formulas.spec import Condition
from tests.gui.user import has_colour, spot

WEEKS = np.datetime64("2024-01-01") + 7 * np.arange(40)
ADS = np.random.default_rng(0).integers(1, 9, 40).astype(float)
DATA = {"week": WEEKS, "ads": ADS, "sales": 100 + np.arange(40) + 2 * ADS}


@pytest.fixture
def page(user):
    user.load(DATA, "sales ~ week + ads")
    user.state.set_focus("week")
    user.wait()
    return user.window.views.page("fit")


def forecasts(page):
    return [float(page.table.text(i, 1)) for i in range(page.table.model().rowCount())]


def test_a_date_in_focus_is_forecast_with_typed_values(user, page):
    user.type(page.findChild(ForecastControls).ahead, "3")
    assert (page.table.text(0, 0), forecasts(page)) == (
        "2024-10-07",
        pytest.approx(2 * ADS[-1] + np.arange(140, 143)),
    )
    assert "The latest value is assumed for ads" in page.caption.text()
    day = (np.datetime64("2024-10-14") - np.datetime64("1970-01-01")).astype(float)
    assert has_colour(page.canvas, spot(page.canvas, day, forecasts(page)[1]), user.state.look.fit, reach=5)
    user.click(page.table.viewport(), page.table.visualRect(page.table.model().index(1, 3)).center())
    for key in "20":
        QTest.keyClick(QApplication.focusWidget(), key)
    user.press(Qt.Key.Key_Return)
    assert forecasts(page) == pytest.approx([140 + 2 * ADS[-1], 181, 182])
    assert "Values were typed for ads. The latest value is assumed for ads otherwise." in page.caption.text()
    assert "ads is outside the fitted range" in page.caption.text()
    user.press_button("Clear typed values")
    assert forecasts(page)[1] == pytest.approx(141 + 2 * ADS[-1])


def test_a_series_holds_out_its_last_rows(user, page):
    user.press_button("Hold out the last rows")
    assert np.flatnonzero(user.state.result.row_selection.test).tolist() == list(range(30, 40))
    user.press_button("Hold out the last rows")
    user.click(user.window.model_panel.options.toggle)
    options = user.window.model_panel.options.content
    options.split.click()
    user.wait()
    assert (user.state.document.spec.split.time, options.which.currentText()) == (("week",), "Last by week")


def test_predict_asks_for_a_date_and_not_also_its_month(user):
    days = (np.datetime64("2020-01") + np.arange(36)).astype("M8[D]")
    user.load({"day": days, "y": 10.0 * (np.arange(36) % 12)}, "y ~ day")
    user.state.edit("Add", user.state.document.with_column("Month", "month(day)").with_feature("Month"))
    page = user.show("predict")
    (day,) = page.canvas.editors
    user.type(day.box, "2021-04-01")
    assert page.answer.value.text() == "30"


def test_a_wandering_series_starts_from_its_latest_value(user):
    y = 100 + np.random.default_rng(1).normal(size=300).cumsum()
    user.load({"day": np.datetime64("2024-01-01") + np.arange(300), "y": y}, "y ~ day")
    page = user.window.views.page("fit")
    assert abs(user.state.result.residuals[-1]) > 1
    assert forecasts(page)[0] == pytest.approx(y[-1], abs=0.3)
    assert "starts from its latest value" in page.caption.text()


def test_a_forecast_first_shown_to_a_class_has_no_table(user):
    user.load(DATA, "sales ~ week + ads")
    user.window.commands.actions["present"].trigger()
    user.state.set_focus("week")
    user.wait()
    page = user.window.views.page("fit")
    assert page.caption.text() == "The 13 weeks add up to 2,002."
    assert page.table is None or not page.table.isVisible()


def test_one_country_of_a_long_table_can_be_forecast(user):
    country, year = np.divmod(np.arange(21_000), 100)
    user.load(
        {"country": [f"C{i}" for i in country], "year": 1921 + year, "value": 2.0 * year + country},
        "value ~ year",
    )
    user.state.edit("Filter", user.state.document.with_spec(conditions=(Condition("country", "=", ("C3",)),)))
    user.wait()
    user.press_button("Forecast")
    assert user.window.views.page("fit").table.table.rows[0][:2] == ("2021", "203")


def test_of_two_columns_of_dates_the_forecast_goes_by_the_one_in_the_model(user):
    user.load({"week": WEEKS, "paid": WEEKS + 3, "sales": 100.0 + np.arange(40)}, "sales ~ paid")
    table = user.window.views.page("fit").table.table
    assert table.header == ("paid", "Forecast", "95% interval")
    assert [row[1] for row in table.rows[:2]] == ["140", "141"]


def test_a_long_panel_has_a_forecast_and_a_filter_narrows_the_correlations(user):
    county, year = np.divmod(np.arange(24_000), 12)
    rate = np.where(county == 0, year, -year) + np.random.default_rng(0).normal(size=24_000) / 1_000
    user.load({"county": [f"c{i}" for i in county], "Year": 2007 + year, "rate": rate}, "rate ~ Year")
    user.press_button("Forecast")
    assert len(forecasts(user.window.views.page("fit")))
    user.state.edit("Filter", user.state.document.with_spec(conditions=(Condition("county", "=", ("c0",)),)))
    user.wait()
    assert user.window.model_panel.features.item_for("Year").text(1) == "r 1.00"


def test_years_that_make_no_series_in_a_long_table_offer_no_forecast(user):
    row = np.arange(21_000)
    houses = {"built": 1950 + row % 70, "area": np.where(row % 2, np.nan, row % 13), "price": np.sin(row)}
    user.load(houses, "price ~ built + area")
    assert "forecast" not in user.window.views.page("fit").question.pictures.buttons


def test_a_series_with_numbered_periods_can_be_forecast(user):
    user.load({"time": np.arange(1, 41), "sales": 100 + 2.0 * np.arange(40)}, "sales ~ time")
    user.press_button("Forecast")
    assert forecasts(user.window.views.page("fit"))[:2] == pytest.approx([180, 182])


def test_the_forecast_stays_on_show_when_the_files_months_are_added_as_seasons(user):
    t = np.arange(48)
    sales = 100 + t + 40 * (t % 12 == 10) + np.random.default_rng(0).normal(size=48) + 20 * (t % 12 > 7)
    months = (np.datetime64("2020-01") + t).astype("M8[D]")
    user.load({"date": months, "month": t % 12 + 1, "sales": sales}, "sales ~ date")
    user.press_button("Add month as seasons")
    assert forecasts(user.window.views.page("fit"))[10] == pytest.approx(218, abs=3)


@pytest.mark.parametrize(("shift", "noted"), [(0, True), (100, False), (-10, False)])
def test_figures_below_zero_are_explained_where_the_target_has_none(user, shift, noted):
    user.load({"week": WEEKS, "calls": ADS**3 / 50 + shift}, "calls ~ week")
    note = "No row has calls below 0"
    assert (note in user.window.views.page("fit").caption.text()) == noted
    assert (note in user.show("predict").answer.note.text()) == noted
