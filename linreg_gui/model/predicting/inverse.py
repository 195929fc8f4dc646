"""Inverse prediction: the value of one feature that gives a wanted target, with Fieller's intervals."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import DAYS, Column, Table

from .back_transform import original_units
from .predictor import Flag, Predictions, Predictor, Trouble
from .typical_rows import Feature

_CHUNK_CASES = 8_192
_MOST_LISTED = 4
_MOST_STEPS = 100
# How far the search goes past the data, in widths of its range.
_REACHES = np.array([0.1, 0.3, 1, 3, 10, 100, 1e4, 1e6])

# The five figures of some cases, each at a value of the feature.
Curves = Callable[[np.ndarray, np.ndarray], np.ndarray]


def solve_for(
    predictor: Predictor,
    feature: Feature,
    cases: Table,
    wanted: np.ndarray,
    progress: Progress = unwatched,
    complete: Callable[[Table], Table] | None = None,
) -> Predictions:
    """`cases` holds the other features, and `wanted` is in the target's own units.

    An interval is the stretch around the answer in which the prediction's interval holds the wanted value.
    `complete` adds the columns that follow from the others, if the predictor's own recipes are not enough.
    """
    if feature.levels:
        raise Refusal(f"{feature.name} has levels, and only a number or a date can be solved for.")
    shaped = complete or predictor.shaped
    others = [replace(column, unparsed={}) for column in cases.columns if column.name != feature.name]

    def curves(rows: np.ndarray, x: np.ndarray) -> np.ndarray:
        return predictor.figures(shaped(Table((*(c.take(rows) for c in others), feature.column.holding(x)))))

    n, grid = len(wanted), _grid(feature, 65 if len(wanted) <= 100 else 17)
    figures, listed = np.full((5, n), np.nan), np.full((n, _MOST_LISTED), np.nan)
    if not (complete or predictor.recipes.stages):
        figures = _on_a_line(predictor, feature, others, wanted)
    # What no line settles within the search's own reach is left to the search.
    known = figures[: predictor.result.family.n_predicted]
    left = np.flatnonzero(~((known > grid[0]) & (known < grid[-1])).all(axis=0))
    for start in range(0, len(left), _CHUNK_CASES):
        progress(start / len(left))
        rows = left[start : start + _CHUNK_CASES]
        # With no other features, every case has the same curve.
        distinct = rows if others else rows[:1]
        scan = curves(np.repeat(distinct, len(grid)), np.tile(grid, len(distinct))).reshape(5, -1, len(grid))
        with np.errstate(all="ignore"):
            search = _Search(curves, rows, wanted[rows], grid, scan)
            figures[0, rows], listed[rows] = search.answers(feature)
            figures[1:, rows] = search.intervals(figures[0, rows])

    # Where there is no answer, a typical value shows whether the other features are at fault.
    solved, several = ~np.isnan(figures[0]), ~np.isnan(listed[:, 1])
    at = feature.column.holding(np.where(solved, figures[0], feature.typical))
    there = predictor.predict(shaped(cases.with_columns([at])))
    unsolved = ~(solved | several | np.isnan(there.fit) | np.isnan(wanted))
    flags = (
        Flag(Trouble.MISSING, np.flatnonzero(np.isnan(wanted)), predictor.label),
        Flag(Trouble.NO_SOLUTION, np.flatnonzero(unsolved), feature.name),
        Flag(Trouble.SEVERAL, np.flatnonzero(several), feature.name, solutions=listed[several]),
        Flag(Trouble.UNBOUNDED, np.flatnonzero(np.isinf(figures).any(axis=0)), feature.name),
        *there.flags,
    )
    return Predictions(figures, tuple(flag for flag in flags if len(flag.rows)))


def _on_a_line(
    predictor: Predictor, feature: Feature, others: list[Column], wanted: np.ndarray
) -> np.ndarray:
    """Fieller's closed form, for a model that is straight in the feature or its log. NaN where there is none.

    The prediction is then linear, and each squared margin quadratic, so three predictions give them all.
    """
    result, formula, n = predictor.result, predictor.result.spec.formula, len(wanted)
    variable, *more = (v for v in formula.variables if feature.name in v.columns)
    units, link = original_units(result, variable), result.link
    are_columns = units.quantity.is_column and predictor.units.quantity.is_column
    is_bent = more or variable in result.coding.levels or any(op == "power" for op, _ in units.steps)
    if is_bent or not are_columns:
        return np.full((5, n), np.nan)
    with np.errstate(all="ignore"):
        ends = variable.evaluate(lambda _: np.array([feature.low, feature.high]))
        middle, half = ends.mean(), (ends[1] - ends[0]) / 2
        y = formula.target.evaluate(lambda _: wanted)
        # A target that the model's scale folds over, as a square does a negative one, is not to be had.
        y = link.apply(np.where(np.isclose(predictor.units.restore(y), wanted), y, np.nan))
        scan = []
        for x in units.restore(middle + half * np.array([-1.0, 0, 1])):
            at = result.predict(Table((*others, feature.column.holding(np.full(n, x)))))
            scan.append(np.where(at.estimable, link.apply(np.array([at.fit, at.ci_low, at.pi_low])), np.nan))
        fit, *lows = np.swapaxes(np.where(np.abs(scan) > link.reach, np.nan, scan), 0, 1)
        slope, gap = (fit[2] - fit[0]) / 2, fit[1] - y
        figures = [units.restore(middle - half * gap / slope)]
        for before, centre, after in ((fit - low) ** 2 for low in lows):
            a, b = slope**2 - (after + before) / 2 + centre, slope * gap - (after - before) / 4
            reach = np.where(a > 0, np.sqrt(b**2 - a * (gap**2 - centre)), np.nan)
            figures += units.restore_interval(*(middle + half * (way * reach - b) / a for way in (-1, 1)))
    return np.array(figures)


def _grid(feature: Feature, inside: int) -> np.ndarray:
    """Close within the data and ever wider beyond it. A log's curve needs points that close in on 0."""
    low, high = feature.low, feature.high
    reaches = _REACHES * (high - low or 1.0)
    towards_zero = max(low, 0) * np.array([0.5, 0.1, 1e-2, 1e-4, 1e-8, 0])
    grid = np.concatenate([np.linspace(low, high, inside), low - reaches, high + reaches, towards_zero])
    return np.unique(grid.clip(DAYS[0] + 1, DAYS[1] - 2) if feature.column.is_date else grid)


