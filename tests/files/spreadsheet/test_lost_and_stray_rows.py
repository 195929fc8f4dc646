"""No observation is lost to a rule for other rows, and what is no observation goes or is named."""

import numpy as np
import pytest

from tests.files.spreadsheet.test_derived_rows import doubts
from tests.files.spreadsheet.test_downloads import note_of, spelt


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


def test_cases_with_no_figures_stay_in_an_alphabetical_list(read):
    lines = [line[0] if line[0] in "bfk" else line for line in rows("abcdefghijkl")]
    table, _ = read(text(*lines))
    assert (table.names, table.n_rows) == ((*"gxyz",), 12)


def test_one_column_of_phrases_is_not_split_at_its_spaces(read):
    table, _ = read(" / ".join(["opinion", *["Did not try", "Did not try", "Did try"] * 9]))
    assert (table.names, table.n_rows) == (("opinion",), 27)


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


def test_the_end_of_a_sorted_table_may_repeat_its_extremes(read):
    lines = [
        "9.8136,1.2571",
        "7.3064,1.2571",
        "9.8136,0.9957",
        *(f"{i * 7 % 9}.{i}31,0.{i}75" for i in range(40)),
    ]
    assert read(" / ".join(["x,y", *lines]))[0].n_rows == 43


def test_gaps_sorted_to_the_end_are_no_group(read):
    assert read(text(*rows([*"abcde", "", "", ""])))[0]["g"].n_missing == 3


def test_a_table_of_words_with_many_lone_ones_may_end_in_some(read):
    lines = [f"Land {i},," if i % 5 == 3 or i > 26 else f"Land {i},Pays {i},Terra {i}" for i in range(30)]
    assert read(" / ".join(["a,b,c", *lines]))[0].n_rows == 30


def test_long_descriptions_mark_no_rows(read):
    about = "The rate is set by the bank at its meetings, and before that was"
    lines = [
        f'Land {i},"{about} {"the average" if i > 11 else "one"} of {i} rates",{"" if i % 3 else i % 7}'
        for i in range(30)
    ]
    assert read(" / ".join(["Land,About,Rate", *lines]))[0].n_rows == 30


def test_many_rows_of_figures_under_a_table_are_a_question(read):
    content = text(*rows(range(1900, 2030)), *rows(["Ene", "Feb", "Mar"] * 10))
    table, source = read(content)
    keep, leave = (source.options.choose(choice) for choice in note_of(source, "footnotes").choices)
    assert (table.n_rows, doubts(source)) == (130, ["footnotes"])
    assert (read(content, keep)[0].n_rows, doubts(read(content, leave)[1])) == (160, [])


def test_answers_that_name_a_region_count_nobody_twice(read):
    homes = ["USA"] * 60 + [f"Land {i}" for i in range(30)] + ["Eastern Europe", "North America"]
    assert not doubts(read(text(*rows(homes)))[1])


@pytest.mark.parametrize("name", ["{}1)", "{} Income"])
def test_many_years_with_a_mark_or_a_measure_ask_to_be_turned(read, name):
    lines = [",".join([land, *(f"{ord(land) * j % 53}.5" for j in range(8))]) for land in "abcd"]
    names = ",".join(["Land", *(name.format(year) for year in range(2010, 2018))])
    assert doubts(read(" / ".join([names, *lines]))[1]) == ["periods_across"]


def test_an_id_that_looks_like_a_number_makes_no_body(read):
    ids = [
        "c71374de",
        "aea950ff",
        "248e9003",
        "4abd5c4f",
        "70fa18b1",
        "5d629bf8",
        "84207120",
        *"abcdefg",
        "20481275",
    ]
    lines = [f"{'ab'[i % 2]},{'xyz'[i % 3]},{key}" for i, key in enumerate(ids)]
    table, _ = read(" / ".join(["Game,Device,Id", *lines]))
    assert (table.names, table.n_rows) == (("Game", "Device", "Id"), 15)


def test_one_year_may_name_counts_that_look_like_years(read):
    lines = [f"Kalmar,{age} to {age + 4},{[15160, 1985, 8665, 1830][age % 4]}" for age in range(0, 60, 5)]
    assert read(" / ".join(["region,age,2020", *lines]))[0].names == ("region", "age", "2020")


@pytest.mark.parametrize("names", ["x,y", "JAN/2020,APR/2020"])
def test_a_first_row_of_gaps_is_an_observation(read, names):
    assert read(f"{names} / NA,NA / 1.5,2 / 3.5,4 / 5,7.5")[0].n_rows == 4


def test_names_that_hold_a_statistic_s_word_make_no_ending_of_totals(read):
    names = [f"Phone {i}" for i in range(30)] + [f"Phone {i} Pro Max" for i in range(9)]
    rows = [f"{name},{i * i % 37 + 3},{i * 7 % 23}.5" for i, name in enumerate(names)]
    assert read(" / ".join(["Product,Sold,Price", *rows]))[0].n_rows == len(names)


