"""Setting cells by hand, any number of them in one pass over the column."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.table import Column, Table
from linreg_gui.model.wording import places_of

from .values import relabelled


@dataclass(frozen=True)
class CellEdit:
    """A cell that no longer holds what the source gave. Its row and column are those before any recipe."""

    row: int
    column: str
    before: str
    after: str


def logged(
    edits: Sequence[CellEdit], old: Column, new: Column, rows: Collection[int]
) -> tuple[CellEdit, ...]:
    """With those rows' changes. A cell has one edit, from what the source gave, or none if it is back."""
    first = {edit.row: edit.before for edit in edits if edit.row in rows and edit.column == old.name}
    others = [e for e in edits if e.row not in first or e.column != old.name] if first else edits
    made = (CellEdit(row, old.name, first.get(row, old.text(row)), new.text(row)) for row in rows)
    return (*others, *(edit for edit in made if edit.before != edit.after))


def with_values(column: Column, cells: Mapping[int, float | str]) -> Column:
    """Text for a category, otherwise numbers. Empty text or NaN clears a cell."""
    if not column.is_category:
        values = column.values.copy()
        values[list(cells)] = list(map(float, cells.values()))
        unparsed = {row: word for row, word in column.unparsed.items() if row not in cells}
        return replace(column, values=values, unparsed=unparsed)
    levels, labels = column.levels, list(map(str, cells.values()))
    if new := set(labels).difference(levels, [""]):
        levels = (*levels, *sorted(new)) if column.ordered else tuple(sorted((*levels, *new)))
    codes = relabelled(column, column.levels, levels) if new else column.values.copy()
    codes[list(cells)] = places_of(labels, levels)
    return replace(column, values=codes, levels=levels)


def with_blank_rows(table: Table, count: int) -> Table:
    columns = tuple(replace(c, values=np.append(c.values, np.full(count, c.gap))) for c in table.columns)
    rows = table.sheet_rows
    return Table(
        columns, None if rows is None else np.append(rows, rows.max(initial=0) + 1 + np.arange(count))
    )
