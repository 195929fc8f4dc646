"""Was a treatment given to several rows at once, as to the whole plots of a split-plot trial?"""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import group_codes, named_like_block
from linreg_gui.model.numerics.distributions import f_tail
from linreg_gui.model.table import Column, count_distinct

from .finding import CHANCE
from .groups import FEWEST_IN_DESIGN, LIKENESS
from .trials import enough_of, numeric_effects

_MOST_FACTORS = 8


@dataclass(frozen=True, eq=False)
class WholePlots:
    block: Column
    treatment: Column
    # Of the leftover variation.
    share: float


def whole_plots(result: Result) -> WholePlots | None:
    """Blocks and a treatment, both in the model, whose every combination has rows that are alike."""
    if not (result.has_squares and result.coding.levels) or result.weights is not None:
        return None
    flags = (v for v in numeric_effects(result) if v.is_column and result.table[v.name].is_yes_no)
    factors = [result.table[v.columns[0]] for v in (*result.coding.levels, *flags)][:_MOST_FACTORS]
    pairs = [(a, b) for a, b in permutations(factors, 2) if _could_be_blocks(a) and not named_like_block(b)]
    judged = enough_of(result) if pairs else result
    found = (
        _alike(judged, *pair, len(pairs)) for pair in pairs if pair[0].name != result.spec.errors.cluster
    )
    return max(filter(None, found), key=lambda plots: plots.share, default=None)


def _could_be_blocks(column: Column) -> bool:
    """By its name, or by levels that are only numbered."""
    levels = column.as_category.levels
    counting = {*levels} == {str(i + 1) for i in range(len(levels))}
    numbered = counting or all(re.fullmatch("[IVX]+", level) for level in levels)
    return named_like_block(column) or (numbered and len(levels) >= FEWEST_IN_DESIGN)


def _alike(result: Result, block: Column, treatment: Column, tried: int) -> WholePlots | None:
    a, b = (group_codes(column, result.rows) for column in (block, treatment))
    _, cells, sizes = np.unique(a * (b.max() + 1) + b, return_inverse=True, return_counts=True)
    df1 = len(sizes) - count_distinct(a) - count_distinct(b) + 1
    df2, rss = result.df_resid - df1, result.summary.rss
    # Only its even layout tells numbered blocks from the grades of a survey.
    if min(df1, df2) < 2 or not (named_like_block(block) or sizes.std() <= sizes.mean() / 4):
        return None
    between = float(np.bincount(cells, result.residuals) ** 2 @ (1 / sizes))
    within = max(rss - between, 1e-14 * rss) / df2
    share = (between - df1 * within) / rss
    beyond_chance = f_tail(between / df1 / within, df1, df2) * tried < CHANCE
    if share >= (LIKENESS if beyond_chance else 0) and (beyond_chance or _are_named(result, cells)):
        return WholePlots(block, treatment, share)
    return None


def _are_named(result: Result, cells: np.ndarray) -> bool:
    """Whether the sheet has a column for just these groups, which settles that they are its plots."""
    codes = (c.values[result.rows] for c in result.table.columns if named_like_block(c))
    return any(count_distinct(own) == count_distinct(own, cells) == cells.max() + 1 for own in codes)
