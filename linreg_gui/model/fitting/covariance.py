"""The covariance of the estimates, classical or robust, in the solution's orthonormal basis."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.formulas.spec import ErrorKind, Errors
from linreg_gui.model.numerics.distributions import t_critical
from linreg_gui.model.refusal import Refusal

from .cross_products import add_group_products, has_wide_term
from .solved import SolvedFit

# Above this a row decides its own fitted value, and what divides by 1 - leverage is undefined.
FULL_LEVERAGE = 1 - 1e-10
# Newey-West holds this many numbers at most: one for each coefficient and step of lag.
_MOST_LAGGED = 20_000_000
# Products taken before the change of basis lose the square of the condition. This leaves 10 digits.
_SAFE_CONDITION = 700
_GROUPS_AT_ONCE = 4_096


@dataclass(frozen=True, eq=False)
class Covariance:
    # Rank by rank. The coefficients' covariance is raw_basis @ matrix @ raw_basis.T. NaN if undefined.
    matrix: np.ndarray
    # The degrees of freedom for t and F.
    df: int
    groups: int | None = None
    lag: int | None = None
    # Set where the matrix is this times the identity, which spares a multiplication.
    variance: float | None = None

    @property
    def defined(self) -> bool:
        return bool(np.isfinite(self.matrix).all())

    def critical(self, level: float) -> float:
        """The standard errors on each side of an interval."""
        return t_critical(level, self.df)

    def standard_errors(self, directions: np.ndarray) -> np.ndarray:
        """The standard error along each row of `directions`, given in the orthonormal basis."""
        scaled = directions @ self.matrix if self.variance is None else directions * self.variance
        return np.sqrt(np.maximum(np.einsum("ij,ij->i", scaled, directions), 0))

    def of_coefficients(self, directions: np.ndarray) -> np.ndarray:
        """The same for directions of any size, whose squares may be past the range of a float."""
        sizes = np.abs(directions).max(axis=1, initial=0)
        return self.standard_errors(directions / np.where(sizes > 0, sizes, 1)[:, None]) * sizes


def estimate_covariance(fit: SolvedFit, errors: Errors) -> Covariance:
    n, rank, df = fit.n_used, fit.rank, fit.df_resid
    undefined = Covariance(np.full((rank, rank), np.nan), df)
    if df == 0:
        return undefined
    match errors.kind:
        case ErrorKind.CLASSICAL:
            variance = fit.solution.rss / df
            return Covariance(np.eye(rank) * variance, df, variance=variance)
        case ErrorKind.CLUSTER:
            return _clustered(fit, str(errors.cluster))
        case ErrorKind.NEWEY_WEST:
            return _newey_west(fit, int(4 * (n / 100) ** (2 / 9)) if errors.lag is None else errors.lag)
        case ErrorKind.HC0 | ErrorKind.HC1:
            scale: np.ndarray | float = 1.0 if errors.kind is ErrorKind.HC0 else np.sqrt(n / df)
        case ErrorKind.HC2 | ErrorKind.HC3:
            if fit.leverage.max() > FULL_LEVERAGE:
                return undefined
            scale = 1 / (np.sqrt(1 - fit.leverage) if errors.kind is ErrorKind.HC2 else 1 - fit.leverage)
    # These are fourth powers of the data, which overflow unless the residuals are brought near 1.
    size = float(np.abs(fit.weighted_residuals).max()) or 1.0
    products = fit.orthonormal_products((fit.weighted_residuals * (scale / size)) ** 2)
    return Covariance(products[:-1, :-1] * size**2, df)


def _scores(fit: SolvedFit, order: np.ndarray | None = None) -> Iterator[tuple[slice, np.ndarray]]:
    residuals = fit.weighted_residuals if order is None else fit.weighted_residuals[order]
    for part, block in fit.orthonormal_blocks(order):
        block *= residuals[part]
        yield part, block


def _clustered(fit: SolvedFit, name: str) -> Covariance:
    """The rows are taken a group at a time, so that memory does not grow with the number of groups."""
    column = fit.table[name]
    labels = (column.as_category if column.unparsed else column).values[fit.rows]
    order = np.argsort(labels)
    labels = labels[order]
    starts = np.flatnonzero(np.append(True, labels[1:] != labels[:-1]))
    matrix = _sparse_sums(fit, order, [starts]) if _is_sparse(fit) else _dense_sums(fit, order, starts)
    groups = len(starts)
    factor = groups / (groups - 1) * (fit.n_used - 1) / fit.df_resid if groups > 1 else np.nan
    return Covariance(matrix * factor, groups - 1, groups=groups)


def _is_sparse(fit: SolvedFit) -> bool:
    return has_wide_term(fit.design) and fit.solution.condition < _SAFE_CONDITION


def _sparse_sums(fit: SolvedFit, order: np.ndarray, groupings: Iterable[np.ndarray]) -> np.ndarray:
    """As `_dense_sums`, added up over `groupings`, in time that does not grow with a category's levels."""
    solution = fit.solution
    factors = fit.residuals if fit.weights is None else fit.residuals * fit.weights
    # These are fourth powers of the data, which overflow unless the residuals are brought near 1.
    size = float(np.abs(factors).max()) or 1.0
    products = np.zeros((fit.coding.width, fit.coding.width))
    for starts in groupings:
        edges = np.append(starts, len(order))
        for first in range(0, len(starts), _GROUPS_AT_ONCE):
            ends = edges[first : first + _GROUPS_AT_ONCE + 1]
            among, groups = order[ends[0] : ends[-1]], np.repeat(np.arange(len(ends) - 1), np.diff(ends))
            design = fit.design_among(among)
            add_group_products(products, design, solution.shift, factors[among] / size, groups)
    return (solution.basis * size).T @ products @ (solution.basis * size)


