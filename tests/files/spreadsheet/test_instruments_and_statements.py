"""Layouts of instruments, banks and offices, each cut down to the trait that could mislead."""

import io

import pytest
import xlsxwriter

from linreg_gui.source import Ambiguity
from tests.files.spreadsheet.test_downloads import note_of, spelt

DAYS = [f"2020-01-{day},{day * day % 17}.25" for day in range(13, 29)]


def lines(*rows):
    return " / ".join(rows)


@pytest.mark.parametrize("names", ['"  t, low, high, n"', "t;low;high;n;"])
def test_names_may_be_listed_in_one_cell(read, names):
    rows = [f"{1990 + i}\t{i % 3}.25\t{i % 5}.5\t{i + 20}" for i in range(9)]
    assert read(lines("Made by the lab", names, *rows))[0].names == ("t", "low", "high", "n")


def test_none_of_many_details_names_a_table_of_two_columns(read):
    details = [f"{word}:,of the river {word}" for word in ("Site", "River", "Owner", "Kind", "Basin", "Unit")]
    table, _ = read(lines(*details, "Place:,east,north", "Values:", *DAYS))
    assert (table.names, table.n_rows) == (("Column A", "Column B"), len(DAYS))


def test_settings_one_to_a_line_are_no_readings(read):
    readings = [f"{405 + i}.5\t{i * i % 23}.75" for i in range(40)]
    table, _ = read(lines("SCAN", "495.0", "1", "350.00", "4.50", "20", "100", "27.15", *readings))
    assert table.n_rows == len(readings)


@pytest.mark.parametrize("last", ["-99.99", ",,,,,133.72"])
def test_a_lone_figure_under_a_wide_table_is_no_observation(read, last):
    rows = [f"{1990 + i}," + ",".join(f"{i * j % 7}.5" for j in range(1, 7)) for i in range(12)]
    assert read(lines("Year,a,b,c,d,e,f", *rows, last))[0].n_rows == 12


def test_zeros_that_fill_out_the_lines_are_passed_over(read):
    text = b"".join(row.encode("cp1252") + bytes(500) + b"\r\n" for row in ["t,Core [°C]", *DAYS])
    assert read(text)[0].names == ("t", "Core [°C]")


@pytest.mark.parametrize(
    ("head", "row", "cases", "names"),
    [
        ("No  Oven heat   Flow", "{}   {}0.25000    {}.5", "12", ("No", "Oven heat", "Flow")),
        (
            "To       Amount Running sum",
            "a{}      {}0.25     10{}0.75",
            (" b", "bc"),
            ("To", "Amount", "Running sum"),
        ),
    ],
)
def test_lined_up_names_go_with_the_columns_under_them(read, head, row, cases, names):
    assert (
        read(lines(head, *(row.format(cases[i % 2], i % 3 + 1, i % 4) for i in range(9))))[0].names == names
    )


def test_rows_with_a_name_for_their_numbers_are_not_shifted(read):
    with pytest.raises(Ambiguity, match="more fields"):
        read(lines("No\tx\ty", *(f"{i + 1}\t{i}.5\t{i * i}\t{i % 3}.25" for i in range(5))))


def test_a_first_cell_alone_in_a_long_column_is_not_given_to_the_rest(read):
    table, _ = read(lines("Rate,Pulse", "1,87", *(f",{80 + i % 13}" for i in range(1500))))
    assert table["Rate"].n_missing == 1500


def test_a_loss_in_whole_millions_is_no_code(read):
    amounts = [387, 82, -97, 123, 83, -97, 111, 64, 59, 91]
    assert read(lines("x", *(f"{amount}000000" for amount in amounts)))[0]["x"].n_missing == 0


def test_payments_between_the_last_daily_totals_stay(read):
    rows = ["Date,Memo,Paid"]
    for day, amounts in enumerate([(12.31, 57.42, 8.15, 33.2) * 3] * 8 + [(41.25,), (7.1,), (19.9,)] * 4, 10):
        rows += [f"2020-01-{day},shop {i},{amount + day:.2f}" for i, amount in enumerate(amounts)]
        rows.append(f"Total for the day,,{sum(amounts) + day * len(amounts):.2f}")
    assert read(lines(*rows))[0].n_rows == 8 * 12 + 12


def test_countries_with_late_figures_stay_above_the_regions(read):
    def row(name, i, first):
        return ",".join([name, *("" if j < first else f"{(i + 3) * (j + 5) % 97}.5" for j in range(40))])

    countries = [row(f"Land {chr(65 + i % 26)}{i}", i, 20 * (i % 3 == 0 or i > 55)) for i in range(60)]
    names = ["Africa", "Europe", "South Asia", "Oceania", "Caribbean", "North America", "Euro area", "World"]
    regions = [row(name, 70 + i, 0) for i, name in enumerate(names)]
    assert (
        read(lines(",".join(["Place", *map(str, range(1980, 2020))]), *countries, *regions))[0].n_rows == 60
    )


