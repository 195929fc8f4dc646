"""A saved project opens, whole, in every later release. The files in samples/ are never changed."""

import json
import re
from dataclasses import is_dataclass
from enum import Enum
from pathlib import Path
from typing import get_args

import pytest

from linreg_gui.files.lessons import read_lesson
from linreg_gui.files.project import Project, read_project
from linreg_gui.files.project.codec import field_types
from linreg_gui.files.project.migrations import VERSION
from linreg_gui.model import fit_spec
from linreg_gui.model.formulas.expression import Expr
from tests.sample_project import GENERATOR, full_project, plain

SAMPLES = Path(__file__).parent / "samples"
NUMBERS = {
    name: scenes
    for file in sorted(SAMPLES.glob("numbers-*"))
    for name, scenes in json.loads(file.read_bytes()).items()
}


def saved_fields(shape, found):
    if isinstance(shape, type) and issubclass(shape, Enum):
        found[shape.__name__] = [member.value for member in shape]
    elif is_dataclass(shape) and shape is not Expr:
        types = field_types(shape)
        found[shape.__name__] = {
            name: re.sub(r"<\w+ |['>]|\w+\.(?=\w)", "", str(t)) for name, t in types.items()
        }
        for inner in types.values():
            saved_fields(inner, found)
    for inner in get_args(shape):
        saved_fields(inner, found)
    return found


def test_the_saved_fields_are_those_of_this_version():
    """After a change: add a migration, add its samples and fields, and keep the older ones opening."""
    promised = json.loads((SAMPLES / f"fields-{VERSION}.json").read_text(encoding="utf-8"))
    assert saved_fields(Project, {}) == promised


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_every_version_opens_whole(version):
    assert plain(read_project(SAMPLES / f"homes-{version}.linreg")) == plain(full_project(SAMPLES))
    generated = read_project(SAMPLES / f"generated-{version}.linreg").document
    assert generated.source == GENERATOR
    assert generated.table.names == ("x1", "x2", "y")


@pytest.mark.parametrize(("name", "scenes"), NUMBERS.items())
def test_what_a_release_saved_keeps_its_numbers(name, scenes):
    path = SAMPLES / name
    saved = read_lesson(path).steps if path.suffix == ".linlesson" else [read_project(path)]
    for scene, promised in zip(saved, scenes, strict=True):
        result = fit_spec(scene.document.table, scene.document.spec)
        assert result.n_used == promised["n_used"]
        for field in ("estimate", "se"):
            found = dict(zip(result.coefficients.names, getattr(result.coefficients, field), strict=True))
            assert found == pytest.approx(promised[field], rel=1e-9)
