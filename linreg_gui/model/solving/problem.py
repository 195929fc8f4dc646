"""A least-squares problem as the solver sees it: whole, or within the levels of an absorbed category."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linreg_gui.model.design.cross_products import cross_products, group_sums
from linreg_gui.model.design.matrix import Design, middling
from linreg_gui.model.progress import Progress

from .solution import Absorbed, Solution

# Relative errors worth more work. A small problem is cheap to refine, so it is held to a higher standard.
_SMALL_WORK, _SMALL_ERROR, _LARGE_ERROR = 200_000, 1e-14, 1e-10


class Problem:
    """Without `refined`, float64 is good enough and double-double is never used."""

    def __init__(
        self, design: Design, y: np.ndarray, weights: np.ndarray | None, progress: Progress, refined: bool
    ) -> None:
        self.design, self.y, self.weights, self.progress, self.refined = design, y, weights, progress, refined
        self.width = design.coding.width
        self.shift = design.typical_row
        self.intercept = design.coding.formula.intercept
        self.y_shift = float(middling(y[:: design.n // 32 + 1])) if self.intercept else 0.0
        small = refined and design.n * self.width**2 <= _SMALL_WORK
        self.tolerated = _SMALL_ERROR if small else _LARGE_ERROR

    def products(self) -> tuple[np.ndarray, np.ndarray]:
        """The cross-products of `blocks`, and the lengths to which their rounding is in proportion."""
        found = cross_products(self.design, self.shift, self.y, self.y_shift, self.weights, self.progress)
        return found, np.sqrt(np.diag(found))

    def lengths(self, triangle: np.ndarray) -> np.ndarray:
        """Of the shifted, weighted columns and the target, given the triangular factor of `blocks`."""
        return np.hypot.reduce(triangle, axis=0, initial=0.0)

    def blocks(self) -> Iterator[np.ndarray]:
        """Shifted, weighted blocks with the target as their last row."""
        for part, block in self.design.blocks(self.shift, spare=1):
            self.progress(part.start / self.design.n)
            np.subtract(self.y[part], self.y_shift, out=block[-1])
            self._centre(part, block)
            if self.weights is not None:
                block *= np.sqrt(self.weights[part])
            yield block

    def unshifted(self, shifted: np.ndarray) -> np.ndarray:
        raw = shifted.copy()
        raw[:1] -= self.shift @ shifted
        return raw

    def finished(self, solution: Solution) -> Solution:
        return solution

    def _centre(self, part: slice, block: np.ndarray) -> None:
        pass


class WithinLevels(Problem):
    """The other columns and the target, each less its mean in the row's level.

    A reference level has no column, so its rows stay as they are, and the intercept becomes its indicator.
    """

    def __init__(self, design: Design, y: np.ndarray, weights: np.ndarray | None, progress: Progress) -> None:
        entry = design.coding.absorbed
        assert entry is not None
        others, self._places = design.coding.without_absorbed
        super().__init__(design.under(others), y, weights, progress, refined=False)
        self._whole_width = design.coding.width
        codes, count = design.values[entry.variable], entry.spare + entry.width
        self._sums = group_sums(self.design, self.shift, codes, count, weights, y, self.y_shift)
        self._totals = self._sums[0] if self.intercept else np.bincount(codes, weights, count).astype(float)
        inverse = 1 / self._totals
        inverse[: entry.spare] = 0.0
        self._absorbed, self._means = Absorbed(entry, codes, inverse), self._sums * inverse
        self._between = self._means @ self._sums.T

    def products(self) -> tuple[np.ndarray, np.ndarray]:
        found, lengths = super().products()
        found -= self._between
        if self.intercept:
            # The reference level's sums are known without that subtraction.
            found[0] = found[:, 0] = self._sums[:, 0]
            lengths[0] = np.sqrt(found[0, 0])
        return found, lengths

    def lengths(self, triangle: np.ndarray) -> np.ndarray:
        return np.hypot(super().lengths(triangle), np.sqrt(np.diag(self._between)))

    def finished(self, solution: Solution) -> Solution:
        """The same in terms of every coefficient."""
        absorbed, totals = self._absorbed, self._totals
        means = self._means[:, absorbed.skipped :]

        def whole(others: np.ndarray, levels: np.ndarray | float) -> np.ndarray:
            values = np.empty((self._whole_width, *others.shape[1:]), others.dtype)
            values[self._places], values[absorbed.entry.positions] = others, levels
            return values

        effects, rows = means[-1] - solution.shifted @ means[:-1], means[:-1].T @ -solution.basis
        if self.intercept:
            centred = self._sums[-1] / totals - self._sums[-1].sum() / totals.sum()
            between = float(totals @ centred**2)
        else:
            between = float(self._between[-1, -1])
        return replace(
            solution,
            kept=whole(solution.kept, True),
            shift=whole(solution.shift, 0.0),
            shifted=whole(solution.shifted, effects),
            estimate=whole(solution.estimate, effects),
            basis=whole(solution.basis, rows),
            raw_basis=whole(solution.raw_basis, rows),
            aliasing={int(self._places[j]): whole(v, -v @ means[:-1]) for j, v in solution.aliasing.items()},
            lengths=whole(solution.lengths, np.sqrt(totals[absorbed.skipped :])),
            explained=solution.explained + between,
            means=whole(self._sums[:-1].sum(axis=1), totals[absorbed.skipped :]) / totals.sum(),
            absorbed=absorbed,
        )

    def _centre(self, part: slice, block: np.ndarray) -> None:
        block -= self._means.take(self._absorbed.codes[part], axis=1)
