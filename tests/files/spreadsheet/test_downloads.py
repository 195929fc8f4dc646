"""The layouts that offices, banks and loggers publish, each with its right reading."""

import json
import random

import numpy as np
import openpyxl
import pytest

from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import fit
from linreg_gui.model.table import Kind
from linreg_gui.source import Ambiguity, ImportOptions
from tests.files.spreadsheet.test_workbooks import saved


def spelt(column):
    return "|".join(map(column.text, range(len(column.values))))


def note_of(source, code):
    return next(note for note in source.notes if note.code == code)


def test_every_reference_download(reference):
    folder = reference / "exports"
    for name, case in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        try:
            table, source = read_spreadsheet(folder / name)
        except Ambiguity as question:
            assert case["may_ask"] == "--encoding"
            table, source = read_spreadsheet(folder / name, ImportOptions().choose(question.choices[0]))
        if case.get("offered"):
            offer = note_of(source, "periods_across").choices[0]
            table, _ = read_spreadsheet(folder / name, source.options.choose(offer))
        y, *xs = (n if isinstance(n, str) else table.names[n] for n in (case["target"], *case["features"]))
        result = fit(table, f"`{y}` ~ " + " + ".join(f"`{x}`" for x in xs))
        assert (result.n_used, table.n_rows) == (case["n_used"], case.get("n_rows", table.n_rows)), name
        assert result.coefficients.estimate == pytest.approx(case["coefficients"], rel=1e-6), name
        for place, parts in case.get("names", {}).items():
            assert all(part in table.names[int(place)] for part in parts)
        for column, ends in case.get("dates", {}).items():
            assert [table[column].text(row)[:10] for row in (0, -1)] == ends
        for column, labels in case.get("labels", {}).items():
            assert set(table[column].levels) == set(labels)


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("t", "1989:Q3|1989:Q4|1990:Q1", "1989-07-01|1989-10-01|1990-01-01"),
        ("t", "Q3 2019|2019-Q4|2020K1|2Q2020", "2019-07-01|2019-10-01|2020-01-01|2020-04-01"),
        ("t", "1987 Jan|1987 FEB|1987 März", "1987-01-01|1987-02-01|1987-03-01"),
        ("t", "2020M03|2020M04|2020M10", "2020-03-01|2020-04-01|2020-10-01"),
        ("t", "2020-W53|2021-W01|2021-W02", "2020-12-28|2021-01-04|2021-01-11"),
        ("t", "20230221|20230222|20230301", "2023-02-21|2023-02-22|2023-03-01"),
        ("t", "20160101:0010|20160101:0110", "2016-01-01 00:10:00|2016-01-01 01:10:00"),
        ("t", "20141013T000000|20141209T101530Z", "2014-10-13|2014-12-09 10:15:30"),
        ("Month", "192607|192608|192609", "1926-07-01|1926-08-01|1926-09-01"),
        ("Order date", "45322|45323|45330", "2024-01-31|2024-02-01|2024-02-08"),
        ("Salary", "45322|45323|45330", "45322|45323|45330"),
        ("Part", "192607|200108|201109", "192607|200108|201109"),
        ("Part", "20230221|20230222|20230299", "20230221|20230222|20230299"),
        ("Season", "2008-09|2009-10|2010-11", "2008-09|2009-10|2010-11"),
        ("Worked", "26:30|8:15|0:00:36", "26.5|8.25|0.01"),
    ],
)
def test_periods_are_dates_and_other_numbers_are_not(read, name, cells, expected):
    rows = " / ".join(f"{cell},{i * i}" for i, cell in enumerate(cells.split("|")))
    assert spelt(read(f"{name},y / {rows}")[0][name]) == expected


def test_numbers_read_as_dates_can_be_taken_back(read):
    text = "t,y / 20230221,1 / 20230222,4 / 20230301,2"
    choice = note_of(read(text)[1], "number_dates").choices[0]
    assert read(text, ImportOptions().choose(choice))[0]["t"].values[0] == 20230221