class _Search:
    """Some cases, each with its five figures at every point of a grid."""

    def __init__(
        self, curves: Curves, rows: np.ndarray, wanted: np.ndarray, grid: np.ndarray, scan: np.ndarray
    ) -> None:
        self._curves, self._rows, self._wanted, self._grid = curves, rows, wanted, grid
        self._scan = scan - wanted[:, None]

    def _over(self, cases: np.ndarray, x: np.ndarray) -> np.ndarray:
        """How far each figure is above the wanted value."""
        return self._curves(self._rows[cases], x) - self._wanted[cases]

    def answers(self, feature: Feature) -> tuple[np.ndarray, np.ndarray]:
        """The one solution within the data or else the nearest outside, and the first few within."""
        over, grid, n = self._scan[0], self._grid, len(self._rows)
        before, after = over[:, :-1], over[:, 1:]
        case, at = np.nonzero(((before < 0) & (after >= 0)) | ((before >= 0) & (after < 0)))
        ends = np.array([before[case, at], after[case, at]])
        x = _roots(lambda i, x: self._over(case[i], x)[0], np.array([grid[at], grid[at + 1]]), ends)
        # A curve also changes sign where it jumps.
        sizes = np.sort(np.abs(ends), axis=0).clip(max=1e300)
        real = (
            np.abs(self._over(case, x)[0])
            <= 1e-4 * sizes[0] + 1e-9 * np.abs(self._wanted[case]) + 1e-12 * sizes[1]
        )
        case, x = case[real], x[real]
        beyond = np.maximum(np.maximum(feature.low - x, x - feature.high), 0)
        order = np.lexsort((x, beyond, case))
        case, x, beyond = case[order], x[order], beyond[order]
        rank = np.arange(len(case)) - np.searchsorted(case, case)
        best, listed = np.full(n, np.nan), np.full((n, _MOST_LISTED), np.nan)
        best[case[rank == 0]] = x[rank == 0]
        within = (beyond == 0) & (rank < _MOST_LISTED)
        listed[case[within], rank[within]] = x[within]
        return np.where(np.isnan(listed[:, 1]), best, np.nan), listed

    def intervals(self, answer: np.ndarray) -> np.ndarray:
        """Where each band first loses the wanted value, on each side. All four ends are sought together."""

        def outside(over: np.ndarray) -> np.ndarray:
            return np.maximum(over[[1, 1, 3, 3]], -over[[2, 2, 4, 4]])

        grid, sides = self._grid, np.array([-1, 1, -1, 1])[:, None]
        everywhere, at_answer = outside(self._scan), outside(self._over(np.arange(len(answer)), answer))
        away = sides[..., None] * (grid - answer[:, None])
        away = np.where((everywhere > 0) & (away > 0), away, np.inf)
        ends = np.where(np.isnan(at_answer), np.nan, sides * np.inf)
        end, case = np.nonzero(np.isfinite(away).any(axis=2) & ~np.isnan(at_answer))
        at = away[end, case].argmin(axis=1)
        ends[end, case] = _roots(
            lambda i, x: outside(self._over(case[i], x))[end[i], np.arange(len(i))],
            np.array([answer[case], grid[at]]),
            np.array([np.minimum(at_answer[end, case], 0), everywhere[end, case, at]]),
        )
        return ends


def _roots(height: Callable[..., np.ndarray], brackets: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """A zero between each pair of ends, by the Illinois method. `height` takes positions and values of x."""
    (a, b), (at_a, at_b) = brackets, heights
    found, left = np.empty(len(a)), np.arange(len(a))
    width = np.abs(b - a)
    for _ in range(_MOST_STEPS):
        x = b - at_b * (b - a) / (at_b - at_a)
        found[left] = x = np.where(np.isfinite(at_b - at_a), x, (a + b) / 2)
        going = np.minimum(np.abs(x - a), np.abs(x - b)) > 1e-14 * (width[left] + np.abs(x))
        if not going.any():
            break
        left, x, a, b, at_a, at_b = (each[going] for each in (left, x, a, b, at_a, at_b))
        at_x = height(left, x)
        crossed = (at_x < 0) != (at_b < 0)
        a, at_a, b, at_b = np.where(crossed, b, a), np.where(crossed, at_b, at_a / 2), x, at_x
    return found
