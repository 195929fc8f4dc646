"""One grammar for dates and periods, and the labels and numbers that only look like them."""

from datetime import date, datetime, timedelta

import polars as pl
import pytest

from linreg_gui.files.spreadsheet.cell_types import DATE, cell_type
from linreg_gui.files.spreadsheet.columns.dates import period_lengths
from linreg_gui.source import ImportOptions
from tests.files.spreadsheet.test_downloads import note_of, spelt

MOMENTS = [datetime(2021, 4, 8, 1, 4, 5) + timedelta(days=i, hours=i % 23) for i in range(40)]
MONTHS = [date(1987 + i // 12, i % 12 + 1, 1) for i in range(26)]


def sheet(cells, name="t"):
    return " / ".join([f"{name}\ty", *(f"{cell}\t{i * i % 17}.5" for i, cell in enumerate(cells))])


def cells_of(read, cells, name="t"):
    column = read(sheet(cells, name))[0][name]
    assert not column.doubt
    return spelt(column).split("|")


@pytest.mark.parametrize(
    "form",
    [
        *("%y%m%d", "%d%m%Y", "%d. %m. %Y", "%a %d %b %y", "%Y/%m/%d (%a)", "%d-%b-%Y*", "%Y-%m-%dT%H"),
        *("%a %b %d %H:%M:%S %Y", "%a %b %d %H:%M:%S +0000 %Y", "%d%b%Y:%H:%M:%S", "%d%b%y:%H:%M:%S"),
        *("%d/%m/%Y %H.%M.%S", "%Y-%m-%d-%H-%M-%S", "%H:%M:%S %d/%m/%Y", "%m/%d/%Y %I %p", "%Y%m%d%H%M"),
    ],
)
def test_days_and_moments(read, form):
    cells = [moment.strftime(form) for moment in MOMENTS]
    expected = [datetime.strptime(cell, form).isoformat(" ").removesuffix(" 00:00:00") for cell in cells]
    assert cells_of(read, cells) == expected
    assert cells[0].isdigit() or set(map(cell_type, cells)) == {DATE}


@pytest.mark.parametrize("form", ["%b %y", "%y-%b", "%b%y", "M%m %Y", "%Y:%m", "%Y %B (p)"])
@pytest.mark.parametrize("first_year", [1987, 2015])
def test_months(read, form, first_year):
    months = [month.replace(year=month.year - 1987 + first_year) for month in MONTHS]
    assert cells_of(read, [month.strftime(form) for month in months]) == list(map(str, months))


@pytest.mark.parametrize(
    "cells",
    [
        "janeiro 2020|fevereiro 2020|março 2020",
        "1 de enero de 2020|1 de febrero de 2020|1 de marzo de 2020",
        "1 января 2020 г.|1 февраля 2020 г.|1 марта 2020 г.",
        "mer. 1er janv. 2020|sam. 1er févr. 2020|dim. 1er mars 2020",
        "Januari 2020|Februari 2020|Maret 2020",
        "1.I.2020|1.II.2020|1.III.2020",
    ],
)
def test_months_in_other_languages(read, cells):
    assert cells_of(read, cells.split("|")) == ["2020-01-01", "2020-02-01", "2020-03-01"]


@pytest.mark.parametrize(
    ("form", "a_year"),
    [("{}-S{}", 2), ("{}H{}", 2), ("{}KW0{}", 4), ("{}:0{}", 4), ("{}-{}", 4), ("{}-{}", 12), ("{}JJ00", 1)],
)
def test_the_most_evenly_spaced_period_wins(read, form, a_year):
    places = [divmod(i, a_year) for i in range(14)]
    expected = [f"{1989 + year}-{k * 12 // a_year + 1:02}-01" for year, k in places]
    assert cells_of(read, [form.format(1989 + year, k + 1) for year, k in places]) == expected


@pytest.mark.parametrize("form", ["%GKW%V", "%G-S%V", "Week %V %G"])
def test_the_same_letters_may_count_weeks(read, form):
    mondays = [date(2020, 11, 2) + timedelta(weeks=i) for i in range(20)]
    assert cells_of(read, [monday.strftime(form) for monday in mondays]) == list(map(str, mondays))


def test_a_quarter_may_run_into_its_year(read):
    assert cells_of(read, ["Q42010", "Q12011"]) == ["2010-10-01", "2011-01-01"]


def test_scattered_dates_are_asked_about_though_one_order_is_less_uneven(read):
    cells = ["02/01/2020", "03/01/2020", "05/01/2020", "10/01/2020", "01/06/2020", "07/06/2020"]
    assert read(sheet(cells))[0]["t"].doubt


def test_two_periods_that_are_close_are_asked_about(read):
    text = sheet(f"2020KW0{k}" for k in range(1, 5))
    note = note_of(read(text)[1], "period")
    assert note.doubtful
    (weeks, _), (quarters, source) = (read(text, ImportOptions().choose(choice)) for choice in note.choices)
    assert (weeks["t"].text(1), quarters["t"].text(1)) == ("2020-01-06", "2020-04-01")
    assert not note_of(source, "period").doubtful


@pytest.mark.parametrize(
    "form", ["PRO-{}", "Set {}", "Jan {}", "{}-Jan", "LED-20{}", "10.1.{}.12", "Q1_{}", "S1-10{}", "1011{}"]
)
def test_codes_and_days_with_no_year_stay_as_written(read, form):
    cells = [form.format(i) for i in range(10, 30)]
    assert cells_of(read, cells) == cells


@pytest.mark.parametrize("name", ["Tarih", "Дата", "Dato", "Data de venda", "Data"])
def test_day_numbers_under_a_name_for_date(read, name):
    assert cells_of(read, range(44_000, 44_009), name)[0] == "2020-06-18"


def test_scattered_numbers_named_data_are_not_days(read):
    cells = ["44012", "23150", "51877", "23020", "39004", "23391", "23555"]
    assert cells_of(read, cells, "Data") == cells


def test_the_length_of_each_period_in_a_mixed_column():
    cells = ["2020", "2020JJ00", "2020H1", "2020KW01", "2020KW04", "2020 JAN", "2020-01-02", "x", None]
    assert period_lengths(pl.Series(cells)).tolist() == [12, 12, 6, 3, 3, 1, 0, 0, 0]


def test_a_raised_digit_is_no_part_of_a_date(read):
    assert cells_of(read, ["2020 Q²", "2021 Q²"]) == ["2020 Q²", "2021 Q²"]


def test_minutes_and_seconds_may_have_one_digit(read):
    cells = [f"{moment:%Y-%m-%d} {moment.hour}:{moment.minute}:{moment.second}" for moment in MOMENTS]
    assert cells_of(read, cells) == [moment.isoformat(" ") for moment in MOMENTS]


def test_a_year_of_days_beats_a_reading_that_is_nearly_monthly(read):
    days = [date(2020, 10, 23) + timedelta(days=i) for i in range(376)]
    assert cells_of(read, [f"{day:%d-%m-%y}" for day in days]) == list(map(str, days))
