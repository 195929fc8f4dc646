"""What the solver finds: the coefficients, and an orthonormal basis for the model's columns."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.design.coding import CodedTerm
from linreg_gui.model.design.cross_products import combined, mapped_blocks
from linreg_gui.model.design.matrix import Design
from linreg_gui.model.numerics import double_double as dd

REFINING_ROWS = 2_048


@dataclass(frozen=True, eq=False)
class Absorbed:
    """A category whose columns are never written out. Each of its levels is an axis of its own."""

    entry: CodedTerm
    # Each fitted row's level.
    codes: np.ndarray
    # One over each level's total weight, and 0 for a reference level, which has no column.
    inverse_weights: np.ndarray

    @property
    def skipped(self) -> int:
        return self.entry.spare

    def by_level(self, weights: np.ndarray) -> np.ndarray:
        """The levels' part of each row of weights for the coefficients."""
        return np.pad(weights[:, self.entry.positions], ((0, 0), (self.skipped, 0)))

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.codes, values, len(self.inverse_weights))


@dataclass(frozen=True, eq=False)
class Solution:
    """The fit y - y_shift = shifted @ (x - shift). Redundant columns have zeros throughout."""

    kept: np.ndarray
    shift: np.ndarray
    y_shift: float
    shifted: np.ndarray
    # The coefficients for unshifted data.
    estimate: np.ndarray
    # basis.T @ (x - shift) has orthonormal rows over the weighted data, one for each kept column in order.
    # Absorbed levels have no row there, and the others are orthogonal to them.
    basis: np.ndarray
    # The same for unshifted x. With nothing absorbed, inv(X'WX) = raw_basis @ raw_basis.T.
    raw_basis: np.ndarray
    # The target in that basis. Its squares are the sequential sums of squares.
    effects: np.ndarray
    # For each redundant column, weights v with v @ (x - shift) = 0 on every fitted row.
    aliasing: dict[int, np.ndarray]
    # The length of each shifted, weighted column.
    lengths: np.ndarray
    # The sums of squares that the features account for, and that they leave.
    explained: float
    rss: float
    # The weighted mean of each shifted column, which an intercept brings at no cost.
    means: np.ndarray | None = None
    # Kept where they were found in double-double, since float64 could not reproduce them.
    residuals: np.ndarray | None = None
    absorbed: Absorbed | None = None
    # `shifted` in double-double, where the terms cancel so nearly that float64 would spoil predictions.
    exact: dd.Pair | None = None

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.kept))

    @property
    def condition(self) -> float:
        """About how much collinearity magnifies rounding."""
        return float(np.linalg.norm(self.basis * self.lengths[:, None], axis=1).max(initial=1))

    @property
    def raw_lengths(self) -> np.ndarray:
        """At most the length of each column before its shift, which is what rounding goes by."""
        return self.lengths + np.abs(self.shift) * self.lengths[0]

    def axes(self, design: Design) -> Iterator[tuple[slice, np.ndarray]]:
        """Some rows in the orthonormal basis, a block at a time."""
        return mapped_blocks(design, self.shift, self.basis)

    def values(self, design: Design) -> np.ndarray:
        """The fit on any rows. NaN where one lacks a feature or has a level that the model never saw."""
        with np.errstate(all="ignore"):
            if self.exact is None:
                values = combined(design, self.shift, self.shifted)
            else:
                values = np.empty(design.n)
                for part in design.parts(REFINING_ROWS):
                    values[part] = dd.combine(self.exact, design.exact_block(part, self.shift))[0]
        values += self.y_shift
        if not design.complete:
            values[~design.usable] = np.nan
        return values
