"""Adding, moving and deleting points, as edits of the Document."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from linreg_gui.document import Document
from linreg_gui.model.fitting.row_selection import meets
from linreg_gui.model.formulas.spec import Exclusion, Spec
from linreg_gui.model.refusal import Refusal


def with_point(document: Document, row: int, values: Mapping[str, float]) -> Document:
    return document.with_cells((row, name, value) for name, value in values.items())


def with_new_point(document: Document, values: Mapping[str, float]) -> Document:
    spec, row = document.spec, document.table.n_rows
    if lacking := [name for name in spec.columns if name not in values]:
        raise Refusal(f"A new point would have no value for {lacking[0]}, which the model needs.")
    added = with_point(document.with_added_row(), row, values)
    for condition in spec.conditions:
        if not meets(added.table[condition.column], condition)[row]:
            raise Refusal(f"A new point there would not pass the filter: {condition.label}.")
    return added


def without_points(document: Document, mask: np.ndarray) -> Document:
    """Rows that were added by hand go. The rest are data, so they are only excluded."""
    gone = mask & (np.arange(len(mask)) >= len(mask) - (0 if document.is_rolled_up else document.added_rows))
    document = document.excluding(mask & ~gone, "Deleted from the plot")
    if not gone.any():
        return document
    position, table = np.cumsum(~gone) - 1, document.unshaped.take(np.flatnonzero(~gone))

    def moved(spec: Spec) -> Spec:
        left = (Exclusion(position[old.rows[~gone[old.rows]]], old.reason) for old in spec.exclusions)
        return replace(spec, exclusions=tuple(exclusion for exclusion in left if len(exclusion.rows)))

    return replace(
        document.with_unshaped(table.numbered_from_one() if document.added_rows == len(mask) else table),
        spec=moved(document.spec),
        pinned=tuple(map(moved, document.pinned)),
        edits=tuple(replace(e, row=int(position[e.row])) for e in document.edits if not gone[e.row]),
        added_rows=document.added_rows - int(gone.sum()),
    )
