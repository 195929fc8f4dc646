"""The same model fitted in each group of rows, and whether its effects differ between them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.fitting.row_selection import settled
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.formulas.spec import Exclusion
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.subsample import subsample

MOST_GROUPS, _MOST_NUMBERED = 300, 12
# On average, in a group.
_FEWEST_ROWS = 4
_ROWS_TO_JUDGE = 500


@dataclass(frozen=True, eq=False)
class Groups:
    column: str
    # The model without the column, which is constant in each group.
    formula: Formula
    fits: dict[str, Result]
    # Why each of the other groups has no fit.
    unfitted: dict[str, str]


def refit(result: Result, formula: Formula, among: np.ndarray) -> Result:
    others = np.setdiff1d(np.arange(result.n_total), result.rows[among])
    return fit_spec(
        result.table, replace(result.spec, formula=formula, split=None, exclusions=(Exclusion(others),))
    )


def grouping_columns(result: Result) -> Iterator[str]:
    """Those that look as if they could make groups, judged on a few rows."""
    spec, rows = result.spec, subsample(result.n_total, _ROWS_TO_JUDGE)
    for column in sorted(result.table.columns, key=lambda column: not column.is_category):
        if column.name in (*spec.formula.target.columns, spec.weights) or column.doubt:
            continue
        if column.is_category:
            count, most = len(column.levels), MOST_GROUPS
        else:
            count, most = len(np.unique(column.values[rows])), _MOST_NUMBERED
        if 1 < count <= min(most, result.n_used // _FEWEST_ROWS) and spec.formula.features != (column.name,):
            yield column.name


def fit_by_group(result: Result, name: str, progress: Progress = unwatched) -> Groups:
    """On the model's own rows, less any that have no group."""
    if name in result.spec.formula.target.columns:
        raise Refusal(f"{name} is the target, so it cannot also make the groups.", column=name)
    column = settled(result.table[name]).as_category
    codes = column.values[result.rows]
    present = np.flatnonzero(np.bincount(codes[codes >= 0]))
    if not 1 < len(present) <= MOST_GROUPS:
        raise Refusal(
            f"Fitting by group takes 2 to {MOST_GROUPS} groups, and {name} has {len(present):,} here.",
            column=name,
        )
    groups = Groups(name, result.spec.formula.without_feature(name), {}, {})
    for i, code in enumerate(present.tolist()):
        progress(i / len(present))
        try:
            groups.fits[column.levels[code]] = refit(result, groups.formula, np.flatnonzero(codes == code))
        except Refusal as refusal:
            groups.unfitted[column.levels[code]] = str(refusal)
    return groups
