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
