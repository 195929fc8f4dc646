"""How far a forecast may miss when each period's error carries over into the next.

The errors follow an AR(1) process. Its coefficient, rho, is not fixed at an estimate: every value counts by
its restricted likelihood, since a short series cannot tell a slow return to the line from none at all.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.numerics.distributions import t_critical, t_p_values
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.table import Table

from .series import Series

_NODES, _ZOOMS = 21, 4
# Values of rho this far below the best in log likelihood count for nothing.
_NEGLIGIBLE = 8.0
_HALVINGS = 18


@dataclass(frozen=True, eq=False)
class _Refit:
    """Generalised least squares for one rho, as a correction to the ordinary fit."""

    rho: float
    log_likelihood: float
    correction: np.ndarray
    # The correction's covariance is variance * root @ root.T.
    root: np.ndarray
    variance: float


class LinkedErrors:
    """It works on rows of the fit's orthonormal coordinates, with the residual as one more."""

    def __init__(
        self, result: Result, series: Series, order: np.ndarray, progress: Progress = unwatched
    ) -> None:
        """`order` has the fitted rows by group and time. Rows on either side of a gap count as neighbours."""
        self._result, self._series = result, series
        self._scale = float(np.abs(result.weighted_residuals).max())
        starts = np.diff(series.codes[order], prepend=-1) != 0
        self._ends = order[np.roll(starts, -1)]
        self._first, self._last = (
            np.hstack([rows for _, rows in self._rows(at)]).T for at in (order[starts], self._ends)
        )
        absorbed = result.coding.absorbed
        # An absorbed group has no coordinates, so each series' own level is fitted here.
        self._has_levels = bool(
            absorbed and absorbed.variable.columns == tuple(g.name for g in series.groups)
        )
        self._add_up(order, starts, progress)
        self._df = len(order) - result.rank
        # Even steps in the angle put more values near 1, where forecasts are most sensitive to rho.
        low, high = -np.pi / 2, np.pi / 2
        for _ in range(_ZOOMS):
            edges = np.linspace(low, high, _NODES + 1)
            self._refits = [self._refit(rho) for rho in np.sin((edges[1:] + edges[:-1]) / 2)]
            logs = np.array([refit.log_likelihood for refit in self._refits])
            first, last = np.flatnonzero(logs > logs.max() - _NEGLIGIBLE)[[0, -1]]
            if last - first > _NODES // 2:
                break
            low, high = edges[max(first - 1, 0)], edges[min(last + 2, _NODES)]
        self._shares = np.exp(logs - logs.max()) / np.exp(logs - logs.max()).sum()
        self.rho = float(self._shares @ [refit.rho for refit in self._refits])

    def margins(
        self,
        cases: Table,
        last_rows: np.ndarray,
        nudged: tuple[Table, float] | None,
        summed: bool,
        carry_over: bool,
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A shift of the ordinary forecast, and half the interval's width for the average and for one case.

        `cases` has the coming periods of each group in `last_rows`. Where the target feeds its own lags,
        `nudged` has them as they would be after an error of that size in the first period.
        If `summed`, the intervals are for the running total of the forecasts.
        The shift is 0 unless `carry_over`, and then it is what is expected to remain of the latest error.
        """
        result, series, shape = self._result, self._series, (len(last_rows), cases.n_rows // len(last_rows))
        own = np.searchsorted(series.codes[self._ends], series.codes[last_rows]).clip(max=len(self._ends) - 1)
        ends = self._ends[own]
        # Held-out rows tell nothing of the error, and a group that was never fitted starts afresh.
        is_fitted = series.codes[ends] == series.codes[last_rows]
        unseen = np.where(is_fitted, series.numbers[last_rows] - series.numbers[ends], 1e12)[:, None]
        weights = np.full(len(own), result.total_weight / result.n_cases)
        if result.precisions is not None:
            weights = result.precisions[np.searchsorted(result.rows, ends)]
        root_weight = np.sqrt(weights)[:, None]
        axes, plain_echoes = self._coordinates(cases).reshape(*shape, -1), np.zeros(shape)
        if nudged:
            pulls = (self._coordinates(nudged[0]).reshape(axes.shape) - axes)[..., :-1] / nudged[1]
            plain_echoes = (
                np.nan_to_num(result.predict_values(nudged[0]) - result.predict_values(cases)).reshape(shape)
                / nudged[1]
            )
        plain_echoes[:, 0] = 1.0
        for_average, for_one = [], []
        for refit in self._refits:
            # What an error in the first period adds to each. The refit's lags have other coefficients.
            echoes = (
                _fed_back(plain_echoes, pulls @ refit.correction * self._scale) if nudged else plain_echoes
            )
            echoes = np.cumsum(echoes, axis=1) if summed else echoes
            ahead = _echoed(axes, echoes) * root_weight[..., None]
            rho, response, level = refit.rho, echoes.copy(), np.cumsum(echoes, axis=1) * root_weight
            for period in range(1, response.shape[1]):
                response[:, period] += rho * response[:, period - 1]
            carried = rho ** (unseen + 1) * response
            noise = np.cumsum(response**2, axis=1) + (rho * response) ** 2 * (1 - rho ** (2 * unseen)) / (
                1 - rho**2
            )
            moved = ahead - carried[..., None] * self._last[own, None]
            for_average.append(self._miss(refit, own, ahead, level, 0.0))
            for_one.append(self._miss(refit, own, moved, level - carried * self._last_root[own, None], noise))
        misses, shift = np.array(for_one), np.zeros(shape)
        if carry_over:
            shift = np.tensordot(self._shares, misses[:, 0], 1)
            misses[:, 0] -= shift
        unit = self._scale / root_weight
        average, one = self._covering(np.array(for_average)) * unit, self._covering(misses) * unit
        return shift * unit, np.minimum(average, one), one

    def _miss(
        self, refit: _Refit, own: np.ndarray, rows: np.ndarray, level: np.ndarray, noise: np.ndarray | float
    ) -> tuple[np.ndarray, np.ndarray]:
        """The centre and scale of a miss: `rows` of the correction, `level` of its group's, and noise."""
        if self._has_levels:
            sums, sizes = (each[own] for each in self._levels(refit.rho))
            rows = rows - (level / sizes[:, None])[..., None] * sums[:, None]
            noise = noise + level**2 / sizes[:, None]
        variance = refit.variance * (noise + ((rows[..., :-1] @ refit.root) ** 2).sum(axis=-1))
        return rows[..., :-1] @ refit.correction - rows[..., -1], np.sqrt(np.maximum(variance, 1e-300))

    def _coordinates(self, cases: Table) -> np.ndarray:
        """As rows with no residual."""
        design, solution = self._result.design_of(cases), self._result.solution
        with np.errstate(all="ignore"):
            axes = np.hstack([block for _, block in solution.axes(design)])
        return np.pad(np.nan_to_num(axes.T, posinf=0, neginf=0), ((0, 0), (0, 1)))

    def _rows(self, rows: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        result = self._result
        for part, block in result.weighted_blocks((np.cumsum(result.row_selection.train) - 1)[rows]):
            block[-1] /= self._scale
            yield part, block

    def _add_up(self, order: np.ndarray, starts: np.ndarray, progress: Progress) -> None:
        """Products of all rows, of each with the one before and of the ends, and each series' sums."""
        size, which = self._first.shape[1], np.cumsum(starts) - 1
        self._every, linked = np.zeros((2, size, size))
        constants = self._add_up_constants(order, starts)
        self._sums, before = np.zeros((2, *self._first.shape)), np.zeros((size, 1))
        for part, rows in self._rows(order):
            progress(part.start / len(order))
            self._every += rows @ rows.T
            linked += rows @ (np.hstack([before, rows[:, :-1]]) * ~starts[part]).T
            cuts = np.flatnonzero(np.diff(which[part], prepend=-1))
            for sums, constant in zip(self._sums, constants, strict=True):
                sums[which[part][cuts]] += np.add.reduceat(rows * constant[part], cuts, axis=1).T
            before = rows[:, -1:]
        self._linked, self._outer = linked + linked.T, self._first.T @ self._first + self._last.T @ self._last

    def _add_up_constants(self, order: np.ndarray, starts: np.ndarray) -> np.ndarray:
        """A series' constant, weighted as its rows are: on each row, and summed over its neighbours."""
        weights = self._result.weights
        roots = np.ones(len(order)) if weights is None else np.sqrt(self._result.by_table_row(weights)[order])
        ends = np.roll(starts, -1)
        constants = np.array([roots, np.roll(roots, 1) * ~starts + np.roll(roots, -1) * ~ends])
        self._first_root, self._last_root = roots[starts], roots[ends]
        self._sizes = np.add.reduceat(constants * roots, np.flatnonzero(starts), axis=1)
        return constants

    def _levels(self, rho: float) -> tuple[np.ndarray, np.ndarray]:
        """The whitened products of each series' constant with its rows, and with itself."""
        first, last, mix = self._first_root, self._last_root, np.array([1 + rho**2, -rho])
        outer = first[:, None] * self._first + last[:, None] * self._last
        sums = np.tensordot(mix, self._sums, 1) - rho**2 * outer
        return sums, mix @ self._sizes - rho**2 * (first**2 + last**2)

    def _refit(self, rho: float) -> _Refit:
        whitened = self._every - rho * self._linked + rho**2 * (self._every - self._outer)
        twice_log = len(self._ends) * np.log1p(-(rho**2))
        if self._has_levels:
            sums, sizes = self._levels(rho)
            whitened, twice_log = whitened - (sums.T / sizes) @ sums, twice_log - np.log(sizes).sum()
        sizes, axes = np.linalg.eigh(whitened[:-1, :-1])
        sizes = np.maximum(sizes, 1e-13)
        root = axes / np.sqrt(sizes)
        explained = whitened[-1, :-1] @ root
        left = max(whitened[-1, -1] - explained @ explained, 1e-300)
        twice_log -= np.log(sizes).sum() + self._df * np.log(left)
        return _Refit(rho, twice_log / 2, root @ explained, root, left / self._df)

    def _covering(self, errors: np.ndarray) -> np.ndarray:
        """The size that errors stay within at the model's level. Each rho gives a t's centre and scale."""
        level, bias, spread = self._result.spec.level, errors[:, 0], errors[:, 1]
        critical = t_critical(level, self._df)
        t = np.sinh(np.linspace(0, np.arcsinh(50 * critical), 300))
        tails = t_p_values(t, self._df) / 2
        t, tails = np.append(-t[:0:-1], t), np.append(1 - tails[:0:-1], tails)
        low, high = (critical * spread).min(axis=0), (np.abs(bias) + critical * spread).max(axis=0)
        for _ in range(_HALVINGS):
            size = np.sqrt(low * high)
            beyond = np.interp((size - bias) / spread, t, tails) + np.interp((size + bias) / spread, t, tails)
            enough = np.tensordot(self._shares, beyond, 1) <= 1 - level
            low, high = np.where(enough, low, size), np.where(enough, size, high)
        return high


def _fed_back(echoes: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """The echoes once each period also takes `gains` of those before it."""
    echoes = echoes.copy()
    for period in range(1, echoes.shape[1]):
        echoes[:, period] += (gains[:, period:0:-1] * echoes[:, :period]).sum(axis=1)
    return echoes.clip(-1e50, 1e50)


def _echoed(values: np.ndarray, echoes: np.ndarray) -> np.ndarray:
    """Each period's values with the echoes of those before it."""
    total = values.copy()
    for lag in np.flatnonzero(echoes.any(axis=0))[1:]:
        total[:, lag:] += echoes[:, lag, None, None] * values[:, :-lag]
    return total
