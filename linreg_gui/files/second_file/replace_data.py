"""The same analysis on another file."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from linreg_gui.document import Document
from linreg_gui.files.spreadsheet import AUTOMATIC, read_spreadsheet
from linreg_gui.model.predicting.column_matching import has_case_twins, namesakes, respelt_like
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.recipes import needed
from linreg_gui.model.table import Column, Table
from linreg_gui.model.wording import listed
from linreg_gui.source import FileSource, ImportOptions

from .for_prediction import read_like


def with_new_data(
    document: Document, path: Path, options: ImportOptions = AUTOMATIC, progress: Progress = unwatched
) -> Document:
    """Columns are matched by name, and those that the models use are read as they were before."""
    old = document.source if isinstance(document.source, FileSource) else FileSource("", None)
    table, source = read_spreadsheet(path, options, progress)
    if options.sheet is None and old.used.sheet in source.sheets and old.used.sheet != source.used.sheet:
        options = replace(options, sheet=old.used.sheet)
        table, source = read_spreadsheet(path, options, progress)
    _, target = needed(document.recipes, set(document.spec.formula.target.columns))
    is_across = any(note.code == "periods_across" for note in source.notes)
    if old.options.turn and options.turn is None and (is_across or not target <= set(table.names)):
        options = replace(options, turn=old.options.turn)
        table, source = read_spreadsheet(path, options, progress)
    olds = _counterparts(document, table)
    if lacking := target - {column.name for column in olds.values()}:
        role = "the target needs" if document.recipes else "is the target"
        raise Refusal(
            f"{path.name} has no column called {listed(sorted(lacking))}, which {role}. "
            f"It has {listed(table.names)}."
        )
    # Text where there were numbers is news, and must not be read as missing.
    like = {
        name: column for name, column in olds.items() if column.is_category or not table[name].is_category
    }
    table, source = read_like(path, table, source, like, old.conventions, progress)
    return document.with_data(in_old_spelling(table, document), source).with_whole_periods()


def in_old_spelling(table: Table, document: Document) -> Table:
    """The table, with the columns that the document uses and their labels spelt as they were."""
    olds = _counterparts(document, table)
    return Table(
        tuple(_like(olds[c.name], c) if c.name in olds else c for c in table.columns), table.sheet_rows
    )


def _counterparts(document: Document, new: Table) -> dict[str, Column]:
    """The old column for each new name, if a model, a recipe or an edit uses it."""
    old = document.unshaped
    used = {name for spec in document.specs for name in spec.named_columns}
    used |= {edit.column for edit in document.edits} | {name for r in document.recipes for name in r.reads}
    return {column.name: old[name] for name, column in namesakes(old, new, used & set(old.names)).items()}


def _like(old: Column, new: Column) -> Column:
    # Labels that only case tells apart were kept apart on purpose.
    both = old.is_category and new.is_category and not new.doubt and not has_case_twins(new.levels)
    return respelt_like(new, old) if both else replace(new, name=old.name)
