import json

import pytest

from linreg_gui.cli import main
from linreg_gui.document import Document, Example
from linreg_gui.files.project import Project, write_project
from linreg_gui.model import Table
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.formulas.spec import Spec


@pytest.fixture
def asked(reference, capsys, monkeypatch):
    monkeypatch.chdir(reference / "questions")
    cases = json.loads((reference / "questions" / "expected.json").read_text(encoding="utf-8"))

    def asked(name):
        assert main(cases[name]["command"]) == 0
        return json.loads(capsys.readouterr().out), cases[name]["expect"]

    return asked


def keyed(table, keys, value):
    return dict(zip(zip(*(table[key] for key in keys), strict=True), table[value], strict=True))


@pytest.mark.parametrize("name", ["importance", "importance_with_interaction"])
def test_shares_are_those_of_r(asked, name):
    got, expected = (keyed(found["importance"], ["features"], "share") for found in asked(name))
    assert got == pytest.approx(expected, rel=1e-8)


def test_means_and_differences_are_those_of_r(asked):
    both = asked("means")
    for table, keys in (("means", ["levels"]), ("differences", ["a", "b"])):
        for value in both[1][table].keys() - keys:
            got, expected = (keyed(found[table], keys, value) for found in both)
            assert got == pytest.approx(expected, rel=1e-8, abs=0)


def test_each_group_has_its_own_fit(asked):
    got, expected = (found["groups"] for found in asked("by_group"))
    assert got.keys() == expected.keys()
    for name, fit in expected.items():
        assert got[name]["n_used"] == fit["n_used"]
        for key, values in fit["coefficients"].items():
            assert got[name]["coefficients"][key] == pytest.approx(values, rel=1e-8)


def test_the_text_has_the_answers(reference, capsys):
    file = str(reference / "questions" / "salaries.csv")
    assert (
        main(["fit", file, "--formula", "salary ~ rank + yrs.service", "--focus", "rank", "--by", "sex"]) == 0
    )
    text = capsys.readouterr().out
    assert all(part in text for part in ("Where rank is", "Means by rank", "p (Holm)", "Fit by sex"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--focus", "sex"], "sex is not a feature of the model"), (["--by", "salary"], "salary is the target")],
)
def test_a_question_without_an_answer_is_refused(reference, capsys, flags, message):
    assert (
        main(["fit", str(reference / "questions" / "salaries.csv"), "--formula", "salary ~ rank", *flags])
        == 2
    )
    assert message in capsys.readouterr().err


def test_a_projects_pinned_models_get_their_change_in_r2(tmp_path, capsys):
    table = Table.from_mapping({"x": [1, 2, 3, 4], "z": [1, -1, -1, 1], "y": [2, 1, 2, 5]})
    small, large = (Spec(Formula.of("y", features)) for features in ("x", "xz"))
    write_project(Project(Document(table, Example("Four"), large, (small,))), tmp_path / "a.linreg")
    assert main(["fit", str(tmp_path / "a.linreg"), "--full", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["r2_change"][0]["change"] == pytest.approx(4 / 9)
