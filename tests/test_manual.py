"""The manual says only what works."""

import ast
import re
import shlex
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QUrl

from linreg_gui.files.examples import examples
from linreg_gui.gui.window.manual import Manual, anchor, manual_pages
from linreg_gui.shipped import RESOURCES

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((RESOURCES / "manual").glob("*.md"))]
# The page on installing names the controls and flags of other programs.
OF_THE_APP = [page for page in PAGES[1:] if page.name != "installing.md"]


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
    for name, place in re.findall(r"\]\((?!https?:)([^)#]+)#?([^)]*)", page.read_text(encoding="utf-8")):
        assert (page.parent / name).exists()
        if place:
            headings = re.findall(r"^#+ (.*)", (page.parent / name).read_text(encoding="utf-8"), re.MULTILINE)
            assert place in map(anchor, headings)


def test_help_and_the_readme_list_every_page():
    assert sorted(manual_pages().values()) == PAGES[1:]
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(resources/manual/{page.name})" not in readme] == []


def test_help_follows_a_link_to_its_heading(qtbot):
    qtbot.addWidget(manual := Manual(None))
    manual.show()
    manual.text.anchorClicked.emit(QUrl("statistics.md#which-kind-of-weights-do-i-have"))
    assert manual.text.cursorForPosition(QPoint(40, 8)).block().text() == "Which kind of weights do I have?"


def test_every_flag_that_is_named_exists():
    known = {word for text in source_texts() for word in (text, f"--{text.replace('_', '-')}")}
    for page in [*OF_THE_APP, ROOT / "CHANGELOG.md"]:
        named = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", page.read_text(encoding="utf-8")))
        assert named - known - {"--help"} == set(), page.name


def test_words_in_bold_are_the_names_of_controls():
    def plain(text):
        return " ".join(text.replace("&", "").rstrip("…").split())

    names = set(map(plain, source_texts())) | {each.example.name for each in examples()}
    unknown = {
        (page.name, name)
        for page in OF_THE_APP
        for bold in re.findall(r"(?<![\w`])\*\*([^*]+)\*\*", page.read_text(encoding="utf-8"))
        for name in map(plain, bold.split("▸"))
        if name not in names
    }
    assert unknown == set()


@cache
def source_texts():
    trees = (ast.parse(file.read_text(encoding="utf-8")) for file in (ROOT / "linreg_gui").rglob("*.py"))
    constants = (node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str)}
