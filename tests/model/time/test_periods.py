import numpy as np
import pandas as pd
import pytest

from linreg_gui.model import Column
from linreg_gui.model.time.periods import period_of, week_of_year


def dates(values):
    return Column.from_values("t", np.asarray(pd.to_datetime(values), "M8[s]"))


@pytest.mark.parametrize("start", ["2023-11-20", "1948-01-29", "2024-02-01"])
@pytest.mark.parametrize(
    ("frequency", "noun"),
    [
        ("D", "day"),
        ("B", "working day"),
        (pd.offsets.CustomBusinessDay(weekmask="Tue Wed Thu Fri Sat Sun"), "working day"),
        ("W-MON", "week"),
        ("2W", "period"),
        ("4W", "period"),
        ("MS", "month"),
        ("ME", "month"),
        ("QS", "quarter"),
        ("QE", "quarter"),
        ("YS", "year"),
        ("YE", "year"),
        ("h", "hour"),
        ("15min", "period"),
    ],
)
def test_a_shuffled_series_with_gaps_is_numbered_and_continued(start, frequency, noun):
    whole = dates(pd.date_range(start, periods=45, freq=frequency))
    rows = np.random.default_rng(0).permutation(np.delete(np.arange(40), [1, 12, 13, 30]))
    period = period_of(whole.take(rows))
    assert (period.noun, period.regular) == (noun, True)
    assert period.numbers(whole.values[rows]).tolist() == rows.tolist()
    assert period.after(whole.values[39], 5) == pytest.approx(whole.values[40:], abs=1e-7)


@pytest.mark.parametrize(
    ("times", "noun", "numbers"),
    [
        (pd.date_range("2024-01-01", periods=6, freq="BME"), "month", range(6)),
        (pd.date_range("2024-01-01", periods=6, freq="WOM-1FRI"), "month", range(6)),
        (["2024-01-31", "2024-02-29"], "month", [0, 1]),
        (["2023-02-01", "2023-03-01"], "month", [0, 1]),
        (["2024-03-15", "2024-03-22", "2024-03-28", "2024-04-05", "2024-04-12"], "week", range(5)),
        (["2024-01-01", "2024-01-15", "2024-01-29", "2024-02-19"], "week", [0, 2, 4, 7]),
        (["2019-12-28", "2021-01-02", "2022-01-01", "2022-12-31", "2023-12-30"], "year", range(5)),
        (["2024-01-01 08:10", "2024-01-02 07:55", "2024-01-03 09:00"], "day", range(3)),
        (
            ["2024-01-04", "2024-01-05", "2024-01-08", "2024-01-10", "2024-01-11"],
            "working day",
            [0, 1, 2, 4, 5],
        ),
    ],
)
def test_dates_that_wobble(times, noun, numbers):
    column = dates(times)
    period = period_of(column)
    assert (period.noun, period.numbers(column.values).tolist()) == (noun, list(numbers))


@pytest.mark.parametrize(
    ("times", "numbers", "following"),
    [
        ([1952, 1957, 1967], [0, 1, 3], 1972),
        ([1, 3, 5, 6], [0, 2, 4, 5], 7),
        ((1949 + np.arange(150) / 12).round(3), range(150), 1961.5),
        ([7], [0], 8),
    ],
)
def test_plain_numbers(times, numbers, following):
    column = Column.from_values("t", times)
    period = period_of(column)
    assert period.numbers(column.values).tolist() == list(numbers)
    assert period.after(column.values[-1], 1)[0] == pytest.approx(following, abs=1e-3)


def test_groups_that_report_on_different_days():
    mondays = dates(pd.date_range("2024-01-01", periods=9, freq="7D"))
    time = Column("t", mondays.kind, np.concatenate([mondays.values, mondays.values + 1]))
    assert period_of(time, np.repeat([0, 1], 9)).noun == "week"


def test_scattered_events_are_not_regular():
    seconds = np.random.default_rng(1).integers(10**7, size=500).astype("M8[s]")
    assert not period_of(Column.from_values("t", seconds)).regular


def test_every_year_has_the_same_52_weeks():
    days = np.array(["2023-01-07", "2023-01-08", "2024-12-22", "2024-12-23", "2024-12-31"], "M8[D]")
    assert week_of_year(days.astype(float)).tolist() == [1, 2, 51, 52, 52]


def test_one_saturday_among_years_of_prices_does_not_open_saturdays():
    days = np.arange("2022-01-03", "2024-01-06", dtype="M8[D]")
    column = Column.from_values("day", days[np.is_busday(days) | (days == np.datetime64("2022-03-05"))])
    assert period_of(column).after(column.values[-1], 1) == column.values[-1] + 3


def test_todays_price_under_the_monthly_ones_belongs_to_no_month():
    months = np.arange("2020-01", "2022-01", dtype="M8[M]").astype("M8[D]")
    column = Column.from_values("day", np.append(months, months[-1] + 5))
    period = period_of(column)
    assert period.noun == "month"
    np.testing.assert_equal(period.numbers(column.values), [*range(24), np.nan])