def test_a_round_refund_is_no_code(read):
    amounts = [f"{i * i % 37 + 1}.{i % 9}5" for i in range(40)]
    table, _ = read(" / ".join(["Shop,Paid", *(f"a,{x}" for x in (*amounts, "-900.00", *amounts))]))
    assert table["Paid"].values[40] == -900


def test_counts_like_years_start_no_table_after_a_gap(read):
    rows = [f"{i + 1},Land {i},{i * i * 13 % 3100},{i * i * 17 % 2900},{i * 331 % 1700}" for i in range(60)]
    rows[40:43] = ",,,,", "41,Land 40,2099,1734,1924", "42,Land 41,0,0,0", "43,Land 42,114,65,62"
    assert read(" / ".join(["No,Country,May,June,July", *rows]))[0].n_rows == 60


@pytest.mark.parametrize(("n_fine", "n_rows"), [(24, 24), (6, 9)])
def test_regions_that_add_up_to_the_same_total_as_their_many_states_are_set_aside(read, n_fine, n_rows):
    fine = np.random.default_rng(0).integers(10**5, 10**7, (n_fine, 3))
    figures = [fine.sum(axis=0), *(fine[k::3].sum(axis=0) for k in range(3)), *fine]
    rows = [f"Place {i}x,{a},{b},{c}" for i, (a, b, c) in enumerate(figures)]
    table, _ = read(" / ".join(["Area,Men,Women,Homes", *rows]))
    assert table.n_rows == n_rows
    assert table["Men"].values[-n_fine:].tolist() == fine[:, 0].tolist()


def test_a_series_that_is_the_sum_of_others_gets_its_column(read):
    rng, rows = np.random.default_rng(0), []
    for country in "ABCDEF":
        jobs, spent, saved = rng.integers(10**4, 10**5, (3, 4))
        series = {"Jobs": jobs, "Revenue": spent + saved, "Spent": spent, "Saved": saved}
        rows += [f"{country},{name}," + ",".join(map(str, values)) for name, values in series.items()]
    table, _ = read(" / ".join(["Country,Indicator,2020,2021,2022,2023", *rows]), turn="periods")
    assert table["Revenue"].values.tolist() == (table["Spent"].values + table["Saved"].values).tolist()


def test_a_long_gap_does_not_end_a_series(read):
    lines = [f"{year}," + ("" if 1850 < year < 1890 else f"{year * 7 % 90}") for year in range(1650, 1900)]
    table, _ = read(" / ".join(["year,deaths", *lines]))
    assert (table.n_rows, table["deaths"].n_missing) == (250, 39)


def test_people_who_were_hardly_reached_do_not_take_the_last_full_cases_with_them(read):
    full = [f"{i % 9},{i % 2},{i * 7 % 11}.5,{i * 5 % 9}.75,{20 + i % 31},{i % 3},1" for i in range(200)]
    table, _ = read(" / ".join(["village,got,km,paid,age,kids,any", *full, *[",,0,,,,"] * 9, full[7]]))
    assert table.n_rows == 210


def test_rows_stay_when_the_later_columns_stop_being_filled(read):
    full = [f"{170 + i // 99},{400 + i * 7 % 300},no,male,ns,{i % 3},{i % 2},1" for i in range(1000)]
    short = [f"221b,{400 + i * 7 % 300},,,,,," for i in range(100)]
    table, _ = read(" / ".join(["course,sat,abroad,sex,major,maths,physics,chemistry", *full, *short]))
    assert (table.n_rows, table["maths"].n_missing) == (1100, 100)


def test_rows_with_only_a_name_do_not_take_the_last_full_cases_with_them(read):
    names = [f'"Guest {i}x, Mr John Henry"' for i in range(440)]
    lines = [f"{name},1st,{20 + i % 31},male,{i % 2},{i // 2 % 2}" for i, name in enumerate(names)]
    lines[400:436] = [f"{name},,,,," for name in names[400:436]]
    table, _ = read(" / ".join(["name,class,age,sex,lived,paid", *lines]))
    assert table["age"].values[-4:].tolist() == [20 + i % 31 for i in range(436, 440)]


def test_names_with_gaps_at_random_are_asked_about(read):
    is_given = np.append(True, np.random.default_rng(0).random(39) < 0.5)
    lines = text(*rows([f"Person {i}" if given else "" for i, given in enumerate(is_given)]))
    _, source = read(lines)
    table, _ = read(lines, source.options.choose(note_of(source, "group_labels").choices[0]))
    assert (doubts(source), table["g"].missing.tolist()) == (["group_labels"], (~is_given).tolist())
