import pytest

from linreg_gui.source import Ambiguity, ImportOptions

ROWS = "a,1,2 / b,2,5 / c,4,7 / d,7,11 / e,9,20 / f,12,21"
CLEAN = f"g,x,y / {ROWS}"
X = [1, 2, 4, 7, 9, 12]


@pytest.mark.parametrize(
    "text",
    [
        f"Title / {CLEAN}",
        f"Title, with, many, commas, in it /  / {CLEAN}",
        f"Trial, spring / {CLEAN}",
        f"2023,, / ,, / {CLEAN}",
        f"Samples,6 / Rate,5 / Gain,3 / Operator,Bo /  / {CLEAN}",
        f"Operator,Bo / Site,Kew / Samples,6 / Rate,5 / Gain,3 / {CLEAN}",
        f"Exported,2024-01-01,by Bo /  / {CLEAN}",
        f"From,2024-01-01,2024-02-01 / {CLEAN}",
        f"# made by a logger, v2, at noon / # second, line / {CLEAN}",
        f",Inputs,Outputs / {CLEAN}",
        f"Who,What,What / {CLEAN}",
        f"g,x,y / ,(cm),(kg) / {ROWS}",
        f"g,x,y / name,cm,kg / {ROWS}",
        f"g,x,y / ,-,- / {ROWS}",
        f"g,x,y / Which group?,How long was it?,How heavy? / {ROWS}",
        f'g,x,y / Group,Length,Weight / "{{""ImportId""1}}","{{""ImportId""2}}","{{""ImportId""3}}" / {ROWS}',
        f"{CLEAN} / Source: a survey, 2023, page 4, table 2",
        f"{CLEAN} /  / Exported,2024-01-01",
        f"{CLEAN} /  / Prepared by Bo,, / Draft,,",
        f"{CLEAN} / Figures for June are provisional",
        f"{CLEAN} / (6 rows)",
        f"```csv / {CLEAN} / ```",
        "g,x,y / a,1,2 / b,2,5 / c,4,7 / g,x,y / d,7,11 / e,9,20 / f,12,21",
        "g,x,y / a,1,2 /  / b,2,5 /  / c,4,7 /    / d,7,11 / ,, / e,9,20 / f,12,21",
        f"{CLEAN} / Total,35,66",
        f"{CLEAN} /  / TOTAL:,,66",
        f"{CLEAN} / ,35,66",
        f"{CLEAN} / ,,66",
        f"{CLEAN} / Gesamt,35,66 / Quelle: Amt",
        f"{CLEAN} / World,35,66",
        f"{CLEAN} / Total,5.83,66",
        f"{CLEAN} / Total,36,69",
        "g,x,y / All,35,66 / North,7,14 / a,1,2 / b,2,5 / c,4,7 / South,28,52 / d,7,11 / e,9,20 / f,12,21",
        f"{CLEAN} / Total,35,66 / Average,5.83,11 / Max,12,21",
        f"{CLEAN} / Mean,5.8,11",
        f"g,x,y / Total,35,66 / {ROWS}",
        "g,x,y / a,1,2 / b,2,5 / c,4,7 / N Total,7,14 / d,7,11 / e,9,20 / Subtotal,16,31 / f,12,21"
        " / Subtotal,12,21 / Grand Total,35,66",
        "g, x, y / " + ROWS.replace(",", ", "),
        '"g", "x", "y" / ' + ROWS.replace(",", " , "),
        "| g | x | y | / |---|---|---| / | " + ROWS.replace(",", " | ").replace(" / ", " | / | ") + " |",
        "A title; of sorts, / " + CLEAN.replace(",", "\t"),
        "Some data /  / " + CLEAN.replace(",", "   "),
        CLEAN.replace(",", " "),
        "sep=| / " + CLEAN.replace(",", "|"),
        CLEAN.replace(" / ", "\r\r\n"),
        pytest.param(" / " * 200 + CLEAN, id="many empty rows"),
        pytest.param("A title,, / " * 1000 + CLEAN, id="many titles"),
        pytest.param("# gain: high, 3 / " * 178 + CLEAN, id="many comments"),
        f"TOA5,logger,1234,v2,hourly / {CLEAN}",
        f"g,x,y / ,Anzahl,Anzahl / {ROWS}",
        f"{CLEAN} / Figures exclude VAT. / n = 6",
        f"{CLEAN} /  / Footnotes: / 1,Estimates are final. / 2,Rounded to whole units.",
        "g,x,y / a,1,2 / b,2,5 / Subtotal,3,7 / c,4,7 / d,7,11 / Subtotal,11,9 / e,9,20 / f,12,21",
    ],
)
def test_the_table_is_found_among_what_surrounds_it(read, text):
    table, _ = read(text)
    assert table.names == ("g", "x", "y")
    assert table["x"].values.tolist() == X
    assert table["g"].levels == tuple("abcdef")


