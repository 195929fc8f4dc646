import json
import re
import runpy
import shlex

import pytest

from linreg_gui.cli import main


@pytest.fixture
def linreg(tmp_path, capsys):
    def linreg(command, text, *flags):
        (tmp_path / "a.csv").write_text(text, encoding="utf-8")
        status = main([command, str(tmp_path / "a.csv"), *flags])
        return (status, *capsys.readouterr())

    return linreg


def test_inspect_prints_the_receipt_and_how_to_reverse_it(linreg):
    text = "g;y\na;1,5\nb;NA\nb;2\nc;4\nTotal;7,5\n"
    _, out, _ = linreg("inspect", text)
    assert "separated by semicolon, decimal comma" in out
    assert "Row 6, Total, set aside.\n    --undo total:6" in out
    found = json.loads(linreg("inspect", text, "--json", "--undo", "total:6")[1])
    assert found["n_rows"] == 5
    assert found["columns"][1] == {"name": "y", "kind": "number", "missing": 1, "levels": None}


@pytest.mark.parametrize(
    "text",
    [
        "x\tNet pay\n1\t1,250\n2\t2,500\n3\t2,750\n",
        "x;Net pay\n1;1,5\n2;2.5\n3;4\n",
        "x,Net pay\n1,$5\n2,€6\n3,$9\n",
        "x,Net pay\n1/2/2024,5\n2/2/2024,6\n3/4/2024,9\n",
        "x,Net pay\n1,2\n2,5\n3,6\n\np,q\n1,3\n2,4\n3,9\n",
        "x,Net pay\n1,2\n2,5,5\n3,6\n4,9\n",
        "x,Net pay\n1,2\n2,5\n3,6\n4,9\n5",
    ],
)
def test_a_refusal_names_a_flag_that_settles_it(linreg, text):
    status, _, error = linreg("fit", text, "--formula", "`Net pay` ~ x")
    assert status == 2
    flag = shlex.split(re.search(r"Settle it with (.*?) \(", error)[1])
    assert linreg("fit", text, "--formula", "`Net pay` ~ x", *flag)[0] == 0


def test_every_reference_export_gives_its_outcome(reference, tmp_path, capsys):
    def run(*arguments):
        status = main([*map(str, arguments), "--json"])
        out, error = capsys.readouterr()
        return error if status == 2 else json.loads(out)

    folder = reference / "imports"
    (tmp_path / "late_decimal.csv").write_bytes(runpy.run_path(str(folder / "late_decimal.py"))["content"]())
    refusals = {
        "mixed_decimal_marks.csv": ("Mass ~ Length", "Mass mixes decimal commas and decimal points"),
        "unquoted_decimal_commas.csv": ("Cost ~ Width", "more fields than the header.*decimal"),
    }
    for name, case in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        path = folder / name if (folder / name).exists() else tmp_path / name
        if "refuse" in case:
            formula, cause = refusals[name]
            assert re.search(cause, run("fit", path, "--formula", formula)), name
            continue
        columns = run("inspect", path)["columns"]
        wanted = [case["target"], *case["features"]]
        target, *features = (columns[key]["name"] if isinstance(key, int) else key for key in wanted)
        fit = run("fit", path, "--target", target, *(f"--feature={feature}" for feature in features))
        assert fit["n_used"] == case["n_used"], name
        estimates = fit["coefficients"]["estimate"]
        assert estimates == pytest.approx(case["coefficients"], rel=1e-6), name
        levels = {column["name"]: column["levels"] for column in columns}
        for column, labels in case.get("labels", {}).items():
            assert sorted(map(str.lower, levels[column])) == sorted(map(str.lower, labels)), name


def test_an_unused_doubt_blocks_nothing_and_a_misspelt_column_is_refused(linreg):
    text = "x,m,y\n1,$5,2\n2,€6,5\n3,$9,6\n"
    assert linreg("fit", text, "--formula", "y ~ x")[0] == 0
    assert "no column called mm" in linreg("inspect", text, "--kind", "mm=category")[2]
