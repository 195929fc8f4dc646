"""k-fold cross-validation from each fold's cross-products, so that it costs one pass and not k fits."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.design.cross_products import combined
from linreg_gui.model.design.matrix import evaluate
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.fitting.row_selection import draw_cases
from linreg_gui.model.formulas.spec import ErrorKind, check_seed
from linreg_gui.model.numerics.weights import weights_at
from linreg_gui.model.predicting.back_transform import Units
from linreg_gui.model.predicting.series import fitted_order
from linreg_gui.model.progress import Progress, stage, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column
from linreg_gui.model.time.order import sort_keys

from .refitting import held_out_linear, held_out_loss

# Below this share of its spread, the training folds say nothing about a direction.
_UNSEEN = 1e-10
# A time series is dealt in runs of consecutive periods.
_RUNS_A_FOLD = 2


@dataclass(frozen=True)
class Folds:
    """The same folds as scikit-learn's KFold(k, shuffle=True, random_state=seed). Never more than rows."""

    k: int = 10
    seed: int = 1

    def __post_init__(self) -> None:
        check_seed(self.seed)
        if self.k < 2:
            raise Refusal("Cross-validation needs at least 2 folds.")

    def split(self, n: int) -> list[np.ndarray]:
        """Each fold's positions among n rows, in order."""
        if n < 2:
            raise Refusal("Cross-validation needs at least 2 rows.")
        shuffled = np.random.RandomState(self.seed).permutation(n)
        return [np.sort(fold) for fold in np.array_split(shuffled, min(self.k, n))]

    def deal(self, result: Result) -> list[np.ndarray]:
        """The folds of a fit's rows. Rows that are alike stay together, or they would predict one another."""
        errors, n = result.spec.errors, result.n_used
        if errors.kind is ErrorKind.CLUSTER:
            codes = result.table[str(errors.cluster)].as_category.values[result.rows]
        elif errors.kind is ErrorKind.NEWEY_WEST:
            codes = self._runs([result.table[name] for name in errors.time], result.rows)
        elif times := linking_times(result):
            codes = self._runs(times, result.rows)
        else:
            return self.split(n)
        groups, group_of = np.unique(codes, return_inverse=True)
        if len(groups) < 2:
            return self.split(n)
        return [np.flatnonzero(np.isin(group_of, fold)) for fold in self.split(len(groups))]

    def _runs(self, times: Sequence[Column], rows: np.ndarray) -> np.ndarray:
        """Each row's run of whole periods. With no times, the rows are in order as they are."""
        keys = sort_keys(times, rows) if times else np.arange(len(rows))
        periods, period_of = np.unique(keys, return_inverse=True)
        return period_of * (_RUNS_A_FOLD * self.k) // len(periods)

    def deal_weighted(self, result: Result) -> tuple[list[np.ndarray], list[np.ndarray | None]]:
        """The folds, and the weights of their rows. A counted row's cases are dealt one by one."""
        weights, left = result.weights, result.counts
        if left is None or result.spec.errors.kind is ErrorKind.CLUSTER or result.n_cases < 2:
            members = self.deal(result)
            return members, [weights_at(weights, fold) for fold in members]
        random, members, counts = np.random.RandomState(self.seed), [], list[np.ndarray | None]()
        for to_come in range(min(self.k, result.n_cases), 0, -1):
            drawn = draw_cases(left, 1 / to_come, random)
            left = left - drawn
            members.append(np.flatnonzero(drawn))
            counts.append(drawn[members[-1]])
        return members, counts


def linking_times(result: Result) -> tuple[Column, ...]:
    """The time of a series or a panel, whose rows are too easily predicted from their neighbours.

    A panel's model that gives each period its own effect has nothing to say of another, so it has none.
    """
    if (order := fitted_order(result)) is None or not order.is_series:
        return ()
    categories = {name for variable in result.coding.levels for name in variable.columns}
    return () if order.panel and order.time.name in categories else order.times


