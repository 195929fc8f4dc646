"""The same model fitted in each group of rows, and whether its effects differ between them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.fit import refit
from linreg_gui.model.fitting.joint_tests import JointTest, joint_test
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.fitting.row_selection import settled
from linreg_gui.model.formulas.column_roles import as_factor
from linreg_gui.model.formulas.formula import Formula, term_columns
from linreg_gui.model.formulas.level_order import shown_order
from linreg_gui.model.numerics.sorting import distinct
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.subsample import subsample

MOST_GROUPS, _MOST_NUMBERED = 300, 12
# On average, in a group.
_FEWEST_ROWS = 4
_ROWS_TO_JUDGE = 500
# A category with more columns than this keeps one set of effects in the test.
_WIDEST_TESTED, _MOST_COLUMNS = 12, 900


@dataclass(frozen=True, eq=False)
class Groups:
    column: str
    # The model without the column, which is constant in each group.
    formula: Formula
    fits: dict[str, Result]
    # Why each of the other groups has no fit.
    unfitted: dict[str, str]


def grouping_columns(result: Result) -> Iterator[str]:
    """Those that look as if they could make groups, judged on a few rows."""
    spec, rows = result.spec, subsample(result.n_total, _ROWS_TO_JUDGE)
    for column in sorted(result.table.columns, key=lambda column: not column.is_category):
        if column.name in (*spec.formula.target.columns, spec.weights) or column.doubt:
            continue
        if column.is_category:
            count, most = len(column.levels), MOST_GROUPS
        else:
            # The first few rule out a measurement, which counts where there are hundreds of columns.
            some, most = column.values[rows], _MOST_NUMBERED
            first = {value for value in some[: most + 1].tolist() if value == value}
            count = len(first if len(first) > most else distinct(some))
        if 1 < count <= min(most, result.n_used // _FEWEST_ROWS) and spec.formula.features != (column.name,):
            yield column.name


def fit_by_group(result: Result, name: str, progress: Progress = unwatched) -> Groups:
    """On the model's own rows, less any that have no group."""
    if name in result.target.columns:
        raise Refusal(f"{name} is the target, so it cannot also make the groups.")
    result, column = result.overall, settled(result.table[name]).as_category
    codes = column.values[result.rows]
    present = np.flatnonzero(np.bincount(codes[codes >= 0]))
    if not 1 < len(present) <= MOST_GROUPS:
        raise Refusal(
            f"Fitting by group takes 2 to {MOST_GROUPS} groups, and {name} has {len(present):,} here."
        )
    groups = Groups(name, result.spec.formula.without_feature(name), {}, {})
    for i, code in enumerate(shown_order(column, present.tolist())):
        progress(i / len(present))
        try:
            groups.fits[column.levels[code]] = refit(result, groups.formula, np.flatnonzero(codes == code))
        except Refusal as refusal:
            groups.unfitted[column.levels[code]] = str(refusal)
    return groups


def tests_of_difference(
    result: Result, groups: Groups, features: Sequence[str], progress: Progress = unwatched
) -> dict[str | None, JointTest]:
    """For some features, and under None for all together: the test of their interactions with the groups.

    One model of all the groups' rows lets the test allow for errors that are linked across groups.
    """
    result, group, formula = result.overall, as_factor(result.table[groups.column]), groups.formula
    narrow = [e for e in result.coding.terms if e.term in formula.terms and e.width <= _WIDEST_TESTED]
    if (
        len(groups.fits) < 2
        or not 0 < sum(entry.width for entry in narrow) * len(groups.fits) <= _MOST_COLUMNS
    ):
        return {}
    terms = [(*entry.term, group) for entry in narrow]
    # Without an intercept, a category's levels stand in for it.
    has_level = formula.intercept or any(entry.is_category for entry in narrow)
    whole = formula.with_terms(*([(group,)] if has_level else []), *terms)
    # The groups' own fits are that model, or near it.
    start = np.full(result.n_total, np.nan)
    for fit in groups.fits.values():
        start[fit.row_selection.judged], start[fit.rows] = 0.0, fit.linear
    try:
        pooled = refit(result, whole, np.flatnonzero(~np.isnan(start[result.rows])), progress, start=start)
        tests: dict[str | None, JointTest] = {None: joint_test(pooled, terms, progress=progress)}
        for name in features:
            if own := [term for term in terms if name in term_columns(term)]:
                tests[name] = tests[None] if own == terms else joint_test(pooled, own, progress=progress)
    except Refusal:
        return {}
    return tests
