"""The covariance of the estimates, classical or robust, in the solution's orthonormal basis."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.model.design.cross_products import combined, group_sums
from linreg_gui.model.formulas.spec import ErrorKind, Errors
from linreg_gui.model.numerics.distributions import t_critical
from linreg_gui.model.solving.solution import Absorbed

from .dependence import Clusters, Dependence, Independent, Neighbours
from .solved import SolvedFit

# Above this a row decides its own fitted value, and what divides by 1 - leverage is undefined.
FULL_LEVERAGE = 1 - 1e-10
# A standard error is withheld if it cannot see more than this share of the estimate's variance.
_MOST_UNSEEN = 0.05
_SINGULAR = 1e-10


@dataclass(frozen=True, eq=False)
class Directions:
    """Weighted sums of the coefficients: a row of `axes` each, and their parts in any absorbed levels."""

    axes: np.ndarray
    # Each sum holds `own` times the level that `level` names,
    level: np.ndarray | None = None
    own: np.ndarray | float = 1.0
    # and its row of mix @ shared, where `shared` has a column for each level.
    shared: np.ndarray | None = None
    mix: np.ndarray | None = None


class LevelSpread:
    """The covariance of the absorbed levels' means, here with no correlation among them or with the axes."""

    def __init__(self, variances: np.ndarray) -> None:
        self.variances = variances

    @cached_property
    def with_axes(self) -> np.ndarray | None:
        """A row for each level."""
        return None

    def times(self, weights: np.ndarray) -> np.ndarray:
        return self.variances * weights

    def added(self, sums: Directions) -> np.ndarray:
        """What the levels add to the variance of each sum."""
        found = np.zeros(len(sums.axes))
        if sums.level is not None:
            found += sums.own**2 * self.variances[sums.level]
            if self.with_axes is not None:
                found += 2 * sums.own * np.einsum("ij,ij->i", self.with_axes[sums.level], sums.axes)
        if sums.shared is not None and sums.mix is not None and sums.shared.any():
            spread = np.array([self.times(row) if row.any() else row for row in sums.shared])
            across = sums.mix @ (sums.shared @ spread.T)
            if self.with_axes is not None:
                across += 2 * sums.axes @ (sums.shared @ self.with_axes).T
            if sums.level is not None:
                across += 2 * (sums.own * spread[:, sums.level]).T
            found += np.einsum("ij,ij->i", across, sums.mix)
        return found


class RobustLevelSpread(LevelSpread):
    def __init__(self, fit: SolvedFit, absorbed: Absorbed, dependence: Dependence) -> None:
        self._fit, self._absorbed, self._dependence = fit, absorbed, dependence
        # How far each row moves its level's mean.
        self._pulls = fit.scores * absorbed.inverse_weights[absorbed.codes]
        super().__init__(dependence.by_level(self._pulls, absorbed.codes, len(absorbed.inverse_weights)))

    @cached_property
    def with_axes(self) -> np.ndarray:
        fit, absorbed, solution = self._fit, self._absorbed, self._fit.solution
        if isinstance(self._dependence, Independent):
            (others, places), count = fit.coding.without_absorbed, len(self.variances)
            factors = self._pulls * self._dependence.times(fit.scores)
            sums = group_sums(
                fit.design.under(others), solution.shift[places], absorbed.codes, count, factors
            )
            own = np.pad(solution.basis[absorbed.entry.positions], ((absorbed.skipped, 0), (0, 0)))
            return sums.T @ solution.basis[places] + absorbed.sums(factors)[:, None] * own
        found = np.empty((len(self.variances), fit.n_axes))
        for j, axis in enumerate(solution.basis.T):
            found[:, j] = self._with(fit.scores * combined(fit.design, solution.shift, axis))
        return found

    def times(self, weights: np.ndarray) -> np.ndarray:
        return self._with(self._pulls * weights[self._absorbed.codes])

    def _with(self, pulls: np.ndarray) -> np.ndarray:
        return self._absorbed.sums(self._pulls * self._dependence.times(pulls))


@dataclass(frozen=True, eq=False)
class Covariance:
    # Among the axes of the basis. NaN if undefined.
    matrix: np.ndarray
    # The degrees of freedom for t and F. Infinite for z and chi-squared.
    df: float
    groups: int | None = None
    lag: int | None = None
    # Set where the matrix is this times the identity, which spares a multiplication.
    variance: float | None = None
    levels: LevelSpread | None = None
    # Where the errors are blind in some directions: the part of the unit covariance that lies in those,
    # less the share of the whole that can be overlooked. A sum is withheld if this gives it a variance.
    blind: Covariance | None = None

    @property
    def defined(self) -> bool:
        return bool(np.isfinite(self.matrix).all())

    def critical(self, level: float) -> float:
        """The standard errors on each side of an interval."""
        return t_critical(level, self.df)

    def variances(self, sums: Directions) -> np.ndarray:
        scaled = sums.axes @ self.matrix if self.variance is None else sums.axes * self.variance
        found = np.einsum("ij,ij->i", scaled, sums.axes)
        return found if self.levels is None else found + self.levels.added(sums)

    def standard_errors(self, sums: Directions) -> np.ndarray:
        found = np.sqrt(np.maximum(self.variances(sums), 0))
        return found if self.blind is None else np.where(self.blind.variances(sums) > 0, np.nan, found)

    def of_coefficients(self, sums: Directions) -> np.ndarray:
        """The same for sums of any size, whose squares may be past the range of a float."""
        if self.levels is not None:
            return self.standard_errors(sums)
        sizes = np.abs(sums.axes).max(axis=1, initial=0)
        return self.standard_errors(Directions(sums.axes / np.where(sizes > 0, sizes, 1)[:, None])) * sizes


