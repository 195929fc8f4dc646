"""Rows and cells that pass for data but are none, and the data that resembles them."""

import pytest

from tests.files.spreadsheet.test_downloads import spelt
from tests.files.spreadsheet.test_lost_and_stray_rows import rows, text

TOWNS = [f"town {i}" for i in range(10)]
YEARS = [f"{2001 + i},{300 + i * 37 % 91},{80 + i * i % 23}" for i in range(12)]


def yearly(*, above=(), under=(), first=()):
    return " / ".join([*above, "Year,Births,Deaths", *first, *YEARS, *under])


@pytest.mark.parametrize("numbers", ["1.,2.,3.,4.", "01,02,03,04", "1,9,10,11", "1,2,4,7", "A,1,2,3"])
def test_numbers_of_columns_are_no_observation(read, numbers):
    assert spelt(read(text(numbers, *rows(TOWNS)))[0]["g"]).split("|") == TOWNS


@pytest.mark.parametrize(
    ("first", "labels"),
    [("A,1,2,4", "BCDEFG"), ("7,5,2,3", TOWNS), ("Ely,1,2,4", TOWNS), ("X,12,35,40", TOWNS)],
)
def test_a_first_row_of_small_numbers_may_be_one(read, first, labels):
    assert read(text(first, *rows(labels)))[0].n_rows == 1 + len(labels)


@pytest.mark.parametrize("first", ["1,2,3", ",000,2015=100"])
def test_a_first_row_with_no_year_describes_the_columns(read, first):
    assert read(yearly(first=[first]))[0].n_rows == 12


@pytest.mark.parametrize(
    "under",
    [
        ["1,Includes 2008, 2009", "2,Rounded to 10, 100"],
        ["1,Excludes,islands"],
        ["2012 vs 2011,37,-2"],
        ["Muutos %,12.1,-2.3"],
        ["Change on the year before", "2011,0.4,-1.2", "2012,0.2,2.1"],
    ],
)
def test_notes_and_changes_under_the_years_are_set_aside(read, under):
    assert read(yearly(under=under))[0].n_rows == 12


def test_a_percent_sign_may_start_a_label(read):
    assert read(text(*rows([*TOWNS, "% retired", "# of shops"])))[0].n_rows == 12


def test_a_year_written_once_may_come_again(read):
    years = ["2020", "", "", "2021", "", "", "2021", "", ""]
    assert spelt(read(text(*rows(years)))[0]["g"]).split("|") == ["2020"] * 3 + ["2021"] * 6


@pytest.mark.parametrize(
    ("remark", "values", "n_missing"),
    [
        ("-999 indicates that data are not available", [1076, -999, 2834, -1466, 310, -2000], 1),
        ("NODATA_value,9999", [6698, 724, 9999, 8805, 9999, 3589], 2),
        ("Note: 9 = missing", [5, 7, 9, 1, 4, 2], 1),
        ("Note: 9 = missing", [5, 7, 9, 1, 10, 8], 0),
        ("Rain: 999 = missing", [800, 1200, 999, 1040, 870, 950], 0),
        ("Missing age is coded 99", [62, 88, 99, 71, 94, 80], 0),
        ("0 = no rain. Missing days are blank", [0, 24, 0, 13, 0, 26], 0),
    ],
)
def test_a_number_that_is_said_to_be_missing_need_not_be_far_out(read, remark, values, n_missing):
    lines = [f"{town},{value},{i * i}.5" for i, (town, value) in enumerate(zip(TOWNS, values, strict=False))]
    assert read(" / ".join([remark, "Town,v,w", *lines]))[0]["v"].n_missing == n_missing


def test_a_mean_that_leaves_out_a_code_for_missing_is_set_aside(read):
    sun, wind = ([round(scale * (3 + i * scale % 13) ** 1.5, 1) for i in range(10)] for scale in (11, 29))
    lines = [f"{town},{60 + i if i % 4 else -999},{sun[i]},{wind[i]}" for i, town in enumerate(TOWNS)]
    assert read(text(*lines, f"Medel,64.7,{sum(sun) / 10:.1f},{sum(wind) / 10:.1f}"))[0].n_rows == 10