def test_evenly_spaced_dates_beat_erratic_ones_and_a_tie_is_asked(read):
    months = [f"01/{1 + i % 12:02}/{2020 + i // 12},{i % 5}" for i in range(20)]
    column = read("t,y / " + " / ".join(months))[0]["t"]
    assert (column.text(1), column.doubt) == ("2020-02-01", "")
    assert read("t,y / " + " / ".join(months[:9]))[0]["t"].doubt
    assert read("t,y / 21.04.08,1 / 21.04.09,3 / 21.04.10,2")[0]["t"].doubt


def test_one_series_by_year_and_by_quarter_keeps_the_quarters(read):
    quarters = " / ".join(f"{2020 + i // 4} Q{1 + i % 4},{i + 0.5}" for i in range(8))
    table, _ = read(f"Title,Jobs / CDID,AB12 / Unit,% / Notes, / 2020,2.0 / 2021,6.0 / {quarters}")
    assert (table.names, table.n_rows, table["Title"].kind) == (("Title", "Jobs"), 8, Kind.DATE)


SHOPS = "g,x,y / a,11.2,250.5 / b,25.9,117.3 / c,14.4,309.1 / d,37.3,188.8 / e,19.6,402.6"


@pytest.mark.parametrize(
    "ending", ["Gemiddelde,21.68,253.66", "Keskiarvo,21.7,253.7", "Yhteensä,108.4,1268.3 / Muutos,-2.0,3.5"]
)
def test_a_derived_row_needs_no_known_word(read, ending):
    assert read(f"{SHOPS} / {ending}")[0].n_rows == 5


def test_rows_like_the_others_stay_under_a_total(read):
    table, _ = read(f"{SHOPS} / Total,108.4,1268.3 / f,21.5,200.1 / h,30.2,140.9")
    assert table["g"].levels == tuple("abcdefh")


def test_a_ledger_loses_its_subtotals_and_its_headings_become_labels(read):
    table, _ = read(
        "Account,Date,Memo,Amount / Rent,,, / ,2024-01-02,Jan,800.50 / ,2024-02-02,Feb,810.25"
        " / Total for Rent,,,1610.75 / Power,,, / ,2024-01-09,Jan,61.20 / ,2024-02-09,Feb,58.90"
        " / ,2024-03-09,Mar,44.15 / Total for Power,,,164.25 / TOTAL,,,1775.00"
    )
    assert spelt(table["Amount"]) == "800.5|810.25|61.2|58.9|44.15"
    assert spelt(table["Account"]) == "Rent|Rent|Power|Power|Power"


@pytest.mark.parametrize("seed", range(40))
def test_no_row_of_plain_data_is_taken_for_a_total(read, seed):
    rng = random.Random(seed)
    n, top, places = rng.choice([6, 12, 60, 300]), rng.choice([3, 10, 100, 5000]), rng.choice([0, 0, 1])
    labels = rng.choice([["a", "b", ""], ["poor", "average", "good"], ["ALL", "AML"], list("abcdefgh")])
    width = rng.randint(1, 5)
    rows = [
        [rng.choice(labels) if i else "a", *(f"{rng.expovariate(1 / top):.{places}f}" for _ in range(width))]
        for i in range(n)
    ]
    _, source = read(" / ".join(map(",".join, [["g", *"vwxyz"[:width]], *rows])))
    assert "total_row" not in [note.code for note in source.notes]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("3.5|-999|4.1|2.2|5", "3.5||4.1|2.2|5"),
        ("612|-200|1450|-200|980", "612||1450||980"),
        ("1|5|99|3|98|99|2", "1|5||3|||2"),
        ("12|9999|48|9999|31", "12||48||31"),
        ("64|99|81|99|35", "64|99|81|99|35"),
        ("0|1|100|5|100", "0|1|100|5|100"),
        ("-180|-200|35|-200|-90", "-180|-200|35|-200|-90"),
    ],
)
def test_a_far_out_code_is_missing(read, cells, expected):
    text = "t,x / " + " / ".join(f"2024-01-{i + 10},{cell}" for i, cell in enumerate(cells.split("|")))
    assert spelt(read(text)[0]["x"]) == expected
    assert spelt(read(text, undone=("missing_codes:x",))[0]["x"]) == cells


