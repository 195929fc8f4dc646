"""What matters most: each feature's share of what the model explains."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import term_columns
from linreg_gui.model.progress import Progress, unwatched

from .features import once_a_fit, terms_reading
from .shapley import Game, sampled_values, shapley_values


@dataclass(frozen=True, eq=False)
class Importance:
    """The largest share comes first, and the shares add up to R². They are NaN if that is undefined."""

    features: tuple[str, ...]
    share: np.ndarray
    exact: bool = True


@once_a_fit
def importance(result: Result, progress: Progress = unwatched) -> Importance:
    names, total = result.spec.formula.features, result.summary.r2
    if len(names) < 2 or not total > 0:
        return Importance(names, np.full(len(names), total))
    # The widest go first, while there are few sets to keep track of.
    ordered = sorted(names, key=lambda name: -_width(result, name))
    game = _game(result, ordered)
    exact = game.is_small(len(ordered))
    values = (
        shapley_values(game.every_worth(len(ordered)))
        if exact
        else sampled_values([game], len(ordered), progress)
    )
    shares = dict(zip(ordered, values.clip(0) * total / values.clip(0).sum(), strict=True))
    ranked = sorted(names, key=lambda name: -shares[name])
    return Importance(tuple(ranked), np.array([shares[name] for name in ranked]), exact)


def _width(result: Result, name: str) -> int:
    return sum(entry.positions.stop - entry.positions.start for entry in terms_reading(result, [name]))


def _game(result: Result, names: list[str]) -> Game:
    solution, first = result.solution, int(result.spec.formula.intercept)
    columns = np.zeros((result.rank, len(solution.kept)))
    columns[:, solution.kept] = np.linalg.inv(solution.basis[solution.kept])
    for j, relation in result.aliasing.items():
        columns[:, j] = -columns @ relation
    places: dict[frozenset[int], list[int]] = {}
    for entry in result.coding.terms:
        needs = frozenset(map(names.index, term_columns(entry.term)))
        places.setdefault(needs, []).extend(range(entry.positions.start, entry.positions.stop))
    target = solution.effects[first:]
    return Game({needs: columns[first:, at] for needs, at in places.items()}, target / np.linalg.norm(target))
