"""Rows of a header that pass for data, and the names that come from them."""

import pytest

from tests.files.spreadsheet.test_downloads import spelt
from tests.files.spreadsheet.test_lost_and_stray_rows import rows, text

DAYS = [f"2020-01-{day},{70 + day % 7}.25,{80 + day % 5}.5" for day in range(10, 20)]


@pytest.mark.parametrize("units", [',"(1,000)",1000,"(1,000)"', 'Unit,"(1,000)",kg,1000'])
def test_units_that_look_like_numbers_are_no_observation(read, units):
    assert spelt(read(text(units, *rows("abcdef")))[0]["g"]) == "a|b|c|d|e|f"


def test_a_first_row_of_losses_in_brackets_is_one(read):
    assert read(text("z,(350),(20),(7)", *rows("abcdef")))[0].n_rows == 7


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("Price,Close,High / Ticker,AAPL,AAPL / Date,,", "Date"),
        (
            "Series,Close,High / Unit:,$,$ / Scale:,1,1 / Currency:,NA,NA / Time Period,C_1.D,H_1.D",
            "Time Period",
        ),
    ],
)
def test_the_last_row_of_a_header_names_the_dates(read, header, name):
    table, _ = read(" / ".join([header, *DAYS]))
    assert (table.names, table.n_rows) == ((name, "Close", "High"), 10)


def test_a_day_written_once_for_each_entry_may_come_again(read):
    days = ["2025-10-13", "", "", "2025-10-13", "", "2025-10-15", "", ""]
    table, _ = read(text(*rows(days)))
    assert spelt(table["g"]).split("|") == ["2025-10-13"] * 5 + ["2025-10-15"] * 3


def test_descriptions_that_repeat_name_the_columns_better_than_ids(read):
    about = ",Jobs,Jobs,Pay / Unit,000,000,Percent / Kind,Stock,Stock,Stock / Frequency,Day,Day,Day"
    lines = [about, "ID,A8442312L,A8442304C,A8442308A", *(f"{day},{i}.5" for i, day in enumerate(DAYS))]
    assert read(" / ".join(lines))[0].names[1:] == ("Jobs", "Jobs (2)", "Pay")


def test_a_heading_over_the_values_may_hold_a_colon(read):
    header = [",Share on the scale: 0 to 10,,Mean,Sample size", "Area,Low,High,Rating,"]
    table, _ = read(
        " / ".join([*header, *(f"{row},{900 + i * 37 % 91}" for i, row in enumerate(rows("abcdef")))])
    )
    assert table.names[-1] == "Sample size"


def test_a_row_that_repeats_the_first_name_is_no_observation(read):
    lines = [f"state {i},{800_000 + i**3 * 977}" for i in range(12)]
    assert read(" / ".join(["State,Year", "State,2020", *lines]))[0].n_rows == 12


def test_a_first_value_may_be_the_name_of_its_column(read):
    assert read(" / ".join(["y,week", *(f"{'yn'[i % 3 // 2]},{i % 5}" for i in range(12))]))[0].n_rows == 12


def test_numbers_that_count_the_columns_give_way_to_names_in_two_rows(read):
    lines = [f"{row},{900 + i * 37 % 91},{i * i}.5" for i, row in enumerate(rows("abcdefgh"))]
    table, _ = read(" / ".join(["Land,Area,People,,,", ",,All,Men,Women,", "1,2,3,4,5,6", *lines]))
    assert (table.names[:2], table.n_rows) == (("Land", "Area"), 8)


def test_a_date_alone_over_one_column_of_counts_is_no_observation(read):
    lines = [f"state {i},{800_000 + i**3 * 977}" for i in range(12)]
    assert read(" / ".join([",As of", ",31.12.2020", *lines]))[0].n_rows == 12


def test_units_may_stand_beside_settings_that_no_other_row_has(read):
    lines = [f"0.{i * 7 % 11}2,1{i % 5}.8" for i in range(12)]
    assert read(" / ".join(["CH1,CH2,Start,Step", "Volt,Volt,-0.06,0.0001", *lines]))[0].n_rows == 12


def test_questions_are_names_though_their_points_between_them_look_like_data(read):
    names = [
        "name",
        *(cell for q in range(8) for cell in (f"Question {q}", "3")),
        "right",
        "wrong",
        "all",
        "score",
    ]
    pupils = [
        f"Pupil {i}," + ",".join([f"yes,{3 * (i % 2)}"] * 8) + f",{i},{9 - i},9,{i * i}" for i in range(9)
    ]
    table, _ = read(" / ".join([",".join(names), *pupils]))
    assert (table.names[-1], table.n_rows) == ("score", 9)
