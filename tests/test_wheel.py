"""A wheel or a git URL, installed away from the checkout, is the whole app."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from linreg_gui import __version__

ROOT = Path(__file__).resolve().parents[1]


def files_in(folder):
    return {p.relative_to(folder) for p in folder.rglob("*") if p.is_file() and "__pycache__" not in p.parts}


def python(*arguments):
    subprocess.run([sys.executable, "-m", *arguments], check=True, capture_output=True)


def as_wheel(source):
    python("build", "--wheel", "--no-isolation", "--outdir", source.parent, source)
    return next(source.parent.glob("*.whl"))


def as_git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    git = ["git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Test"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    return f"git+{source.as_uri()}"


@pytest.fixture(scope="module", params=[as_wheel, as_git_url])
def site(request, tmp_path_factory):
    work = tmp_path_factory.mktemp("wheel")
    for name in ("linreg_gui", "resources"):
        shutil.copytree(ROOT / name, work / "source" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, work / "source")
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--no-compile")
    python("pip", "install", *offline, "--target", work / "site", request.param(work / "source"))
    return work / "site"


def program(site, name):
    (path,) = (path for path in site.glob("*/linreg*") if path.stem == name)
    return path


def run(site, *command):
    environment = os.environ | {"PYTHONPATH": str(site)}
    return subprocess.run(command, cwd=site.parent, env=environment, check=True, capture_output=True).stdout


def test_it_holds_every_module_and_resource(site):
    resources = {"resources" / path for path in files_in(ROOT / "resources")}
    assert files_in(site / "linreg_gui") == files_in(ROOT / "linreg_gui") | resources


def test_its_command_fits_a_file(site):
    linreg = program(site, "linreg")
    data = site / "linreg_gui" / "resources" / "examples" / "ten_points.csv"
    printed = json.loads(run(site, linreg, "fit", data, "--formula", "y ~ x", "--json"))
    assert printed["coefficients"]["estimate"] == pytest.approx([-76 / 165, 193 / 165])


def test_its_window_has_a_launcher(site):
    assert run(site, program(site, "linreg-gui"), "--version").split()[1].decode() == __version__


def test_its_window_finds_its_resources(site):
    script = """
from PySide6.QtWidgets import QApplication
from linreg_gui.files.examples import examples
from linreg_gui.gui.extensions import full_window
from linreg_gui.shipped import RESOURCES
app = QApplication([])
window = full_window(examples()[0].open())
print(ascii(window.headline.equation.text()))
print(RESOURCES)
"""
    equation, resources = run(site, sys.executable, "-c", script).decode().splitlines()
    assert "1.1697x" in equation
    assert Path(resources).is_relative_to(site)


def test_builds_pin_a_version_of_every_dependency_that_the_project_allows():
    lines = (ROOT / "packaging" / "requirements.txt").read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for needed in map(Requirement, project["dependencies"]):
        versions = [str(pin.specifier).removeprefix("==") for pin in pins if pin.name == needed.name]
        assert versions and all(version in needed.specifier for version in versions), needed
