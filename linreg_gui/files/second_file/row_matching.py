"""Where the rows of a table went, in a file that has been sorted or has gained or lost rows."""

from collections.abc import Sequence

import numpy as np

from linreg_gui.files.spreadsheet.typed_cell import read_typed
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.cells import CellEdit
from linreg_gui.model.table import Column, Table


def by_sheet_row(old: Table, new: Table) -> np.ndarray:
    """Each old row's position in the new table, or -1, where both were read from the same file."""
    return _paired(old.row_numbers(), new.row_numbers())


def by_cells(old: Table, edits: Sequence[CellEdit], new: Table) -> np.ndarray:
    """The same for a changed file. A row must hold what it held, or have been corrected as it was here."""
    shared = [column for column in old.columns if column.name in new and new[column.name].kind is column.kind]
    if not shared:
        return np.full(old.n_rows, -1)
    keys = _row_keys([_cell_keys(new[column.name]) for column in shared])
    edited = [_cell_keys(column) for column in shared]
    as_read = {column.name: cells.copy() for column, cells in zip(shared, edited, strict=True)}
    for edit in edits:
        if edit.column in as_read and edit.row < old.n_rows:
            as_read[edit.column][edit.row] = _text_key(edit.before, old[edit.column])
    places = _paired(_row_keys(list(as_read.values())), keys)
    lost, free = np.flatnonzero(places < 0), np.setdiff1d(np.arange(new.n_rows), places)
    places[lost] = np.append(free, -1)[_paired(_row_keys(edited)[lost], keys[free])]
    return places


def _paired(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Equal keys pair off in order. If some of them have gone, none can be said to be the one that stayed."""
    old_order, new_order = np.argsort(old, kind="stable"), np.argsort(new, kind="stable")
    keys, places = old[old_order], np.full(len(old), -1)
    (old_first, old_end), (new_first, new_end) = (
        [np.searchsorted(ordered, keys, side) for side in ("left", "right")]
        for ordered in (keys, new[new_order])
    )
    found = new_end - new_first >= old_end - old_first
    places[old_order[found]] = new_order[(new_first + np.arange(len(old)) - old_first)[found]]
    return places


def _row_keys(columns: list[np.ndarray]) -> np.ndarray:
    keys = np.zeros(len(columns[0]), np.int64)
    for cells in columns:
        # Round numbers differ only in their highest bits, which the product alone would lose.
        keys = (keys ^ cells ^ (cells >> 32)) * 1_099_511_628_211
    return keys


def _cell_keys(column: Column) -> np.ndarray:
    if column.is_category:
        return np.array([*map(hash, column.levels), hash("")], np.int64)[column.values]
    return _number_keys(column.values)


def _number_keys(values: np.ndarray) -> np.ndarray:
    return np.where(np.isfinite(values), values + 0.0, np.inf).view(np.int64)


def _text_key(text: str, column: Column) -> int:
    if column.is_category:
        return hash(text)
    try:
        value = read_typed(text, column)
    except Refusal:
        value = np.nan
    return int(_number_keys(np.array([value]))[0])
