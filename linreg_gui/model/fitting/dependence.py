"""Which rows' errors may be alike. A robust covariance is S'KS, where S holds the rows' scores.

K is diagonal for independent rows, has a block for each cluster, and has a band for rows near in time.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.design.cross_products import add_group_products, group_sums
from linreg_gui.model.formulas.column_roles import group_codes
from linreg_gui.model.formulas.spec import Errors
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column

from .solved import SolvedFit

# The most numbers held for sums by cluster, and for Newey-West's windows.
_MOST_SUMS, _MOST_LAGGED = 4_000_000, 20_000_000
# Products taken before the change of basis lose the square of the condition. This leaves 10 digits.
_SAFE_CONDITION = 700
_GROUPS_AT_ONCE = 4_096


@dataclass(frozen=True, eq=False)
class Independent:
    fit: SolvedFit
    # K's diagonal.
    factors: np.ndarray | float

    def products(self) -> np.ndarray:
        """S'KS in the orthonormal basis."""
        if np.ndim(self.factors):
            return self.fit.score_products(self.factors)
        return self.fit.plain_score_products * self.factors

    def times(self, values: np.ndarray) -> np.ndarray:
        """K @ values."""
        return values * self.factors

    def by_level(self, values: np.ndarray, codes: np.ndarray, count: int) -> np.ndarray:
        """v'Kv for each level, where v is `values` on the level's rows and 0 elsewhere."""
        return np.bincount(codes, values * values * self.factors, count)


class Clusters:
    def __init__(self, fit: SolvedFit, name: str) -> None:
        column = fit.table[name]
        self.fit, self.codes = fit, _groups(fit, column)
        sizes = np.bincount(self.codes)
        self._span, self.count = len(sizes), int(np.count_nonzero(sizes))
        self.factor = self.count / (self.count - 1 or np.nan) * (fit.n_cases - 1) / fit.df_resid
        # For each absorbed level, whether all of its rows are in one cluster.
        self.confined = np.ones(0, dtype=bool)
        if absorbed := fit.solution.absorbed:
            self.confined = np.ones(len(absorbed.inverse_weights), dtype=bool)
            if absorbed.entry.variable.columns != (name,):
                home = np.empty(len(self.confined), np.intp)
                home[absorbed.codes] = self.codes
                self.confined[absorbed.codes[home[absorbed.codes] != self.codes]] = False

    def products(self) -> np.ndarray:
        fit, solution = self.fit, self.fit.solution
        # A level's scores add up to zero, so a level within one cluster adds nothing to that cluster's.
        others, places = fit.coding.without_absorbed
        if self.confined.all() and self._span * others.width <= _MOST_SUMS:
            design = fit.design.under(others)
            sums = group_sums(design, solution.shift[places], self.codes, self._span, fit.scores)
            sums = solution.basis[places].T @ sums
            return sums @ sums.T * self.factor
        order = np.argsort(self.codes)
        starts = np.flatnonzero(np.diff(self.codes[order], prepend=-1))
        if _is_sparse(fit):
            return _sparse_sums(fit, order, fit.scores[order], [starts]) * self.factor
        matrix, unfinished = np.zeros((fit.n_axes, fit.n_axes)), np.zeros((fit.n_axes, 1))
        for part, scores in _score_blocks(fit, order, fit.scores[order]):
            first, last = np.searchsorted(starts, (part.start, part.stop))
            cuts = np.append(0, starts[first:last] - part.start + 1)
            sums = np.add.reduceat(np.hstack([unfinished, scores]), cuts, axis=1)
            matrix += sums[:, :-1] @ sums[:, :-1].T
            unfinished = sums[:, -1:]
        return (matrix + unfinished @ unfinished.T) * self.factor

    def times(self, values: np.ndarray) -> np.ndarray:
        return (np.bincount(self.codes, values) * self.factor)[self.codes]

    def by_level(self, values: np.ndarray, codes: np.ndarray, count: int) -> np.ndarray:
        pairs, which = np.unique(self.codes * count + codes, return_inverse=True)
        return np.bincount(pairs % count, np.bincount(which, values) ** 2, count) * self.factor


