"""Predictions averaged over the fitted rows, with some features set to chosen values.

Adjusted means, the lines in plots and every effect in words are these, or differences between them.
The rows that a logistic fit left out for their sure outcome count too, or its effects would be too large.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.design.cross_products import moments
from linreg_gui.model.design.matrix import Design
from linreg_gui.model.fitting.inference import Estimates
from linreg_gui.model.fitting.intervals import estimable_rows
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import Term, term_columns
from linreg_gui.model.numerics.distributions import t_p_values
from linreg_gui.model.predicting.typical_rows import typical_table
from linreg_gui.model.subsample import subsample

from .cases import Cases, Settings, mean_row, row_shares, shares_of, with_sure_rows
from .features import features_of, once_a_fit, terms_reading

Positions = np.ndarray | slice | list[int]

# How many numbers an array of cases by coefficients, or of cases by rows, may hold.
_MOST_CELLS = 4_000_000
# Where each row needs its own prediction, a long table is stood for by this many, and a plot by fewer.
_MOST_ROWS, ROWS_FOR_A_PLOT = 200_000, 2_000
_ROWS_FOR_POINTS = (20, 400)


@dataclass(frozen=True, eq=False)
class Averages:
    """One value a case, on the scale of the formula's target, or as a chance."""

    result: Result
    value: np.ndarray
    # Cases by coefficients: how each value moves with the coefficients.
    gradient: np.ndarray
    # The features that were set.
    names: tuple[str, ...]
    are_differences: bool = False

    def differences(self, of: Positions, less: Positions) -> Averages:
        gradient = self.gradient[of] - self.gradient[less]
        return replace(self, value=self.value[of] - self.value[less], gradient=gradient, are_differences=True)

    def estimates(self, hide: bool = True) -> Estimates:
        """`hide` puts NaN for what the data cannot say, such as a combination of levels that no row has."""
        found, known = self.result.contrasts(self.gradient), self.estimable if hide else True
        if self.result.link.curved:
            found = by_delta_method(self.result, self.value, found.se, self.are_differences)
        return Estimates(*(np.where(known, values, np.nan) for values in vars(found).values()))

    @property
    def estimable(self) -> np.ndarray:
        result, estimable = self.result, np.isfinite(self.value)
        for _, relation in _ties(result, self.names):
            centred = self.gradient - np.outer(self.gradient[:, 0], result.centres)
            scale = (np.abs(centred) + result.spreads) @ np.abs(relation)
            # A constant column has no spread, and centring it leaves only rounding.
            rounding = 1e-12 * np.abs(self.gradient) @ np.abs(relation)
            estimable &= np.abs(centred @ relation) <= 1e-6 * scale + rounding
        return estimable


def _ties(result: Result, names: Collection[str]) -> Iterator[tuple[Term, np.ndarray]]:
    """The exact relations that setting the named features must not break, each after the term it drops."""
    for j, relation in result.aliasing.items():
        term = result.coding.coefficients[j].term
        # A wholly redundant main effect has left the model, so other features need not hold it fixed.
        gone = len(term) == 1 and not any(
            result.kept[entry.positions].any() for entry in result.coding.terms if entry.term == term
        )
        if not gone or not set(names).isdisjoint(term_columns(term)):
            yield term, relation


def by_delta_method(result: Result, value: np.ndarray, se: np.ndarray, are_differences: bool) -> Estimates:
    """A chance's interval is made on the link's scale, which keeps it between 0 and 1.

    That of a difference stops at 100 points.
    """
    link, margin = result.link, result.critical_t * se
    with np.errstate(all="ignore"):
        t, ends = value / se, (np.maximum(value - margin, -1), np.minimum(value + margin, 1))
        if not are_differences:
            linear = link.apply(value)
            ends = (
                link.inverse(linear - margin / link.slope(linear)),
                link.inverse(linear + margin / link.slope(linear)),
            )
    return Estimates(value, se, t, t_p_values(t, result.covariance.df), *ends)


