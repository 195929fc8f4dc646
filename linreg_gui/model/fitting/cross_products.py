"""Passes over a design in which a category of many levels costs a look-up, not hundreds of zeros a row."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from linreg_gui.model.progress import Progress, unwatched

from .coding import CodedTerm
from .design import Design

# A group that touches more than this share of the columns is quicker written out in full.
_CROWDED = 1 / 24


def has_wide_term(design: Design) -> bool:
    return bool(_divided(design)[2])


def _divided(design: Design) -> tuple[Design, np.ndarray, list[CodedTerm]]:
    """The design without its wide terms, where its columns belong in the whole, and the wide terms."""
    narrow, places, wide = design.coding.divided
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
    found = np.zeros((design.coding.width, len(columns(slice(0, 1)))))
    for part, block in narrow.blocks(shift[places]):
        further = columns(part)
        found[places] += block @ further.T
        for entry in wide:
            cell, value = design.cells(entry, part)
            for sums, line in zip(found.T, further, strict=True):
                np.add.at(sums, cell, value * line)
    return found


def group_sums(
    design: Design,
    shift: np.ndarray,
    groups: np.ndarray,
    count: int,
    factors: np.ndarray | None,
    last: np.ndarray | None = None,
) -> np.ndarray:
    """Each column of factors * (x - shift), and of factors * `last`, summed in each of `count` groups."""
    narrow, places, wide = _divided(design)
    sums = np.zeros((design.coding.width + (last is not None), count))
    lines = [sums[j] for j in (*places, *range(design.coding.width, len(sums)))]
    for part, block in narrow.blocks(shift[places], spare=last is not None):
        if last is not None:
            block[-1] = last[part]
        if factors is not None:
            block *= factors[part]
        for total, line in zip(lines, block, strict=True):
            np.add.at(total, groups[part], line)
        for cell, value in (design.cells(entry, part) for entry in wide):
            value = value.astype(float, copy=False) if factors is None else value * factors[part]
            np.add.at(sums.reshape(-1), cell * count + groups[part], value)
    return sums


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
    size = design.coding.width + 1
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


def add_group_products(
    products: np.ndarray, design: Design, shift: np.ndarray, factors: np.ndarray, groups: np.ndarray
) -> None:
    """Add s @ s.T for each group, where s is the sum of factors * (x - shift) over its rows.

    `groups` count up from 0. The design has a wide term, of whose columns most groups touch only a few.
    """
    narrow, places, wide = _divided(design)
    width, count = len(products), int(groups[-1]) + 1
    dense = np.zeros((len(places), count))
    for part, block in narrow.blocks(shift[places]):
        for sums, line in zip(dense, block, strict=True):
            sums += np.bincount(groups[part], line * factors[part], count)
    cells, values = zip(*(design.cells(entry, slice(None)) for entry in wide), strict=True)
    keys, which = np.unique(np.ravel(groups * width + np.array(cells)), return_inverse=True)
    (group, cell), value = np.divmod(keys, width), np.bincount(which, np.ravel(np.array(values) * factors))

    products[np.ix_(places, places)] += dense @ dense.T
    for place, sums in zip(places, dense, strict=True):
        mixed = np.bincount(cell, sums[group] * value, width)
        products[place] += mixed
        products[:, place] += mixed

    crowded = np.bincount(group)[group] > _CROWDED * width
    if crowded.any():
        line = np.unique(group[crowded], return_inverse=True)[1]
        full = np.zeros((line[-1] + 1, width))
        full[line, cell[crowded]] = value[crowded]
        products += full.T @ full
    # The rest go pair by pair: each entry with itself, then with the next of its group, and so on.
    first = second = np.flatnonzero(~crowded)
    group = np.append(group, -1)
    while len(first):
        for a, b in ((first, second),) if first is second else ((first, second), (second, first)):
            np.add.at(products.reshape(-1), cell[a] * width + cell[b], value[a] * value[b])
        goes_on = group[second + 1] == group[first]
        first, second = first[goes_on], second[goes_on] + 1
