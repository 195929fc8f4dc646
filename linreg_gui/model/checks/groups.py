"""Do the rows come in groups that the model ignores?"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.fitting.fit import refit
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import (
    EVEN_ARMS,
    as_factor,
    evenness,
    group_codes,
    named_like_block,
    named_like_id,
    named_like_treatment,
    repeats,
)
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.forms import CONTROL_ARMS
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.formulas.restating import restates
from linreg_gui.model.numerics.distributions import t_p_value
from linreg_gui.model.numerics.group_means import less_group_means, one_way
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Column, Table, count_distinct
from linreg_gui.model.time.order import time_order

from .finding import CHANCE
from .residual_tests import standard_scores
from .trials import Shift, enough_of, numeric_effects, overturned

# The share of the leftover variation that lies between groups.
LIKENESS, _SETTLING = 0.1, 0.75
# From this many levels a column names people or shops. So it does from fewer, if each has as many rows.
MANY_LEVELS, FEWEST_IN_DESIGN = 10, 5
# Shares of the rows. Subjects numbered arm by arm are in order too, but with few steps between them.
_MOST_ROWS, _MANY_STEPS = 0.8, 0.25
# A block or a second factor is split at least this evenly.
_LAID_OUT = 0.9
_SLIGHT = 0.25
_SAMPLE_ROWS, _MOST_TRIED, _MOST_WIDENING = 40_000, 4, 15


@dataclass(frozen=True, eq=False)
class Grouping:
    column: Column
    levels: int
    # The intraclass correlation of the residuals.
    likeness: float
    # Moulton's factor for the slope that varies most between groups: how far its variance is understated.
    inflation: float
    # How much the groups would raise the log-likelihood, less their number.
    evidence: float
    # Whether its levels are units that were measured again and again, and not a few kinds.
    units: bool

    def added_to(self, result: Result) -> Formula:
        """In place of the features that never vary within a group, since the groups take over their part."""
        formula = result.spec.formula
        fixed = constant_within(result, self.column, formula.features)
        variable = as_factor(self.column) if self.levels > 2 else Expr.column(self.column.name)
        return formula.without_feature(*fixed).with_terms((variable,))


def groupings(result: Result, besides: Collection[str | None] = ()) -> list[Grouping]:
    """The unused columns whose rows are alike beyond chance in what the model misses, clearest first."""
    table, formula = result.table, result.spec.formula
    modelled = (*formula.target.columns, *formula.features)
    some = subsample(result.n_used, _SAMPLE_ROWS)
    residuals = _tamed_residuals(result, some)
    slopes = [result.fitted[some], *(result.design.values[v][some] for v in numeric_effects(result)[:10])]
    unused = (c for c in table.columns if c.name not in (*modelled, result.spec.weights, *besides))
    candidates = [c for c in unused if not c.is_date and not c.doubt and repeats(c)]
    candidates = [c for c in candidates if not _is_sort_rank(c, table, modelled)]
    sample, found = np.arange(result.n_used)[some], []
    for column in candidates:
        known = ~column.missing[result.rows[sample]]
        if known.mean() >= _MOST_ROWS:
            own_slopes = [values[known] for values in slopes]
            found.append(
                _grouping(result, column, sample[known], residuals[known], own_slopes, len(candidates))
            )
    return sorted(filter(None, found), key=lambda grouping: -round(grouping.evidence, 6))


def _grouping(
    result: Result,
    column: Column,
    at: np.ndarray,
    residuals: np.ndarray,
    slopes: list[np.ndarray],
    tried: int,
) -> Grouping | None:
    """One of `tried` columns, judged at some positions among the fitted rows. None if it makes no groups."""
    codes = group_codes(column, result.rows[at])
    overall, sizes = one_way(residuals, codes), np.bincount(codes)
    sizes = sizes[sizes > 0]
    if _are_mostly_single(sizes):
        return None
    nested = _is_nested(column, result)
    differ = nested or overall.p * tried < CHANCE
    tilt = _tilt_within(residuals, slopes[:4], codes)
    if not differ and t_p_value(tilt, len(codes)) * len(slopes[:4]) * tried >= CHANCE:
        return None
    likeness, units = overall.share, differ and _are_many(sizes)
    if len(sizes) >= FEWEST_IN_DESIGN and not (nested or _is_label(column, result, sizes)):
        own = one_way(_less_smooth_trend(residuals, codes), codes)
        units = units and own.p * tried < CHANCE and _are_names(column, result, at, sizes)
        if units:
            likeness = own.share
        elif len(sizes) >= MANY_LEVELS:
            return None
    # A few kinds that all but settle a yes or no, as the injury does a death, are the outcome again.
    settles = result.yes_no_target and not units and likeness > _SETTLING
    if settles or _repeats_the_model(column, result, at):
        return None
    others = (sizes @ sizes / sizes.sum() - 1) * result.n_used / min(result.n_used, _SAMPLE_ROWS)
    alike = max(one_way(values, codes).share for values in slopes)
    evidence = len(codes) / 2 * -math.log1p(-min(overall.share, 1 - 1e-12)) - len(sizes) + tilt**2 / 2
    return Grouping(column, len(sizes), likeness, 1 + likeness * alike * others, evidence, units)


def _is_nested(column: Column, result: Result) -> bool:
    """Where a feature was given to whole subjects, the design itself says that their rows go together."""
    return named_like_block(column) and bool(constant_within(result, column, result.feature_names))


def _is_balanced(sizes: np.ndarray) -> bool:
    """Whether most groups have the same number of rows, and more than one."""
    return bool(np.bincount(sizes)[2:].max(initial=0) >= 0.7 * len(sizes))


def _effective_levels(sizes: np.ndarray) -> float:
    """One level that holds most of the rows makes a column as good as a yes or no."""
    return float(sizes.sum() ** 2 / (sizes @ sizes))


def _are_many(sizes: np.ndarray) -> bool:
    return _effective_levels(sizes) >= 0.8 * (FEWEST_IN_DESIGN + 1 if _is_balanced(sizes) else MANY_LEVELS)


def _are_mostly_single(sizes: np.ndarray) -> bool:
    """Of people's own words, or of counts with a long tail, a few are very common and most occur once."""
    return bool(np.median(sizes) == 1 and MANY_LEVELS * _effective_levels(sizes) < len(sizes))


