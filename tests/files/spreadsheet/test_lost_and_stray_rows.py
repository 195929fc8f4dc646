"""No observation is lost to a rule for other rows, and what is no observation goes or is named."""

import io
import struct
import zipfile

import openpyxl
import pytest

from linreg_gui.model.table import Kind
from tests.files.spreadsheet.test_derived_rows import doubts
from tests.files.spreadsheet.test_downloads import note_of, spelt
from tests.files.spreadsheet.test_variations import column_of
from tests.files.spreadsheet.test_workbooks import saved


def rows(labels, shift=0):
    return [
        f"{label},{i * 7 % 11 + shift}.5,{i * i % 13 + 20}.25,{i * 5 % 9}.75"
        for i, label in enumerate(labels)
    ]


def text(*lines):
    return " / ".join(["g,x,y,z", *lines])


@pytest.mark.parametrize("place", [0, 3, 6])
def test_a_label_alone_among_full_rows_is_no_observation(read, place):
    lines = rows("abcdef")
    table, source = read(text(*lines[:place], "Addenda", *lines[place:]))
    assert (spelt(table["g"]), note_of(source, "remarks").rows) == ("a|b|c|d|e|f", (place + 2,))


def test_the_first_group_may_have_no_heading(read):
    table, _ = read(text(*rows("abcd"), "Men", *rows("abcd", 3), "Women", *rows("abcd", 5)))
    assert spelt(table["Group"]) == "||||Men|Men|Men|Men|Women|Women|Women|Women"


def test_two_remarks_at_the_top_head_no_groups(read):
    assert read(text("Pending items are left out", "Posted", *rows("abcdefgh")))[0].names == (*"gxyz",)


def test_deeper_headings_of_an_outline_leave_no_empty_rows(read):
    lines = ["Assets", ",Cash", *(f",{row}" for row in rows("abc")), "Debts", ",Loans"]
    table, _ = read(" / ".join(["Side,g,x,y,z", *lines, *(f",{row}" for row in rows("def", 2))]))
    assert spelt(table["Side"]) == "Assets|Assets|Assets|Debts|Debts|Debts"


def test_ratings_called_average_do_not_make_the_last_rows_a_summary(read):
    ratings = [",good,poor"] * 10 + [",Average,Below average", ",Above average,Average"]
    lines = map(str.__add__, rows("abcdefghijkl"), ratings)
    table, source = read(" / ".join(["g,x,y,z,speed,price", *lines]))
    assert (table.n_rows, doubts(source)) == (12, [])


def test_words_in_labels_prove_nothing_where_all_rows_are_alike(read):
    lines = [f"{'drill max' if i % 2 else 'saw'} {i},200" for i in range(40)]
    assert read(" / ".join(["Page,Status", *lines]))[0].n_rows == 40


def test_the_last_rows_of_a_table_of_words_may_have_gaps(read):
    full = [f"Q{i},Label {i},What is it?" for i in range(20)]
    short = [f"D{i},Date of the visit to site {i}," for i in range(9)]
    assert read(" / ".join(["Name,Label,Question", *full, *short]))[0].n_rows == 29


def test_years_may_name_columns_of_words(read):
    table, _ = read("Land,1990,2000 / " + " / ".join(f"{land},7 to 9,3 to 8" for land in "abcde"))
    assert (table.names, table.n_rows) == (("Land", "1990", "2000"), 5)


def test_even_steps_name_a_grid_of_readings(read):
    grid = [",".join([f"{250 + 2 * i}.0", *(f"{(i + j) ** 2 % 37}.5" for j in range(9))]) for i in range(9)]
    table, _ = read(" / ".join([",".join(["", *(f"{200 + 5 * j}.00" for j in range(9))]), *grid]))
    assert (table.names[1], table.n_rows) == ("200.00", 9)


def test_settings_above_a_table_with_no_names_are_no_rows_of_it(read):
    settings = ["Increment,1.0", "Mode,quick", "File,cal", "Scans,1", "Lamp,on"]
    readings = [f"{250 + i}.5,{i * i % 7}.25,-10" for i in range(12)]
    assert read(" / ".join([*settings, *readings]))[0].n_rows == 12


@pytest.mark.parametrize("n_years", [3, 90])
def test_repeated_years_are_the_names_again(read, n_years):
    names = ",".join(["Land", *(str(1930 + j) for j in range(n_years))])
    lines = [",".join([land, *(f"{ord(land) * j % 53}.5" for j in range(n_years))]) for land in "abcdefgh"]
    assert spelt(read(" / ".join([names, *lines[:4], names, *lines[4:]]))[0]["Land"]) == "a|b|c|d|e|f|g|h"


def test_other_names_amid_the_rows_are_named(read):
    content = text(*rows("abcde"), "Stock,Farms,Head,", *rows("fghij", 4))
    _, source = read(content)
    aside, keep = (source.options.choose(choice) for choice in note_of(source, "names_kept").choices)
    assert (doubts(source), read(content, aside)[0].n_rows, doubts(read(content, keep)[1])) == (
        ["names_kept"],
        10,
        [],
    )