def unit_covariance(fit: SolvedFit, variance: float = 1.0) -> Covariance:
    """`variance` times inv(X'WX)."""
    absorbed = fit.solution.absorbed
    levels = LevelSpread(absorbed.inverse_weights * variance) if absorbed else None
    return Covariance(np.eye(fit.n_axes) * variance, fit.df_tests, variance=variance, levels=levels)


def coefficient_directions(fit: SolvedFit) -> Directions:
    """Each coefficient by itself."""
    absorbed, width = fit.solution.absorbed, fit.coding.width
    if not absorbed:
        return Directions(fit.solution.raw_basis)
    level, own = np.zeros(width, np.intp), np.zeros(width)
    level[absorbed.entry.positions] = np.arange(absorbed.skipped, len(absorbed.inverse_weights))
    own[absorbed.entry.positions] = 1.0
    return Directions(fit.solution.raw_basis, level, own)


def estimate_covariance(fit: SolvedFit, errors: Errors) -> Covariance:
    if fit.df_resid == 0:
        return unit_covariance(fit, math.nan)
    match errors.kind:
        case ErrorKind.CLASSICAL:
            return unit_covariance(fit, fit.dispersion)
        case ErrorKind.CLUSTER:
            return _clustered(fit, Clusters(fit, str(errors.cluster)))
        case ErrorKind.NEWEY_WEST:
            neighbours = Neighbours(fit, errors)
            return replace(_robust(fit, neighbours), lag=neighbours.lag)
    # A counted row is that many independent cases.
    cases = 1.0 if fit.counts is None else fit.counts
    factors = (fit.n_cases / fit.df_resid if errors.kind is ErrorKind.HC1 else 1.0) / cases
    if errors.kind in (ErrorKind.HC2, ErrorKind.HC3):
        if fit.leverage.max() > FULL_LEVERAGE:
            return unit_covariance(fit, math.nan)
        factors = factors / (1 - fit.leverage) ** (1 if errors.kind is ErrorKind.HC2 else 2)
    return _robust(fit, Independent(fit, factors))


def _robust(fit: SolvedFit, dependence: Dependence) -> Covariance:
    absorbed, levels = fit.solution.absorbed, None
    if absorbed and isinstance(dependence, Clusters) and dependence.confined.all():
        levels = LevelSpread(np.zeros(len(dependence.confined)))
    elif absorbed:
        levels = RobustLevelSpread(fit, absorbed, dependence)
    return Covariance(dependence.products(), fit.df_tests, levels=levels)


def _clustered(fit: SolvedFit, clusters: Clusters) -> Covariance:
    """The fit takes up whatever lies within one cluster, so the residuals show nothing of its error."""
    found = replace(_robust(fit, clusters), df=clusters.count - 1, groups=clusters.count)
    if not found.defined or fit.solution.rss == 0:
        return found
    axes, absorbed = _confined_axes(fit, clusters, found.matrix), fit.solution.absorbed
    if not (axes.size or clusters.confined.any()):
        return found
    levels = LevelSpread(absorbed.inverse_weights * (clusters.confined - _MOST_UNSEEN)) if absorbed else None
    blind = Covariance(axes @ axes.T - _MOST_UNSEEN * np.eye(len(axes)), found.df, levels=levels)
    return replace(found, blind=blind)


def _confined_axes(fit: SolvedFit, clusters: Clusters, matrix: np.ndarray) -> np.ndarray:
    """Orthonormal axes for the model's columns, and mixtures of them, that are zero outside one cluster."""
    # With levels absorbed, the first axis is the reference level's indicator.
    known = int(fit.has_intercept and clusters.confined[:1].any())
    sizes, axes = np.linalg.eigh(matrix[known:, known:])
    typical = fit.solution.rss / fit.n_used
    axes = np.pad(axes[:, sizes <= _SINGULAR * sizes.max(initial=typical)], ((known, 0), (0, 0)))
    if axes.size:
        # Few clusters also leave the matrix singular. But only a confined column stays within the model's
        # span when each cluster's rows are multiplied by a number of their own.
        numbers = 1 + np.random.default_rng(0).permutation(clusters.codes.max() + 1) / clusters.count
        once, twice = (fit.orthonormal_products(numbers[clusters.codes] ** k)[:-1, :-1] for k in (1, 2))
        outside, mixtures = np.linalg.eigh(axes.T @ (twice - once @ once) @ axes)
        axes = axes @ mixtures[:, outside <= 100 * _SINGULAR]
    return np.hstack([np.eye(len(matrix), known), axes])