@pytest.mark.parametrize("remark", [" Provisional", " moved 20 m north", " (to 14 Dec)"])
def test_a_remark_one_space_after_the_last_column_is_no_part_of_it(read, remark):
    lines = ["".join(cell.rjust(9) for cell in line.split(",")) for line in yearly().split(" / ")]
    lines[-1] += remark
    assert read(" / ".join(lines))[0]["Deaths"].values[-1] == 86


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ('<span style="display: none">00054</span>54', "54"),
        ("193<sup>2</sup>", "193²"),
        ("193<sup><a><span>[</span>2<span>]</span></a></sup>", "193"),
    ],
)
def test_hidden_and_raised_digits_of_a_web_page_join_no_number(read, cell, shown):
    lines = [*(line.split(",") for line in yearly().split(" / ")), ["2013", cell, "90"]]
    page = "".join(f"<tr><td>{'<td>'.join(line)}" for line in lines)
    assert read(f"<table>{page}</table>")[0]["Births"].text(12) == shown


@pytest.mark.parametrize(
    ("cells", "are_codes"),
    [
        ("10 13 16 24-25 26 31", False),
        ("10 11 13/14 15 17/18 20 9 8 7 6", True),
        ("41 24-25 19 33 28 37", False),
    ],
)
def test_several_spans_among_numbers_make_them_codes(read, cells, are_codes):
    assert read(text(*rows(cells.split())))[0]["g"].is_category == are_codes


@pytest.mark.parametrize(
    ("cells", "last"),
    [
        ([f"{q} kw. {year}" for year in (2017, 2018) for q in ("I", "II", "III", "IV")], "2018-10-01"),
        ([f'"2021/11/{day},08:30:00"' for day in range(13, 21)], "2021-11-20 08:30"),
        ([*map(str, range(2012, 2019)), "2019 1/"], "2019"),
    ],
)
def test_more_spellings_of_a_time(read, cells, last):
    column = read(text(*rows(cells)))[0]["g"]
    assert (column.is_category, column.n_missing, column.text(7)[: len(last)]) == (False, 0, last)


def test_scattered_years_fill_no_gaps(read):
    years = ["1995", "", "", "2010", "", "1995", "", "", "2004", "", "2010", ""]
    assert read(text(*rows(years)))[0]["g"].n_missing == 7


def test_an_open_top_class_is_an_observation(read):
    ages = [*map(str, range(8, 19)), "more than 18"]
    lines = [
        f"{age},{120 + i * 5 % 13 + 60 * (i > 10)},{25 + i * 7 % 11 + 50 * (i > 10)}"
        for i, age in enumerate(ages)
    ]
    assert read(" / ".join(["Age,Height,Mass", *lines]))[0].n_rows == 12


def test_a_visit_with_no_catch_is_no_heading(read):
    lines = []
    for visit in range(6):
        fish = [f"fish {i},{1 + i * visit % 5},{20 + i * visit % 7}.5,{i}.25" for i in range(4)]
        first, *others = [",0,,"] if visit == 3 else fish
        lines += [f"2024-05-{13 + visit},Site {visit},{first}", *(f",,{each}" for each in others)]
    assert read(" / ".join(["Date,Site,Species,Count,Length,Mass", *lines]))[0].n_rows == 21


def test_a_comment_with_numbers_is_no_observation(read):
    assert read(yearly(first=["# range,0.5,10.5"]))[0].n_rows == 12


def test_a_forecast_beyond_the_other_years_stays(read):
    assert read(yearly(under=["2013 forecast,551,132"]))[0].n_rows == 13


@pytest.mark.parametrize(("name", "n_missing"), [("Weight (kg)", 3), ("weight_kg", 3), ("Weight (g)", 0)])
def test_a_unit_in_a_few_cells_gives_way_to_the_name(read, name, n_missing):
    cells = ["500 g", "336", "377", "114", "400 g", "843", "450 g", "644", "252", "590"]
    lines = [f"{town},{cell}" for town, cell in zip(TOWNS, cells, strict=True)]
    assert read(" / ".join([f"Town,{name}", *lines]))[0][name].n_missing == n_missing