@pytest.mark.parametrize(
    "text",
    [
        f"{CLEAN} / Total,5,9",
        f"{CLEAN} / Total Fitness,35,9 / h,3,3",
        f"{CLEAN} / Max,3,21",
        "g,x,y / a,1,2 / Sums,4,4 / b,4,4 / Dim sum,4,4 / c,9,1 / Sum 41,7,3 / d,2,8 / e,3,5"
        " / Total Gym,6,7 / f,8,2 / Zero sum,1,1 / h,5,6",
        "g,x,y / Choir,4,4 / Ensemble,4,4 / Opera,5,6 / Jazz ensemble,5,6 / Eni,4,4 / Exxon,8,9",
        "g,x,y / Shell,3,4 / BP,2,2 / Total,5,6 / Eni,4,4 / Exxon,8,9",
        "g,x,y / AML,1,1 / CML,1,2 / ALL,2,3 / AML,5,1 / ALL,7,7 / ALL,1,4 / CML,2,2",
        f"{CLEAN} / Average,3,11",
        f"{CLEAN} / h,35,12",
        f"{CLEAN} / Zoe,,",
        f"{CLEAN} / Zoe,3,",
        f"{CLEAN} /  / Zoe,3,",
        f"{CLEAN} / Source,3,4",
        "g,x,y,memo / a,1,2,ok / b,2,5,ok / c,3,6,ok / Note,4,7,",
        "g,out,left / a,12,88 / b,60,28 / c,,99 / Total Fitness,72,27",
        pytest.param("Town / " + "Hull / " * 200 + "York", id="a long list of words"),
        f"g,x,y / z,absent,3 / {ROWS}",
        f"g,x,y / z,absent,absent / {ROWS}",
        f"g,x,y / z,, / z,NA,NA / {ROWS}",
        "g,x,y / a,1,2 / z,absent,absent / b,2,5 / c,4,7 / d,7,11 / e,3,3",
        "g,x,y / a,1,2 / b,2,5 / c,4,7 / z,sick,absent / d,7,11 / e,3,3 / f,4,4",
        "g,y / a,absent / b,3 / c,4 / d,5",
        "g,y / b,3 / a,absent / c,4 / d,5 / e,6",
        "x,y / 1,2 / 2,4 / 3,6 / 6,12",
        "x,y / 1,3 / 1,3 / 2,6 / 4,12 / 8,24 / 16,48 / 32,96",
        "x,y / 1,2 / 2, / 3,5 / 4,9 / 5,",
        "x,y / 1, / 2, / 3,5 / 4,9 / 5,7",
        "x,y / 2020,2021 / 2021,5 / 2022,7 / 2023,9",
        "x,y / 1,3",
        "g,x,y / a,0,100 / c,50,100 / b,50,0 / a,100,100 / b,100,100 / d,0,100 / d,50,0 / c,0,100",
        "g,x,y / a,31,42 / a,31,42 / b,55,27 / b,55,27 / c,64,90 / c,64,90",
        "g,x,y / a,31,42 / b,55,27 / c,64,90 / d,12,no balance / e,7,8",
        "a,b / red,big / blue,small",
        "Source,y / web,3 / shop,4 / mail,5",
        "#,x,y / 1,3,4 / 2,5,6 / 3,7,7",
        "m,g / 1,3 / 2,5 / 3,7",
        "Body mass / 12 / 13 / 14",
        "g,x,y / a,,1 / b,,2 / c,,3 / d,4,5 / e,5,7 / f,7,7",
        "g,x,y / a,1,2 / b,2 / c,4,7 / d,7,11",
    ],
)
def test_every_observation_is_kept(read, text):
    table, _ = read(text)
    lines = [line for line in text.split(" / ") if line]
    assert table.names == tuple(lines[0].split(","))
    assert table.n_rows == len(lines) - 1


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Land,2020,2021 / a,1.5,2 / b,3,4 / c,5,6", ("Land", "2020", "2021")),
        ("Sales / ,2020,2021 / a,1.5,2 / b,3,4 / c,5,6", ("Column A", "2020", "2021")),
        ("2019,2020,2021 / 4,1.5,2 / 5,3,4 / 6,5,6", ("2019", "2020", "2021")),
        ("Land,2020 / a,1.5 / b,3 / c,5 / d,7", ("Land", "2020")),
        ("0,1,2 / 4.5,1.5,2.5 / 5.5,3.1,4.1 / 6.1,5.1,6.1", ("0", "1", "2")),
        ("Dose,10,20 / 4,1.5,2 / 5,3,4 / 6,5,6", ("Dose", "10", "20")),
        ("a,1,2 / b,3,4 / c,5,6", ("Column A", "Column B", "Column C")),
        ("Title / 1,2,3 / 4,5,7 / 7,8,8", ("Column A", "Column B", "Column C")),
        ("x,x,x (2), / 1,2,3,4 / 5,6,7,8", ("x", "x (3)", "x (2)", "Column D")),
        (
            ",Before,,After, / id,n,m,n,m / 1,2,3,4,5 / 2,4,5,6,7",
            ("id", "Before n", "Before m", "After n", "After m"),
        ),
        ('"x" "y" / "1" 3 4 / "2" 5 7 / "3" 6 9', ("Column A", "x", "y")),
        ("Home town   Pop / New York    8 / Rome        3 / Los Angeles  4", ("Home town", "Pop")),
        ("Operator,Bo / time,signal / 1,2 / 2,4 / 3,5", ("time", "signal")),
        ("Season:,2023 / g,y / a,2 / b,4 / c,5", ("g", "y")),
        ("x^,y / 1,2 / 3,4", ("x^", "y")),
        ("# x y / 1 2 / 3 4 / 5 7", ("x", "y")),
        (
            "id,Rate these, / ,Speed,Price / 1,2,3 / 2,4,4 / 3,5,1",
            ("id", "Rate these Speed", "Rate these Price"),
        ),
        ("Size, cm;Mass, kg / 1,5;2,5 / 3,5;4 / 5,1;6,2", ("Size, cm", "Mass, kg")),
        ("1,5;2,5 / 3,5;4,1 / 5,1;6,2", ("Column A", "Column B")),
        ("Size, cm;Mass, kg / 1,5;2,5 / 3,5;4,1 / 5,1;6,2", ("Size, cm", "Mass, kg")),
        ("Doe, Jo;9,5;6,4 / Roe, Al;7,3;2,7 / Poe, Ed;8,8;6,8", ("Column A", "Column B", "Column C")),
        ("Land,2020,2021 / ,%,% / a,1.5,2 / b,3,4 / c,5,6", ("Land", "2020", "2021")),
        (",Q1,Q2 / Who?,How old?,Score / a,1,2 / b,3,4 / c,5,7", ("Who?", "Q1", "Q2")),
        ("Season:,2023 / 1,2,3 / 4,5,7 / 7,8,8", ("Column A", "Column B", "Column C")),
        ("5.1,oops,1.4 / 4.9,3,1.5 / 4.7,3.2,1.3 / 4.6,3.1,1.5", ("Column A", "Column B", "Column C")),
        ("dose,0.5,1.5 / 4.9,3,1.5 / 4.7,3.2,1.3 / 4.6,3.1,1.5", ("dose", "0.5", "1.5")),
        ("x y / 1,5 2,5 / 3,5 4,1 / 5,1 6,2", ("x", "y")),
        ("tags,y / a;b;c,1 / a;c,2 / b;d;e;f,3", ("tags", "y")),
        ("who;y / Doe, Jo;1 / Roe, Al;2 / Poe, Ed;3", ("who", "y")),
        ("who\ty / Doe, Jo\t1,5 / Roe, Al\t2,5 / Poe, Ed\t3,5", ("who", "y")),
    ],
)
def test_names(read, text, names):
    assert read(text)[0].names == names


