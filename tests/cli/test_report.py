import json
import subprocess
import sys

import pytest

from linreg_gui.cli import main
from linreg_gui.document import Document
from linreg_gui.files.lessons import shipped_lessons, write_lesson
from linreg_gui.files.project import Project, read_project, write_project
from linreg_gui.model import fit_spec
from linreg_gui.model.teaching.generator import Generator
from tests.sample_project import full_project


@pytest.fixture
def project(tmp_path):
    write_project(full_project(tmp_path), tmp_path / "homes.linreg")
    return str(tmp_path / "homes.linreg")


def test_a_project_is_fitted_as_it_was_saved(project, tmp_path, capsys):
    document = full_project(tmp_path).document
    result = fit_spec(document.table, document.spec)
    assert main(["fit", project, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["coefficients"]["se"] == result.coefficients.se.tolist()
    assert main(["fit", project, "--formula", "Price ~ Garden", "--json"]) == 0
    assert "excluded" in [notice["code"] for notice in json.loads(capsys.readouterr().out)["notices"]]
    assert main(["fit", project, "--level", "0.7"]) == 0
    assert "70% interval" in capsys.readouterr().out
    assert main(["fit", project, "--separator", "tab"]) == 2
    assert "--separator cannot be used" in capsys.readouterr().err


def test_a_project_of_generated_data_predicts(tmp_path, capfd):
    write_project(Project(Document.generated(Generator(noise=0.0))), tmp_path / "a.linreg")
    (tmp_path / "new.csv").write_text("x\n3\n4\n")
    assert main(["predict", str(tmp_path / "a.linreg"), str(tmp_path / "new.csv")]) == 0
    assert float(capfd.readouterr().out.splitlines()[1].split(",")[1]) == pytest.approx(30)


def test_everything_is_written_without_a_display(project, tmp_path, pytestconfig, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    files = {"-o": "r.pdf", "--plot": "p.svg", "--rows": "r.csv", "--script": "s.R", "--project": "b.linreg"}
    flags = [part for flag, name in files.items() for part in (flag, tmp_path / name)]
    command = [sys.executable, "-m", "linreg_gui.cli", "report", project, *flags]
    ran = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert (tmp_path / "r.pdf").read_bytes().count(b"/Type /Page\n") >= 3
    assert "Residual" in (tmp_path / "p.svg").read_text(encoding="utf-8")
    assert 'read.csv("r.csv"' in (tmp_path / "s.R").read_text()
    assert read_project(tmp_path / "b.linreg").view.tab == "residuals"


def test_new_data_is_run_through_the_same_model(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "q1.csv").write_text("x,y\n1,2\n2,4\n3,6\n")
    (tmp_path / "q2.csv").write_text("y,x\n3,1\n6,2\n9,3\n12,4\n")
    arguments = ["report", "q1.csv", "--formula", "y ~ x", "--new-data", "q2.csv"]
    assert main([*arguments, "--project", "q2.linreg"]) == 0
    assert "x 2 → 3" in capsys.readouterr().err
    assert read_project(tmp_path / "q2.linreg").document.name == "q2.csv"
    assert [main([*arguments, "--rows", name]) for name in ("q1.csv", "q2.csv")] == [2, 2]


def test_a_file_is_replaced_only_when_told_and_the_spreadsheet_never(project, tmp_path):
    (source := tmp_path / "homes.csv").write_text(
        "Area m²,Region,Sold,Garden\n50,R&D,2022-01-31,TRUE\n", "utf-8"
    )
    (new := tmp_path / "new.csv").write_bytes(source.read_bytes())
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    rewrite = ["report", project, "--formula", "Price ~ Garden", "--project", project]
    for arguments in (
        rewrite,
        ["generate", "-o", project],
        ["report", project, "--rows", str(new)],
        ["predict", project, str(new), "-o", str(source), "--replace"],
    ):
        assert main(arguments) == 2
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert main([*rewrite, "--replace"]) == 0
    assert read_project(tmp_path / "homes.linreg").document.spec.formula.text == "Price ~ Garden"


def test_a_lesson_is_called_a_lesson(tmp_path, capsys):
    write_lesson(tmp_path / "one.linlesson", shipped_lessons()[0].lesson())
    assert main(["report", str(tmp_path / "one.linlesson")]) == 2
    assert "one.linlesson is a lesson" in capsys.readouterr().err
