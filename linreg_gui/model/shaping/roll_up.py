"""Many rows to one for each month, store or customer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.fitting.row_selection import settled
from linreg_gui.model.formulas.column_roles import is_identifier, is_surely_code
from linreg_gui.model.formulas.row_filter import passes
from linreg_gui.model.formulas.spec import WeightKind
from linreg_gui.model.numerics.weights import by_weight, weights_at
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.model.wording import counted, listed

from .part_periods import part_periods
from .recipes import RollUp, unused_name
from .values import joint_codes, picked


@dataclass(frozen=True, eq=False)
class Rolled:
    table: Table
    # For each row that went in, the row that it is now part of, or -1.
    groups: np.ndarray
    remarks: tuple[str, ...]
    # The rows whose totals fall short, as the data starts or stops part of the way through their period.
    cut_short: np.ndarray
    warnings: tuple[str, ...]


def rolled_up(table: Table, recipe: RollUp, excluded: np.ndarray) -> Rolled:
    keys = [settled(table[name]) for name in recipe.by]
    combinations = joint_codes(keys, table.n_rows)
    left_out = _left_out(table, recipe, combinations < 0, excluded)
    unused = np.logical_or.reduce(list(left_out.values()))
    if unused.all():
        raise Refusal(f"No rows are left to roll up by {listed(recipe.by)}.")
    rows = np.flatnonzero(~unused) if unused.any() else slice(None)
    codes = combinations[rows]
    codes = (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
    counts, groups = np.bincount(codes), np.full(table.n_rows, -1)
    groups[rows] = codes
    member = np.empty(len(counts), np.intp)
    member[codes] = np.arange(table.n_rows)[rows]

    weights = table[recipe.weights] if recipe.weights else None
    made = {
        c: _rolled_column(c, recipe, weights, rows, codes, counts) for c in table.columns if c not in keys
    }
    dropped = [column for column, rolled in made.items() if rolled is None]
    keys = [key.take(member) for key in keys]
    count = Column(unused_name(recipe.name, table.names), Kind.NUMBER, counts.astype(float))
    dates = [column.values[rows] for column in dropped if recipe.totals and column.is_date]
    cut_short = part_periods(keys, dates, codes)
    remarks = (
        f"{counted(table.n_rows, 'row')} became {len(counts):,}.",
        *_remarks(table, recipe, rows, left_out, dropped),
        *cut_short,
    )
    short_rows = np.concatenate([np.empty(0, int), *cut_short.values()])
    rolled = Table((*keys, *filter(None, made.values()), count))
    return Rolled(rolled, groups, remarks, short_rows, tuple(cut_short))


def _left_out(
    table: Table, recipe: RollUp, keyless: np.ndarray, excluded: np.ndarray
) -> dict[str, np.ndarray]:
    """A mask of rows for each reason, which is worded to follow "3 rows"."""
    left_out = {
        f"with no {listed(recipe.by).replace(' and ', ' or ')}": keyless,
        "that you excluded": excluded,
    }
    for rule in recipe.conditions:
        left_out[f"outside the filter {rule.label}"] = ~passes(settled(table[rule.column]), rule)
    if recipe.weights:
        weights = settled(table[recipe.weights])
        if weights.is_category:
            raise Refusal(f"The weights must be numbers, and {weights.name} is a category.")
        left_out[f"with no {weights.name} above 0"] = ~(weights.values > 0)
    return left_out


def _rolled_column(
    column: Column,
    recipe: RollUp,
    weights: Column | None,
    rows: np.ndarray | slice,
    codes: np.ndarray,
    counts: np.ndarray,
) -> Column | None:
    """Its total, its average or the value that each group shares. None if it has none of those."""
    is_total = column.name in recipe.totals or column is weights
    is_summed = is_amount(column) or (is_total and column.kind in (Kind.NUMBER, Kind.BOOLEAN))
    if not is_summed:
        shared = _shared(column, rows, codes, len(counts))
        # True and false that differ within a group become the share that is true.
        if shared or not column.is_boolean:
            return shared
    # A row that stands for several cases adds to a total that many times. A precise one does not.
    plain = column is weights or (is_total and recipe.weight_kind is WeightKind.PRECISION)
    by = None if plain or weights is None else weights.values[rows]
    return _summed(column, rows, codes, counts, is_total, by)


def _remarks(
    table: Table,
    recipe: RollUp,
    rows: np.ndarray | slice,
    left_out: dict[str, np.ndarray],
    dropped: list[Column],
) -> Iterator[str]:
    for why, mask in left_out.items():
        if mask.any():
            yield f"It leaves out {counted(int(mask.sum()), 'row')} {why}."
    if recipe.weights:
        totals = " and totals" if recipe.totals and recipe.weight_kind is not WeightKind.PRECISION else ""
        yield f"Averages{totals} are weighted by {recipe.weights}, which is summed."
    if gappy := [c.name for c in table.columns if c.name in recipe.totals and c.missing[rows].any()]:
        yield f"The totals of {listed(gappy)} pass over missing cells."
    if dropped:
        yield f"Dropped for differing within a group: {listed([column.name for column in dropped])}."


def is_amount(column: Column) -> bool:
    """Whether its average means something, as that of row numbers or postal codes does not."""
    return column.is_number and not (is_identifier(column) or is_surely_code(column))


def _summed(
    column: Column,
    rows: np.ndarray | slice,
    codes: np.ndarray,
    counts: np.ndarray,
    total: bool,
    weights: np.ndarray | None,
) -> Column:
    values = column.values[rows]
    if column.n_missing:
        known = ~column.missing[rows]
        values, codes = values[known], codes[known]
        weights = weights_at(weights, known)
    if column.n_missing or weights is not None:
        counts = np.bincount(codes, weights, len(counts))
    # Measured from one of its own values, a group of equal values averages to exactly that.
    start = np.zeros(len(counts))
    start[codes] = 0.0 if total else values
    values = values if total else values - start[codes]
    sums = np.bincount(codes, by_weight(values, weights), len(counts))
    found = np.where(counts > 0, sums if total else start + sums / np.where(counts > 0, counts, 1), np.nan)
    return replace(column, kind=Kind.NUMBER, values=found, unparsed={})


def _shared(column: Column, rows: np.ndarray | slice, codes: np.ndarray, n_groups: int) -> Column | None:
    """The one value that each group has, such as a store's region. None if some group has two."""
    known = ~column.missing[rows]
    at, codes = np.arange(len(column.values))[rows][known], codes[known]
    member = np.full(n_groups, -1)
    member[codes] = at
    found = picked(column, member)
    return found if (found.values[codes] == column.values[at]).all() else None
