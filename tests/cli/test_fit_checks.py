import argparse
import json

import numpy as np
import pytest

from linreg_gui.cli import main, modelling
from linreg_gui.cli.spelling import flags
from linreg_gui.document import Document
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.formulas.formula import Formula


@pytest.fixture
def fitted(capsys):
    def fitted(file, *arguments):
        status, printed = main(["fit", str(file), *arguments, "--full", "--json"]), capsys.readouterr()
        return json.loads(printed.out) if status == 0 else printed.err

    return fitted


@pytest.fixture
def cases(reference):
    found = json.loads((reference / "verdicts" / "expected.json").read_text(encoding="utf-8"))
    return {name: case | {"file": reference / "verdicts" / case["file"]} for name, case in found.items()}


def next_step(output):
    ways = (way for check in output["checks"] if check["status"] == "warning" for way in check["remedies"])
    return next((way for way in ways if way["flags"]), None)


def test_every_settled_case_gets_its_verdict(fitted, cases):
    for name, case in cases.items():
        output = fitted(case["file"], "--formula", case["formula"])
        checks = {check["topic"]: check for check in output["checks"]}
        warned = [topic for topic, check in checks.items() if check["status"] == "warning"]
        assert list(checks)[: len(warned)] == warned, name
        assert set(case["must_warn"]) <= set(warned) and not set(case["must_not_warn"]) & set(warned), name
        assert set(case.get("rows", ())) <= set(checks["influence"]["rows"]), name
        assert not set(case.get("sound_rows", ())) & set(checks["influence"]["rows"]), name
        assert case.get("column") in (None, checks["groups"]["column"]), name


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("hbk", ["Exclude these 10"]),
        ("mammals", ["Use ln(brain) and ln(body)"]),
        ("prestige", ["Use ln(income)"]),
        ("mcycle", ["Use a flexible curve", "Use robust errors"]),
        ("orthodont", ["Cluster by Subject"]),
        ("fatalities", ["Compare within state", "Use ln(mrall)", "Cluster by state"]),
        ("penguins_simpson", ["Add species"]),
        ("spurious_rice_shuffled", ["Model the changes"]),
        ("airpassengers", ["Add the month", "Use ln(value)"]),
        ("default", ["Fit a logistic curve"]),
    ],
)
def test_the_first_remedy_is_the_textbooks_and_leads_to_an_end(fitted, cases, name, steps):
    case, taken = cases[name], []
    output = fitted(case["file"], "--formula", case["formula"])
    while (step := next_step(output)) and len(taken) < 6:
        taken.append(step["label"])
        output = fitted(case["file"], *step["flags"])
    assert taken[: len(steps)] == steps and step is None
    assert sum(label.startswith("Exclude") for label in taken) <= 1


def test_a_reversal_gives_both_numbers(fitted, cases):
    case = cases["fatalities"]
    check = fitted(case["file"], "--formula", case["formula"])["checks"][0]
    assert set(check) == {"topic", "status", "message", "rows", "column", "remedies"}
    # Stock and Watson's figures, without and with the states.
    assert "beertax reverses within state" in check["message"] and "from 0.365 to −0.656" in check["message"]


def test_exclude_takes_sheet_rows_and_ranges(fitted, cases):
    file = cases["hbk"]["file"]
    assert fitted(file, "--target", "Y", "--exclude", "2,4-6, 76")["rows"]["index"][:2] == [1, 5]
    assert "no row 77" in fitted(file, "--target", "Y", "--exclude", "70-77")
    assert "no row 1." in fitted(file, "--target", "Y", "--exclude", "1")
    assert "like 4,9,12-15" in fitted(file, "--target", "Y", "--exclude", "two")


@pytest.mark.parametrize(
    "arguments",
    [
        ["--formula", "y ~ log(x) + g", "--reference", "g=b", "--where", "x>2", "--exclude", "3-5,9"],
        ["--separator", ",", "--kind", "t=number", "--column", "z = lag(x, 1, t)", "--formula", "y ~ z"],
        ["--formula", "y ~ x", "--errors", "newey-west", "--time", "", "--lag", "2", "--level", "0.9"],
        ["--formula", "y ~ x", "--weights=-w", "--weights-are", "counts", "--cluster", "g"],
        ["--formula", "g ~ x", "--linear", "--event", "a", "--test-size", "0.3", "--seed", "4"],
    ],
)
def test_a_document_is_spelt_as_the_flags_that_made_it(tmp_path, arguments):
    rows = (f"{t},{1 + t % 7},{np.sin(t)},{'ab'[t % 2]},{1 + t % 3}" for t in range(30))
    (tmp_path / "a.csv").write_text("\n".join(["t,x,y,g,-w", *rows]), encoding="utf-8")
    parser = argparse.ArgumentParser()
    modelling.add_arguments(parser)
    assert (
        flags(modelling.read_document(parser.parse_args([str(tmp_path / "a.csv"), *arguments]))) == arguments
    )


@pytest.mark.parametrize("name", ["hbk", "fatalities", "spurious_rice_shuffled", "airpassengers", "default"])
def test_remedies_lead_a_project_where_they_lead_its_spreadsheet(fitted, cases, tmp_path, capsys, name):
    file, project = cases[name]["file"], tmp_path / "a.linreg"
    model = ["--column", "One = 1", "--formula", cases[name]["formula"], "--where", "One=1", "--level", "0.9"]
    assert main(["report", str(file), *model, "--project", str(project)]) == 0
    capsys.readouterr()
    plain, saved = fitted(file, *model), fitted(project, "--column", "Two = 2")
    assert next_step(plain)
    while step := next_step(plain):
        plain, saved = fitted(file, *step["flags"]), fitted(project, *next_step(saved)["flags"])
        assert saved["coefficients"] == plain["coefficients"]


@pytest.mark.parametrize("outcomes", [("0", "1"), ("no", "yes")])
def test_a_yes_or_no_within_small_groups_gets_a_line_or_is_led_to_clusters(fitted, tmp_path, outcomes):
    rng, file = np.random.default_rng(0), tmp_path / "a.csv"
    treated = rng.random(4_000) < 0.5
    yes = rng.random(4_000) < 0.3 + 0.2 * treated
    rows = (f"{outcomes[int(yes[i])]},{treated[i]:d},p{i // 2}" for i in range(4_000))
    file.write_text("\n".join(["y,treated,person", *rows]), encoding="utf-8")

    steps = fitted(file, "--formula", "y ~ treated + person", "--logistic")["checks"][0]["remedies"]
    clustered, line = (fitted(file, *step["flags"]) for step in steps)
    assert clustered["coefficients"]["estimate"][1] == pytest.approx(np.log(7 / 3), abs=0.15)
    assert line["coefficients"]["estimate"][1] == pytest.approx(0.2, abs=0.04)
    assert {check["topic"]: check["status"] for check in line["checks"]}["target_kind"] == "allowed"

    plain = Document.opened(*read_spreadsheet(file)).with_formula(Formula.of("y", ["treated"]))
    ticked = plain.with_feature("person")
    documents = (plain, ticked, ticked.with_feature("person", used=False))
    assert [fit_spec(d.table, d.spec).family.name for d in documents] == ["logistic", "linear", "logistic"]