@pytest.mark.parametrize(
    ("cells", "kind", "n_missing"),
    [
        ("1.5|. .|. .|( )|/|2.5", Kind.NUMBER, 4),
        ("2020-01-13|2020-01-14|Pending|Pending|Pending|2020-01-17|2020-01-20", Kind.DATE, 3),
        ("339108003p|341902187|34.75r|35.61E|12.5", Kind.NUMBER, 0),
        ("|".join(f"PC {i}" if i % 3 == 0 else f"{3000 + i}" for i in range(60)), Kind.CATEGORY, 0),
        ("|".join(["XX", "n/c", f"{i}.5"][i % 3] for i in range(90)), Kind.NUMBER, 60),
    ],
)
def test_words_for_gaps_come_in_few_spellings(read, cells, kind, n_missing):
    column = column_of(read, cells)
    assert (column.kind, column.n_missing) == (kind, n_missing)


@pytest.mark.parametrize(("n_rows", "asked"), [(20, []), (200, ["sheet"])])
def test_a_much_longer_sheet_is_a_close_rival(read, n_rows, asked):
    book = openpyxl.Workbook()
    for sheet, size in ((book.active, 20), (book.create_sheet("Towns"), n_rows)):
        for row in [["x", "y"], *([i, i * i % 7 + 0.5] for i in range(size))]:
            sheet.append(row)
    table, source = read(saved(book))
    assert (table.n_rows, doubts(source)) == (20, asked)
    assert read(saved(book), source.options.choose(note_of(source, "sheet").choices[0]))[0].n_rows == n_rows


def test_a_workbook_whose_archive_states_two_times_for_a_part_opens(read):
    book = openpyxl.Workbook()
    for row in (["x", "y"], [1, 2], [3, 5]):
        book.active.append(row)
    content = bytearray(saved(book))
    for part in zipfile.ZipFile(io.BytesIO(content)).infolist():
        content[part.header_offset + 10] ^= 1
    assert spelt(read(bytes(content))[0]["y"]) == "2|5"


def test_a_workbook_may_be_written_in_utf16(read):
    book = openpyxl.Workbook()
    for row in (["x", "größe"], [1, 2], [3, 5]):
        book.active.append(row)
    parts = zipfile.ZipFile(io.BytesIO(saved(book)))
    with zipfile.ZipFile(content := io.BytesIO(), "w") as wide:
        for name in parts.namelist():
            wide.writestr(name, parts.read(name).decode().split("?>")[-1].encode("utf-16"))
    assert spelt(read(content.getvalue())[0]["größe"]) == "2|5"


def test_cases_with_no_figures_stay_in_an_alphabetical_list(read):
    lines = [line[0] if line[0] in "bfk" else line for line in rows("abcdefghijkl")]
    table, _ = read(text(*lines))
    assert (table.names, table.n_rows) == ((*"gxyz",), 12)


def test_one_column_of_phrases_is_not_split_at_its_spaces(read):
    table, _ = read(" / ".join(["opinion", *["Did not try", "Did not try", "Did try"] * 9]))
    assert (table.names, table.n_rows) == (("opinion",), 27)


def test_a_year_with_the_number_of_a_footnote_is_that_year(read):
    years = [f"{year} 1" if year in (1952, 1960) else str(year) for year in range(1940, 1970)]
    assert read(text(*rows(years)))[0]["g"].values.tolist() == [*range(1940, 1970)]


def test_months_within_names_are_periods(read):
    table, _ = read("Shop,P202311,P202312,P202401 / a,1.5,2,7 / b,3,4,9.25", turn="periods")
    assert (table.n_rows, spelt(table["P"])) == (6, "1.5|3|2|4|7|9.25")
    assert table.columns[1].text(-1) == "2024-01-01"


def test_the_bare_records_of_a_simple_writer_are_a_workbook(read):
    names = [struct.pack("<6Hc", 0x204, 9, 0, j, 0, 1, name) for j, name in enumerate((b"x", b"y"))]
    numbers = [struct.pack("<5Hd", 0x203, 14, i, j, 0, i * i + j / 2) for i in (1, 2, 3) for j in (0, 1)]
    content = b"".join([struct.pack("<6H", 0x809, 8, 0, 0x10, 0, 0), *names, *numbers, b"\x0a\0\0\0"])
    assert spelt(read(content)[0]["y"]) == "1.5|4.5|9.5"


def test_the_small_end_of_a_ranking_is_no_footer(read):
    large = [
        f"Land {i},{900_000 - 4_111 * i},{910_000 - 4_222 * i},{920_000 - 4_333 * i}" for i in range(150)
    ]
    small = ["Norfolk,1828,2014,", "Niue,1492,,1444", "South Georgia and the South Sandwich Islands,23,23,"]
    assert read(text(*large, *small))[0].n_rows == 153


def test_the_only_row_with_a_figure_is_no_total(read):
    lines = [",Campaign,5000", *(f"on,Advert {i}," for i in range(8))]
    assert read(" / ".join(["State,Name,Budget", *lines]))[0].n_rows == 9


