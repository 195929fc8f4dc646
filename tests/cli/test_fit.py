import json

import pytest

from linreg_gui.cli import main
from linreg_gui.document import Document
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model.fitting.fit import fit_spec
from tests.oracles import R_MODELS, assert_agrees, r_model


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main(["fit", *map(str, arguments)]) == 0
        return capsys.readouterr().out

    return run


def strict_json(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


def assert_same(got, expected, rtol=1e-8, of_largest=False):
    if expected is None or isinstance(expected, str):
        assert got == expected
    elif isinstance(expected, dict):
        for key in expected.keys() - {"terms"}:
            assert_same(got[key], expected[key], 1e-5 if key == "shapiro_wilk" else rtol, of_largest)
    else:
        assert_agrees(got, expected, rtol, of_largest)


@pytest.mark.parametrize("name", R_MODELS)
def test_full_json_agrees_with_r(run, reference, name):
    golden, _ = r_model(reference, name)
    model = [reference / "r" / golden["dataset"], "--formula", golden["formula"], "--json", "--full"]
    model += ["--weights", golden["weights"]] if golden["weights"] else []
    got = strict_json(run(*model))
    for key in ("n_used", "fit", "anova1", "anova2", "vif", "tests"):
        assert_same(got[key], golden[key])
    assert_same(got["rows"], golden["rows"], of_largest=True)
    assert sorted({*range(golden["n_total"])} - {*got["rows"]["index"]}) == golden["dropped_rows"]
    robust = golden["robust_se"]
    if robust["cluster"]:
        got = strict_json(run(*model, "--cluster", robust["cluster"]["column"]))
    if robust["newey_west"]:
        got = strict_json(run(*model, "--errors", "newey-west", "--lag", robust["newey_west"]["lag"]))
    assert_same(got["robust_se"], robust)


@pytest.mark.parametrize(
    "rows",
    [
        "1,3",
        "1,3/4,9",
        "2,6/3,9/7,21",
        "1,5/2,5/3,5",
        "2,1/2,4/2,6",
        "1,1/2,3/3,2",
        "0,1/0,2/0,4",
        "1,1/1,3/2,5/2,7",
    ],
)
@pytest.mark.parametrize("formula", ["y ~ x", "y ~ x - 1", "y ~ 1", "y ~ C(x)", "y ~ x + I(x**2)"])
def test_degenerate_data_gives_nulls_and_words(run, tmp_path, rows, formula):
    path = tmp_path / "few.csv"
    path.write_text("x,y\n" + rows.replace("/", "\n") + "\n")
    got = strict_json(run(path, "--formula", formula, "--full", "--json"))
    assert len(got["rows"]["cooks"]) == rows.count("/") + 1
    text = run(path, "--formula", formula, "--full")
    assert "Checks" in text
    assert not {"nan", "inf"} & set(text.split())


def test_text_has_the_diagnostics_only_when_asked_and_never_the_rows(run, tmp_path):
    path = tmp_path / "groups.csv"
    path.write_text("g,y\n" + "a,1\na,3\nb,4\nb,6\nc,7\nc,9\n" * 200)
    assert "ANOVA" not in run(path, "--target", "y")
    text = run(path, "--target", "y", "--full")
    assert "Where g is “c” rather than “a”, y is on average 6 higher" in text
    assert "ANOVA type II" in text
    assert len(text.splitlines()) < 100


def test_a_refusal_is_one_line_and_status_two(capsys, tmp_path):
    path = tmp_path / "few.csv"
    path.write_text("x,y\n1,2\n2,3\n")
    assert main(["fit", str(path), "--formula", "y ~ z", "--full"]) == 2
    printed = capsys.readouterr()
    assert not printed.out
    assert printed.err.startswith("linreg: There is no column called z.")


@pytest.mark.parametrize("model", [("--formula", "y ~ ."), ("--target", "y")])
@pytest.mark.parametrize("flag", ["--weights", "--cluster"])
def test_all_the_other_columns_leave_out_the_weights_and_the_clusters(run, tmp_path, model, flag):
    (tmp_path / "a.csv").write_text("y,x,w\n1,1,2\n2,3,1\n4,4,5\n3,7,2\n8,8,1\n9,11,5\n")
    assert strict_json(run(tmp_path / "a.csv", *model, flag, "w", "--json"))["formula"] == "y ~ x"


@pytest.mark.parametrize(
    "text",
    [
        "dose,died\n" + "1,0\n2,0\n3,1\n4,0\n5,1\n6,1\n7,1\n" * 9,
        "arm,score\ndrug,5\nplacebo,2\ndrug,7\nplacebo,3\ndrug,8\nplacebo,1\n",
        "ward,died,Freq\na,no,9\na,yes,4\nb,no,3\nb,yes,7\nc,no,5\nc,yes,6\nd,no,2\n",
    ],
)
def test_with_no_model_named_it_fits_what_the_window_opens_with(run, tmp_path, text):
    (file := tmp_path / "a.csv").write_text(text)
    opened = Document.opened(*read_spreadsheet(file))
    expected = fit_spec(opened.table, opened.spec).coefficients.estimate
    assert strict_json(run(file, "--json"))["coefficients"]["estimate"] == pytest.approx(expected)
