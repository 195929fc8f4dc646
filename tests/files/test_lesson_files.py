"""Lesson files hold their scenes whole, and are safe to open."""

import json
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.document import Document
from linreg_gui.files.lessons import Lesson, read_lesson, scene_step, shipped_lessons, write_lesson
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import Refusal
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.view_settings import ViewSettings
from tests.sample_project import full_project


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("lessons") / "all.linlesson"
    lesson = Lesson("All", tuple(step for script in shipped_lessons() for step in script.lesson().steps))
    write_lesson(path, lesson)
    return path, lesson


def test_any_scene_survives_a_file(saved):
    path, lesson = saved
    for was, now in zip(lesson.steps, read_lesson(path).steps, strict=True):
        assert (now.caption, now.view, now.document.spec) == (was.caption, was.view, was.document.spec)
        assert now.document.source == was.document.source
        assert np.array_equal(now.document.table.columns[-1].values, was.document.table.columns[-1].values)


def test_a_lesson_without_steps_is_refused(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "empty.linlesson", "w") as archive:
        archive.writestr("lesson.json", json.dumps({"version": 1, "title": "Empty", "steps": []}))
    with pytest.raises(Refusal, match="1 to 200 steps"):
        read_lesson(path)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.floats(0, 0.99))
def test_a_file_cut_short_is_refused(saved, share):
    content, cut = saved[0].read_bytes(), saved[0].with_name("cut.linlesson")
    cut.write_bytes(content[: int(share * len(content))])
    with pytest.raises(Refusal, match=r"cut\.linlesson"):
        read_lesson(cut)


def test_a_scene_takes_a_computed_column_without_its_sources(tmp_path):
    (tmp_path / "pay.csv").write_text("pay,hours,age\n10,2,30\n30,5,41\n20,5,25\n9,1,50\n")
    document = Document.opened(*read_spreadsheet(tmp_path / "pay.csv")).with_column("rate", "pay / hours")
    step = scene_step("", document.with_spec(formula=Formula.of("rate", ["age"])), ViewSettings())
    write_lesson(tmp_path / "a.linlesson", Lesson("Pay", (step,)))
    table = read_lesson(tmp_path / "a.linlesson").steps[0].document.table
    assert table.names == ("age", "rate") and table["rate"].values.tolist() == [5, 6, 4, 9]


def test_a_scene_keeps_no_trace_of_an_edited_label_or_an_unused_column(tmp_path):
    document = full_project(tmp_path).document
    edited = document.with_cells([(1, "Region", "Ann's")]).with_cells([(1, "Region", "R&D")])
    step = scene_step("", edited, ViewSettings(tab="data", data_sort=("Ref", False, False)))
    region, before = step.document.table["Region"], document.table["Region"]
    assert (region.levels, region.values.tolist()) == (before.levels, before.values.tolist())
    assert step.view == ViewSettings(tab="data")