def most_cases(result: Result) -> int:
    """How many cases one call may ask for. Only a model with thousands of coefficients feels it."""
    return max(4, _MOST_CELLS // max(result.coding.width, ROWS_FOR_A_PLOT if result.link.curved else 1))


def averages(result: Result, settings: Settings, most_rows: int = _MOST_ROWS) -> Averages:
    """For each case, the weighted mean of the predictions if every fitted row had the case's values."""
    cases = Cases(result, settings)
    most_rows = min(most_rows, max(ROWS_FOR_A_PLOT, _MOST_CELLS // cases.design.n))
    comparable = _comparable_rows(result, settings)
    with np.errstate(all="ignore"):
        if comparable is not None or result.row_selection.separated is not None or not cases.is_separable:
            among = (
                standing_for_all(result, most_rows)
                if comparable is None
                else comparable[subsample(len(comparable), most_rows)]
            )
            each = [{name: values[i] for name, values in cases.values.items()} for i in range(cases.design.n)]
            value, gradient = _over_changed_rows(result, with_sure_rows(result, among), each)
        elif result.link.curved:
            among = standing_for_all(result, most_rows)
            rows = result.design_among(among)
            linear = result.linear[among] + cases.rises(rows)
            value, pulls, gradient = over_rows(result, rows, linear, row_shares(result, among))
            gradient = cases.set_in(gradient, rows, pulls)
        else:
            gradient = cases.set_in(mean_row(result), result.design)
            value = (gradient - result.centres) @ result.estimate_about(result.centres)
    value[~cases.design.usable] = np.nan
    return Averages(result, value, np.nan_to_num(gradient, posinf=0, neginf=0), tuple(settings))


def _comparable_rows(result: Result, settings: Settings) -> np.ndarray | None:
    """The rows to average over where a level is tied to another feature, or None if all rows will do.

    "No internet" is one level of both the service and its support. Those rows could have no other level,
    so the other levels are compared on the other rows, if they are most.
    """
    relations = [relation for term, relation in _ties(result, settings) if len(term) == 1]
    if not relations:
        return None
    wanted = np.ones(result.n_used, dtype=bool)
    for entry in terms_reading(result, settings):
        if entry.is_category and entry is not result.coding.absorbed:
            ties = np.array([relation[entry.positions] for relation in relations]).T
            ties = np.pad(ties, ((entry.spare, 0), (0, 0))).round(6) + 0.0
            sets = np.unique(ties, axis=0, return_inverse=True)[1].ravel()
            own = sets[result.design.values[entry.variable]]
            largest = np.where(np.bincount(sets) > 1, np.bincount(own, minlength=sets.max() + 1), -1)
            wanted &= (own == largest.argmax()) & (largest.max() > 0)
    return None if wanted.all() or wanted.mean() < 0.5 else np.flatnonzero(wanted)


def average_move(
    result: Result, name: str, move: Callable[[np.ndarray], np.ndarray], given: Settings
) -> Averages:
    """The mean change in the predictions when a number moves from each row's own value."""
    rows = with_sure_rows(result, standing_for_all(result, _MOST_ROWS // 10))
    own = result.table[name].values[rows]
    with np.errstate(all="ignore"):
        value, gradient = _over_changed_rows(result, rows, [{**given, name: move(own)}, given])
    return Averages(result, value, np.nan_to_num(gradient), (name, *given)).differences([0], [1])


def averaged_linear(result: Result, settings: Settings) -> np.ndarray:
    """The average of the linear predictor alone, for any number of cases."""
    cases = Cases(result, settings)
    with np.errstate(all="ignore"):
        if cases.is_separable:
            values = cases.rise() + (mean_row(result) - result.centres) @ result.estimate_about(
                result.centres
            )
        else:
            # There may be far more cases than rows worth averaging over, so the loop is over the rows.
            features, values = features_of(result), np.zeros(cases.design.n)
            among = standing_for_all(result, int(np.clip(_MOST_CELLS // len(values), *_ROWS_FOR_POINTS)))
            for row, share in zip(result.rows[among], row_shares(result, among), strict=True):
                own = {name: feature.column.values[row] for name, feature in features.items()}
                values += share * result.predict_linear(typical_table(features, own | cases.values))
    values[~cases.design.usable] = np.nan
    return values


def over_rows(
    result: Result, rows: Design, linear: np.ndarray, shares: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From cases by rows of linear predictors: the averages, each row's pull on them, and their gradients."""
    pulls = result.link.slope(linear) * shares
    sums = moments(rows, result.centres, lambda part: pulls[:, part]).T
    return result.link.inverse(linear) @ shares, pulls, sums + np.outer(pulls.sum(axis=1), result.centres)


def standing_for_all(result: Result, most: int) -> np.ndarray | slice:
    """Positions among the fitted rows, evenly through the predictions, or all of them if they are few."""
    if result.n_used <= most:
        return slice(None)
    return np.sort(_by_prediction(result)[((np.arange(most) + 0.5) * result.n_used / most).astype(np.intp)])


@once_a_fit
def _by_prediction(result: Result) -> np.ndarray:
    return np.argsort(result.linear)


def _over_changed_rows(
    result: Result, rows: np.ndarray, cases: Sequence[Settings]
) -> tuple[np.ndarray, np.ndarray]:
    """The averages and their gradients, from a prediction for each of the table's `rows` in each case."""
    shares, found = shares_of(result, rows), []
    for case in cases:
        design, linear = changed_rows(result, rows, case)
        found.append(over_rows(result, design, linear[None], shares))
    return np.concatenate([value for value, _, _ in found]), np.vstack([gradient for _, _, gradient in found])


def changed_rows(result: Result, rows: np.ndarray, case: Settings) -> tuple[Design, np.ndarray]:
    """Some of the table's rows with the case's values in place of their own, and their linear predictors."""
    features = features_of(result)
    values = {
        name: np.broadcast_to(case[name], len(rows)) if name in case else feature.column.values[rows]
        for name, feature in features.items()
    }
    design = result.design_of(typical_table(features, values))
    linear = result.solution.values(design)
    if (separated := result.row_selection.separated) is not None:
        # Such a row keeps its sure outcome, unless the case changes what made it sure.
        sure = separated[rows] & ~(design.usable & estimable_rows(result, design))
        linear[sure] = result.link.apply(result.target_values(result.table, rows[sure]))
    return design, linear
