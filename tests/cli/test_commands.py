import json
import subprocess
import sys

import numpy as np
import pytest

from linreg_gui.cli import main
from linreg_gui.shipped import RESOURCES

PENGUINS = str(RESOURCES / "examples" / "penguins.csv")


def fitted(capsys, *arguments):
    assert main(["fit", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_generated_data_fits_back_to_its_truth(tmp_path, capsys):
    path = tmp_path / "made.csv"
    assert main(["generate", "--slopes", "2", "-3", "--intercept", "5", "--noise", "0", "-o", str(path)]) == 0
    printed = fitted(capsys, path, "--target", "y")
    assert printed["coefficients"]["estimate"] == pytest.approx([5, 2, -3])
    assert printed["coefficients"]["p"] == [None] * 3


def test_boston_with_a_split(reference, capsys):
    printed = fitted(
        capsys, reference / "datasets/boston.csv", "--formula", "MEDV ~ .", "--test-size", 0.4, "--seed", 1
    )
    assert (printed["n_total"], printed["n_used"], printed["test"]["n"]) == (506, 303, 203)
    assert printed["coefficients"]["estimate"][1] == pytest.approx(-0.0895714048, abs=1e-10)
    assert printed["test"]["r2"] == pytest.approx(0.72090566726617, abs=1e-13)


@pytest.mark.parametrize("name", ["Filip", "Wampler2", "Pontius", "Norris"])
def test_nist_keeps_its_digits_through_the_reader(reference, capsys, name):
    certified = json.loads((reference / "nist/certified.json").read_text())[name]
    printed = fitted(capsys, reference / "nist" / certified["file"], "--formula", certified["formula"])
    np.testing.assert_allclose(
        printed["coefficients"]["estimate"], np.float64(certified["coefficients"]), rtol=1e-13
    )


def test_filters_and_references(capsys):
    flags = ["--where", "species=Adelie|Gentoo", "--where", "year>=2008", "--reference", "species=Gentoo"]
    printed = fitted(capsys, PENGUINS, "--target", "body_mass_g", "--feature", "species", *flags)
    assert printed["coefficients"]["names"] == ["Intercept", "species[Adelie]"]
    assert printed["n_used"] == 191


@pytest.mark.parametrize(
    "arguments",
    [
        ["--formula", "y ~ x"],
        ["--formula", "year ~"],
        ["--test-size", "2"],
        ["--where", "year"],
        ["--feature", "sex"],
    ],
)
def test_a_refusal_is_one_line_and_status_two(capsys, arguments):
    assert main(["fit", PENGUINS, *arguments]) == 2
    printed = capsys.readouterr()
    assert (printed.out, len(printed.err.splitlines())) == ("", 1)


def test_a_bad_flag_is_refused_in_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["fit", PENGUINS, "--errors", "loose"])
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_a_plain_fit_imports_only_what_it_needs():
    code = "import sys; from linreg_gui.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, "fit", PENGUINS], capture_output=True, check=True)
    unwanted = {b"linreg_gui.model.checks.diagnostics", b"linreg_gui.cli.report", b"PySide6"}
    assert not unwanted & set(done.stdout.split())
