"""Reading a second file so that its cells mean what they meant in the first."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..model.matching import counterparts, has_case_twins
from ..model.progress import Progress, unwatched
from ..model.result import Result
from ..model.table import Column, Kind, Table
from ..source import Ambiguity, Choice, FileSource, ImportNote, ImportOptions
from .spreadsheet import AUTOMATIC, read_spreadsheet


def read_new_cases(
    path: Path,
    result: Result,
    first: ImportOptions = AUTOMATIC,
    options: ImportOptions = AUTOMATIC,
    progress: Progress = unwatched,
) -> tuple[Table, FileSource]:
    """A few rows say little about a column, so the model's data and `first`, its options, have a say too."""
    table, source = read_spreadsheet(path, options, progress)
    olds = {new.name: result.table[name] for name, new in counterparts(result, table).items()}
    guided = options
    for column in table.columns:
        notes = [note for note in source.notes if note.column == column.name]
        for choice in guiding_choices(column, olds.get(column.name), notes, first):
            guided = guided.choose(choice)
    if guided != options:
        table, source = read_spreadsheet(path, guided, progress)
    for note in source.notes:
        if note.doubtful and note.column in olds and table[note.column].doubt:
            raise Ambiguity(f"In {source.name}, {note.message}", code=note.code, choices=note.choices)
    return table, replace(source, options=options)


def guiding_choices(
    new: Column, old: Column | None, notes: list[ImportNote], first: ImportOptions
) -> list[Choice]:
    if old is None:
        # It is only copied to the output, where its text is safer than a guess.
        return [Choice("", "kind", Kind.CATEGORY, new.name)] if new.doubt else []
    choices = [Choice("", "kind", old.kind, new.name)] if new.kind is not old.kind else []
    if Kind.DATE in (old.kind, new.kind) and not (old.is_category or new.is_category):
        # A year is not a day number, so this is left for the matching to refuse.
        choices = []
    for setting in ("decimal", "date_order", "units") if new.doubt else ():
        if value := first.of_column(old.name, setting) or getattr(first, setting, None):
            choices.append(Choice("", setting, value, new.name))
    if old.is_category:
        from .spreadsheet.spelling import MISSING_LABELS, PLACEHOLDERS

        # NA can be a region, and AA another grade than Aa.
        wrong = {
            "missing_values": any(label in old.levels for label in (*MISSING_LABELS, *PLACEHOLDERS)),
            "merged_labels": has_case_twins(old.levels),
        }
        choices += [Choice("", "undone", f"{n.code}:{new.name}") for n in notes if wrong.get(n.code)]
    return choices
