"""Survey exports, and rarer ways to write a value or a gap."""

import pytest

from linreg_gui.files.export.code.excel import excel_formula
from linreg_gui.files.second_file.for_prediction import read_new_cases
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import fit
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Kind
from tests.files.spreadsheet.test_downloads import note_of, spelt
from tests.files.spreadsheet.test_lost_and_stray_rows import rows, text
from tests.files.spreadsheet.test_variations import column_of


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


def test_a_year_with_the_number_of_a_footnote_is_that_year(read):
    years = [f"{year} 1" if year in (1952, 1960) else str(year) for year in range(1940, 1970)]
    assert read(text(*rows(years)))[0]["g"].values.tolist() == [*range(1940, 1970)]


def test_months_within_names_are_periods(read):
    table, _ = read("Shop,P202311,P202312,P202401 / a,1.5,2,7 / b,3,4,9.25", turn="periods")
    assert (table.n_rows, spelt(table["P"])) == (6, "1.5|3|2|4|7|9.25")
    assert table.columns[1].text(-1) == "2024-01-01"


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


def test_a_survey_of_words_alone_may_have_a_second_row_of_names(read):
    answers = [",".join(["Yes", "No", "Often"][i * j % 3] for j in range(1, 7)) for i in range(12)]
    table, _ = read(" / ".join(["a,b,c,d,e,f", ",".join(["Response"] * 6), *answers]))
    assert (table.names, table.n_rows) == ((*"abcdef",), 12)


def survey(*ticks):
    lines = [
        f"{5000 + i},{i * i % 7}.5,{'Tea' * ('t' in t)},{'Milk' * ('m' in t)}," for i, t in enumerate(ticks)
    ]
    return " / ".join(["Id,Age,Drink,,", ",Response,Tea,Milk,Gin", *lines])


def test_boxes_are_ticked_or_not_and_missing_for_who_skipped_the_question(read):
    table, source = read(content := survey("tm", "t", "", "m", "t", "tm"))
    assert spelt(table["Drink Milk"]) == "TRUE|FALSE||TRUE|FALSE|TRUE"
    assert spelt(table["Drink Gin"]) == "FALSE|FALSE||FALSE|FALSE|FALSE"
    as_written, _ = read(content, source.options.choose(note_of(source, "tick_boxes").choices[0]))
    assert as_written["Drink Milk"].levels == ("Milk",)


def test_boxes_that_exclude_each_other_are_one_category(read):
    table, _ = read(survey(*["t", "m", "", "t"] * 10))
    assert (table.names[2:], spelt(table["Drink"])[:14]) == (("Drink",), "Tea|Milk||Tea|")


@pytest.mark.parametrize("formula", ["Id ~ Drink", "Id ~ `Drink Milk`"])
def test_a_few_new_answers_are_predicted_as_the_many_were(tmp_path, formula):
    ticks = ["t", "m", "", "tm" if "Milk" in formula else "t"] * 10
    for name, content in (("all.csv", survey(*ticks)), ("new.csv", survey("t", "m", "t"))):
        (tmp_path / name).write_text(content.replace(" / ", "\n") + "\n")
    table, source = read_spreadsheet(tmp_path / "all.csv")
    new, _ = read_new_cases(tmp_path / "new.csv", fit(table, formula))
    assert (spelt(new["Drink"]), spelt(new["Drink Milk"])) == ("Tea|Milk|Tea", "FALSE|TRUE|FALSE")
    with pytest.raises(Refusal, match="is not in your sheet"):
        excel_formula(fit(table, formula), source=source)


def test_numbered_bands_are_no_dates(read):
    assert column_of(read, "2_11-20|3_21-50|2_11-20|4_51+|2_11-20|2_11-20").is_category


def test_series_in_two_units_with_notes_each_get_a_column(read):
    series = ["GDP,Euros", "GDP,Percent", "Jobs,Persons", "Debt,Percent"]
    lines = [
        f"{land},{name},{i + j}.5,{i * j}.25,{i + 2 * j}.75,{2018 + (i + j) % 2}"
        for i, land in enumerate("abc")
        for j, name in enumerate(series)
    ]
    content = " / ".join(["Land,Subject Descriptor,Units,2019,2020,2021,Estimated After", *lines])
    assert note_of(read(content)[1], "periods_across").doubtful
    table, _ = read(content, turn="periods")
    assert table.names == ("Land", "Year", "GDP Euros", "GDP Percent", "Jobs Persons", "Debt Percent")
    assert (table.n_rows, spelt(table["GDP Percent"])[:11]) == (9, "1.5|2.5|3.5")