@pytest.mark.parametrize(
    ("row", "code"), [("Total,50.1,900.2", "total_kept"), ("World,910.5,9800.4", "extreme_row")]
)
def test_a_kept_row_that_looks_like_a_total_is_named(read, row, code):
    text = f"{SHOPS} / {row} / f,21.5,200.1 / h,30.2,140.9 / i,12.8,333.3"
    table, source = read(text)
    note = note_of(source, code)
    assert (table.n_rows, note.rows, note.doubtful) == (9, (7,), True)
    (without, _), (kept, settled) = (read(text, source.options.choose(choice)) for choice in note.choices)
    assert (without.n_rows, kept.n_rows, settled.notes) == (8, 9, ())


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("Zone,t,y / N,1,4 / ,2,6 / ,3,5 / S,1,9 / ,2,7 / ,3,8", "group_labels:Zone"),
        ("Shop,t,y / N,, / a,1,4 / b,2,6 / c,3,5 / S,, / a,1,9 / b,2,7 / c,3,8", "group_headings"),
    ],
)
def test_a_label_written_once_goes_to_its_group(read, text, key):
    name = "Zone" if "Zone" in text else "Group"
    assert spelt(read(text)[0][name]) == "N|N|N|S|S|S"
    assert any(column.n_missing for column in read(text, undone=(key,))[0].columns)


@pytest.mark.parametrize(
    ("text", "turn", "expected"),
    [
        (
            "Land,2020,2021,2022 / a,1.5,2,7 / b,3,4,9.25",
            "periods",
            {"Land": "a|b|a|b|a|b", "Year": "2020|2020|2021|2021|2022|2022", "Value": "1.5|3|2|4|7|9.25"},
        ),
        (
            "Land,Series,Code,2020 [YR2020],2021 [YR2021],2022 [YR2022] / a,GDP,G1,1,2,3.5 / a,Jobs,J1,7,..,9"
            " / b,GDP,G1,4,5,6.5 / b,Jobs,J1,12,15,11",
            "periods",
            {"Land": "a|b|a|b|a|b", "GDP": "1|4|2|5|3.5|6.5", "Jobs": "7|12||15|9|11"},
        ),
        (
            "No,Land,Series,2020,2021,2022 / 1,a,GDP,1,2,3.5 / 2,a,Jobs,7,8,9 / 3,b,GDP,4,5,6.5"
            " / 4,b,Jobs,12,15,11",
            "periods",
            {"Land": "a|b|a|b|a|b", "GDP": "1|4|2|5|3.5|6.5"},
        ),
        (
            "Year,Jan,Feb,Mar / 2020,1,2,4 / 2021,7,5,9",
            "periods",
            {"Period": "2020-01-01|2021-01-01|2020-02-01|2021-02-01|2020-03-01|2021-03-01"},
        ),
        (
            "Item;2020;2021;2022 / Margin;1,5%;2%;4% / Sales;1.200 €;950 €;1.310 €",
            "transpose",
            {"Year": "2020|2021|2022", "Margin": "1.5|2|4", "Sales": "1200|950|1310"},
        ),
        (
            "Shop,a,b,c / Ads,1%,2%,4% / Sales,7,5,9",
            "transpose",
            {"Shop": "a|b|c", "Ads": "1|2|4", "Sales": "7|5|9"},
        ),
    ],
)
def test_a_table_can_be_turned_and_turned_back(read, text, turn, expected):
    table, source = read(text, turn=turn)
    assert {name: spelt(table[name]) for name in expected} == expected
    assert source.options.choose(note_of(source, "turned").choices[0]) == ImportOptions()


@pytest.mark.parametrize(
    ("names", "encoding"),
    [("门店,面积", "gb18030"), ("Город,Выручка", "cp1251"), ("지역,인구", "cp949"), ("店舗,売上げ", "cp932")],
)
def test_runs_of_accents_raise_the_question_of_the_encoding(read, names, encoding):
    with pytest.raises(Ambiguity, match="encoding") as asked:
        read(f"{names}\n1,2\n3,5\n".encode(encoding))
    assert (encoding, names[:2]) in [(choice.value, choice.label[:2]) for choice in asked.value.choices[:3]]


