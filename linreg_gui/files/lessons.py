"""Lessons: steps of a Document, view settings and a caption. Shipped ones are scripts for the same."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np

from linreg_gui.document import Document, Example
from linreg_gui.model.fitting.fit import read_formula
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.formulas.spec import Condition, Errors, Spec, Split
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.levels import level_counts
from linreg_gui.model.table import Column, Table
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.shipped import RESOURCES
from linreg_gui.source import FileSource
from linreg_gui.view_settings import DEFAULT_VIEW, ViewSettings

from .examples import examples
from .project.archive import read_archive, write_archive
from .project.codec import decode

LONGEST_CAPTION = 300
MOST_STEPS = 200
MOST_CELLS = 2_000_000
# A control under the plot that puts a column in the model is this, followed by the column's name.
FEATURE_CONTROL = "feature:"


@dataclass(frozen=True)
class LessonStep:
    caption: str
    document: Document
    view: ViewSettings = DEFAULT_VIEW

    def __post_init__(self) -> None:
        if len(self.caption) > LONGEST_CAPTION:
            raise Refusal(f"A caption can have up to {LONGEST_CAPTION} characters.")
        if self.document.table.n_rows * len(self.document.table.columns) > MOST_CELLS:
            raise Refusal(f"A scene of a lesson can hold up to {MOST_CELLS:,} cells of data.")
        # A caption is one paragraph, which keeps it to a few lines on screen.
        object.__setattr__(self, "caption", " ".join(self.caption.split()))
        # A lesson neither tells of the teacher's folders nor points at the student's.
        if isinstance(source := self.document.source, FileSource):
            object.__setattr__(self, "document", replace(self.document, source=Example(source.name)))


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[LessonStep, ...]

    def __post_init__(self) -> None:
        if not 1 <= len(self.steps) <= MOST_STEPS:
            raise Refusal(f"A lesson has 1 to {MOST_STEPS} steps.")
        object.__setattr__(self, "title", " ".join(self.title.split())[:80])


def write_lesson(path: Path, lesson: Lesson) -> None:
    write_archive(path, "lesson", lesson)


def read_lesson(path: Path, progress: Progress = unwatched) -> Lesson:
    return read_archive(path, "lesson", Lesson, progress)


def carried(document: Document, view: ViewSettings, everything: bool = False) -> Document:
    """What a scene takes along. Of a user's file, that is only the columns that it uses.

    Computed columns and roll-ups go as their values, without the data that they were made from.
    """
    if document.recipes:
        added = 0 if document.is_rolled_up else document.added_rows
        document = replace(document, table=document.table.with_columns(()), edits=(), added_rows=added)
    return document.shareable(
        [n for n in document.table.names if everything or FEATURE_CONTROL + n in view.knobs]
    )


def scene_step(caption: str, document: Document, view: ViewSettings, everything: bool = False) -> LessonStep:
    """The window's scene as a step, without what cells held before they were edited."""
    scene = carried(document, view, everything)
    rules = [rule for spec in scene.specs for rule in spec.conditions]
    table = scene.table.with_columns(
        [_without_old_labels(c, rules) for c in scene.table.columns if c.is_category]
    )
    return LessonStep(
        caption,
        replace(scene, table=table, edits=()),
        view.without_columns(set(document.table.names) - set(table.names)),
    )


def _without_old_labels(column: Column, rules: list[Condition]) -> Column:
    """A label outlives the last cell that held it. Only a filter may still need it."""
    named = {label for rule in rules if rule.column == column.name for label in rule.values}
    kept = level_counts(column) > 0
    for position in np.flatnonzero(~kept).tolist():
        kept[position] = column.levels[position] in named
    if kept.all():
        return column
    positions = np.append(np.cumsum(kept) - 1, -1).astype(np.int32)
    return replace(column, values=positions[column.values], levels=tuple(compress(column.levels, kept)))


def blank_canvas(
    points: tuple[tuple[float, float], ...] = (), names: tuple[str, str] = ("y", "x")
) -> Document:
    """A document of nothing but points placed by hand."""
    x, y = np.array(points, dtype=float).reshape(-1, 2).T.copy()
    table = Table.from_mapping({names[1]: x, names[0]: y}).numbered_from_one()
    return Document(
        table, Example("Your own points"), Spec(Formula.of(names[0], names[1:])), added_rows=len(x)
    )


@dataclass(frozen=True)
class ScriptStep:
    """A shipped step. Its data is a `generator`'s, an `example`'s (by file name), or else `points`."""

    caption: str
    generator: Generator | None = None
    example: str = ""
    points: tuple[tuple[float, float], ...] = ()
    # Of the target and the feature of `points`.
    names: tuple[str, str] = ("y", "x")
    formula: str = ""
    pinned: tuple[str, ...] = ()
    logistic: bool | None = None
    split: Split | None = None
    errors: Errors = field(default_factory=Errors)
    view: ViewSettings = DEFAULT_VIEW

    def step(self) -> LessonStep:
        document = (
            Document.generated(self.generator) if self.generator else blank_canvas(self.points, self.names)
        )
        document = _example(self.example) if self.example else document
        spec = replace(document.spec, split=self.split, errors=self.errors, logistic=self.logistic)
        *pinned, spec = (
            replace(spec, formula=read_formula(text, document.table, spec)) if text else spec
            for text in (*self.pinned, self.formula)
        )
        return LessonStep(self.caption, replace(document, spec=spec, pinned=tuple(pinned)), self.view)


@dataclass(frozen=True)
class Script:
    title: str
    step: tuple[ScriptStep, ...]

    def lesson(self) -> Lesson:
        return Lesson(self.title, tuple(step.step() for step in self.step))


@cache
def shipped_lessons() -> tuple[Script, ...]:
    paths = sorted((RESOURCES / "lessons").glob("*.toml"))
    return tuple(map(_script, paths))


def _script(path: Path) -> Script:
    """What is under `usual` goes for each step that does not say otherwise."""
    script = tomllib.loads(path.read_text(encoding="utf-8"))
    usual = script.pop("usual", {})
    steps = [usual | step | {"view": usual.get("view", {}) | step.get("view", {})} for step in script["step"]]
    return decode(Script, script | {"step": steps})


@cache
def _example(file: str) -> Document:
    return next(entry for entry in examples() if entry.file == file).open()