def _are_names(column: Column, result: Result, at: np.ndarray, sizes: np.ndarray) -> bool:
    """Sums of money and ratings recur too, but only now and then, or scattered and at round numbers."""
    values, codes = column.values[result.rows[at]].clip(-1e15, 1e15), group_codes(column, result.rows[at])
    is_round = np.gcd.reduce(values.astype(np.int64)) >= 5 or np.mean(values % 5 == 0) > 0.5
    is_amount = (is_round and not _come_in_runs(codes)) or 1.5 * len(sizes) > len(at)
    return _is_balanced(sizes) or (not is_amount and _could_be_numbering(codes, result.y[at]))


def _come_in_runs(codes: np.ndarray) -> bool:
    """Whether nearly every group has its rows together in the sheet."""
    return bool(np.count_nonzero(np.diff(codes)) < 1.1 * count_distinct(codes))


def _repeats_the_model(column: Column, result: Result, at: np.ndarray) -> bool:
    """Whether its groups are only stretches of a modelled time, a modelled column, or the model's cells."""
    rows, features = result.rows[at], [result.table[name] for name in result.feature_names]
    codes, target = group_codes(column, rows), result.table[result.target.columns[0]]
    categories = [result.design.values[v][at] for v in result.coding.levels]
    # A few cells of only some categories, as of treatments beside their blocks, are no units to cluster by.
    if (n_groups := count_distinct(codes)) < MANY_LEVELS or named_like_treatment(column):
        categories = [levels for levels in categories if count_distinct(codes, levels) == n_groups]
    return (
        any(_are_stretches(codes, c.values[rows]) for c in features if c.is_date or c.is_years)
        or any(restates(column, other, bands=other is target) for other in (target, *features[:20]))
        or _are_cells(codes, categories)
    )


def outside_the_design(result: Result, found: list[Grouping]) -> list[Grouping]:
    """Where a treatment looks assigned, the groupings that may be its results and not its confounders."""
    if not any(_is_assigned(result.table[name]) for name in result.feature_names):
        return []
    return [each for each in found if not each.units and evenness(each.column) < _LAID_OUT]


def _is_assigned(column: Column) -> bool:
    has_control = any(level.lower() in CONTROL_ARMS for level in column.levels[:MANY_LEVELS])
    return (has_control or named_like_treatment(column)) and evenness(column) >= EVEN_ARMS