def test_a_web_page_opens_as_its_table(read, reference):
    assert read_spreadsheet(reference / "workbooks" / "web_page.xls")[0].names == ("Region", "Ads", "Sales")
    table, _ = read(
        "<html><style>td {}</style><p>Sales</p><table><tr><th rowspan=2>Shop<th colspan=2>A &amp; B"
        "<tr><th>x<th>y<tr><td><b>a</b><td>1,200.5<td>2<tr><td>b<td>3<td>&nbsp;<tr><td>c<td>4<td>7</table>"
    )
    assert [spelt(column) for column in table.columns] == ["a|b|c", "1200.5|3|4", "2||7"]
    cells = '<Cell><Data>{}</Data></Cell><Cell ss:Index="3"><Data>{}</Data></Cell>'
    rows = "".join(f"<Row>{cells.format(*pair)}</Row>" for pair in ("xy", "12", "35"))
    table, source = read(f'<?xml version="1.0"?><Workbook><Table>{rows}</Table></Workbook>')
    assert (spelt(table["y"]), source.sheet_columns) == ("2|5", (0, 2))


def test_a_long_list_of_series_does_not_pass_for_the_data(read):
    book = openpyxl.Workbook()
    data = book.create_sheet()
    book.active.append(["Series", "Unit", "From", "Rows"])
    data.append(["t", "x", "y"])
    for i in range(30):
        book.active.append([f"Series {i} of many", "Index", 1990, 20])
    for i in range(20):
        data.append([1990 + i, *np.random.default_rng(i).normal(size=2)])
    assert read(saved(book))[0].names == ("t", "x", "y")


def test_a_table_that_leads_by_far_is_read_and_the_other_is_offered(read):
    text = "x,y / " + " / ".join(f"{i},{i % 7}" for i in range(30)) + " /  / p,q / 1,2 / 3,4 / 5,8"
    table, source = read(text)
    assert table.n_rows == 30
    assert read(text, source.options.choose(note_of(source, "several_tables").choices[0]))[0].n_rows == 3


@pytest.mark.parametrize(
    ("text", "names", "first"),
    [
        ("Shop,x,y / Code,441021,441032 / Unit,kg,kg / a,1.5,2 / b,3,4.5 / c,5,7", "Shop|x|y", "a|1.5|2"),
        (
            ",1 m,2 m,3 m / a,1.5,2.5,3.1 / b,3.1,4.5,2.2 / c,5.5,7.1,1.5",
            "Column A|1 m|2 m|3 m",
            "a|1.5|2.5|3.1",
        ),
        (
            ",,A,B / Test,Unit,, / pH,none,7.1,6.5 / N,mg,3.2,1.5 / P,mg,0.4,0.7",
            "Test|Unit|A|B",
            "pH|none|7.1|6.5",
        ),
        ("94255,2018,1000 / 1,1,0.5 / 1,2,0.7 / 1,3,0.2 / 1,4,0.9", "Column A|Column B|Column C", "1|1|0.5"),
        ('g,x / a,"1,099.5"\t / b,"18.5"\t / c,"2.5"\t', "g|x", "a|1099.5"),
        ("% Made by a logger / % t, y /  1  2.5 /  2  3.5 /  3  7.5", "t|y", "1|2.5"),
    ],
)
def test_the_body_starts_at_the_first_observation(read, text, names, first):
    table, _ = read(text)
    assert ("|".join(table.names), "|".join(column.text(0) for column in table.columns)) == (names, first)


def test_a_decision_that_many_columns_share_does_not_bury_the_others(read):
    rows = [f"{'NA,' * 9}5", *(f"{f'{i}.5,' * 9}{i * i}*" for i in range(10, 19))]
    _, source = read(" / ".join([",".join("abcdefghij"), *rows]))
    assert [note.code for note in source.notes].index("footnote_marks") == 4
