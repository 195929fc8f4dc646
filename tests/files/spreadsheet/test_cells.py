import numpy as np
import pytest

from linreg_gui.model.table import Kind


@pytest.fixture
def column(read):
    """Reads cells, separated by `|`, as one column of a file."""

    def column(cells, separator="\t", **settings):
        lines = [f'{i * i}{separator}"{cell}"' for i, cell in enumerate(cells.split("|"))]
        return read(" / ".join([f"n{separator}v", *lines]), **settings)[0]["v"]

    return column


def spelt(column):
    return "|".join(column.text(row) for row in range(len(column.values)))


@pytest.mark.parametrize(
    ("cells", "expected", "unit"),
    [
        (".11019|760.|+1e3|-0", "0.11019|760|1000|0", ""),
        ("1.234,5|12.500|3", "1234.5|12500|3", ""),
        ("1,23,456.5|12,345|7", "123456.5|12345|7", ""),
        ("1 234|12\u202f500|1'000", "1234|12500|1000", ""),
        ("0,125|1,250", "0.125|1.25", ""),
        ("6.2*|6.3 (p)|7[2][a]|8.1 bu|: c|9†", "6.2|6.3|7|8.1||9", ""),
        ("$1,200.50**|-$3 (1)|[x]", "1200.5|-3|", "$"),
        ("1 - Never|2|3|4|5 - Always", "1|2|3|4|5", ""),
        ("89.00 DR|2,900.00 CR|0.00", "-89|2900|0", ""),
        ("89.00|25.50 CR|4.80", "89|-25.5|4.8", ""),
        ("1.02M|980.5K|750", "1020000|980500|750", ""),
        ("£1.2m|£950k|£2bn", "1200000|950000|2000000000", "£"),
        ("1 year|12 years|3 years", "1|12|3", "years"),
        ("12|12B|14|15|16", "12|12B|14|15|16", ""),
        ("10|100|10³|50|20", "10|100|10³|50|20", ""),
        ("0|1|2|2|3 or more", "0|1|2|2|3 or more", ""),
        ("4|5|see note 3|6", "4|5|see note 3|6", ""),
        ("1,5E-03|2,5e2", "0.0015|250", ""),
        ("-$5|$-6|($7.50)|$(8)| $-   |9", "-5|-6|-7.5|-8|0|9", "$"),
        ("$1,200|$950", "1200|950", "$"),
        ("1.200,50 €|-3,00 €|- €|EUR 4", "1200.5|-3|0|4", "€"),
        ("R$ 1.200,50|R$ 3,00", "1200.5|3", "R$"),
        ("1.200,50 kr.|3 kr.", "1200.5|3", "kr"),
        ("Fr. 45.-|Fr. 1'250.–|Fr. -3.50", "45|1250|-3.5", "CHF"),
        ("kr 2.450,-|kr. 795,-", "2450|795", "kr"),
        ("Rs. 1,500/-|Rs. 1,20,000/-", "1500|120000", "Rs"),
        ("12,5 %|(3,1%)|0|−2%", "12.5|-3.1|0|-2", "%"),
        ("12.5-|3.5|–4", "-12.5|3.5|-4", ""),
        (" 1,200.5 | -   | (3.0)", "1200.5|0|-3", ""),
        ("12 kg|13.5 kg|9kg", "12|13.5|9", "kg"),
        ("１２|13|14", "12|13|14", ""),
        ("1|NA|#DIV/0!|-|.| |null|NaN|####|2", "1|||||||||2", ""),
        ("1|2|3|4 kg|5", "1|2|3|4 kg|5", ""),
        ("31|33g|45|40g|29|36g|52", "31|33|45|40|29|36|52", "g"),
        ("310|3 kg|450|4 kg|290|2 kg|520", "310|3 kg|450|4 kg|290|2 kg|520", ""),
        ("154.5|256.88 # gauge moved 2 m|277.1", "154.5|256.88|277.1", ""),
        ("0|'-10.68'|0|'-4'", "0|-10.68|0|-4", ""),
        ("4|6|8|rotary", "4|6|8|rotary", ""),
        ("1.5|2.5|inf|3|4", "1.5|2.5|inf|3|4", ""),
    ],
)
def test_numbers(column, cells, expected, unit):
    read = column(cells)
    assert (read.kind, spelt(read), read.unit, read.doubt) == (Kind.NUMBER, expected, unit, "")


