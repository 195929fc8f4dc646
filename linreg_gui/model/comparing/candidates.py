"""What would help: the cross-validated error that each unused column would remove."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.design.matrix import evaluate, middling
from linreg_gui.model.fitting.fit import refit
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import as_feature, explainers, is_code, repeats, some_values
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import MAX_COEFFICIENTS
from linreg_gui.model.numerics.distributions import chi2_tail
from linreg_gui.model.numerics.weights import by_weight, weights_at
from linreg_gui.model.progress import Progress, stage, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.shaped_table import sole_source
from linreg_gui.model.solving.solver import LARGEST
from linreg_gui.model.subsample import ENOUGH_ROWS
from linreg_gui.model.table import Column, count_distinct

from .crossval import CrossValidation, Folds, fold_corrections, fold_products, held_out_squares
from .refitting import case_by_case, enough_rows, held_out_linear, held_out_loss

# A smaller share of the error would show as 0.0%.
NOTICEABLE = 0.0005
_MOST_LUCK, _MOST_LUCK_OVER_SLOPE = 0.05, 0.01
# Whole numbers with up to this many values may be codes, as of months, hours or days of the month.
_MOST_CODES = 31
# The cross-products held at one time.
_BATCH_CELLS = 10_000_000


@dataclass(frozen=True)
class Candidate:
    """Both errors are measured on the same rows: those where the column has a value."""

    name: str
    error_without: float
    error_with: float
    rows_lost: int
    # How it would enter the model, and the coefficients that it would add.
    variable: Expr
    width: int
    # The chance that the best of as many columns of noise would do as well.
    luck: float = 1.0

    @property
    def gain(self) -> float:
        """The share of the error that goes. Negative if the column makes predictions worse."""
        change = 1 - self.error_with / self.error_without if self.error_without else 0.0
        return change if abs(change) > 1e-9 else 0.0

    @property
    def helps(self) -> bool:
        return self.gain >= NOTICEABLE and self.luck < _MOST_LUCK


def rank_candidates(result: Result, folds: Folds, progress: Progress = unwatched) -> list[Candidate]:
    """Best first. IDs are passed over, and so are columns that would cost over half of the rows."""
    slopes, codes = _columns_to_try(result)
    result = case_by_case(result.overall).overall
    columns = [*(result.table[name] for name in slopes), *(result.table[name].as_category for name in codes)]
    find = _by_refitting if result.needs_refitting else _from_products
    tried = list(find(result, columns, folds, progress))
    best: dict[str, Candidate] = {}
    for each in tried:
        if each.name not in best or _beats_slope(result, each, best[each.name]):
            best[each.name] = replace(each, luck=1 - (1 - _chance(result, each)) ** len(tried))
    return sorted(best.values(), key=lambda candidate: (not candidate.helps, -candidate.gain))


def _columns_to_try(result: Result) -> tuple[list[str], list[str]]:
    """The names of those to try as they are, and of the numbers to try as a category."""
    taken = (*result.spec.columns, sole_source(result.table, result.target.columns[0]))
    room = MAX_COEFFICIENTS - result.n_axes
    plain, codes = [], []
    for column in explainers(result.table):
        if column.name in taken or column.doubt or len(column.levels) >= room or _is_too_large(column):
            continue
        # A number that is named as a code has no slope to try.
        is_named_code = is_code(column)
        if not is_named_code:
            plain.append(column.name)
        could_be_code = result.has_intercept and _could_be_codes(column)
        if could_be_code or (is_named_code and len(column.as_category.levels) < room):
            codes.append(column.name)
    return plain, codes


def _is_too_large(column: Column) -> bool:
    """The fit would refuse such values, and their squares would overflow."""
    return np.abs(column.present).max(initial=0) >= LARGEST


def _beats_slope(result: Result, levels: Candidate, slope: Candidate) -> bool:
    """A slope is simpler, so the levels have to beat it by more than chance."""
    over_slope = replace(levels, error_without=slope.error_with, width=levels.width - 1)
    return _chance(result, over_slope) < _MOST_LUCK_OVER_SLOPE


def _could_be_codes(column: Column) -> bool:
    is_coded = column.is_number and not column.unparsed and repeats(column)
    return is_coded and 2 < count_distinct(some_values(column)) <= _MOST_CODES


def _chance(result: Result, candidate: Candidate) -> float:
    """That noise would gain as much. Cross-validation is a likelihood-ratio test less 2 a coefficient."""
    if candidate.gain <= 0:
        return 1.0
    before, after = candidate.error_without, candidate.error_with
    n = min(result.n_used, ENOUGH_ROWS) if result.needs_refitting else result.n_used
    n -= n * candidate.rows_lost // result.n_used
    gain = result.family.surprise(before) - result.family.surprise(after)
    return chi2_tail(2 * n * gain + 2 * candidate.width, max(candidate.width, 1))


def _variable(result: Result, column: Column) -> Expr:
    is_coded = column.is_category and not result.table[column.name].is_category
    return as_feature(column).through("C") if is_coded else as_feature(column)


def _by_refitting(
    result: Result, unused: list[Column], folds: Folds, progress: Progress
) -> Iterator[Candidate]:
    """That takes a fit for each column and fold, so a long table is judged on some of its rows."""
    base = refit(result, among=enough_rows(result)).overall
    members = folds.deal(base)
    usual = CrossValidation(base, members, lambda _: progress(0.0)).error
    for i, column in enumerate(unused):
        watch, known = stage(progress, i, len(unused)), ~column.missing[base.rows]
        if np.count_nonzero(known) < max(base.n_used / 2, 2):
            continue
        formula = base.spec.formula.with_terms((_variable(result, column),))
        try:
            shared = base if known.all() else refit(base, among=known).overall
            dealt = members if shared is base else folds.deal(shared)
            without = usual if shared is base else CrossValidation(shared, dealt, stage(watch, 0, 2)).error
            with_it = held_out_loss(shared, held_out_linear(shared, dealt, stage(watch, 1, 2), formula))
        except Refusal:
            continue
        lost, width = int(np.count_nonzero(column.missing[result.rows])), max(len(column.levels) - 1, 1)
        yield Candidate(column.name, without, with_it, lost, _variable(result, column), width)


def _from_products(
    result: Result, unused: list[Column], folds: Folds, progress: Progress
) -> Iterator[Candidate]:
    members, done = folds.deal(result), 0
    shared = fold_products(result, members, lambda _: progress(0.0))
    usual = held_out_squares(shared, fold_corrections(result, shared))
    for batch in _batches(result, unused, len(members)):
        watch = stage(progress, done, len(unused), len(batch))
        trials = [_Trial(result, column, len(members)) for column in batch]
        for k, fold in enumerate(members):
            for part, block in result.weighted_blocks(fold):
                watch((k + part.start / len(fold)) / len(members) / 2)
                at = fold[part]
                rows, weights = result.rows[at], weights_at(result.weights, at)
                for trial in trials:
                    trial.add(k, block, rows, weights)
        for i, trial in enumerate(trials):
            if result.n_used - trial.rows_lost >= max(result.n_used / 2, 2):
                yield trial.outcome(shared, usual, stage(watch, len(trials) + i, 2 * len(trials)))
        done += len(batch)


def _batches(result: Result, columns: list[Column], n_folds: int) -> Iterator[list[Column]]:
    batch: list[Column] = []
    cells = 0
    for column in columns:
        batch.append(column)
        width = len(column.levels) + 1 + (result.rank if column.n_missing else 0)
        cells += n_folds * (result.rank + 1) * width
        if cells > _BATCH_CELLS or column is columns[-1]:
            yield batch
            batch, cells = [], 0


class _Trial:
    """Each fold's cross-products between one unused column and the model."""

    def __init__(self, result: Result, column: Column, n_folds: int) -> None:
        self.result, self.column, self.variable = result, column, _variable(result, column)
        width, size = max(len(column.levels), 1), result.rank + 1
        self.cross = np.zeros((n_folds, size, width))
        # A row has one level, so the column's products with itself are a diagonal.
        self.own = np.zeros((n_folds, width))
        self.lost = np.zeros((n_folds, size, size) if column.n_missing else 1)
        self.rows_lost, self.weight = 0, 0.0
        self.shift: float | None = None if result.has_intercept else 0.0

    def add(self, k: int, block: np.ndarray, rows: np.ndarray, weights: np.ndarray | None) -> None:
        if self.column.n_missing and (missing := self.column.missing[rows]).any():
            lost = block[:, missing]
            self.lost[k] += lost @ lost.T
            self.rows_lost += lost.shape[1]
            block, rows = block[:, ~missing], rows[~missing]
            weights = weights_at(weights, ~missing)
            if not len(rows):
                return
        self.weight += len(rows) if weights is None else float(weights.sum())
        roots = None if weights is None else np.sqrt(weights)
        if self.column.is_category:
            codes, width = self.column.values[rows].astype(np.intp), self.own.shape[1]
            self.cross[k] += [np.bincount(codes, line, width) for line in by_weight(block, roots)]
            self.own[k] += np.bincount(codes, weights, width)
            return
        values = evaluate(self.variable, self.result.table, rows)
        if self.shift is None:
            self.shift = float(middling(values[:: len(values) // 32 + 1]))
        values = by_weight(values - self.shift, roots)
        self.cross[k, :, 0] += block @ values
        self.own[k] += values @ values

    def outcome(self, shared: np.ndarray, usual: float, progress: Progress) -> Candidate:
        result, rank = self.result, self.result.rank
        base = shared - self.lost
        without = held_out_squares(base, fold_corrections(result, base)) if self.rows_lost else usual
        has_reference = self.column.is_category and (result.has_intercept or result.coding.levels)
        kept = np.flatnonzero(self.own.sum(axis=0))[1 if has_reference else 0 :]
        size = rank + len(kept) + 1
        old, new = np.array([*range(rank), size - 1]), np.arange(rank, size - 1)
        products = np.zeros((len(base), size, size))
        products[:, old[:, None], old] = base
        products[:, old[:, None], new] = products[:, new, old[:, None]] = self.cross[:, :, kept]
        products[:, new, new] = self.own[:, kept]
        with_it = held_out_squares(products, fold_corrections(result, products, progress))
        errors = math.sqrt(without / self.weight), math.sqrt(with_it / self.weight)
        return Candidate(self.column.name, *errors, self.rows_lost, self.variable, len(kept))