@pytest.mark.parametrize(
    "text",
    [
        "g,x,y / a,1,2 / b,2,5 / c,4,8 / ,7,15",
        "g,x,y / a,1,2 / b,2,5 / c,4,7 / Grand Total,7,4.4",
        "g,x,y / a,1,2 / b,2,5 / c,4,7 / I alt,7,14",
        "x,y / 1,2 / 2,5 / x,y / 4,7",
        "g,x,y / a,１,２ / b,２,５ / c,4,7",
    ],
)
def test_a_tiny_table_keeps_its_observations_and_no_more(read, text):
    assert read(text)[0]["x"].values.tolist() == X[:3]


def test_inch_marks_and_loose_quotes_stay_in_their_cells(read):
    table, _ = read('size,y / 12",1 / "a, b",2 / 14" wide,3 / "Big" one,4 / "open,5 / last,6')
    assert [table["size"].text(i) for i in range(6)] == [
        '12"',
        "a, b",
        '14" wide',
        '"Big" one',
        '"open',
        "last",
    ]


def test_rows_keep_their_sheet_numbers_and_a_total_can_be_taken_back(read):
    text = f'Title /  / "g\nroup",x,y / {ROWS} /  / Total,35,66'
    table, source = read(text)
    assert [table.sheet_row(i) for i in (0, 5)] == [4, 9]
    note = next(note for note in source.notes if note.code == "total_row")
    assert (note.message, note.cells) == ("Row 11, Total, set aside.", (("Total", "35", "66"),))
    table, source = read(text, source.options.choose(note.choices[0]))
    assert table["x"].values.tolist() == [*X, 35]
    note = next(note for note in source.notes if note.code == "reversed")
    assert source.options.choose(note.choices[0]) == ImportOptions()


