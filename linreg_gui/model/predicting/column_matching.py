"""Another table's columns, lined up by name with those that a model was fitted on."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.fitting.row_selection import settled
from linreg_gui.model.numerics.medians import median
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.new_cases import CaseRecipes, under_new_names
from linreg_gui.model.shaping.values import relabelled
from linreg_gui.model.table import KIND_WORDS, Column, Kind, Table
from linreg_gui.model.wording import folded, listed, singular

# What a sign may be worth where the other file writes the same thing without it.
_OTHER_WORTH = {"%": 0.01, "m": 1e6}


def _name_key(name: str) -> str:
    return folded(name.replace("_", " "))


def has_case_twins(texts: Iterable[str]) -> bool:
    """Whether only the way of typing tells some of the texts apart."""
    distinct = set(texts)
    return len(set(map(folded, distinct))) < len(distinct)


def namesakes(old: Table, new: Table, names: Iterable[str]) -> dict[str, Column]:
    """Case and spacing count only if they must."""
    found = {}
    for name in names:
        if name in new:
            found[name] = new[name]
            continue
        alike = [other for other in new.names if _name_key(other) == _name_key(name)]
        if len(alike) == 1 and sum(_name_key(other) == _name_key(name) for other in old.names) == 1:
            found[name] = new[alike[0]]
    return found


def counterparts(
    result: Result, new: Table, recipes: CaseRecipes, needed: Sequence[str]
) -> list[tuple[Column, Column]]:
    """The model's column and the new one, for each that is needed, that lags can read, and the weights."""
    table, renamed = result.table, under_new_names(result.table, new)
    found = namesakes(table, renamed, (*needed, *recipes.optional, *filter(None, [result.spec.weights])))
    if lacking := [name for name in needed if name not in found]:
        raise Refusal(
            f"The model needs {listed(lacking)}, which the new cases lack. They have {listed(new.names)}."
        )
    olds, as_given = recipes.columns | recipes.optional, dict(zip(renamed.columns, new.columns, strict=True))
    return [(olds.get(name) or table[name], as_given[column]) for name, column in found.items()]


def matched(result: Result, new: Table, recipes: CaseRecipes, needed: Sequence[str]) -> Table:
    """The new cases under the model's own names, kinds and spellings."""
    columns = [_like(*pair) for pair in counterparts(result, new, recipes, needed)]
    for name, column in namesakes(
        result.table, new, {c.column for c in result.spec.side_conditions} - {c.name for c in columns}
    ).items():
        # A prediction does not need these, so one that cannot be matched is only passed over.
        with suppress(Refusal):
            columns.append(_like(result.table[name], column))
    # A model with no features still needs to know how many rows there are.
    return Table(tuple(columns) or new.columns[:1], new.sheet_rows)


def _like(old: Column, new: Column) -> Column:
    new = replace(settled(new), name=old.name)
    if old.is_category:
        return respelt_like(new.as_category, old)
    if new.is_empty:
        return Column(old.name, old.kind, np.full(len(new.values), np.nan), unparsed=new.unparsed)
    binary = {old.kind, new.kind} == {Kind.NUMBER, Kind.BOOLEAN}
    if new.kind is not old.kind and not (binary and np.isin(new.present, (0, 1)).all()):
        raise Refusal(
            f"{old.name} holds {KIND_WORDS[new.kind].many} in the new cases, "
            f"but {KIND_WORDS[old.kind].many} in the model."
        )
    if in_other_units(old, new):
        units = [f"in {column.unit}" if column.unit else "a plain number" for column in (new, old)]
        raise Refusal(
            f"{old.name} is {units[0]} in the new cases, but {units[1]} in the model. Write both alike."
        )
    return replace(new, kind=old.kind)


def in_other_units(old: Column, new: Column) -> bool:
    if old.unit and new.unit:
        return singular(old.unit.casefold()) != singular(new.unit.casefold())
    signed, bare = (old, new) if old.unit else (new, old)
    if signed.unit not in _OTHER_WORTH:
        return False
    # Beside 12%, a bare 0.15 may be 15% or 0.15%.
    if signed.percent_sign and 0 < np.abs(bare.present).max(initial=0) <= 1:
        return True
    gap = order_of_size(bare) - order_of_size(signed)
    return abs(gap - math.log10(_OTHER_WORTH[signed.unit])) < abs(gap)


def order_of_size(column: Column) -> float:
    """The power of ten of a middling value, zeros aside. NaN if there is none."""
    sizes = np.abs(column.values[~column.missing & (column.values != 0)])
    return math.log10(median(sizes)) if len(sizes) else math.nan


def respelt_like(new: Column, old: Column) -> Column:
    if has_case_twins(old.levels):
        return new
    spelling = {folded(level): level for level in old.levels}
    respelt = [spelling.get(folded(level), level) for level in new.levels]
    levels = tuple(dict.fromkeys(respelt) if new.ordered else sorted(set(respelt)))
    return Column(old.name, Kind.CATEGORY, relabelled(new, respelt, levels), levels, ordered=new.ordered)


def beside(table: Table, added: Iterable[Column]) -> Table:
    """The table with more columns, none of which takes the place of one of its own."""
    for column in added:
        while column.name in table:
            column = replace(column, name=f"{column.name} (new)")
        table = table.with_columns([column])
    return table
