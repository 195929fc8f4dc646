"""How far a fit departs from each assumption. A finding counts only if it is both large and beyond chance."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from linreg_gui.model.fitting.coding import plan_coding
from linreg_gui.model.fitting.covariance import FULL_LEVERAGE
from linreg_gui.model.fitting.design import Design, evaluate
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.fitting.row_selection import RowSelection
from linreg_gui.model.fitting.solver import solve
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import Formula, term_columns
from linreg_gui.model.formulas.spec import Spec
from linreg_gui.model.numerics.distributions import f_tail, t_critical, t_p_value
from linreg_gui.model.numerics.normality import SHAPIRO_MOST_ROWS, shapiro_wilk
from linreg_gui.model.progress import unwatched
from linreg_gui.model.subsample import ENOUGH_ROWS, subsample
from linreg_gui.model.table import Column, Kind

from .anova import centred_columns, group_inflation, term_positions
from .diagnostics import Diagnostics
from .residual_tests import ADDS_NOTHING, fitted_values_vary, standard_scores

# How often chance alone may set off one check.
CHANCE = 0.01
# The smallest sizes that matter.
BEND_SHARE = 0.02
SPREAD_VARIATION = 0.16
SHAPE_MISFIT = 0.05
NEIGHBOUR_CORRELATION = 0.2
INFLATION = 10.0
WILD_RESIDUAL = 6.0

_FEWEST_IN_GROUP = 5
_WIDE_GAP = 3.0
_TIME_NAME = re.compile(
    r"(^|[\W_])(t|time|timestamp|date|year|quarter|month|week|day|hour|minute|period|run|order|sequence)($|[\W_])",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Finding:
    size: float = 0.0
    # Allows for the number of places that were searched.
    p: float = 1.0
    serious: bool = False
    # Where it is worst. None stands for the fitted values.
    variable: Expr | None = None
    # The figure to quote, where that is not the size.
    figure: float = math.nan
    columns: tuple[str, ...] = ()
    # Positions in the table, worst first.
    rows: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))


def trial(result: Result, formula: Formula) -> Result:
    """Another formula on the same rows, or on enough of them to judge it by."""
    rows = result.rows[subsample(result.n_used, max(ENOUGH_ROWS, 20 * result.rank))]
    table, spec = result.table, Spec(formula, weights=result.spec.weights)
    none = np.zeros(table.n_rows, dtype=bool)
    train = none.copy()
    train[rows] = True
    design, y = Design(plan_coding(table, spec, rows), table, rows), evaluate(formula.target, table, rows)
    weights = None if spec.weights is None else table[spec.weights].values[rows]
    return Result(
        table,
        spec,
        RowSelection(train, none, none, ()),
        design,
        y,
        weights,
        solve(design, y, weights, unwatched),
    )


def numeric_effects(result: Result) -> list[Expr]:
    """The numeric main effects that were estimated."""
    return [
        term[0]
        for term, at in term_positions(result).items()
        if len(term) == 1 and term[0] not in result.coding.levels and result.solution.kept[at[0]]
    ]


def bend(result: Result) -> Finding:
    """The share of the leftover variation that one more power of a feature, or of the fit, would explain."""
    if result.n_used > 2 * ENOUGH_ROWS:
        result = trial(result, result.spec.formula)
    df, rss = result.df_resid - 1, result.summary.rss
    effects = numeric_effects(result)
    places: list[tuple[Expr | None, np.ndarray]] = [
        (v, result.design.values[v]) for v in effects if not v.whole_power
    ]
    if len(result.spec.formula.features) > 1 and fitted_values_vary(result):
        places.append((None, result.fitted))
    if not places or df < 1 or rss == 0:
        return Finding()
    centres = np.array([[values.mean()] for _, values in places])
    scales = np.array([[values.std() or 1.0] for _, values in places])

    def powers(part: slice) -> np.ndarray:
        z = (np.array([values[part] for _, values in places]) - centres) / scales
        square = z * z
        return np.vstack([square, square * z])

    sums: np.ndarray = np.zeros((6, 2 * len(places)))
    for part, rest, whole in result.unexplained(powers):
        e, square = result.weighted_residuals[part], rest * rest
        cubed, fourth = (square * rest) @ e, np.einsum("ij,ij->i", square, square)
        sums += (whole, square.sum(axis=1), rest @ e, square @ (e * e), cubed, fourth)
    new = np.flatnonzero(sums[1] > 1e4 * ADDS_NOTHING * sums[0])
    if not len(new):
        return Finding()
    _, left, along, scatter, cubed, fourth = sums[:, new]
    slope = along / left
    share: np.ndarray = np.minimum(slope * along / rss, 1.0)
    # The larger of the classical and the robust variance, so that a fan does not pass for a bend.
    variance = np.maximum(left * rss * (1 - share) / df, scatter - 2 * slope * cubed + slope**2 * fourth)
    f = along**2 / np.maximum(variance, ADDS_NOTHING * left * rss / df)
    shares: list[float] = share.tolist()
    fs: list[float] = f.tolist()
    variables = [places[i % len(places)][0] for i in new.tolist()]
    found: list[Finding] = []
    for i in map(int, np.flatnonzero((share >= BEND_SHARE) | (share == share.max()))):
        p = min(1.0, f_tail(fs[i], 1, df) * len(new))
        found.append(Finding(shares[i], p, shares[i] >= BEND_SHARE and p < CHANCE, variables[i]))
    # A feature is the more useful culprit, unless the fit as a whole bends far more.
    return max(found, key=lambda s: (s.serious, s.size * (1 if s.variable else 0.5)))


def uneven_spread(diagnostics: Diagnostics) -> Finding:
    """How much the size of the residuals varies between thirds of the fit or a feature, or between levels."""
    result = diagnostics.result
    some = subsample(result.n_used)
    sizes = np.abs(diagnostics.rstandard[some])
    known = np.isfinite(sizes)
    sizes = sizes[known]
    found = []
    for variable, groups in _groupings(result, some):
        counts, totals = np.bincount(groups[known]), np.bincount(groups[known], sizes)
        full = counts >= _FEWEST_IN_GROUP
        counts, means = counts[full], totals[full] / counts[full]
        if len(counts) < 2 or not means.any():
            continue
        n, df1 = int(counts.sum()), len(counts) - 1
        mean = float(counts @ means) / n
        between = float(counts @ (means - mean) ** 2)
        inside = sizes[full[groups[known]]]
        within = max(float(inside @ inside - counts @ means**2), ADDS_NOTHING * n) / (n - df1 - 1)
        size = math.sqrt(max(between - df1 * within, 0) / n) / mean
        ratio = means.max() / means.min() if means.min() > 0 else math.inf
        found.append(Finding(size, f_tail(between / df1 / within, df1, n - df1 - 1), False, variable, ratio))
    judged = [
        replace(
            s, p=min(1.0, s.p * len(found)), serious=s.size >= SPREAD_VARIATION and s.p * len(found) < CHANCE
        )
        for s in found
    ]
    return max(judged, key=lambda s: (s.serious, s.size), default=Finding())


def _groupings(result: Result, some: np.ndarray | slice) -> Iterator[tuple[Expr | None, np.ndarray]]:
    def thirds(values: np.ndarray) -> np.ndarray:
        ordered, third = np.sort(values), (len(values) - 1) // 3
        low, high = ordered[third], ordered[-1 - third]
        return (values > low).astype(int) + (values >= high)

    for variable in result.coding.levels:
        yield variable, result.design.values[variable][some]
    for variable in numeric_effects(result):
        if not variable.whole_power:
            yield variable, thirds(result.design.values[variable][some])
    if len(result.spec.formula.variables) > 1 and fitted_values_vary(result):
        yield None, thirds(result.fitted[some])


def odd_shape(diagnostics: Diagnostics) -> Finding:
    """1 - W of Shapiro and Wilk: what a straight Q-Q line leaves unexplained.

    The figure is the skewness, or 0 if only a few far points lean that way and not the bulk.
    """
    residuals = diagnostics.rstandard[subsample(diagnostics.result.n_used, SHAPIRO_MOST_ROWS)]
    residuals = residuals[np.isfinite(residuals)]
    test = shapiro_wilk(residuals)
    if test is None:
        return Finding()
    size, z = 1 - test.statistic, standard_scores(residuals)
    skewness = float(np.mean(z * z * z))
    leans = np.mean(z * skewness < 0) > 0.55
    return Finding(size, test.p, size >= SHAPE_MISFIT and test.p < CHANCE, figure=skewness if leans else 0.0)


def ordering_column(result: Result) -> Column | None:
    """A column that gives the fitted rows' order a meaning: a date or time, or a feature with no ties.

    Sorting by the target, even only within ties, makes neighbours alike whatever the truth.
    """
    formula = result.spec.formula
    for column in result.table.columns:
        timed = column.kind is Kind.DATE or _TIME_NAME.search(column.name)
        if column.is_category or column.name in formula.target.columns:
            continue
        if timed or column.name in formula.features:
            values = column.values[result.design.rows]
            start = np.diff(values[:50])
            if (start > 0).any() and (start < 0).any():
                continue
            steps = np.diff(values[np.isfinite(values)])
            rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
            if min(rises, falls) == 0 and max(rises, falls) >= max(
                _FEWEST_IN_GROUP, 0 if timed else len(steps)
            ):
                return column
    return None


def dependence(result: Result) -> Finding:
    """The correlation of each residual with the next."""
    e, n = result.weighted_residuals, result.n_used
    r = float(e[1:] @ e[:-1]) / result.summary.rss
    # Fitting biases r downwards, by about 1/n a coefficient.
    p = t_p_value((r + min(result.rank, 2) / n) * math.sqrt(n), result.df_resid)
    return Finding(abs(r), p, abs(r) >= NEIGHBOUR_CORRELATION and p < CHANCE, figure=r)


def influential_rows(diagnostics: Diagnostics) -> Finding:
    """Rows that lie far off the fit, or move it a long way. The size is the largest Cook's distance."""
    result, n = diagnostics.result, diagnostics.result.n_used
    cooks, distance = np.nan_to_num(diagnostics.cooks), _distances(diagnostics)
    beyond_chance = distance > t_critical(1 - CHANCE / n, result.df_resid - 1)
    wild = beyond_chance & ((distance >= WILD_RESIDUAL) | (cooks * result.rank >= 0.1))
    pulling = (cooks >= 1) & (distance >= 2) | (cooks >= max(0.25, 20 / n)) & (distance >= 2.5)
    # With categories, a leverage of 1 means a level with one row. The size check reports those.
    alone = (result.leverage > FULL_LEVERAGE) & (not result.coding.levels)
    at = np.flatnonzero(wild | pulling | alone)
    at = at[_worst_by_far(distance[at], cooks[at]) | alone[at]]
    at = at[np.argsort(-np.where(alone[at], np.inf, cooks[at]), kind="stable")]
    return Finding(float(cooks.max()), serious=bool(len(at)), rows=result.rows[at])


