"""Any Document as the arguments that would fit it, after FILE."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from linreg_gui.document import Document
from linreg_gui.files.export.file_names import is_project
from linreg_gui.model.formulas.row_filter import condition_text
from linreg_gui.model.formulas.spec import ErrorKind, Spec, WeightKind
from linreg_gui.model.shaping.following import part_period_mask
from linreg_gui.model.shaping.recipes import RollUp
from linreg_gui.source import FileSource, ImportOptions

from .reading import FILE_SETTINGS, flag_of
from .shaping import shaping_flags, spell_rows

# A flag and its value. None leaves the flag out, and True gives it alone.
Setting = tuple[str, object]


def flags(document: Document) -> list[str]:
    """They are for the spreadsheet: cells that were edited by hand have no flag."""
    source = document.source
    reading = _reading(source.options) if isinstance(source, FileSource) else iter(())
    return [*_spelt(*reading), *shaping_flags(document.table), *_spelt(*_model(document))]


def flags_for(args: argparse.Namespace, asked: Document, changed: Document) -> list[str] | None:
    """For a change to the document that `args` asked for. None where no flag can make it."""
    # Flags would run two roll-ups in a row together as one.
    if any(isinstance(a, RollUp) and isinstance(b, RollUp) for a, b in pairwise(changed.recipes)):
        return None
    if not is_project(args.file):
        return flags(changed)
    # A project brings its own steps, and flags can only add more.
    steps, earlier = shaping_flags(changed.table), shaping_flags(asked.table)
    if steps[: len(earlier)] != earlier:
        return None
    return [*_spelt(*args.column or ()), *steps[len(earlier) :], *_spelt(*_model(changed))]


def _spelt(*settings: Setting) -> Iterator[str]:
    for name, value in settings:
        if value is True:
            yield flag_of(name)
        elif value is not None and value is not False:
            # A value that starts with a dash would pass for a flag.
            yield from [f"{flag_of(name)}={value}"] if str(value)[:1] == "-" else [flag_of(name), str(value)]


def _reading(options: ImportOptions) -> Iterator[Setting]:
    for setting in (*FILE_SETTINGS, "decimal", "date_order"):
        yield setting, getattr(options, setting)
    yield from ((setting, f"{column}={value}") for column, setting, value in options.columns)
    yield from (("undone", key) for key in options.undone)


def _model(document: Document) -> Iterator[Setting]:
    table, spec, errors = document.table, document.spec, document.spec.errors
    yield "formula", spec.formula.text
    yield from (("logistic", spec.logistic), ("linear", spec.logistic is False), ("event", spec.event))
    yield "weights", spec.weights
    yield "weights_are", None if spec.weight_kind is WeightKind.PRECISION else spec.weight_kind
    yield from (("reference", f"{column}={level}") for column, level in spec.references)
    yield from (("where", condition_text(condition)) for condition in spec.conditions)
    if errors.kind not in (ErrorKind.CLASSICAL, ErrorKind.CLUSTER):
        yield "errors", errors.kind.lower().replace("_", "-")
    if errors.kind is ErrorKind.NEWEY_WEST:
        yield from (("time", name) for name in errors.time or [""])
    yield from (("cluster", errors.cluster), ("panel", errors.panel), ("lag", errors.lag))
    yield "level", None if spec.level == Spec.level else spec.level
    if spec.split:
        yield from (("test_size", spec.split.test_share), ("seed", spec.split.seed))
        yield from (("test_last", name) for name in spec.split.time)
    excluded, short = spec.excluded(table.n_rows), part_period_mask(table)
    yield "keep_part_periods", bool((short & ~excluded).any())
    yield "exclude", spell_rows(np.flatnonzero(excluded), table) or None