@pytest.mark.parametrize(
    ("cells", "separator", "cause"),
    [
        ("1,250|2,375|12,000", "\t", "could be a decimal or a thousands mark"),
        ("1,250|2500", "\t", "could be a decimal or a thousands mark"),
        ("1.250|2.375|12.000", ";", "could be a decimal or a thousands mark"),
        ("1,5|2.5|3", ";", "mixes decimal commas and decimal points"),
        ("$5|€6|$7", ",", "mixes currencies"),
        ("$5|C$6|$7", ",", "mixes currencies"),
        ("5%|0.06|7%", ",", "mixes percents"),
        ("5 kg|600 g|7 kg", ",", "mixes units"),
        ("1/2/2024|3/4/2024", ",", "day first or the month first"),
        ("13/2/2024|2/13/2024", ",", "mixes dates"),
        ("24-01-15|24-02-16", ",", "year first"),
    ],
)
def test_a_doubt_names_its_cause_and_place(column, cells, separator, cause):
    doubt = column(cells, separator).doubt
    assert cause in doubt
    assert "in row 2" in doubt


def test_every_choice_offered_for_a_doubt_settles_it(read):
    text = "a\tb\tc\td / 1,250\t$5\t1/2/2024\t1,5 / 2,375\t€6\t3/4/2024\t2.5"
    _, source = read(text)
    assert [note.column for note in source.notes if note.doubtful] == list("abcd")
    for note in source.notes:
        for choice in note.choices:
            assert not read(text, source.options.choose(choice))[0][note.column].doubt


def test_the_file_settles_what_a_column_leaves_open(read):
    table, _ = read("a\tb\tc\td / 1,250\t0,5\t1/2/2024\t13/1/2024 / 2,375\t1\t3/4/2024\t1/1/2024")
    assert (spelt(table["a"]), spelt(table["c"])) == ("1.25|2.375", "2024-02-01|2024-04-03")
    assert spelt(read("a\tb / 1,250\t0.5 / 2,375\t1")[0]["a"]) == "1250|2375"


@pytest.mark.parametrize(
    ("early", "late", "kind", "first", "last"),
    [
        ("7", "2,5", Kind.NUMBER, "7", "2.5"),
        ("7", "1.000", Kind.NUMBER, "7", "1000"),
        ("7", "00710", Kind.CATEGORY, "7", "00710"),
        ("7", "€5", Kind.NUMBER, "7", "5"),
        ("7,5", "1.200,5", Kind.NUMBER, "7.5", "1200.5"),
        ("7,5", "n.v.t", Kind.NUMBER, "7.5", "n.v.t"),
        ("1.250", "0.5", Kind.NUMBER, "1.25", "0.5"),
        ("", "word", Kind.CATEGORY, "", "word"),
        ("NA", "3", Kind.NUMBER, "", "3"),
        *[
            (early, late, Kind.NUMBER, "7.5", late)
            for early in ("7,5", "7.5")
            for late in ("2e", "2 3", "2x", "2-3")
        ],
        *[(early, " ", Kind.NUMBER, "7.5", "") for early in ("7,5", "7.5")],
        ("7.5", "2-", Kind.NUMBER, "7.5", "-2"),
    ],
)
def test_a_late_cell_counts_as_much_as_an_early_one(read, early, late, kind, first, last):
    column = read("k;v / " + f"0,5;{early} / " * 400 + f"0,5;{late}")[0]["v"]
    assert (column.kind, column.text(0), column.text(400), column.doubt) == (kind, first, last, "")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("2024-01-31|2024/2/1|NA", "2024-01-31|2024-02-01|"),
        ("31/01/2024|1/2/2024", "2024-01-31|2024-02-01"),
        ("1/31/24|2/1/99", "2024-01-31|1999-02-01"),
        ("31.01.2024 13:30|01.02.2024 00:00", "2024-01-31 13:30:00|2024-02-01"),
        ("1/31/2024 1:05 PM|2/1/2024 12:10:30 AM", "2024-01-31 13:05:00|2024-02-01 00:10:30"),
        ("2024-01-31T10:00:00Z|2024-01-31T10:00:00.2-03:30", "2024-01-31 10:00:00|2024-01-31 13:30:00"),
        ("3-Jan-24|Feb 4, 2024|5th March 2024|06APR2024", "2024-01-03|2024-02-04|2024-03-05|2024-04-06"),
        ("Wednesday, January 3, 2024|3. März 2024", "2024-01-03|2024-03-03"),
        ("Jan-24|February 2024|2024-03", "2024-01-01|2024-02-01|2024-03-01"),
        ("2024-01-01|2024-02-30|2024-03-01", "2024-01-01|2024-02-30|2024-03-01"),
        ("2024/03/01 9:15:02 AM GMT+1|2024/03/01 1:05:44 PM EST", "2024-03-01 08:15:02|2024-03-01 13:05:44"),
        ("2024-03-01 09:00+0530|01JAN2020:10:15:00", "2024-03-01 03:30:00|2020-01-01 10:15:00"),
        ("jan/24|fev/24|3 March 2024 at 10:15", "2024-01-01|2024-02-01|2024-03-03 10:15:00"),
        ("1/1/2024|2/2/2024", "2024-01-01|2024-02-02"),
    ],
)
def test_dates(column, cells, expected):
    read = column(cells)
    assert (read.kind, spelt(read), read.doubt) == (Kind.DATE, expected, "")


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        ("AA|Aa|aa|AA", "AA|Aa|aa"),
        ("A|a|B|b", "A|B|a|b"),
        ("M|m|F|F|f|M", "F|M"),
        ("Yes|yes|YES |No|no|No", "No|Yes"),
        ("New  York|New\u00a0York|new york|Rome", "New York|Rome"),
        ("Caf\u00e9|Cafe\u0301|Bar", "Bar|Café"),
        ("NA|EMEA|APAC", "APAC|EMEA|NA"),
        ("NA|ZA|BW", "BW|NA|ZA"),
        ("NA|Europe|Asia", "Asia|Europe|NA"),
        ("NA|Europe|North America", "Europe|North America"),
        ("NA|WW|WM", "WM|WW"),
        ("NA|CA|NY|AL", "AL|CA|NY"),
        ("50-|55-|60-", "50-|55-|60-"),
        ("NA|MALE|FEMALE|#N/A", "FEMALE|MALE"),
        ("Na|K|None", "K|Na|None"),
        ("+|-|++", "+|++|-"),
        ("'=A1|'tis", "'tis|=A1"),
        ('=""007""|=""010""', "007|010"),
        ("007|7|010", "007|010|7"),
        ("12345678901234567|12345678901234568", "12345678901234567|12345678901234568"),
        ("1.2.10|1.3.11", "1.2.10|1.3.11"),
        ("0|1|1|0|2|2|3+|3+|3+", "0|1|2|3+"),
        ("5 b|5 c|6 b", "5 b|5 c|6 b"),
        ("1 - Low|2 - Mid|3 - High", "1 - Low|2 - Mid|3 - High"),
        ("34M|27F|51M", "27F|34M|51M"),
        ("007|010*|012", "007|010*|012"),
        ("3 Elm St|5 Oak St|8 Elm St", "3 Elm St|5 Oak St|8 Elm St"),
        ("1-2|3-4|5-6", "1-2|3-4|5-6"),
    ],
)
def test_labels(column, cells, levels):
    assert "|".join(column(cells).levels) == levels