def _is_sort_rank(column: Column, table: Table, modelled: Iterable[str]) -> bool:
    """Whether it only counts off rows that were sorted by a modelled column, as each year's rank does."""
    counting, order = np.diff(column.values[:_SAMPLE_ROWS]) == 1, time_order(table)
    if column.is_category or counting.mean() < _MOST_ROWS or (order and column in order.columns):
        return False
    for name in modelled:
        steps = np.diff(table[name].values[:_SAMPLE_ROWS])[counting]
        rises, falls = np.mean(steps > 0), np.mean(steps < 0)
        if min(rises, falls) == 0 and max(rises, falls) > _MANY_STEPS:
            return True
    return False


def _tamed_residuals(result: Result, some: np.ndarray | slice) -> np.ndarray:
    """A few wild rows must neither make a group nor hide one."""
    residuals = (result.scaled_residuals if result.has_squares else result.residuals)[some]
    return np.clip(residuals, *np.quantile(residuals, (0.02, 0.98), method="nearest"))


def _are_cells(codes: np.ndarray, categories: list[np.ndarray]) -> bool:
    """Whether the groups are only the combinations of the model's categories, and so an interaction."""
    cells = np.zeros(len(codes), np.intp)
    for levels in categories:
        cells = np.unique(cells * (levels.max() + 1) + levels, return_inverse=True)[1]
    return bool(count_distinct(cells, codes) == cells.max() + 1 == count_distinct(codes))


def _are_stretches(codes: np.ndarray, times: np.ndarray) -> bool:
    """Whether the groups only cut a modelled time into years or the like. Within them, no trend is left."""
    in_order = codes[np.lexsort((codes, times))]
    nested = count_distinct(codes, times) == count_distinct(times)
    return (
        nested and FEWEST_IN_DESIGN <= count_distinct(codes) == int(np.count_nonzero(np.diff(in_order))) + 1
    )


def _tilt_within(residuals: np.ndarray, slopes: list[np.ndarray], codes: np.ndarray) -> float:
    """The largest t of the residuals on a feature within groups.

    Where groups lie along the line, the line takes up their means, and only this shows them.
    """
    left, *within = (less_group_means(standard_scores(v), codes) for v in (residuals, *slopes))
    spare = len(codes) - np.count_nonzero(np.bincount(codes))
    return max(abs(x @ left) * math.sqrt(spare / (x @ x * (left @ left) + 1e-9)) for x in within)


def _is_label(column: Column, result: Result, sizes: np.ndarray) -> bool:
    """Whether its values plainly name groups, as do the numbers from 1 up with as many rows each."""
    if _is_balanced(sizes) and np.nanmax(column.values[result.rows]) == len(sizes) >= MANY_LEVELS:
        return True
    order = time_order(result.table)
    # Once a panel's groups are compared within, its periods are groups too, whether or not they trend.
    if order and order.panel and column in order.columns:
        return column.is_category or column is order.panel or order.panel.name in result.feature_names
    return column.is_category or named_like_id(column)


def _could_be_numbering(codes: np.ndarray, y: np.ndarray) -> bool:
    """Whether the numbers come in runs down the sheet, or else show no sign of measuring anything.

    A measurement tends to rise or fall with the target, and neighbouring values of it are about as common.
    """
    if _come_in_runs(codes):
        return True
    sizes = np.bincount(codes)
    present = np.flatnonzero(sizes)
    means, counts, ranks = map(
        standard_scores,
        (
            np.bincount(codes, y)[present] / sizes[present],
            np.log(sizes[present]),
            np.arange(len(present)) * 1.0,
        ),
    )
    return max(abs(means @ ranks), counts[1:] @ counts[:-1]) < 2.5 * math.sqrt(len(present))


