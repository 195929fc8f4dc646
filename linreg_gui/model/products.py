"""Passes over a design in which a category of many levels costs a look-up, not hundreds of zeros a row."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from .design import Design
from .layout import TermLayout
from .progress import Progress, unwatched

# Up to this many columns, a term is quicker written out in full.
_NARROW = 12


def _divided(design: Design) -> tuple[Design, np.ndarray, list[TermLayout]]:
    """The design without its wide terms, where its columns belong in the whole, and the wide terms."""
    layout = design.layout
    wide = [entry for entry in layout.terms if entry.positions.stop - entry.positions.start > _NARROW]
    if not wide:
        return design, np.arange(layout.width), []
    narrow, places = layout.only([entry for entry in layout.terms if entry not in wide])
    return design.under(narrow), places, wide


def mapped_blocks(
    design: Design, shift: np.ndarray, matrix: np.ndarray
) -> Iterator[tuple[slice, np.ndarray]]:
    """matrix.T @ (x - shift), a block of rows at a time. `matrix` has a row for each coefficient."""
    narrow, places, wide = _divided(design)
    near = matrix[places]
    for part, block in narrow.blocks(shift[places], most=design.block_rows(matrix.shape[1])):
        if not wide:
            yield part, near.T @ block
            continue
        mapped = block.T @ near
        for entry in wide:
            cell, value = design.cells(entry, part)
            rows = matrix.take(cell, axis=0)
            rows *= value[:, None]
            mapped += rows
        yield part, mapped.T


def combined(design: Design, shift: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """coefficients @ (x - shift) for every row."""
    values = np.empty(design.n)
    for part, block in mapped_blocks(design, shift, coefficients[:, None]):
        values[part] = block[0]
    return values


def moments(design: Design, shift: np.ndarray, columns: Callable[[slice], np.ndarray]) -> np.ndarray:
    """(x - shift) @ columns.T, where `columns` gives a block with one row for each further column."""
    narrow, places, wide = _divided(design)
    found = np.zeros((design.layout.width, len(columns(slice(0, 1)))))
    for part, block in narrow.blocks(shift[places]):
        further = columns(part)
        found[places] += block @ further.T
        for entry in wide:
            cell, value = design.cells(entry, part)
            found += np.transpose([np.bincount(cell, value * line, len(found)) for line in further])
    return found


def cross_products(
    design: Design,
    shift: np.ndarray,
    last: np.ndarray,
    last_shift: float = 0.0,
    weights: np.ndarray | None = None,
    progress: Progress = unwatched,
) -> np.ndarray:
    """The weighted cross-products of the shifted columns and one more, `last`."""
    narrow, places, wide = _divided(design)
    size = design.layout.width + 1
    dense = np.zeros((len(places) + 1, len(places) + 1))
    mixed, sparse = np.zeros((len(dense), size)), np.zeros((size, size) if wide else 0)
    for part, block in narrow.blocks(shift[places], spare=1):
        progress(part.start / design.n)
        np.subtract(last[part], last_shift, out=block[-1])
        root = 1.0 if weights is None else np.sqrt(weights[part])
        if weights is not None:
            block *= root
        dense += block @ block.T
        entries = [(cell, value * root) for cell, value in (design.cells(entry, part) for entry in wide)]
        for cell, value in entries:
            mixed += [np.bincount(cell, line * value, size) for line in block]
            for other_cell, other_value in entries:
                np.add.at(sparse.reshape(-1), cell * size + other_cell, value * other_value)
    if not wide:
        return dense
    places = np.append(places, size - 1)
    sparse[places] += mixed
    sparse[:, places] += mixed.T
    sparse[np.ix_(places, places)] = dense
    return sparse
