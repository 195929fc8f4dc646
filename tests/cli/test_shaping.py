import json
from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from linreg_gui.cli import main
from linreg_gui.cli.shaping import shaping_flags
from linreg_gui.cli.spelling import flags, flags_for
from linreg_gui.document import Document, Example
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import Condition, Table, fit_spec
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.shaping.recipes import Rename, RollUp


@pytest.fixture
def run(reference, monkeypatch, capsys):
    monkeypatch.chdir(reference / "questions")

    def run(*arguments):
        status, printed = main(arguments), capsys.readouterr()
        return json.loads(printed.out) if status == 0 else printed.err

    return run


def assert_holds(found, expected):
    for key, value in expected.items():
        if isinstance(value, dict):
            assert_holds(found[key], value)
        else:
            assert found[key] == pytest.approx(value, rel=1e-6)


def test_rs_answers(run, reference):
    cases = json.loads((reference / "questions" / "expected.json").read_bytes()).values()
    cases = [case for case in cases if case["topic"] == "columns"]
    assert cases
    for case in cases:
        assert_holds(run(*case["command"]), case["expect"])


def test_the_order_of_the_flags_matters(run):
    ratio, weeks = ("--column", "m = profit / sales"), ("--roll-up", "week")
    first, second = (
        run("fit", "shops.csv", "--formula", "m ~ ads", "--json", *f) for f in (ratio + weeks, weeks + ratio)
    )
    assert first["coefficients"]["estimate"] != pytest.approx(second["coefficients"]["estimate"])


def test_inspect_shows_the_columns_and_what_was_counted(run):
    found = run(
        "inspect", "shops.csv", "--column", "Odd = 1 / (temp - 10.5)", "--column", "M = month(week)", "--json"
    )
    assert found["columns"][-1]["levels"][:3] == ["Jan", "Feb", "Mar"]
    assert f"Missing on {found['columns'][-2]['missing']} row" in found["notices"][-1]["message"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--total", "sales"], "needs --roll-up"),
        (["--roll-up", "week", "--total", "store"], "cannot be totalled"),
        (["--roll-up", "week", "--total", "sale"], "Did you mean sales"),
        (["--column", "a = b + 1", "--column", "b = a + 1"], "no column called b"),
        (["--column", "a = lag(ads, 1, week)"], "lag(ads, 1, week, store)"),
        (["--column", "a = ads +* 2"], "ads +▶* 2"),
    ],
)
def test_refusals(run, flags, words):
    assert words in run("inspect", "shops.csv", *flags)


def test_the_flags_of_a_document_shape_the_file_alike(run):
    document = Document.opened(*read_spreadsheet(Path("shops.csv")))
    document = document.excluding(document.table["sales"].values > 5_000).with_column(
        "M", "month_start(week)"
    )
    document = document.with_spec(conditions=(Condition("store", "!=", ("Mill",)),))
    document = document.with_recipe(RollUp(("M",), ("sales",))).with_recipe(Rename("n", "Count"))
    document = document.with_recipe(Rename("Ad spend", "ads")).with_whole_periods()
    document = document.with_spec(formula=Formula.of("sales", ["Ad spend", "n"]))
    restored = document.restoring(np.ones(document.table.n_rows, dtype=bool))
    assert document.spec.exclusions
    for each in (document, restored):
        assert run("fit", "shops.csv", *flags(each), "--json")["coefficients"]["estimate"] == pytest.approx(
            fit_spec(each.table, each.spec).coefficients.estimate
        )


def test_a_month_that_has_only_begun_is_fitted_only_on_request(run, tmp_path):
    days = pd.DataFrame({"day": pd.date_range("2023-01-01", "2024-01-09")})
    days["sales"] = np.random.default_rng(0).poisson(50, len(days))
    days.to_csv(file := tmp_path / "a.csv", index=False)
    totals = days.resample("MS", on="day").sales.sum()
    shaping = ("--column", "M = month_start(day)", "--roll-up", "M", "--total", "sales")
    command = (str(file), *shaping, "--formula", "sales ~ 1", "--json")
    whole, every = run("fit", *command), run("fit", *command, "--keep-part-periods")
    assert whole["coefficients"]["estimate"] == pytest.approx([totals[:-1].mean()])
    assert every["coefficients"]["estimate"] == pytest.approx([totals.mean()])
    assert [any(n["code"] == "part_period" for n in each["notices"]) for each in (whole, every)] == [1, 0]
    ahead = run("predict", *command, "--ahead", "1")
    assert (ahead["periods"]["M"], ahead["value"]) == (["2024-01-01"], pytest.approx([totals[:-1].mean()]))


def test_part_periods_are_not_said_to_be_lost_with_new_data(tmp_path, capsys):
    days = pd.DataFrame({"day": pd.date_range("2023-01-01", "2024-01-09")})
    days.assign(sales=np.arange(len(days)) % 5).to_csv(file := str(tmp_path / "a.csv"), index=False)
    shaping = ("--column", "M = month_start(day)", "--roll-up", "M", "--total", "sales")
    output = ("--new-data", file, "--rows", str(tmp_path / "rows.csv"))
    main(["report", file, *shaping, "--formula", "sales ~ M", *output])
    said = capsys.readouterr().err
    assert "Now using a.csv" in said and "Not carried over" not in said


def test_a_weighted_roll_up_is_spelt_and_read(run, tmp_path):
    file = tmp_path / "a.csv"
    file.write_text("g,y,w\na,10,1\na,20,3\nb,1,2\nb,4,1\n", encoding="utf-8")
    weighted = (
        Document.opened(*read_spreadsheet(file)).with_target("y").with_spec(weights="w", weight_kind="counts")
    )
    spelt = shaping_flags(weighted.with_recipe(RollUp(("g",), ("y",))).table)
    found = run("fit", str(file), *spelt, "--formula", "y ~ g", "--json")
    assert found["coefficients"]["estimate"] == pytest.approx([70, 6 - 70])


def test_a_roll_up_of_a_roll_up_has_no_flags():
    table = Table.from_mapping({"g": list("aabb"), "h": list("uvuv"), "y": [1, 2, 4, 8]})
    once = Document.opened(table, Example("")).with_recipe(RollUp(("g", "h")))
    args = Namespace(file=Path("a.csv"))
    assert flags_for(args, once, once)[:4] == ["--roll-up", "g", "--roll-up", "h"]
    assert flags_for(args, once, once.with_recipe(RollUp(("g",)))) is None
