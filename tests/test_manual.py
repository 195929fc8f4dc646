"""The manual says only what works."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from linreg_gui.shipped import RESOURCES

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((RESOURCES / "manual").glob("*.md"))]


def commands(page):
    return re.findall(r"^    linreg (.*)$", page.read_text(encoding="utf-8"), re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_every_command_runs_as_written(page, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    for command in commands(page):
        run = [sys.executable, "-m", "linreg_gui.cli", *shlex.split(command)]
        done = subprocess.run(run, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, f"{command}\n{done.stderr}"


def test_the_python_example_runs(tmp_path):
    text = (RESOURCES / "manual" / "command-line.md").read_text(encoding="utf-8")
    code = re.search(r"```python\n(.*?)```", text, re.DOTALL)[1]
    assert "2.2" in subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
