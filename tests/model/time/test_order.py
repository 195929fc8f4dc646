import numpy as np
import pytest

from linreg_gui.document import Document, Example
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model.shaping.recipes import RollUp
from linreg_gui.model.table import Table
from linreg_gui.model.time.order import time_order

N = 120
RNG = np.random.default_rng(1)
NOISE, COUNT = RNG.normal(size=N), np.arange(N)
WALK = NOISE.cumsum()
DAYS = np.datetime64("2021-01-01") + COUNT.astype("m8[D]")


def names(table):
    order = time_order(table)
    return order and (*(c and c.name for c in (order.time, order.panel, order.part)), order.is_series)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"id": COUNT, "wann": DAYS}, ("wann", None, None, True)),
        ({"Jahr": 1900 + COUNT}, ("Jahr", None, None, True)),
        ({"n": 1949 + COUNT / 12}, ("n", None, None, True)),
        ({"Periode": COUNT + 1, "y": WALK}, ("Periode", None, None, True)),
        ({"Month": COUNT % 12 + 1, "Year": 2000 + COUNT // 12}, ("Year", None, "Month", True)),
        ({"shop": np.repeat(list("abcd"), 30), "on": DAYS[COUNT % 30]}, ("on", "shop", None, True)),
        ({"firm": COUNT // 30, "k": COUNT % 30, "y": WALK}, ("k", "firm", None, True)),
        ({"sold": RNG.choice(DAYS, N), "rooms": RNG.integers(1, 6, N)}, ("sold", None, None, False)),
        ({"House ID": COUNT, "price": WALK}, None),
        ({"Order": COUNT, "built": RNG.integers(1950, 2000, N), "price": WALK}, None),
        ({"House": COUNT, "area": np.repeat(list("abcd"), 30), "price": WALK}, None),
        ({"pupil": COUNT}, None),
        ({"x": COUNT, "y": (COUNT - 40) ** 2 / 100 + NOISE}, None),
        ({"time": np.exp(NOISE)}, None),
    ],
)
def test_time_is_found_in_any_order_of_rows(data, expected):
    table = Table.from_mapping(data | {"noise": NOISE})
    assert names(table) == names(table.take(RNG.permutation(N))) == expected


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("grunfeld", ("year", "firm", None, True)),
        ("fatalities", ("year", "state", None, True)),
        ("phones", ("year", None, None, True)),
        *((file, None) for file in ("penguins", "credit", "boston", "mcycle", "anscombe2")),
    ],
)
def test_real_tables(reference, file, expected):
    assert names(read_spreadsheet(reference / "verdicts" / f"{file}.csv")[0]) == expected


def test_sorting_goes_by_group_then_time_and_leaves_out_gaps():
    year = 2000.0 + COUNT % 30
    year[7] = np.nan
    table = Table.from_mapping({"year": year[::-1], "firm": (COUNT // 30)[::-1]})
    assert time_order(table).sort(COUNT).tolist() == [N - 1 - i for i in range(N) if i != 7]


def test_what_is_a_part_of_the_year_and_what_is_a_group():
    year, other = np.divmod(np.arange(120), 12)
    assert time_order(Table.from_mapping({"yyyy": 2000 + year, "mm": other + 1})).part.name == "mm"
    places = np.array(list("abcdefghijkl"))[other]
    assert time_order(Table.from_mapping({"Year": 2000 + year, "geo\\time": places})).panel is not None


@pytest.mark.parametrize("part", ["month", "quarter"])
def test_months_and_quarters_are_parts_of_the_year_whatever_they_are_called(part):
    days = np.datetime64("2021-01-01") + np.arange(1_095).astype("m8[D]")
    document = Document.opened(Table.from_mapping({"d": days, "y": RNG.normal(size=1_095)}), Example("a"))
    document = document.with_column("Y", "year(d)").with_column("P", f"{part}(d)")
    assert names(document.with_recipe(RollUp(("Y", "P"))).table) == ("Y", None, "P", True)
