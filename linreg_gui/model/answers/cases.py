"""Cases that set some features, while every fitted row keeps its own values of the rest.

A term is then a factor that the case sets times one that the row keeps, so the rows need only one pass.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping

import numpy as np

from linreg_gui.model.design.coding import CodedTerm
from linreg_gui.model.design.matrix import Design
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.predicting.typical_rows import typical_table
from linreg_gui.model.subsample import subsample

from .features import features_of, once_a_fit, terms_reading

# For each feature that is set, one value or one for each case, in the terms of `Feature.column.values`.
Settings = Mapping[str, np.ndarray | float]


def row_shares(result: Result, among: np.ndarray | slice = slice(None)) -> np.ndarray:
    """Each row's part in an average over the fitted rows, or over the positions `among` them."""
    weights = (np.broadcast_to(1.0, result.n_used) if result.weights is None else result.weights)[among]
    return weights / weights.sum()


def with_sure_rows(result: Result, among: np.ndarray | slice = slice(None)) -> np.ndarray:
    """The table's rows at positions `among` the fitted ones, and as large a share of the separated rows."""
    rows = result.rows[among]
    if result.row_selection.separated is None:
        return rows
    sure = np.flatnonzero(result.row_selection.separated)
    return np.append(rows, sure[subsample(len(sure), len(sure) * len(rows) // result.n_used)])


def weights_of(result: Result, rows: np.ndarray) -> np.ndarray:
    weights = result.row_selection.weights(result.table, result.spec, rows, test=False)
    return np.ones(len(rows)) if weights is None else weights


def shares_of(result: Result, rows: np.ndarray) -> np.ndarray:
    """As `row_shares`, for any of the table's rows."""
    weights = weights_of(result, rows)
    return weights / weights.sum()


@once_a_fit
def mean_row(result: Result) -> np.ndarray:
    if result.working_weights is result.weights and result.solution.means is not None:
        return result.solution.means + result.centres
    return result.column_sums(row_shares(result)) + result.centres


class Cases:
    def __init__(self, result: Result, settings: Settings) -> None:
        moving, features = terms_reading(result, settings), features_of(result)
        coding = result.coding.only(moving)[0]
        table = typical_table({name: features[name] for name in coding.formula.features}, settings)
        self.result, self.design = result, Design(coding, table, slice(None))
        self.values = {name: table[name].values for name in settings if name in features}
        self.pieces = [piece for entry in moving for piece in entry.pieces if piece.width]
        self.set = {v for piece in self.pieces for v in piece.term if not set(v.columns).isdisjoint(settings)}
        # Not so for a variable such as a/b, of which only a is set.
        self.is_separable = all(set(variable.columns) <= set(settings) for variable in self.set)

    def rise(self) -> np.ndarray:
        """How far each case's mean linear predictor lies above that of the rows as they are."""
        result, rise = self.result, np.zeros(self.design.n)
        for piece in self.pieces:
            offset, factor = factor_of(self.design, piece, self.set)
            own = self._coefficients(piece)
            factor *= np.correlate(own, self._kept_sums(piece, result.design, None)[0])[offset]
            rise += factor - mean_row(result)[piece.positions] @ own
        return rise

    def rises(self, rows: Design) -> np.ndarray:
        """The same for each of some rows: cases by rows."""
        rises = np.zeros((self.design.n, rows.n))
        for piece in self.pieces:
            own = self._coefficients(piece)
            offset, factor = factor_of(self.design, piece, self.set)
            was, size = factor_of(rows, piece, piece.term)
            rises -= size * own[was]
            if self.set.issuperset(piece.term):
                rises += (factor * own[offset])[:, None]
            else:
                kept_offset, kept = factor_of(rows, piece, set(piece.term) - self.set)
                rises += np.outer(factor, kept) * own[offset[:, None] + kept_offset]
        return rises

    def set_in(self, sums: np.ndarray, rows: Design, shares: np.ndarray | None = None) -> np.ndarray:
        """`sums` of the rows' columns, as they would be in each case. `shares` are cases by rows."""
        sums = np.array(np.broadcast_to(sums, (self.design.n, self.result.coding.width)))
        for piece in self.pieces:
            offset, factor = factor_of(self.design, piece, self.set)
            kept = self._kept_sums(piece, rows, shares)
            sums[:, piece.positions] = 0.0
            columns = piece.positions.start + offset[:, None] + np.arange(kept.shape[1])
            sums[np.arange(self.design.n)[:, None], columns] = factor[:, None] * kept
        return sums

    def _coefficients(self, piece: CodedTerm) -> np.ndarray:
        return self.result.solution.shifted[piece.positions]

    def _kept_sums(self, piece: CodedTerm, rows: Design, shares: np.ndarray | None) -> np.ndarray:
        if self.set.issuperset(piece.term):
            return np.ones((1, 1)) if shares is None else shares.sum(axis=1, keepdims=True)
        offset, factor = factor_of(rows, piece, set(piece.term) - self.set)
        lines = [row_shares(self.result)] if shares is None else shares
        return np.array([np.bincount(offset, factor * line) for line in lines])


def factor_of(design: Design, entry: CodedTerm, variables: Collection[Expr]) -> tuple[np.ndarray, np.ndarray]:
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
