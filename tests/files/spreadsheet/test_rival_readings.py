"""Lines that could pass for the names or for observations, and tables in several parts."""

import random

import pytest

from linreg_gui.model.refusal import Refusal
from linreg_gui.source import Ambiguity
from tests.files.spreadsheet.test_downloads import SHOPS, note_of, spelt

MONTHS = [f"2020-{month:02},{month % 5}.5,{month * month}.25" for month in range(1, 10)]


@pytest.mark.parametrize(
    "title",
    ["Sales by Region, Product, Year", "Made by Head Office, Leeds, England /  / All shops, All weeks, Net"],
)
def test_a_title_with_as_many_commas_as_the_table_is_not_the_names(read, title):
    assert read(f"{title} / {SHOPS}")[0].names == ("g", "x", "y")


@pytest.mark.parametrize("n_lines", [3, 200])
def test_plain_prose_may_stand_above_lined_up_columns(read, n_lines):
    prose = [
        "Levels are means" if i % 2 else f"They were taken at {i} places, in 1990" for i in range(n_lines)
    ]
    table, _ = read(" / ".join([*prose, "t    low    high", *(row.replace(",", "    ") for row in MONTHS)]))
    assert (table.names, table.n_rows) == (("t", "low", "high"), 9)


@pytest.mark.parametrize("about", [",10,14", "Latitude,51.47,52.11", ", cm, kg", ",2021,2021"])
def test_figures_about_the_columns_are_no_observation(read, about):
    table, _ = read(" / ".join(["t,x,y", about, *MONTHS]))
    assert (table.names, table.n_rows) == (("t", "x", "y"), 9)


def test_a_payment_with_no_date_yet_is_an_observation(read):
    paid = [f"2020-01-{day},shop {day},{day}.25" for day in range(13, 22)]
    assert read(" / ".join(["Date,To,Amount", "Pending,cafe,3.75", *paid]))[0].n_rows == 10


def section(title, cases):
    rows = (f"{case},{len(title) + i * i}.5,{ord(case) % 7}.25" for i, case in enumerate(cases))
    return " / ".join([f"{title},,", "g,x,y", *rows])


def test_groups_that_each_repeat_the_names_are_one_table(read):
    groups = {"Rent": "abc", "Power": "defghijklmnopqrstuvw", "Fees": "xyz"}
    table, source = read(text := " /  / ".join(map(section, groups, groups.values())))
    first_part = note_of(source, "repeated_header").choices[-1]
    assert spelt(read(text, source.options.choose(first_part))[0]["g"]) == "a|b|c"
    assert spelt(table["Group"]) == "|".join(title for title in groups for _ in groups[title])


def test_other_figures_for_the_same_cases_are_another_table(read):
    with pytest.raises(Ambiguity, match="3 tables"):
        read(" /  / ".join(section(title, "abcd") for title in ("Count", "Share of all", "Change")))


def test_details_under_a_table_are_no_second_table(read):
    details = "Source,Office / Updated,2020-01-02 / Rows,5 / Contact,by post"
    assert read(f"g,y / a,1.5 / b,2.5 / c,7.1 / d,3.3 /  / {details}")[0].n_rows == 4


def test_a_second_table_may_be_headed_by_years(read):
    with pytest.raises(Ambiguity, match="two tables"):
        read(f"{SHOPS} / ,Men, / h,2019,2020 / p,1.5,2.5 / q,3.5,7.1 / r,5.2,4.4")


CELLS = {
    "count": lambda rng: str(int(10 ** rng.uniform(0, 5))),
    "measure": lambda rng: f"{rng.gauss(0, 30):.2f}",
    "scale": lambda rng: str(rng.randint(1, 5)),
    "year": lambda rng: str(rng.randint(1900, 2020)),
    "area": lambda rng: str(rng.randint(800, 2500)),
    "date": lambda rng: f"2021-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
    "label": lambda rng: rng.choice(["red", "blue", "a rather long name for one thing"]),
    "name": lambda rng: "".join(rng.sample("abcdefgh", 5)),
}


@pytest.mark.parametrize("seed", range(100))
def test_a_gap_or_a_stray_word_in_the_first_or_last_row_loses_no_observation(read, seed):
    rng = random.Random(seed)
    kinds = [*rng.choices(list(CELLS), k=rng.randint(1, 6)), "measure", rng.choice(["count", "measure"])]
    rows = [[CELLS[kind](rng) for kind in kinds] for _ in range(rng.choice([8, 30]))]
    for row in (rows[0], rows[-1]):
        j = rng.randrange(len(kinds))
        # A word in place of the date that starts a row makes it a summary, or a part of the header.
        is_key = j == 0 and kinds[0] in ("date", "year")
        row[j] = rng.choice(["", "NA"] if is_key else ["", "NA", "<5", "absent"])
    names = tuple(f"{kind}_{j}" for j, kind in enumerate(kinds))
    table, _ = read(" / ".join(map(",".join, [names, *rows])))
    assert (table.names, table.n_rows) == (names, len(rows))


def test_changes_under_the_same_names_are_another_table(read):
    header = "t,1,2,3,4 / Year,a,b,c,d"
    rows = " / ".join(f"{2001 + i},{i}.5,{i * i}.25,{i % 3}.75,{9 - i}.5" for i in range(8))
    with pytest.raises(Ambiguity, match="two tables"):
        read(f"Index / {header} / {rows} / Change / {header} / {rows}")


@pytest.mark.parametrize(("n_cells", "n_missing"), [(40, 40), (3, 0)])
def test_minus_one_is_a_code_where_it_is_heaped_beside_a_long_scale(read, n_cells, n_missing):
    values = [-1] * n_cells + [i * 7 % 50 for i in range(100)]
    assert read("x / " + " / ".join(map(str, values)))[0]["x"].n_missing == n_missing


def test_names_chosen_in_the_last_row_are_refused(read):
    with pytest.raises(Refusal, match="no data under them"):
        read("Station,Kew, / Lat,51.4,deg / Height,25,m", header_row=3)


def test_a_line_break_within_a_single_column_stays_in_its_cell(read):
    assert read(b'Note\n"a,\rb"\nc\nd\n')[0].n_rows == 3


def test_the_last_of_many_details_is_not_the_names_of_a_wider_table(read):
    details = [f"Setting {letter},on" for letter in "abcdef"]
    table, _ = read(" / ".join([*details, *(row.replace("2020-", "") for row in MONTHS)]))
    assert (table.names[0], table.n_rows) == ("Column A", 9)


def test_a_second_row_of_questions_has_no_respondent(read):
    answers = [f"{5000 + i},{'ab'[i % 2]},{'xyz'[i % 3]}" for i in range(9)]
    assert read(" / ".join(["Respondent,Team,Role", ",Response,Response", *answers]))[0].n_rows == 9


def test_a_long_signature_is_no_part_of_the_table(read):
    assert read(" / ".join(["t,x,y", *MONTHS, "", *(f"signed{i}x" for i in range(900))]))[0].n_rows == 9


def test_the_dates_alone_may_have_a_name(read):
    assert read(" / ".join(["Date,,", *MONTHS]))[0].names == ("Date", "Column B", "Column C")