def test_a_series_that_adds_up_for_some_cases_only_is_kept_for_all(read):
    rows = ["Country,Series,x,y,z"]
    for i in range(12):
        trend, gap = [(i + 7) * k % 89 + 100.25 for k in (11, 23, 37)], [i * k % 13 + 1.5 for k in (3, 5, 7)]
        ratio = [a + b + 9 * (i >= 6) for a, b in zip(trend, gap, strict=True)]
        for name, values in {"Ratio": ratio, "Trend": trend, "Gap": gap}.items():
            rows.append(",".join([f"c{i}", name, *map(str, values)]))
    assert read(lines(*rows))[0].n_rows == 36


def test_totals_beside_many_rates_are_named(read):
    rows = [f"School {i},{40 + i * 7 % 23},{50 + i % 9},{60 + i % 7},{20 + i * 5 % 11}" for i in range(40)]
    _, source = read(
        lines("School,Pupils,Pass %,Merit %,Sat", *rows[:20], "State totals,700,54,63,300", *rows[20:])
    )
    assert note_of(source, "total_kept").rows == (22,)


def test_a_few_figures_beside_a_table_are_no_rival(read):
    notes = [",,High,7.5", ",,Low,1.5", ",,Mean,3.2"] + [",,,"] * (len(DAYS) - 3)
    table, source = read(lines("t,y,,Of all,Value", *map("".join, zip(DAYS, notes, strict=True))))
    assert table.names == ("t", "y")
    assert note_of(source, "several_tables").choices


def test_names_that_the_user_points_to_are_used_beside_a_larger_table(read):
    text = lines("a,b", "1,2", "2,5", "3,4", "", "t,y,z", *(f"{day},{i}" for i, day in enumerate(DAYS * 2)))
    assert read(text)[0].names == ("t", "y", "z")
    assert spelt(read(text, header_row=1)[0]["b"]) == "2|5|4"


def test_a_sheet_with_one_series_across_it_beats_a_list(read):
    listing = [[f"{i}.", f"Output of the sector {i}"] for i in range(1, 12)]
    series = [list(range(1995, 2012)), [1400.5 + i * i for i in range(17)]]
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for name, rows in {"Tartalom": listing, "GDP": series}.items():
            page = book.add_worksheet(name)
            for i, row in enumerate(rows):
                page.write_row(i, 0, row)
    assert read(file.getvalue())[1].used.sheet == "GDP"


def test_series_that_start_late_in_a_very_wide_table_are_no_footer(read):
    def row(name, first):
        return ",".join([name, *("" if j < first else f"{j * len(name) % 89}.5" for j in range(150))])

    series = [row("Cash", 0), *(row(f"Deposits that fall due in {'x' * i}", 100) for i in range(1, 6))]
    table, _ = read(lines(",".join(["Item", *map(str, range(1870, 2020))]), *series, "Source: the bank"))
    assert table.n_rows == 6


def test_the_further_items_of_the_last_order_are_no_footer(read):
    orders = [
        f"#{1001 + i},paid,{i * i % 13 + 20}.5,4.9,{i % 3}.25,EUR,post,Mug {i},{i % 4 + 7}" for i in range(14)
    ]
    items = [f"#1014,,,,,,,Large blue mug with a {part}," for part in ("lid", "spoon")]
    table, _ = read(lines("Name,Status,Subtotal,Shipping,Tax,Currency,Way,Item,Price", *orders, *items))
    assert table.n_rows == 16


def test_wavelengths_name_the_columns_though_they_were_rounded(read):
    names = [f"{400 + j * 10 / 3:.3f}" for j in range(12)]
    rows = [",".join(f"{(i + 3) * (j + 7) % 19}.125" for j in range(12)) for i in range(10)]
    assert read(lines(",".join(names), *rows))[0].names == tuple(names)


def test_a_heading_of_numbers_tells_repeated_names_apart(read):
    rows = [f"{i}.5,{i * i % 7}.25,{i % 3}.75,{i % 5}.5" for i in range(12)]
    assert read(lines("Channel,1,2,3", "Time,Volt,Volt,Volt", *rows))[0].names[1:] == (
        "1 Volt",
        "2 Volt",
        "3 Volt",
    )


def test_a_label_that_holds_half_of_one_column_by_chance_is_no_total(read):
    sales = [("North", 108)] * 7 + [("South", 30)] * 10 + [("East", 20)] * 20
    _, source = read(lines("Shop,Sales", *(f"{shop},{base + i % 3}" for i, (shop, base) in enumerate(sales))))
    assert not [note for note in source.notes if note.doubtful]