def _worst_by_far(distance: np.ndarray, cooks: np.ndarray) -> np.ndarray:
    """The rows above the first wide gap, so that honest rows are never excluded along with a slip."""
    ranked = np.sort(distance)[::-1]
    gaps = np.flatnonzero(ranked[:-1] >= _WIDE_GAP * ranked[1:])
    if not len(gaps):
        return np.ones(len(distance), dtype=bool)
    far = distance >= ranked[gaps[0]]
    return far | (cooks >= cooks[far].max())


def _distances(diagnostics: Diagnostics) -> np.ndarray:
    """Each residual in standard deviations of the ordinary rows, so that wild rows cannot hide each other."""
    sizes = np.abs(np.nan_to_num(diagnostics.rstandard))
    ordered = np.sort(sizes[subsample(len(sizes))])
    ordinary = sizes[sizes <= 6 * ordered[len(ordered) // 2]]
    studentised = np.abs(np.nan_to_num(diagnostics.rstudent))
    # More than a few far-off rows are the shape of the data, not outliers.
    if len(ordinary) < max(20, 0.9 * len(sizes)) or not ordinary.any():
        return studentised
    return np.maximum(studentised, sizes / math.sqrt(ordinary @ ordinary / len(ordinary)))


def collinearity(result: Result) -> Finding:
    """The largest variance inflation among the features, with the feature that it most resembles.

    Powers count with their column and interactions are left out, since they are collinear by construction.
    """
    formula = result.spec.formula
    main = Formula(formula.target, tuple(term for term in formula.terms if len(term) == 1))
    result = result if main == formula else trial(result, main)
    by_feature: dict[tuple[str, ...], list[int]] = {}
    for term, at in term_positions(result).items():
        if kept := [j for j in at if result.solution.kept[j]]:
            by_feature.setdefault(term_columns(term), []).extend(kept)
    if len(by_feature) < 2:
        return Finding(1.0)
    names, groups = list(by_feature), list(by_feature.values())
    factors = group_inflation(result, groups) ** (1 / np.array([len(at) for at in groups]))
    worst = int(factors.argmax())
    columns = centred_columns(result)
    axes = [_axes(columns[:, at]) for at in groups]
    cosines = [own.T @ axes[worst] for own in axes]
    likeness = [np.linalg.norm(c, 2 if min(c.shape) > 1 else None) for c in cosines]
    likeness[worst] = np.float64(-1)
    nearest = int(np.array(likeness).argmax())
    pair = tuple(dict.fromkeys(name for i in sorted((worst, nearest)) for name in names[i]))
    size = float(factors[worst])
    return Finding(size, serious=size >= INFLATION, figure=float(likeness[nearest]), columns=pair)


def _axes(columns: np.ndarray) -> np.ndarray:
    return columns / np.linalg.norm(columns) if columns.shape[1] == 1 else np.linalg.qr(columns).Q
