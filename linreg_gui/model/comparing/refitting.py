"""Cross-validation by one fit a fold, for the models whose folds' cross-products do not give it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from linreg_gui.model.design.cross_products import combined
from linreg_gui.model.fitting.fit import fit_spec, refit
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import group_codes
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.progress import Progress, stage
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.subsample import ENOUGH_ROWS, subsample
from linreg_gui.model.table import Column

# Groups so large that a sample would hold fewer than this many are thinned instead.
_FEWEST_GROUPS = 50
_MOST_CASES = 100_000


def case_by_case(result: Result) -> Result:
    """With counts, the fit to a row for each case, or for enough of them.

    A fold that took a counted row whole would take all of one outcome from its group.
    """
    if result.counts is None:
        return result
    some = subsample(result.n_cases, max(_MOST_CASES, result.n_used))
    cases = np.arange(result.n_cases) if isinstance(some, slice) else some
    rows = result.rows[np.searchsorted(np.cumsum(result.counts), cases, side="right")]
    spec = replace(result.spec, weights=None, split=None, conditions=(), exclusions=())
    return fit_spec(result.table.take(rows), spec)


def held_out_linear(
    result: Result, members: list[np.ndarray], progress: Progress, formula: Formula | None = None
) -> np.ndarray:
    """Each fitted row's prediction from the other folds, on the link's scale."""
    linear = np.empty(result.n_used)
    for k, fold in enumerate(members):
        others = np.ones(result.n_used, dtype=bool)
        others[fold] = False
        try:
            trained = refit(result, formula, others, stage(progress, k, len(members)), stop_early=True)
            linear[fold] = _with_new_levels(trained, result.rows[fold])
        except Refusal as refusal:
            if refusal.code not in ("separation", "one_outcome"):
                raise
            # Only the share of events is left to go on. Half a row of each outcome keeps the loss finite.
            linear[fold] = result.link.apply((result.y[others].sum() + 0.5) / (others.sum() + 1))
    return linear


def held_out_loss(result: Result, linear: np.ndarray) -> float:
    return result.family.loss(
        float(np.average(result.family.deviances(result.y, linear), weights=result.weights))
    )


def enough_rows(result: Result, among: np.ndarray | None = None, groups: Column | None = None) -> np.ndarray:
    """Enough positions among the fitted rows (or of those `among` them) to judge a model by.

    Small `groups`, and the levels of an absorbed category, are taken whole: one row of each says nothing.
    """
    at = np.arange(result.n_used) if among is None else among
    absorbed = result.coding.absorbed
    most = max(ENOUGH_ROWS, 0 if absorbed else 20 * result.rank)
    groups = result.table[absorbed.variable.columns[0]] if absorbed else groups
    codes = group_codes(groups, result.rows[at]) if groups and len(at) > most else None
    # A draw among codes that go unused could come up with no rows.
    codes = None if codes is None else np.cumsum(np.bincount(codes) > 0)[codes] - 1
    if codes is None or (wanted := int(codes.max()) * most // len(at)) < _FEWEST_GROUPS:
        return at[subsample(len(at), most)]
    chosen = np.zeros(codes.max() + 1, dtype=bool)
    chosen[subsample(len(chosen), wanted)] = True
    return at[chosen[codes]]


def _with_new_levels(trained: Result, rows: np.ndarray) -> np.ndarray:
    """A level that the fit never saw gets its category's average effect."""
    solution, design = trained.solution, trained.design_of(trained.table, rows)
    # The design takes such a level for the reference.
    linear = combined(design, solution.shift, solution.shifted) + solution.y_shift
    for entry in trained.coding.terms:
        if entry.is_category and (new := design.values[entry.variable] < 0).any():
            effects = np.pad(solution.shifted[entry.positions], (entry.spare, 0))
            linear[new] += effects[trained.design.values[entry.variable]].mean()
    return linear if trained.row_selection.separated is None else _towards_sure(trained, rows, linear)


def _towards_sure(trained: Result, rows: np.ndarray, linear: np.ndarray) -> np.ndarray:
    """A level that had one outcome only leans to it, as if half a row had gone the other way."""
    table, seen = trained.table, np.flatnonzero(trained.row_selection.judged)
    signs = 2 * trained.target_values(table, seen) - 1
    coded = {name for variable in trained.coding.levels for name in variable.columns}
    for name in trained.feature_names:
        if name in coded or table[name].is_yes_no:
            codes = table[name].as_category.values
            lead, count = (np.bincount(codes[seen], each, codes.max() + 1) for each in (signs, None))
            lead = np.where(abs(lead) == count, lead, 0)[codes[rows]]
            linear += np.sign(lead) * np.log1p(2 * abs(lead) * trained.link.inverse(-np.sign(lead) * linear))
    return linear
