"""The same analysis on another file."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..document import Document
from ..model.matching import folded, respelt_like
from ..model.notices import listed
from ..model.progress import Progress, unwatched
from ..model.refusal import Refusal
from ..model.table import Column, Table
from ..source import FileSource, ImportOptions
from .new_cases import guiding_choices
from .project.consistency import named_columns
from .spreadsheet import AUTOMATIC, read_spreadsheet


def with_new_data(
    document: Document, path: Path, options: ImportOptions = AUTOMATIC, progress: Progress = unwatched
) -> Document:
    """Columns are matched by name, and those that the models use are read as they were before."""
    old = document.source if isinstance(document.source, FileSource) else FileSource("", None)
    table, source = read_spreadsheet(path, options, progress)
    if options.sheet is None and old.used.sheet in source.sheets and old.used.sheet != source.used.sheet:
        options = replace(options, sheet=old.used.sheet)
        table, source = read_spreadsheet(path, options, progress)
    olds = _counterparts(document.table, table)
    if lacking := set(document.spec.formula.target.columns) - {column.name for column in olds.values()}:
        raise Refusal(
            f"{path.name} has no column called {listed(sorted(lacking))}, which is the target. "
            f"It has {listed(table.names)}.",
            code="unknown_column",
        )
    used = {name for spec in (document.spec, *document.pinned) for name in named_columns(spec)}
    guided = options
    for name in (name for name, column in olds.items() if column.name in used):
        notes = [note for note in source.notes if note.column == name]
        # Text where there were numbers is news, and must not be read as missing.
        lost = table[name].is_category and not olds[name].is_category
        for choice in () if lost else guiding_choices(table[name], olds[name], notes, old.options):
            guided = guided.choose(choice)
    if guided != options:
        table, source = read_spreadsheet(path, guided, progress)
    columns = (
        _like(olds[c.name], c) if c.name in olds and olds[c.name].name in used else c for c in table.columns
    )
    return document.with_data(Table(tuple(columns), table.sheet_rows), source)


def _counterparts(old: Table, new: Table) -> dict[str, Column]:
    """The old column for each new name. Case and spaces count only if they must."""
    found = {name: old[name] for name in new.names if name in old}
    olds, news = _unmatched(old, new), _unmatched(new, old)
    pairs = ((names, olds.get(key, [])) for key, names in news.items())
    return found | {names[0]: old[alike[0]] for names, alike in pairs if len(names) == len(alike) == 1}


def _unmatched(table: Table, other: Table) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name in (name for name in table.names if name not in other):
        names.setdefault(folded(name), []).append(name)
    return names


def _like(old: Column, new: Column) -> Column:
    both = old.is_category and new.is_category and not new.doubt
    return respelt_like(new, old) if both else replace(new, name=old.name)
