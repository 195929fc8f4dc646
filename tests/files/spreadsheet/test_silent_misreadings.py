"""Layouts that could pass for a good table, each beside a clean file that looks like it."""

import io

import pytest
import xlsxwriter

from tests.files.spreadsheet.test_downloads import SHOPS, note_of, spelt


@pytest.mark.parametrize(
    "prose",
    ["Sales of the shops, by week, in pounds", "Sales of the shops, by week, net / Made by us, here, now"],
)
def test_sentences_with_commas_are_not_the_names(read, prose):
    table, _ = read(f"{prose} / {SHOPS}")
    assert (table.names, table.n_rows) == (("g", "x", "y"), 5)


def test_names_typed_with_spaces_are_not_a_sentence(read):
    table, _ = read("Time since the first dose, Mass / min,kg / 1,2.5 / 2,3.5 / 3,3.9 / 4,5.1")
    assert table.names == ("Time since the first dose", "Mass")


@pytest.mark.parametrize("sign", ["*", "--", "%"])
@pytest.mark.parametrize("separator", [",", "   "])
def test_a_long_block_of_comments_may_end_in_the_names(read, sign, separator):
    comments = [f"{sign} Levels are means of {i} readings in 1990" if i % 3 else sign for i in range(150)]
    table, _ = read(" / ".join([*comments, f"{sign} {SHOPS.replace(',', separator)}"]))
    assert (table.names, table.n_rows) == (("g", "x", "y"), 5)


def test_commented_names_may_take_two_lines(read):
    head = ["# Monthly means", "#", "#         level     trend      days", "#                (less tide)"]
    rows = [f"{1990 + i}      {i % 3}1.25     {i % 5}2.50       {i + 20}" for i in range(9)]
    assert read("\n".join([*head, *rows, ""]).encode())[0].names[1:] == ("level", "trend", "days")


@pytest.mark.parametrize(("far", "n_missing"), [(-99.9, 2), (-98.4, 0)])
def test_a_longer_code_need_not_lie_so_far_out(read, far, n_missing):
    values = [-29.5, 12.1, far, 28.4, 9.3, -14.2, far, 21.7, 3.3, 17.8]
    assert read("t / " + " / ".join(map(str, values)))[0]["t"].n_missing == n_missing


@pytest.mark.parametrize(
    ("plots", "zones"), [("abcab", "N|N|N|S|S"), ("abcde", "N|||S|"), ("YnnYn", "N|||S|")]
)
def test_a_label_written_once_may_follow_a_full_column(read, plots, zones):
    rows = [f"r{i},{zone},{plots[i]},{i * i}.5" for i, zone in enumerate(["N", "", "", "S", ""])]
    assert spelt(read(" / ".join(["Id,Zone,Plot,y", *rows]))[0]["Zone"]) == zones


@pytest.mark.parametrize(("prefix", "is_asked"), [("T", False), ("No. ", True)])
def test_a_list_of_contents_is_passed_over_and_a_doubt_is_said(read, prefix, is_asked):
    listing = [
        ["No", "Title", "Rows"],
        *([f"{prefix}{i}", f"Sales of product {i}", 90 + i] for i in range(40)),
    ]
    data = [["x", "y"], *([i, i * i % 7 + 0.5] for i in range(12))]
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for name, rows in {"Tartalom": listing, "T1": data, "T2": data}.items():
            page = book.add_worksheet(name)
            for i, row in enumerate(rows):
                page.write_row(i, 0, row)
    _, source = read(file.getvalue())
    assert (source.used.sheet, note_of(source, "sheet").doubtful) == ("T1", is_asked)


def test_an_opening_balance_of_zero_goes_with_the_subtotals(read):
    table, _ = read(
        "Memo,y / Opening balance,0 / a,12.31 / b,57.42 / Total Rent,69.73 / Opening balance,0 / c,41.25"
        " / Total Power,41.25 / Opening balance,0 / d,33.18 / e,0 / f,48.66 / Total Fees,81.84"
    )
    assert spelt(table["Memo"]) == "a|b|c|d|e|f"


def test_a_subtotal_may_leave_out_a_part_of_a_row(read):
    table, _ = read(
        "Item,x,y / a,412,873 / of which new,20,31 / b,655,129 / c,238,547 / Lost,1305,1549"
        " / d,731,264 / e,119,958 / f,342,417"
    )
    assert spelt(table["Item"]) == "a|of which new|b|c|d|e|f"


@pytest.mark.parametrize("label", ["13", "Annual"])
@pytest.mark.parametrize(("shift", "n_rows"), [(0, 36), (0.4, 39)])
def test_a_thirteenth_month_that_averages_the_year_is_set_aside(read, label, shift, n_rows):
    rows = ["Year,Month,y"]
    for year in (2020, 2021, 2022):
        values = [(year * month * month) % 53 + 0.3 for month in range(1, 13)]
        rows += [f"{year},{month},{value}" for month, value in enumerate(values, 1)]
        rows.append(f"{year},{label},{sum(values) / 12 + shift:.1f}")
    assert read(" / ".join(rows))[0].n_rows == n_rows


@pytest.mark.parametrize(("firsts", "n_missing"), [((10, 20, 30), 0), ((82, 67, 75), 5)])
def test_codes_written_once_are_told_from_a_first_measurement(read, firsts, n_missing):
    groups = zip(firsts, ("ab", "abcd", "ab"), strict=True)
    rows = [f"{'' if i else x},{plot},{x + i * i}.5" for x, plots in groups for i, plot in enumerate(plots)]
    assert read(" / ".join(["x,Plot,y", *rows]))[0]["x"].n_missing == n_missing


@pytest.mark.parametrize("typed", ["Mill.", "Ｍｉｌｌ"])
def test_a_label_typed_another_way_is_no_level_of_its_own(read, typed):
    table, _ = read(f"store,sales / Mill,3 / Market,8 / {typed},4 / Mill,9 / Market,2")
    assert table["store"].levels == ("Market", "Mill")


def test_days_across_the_top_name_a_single_series(read):
    days, rates = [f"2001-01-{day:02}" for day in range(2, 9)], [f"{i}.25" for i in range(6)]
    table, _ = read(" / ".join([",".join(["", *days]), "Daily rates", ",".join(["Deposits", *rates, ".."])]))
    assert table.names[1:] == tuple(days)


def test_rows_that_r_numbered_need_not_count_from_one(read):
    table, _ = read('"x" "y" / "24" 1.5 10 / "25" 2.5 14 / "33" 3.5 11 / "46" 4.5 19')
    assert spelt(table["x"]) == "1.5|2.5|3.5|4.5"


@pytest.mark.parametrize("name", ["Month", "Branch"])
def test_leading_zeros_make_a_category_under_any_name(read, name):
    assert spelt(read(f"{name},y / 08,1.5 / 09,2.5 / 10,2.1")[0][name]) == "08|09|10"


def test_projections_run_to_2100(read):
    table, _ = read("Country,2097,2098,2099,2100 / a,1.5,2.5,3.1,3.3 / b,4.5,4.7,5.2,5.9", turn="periods")
    assert table.names == ("Country", "Year", "Value")


@pytest.mark.parametrize(("cell", "n_missing"), [("1.9 (Unreliable)", 0), ("1.9 (kg)", 1)])
def test_a_remark_in_brackets_leaves_the_number(read, cell, n_missing):
    rows = [f"{i},{i * i % 17}.5" for i in range(20)]
    rates = read(" / ".join(["Area,Rate", *rows, f"20,{cell}", *rows]))[0]["Rate"]
    assert (rates.n_missing, rates.values[20] == 1.9) == (n_missing, not n_missing)
