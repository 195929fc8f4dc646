"""What matters most: each feature's share of what the model explains."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.fitting.fit import refit
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import term_columns
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.solving.solver import solve
from linreg_gui.model.table import Column, Kind

from .features import once_a_fit, terms_reading
from .shapley import Game, sampled_values, shapley_values

# Rows times fits, up to which a logistic model is fitted again for every set of features.
_MOST_REFITTED, _ROWS_A_FIT_COSTS = 600_000, 2_000
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Importance:
    """Largest first. The shares add up to R², or to McFadden's, and are NaN if that is undefined."""

    features: tuple[str, ...]
    share: np.ndarray
    exact: bool = True


@once_a_fit
def importance(result: Result, progress: Progress = unwatched) -> Importance:
    names, total = result.feature_names, result.summary.explained
    if len(names) < 2 or not total > 0:
        return Importance(names, np.full(len(names), total))
    result = result.overall
    if result.has_squares:
        values, exact = _from_squares(result, progress)
    elif 2 ** len(names) * max(result.n_used, _ROWS_A_FIT_COSTS) <= _MOST_REFITTED:
        values, exact = dict(zip(names, shapley_values(_refitted(result, progress)), strict=True)), True
    else:
        # A straight-line fit of the same outcomes shares them out in nearly the same proportions.
        values, exact = _from_squares(_straight(result, progress), progress)[0], False
    ranked = sorted(names, key=lambda name: -values[name])
    shares = np.array([values[name] for name in ranked]).clip(0)
    return Importance(tuple(ranked), shares * total / (shares.sum() or 1.0), exact)


def _straight(result: Result, progress: Progress) -> Result:
    """Least squares on the 0s and 1s. They get a column, or a refit would read a target of 2s and 4s."""
    outcomes = Column("", Kind.NUMBER, result.by_table_row(result.y))
    formula = replace(result.spec.formula, target=Expr.column(outcomes.name))
    table, spec = result.table.with_columns([outcomes]), replace(result.spec, formula=formula, logistic=False)
    design, y, weights = result.design, result.y, result.weights
    solution = solve(design, y, weights, progress)
    return Result(table, spec, result.row_selection, design, y, weights, None, solution)


def _refitted(result: Result, progress: Progress) -> np.ndarray:
    """What every set of features takes off the deviance."""
    formula = result.spec.formula
    worth = np.zeros(2 ** len(formula.features))
    for bits in range(1, len(worth)):
        progress(bits / len(worth))
        present = {name for i, name in enumerate(formula.features) if bits >> i & 1}
        if terms := tuple(term for term in formula.terms if present.issuperset(term_columns(term))):
            worth[bits] = refit(result, replace(formula, terms=terms), stop_early=True).gain
    return worth


def _from_squares(result: Result, progress: Progress) -> tuple[dict[str, float], bool]:
    """An absorbed category makes two games of the other features: one without it, and one within it."""
    entry, formula, fits = result.coding.absorbed, result.spec.formula, [result]
    absorbed = entry.variable.columns[0] if entry else None
    if absorbed is not None:
        # A second large category would be absorbed in its turn, and have no columns to play with.
        without = refit(result, formula.without_feature(absorbed), progress=progress).dense
        assert without is not None
        fits.insert(0, without)
    # The widest go first, while there are few sets to keep track of.
    names = [name for name in formula.features if name != absorbed]
    names.sort(key=lambda name: -sum(e.width for e in terms_reading(result, [name])))
    unit = math.sqrt(result.gain)
    games = [_game(fit, names, unit) for fit in fits]
    if exact := all(game.is_small(len(names)) for game in games):
        worths = [game.every_worth(len(names)) for game in games]
        worths[-1] += 1 - worths[-1][-1]
        values = shapley_values(np.concatenate(worths))
    else:
        values = sampled_values(games, len(names), progress)
        values = np.append(values, 1 - values.sum())
    return dict(zip([*names, *filter(None, [absorbed])], values.tolist(), strict=False)), exact


def _game(result: Result, names: list[str], unit: float) -> Game:
    solution, first = result.solution, int(result.has_intercept)
    coding, places = result.coding.without_absorbed
    kept = solution.kept[places]
    columns = np.zeros((result.n_axes, len(places)))
    columns[:, kept] = np.linalg.inv(solution.basis[places[kept]])
    for at in np.flatnonzero(~kept):
        column = -columns @ solution.aliasing[places[at]][places]
        # What is left of a column that is constant, or constant within the absorbed levels, is rounding.
        columns[:, at] = (
            column if np.linalg.norm(column[first:]) > _ROUNDING * solution.lengths[places[at]] else 0.0
        )
    blocks: dict[frozenset[int], list[int]] = {}
    for entry in coding.terms:
        # Within the absorbed levels, an interaction with them needs only its other features.
        if needs := frozenset(names.index(name) for name in term_columns(entry.term) if name in names):
            blocks.setdefault(needs, []).extend(entry.places)
    return Game({needs: columns[first:, at] for needs, at in blocks.items()}, solution.effects[first:] / unit)