def test_a_footnote_mark_is_noted_and_can_be_taken_back(read):
    text = "x,y / 1.5*,2.5 p / 2,4 / 3,5 / 4,9"
    table, source = read(text)
    assert (spelt(table["x"]), spelt(table["y"])) == ("1.5|2|3|4", "2.5|4|5|9")
    assert (source.notes[0].code, source.notes[0].rows) == ("footnote_marks", (2,))
    assert read(text, source.options.choose(source.notes[0].choices[0]))[0]["x"].unparsed == {0: "1.5*"}


def test_booleans(column):
    read = column("TRUE|false|True||WAHR")
    assert (read.kind, spelt(read)) == (Kind.BOOLEAN, "TRUE|FALSE|TRUE||TRUE")


def test_a_stray_word_is_named_and_is_a_level_again_as_a_category(read):
    table, source = read("cyl,y / 4,1 / 6,2 / rotary,3 / 8,5")
    assert [note.message for note in source.notes] == ["cyl: 1 cell is not a number (“rotary” in row 4)."]
    assert table["cyl"].as_category.levels == ("4", "6", "8", "rotary")


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        ("1.50|2.0", "category", "1.50|2.0"),
        ("007|010", "number", "7|10"),
        ("45322|20240201", "date", "2024-01-31|2024-02-01"),
        ("yes|No", "boolean", "TRUE|FALSE"),
        ("1|0|2", "boolean", "TRUE|FALSE|2"),
        ("a|b", "date", "a|b"),
    ],
)
def test_the_kind_can_be_chosen(column, cells, kind, expected):
    read = column(cells, columns=(("v", "kind", kind),))
    assert (read.kind, spelt(read)) == (kind, expected)


@pytest.mark.parametrize(
    "cells",
    [
        "5 hours|6 hours|7 hours|8 hours|9 hours|10 or more hours",
        "1|2|3|4|5|6|7|8|9|10|11|12|14A|14B|20K|M10|5HA",
    ],
)
def test_bands_and_codes_among_numbers_stay_labels(column, cells):
    assert (column(cells).kind, spelt(column(cells))) == (Kind.CATEGORY, cells)


def test_many_distinct_labels_act_as_a_sequence(read):
    table, _ = read("id,y / " + " / ".join(f"k{i:05},{i % 7}" for i in range(12_000)))
    levels = table["id"].levels
    assert (len(levels), levels[np.int32(3)], levels[-1], levels[:2]) == (
        12_000,
        "k00003",
        "k11999",
        ("k00000", "k00001"),
    )
    assert table["id"].text(11_000) == "k11000"
