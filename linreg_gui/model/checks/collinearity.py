"""Do features move together, so that their effects are hard to tell apart or change sign?"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.answers.cases import row_shares
from linreg_gui.model.design.cross_products import moments
from linreg_gui.model.fitting.fit import refit
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.fitting.standardising import centred_columns
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import Formula, Term, term_columns
from linreg_gui.model.formulas.restating import squares_among
from linreg_gui.model.subsample import subsample

from .anova import group_inflation
from .trials import enough_of, plain_effects

INFLATION = 10.0
_ROWS_FOR_SQUARES = 2_000


@dataclass(frozen=True)
class Collinearity:
    inflation: float = 1.0
    # The worst feature and the one that it most resembles, and the size of their correlation.
    columns: tuple[str, ...] = ()
    correlation: float = 0.0


@dataclass(frozen=True)
class FlippedSign:
    """A coefficient whose sign is opposite to its variable's own correlation with the target."""

    variable: Expr
    position: int
    correlation: float
    # The feature that carries most of that correlation.
    through: str


def collinearity(result: Result) -> Collinearity:
    """The largest variance inflation among the features.

    Powers count with their column and interactions are left out, since they are collinear by construction.
    """
    formula = result.spec.formula
    main = Formula(formula.target, tuple(term for term in formula.terms if len(term) == 1))
    result = result if main == formula else refit(enough_of(result), main)
    by_feature: dict[tuple[str, ...], list[int]] = {}
    roots = _roots_of_squares(result)
    for entry in result.coding.terms:
        kept = result.kept_in(entry)
        if len(kept) and entry is not result.coding.absorbed:
            by_feature.setdefault(term_columns(roots.get(entry.term, entry.term)), []).extend(kept.tolist())
    if len(by_feature) < 2:
        return Collinearity()
    names, groups = list(by_feature), list(by_feature.values())
    factors = group_inflation(result, groups) ** (1 / np.array([len(at) for at in groups]))
    worst = int(factors.argmax())
    columns = centred_columns(result)
    axes = [_axes(columns[:, at]) for at in groups]
    if absorbed := result.coding.absorbed:
        others = _axes(np.hstack(axes[:worst] + axes[worst + 1 :]))
        # Unless the other features account for it, the overlap is with the groups.
        if np.linalg.norm(others.T @ axes[worst], 2) ** 2 < 1 - 1 / INFLATION <= 1 - 1 / factors[worst]:
            pair = (*names[worst], *term_columns(absorbed.term))
            return Collinearity(float(factors[worst]), pair, math.sqrt(1 - 1 / factors[worst]))
    cosines = [own.T @ axes[worst] for own in axes]
    likeness = np.array([np.linalg.norm(c, 2 if min(c.shape) > 1 else None) for c in cosines])
    likeness[worst] = -1
    nearest = int(likeness.argmax())
    pair = tuple(dict.fromkeys(name for i in sorted((worst, nearest)) for name in names[i]))
    return Collinearity(float(factors[worst]), pair, float(likeness[nearest]))


def _roots_of_squares(result: Result) -> dict[Term, Term]:
    """For each of the file's own columns of squares, such as expersq, the feature that was squared."""
    plain = plain_effects(result)
    some = subsample(result.n_used, _ROWS_FOR_SQUARES)
    values = np.array([result.design.values[entry.variable][some] for entry in plain], float, ndmin=2)
    return {plain[square].term: plain[root].term for square, root in squares_among(values)}


def _axes(columns: np.ndarray) -> np.ndarray:
    return columns / np.linalg.norm(columns) if columns.shape[1] == 1 else np.linalg.qr(columns).Q


def flipped_signs(result: Result) -> list[FlippedSign]:
    """Those whose own correlation is beyond chance.

    A variable's slope alone is its coefficient plus, for each other column, that column's coefficient times
    its slope on the variable. The feature with the largest such part accounts for the difference.
    """
    features = result.feature_names
    if len(features) < 2 or not result.has_intercept:
        return []
    some = np.arange(result.n_used)[subsample(result.n_used)]
    design, shares = result.design_among(some), row_shares(result, some)

    def scored(values: np.ndarray) -> np.ndarray:
        centred = values - shares @ values
        return centred / (math.sqrt(shares @ centred**2) or 1.0)

    y = scored(result.y[some])
    # Uneven weights are worth fewer rows, unless they are counts.
    worth = 1 / (shares @ shares) if result.counts is None else result.counts[some].sum()
    estimate = np.nan_to_num(result.coefficients.estimate)
    flipped = []
    for entry in plain_effects(result):
        x = shares * scored(design.values[entry.variable])
        r = float(x @ y)
        if r * estimate[entry.positions.start] < 0 and abs(r) * math.sqrt(worth) > 2:
            flipped.append((entry, r, x * np.sign(r)))
    if not flipped:
        return []
    scores = np.array([x for _, _, x in flipped])
    parts = moments(design, result.centres, lambda part: scores[:, part]) * estimate[:, None]
    carried = np.zeros((len(features), len(flipped)))
    for entry in result.coding.terms:
        for name in term_columns(entry.term):
            carried[features.index(name)] += parts[entry.positions].sum(axis=0)
    return [
        FlippedSign(entry.variable, entry.positions.start, r, features[int(carried[:, i].argmax())])
        for i, (entry, r, _) in enumerate(flipped)
    ]
