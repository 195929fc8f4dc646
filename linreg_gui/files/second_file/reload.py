"""Reading the open file again, keeping the model and as much as possible of what was done to its rows."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import numpy as np

from linreg_gui.document import Document, carried_over
from linreg_gui.files.spreadsheet import read_source
from linreg_gui.files.spreadsheet.typed_cell import read_typed
from linreg_gui.model.formulas.column_roles import first_formula
from linreg_gui.model.formulas.spec import Exclusion, Spec
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Table
from linreg_gui.model.wording import counted, listed
from linreg_gui.source import FileSource

from .replace_data import in_old_spelling


def reread(old: Document, source: FileSource, progress: Progress = unwatched) -> tuple[Document, str]:
    """The document on `source` read afresh, and a sentence on what could not be kept, if anything."""
    table, source = read_source(source, source.options, progress)
    assert isinstance(old.source, FileSource)
    same_sheet = source.used.sheet == old.source.used.sheet
    table = in_old_spelling(table, old) if same_sheet else table
    new = old.with_data(table, source)
    # A model left with no feature, by a doubt or by columns that are gone, starts again as on opening.
    had_reason = old.spec.formula.terms or any(note.doubtful for note in old.source.notes)
    if had_reason and not new.spec.formula.terms:
        new = new.with_spec(formula=first_formula(table))
    places = np.full(old.table.n_rows, -1)
    exclusions = {exclusion for spec in (old.spec, *old.pinned) for exclusion in spec.exclusions}
    if same_sheet:
        touched = [np.array([edit.row for edit in old.edits], int), *(each.rows for each in exclusions)]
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
    new = _with_exclusions(new, old, {each: places[each.rows] for each in exclusions})
    n_exclusions_lost = len({row for each in exclusions for row in each.rows[places[each.rows] < 0].tolist()})
    lost = [
        counted(n, what) for n, what in ((n_edits_lost, "cell edit"), (n_exclusions_lost, "exclusion")) if n
    ]
    gone = sorted(old.used_columns - set(table.names)) if same_sheet else []
    sentences = [
        gone and f"The model has changed, as the data no longer has {listed(gone)}.",
        lost and f"{listed(lost)} did not carry over, as the cells are no longer the same.",
    ]
    return new, " ".join(sentence for sentence in sentences if isinstance(sentence, str))


def _with_exclusions(new: Document, old: Document, places: dict[Exclusion, np.ndarray]) -> Document:
    """Models that shared an exclusion share it still, so a pinned one can stay equal to the current one."""
    moved = {
        was: Exclusion(np.sort(to[to >= 0]), was.reason) for was, to in places.items() if (to >= 0).any()
    }

    def kept(spec: Spec) -> tuple[Exclusion, ...]:
        return tuple(moved[was] for was in spec.exclusions if was in moved)

    pins = ((carried_over(pin, new.table), kept(pin)) for pin in old.pinned)
    pinned = tuple(replace(pin, exclusions=exclusions) for pin, exclusions in pins if pin)
    return replace(new.with_spec(exclusions=kept(old.spec)), pinned=pinned)


def _places(old: Document, table: Table, rows: np.ndarray, is_unchanged: bool) -> np.ndarray:
    """Where the rows are in the new table, or -1. In a changed file, a row must still hold the same cells."""
    wanted = rows + 2 if old.table.sheet_rows is None else old.table.sheet_rows[rows]
    numbers = np.arange(2, table.n_rows + 2) if table.sheet_rows is None else table.sheet_rows
    places = _positions(numbers, wanted)
    if is_unchanged or not len(rows):
        return places
    moved = _if_alike(old, rows, table, _twins(old, rows, table))
    return np.where(moved >= 0, moved, _if_alike(old, rows, table, places))


def _positions(values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each wanted value is, or -1 unless it is there exactly once."""
    order = np.argsort(values, kind="stable")
    first, last = (np.searchsorted(values[order], wanted, side) for side in ("left", "right"))
    return np.where(last - first == 1, order[last - 1], -1)


def _twins(old: Document, rows: np.ndarray, table: Table) -> np.ndarray:
    """Where the rows went if the sheet was sorted or gained or lost rows. Doubles are not followed."""
    n_read = old.table.n_rows - old.added_rows
    edited = {edit.column for edit in old.edits if edit.row < n_read}
    names = [name for name in old.table.names if name not in edited]
    if not all(name in table for name in old.table.names):
        return np.full(len(rows), -1)
    keys = _row_keys(old.table, names)[:n_read]
    return np.where(_positions(keys, keys[rows]) >= 0, _positions(_row_keys(table, names), keys[rows]), -1)


def _row_keys(table: Table, names: list[str]) -> np.ndarray:
    keys = np.zeros(table.n_rows, np.int64)
    for column in (table[name] for name in names):
        if column.is_category:
            cells = np.array([*map(hash, column.levels), 0], np.int64)[column.values]
        else:
            cells = np.where(column.missing, np.inf, column.values + 0.0).view(np.int64)
        # Round numbers differ only in their highest bits, which the product alone would lose.
        keys = (keys ^ cells ^ (cells >> 32)) * 1_099_511_628_211
    return keys


def _if_alike(old: Document, rows: np.ndarray, table: Table, places: np.ndarray) -> np.ndarray:
    shared = [column for column in old.table.columns if column.name in table]
    same = (places >= 0) & bool(shared)
    for column in shared:
        agree = _agree(column, rows, table[column.name], places)
        for edit in (edit for edit in old.edits if edit.column == column.name):
            at = rows == edit.row
            agree[at] = [table[column.name].text(place) in (edit.before, edit.after) for place in places[at]]
        same &= agree
    return np.where(same, places, -1)


def _agree(old: Column, rows: np.ndarray, new: Column, places: np.ndarray) -> np.ndarray:
    if old.is_category or new.is_category:
        return np.array([old.text(a) == new.text(b) for a, b in zip(rows, places, strict=True)], dtype=bool)
    return (old.values[rows] == new.values[places]) | (old.missing[rows] & new.missing[places])