def test_a_total_among_years_leaves_no_stray(read):
    table, _ = read("Year,y / 2020,1 / 2021,2 / 2022,4 / Total,7")
    assert table["Year"].values.tolist() == [2020, 2021, 2022]
    assert not table["Year"].unparsed


@pytest.mark.parametrize(
    ("text", "second"),
    [
        (f"{CLEAN} /  / p,q / 1,2 / 3,4 / 5,7", ("p", "q")),
        (f"{CLEAN} / ,, / Next year,, / g,x,y / a,3,4 / b,5,6", ("g", "x", "y")),
        (f"{CLEAN} / h,p,q / 1,3,4 / 2,5,6", ("h", "p", "q")),
        (f"{CLEAN} /  / Region,Sales / N,3 / S,4", ("Region", "Sales")),
        (f"{CLEAN} /  /  / h,k,p,q,r / a,b,$3,4,5 / a,c,$5,6,7", ("h", "k", "p", "q", "r")),
        (f"Region,Sales / N,3 / S,4 / E,5 /  / {CLEAN}", ("g", "x", "y")),
        ("x,y,,p,q / 1,2,,5,6 / 2,3,,7,8 / 3,5,,, / 4,4,,,", ("p", "q")),
        ("x,y / 1,2 / 2,5 /  / p,q / 1,2 / 3,4 / 5,7", ("p", "q")),
        ("x,y,,x,y / 1,2,,5,6 / 2,3,,7,8", ("x", "y")),
    ],
)
def test_two_tables_are_a_choice(read, text, second):
    with pytest.raises(Ambiguity, match="two tables") as refused:
        read(text)
    first, other = (read(text, ImportOptions().choose(choice))[0] for choice in refused.value.choices[:2])
    assert other.names == second
    assert not any(column.n_missing for column in (*first.columns, *other.columns))


def test_a_late_long_row_is_named_and_can_be_left_out(read):
    text = "x,y / " + "1,2 / " * 500 + "1,,,5 / 3,4"
    with pytest.raises(Ambiguity, match="Row 502 has more fields"):
        read(text)
    assert read(text, long_rows="skip")[0].n_rows == 501


def test_a_blank_among_lined_up_columns_moves_no_cell(read):
    table, _ = read(
        "  x     y   z /   1   2.5   3 /   2         4 /      10.5   5 /   4   1.5   6 /   5   2.5   7"
    )
    assert [[column.text(row) for column in table.columns] for row in (1, 2)] == [
        ["2", "", "4"],
        ["", "10.5", "5"],
    ]


def test_unquoted_decimal_commas_are_seen_behind_a_trailing_separator(read):
    with pytest.raises(Ambiguity, match="more fields"):
        read("x,y, / 1,2,5, / 2,4,1, / 3,7,")


def test_names_that_could_be_data_are_noted(read):
    _, source = read("1,oops,3 / 4,5,6 / 7,8,8 / 2,2,5")
    assert [note.code for note in source.notes] == ["number_names"]
    assert read("1,oops,3 / 4,5,6 / 7,8,8 / 2,2,5", header_row=0)[0].n_rows == 4


def test_the_header_row_can_be_chosen(read):
    assert read(CLEAN, header_row=2)[0].names == ("a", "1", "2")
    assert read(CLEAN, header_row=0)[0].n_rows == 7
