"""Passes over a design in which a category of many levels costs a look-up, not hundreds of zeros a row."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from linreg_gui.model.numerics.weights import by_weight, joint_weights, weights_at
from linreg_gui.model.progress import Progress, unwatched

from .coding import CodedTerm, Coding
from .matrix import Design

# A group that touches more than this share of the columns is quicker written out in full.
_CROWDED = 1 / 24
_PANEL = 64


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
    panels = _panels(near)
    for part, block in narrow.blocks(shift[places], most=design.block_rows(matrix.shape[1])):
        if not wide:
            mapped = np.empty((near.shape[1], block.shape[1]))
            for columns, reach in panels:
                np.matmul(near[:reach, columns].T, block[:reach], out=mapped[columns])
            yield part, mapped
            continue
        mapped = block.T @ near
        for entry in wide:
            slot, value = design.slots(entry, part)
            rows = matrix.take(slot + (entry.positions.start - entry.spare), axis=0, mode="clip")
            if value is not None:
                rows *= value[:, None]
            rows[np.flatnonzero(slot < entry.spare)] = 0.0
            mapped += rows
        yield part, mapped.T


def _panels(matrix: np.ndarray) -> list[tuple[slice, int]]:
    """Runs of columns, each with the row from which it is all zeros. A basis is triangular, so half is."""
    runs = (slice(start, start + _PANEL) for start in range(0, matrix.shape[1], _PANEL))
    return [(run, int(np.flatnonzero(matrix[:, run].any(axis=1)).max(initial=-1)) + 1) for run in runs]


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
    last_shift: float = 0.0,
) -> np.ndarray:
    """Each column of factors * (x - shift), and likewise of `last`, summed in each of `count` groups."""
    narrow, places, wide = _divided(design)
    sums = np.zeros((design.coding.width + (last is not None), count))
    lines = [sums[j] for j in (*places, *range(design.coding.width, len(sums)))]
    tables = [np.zeros((entry.spare + entry.width, count)) for entry in wide]
    for part, block in narrow.blocks(shift[places], spare=last is not None):
        if last is not None:
            np.subtract(last[part], last_shift, out=block[-1])
        factor = weights_at(factors, part)
        for total, line in zip(lines, by_weight(block, factor), strict=True):
            np.add.at(total, groups[part], line)
        for entry, table in zip(wide, tables, strict=True):
            slot, value = design.slots(entry, part)
            value = joint_weights(value, factor)
            np.add.at(table.reshape(-1), slot * count + groups[part], 1.0 if value is None else value)
    for entry, table in zip(wide, tables, strict=True):
        sums[entry.positions] = table[entry.spare :]
    return sums


def cross_products(
    design: Design,
    shift: np.ndarray,
    last: np.ndarray,
    last_shift: float,
    weights: np.ndarray | None,
    progress: Progress = unwatched,
) -> np.ndarray:
    """The weighted cross-products of the shifted columns and one more, `last`."""
    narrow, places, wide = _divided(design)
    dense = np.zeros((len(places) + 1, len(places) + 1))
    # These go by slot: each wide term with the other columns, with itself, and with each earlier wide term.
    sizes = [entry.spare + entry.width for entry in wide]
    mixed, own = [np.zeros((len(dense), size)) for size in sizes], [np.zeros(size) for size in sizes]
    pairs = {(i, j): np.zeros((sizes[i], sizes[j])) for i in range(len(wide)) for j in range(i)}
    for part, block in narrow.blocks(shift[places], spare=1):
        progress(part.start / design.n)
        np.subtract(last[part], last_shift, out=block[-1])
        weight = weights_at(weights, part)
        if weight is not None and not wide:
            # A block times itself is half the work of a product of two.
            block *= np.sqrt(weight)
            weight = None
        weighted = by_weight(block, weight)
        dense += weighted @ block.T
        slots = [design.slots(entry, part) for entry in wide]
        for i, (slot, value) in enumerate(slots):
            mixed[i] += [np.bincount(slot, line, sizes[i]) for line in by_weight(weighted, value)]
            factor = joint_weights(value, weight)
            own[i] += np.bincount(slot, joint_weights(factor, value), sizes[i])
            for j, (other_slot, other_value) in enumerate(slots[:i]):
                both = joint_weights(factor, other_value)
                np.add.at(
                    pairs[i, j].reshape(-1), slot * sizes[j] + other_slot, 1.0 if both is None else both
                )
    return _assembled(design.coding, dense, mixed, own, pairs) if wide else dense


def _assembled(
    coding: Coding,
    dense: np.ndarray,
    mixed: list[np.ndarray],
    own: list[np.ndarray],
    pairs: dict[tuple[int, int], np.ndarray],
) -> np.ndarray:
    """The sums that `cross_products` keeps apart, as one symmetric matrix."""
    _, places, wide = coding.divided
    places = np.append(places, coding.width)
    products = np.zeros((coding.width + 1,) * 2)
    for i, entry in enumerate(wide):
        products[places, entry.positions] = mixed[i][:, entry.spare :]
        for j, other in enumerate(wide[:i]):
            products[entry.positions, other.positions] = pairs[i, j][entry.spare :, other.spare :]
    products = products + products.T
    for entry, squares in zip(wide, own, strict=True):
        np.fill_diagonal(products[entry.positions, entry.positions], squares[entry.spare :])
    products[np.ix_(places, places)] = dense
    return products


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