class Neighbours:
    """Newey-West. The rows stand in a line in order of time, with `lag` empty places between series."""

    def __init__(self, fit: SolvedFit, errors: Errors) -> None:
        keys = [fit.table[name].values[fit.design.rows] for name in reversed(errors.time)]
        keys += [] if errors.panel is None else [_groups(fit, fit.table[errors.panel])]
        order = np.lexsort(keys) if keys else slice(None)
        # The positions in that order at which a new series begins.
        breaks = (
            np.zeros(0, np.intp) if errors.panel is None else np.flatnonzero(np.diff(keys[-1][order])) + 1
        )
        longest = int(np.diff(breaks, prepend=0, append=fit.n_used).max())
        lag = int(4 * (longest / 100) ** (2 / 9)) if errors.lag is None else errors.lag
        self.fit, self.lag = fit, min(lag, longest - 1)
        most = _MOST_LAGGED // max(fit.n_axes, len(breaks), 1)
        if self.lag > most:
            raise Refusal(f"In a model of this size the lag can be up to {most:,}.")
        self._length, self._moved = fit.n_used + len(breaks) * self.lag, bool(keys)
        self._places = np.arange(fit.n_used)
        if keys:
            self._places[order] = self._places + self.lag * np.searchsorted(breaks, self._places, "right")

    def products(self) -> np.ndarray:
        """Bartlett's weights are the overlaps of moving windows, so one pass serves any lag."""
        fit, lag = self.fit, self.lag
        order, scores = self._in_line(np.arange(fit.n_used)), self._in_line(fit.scores)
        if _is_sparse(fit) and lag**2 < fit.rank:
            # The windows fall into lag + 1 ways of cutting the line into runs.
            cuts = (np.append(0, np.arange(offset + 1, len(order), lag + 1)) for offset in range(lag + 1))
            return _sparse_sums(fit, order, scores, cuts) / (lag + 1)
        matrix, running = np.zeros((fit.n_axes, fit.n_axes)), np.zeros((fit.n_axes, lag + 1))
        for _, block in _score_blocks(fit, order if self._moved else slice(None), scores):
            running = np.hstack([running, running[:, -1:] + np.cumsum(block, axis=1)])
            windows = running[:, lag + 1 :] - running[:, : -lag - 1]
            matrix += windows @ windows.T
            running = running[:, -lag - 1 :]
        overhang = running[:, -1:] - running[:, :-1]
        return (matrix + overhang @ overhang.T) / (lag + 1)

    def times(self, values: np.ndarray) -> np.ndarray:
        line, size = np.pad(self._in_line(values), self.lag), self.lag + 1
        for _ in range(2):
            running = np.append(0, np.cumsum(line))
            line = running[size:] - running[:-size]
        return line[self._places] / size

    def by_level(self, values: np.ndarray, codes: np.ndarray, count: int) -> np.ndarray:
        keys = codes * (self._length + self.lag) + self._places
        order = np.argsort(keys)
        keys, values, codes = np.append(keys[order], np.iinfo(np.intp).max), values[order], codes[order]
        found, first, ahead = np.bincount(codes, values * values, count), np.arange(len(order)), 1
        while len(first := first[keys[first + ahead] - keys[first] <= self.lag]):
            weights = 1 - (keys[first + ahead] - keys[first]) / (self.lag + 1)
            found += 2 * np.bincount(codes[first], weights * values[first] * values[first + ahead], count)
            ahead += 1
        return found

    def _in_line(self, values: np.ndarray) -> np.ndarray:
        if not self._moved:
            return values
        line = np.zeros(self._length, values.dtype)
        line[self._places] = values
        return line


Dependence = Independent | Clusters | Neighbours


def _groups(fit: SolvedFit, column: Column) -> np.ndarray:
    known = (variable for variable in fit.coding.levels if variable.columns == (column.name,))
    if variable := next(known, None):
        return fit.design.values[variable]
    return group_codes(column.as_category if column.unparsed else column, fit.rows)


def _score_blocks(
    fit: SolvedFit, order: np.ndarray | slice, scores: np.ndarray
) -> Iterator[tuple[slice, np.ndarray]]:
    for part, block in fit.solution.axes(fit.design_among(order)):
        block *= scores[part]
        yield part, block


def _is_sparse(fit: SolvedFit) -> bool:
    solution, (_, _, wide_terms) = fit.solution, fit.coding.divided
    return not solution.absorbed and bool(wide_terms) and solution.condition < _SAFE_CONDITION


def _sparse_sums(
    fit: SolvedFit, order: np.ndarray, scores: np.ndarray, groupings: Iterable[np.ndarray]
) -> np.ndarray:
    """The cross-products of each group's summed scores, in time that does not grow with a category's levels.

    Each of `groupings` holds the places in `order` at which groups begin.
    """
    solution = fit.solution
    # These are fourth powers of the data, which overflow unless the residuals are brought near 1.
    size = float(np.abs(scores).max()) or 1.0
    products = np.zeros((fit.coding.width, fit.coding.width))
    for starts in groupings:
        edges = np.append(starts, len(order))
        for first in range(0, len(starts), _GROUPS_AT_ONCE):
            ends = edges[first : first + _GROUPS_AT_ONCE + 1]
            part, groups = slice(ends[0], ends[-1]), np.repeat(np.arange(len(ends) - 1), np.diff(ends))
            add_group_products(
                products, fit.design_among(order[part]), solution.shift, scores[part] / size, groups
            )
    return (solution.basis * size).T @ products @ (solution.basis * size)
