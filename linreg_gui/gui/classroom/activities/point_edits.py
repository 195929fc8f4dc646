"""Adding, moving and deleting points, as edits of the Document."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from linreg_gui.document import Document
from linreg_gui.model.fitting.row_selection import meets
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
    return document.excluding(mask & ~document.among_added(mask), "Deleted from the plot").without_added(mask)
