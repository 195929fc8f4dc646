"""Predictions averaged over the fitted rows, with some features set to chosen values.

Adjusted means, the lines in plots and every effect in words are these, or differences between them.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.fitting.coding import CodedTerm
from linreg_gui.model.fitting.cross_products import moments
from linreg_gui.model.fitting.design import Design
from linreg_gui.model.fitting.inference import Estimates
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import term_columns
from linreg_gui.model.predicting.typical_rows import typical_table
from linreg_gui.model.subsample import subsample

from .features import features_of, once_a_fit, terms_reading

# For each feature that is set, one value or one for each case, in the terms of `Feature.column.values`.
Settings = Mapping[str, np.ndarray | float]
Positions = np.ndarray | slice | list[int]

# How many numbers an array of cases by coefficients, or of cases by rows, may hold.
_MOST_CELLS = 4_000_000
_FEWEST_ROWS, _ROWS_FOR_POINTS = 2_000, (20, 400)


@dataclass(frozen=True, eq=False)
class Averages:
    """One value a case, on the scale of the formula's target."""

    result: Result
    value: np.ndarray
    # Cases by coefficients: how each value moves with the coefficients.
    gradient: np.ndarray
    # The features that were set.
    names: tuple[str, ...]

    def differences(self, of: Positions, less: Positions) -> Averages:
        gradient = self.gradient[of] - self.gradient[less]
        return replace(self, value=self.value[of] - self.value[less], gradient=gradient)

    def estimates(self, hide: bool = True) -> Estimates:
        """`hide` puts NaN for what the data cannot say, such as a combination of levels that no row has."""
        found, known = self.result.contrasts(self.gradient), self.estimable if hide else True
        return Estimates(*(np.where(known, values, np.nan) for values in vars(found).values()))

    @property
    def estimable(self) -> np.ndarray:
        result, estimable = self.result, np.isfinite(self.value)
        for j, relation in result.aliasing.items():
            term = result.coding.coefficients[j].term
            # A wholly redundant main effect has left the model, so other features need not hold it fixed.
            gone = len(term) == 1 and not any(
                result.kept[entry.positions].any() for entry in result.coding.terms if entry.term == term
            )
            if not gone or not set(self.names).isdisjoint(term_columns(term)):
                centred = self.gradient - np.outer(self.gradient[:, 0], result.centres)
                scale = (np.abs(centred) + result.spreads) @ np.abs(relation)
                estimable &= np.abs(centred @ relation) <= 1e-6 * scale
        return estimable