def _less_smooth_trend(residuals: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Whole numbers may measure something. Only what no smooth trend in them explains belongs to groups."""
    ranks = np.cumsum(np.bincount(codes) > 0)
    trend = np.linalg.qr(np.vander(ranks[codes] / ranks[-1], min(5, ranks[-1] // 4 + 1))).Q
    return residuals - trend @ (trend.T @ residuals)


def numbered_groups(result: Result) -> tuple[Column, float] | None:
    """A feature taken as an amount whose values name groups, and their share of what the model misses."""
    some, order = subsample(result.n_used, _SAMPLE_ROWS), time_order(result.table)
    residuals = _tamed_residuals(result, some)
    columns = [result.table[v.name] for v in numeric_effects(result) if v.is_column]
    for column in columns:
        if not column.is_number or column.is_years or (order and column is order.time) or not repeats(column):
            continue
        codes = group_codes(column, result.rows[some])
        sizes = np.unique(codes, return_counts=True)[1]
        if FEWEST_IN_DESIGN < len(sizes) <= len(codes) / 2 and not _are_mostly_single(sizes):
            own = one_way(_less_smooth_trend(residuals, codes), codes)
            jagged = _are_alike(result, own.share, len(sizes)) and own.p * len(columns) < CHANCE
            # Steps that are small beside the slope do not undo it.
            at = next(e.positions.start for e in result.coding.terms if e.term == (Expr.column(column.name),))
            slight = own.share < _SLIGHT * result.coefficients.t[at] ** 2 / result.df_resid
            if jagged and not slight and _could_be_numbering(codes, result.y[some]):
                return column, own.share
    return None


def clusters(result: Result, found: list[Grouping]) -> list[Grouping]:
    """The groupings that make the intervals too narrow. In a single series that is a matter of time."""
    order = time_order(result.table)
    if order and order.is_series and order.panel is None:
        return []
    serious = [g for g in found if g.units and _are_alike(result, g.likeness, g.levels, g.inflation)]
    serious = [g for g in serious if not _echoes_the_clusters(result, g.column)]
    return sorted(serious, key=lambda g: not (order and g.column is order.panel))


def _echoes_the_clusters(result: Result, column: Column) -> bool:
    """Rows of one age are alike because they are the same few people, unless the people are alike too."""
    name = result.spec.errors.cluster
    if name is None or not constant_within(result, result.table[name], [column.name]):
        return False
    known = ~column.missing[result.rows]
    rows = result.rows[known]
    codes = group_codes(result.table[name], rows)
    present, first, sizes = np.unique(codes, return_index=True, return_counts=True)
    means = np.bincount(codes, result.residuals[known])[present] / sizes
    groups = group_codes(column, rows[first])
    return count_distinct(groups) < len(groups) and one_way(means, groups).p >= CHANCE


def _are_alike(result: Result, likeness: float, levels: int, inflation: float = 1) -> bool:
    # Yes or no shows about half of the likeness that lies behind it.
    least = LIKENESS / 2 if result.yes_no_target else LIKENESS
    # Among many groups a slighter likeness is sure enough, and large groups magnify it.
    return likeness >= least or (levels >= 20 and (2 * likeness >= least or inflation >= 1.5))


def confounder(result: Result, found: list[Grouping]) -> tuple[Grouping, Shift] | None:
    """The first grouping whose addition would reverse or erase an effect."""
    for grouping in found[:_MOST_TRIED]:
        try:
            known = np.flatnonzero(~grouping.column.missing[result.rows])
            before = enough_of(result, known, grouping.column)
            # Put first, the groups stay absorbed even where they fix a feature, and the fit stays quick.
            *terms, groups = (formula := grouping.added_to(result)).terms
            after = refit(before, replace(formula, terms=(groups, *terms)))
        except Refusal:
            continue
        # Groups that all but fix the feature, as a loan's grade does its rate, leave nothing to compare.
        if (shift := overturned(before, after)) and shift.se_after < _MOST_WIDENING * shift.se_before:
            # Within its own bands, as age within age groups, a feature is bound to fade.
            own = result.table[shift.variable.columns[0]]
            if shift.reverses or not restates(grouping.column, own, bands=True):
                return grouping, shift
    return None


def constant_within(result: Result, column: Column, names: Iterable[str]) -> list[str]:
    """Those of the named columns that do not vary within the column's groups."""
    rows = result.rows[subsample(result.n_used, _SAMPLE_ROWS)]
    rows = rows[~column.missing[rows]]
    codes = group_codes(column, rows)
    one_of_each = np.zeros(codes.max() + 1, np.intp)
    one_of_each[codes] = rows
    columns = (result.table[name] for name in names)
    return [c.name for c in columns if np.array_equal(c.values[rows], c.values[one_of_each[codes]])]
