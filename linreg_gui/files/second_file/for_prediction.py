"""Reading a second file so that its cells mean what they meant in the first."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from linreg_gui.files.spreadsheet import AUTOMATIC, read_spreadsheet
from linreg_gui.files.spreadsheet.typed_cell import read_typed
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.fitting.row_selection import level_position
from linreg_gui.model.predicting.column_matching import counterparts, has_case_twins, order_of_size
from linreg_gui.model.predicting.predictor import Predictor
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.model.wording import folded
from linreg_gui.source import Ambiguity, Choice, FileSource, ImportNote, ImportOptions


def read_new_cases(
    path: Path,
    result: Result,
    first: ImportOptions = AUTOMATIC,
    options: ImportOptions = AUTOMATIC,
    progress: Progress = unwatched,
    solve_for: str = "",
) -> tuple[Table, FileSource]:
    """A few rows say little about a column, so the model's data and `first`, its options, have a say too."""
    table, source = read_spreadsheet(path, options, progress)
    predictor = Predictor.for_file(result, table, solve_for)
    needed = predictor.columns_for_solving(solve_for) if solve_for else predictor.inputs
    olds = {new.name: old for old, new in counterparts(result, table, predictor.recipes, needed)}
    like = {name: olds.get(name) for name in table.names}
    table, source = read_like(path, table, source, like, first, progress)
    table, source = _with_likelier_marks(path, table, source, olds, progress)
    for note in source.notes:
        if note.doubtful and note.column in olds and table[note.column].doubt:
            raise Ambiguity(f"In {source.name}, {note.message}", code=note.code, choices=note.choices)
    return table, replace(source, options=options)


def planned_value(text: str, column: Column, decimal: str = ".") -> float | str:
    """A value typed for a coming period. A category must keep to the levels that it has."""
    value = read_typed(text, column, decimal)
    if isinstance(value, str):
        alike = [level for level in column.levels if folded(level) == folded(value)]
        value = alike[0] if len(alike) == 1 else value
        level_position(column, value)
    elif np.isnan(value):
        raise Refusal(f"Give {column.name} a value.")
    return value


def _with_likelier_marks(
    path: Path, table: Table, source: FileSource, olds: dict[str, Column], progress: Progress
) -> tuple[Table, FileSource]:
    """In a few rows, 2.500 can be two and a half or 2,500. Where no cell says, the model's data does."""
    options, other = source.options, {".": ",", ",": "."}.get(source.used.decimal or "")
    far = [n for n, old in olds.items() if _is_far(table[n], old) and not options.of_column(n, "decimal")]
    while other and far:
        marks = tuple((name, "decimal", other) for name in far)
        trial, read = read_spreadsheet(path, replace(options, columns=options.columns + marks), progress)
        nearer = [
            n for n in far if trial[n].n_missing == table[n].n_missing and not _is_far(trial[n], olds[n])
        ]
        if nearer == far:
            return trial, read
        far = nearer
    return table, source


def _is_far(new: Column, old: Column) -> bool:
    """Whether no new number is in the old range, and their size is nearer a thousandfold off than right."""
    if not (new.kind is old.kind is Kind.NUMBER) or new.doubt:
        return False
    within = (new.values >= np.fmin.reduce(old.values)) & (new.values <= np.fmax.reduce(old.values))
    return not within.any() and abs(order_of_size(new) - order_of_size(old)) > 1.5


def read_like(
    path: Path,
    table: Table,
    source: FileSource,
    olds: Mapping[str, Column | None],
    first: ImportOptions,
    progress: Progress,
) -> tuple[Table, FileSource]:
    """The file read again, if some columns were not read as their `olds` were, by the options `first`."""
    options = source.options
    for name, old in olds.items():
        notes = [note for note in source.notes if note.column == name]
        for choice in _guiding_choices(table[name], old, notes, first):
            options = options.choose(choice)
    return (table, source) if options == source.options else read_spreadsheet(path, options, progress)


def _guiding_choices(
    new: Column, old: Column | None, notes: list[ImportNote], first: ImportOptions
) -> list[Choice]:
    if old is None:
        # It is only copied to the output, where its text is safer than a guess.
        return [Choice("", "kind", Kind.CATEGORY, new.name)] if new.doubt else []
    choices = [Choice("", "kind", old.kind, new.name)] if _needs_old_kind(new, old) else []
    for setting in ("decimal", "date_order", "units") if new.doubt else ():
        if value := first.of_column(old.name, setting) or getattr(first, setting, None):
            choices.append(Choice("", setting, value, new.name))
    if any(note.code in ("credits", "negative_credits") for note in notes):
        # With no debit beside it, CR is the opposite of an unmarked amount, unless the first file had debits.
        choices.append(Choice("", "credits", first.of_column(old.name, "credits") or "negative", new.name))
    if old.is_category:
        from linreg_gui.files.spreadsheet.vocabulary import MISSING_LABELS, PLACEHOLDERS

        # NA can be a region, and AA another grade than Aa.
        wrong = {
            "missing_values": any(label in old.levels for label in (*MISSING_LABELS, *PLACEHOLDERS)),
            "merged_labels": has_case_twins(old.levels),
        }
        choices += [Choice("", "undone", f"{n.code}:{new.name}") for n in notes if wrong.get(n.code)]
    return choices


def _needs_old_kind(new: Column, old: Column) -> bool:
    if new.kind is old.kind or old.is_category or new.is_category:
        return new.kind is not old.kind
    # A year is not a day number, so that is left for the matching to refuse.
    if old.is_date or new.is_date:
        return False
    # TRUE is 1 as it stands, and read as a number it would be a stray word.
    return not (new.is_boolean and old.is_yes_no)
