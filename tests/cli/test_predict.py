import csv
import io
import json

import pytest

from linreg_gui.cli import main

HOMES = "area,zone,price\n" + "".join(
    f"{area},{zone},{2 * area + extra + noise}\n"
    for zone, extra in (("EMEA", 0), ("NA", 100), ("APAC", 200))
    for area, noise in ((10, 1), (20, -2), (30, 1))
)


@pytest.fixture
def predict(tmp_path, capsys):
    def run(new, *flags, old=HOMES, formula="price ~ area + zone"):
        (tmp_path / "old.csv").write_text(old, encoding="utf-8")
        (tmp_path / "new.csv").write_bytes((new or "").encode("cp1252"))
        files = [str(tmp_path / name) for name in ("old.csv", "new.csv")[: 2 if new else 1]]
        status = main(["predict", *files, "--formula", formula, *flags])
        out, err = capsys.readouterr()
        return status, list(csv.DictReader(io.StringIO(out, newline=""))), err

    return run


def predictions(rows):
    return [round(float(row["Predicted price"]), 6) if row["Predicted price"] else None for row in rows]


def test_columns_match_by_name_however_the_file_was_saved(predict):
    status, rows, err = predict(
        "Straße;Zone;Area\r\n=1+1;emea;12,5\r\nB;Mars;20\r\nC;APAC;90\r\nD;APAC;big\r\n"
    )
    assert (status, predictions(rows)) == (0, [25, None, 380, None])
    assert rows[0]["Straße"] == "'=1+1"
    notes = [row["Prediction note"] for row in rows]
    assert notes[0] == "" and "never saw zone “Mars”" in notes[1] and "Extrapolation" in notes[2]
    assert "“big”, which is not a number" in notes[3]
    assert "2 of 4 rows predicted" in err


def test_a_few_rows_are_read_as_the_first_file_was(predict):
    assert predictions(predict("area,zone\n20,NA\n")[1]) == [140]
    old = HOMES.replace("EMEA", "01").replace("NA", "1.50").replace("APAC", "x")
    assert predictions(predict("area,zone\n20,1.50\n", old=old)[1]) == [140]


def test_without_a_second_file_the_rows_with_no_target_are_predicted(predict):
    assert predictions(predict(None, old=HOMES.replace("price\n", "price\n15,APAC,\n"))[1]) == [230]
    assert predict(None)[0] == 2


def test_a_doubtful_date_is_refused_until_a_flag_settles_it(predict):
    old = "day,price\n2024-01-01,0\n2024-01-11,10\n2024-03-01,60\n"
    new = "day,note\n01/02/2024,a\n03/02/2024,b\n"
    status, _, err = predict(new, old=old, formula="price ~ day")
    assert status == 2 and "new.csv" in err and "--date-order" in err
    assert predictions(predict(new, "--date-order", "day=dmy", old=old, formula="price ~ day")[1]) == [31, 33]


def test_the_output_never_replaces_the_data(predict, tmp_path):
    assert predict("area,zone\n20,APAC\n", "-o", str(tmp_path / "old.csv"))[0] == 2
    assert (tmp_path / "old.csv").read_text() == HOMES
    assert predict("area,zone\n20.5,APAC\n", "-o", str(tmp_path / "out.csv"), "--decimal-comma")[0] == 0
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()[1].startswith("20,5;APAC;24")


def test_percentages_go_out_as_percentages(predict):
    old = "share,rate\n10%,1%\n20%,3%\n40%,7%\n"
    (row,) = predict("share,other\n30%,0.5%\n", old=old, formula="rate ~ share")[1]
    assert (row["share"], row["other"], row["Predicted rate"][-1]) == ("30%", "0.5%", "%")
    assert float(row["Predicted rate"][:-1]) == pytest.approx(5)


def sheet(cells, separator=","):
    """The price is 0, 1, 2 and so on."""
    return f"x{separator}price\n" + "".join(f'"{cell}"{separator}{i}\n' for i, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (sheet(["1.000,0", "2.000,0", "3.000,0"], ";"), "x\n2.500\n3.000\n", [1.5, 2]),
        (sheet(["1,000", "2,000", "3,000"]), "id;x\na;2,500\nb;3,000\n", [1.5, 2]),
        (sheet(["1,0", "2,0", "3,0"], ";"), 'id,x\na,"2,500"\n', [1.5]),
        (sheet(["1,000", "2,000", "3,000"]), "id,x\na,2.5\n", [-0.9975]),
        (sheet([0, 1] * 4), "id,x\na,TRUE\nb,FALSE\n", [4, 3]),
        (sheet(["600k", "900k", "1.2m", "1.5m"]), "id,x\na,1350000\n", [2.5]),
        (sheet(["1,000m", "2,000m", "3k", "4k"]), "id,x\na,2500\n", [1.5]),
        (sheet(["1 month", "2 months", "3 months"]), "id,x\na,2\n", [1]),
    ],
)
def test_a_second_file_means_what_the_first_did(predict, old, new, expected):
    assert predictions(predict(new, old=old, formula="price ~ x")[1]) == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["80%", "100%", "140%"], ["0.9", "1.2"]),
        (["0.8", "1.1", "1.4"], ["90%", "120%"]),
        (["600k", "900k", "1.2m"], ["1.1m", "1.3m"]),
        (["2 months", "6 months", "9 months"], ["1 year", "2 years", "3 years"]),
    ],
)
def test_other_units_are_refused(predict, old, new):
    status, _, err = predict(sheet(new), old=sheet(old), formula="price ~ x")
    assert status == 2 and "Write both alike" in err


def test_a_case_that_the_filter_would_leave_out_is_an_extrapolation(predict):
    rows = predict("area,Zone\n20,emea\n20,APAC\n", "--where", "zone=EMEA", formula="price ~ area")[1]
    notes = [row["Prediction note"] for row in rows]
    assert notes == ["", "Extrapolation: the model was fitted only where zone is EMEA."]


@pytest.mark.parametrize("name", ["forecast", "solve", "chances"])
def test_questions_get_rs_answers(reference, name, monkeypatch, capsys):
    monkeypatch.chdir(reference / "questions")
    case = json.loads((reference / "questions" / "expected.json").read_text())[name]
    assert main(case["command"]) == 0
    found = json.loads(capsys.readouterr().out)
    for key, values in case["expect"].items():
        assert found[key] == pytest.approx(values, rel=1e-6)


def test_rows_that_lack_the_feature_are_solved_in_place(predict):
    (row,) = predict(None, "--solve-for", "area", old=HOMES + ",APAC,230\n")[1]
    assert float(row["Solved area"]) == pytest.approx(15)


def test_why_adds_a_part_for_each_feature(predict):
    (row,) = predict("area,zone\n30,EMEA\n", "--why")[1]
    parts = [float(row[name]) for name in ("Average case", "Part of area", "Part of zone")]
    assert parts == pytest.approx([140, 20, -100])


def test_the_furthest_rows_are_listed(predict):
    rows = predict(None, "--furthest", "3")[1]
    assert [(row["area"], round(float(row["Residual"]), 6)) for row in rows] == [("20", -2)] * 3
