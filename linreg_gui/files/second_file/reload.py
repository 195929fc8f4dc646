"""Reading the open file again, keeping the model and as much as possible of what was done to its rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from linreg_gui.document import Document
from linreg_gui.files.spreadsheet import read_source
from linreg_gui.files.spreadsheet.typed_cell import read_typed
from linreg_gui.model.fitting.carrying_over import carried_over, first_spec
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.formulas.spec import Exclusion, Spec
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.following import left_out_of, same_rolled_rows, with_rows_moved
from linreg_gui.model.table import Table
from linreg_gui.model.time.order import time_order
from linreg_gui.model.wording import counted, listed
from linreg_gui.source import FileSource

from .replace_data import in_old_spelling
from .row_matching import by_cells, by_sheet_row


def reread(old: Document, source: FileSource, progress: Progress = unwatched) -> tuple[Document, str]:
    """The document on `source` read afresh, and a sentence on what could not be kept, if anything."""
    table, source = read_source(source, source.options, progress)
    assert isinstance(old.source, FileSource)
    # A turned table is as good as another sheet: its row numbers mean other rows.
    same_sheet = (source.used.sheet, source.options.turn) == (old.source.used.sheet, old.source.options.turn)
    edited, places = Document(table, source, Spec(Formula.of(""))), np.full(old.unshaped.n_rows, -1)
    if same_sheet:
        table = in_old_spelling(table, old)
        places = _new_places(old, table, is_unchanged=source.stamp == old.source.stamp)
        edited = replace(edited, table=table)
        edited = edited.with_added_row(old.added_rows) if old.added_rows else edited
    cells = list(_carried_edits(old, table, places))
    edited, left_out = edited.with_cells(cells), left_out_of(old.recipes)
    n_exclusions_lost = _count_lost(left_out, places)

    new = old.with_data(edited.table, source, tuple(filter(None, (each.moved(places) for each in left_out))))
    new = replace(
        new, spec=_with_features(old, new.spec, new.table), edits=edited.edits, added_rows=edited.added_rows
    )
    if not same_sheet and source.options.turn == "periods":
        new = _over_time(new)
    places = same_rolled_rows(old.table, new.table) if old.is_rolled_up else places
    new = _with_exclusions(new, old, places).with_whole_periods()
    n_exclusions_lost += _count_lost((each for spec in old.specs for each in spec.exclusions), places)
    gone = sorted(old.used_columns - set(new.table.names)) if same_sheet else []
    return _still_guessed(old, new), _losses(gone, len(old.edits) - len(cells), n_exclusions_lost)


def _new_places(old: Document, table: Table, is_unchanged: bool) -> np.ndarray:
    """Each old row's position in the new table, or -1. Rows are matched only if something is tied to them."""
    was = old.unshaped
    if not (old.edits or old.added_rows or left_out_of(old.recipes) or any(s.exclusions for s in old.specs)):
        return np.full(was.n_rows, -1)
    read = was.take(np.arange(was.n_rows - old.added_rows))
    places = by_sheet_row(read, table) if is_unchanged else by_cells(read, old.edits, table)
    return np.append(places, table.n_rows + np.arange(old.added_rows))


def _carried_edits(old: Document, table: Table, places: np.ndarray) -> Iterator[tuple[int, str, float | str]]:
    for edit in old.edits:
        if places[edit.row] >= 0 and edit.column in table:
            with suppress(Refusal):
                yield int(places[edit.row]), edit.column, read_typed(edit.after, table[edit.column])


def _count_lost(exclusions: Iterable[Exclusion], places: np.ndarray) -> int:
    return len({row for each in exclusions for row in each.rows[places[each.rows] < 0].tolist()})


def _losses(columns: list[str], n_edits: int, n_exclusions: int) -> str:
    sentences = [f"The model has changed, as the data no longer has {listed(columns)}."] if columns else []
    if lost := [counted(n, what) for n, what in ((n_edits, "cell edit"), (n_exclusions, "exclusion")) if n]:
        sentences.append(f"{listed(lost)} did not carry over, as the cells are no longer the same.")
    return " ".join(sentences)


def with_table(old: Document, table: Table, source: FileSource) -> Document:
    """The document on another reading of the very same rows."""
    new = replace(old.with_unshaped(table), source=source)
    if old.is_rolled_up:
        # A column of another kind may group the rows differently, or be dropped.
        spec = carried_over(old.spec, new.table) or first_spec(new.table, source.name)
        new = _with_exclusions(replace(new, spec=spec), old, same_rolled_rows(old.table, new.table))
    return _still_guessed(old, replace(new, spec=_with_features(old, new.spec, new.table)))


def _still_guessed(old: Document, new: Document) -> Document:
    """To answer a question about the file is not to choose its model."""
    is_guess = old.spec is old.guess or new.guess not in (None, old.guess)
    return replace(new, guess=new.spec) if is_guess else new


def _with_features(old: Document, spec: Spec, table: Table) -> Spec:
    """A model left with no feature, by a doubt or by columns that are gone, starts again as on opening."""
    assert isinstance(old.source, FileSource)
    had_reason = old.spec.formula.terms or any(note.doubtful for note in old.source.notes)
    if spec.formula.terms or not had_reason:
        return spec
    return replace(spec, formula=first_spec(table, old.source.name).formula)


def _over_time(document: Document) -> Document:
    """Periods are made rows in order to model time. What stood under them is now the last column."""
    order, values = time_order(document.table), document.unshaped.columns[-1]
    if order is None or values is order.time or values.is_category or values.name not in document.table:
        return document
    return document.with_spec(formula=Formula.of(values.name)).with_feature(order.time.name)


def _with_exclusions(new: Document, old: Document, places: np.ndarray) -> Document:
    spec, *pins = with_rows_moved(old.specs, places)
    kept = ((carried_over(pin, new.table), pin.exclusions) for pin in pins)
    pinned = tuple(replace(pin, exclusions=exclusions) for pin, exclusions in kept if pin)
    return replace(new.with_spec(exclusions=spec.exclusions), pinned=pinned)