def most_cases(result: Result) -> int:
    """How many cases one call may ask for. Only a model with thousands of coefficients feels it."""
    return max(4, _MOST_CELLS // result.coding.width)


def averages(result: Result, settings: Settings) -> Averages:
    """For each case, the weighted mean of the predictions if every fitted row had the case's values."""
    cases = _Cases(result, settings)
    with np.errstate(all="ignore"):
        gradient = cases.gradient() if cases.is_separable else _row_by_row(result, cases.values)
        value = (gradient - result.centres) @ result.estimate_about(result.centres)
    value[~cases.design.usable] = np.nan
    return Averages(result, value, np.nan_to_num(gradient, posinf=0, neginf=0), tuple(settings))


def averaged_linear(result: Result, settings: Settings) -> np.ndarray:
    """The average of the linear predictor alone, for any number of cases."""
    cases, estimate = _Cases(result, settings), result.estimate_about(result.centres)
    with np.errstate(all="ignore"):
        if cases.is_separable:
            values = cases.rise(estimate) + (_mean_row(result) - result.centres) @ estimate
        else:
            values = _case_by_row(result, cases.values)
    values[~cases.design.usable] = np.nan
    return values


def row_shares(result: Result, among: np.ndarray | slice = slice(None)) -> np.ndarray:
    """Each fitted row's part in an average."""
    weights = np.ones(result.n_used)[among] if result.weights is None else result.weights[among]
    return weights / weights.sum()


@once_a_fit
def _mean_row(result: Result) -> np.ndarray:
    return _weighted_row(result, result.design, row_shares(result))


def _weighted_row(result: Result, design: Design, shares: np.ndarray) -> np.ndarray:
    return moments(design, result.centres, lambda part: shares[None, part])[:, 0] + result.centres


class _Cases:
    """A term is a factor that the case sets times one that the row keeps, so the rows need only one pass."""

    def __init__(self, result: Result, settings: Settings) -> None:
        moving, features = terms_reading(result, settings), features_of(result)
        coding = result.coding.only(moving)[0]
        table = typical_table({name: features[name] for name in coding.formula.features}, settings)
        self.result, self.design = result, Design(coding, table, slice(None))
        self.values = {name: table[name].values for name in settings if name in features}
        self.pieces = [p for entry in moving for p in entry.pieces if p.positions.stop > p.positions.start]
        self.set = {v for piece in self.pieces for v in piece.term if not set(v.columns).isdisjoint(settings)}
        # Not so for a variable such as a/b, of which only a is set.
        self.is_separable = all(set(variable.columns) <= set(settings) for variable in self.set)

    def gradient(self) -> np.ndarray:
        gradient = np.tile(_mean_row(self.result), (self.design.n, 1))
        for piece in self.pieces:
            (offset, factor), means = _factor(self.design, piece, self.set), self._kept_means(piece)
            gradient[:, piece.positions] = 0.0
            columns = piece.positions.start + offset[:, None] + np.arange(len(means))
            gradient[np.arange(self.design.n)[:, None], columns] = np.outer(factor, means)
        return gradient

    def rise(self, estimate: np.ndarray) -> np.ndarray:
        """How far each case's average lies above that of the rows as they are."""
        rise = np.zeros(self.design.n)
        for piece in self.pieces:
            (offset, factor), own = _factor(self.design, piece, self.set), estimate[piece.positions]
            factor *= np.correlate(own, self._kept_means(piece))[offset]
            rise += factor - _mean_row(self.result)[piece.positions] @ own
        return rise

    def _kept_means(self, piece: CodedTerm) -> np.ndarray:
        if self.set.issuperset(piece.term):
            return np.ones(1)
        offset, factor = _factor(self.result.design, piece, set(piece.term) - self.set)
        return np.bincount(offset, factor * row_shares(self.result))


def _factor(design: Design, entry: CodedTerm, variables: Collection[Expr]) -> tuple[np.ndarray, np.ndarray]:
    """What some of a term's variables add to each row's column within the term, and their product."""
    offset, factor, stride = np.zeros(design.n, np.intp), np.ones(design.n), 1
    for variable in entry.term:
        if variable not in entry.skipped:
            factor *= design.values[variable] if variable in variables else 1
            continue
        if variable in variables:
            codes = design.values[variable] - entry.skipped[variable]
            offset += codes.clip(0) * stride
            factor *= codes >= 0
        stride *= len(design.coding.levels[variable]) - entry.skipped[variable]
    return offset, factor


def _row_by_row(result: Result, settings: Mapping[str, np.ndarray]) -> np.ndarray:
    features, cases = features_of(result), list(zip(*settings.values(), strict=True))
    among = subsample(result.n_used, max(_FEWEST_ROWS, _MOST_CELLS // len(cases)))
    own = {name: feature.column.values[result.rows[among]] for name, feature in features.items()}
    tables = (typical_table(features, own | dict(zip(settings, case, strict=True))) for case in cases)
    shares = row_shares(result, among)
    return np.array([_weighted_row(result, Design(result.coding, t, slice(None)), shares) for t in tables])


def _case_by_row(result: Result, settings: Mapping[str, np.ndarray]) -> np.ndarray:
    """The same sum the other way round, for when there are more cases than rows worth averaging over."""
    features, count = features_of(result), max(map(len, settings.values()))
    among = subsample(result.n_used, int(np.clip(_MOST_CELLS // count, *_ROWS_FOR_POINTS)))
    total = np.zeros(count)
    for row, share in zip(result.rows[among], row_shares(result, among), strict=True):
        own = {name: feature.column.values[row] for name, feature in features.items()}
        total += share * result.predict_values(typical_table(features, own | dict(settings)))
    return total
