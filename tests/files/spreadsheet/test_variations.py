"""The same layouts as other producers spell them, in other languages and with other codes."""

import openpyxl
import pytest

from linreg_gui.source import Ambiguity
from tests.files.spreadsheet.test_downloads import SHOPS, spelt
from tests.files.spreadsheet.test_workbooks import saved


def column_of(read, cells):
    rows = " / ".join(f"{cell}\t{i * i}.5" for i, cell in enumerate(cells.split("|")))
    return read(f"x\ty / {rows}")[0]["x"]


@pytest.mark.parametrize(
    "cells",
    [
        *(
            "1989:4|1990:1",
            "1989-IV|1990-I",
            "Q4 89|Q1 90",
            "4Q89|1Q90",
            "89Q4|90Q1",
            "1989 Qtr 4|1990 Qtr 1",
        ),
        *("4. Quartal 1989|1. Quartal 1990", "1989 4e kwartaal|1990 1e kwartaal", "1989:10|1990:01"),
        *("4º trimestre 1989|1º trimestre 1990", "1989MM10|1990MM01", "10-1989|01-1990", "Oct1989|Jan1990"),
        *("1989년 10월|1990년 1월", "October, 1989|January, 1990", "1989. 10. 01.|1990. 01. 01."),
    ],
)
def test_a_period_is_a_date_however_it_is_spelt(read, cells):
    assert spelt(column_of(read, cells)) == "1989-10-01|1990-01-01"


