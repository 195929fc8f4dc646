"""Colouring points by any column of the table, in the model or not."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.level_order import shown_order
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Column, count_distinct
from linreg_gui.present.formatting.quantities import quantity

from .cloud import EXCLUDED, FIRST_SHADE, HELD_OUT, MOST_GROUPS, N_SHADES, OTHER, Cloud

# The last of the groups' colours is a grey, too like that of the rest.
_MOST_NAMED = MOST_GROUPS - 1


@dataclass(frozen=True, eq=False)
class Colouring:
    name: str
    # For each row of the table.
    colours: np.ndarray
    # What each colour stands for.
    meanings: dict[int, str]

    def styles(self, rows: np.ndarray, before: np.ndarray | None) -> np.ndarray:
        """The rows' styles, which still tell test and excluded rows apart."""
        colours = self.colours.take(rows, mode="clip")
        if before is None:
            return colours
        return np.where(before >= EXCLUDED, before, colours + (before >= HELD_OUT) * np.uint8(HELD_OUT))

    def applied(self, cloud: Cloud) -> Cloud:
        return cloud if cloud.rows is None else replace(cloud, style=self.styles(cloud.rows, cloud.style))


_LATEST: WeakKeyDictionary[Result, Colouring] = WeakKeyDictionary()


def colouring(result: Result | None, name: str | None) -> Colouring | None:
    """None if there is no such column. Every plot of one fit shares the answer."""
    if result is None or name is None or name not in result.table:
        return None
    found = _LATEST.get(result)
    if found is None or found.name != name:
        column = result.table[name]
        some = column.values[result.rows[subsample(result.n_used)]]
        some = some[np.isfinite(some)]
        few = column.is_category or count_distinct(some) <= MOST_GROUPS
        found = _LATEST[result] = (
            _by_level(column.as_category, result.rows) if few else _by_size(column, some)
        )
    return found


def _by_level(column: Column, fitted: np.ndarray) -> Colouring:
    """The fitted levels in their own order, as their lines are coloured. Of many, only the commonest."""
    counts = np.bincount(column.values[fitted] + 1, minlength=len(column.levels) + 1)
    present = np.flatnonzero(counts[1:])
    named = present
    if len(present) > MOST_GROUPS:
        named = np.sort(np.argsort(-counts[1:], kind="stable")[:_MOST_NAMED])
    named = np.array(shown_order(column, named.tolist()), int)
    # The last place is for the code -1.
    colour_of = np.full(len(column.levels) + 1, OTHER, np.uint8)
    colour_of[named] = np.arange(len(named))
    meanings = {i: column.levels[level] for i, level in enumerate(named.tolist())}
    rest = [f"{len(present) - len(named):,} others"] if len(named) < len(present) else []
    if rest := [*rest, "missing"] if counts[0] else rest:
        meanings[OTHER] = " and ".join(rest)
    return Colouring(column.name, colour_of[column.values], meanings)


def _by_size(column: Column, some: np.ndarray) -> Colouring:
    """Fifths of the rows, from low to high, cut at round numbers."""
    cuts = np.quantile(some, np.arange(1, N_SHADES) / N_SHADES, method="higher")
    gaps = np.diff(np.unique([some.min(), *cuts, some.max()]))
    decimals = -int(np.floor(np.log10(gaps.min() / 2)))
    cuts = np.unique(cuts.round(min(decimals, 0) if (some == some.round()).all() else decimals))
    cuts = cuts[cuts > some.min()] if cuts[-1] > some.min() else np.unique(some)[1:2]
    shades = FIRST_SHADE + np.linspace(0, N_SHADES - 1, len(cuts) + 1).round().astype(np.uint8)
    colours = shades[np.searchsorted(cuts, column.values, side="right")]
    colours[column.missing] = OTHER
    texts = [quantity(cut, column, 10) for cut in cuts.tolist()]
    under, more = ("before", "later") if column.is_date else ("under", "more")
    ranges = [f"{under} {texts[0]}", *(f"{a} to {b}" for a, b in pairwise(texts)), f"{texts[-1]} or {more}"]
    meanings = dict(zip(shades.tolist(), ranges, strict=True))
    return Colouring(column.name, colours, meanings | ({OTHER: "missing"} if column.n_missing else {}))