def _dense_sums(fit: SolvedFit, order: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The cross-products of each group's summed scores. In `order`, the groups begin at `starts`."""
    matrix, unfinished = np.zeros((fit.rank, fit.rank)), np.zeros((fit.rank, 1))
    for part, scores in _scores(fit, order):
        first, last = np.searchsorted(starts, (part.start, part.stop))
        cuts = np.append(0, starts[first:last] - part.start + 1)
        sums = np.add.reduceat(np.hstack([unfinished, scores]), cuts, axis=1)
        matrix += sums[:, :-1] @ sums[:, :-1].T
        unfinished = sums[:, -1:]
    return matrix + unfinished @ unfinished.T


def _newey_west(fit: SolvedFit, lag: int) -> Covariance:
    """Bartlett's weights are the overlaps of moving windows, so one pass serves any lag."""
    lag = min(lag, fit.n_used - 1)
    if lag * fit.rank > _MOST_LAGGED:
        raise Refusal(f"With {fit.rank:,} coefficients the lag can be up to {_MOST_LAGGED // fit.rank:,}.")
    if _is_sparse(fit) and lag**2 < fit.rank:
        # The windows fall into lag + 1 ways of cutting the rows into runs.
        rows = np.arange(fit.n_used)
        cuts = (np.append(0, rows[offset + 1 :: lag + 1]) for offset in range(lag + 1))
        return Covariance(_sparse_sums(fit, rows, cuts) / (lag + 1), fit.df_resid, lag=lag)
    matrix = np.zeros((fit.rank, fit.rank))
    running = np.zeros((fit.rank, lag + 1))
    for _, scores in _scores(fit):
        running = np.hstack([running, running[:, -1:] + np.cumsum(scores, axis=1)])
        windows = running[:, lag + 1 :] - running[:, : -lag - 1]
        matrix += windows @ windows.T
        running = running[:, -lag - 1 :]
    overhang = running[:, -1:] - running[:, :-1]
    return Covariance((matrix + overhang @ overhang.T) / (lag + 1), fit.df_resid, lag=lag)
