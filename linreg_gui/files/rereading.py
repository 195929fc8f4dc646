"""Reading the open file again, keeping the model and as much as possible of what was done to its rows."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from ..document import Document
from ..model.notices import counted, listed
from ..model.progress import Progress, unwatched
from ..model.refusal import Refusal
from ..model.roles import first_formula
from ..model.spec import Exclusion
from ..model.table import Column, Table
from ..source import FileSource
from .spreadsheet import read_source
from .spreadsheet.typed import read_typed


def reread(old: Document, source: FileSource, progress: Progress = unwatched) -> tuple[Document, str]:
    """The document on `source` read afresh, and a sentence on what could not be kept, if anything."""
    table, source = read_source(source, source.options, progress)
    new = old.with_data(table, source)
    assert isinstance(old.source, FileSource)
    # A model left with no feature, by a doubt or by columns that are gone, starts again as on opening.
    had_reason = old.spec.formula.terms or any(note.doubtful for note in old.source.notes)
    if had_reason and not new.spec.formula.terms:
        new = new.with_spec(formula=first_formula(table))
    same_sheet = source.used.sheet == old.source.used.sheet
    places = np.full(old.table.n_rows, -1)
    if same_sheet:
        touched = [
            np.array([edit.row for edit in old.edits], int),
            *(exclusion.rows for exclusion in old.spec.exclusions),
        ]
        rows = np.unique(np.concatenate(touched))
        rows = rows[rows < old.table.n_rows - old.added_rows]
        places[rows] = _places(old, table, rows, is_unchanged=source.stamp == old.source.stamp)
        for row in range(old.table.n_rows - old.added_rows, old.table.n_rows):
            places[row], new = new.table.n_rows, new.with_added_row()
    n_edits_lost = len(old.edits)
    for edit in old.edits:
        with suppress(Refusal):
            if places[edit.row] >= 0:
                new = new.with_cell(
                    int(places[edit.row]), edit.column, read_typed(edit.after, new.table[edit.column])
                )
                n_edits_lost -= 1
    moved = [(places[exclusion.rows], exclusion.reason) for exclusion in old.spec.exclusions]
    new = new.with_spec(exclusions=tuple(Exclusion(to[to >= 0], why) for to, why in moved if (to >= 0).any()))
    n_exclusions_lost = sum(int(np.count_nonzero(to < 0)) for to, _ in moved)
    lost = [
        counted(n, what) for n, what in ((n_edits_lost, "cell edit"), (n_exclusions_lost, "exclusion")) if n
    ]
    gone = [name for name in old.spec.columns if name not in table] if same_sheet else []
    sentences = [
        gone and f"The model has changed, as the data no longer has {listed(gone)}.",
        lost and f"{listed(lost)} did not carry over, as the cells are no longer the same.",
    ]
    return new, " ".join(sentence for sentence in sentences if isinstance(sentence, str))


def _places(old: Document, table: Table, rows: np.ndarray, is_unchanged: bool) -> np.ndarray:
    """Where the rows are in the new table, or -1. In a changed file, a row must still hold the same cells."""
    wanted = rows + 2 if old.table.sheet_rows is None else old.table.sheet_rows[rows]
    numbers = np.arange(2, table.n_rows + 2) if table.sheet_rows is None else table.sheet_rows
    places = np.searchsorted(numbers, wanted).clip(max=table.n_rows - 1)
    same = numbers[places] == wanted
    if not is_unchanged:
        shared = [column for column in old.table.columns if column.name in table]
        same &= bool(shared)
        for column in shared:
            agree = _agree(column, rows, table[column.name], places)
            for edit in (edit for edit in old.edits if edit.column == column.name):
                at = rows == edit.row
                agree[at] = [
                    table[column.name].text(place) in (edit.before, edit.after) for place in places[at]
                ]
            same &= agree
    return np.where(same, places, -1)


def _agree(old: Column, rows: np.ndarray, new: Column, places: np.ndarray) -> np.ndarray:
    if old.is_category or new.is_category:
        return np.array([old.text(a) == new.text(b) for a, b in zip(rows, places, strict=True)], dtype=bool)
    return (old.values[rows] == new.values[places]) | (old.missing[rows] & new.missing[places])
