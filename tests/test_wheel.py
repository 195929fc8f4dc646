"""A wheel, installed away from the checkout, is the whole app."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


def files_in(folder):
    return {p.relative_to(folder) for p in folder.rglob("*") if p.is_file() and "__pycache__" not in p.parts}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    work = tmp_path_factory.mktemp("wheel")
    for name in ("linreg_gui", "resources"):
        shutil.copytree(ROOT / name, work / "source" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, work / "source")
    build = ["build", "--wheel", "--no-isolation", "--outdir", work, work / "source"]
    subprocess.run([sys.executable, "-m", *build], check=True, capture_output=True)
    install = ["pip", "install", "--no-deps", "--no-index", "--target", work / "site", *work.glob("*.whl")]
    subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)
    return work / "site"


def run(site, *command):
    environment = os.environ | {"PYTHONPATH": str(site)}
    return subprocess.run(command, cwd=site.parent, env=environment, check=True, capture_output=True).stdout


def test_it_holds_every_module_and_resource(site):
    resources = {"resources" / path for path in files_in(ROOT / "resources")}
    assert files_in(site / "linreg_gui") == files_in(ROOT / "linreg_gui") | resources


def test_its_command_fits_a_file(site):
    (linreg,) = (path for path in site.glob("*/linreg*") if path.stem == "linreg")
    data = site / "linreg_gui" / "resources" / "examples" / "ten_points.csv"
    printed = json.loads(run(site, linreg, "fit", data, "--formula", "y ~ x", "--json"))
    assert printed["coefficients"]["estimate"] == pytest.approx([-76 / 165, 193 / 165])


def test_its_window_finds_its_resources(site):
    script = """
from PySide6.QtWidgets import QApplication
from linreg_gui.files.examples import examples
from linreg_gui.gui.window import MainWindow
from linreg_gui.shipped import RESOURCES
app = QApplication([])
window = MainWindow(examples()[0].open())
print(ascii(window.headline.equation.text()))
print(RESOURCES)
"""
    equation, resources = run(site, sys.executable, "-c", script).decode().splitlines()
    assert "1.1697x" in equation
    assert Path(resources).is_relative_to(site)