def test_numbers_over_dated_readings_are_their_names(read):
    days = [f"1962-01-{day},{day % 3}.5,{day % 4}.25" for day in range(10, 20)]
    assert read(" / ".join([",835030,638013", *days]))[0].names[1:] == ("835030", "638013")


def test_a_word_under_every_question_is_left_out_of_the_names(read):
    answers = [f"{5000 + i},{'ab'[i % 2]},{'xyz'[i % 3]},{i % 5},{i % 4},{i % 7}" for i in range(9)]
    header = ["Id,Team,Role,Age,Rate us,", ",Response,Response,Response,Speed,Price"]
    names = ("Id", "Team", "Role", "Age", "Rate us Speed", "Rate us Price")
    assert read(" / ".join([*header, *answers]))[0].names == names


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("65.12K|144.47K|0.15K", "65.12|144.47|0.15"),
        ("12:30:00 AM|3:15:00 PM|12:00:00 pm", "0.5|15.25|12"),
        ("2022M02D04|2022M02D14|2022M03D01", "2022-02-04|2022-02-14|2022-03-01"),
        ("09/22/2021/06:00:00|09/23/2021/06:30:00", "2021-09-22 06:00:00|2021-09-23 06:30:00"),
    ],
)
def test_more_spellings_of_values(read, cells, expected):
    column = column_of(read, cells)
    assert (column.is_category, spelt(column)) == (False, expected)


def test_minus_one_beside_one_alone_is_an_answer(read):
    lines = [f"{-1 if i % 3 else 1},{-1 if i % 9 == 0 else i % 5 + 1}" for i in range(90)]
    table, _ = read(" / ".join(["Ticked,Scale", *lines]))
    assert (table["Ticked"].n_missing, table["Scale"].n_missing) == (0, 10)


@pytest.mark.parametrize(
    "labels", [["ctrl", "trt1", "trt2"] * 6, [f"{'qwerty'[i % 6]}{i}" for i in range(18)]]
)
def test_a_label_whose_one_value_is_missing_heads_no_group(read, labels):
    lines = [f"{label},{'' if i in (0, 7, 11) else i * i % 13 + 0.5}" for i, label in enumerate(labels)]
    table, _ = read(" / ".join(["g,y", *lines]))
    assert (table.names, table.n_rows, table["y"].n_missing) == (("g", "y"), 18, 3)


@pytest.mark.parametrize(("days", "n_missing"), [((13, 17, 20, 24), 0), ((20, 13, 24, 17), 8)])
def test_days_written_once_come_in_order(read, days, n_missing):
    lines = rows(cell for day in days for cell in (f"2020-01-{day}", "", ""))
    assert read(text(*lines))[0]["g"].n_missing == n_missing


def test_gaps_in_later_labels_mark_no_means(read):
    lines = [
        f"car {i},{4 + i % 3},{20 + i * 7 % 5},{','.join('' if i == 4 + 5 * j else 'on' for j in range(6))}"
        for i in range(30)
    ]
    assert read(" / ".join(["Name,x,y,a,b,c,d,e,f", *lines]))[0].n_rows == 30


def test_the_total_under_a_top_ten_goes_though_its_rates_are_no_sums(read):
    pages = [f"/p{i},{900 - 71 * i},{700 - 53 * i},{i * 7 % 11}.5,{i % 4}.25,{i % 3}.75" for i in range(10)]
    assert (
        read(" / ".join(["Page,Views,Visits,Time,Bounce,Exit", *pages, ",9348,7052,5.1,1.9,1.4"]))[0].n_rows
        == 10
    )


def test_first_cases_with_only_dashes_are_no_units(read):
    table, _ = read(" / ".join([",x,y,z", "Takengon,-,-,-", "Meulaboh,-,-,-", *rows("abcdef")]))
    assert (table.names[0], table.n_rows) == ("Column A", 8)


def test_a_survey_of_words_alone_may_have_a_second_row_of_names(read):
    answers = [",".join(["Yes", "No", "Often"][i * j % 3] for j in range(1, 7)) for i in range(12)]
    table, _ = read(" / ".join(["a,b,c,d,e,f", ",".join(["Response"] * 6), *answers]))
    assert (table.names, table.n_rows) == ((*"abcdef",), 12)


def test_a_column_for_one_answer_is_ticked_or_not(read):
    answers = [f"{5000 + i},{'Tea' * (i % 2)},{'Milk' * (i % 3 == 0)},{'yes' * (i % 2)}" for i in range(6)]
    content = " / ".join(["Id,Which do you drink?,,Member", ",Tea,Milk,", *answers])
    table, source = read(content)
    assert [column.kind for column in table.columns[1:]] == [Kind.BOOLEAN, Kind.BOOLEAN, Kind.CATEGORY]
    assert table["Which do you drink? Milk"].values.tolist() == [1, 0, 0, 1, 0, 0]
    assert (
        read(content, source.options.choose(note_of(source, "tick_box").choices[0]))[0].columns[1].is_category
    )