def fold_products(result: Result, members: list[np.ndarray], progress: Progress) -> np.ndarray:
    """Each fold's cross-products of the orthonormal basis and the residuals, which keeps the digits."""
    return np.array(
        [
            result.orthonormal_products(among=fold, progress=stage(progress, k, len(members)))
            for k, fold in enumerate(members)
        ]
    )


def fold_corrections(result: Result, products: np.ndarray, progress: Progress = unwatched) -> np.ndarray:
    """For each fold, what the fit to the other folds adds to the whole fit.

    `products` are each fold's cross-products of the orthonormal basis, any further columns, and residuals.
    """
    total = products.sum(axis=0)
    lengths = np.sqrt(np.diag(total)[:-1])
    lengths[lengths == 0] = 1.0
    corrections = np.empty((len(products), len(lengths)))
    for k, held_out in enumerate(products):
        progress(k / len(products))
        train = total - held_out
        gram, moments = train[:-1, :-1] / np.outer(lengths, lengths), train[:-1, -1] / lengths
        if _is_regular(gram):
            corrections[k] = np.linalg.solve(gram, moments) / lengths
            continue
        spreads, axes = np.linalg.eigh(gram)
        seen = spreads > _UNSEEN
        correction = axes[:, seen] @ (axes[:, seen].T @ moments / spreads[seen]) / lengths
        corrections[k] = _least_slopes(result, correction, axes[:, ~seen] / lengths[:, None], lengths)
    return corrections


def _is_regular(gram: np.ndarray) -> bool:
    try:
        return bool(np.diag(np.linalg.cholesky(gram)).min(initial=1) ** 2 > 1e4 * _UNSEEN)
    except np.linalg.LinAlgError:
        return False


def _least_slopes(
    result: Result, correction: np.ndarray, unseen: np.ndarray, lengths: np.ndarray
) -> np.ndarray:
    """Take the smallest slopes that fit the training folds.

    Otherwise a level found only in the held-out fold would keep the effect learnt from those very rows.
    """
    solution, rank = result.solution, result.rank
    slopes = (solution.basis * solution.lengths[:, None])[int(result.has_intercept) :]

    def sizes(columns: np.ndarray) -> np.ndarray:
        return np.vstack([slopes @ columns[:rank], columns[rank:] * lengths[rank:, None]])

    whole = correction + np.pad(solution.effects, (0, len(correction) - rank))
    return correction - unseen @ np.linalg.lstsq(sizes(unseen), sizes(whole[:, None])[:, 0])[0]


def held_out_squares(products: np.ndarray, corrections: np.ndarray) -> float:
    """The sum of squared errors, each fold predicted from the others."""
    recipes = np.column_stack([-corrections, np.ones(len(corrections))])
    return max(0.0, sum(float(v @ fold @ v) for v, fold in zip(recipes, products, strict=True)))


class CrossValidation:
    """The error is the family's loss over the held-out rows, weighted if the model is."""

    def __init__(self, result: Result, members: list[np.ndarray], progress: Progress = unwatched) -> None:
        self._result, self._members = result, members
        if result.needs_refitting:
            self._linear = held_out_linear(result, members, progress)
            self.error = held_out_loss(result, self._linear)
            return
        products = fold_products(result, members, progress)
        self._corrections = fold_corrections(result, products, lambda _: progress(1.0))
        self.error = math.sqrt(held_out_squares(products, self._corrections) / result.total_weight)

    def error_in(self, units: Units, progress: Progress = unwatched) -> float:
        """The error once predictions are carried back to other units."""
        if not units.steps:
            return self.error
        result = self._result
        predicted = self._held_out(progress)
        with np.errstate(all="ignore"):
            errors = evaluate(units.quantity, result.table, result.design.rows) - units.restore(predicted)
            return math.sqrt(np.average(errors**2, weights=result.weights))

    def _held_out(self, progress: Progress) -> np.ndarray:
        result = self._result
        if result.needs_refitting:
            return self._linear
        predicted = result.fitted.copy()
        shifts = self._corrections @ result.solution.basis.T
        for k, fold in enumerate(self._members):
            progress(k / len(shifts))
            predicted[fold] += combined(result.design_among(fold), result.centres, shifts[k])
        return predicted