@pytest.mark.parametrize("form", ["{y}.{m:02}", "{m:02}.{y}"])
def test_months_written_as_decimals_are_dates(read, form):
    column = column_of(read, "|".join(form.format(y=1989 + i // 12, m=i % 12 + 1) for i in range(15)))
    assert (column.text(9), column.text(12)) == ("1989-10-01", "1990-01-01")


def test_decimal_years_stay_numbers(read):
    assert column_of(read, "|".join(str(1989 + i / 4) for i in range(15))).values[1] == 1989.25


@pytest.mark.parametrize(
    ("cells", "n_missing"),
    [
        ("1|9|2|3|9|4|5|9|3", 3),
        ("1|-1|2|3|-1|4|5|-1|3", 3),
        ("0|-1|2|1|-1|3|4|-1|1", 0),
        ("12.5|-32768|14.1|-32768|9.9", 2),
        ("12.5|-6999|14.1|8.2|9.9", 1),
        ("12.5|1e+20|14.1|1e+20|9.9", 2),
        ("100|300|-100|250|-1|-100|180|400", 0),
        ("92|95|99|92|95|99|95", 0),
        ("-12.5|-800|-31.2|-8.4|-800|-44.9|-20.1", 0),
    ],
)
def test_a_code_is_told_by_its_distance_from_the_tail(read, cells, n_missing):
    assert column_of(read, cells).n_missing == n_missing


@pytest.mark.parametrize(
    ("sign", "separator"), [("//", ","), ("*", ","), ("--", ","), (";", "   "), ("!", "   "), ("%", "   ")]
)
def test_other_signs_may_start_a_comment(read, sign, separator):
    comments = [f"{sign} Levels are means of {i} readings, taken in 1990, at noon" for i in range(25)]
    table, _ = read(" / ".join([*comments, SHOPS.replace(",", separator)]))
    assert (table.names, table.n_rows) == (("g", "x", "y"), 5)


@pytest.mark.parametrize(
    "notes", ["1) Vorläufig. / 2) Geschätzt.", " / ".join(f"{i},Counts are rounded." for i in range(1, 40))]
)
def test_footnotes_may_outnumber_the_rows(read, notes):
    assert spelt(read(f"{SHOPS} /  / {notes}")[0]["g"]) == "a|b|c|d|e"


def test_the_total_of_a_group_of_one_goes_with_the_others(read):
    table, _ = read(
        "Region,Shop,y / N,a,41.25 / Ukupno N,,41.25 / S,b,12.31 / S,c,57.42 / Ukupno S,,69.73"
        " / E,d,33.18 / E,e,21.07 / E,f,48.66 / Ukupno E,,102.91"
    )
    assert spelt(table["Shop"]) == "a|b|c|d|e|f"


@pytest.mark.parametrize("gap", ["", " / "])
@pytest.mark.parametrize("header", ["Table 2 / h,u,v / ,kg,cm", ",Men,Women / ,full,part / h,time,time"])
def test_a_second_table_may_have_several_header_rows(read, gap, header):
    text = f"{SHOPS} / {gap}{header} / p,1.5,2.5 / q,3.5,7.1 / r,5.2,4.4 / s,6.1,9.3 / t,2.2,8.1 / w,7.7,3.6"
    with pytest.raises(Ambiguity, match="two tables"):
        read(text)
    assert spelt(read(text, table=1)[0]["g"]) == "a|b|c|d|e"


def test_one_series_goes_on_under_a_repeated_header(read):
    header = ",North,North,South,South / Year,low,high,low,high"
    rows = [f"{1990 + i},{i % 3}.5,{i % 5 + 7}.1,{i % 4}.2,{i + 9}.3" for i in range(12)]
    table, _ = read(" / ".join([header, *rows[:6], "", header, *rows[6:]]))
    assert (table.n_rows, sum(column.n_missing for column in table.columns)) == (12, 0)


def test_ranges_among_numbers_that_never_repeat_are_codes(read):
    assert column_of(read, "11|21|22|23|31-33|42|44-45|51|52|53|54").is_category


def test_the_ends_of_a_database_calendar_are_missing_dates(read):
    column = column_of(read, "9999-12-31|2020-01-05|9999-12-31 00:00:00|0001-01-01|2020-04-05")
    assert (spelt(column), column.unparsed) == ("|2020-01-05|||2020-04-05", {})


def test_a_day_number_among_dates_is_one_of_them(read):
    column = column_of(read, "|".join([*(f"{day}/06/2015" for day in range(13, 23)), "42178", "7"]))
    assert (column.text(10), column.unparsed) == ("2015-06-23", {11: "7"})


def test_prose_split_at_its_spaces_stays_out_of_the_names(read):
    rows = [f"{1990 + i}   {i % 3}.5   {i % 5}.1   {i % 4}.2   {1990 + i}" for i in range(9)]
    table, _ = read(" / ".join(["All values are means", "", "Year   Low   Mid   Top   Year", *rows]))
    assert table.names == ("Year", "Low", "Mid", "Top", "Year (2)")


def test_a_word_that_also_labels_observations_is_no_sign_of_a_total(read):
    table, _ = read("Type,y / ALL,3100 / AML,2050 / ALL,4210 / AML,870 / ALL,2900 / ALL,12460")
    assert table.n_rows == 6


@pytest.mark.parametrize(
    "ending", ["Media,21.68,253.66 / Desvío,10.36,109.62", "Mínimo,11.2,117.3 / Máximo,37.3,402.6"]
)
def test_other_statistics_need_no_known_word(read, ending):
    assert read(f"{SHOPS} / {ending}")[0].n_rows == 5


def test_the_mean_of_each_group_needs_no_known_word(read):
    table, _ = read(
        "Period,x,y / M1,11.25,250.52 / M2,25.91,117.34 / M3,14.44,309.17 / M13,17.20,225.68"
        " / M1,37.31,188.83 / M2,19.66,402.61 / M3,28.02,141.15 / M13,28.33,244.20"
    )
    assert table["Period"].levels == ("M1", "M2", "M3")


def test_one_word_among_many_measurements_is_missing_however_often_it_comes(read):
    column = column_of(read, "|".join(f"{i / 8}" if i % 4 == 0 else "MM" for i in range(120)))
    assert (column.is_category, column.n_missing) == (False, 90)


def test_a_sheet_called_index_may_hold_prices_by_months_in_text(read):
    book = openpyxl.Workbook()
    book.active.title = "Index"
    for sheet in (book.active, book.create_sheet("Change")):
        sheet.append(["Date", "Food", "Fuel"])
        for i in range(30):
            sheet.append([f"{1 + i % 12:02}.{2019 + i // 12}", 100.25 + i, 90.75 + i * i])
    table, source = read(saved(book))
    assert (source.used.sheet, table["Date"].text(12)) == ("Index", "2020-01-01")
