"""How a category's levels compare: as they stand, like for like, and pair by pair."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.design.coding import CodedTerm
from linreg_gui.model.fitting.inference import Estimates
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.model.wording import places_of

from .averages import ROWS_FOR_A_PLOT, averages, by_delta_method, changed_rows, over_rows, standing_for_all
from .cases import mean_row, shares_of, weights_of, with_sure_rows
from .features import once_a_fit, terms_reading

_MOST_PAIRED, _MOST_CELLS = 100, 4_000_000
_NODES, _FEWEST_ROWS = 24, 10
# A level is also rare with under this share of the rows that the middle level has.
_RARE_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Means:
    """Parallel arrays, in the order of the feature's levels, on the scale of the formula's target."""

    levels: tuple[str, ...]
    n: np.ndarray
    raw: np.ndarray
    adjusted: Estimates

    @property
    def ranked(self) -> np.ndarray:
        """Positions, highest first. A rare level is passed over, if luck alone could put it at one end."""
        values, usual = self.adjusted.estimate, np.median(self.n)
        common = self.n >= np.clip(_RARE_SHARE * usual, _FEWEST_ROWS, usual)
        known = np.isfinite(values)
        at = np.flatnonzero(known)
        if len(others := values[known & common]) > 1:
            low, high = self.adjusted.ci_low, self.adjusted.ci_high
            sure = (high - low < 2 * others.std()) | (low > others.max()) | (high < others.min())
            at = np.flatnonzero(known & (common | (sure & (self.n >= min(_FEWEST_ROWS, usual / 2)))))
        return at[np.argsort(-values[at], kind="stable")]


@dataclass(frozen=True, eq=False)
class Differences:
    """The adjusted mean of each level in `a` less that of its partner in `b`."""

    a: tuple[str, ...]
    b: tuple[str, ...]
    found: Estimates
    # Holm's, which allows for the number of pairs.
    adjusted_p: np.ndarray
    # How many levels were paired. Of very many, only the commonest are.
    n_levels: int


@once_a_fit
def _known_means(result: Result) -> dict[str, Means]:
    return {}


def level_means(result: Result, feature: Feature) -> Means:
    known = _known_means(result)
    if feature.name not in known:
        known[feature.name] = _level_means(result, feature)
    return known[feature.name]


def sizes_and_means(result: Result, feature: Feature) -> tuple[np.ndarray, np.ndarray]:
    """Each level's number of cases and plain mean. Rows that are sure for another reason count too."""
    rows = with_sure_rows(result)
    positions = feature.level_positions(rows)
    rows, positions = rows[positions >= 0], positions[positions >= 0]
    weights = weights_of(result, rows)
    sums = np.bincount(positions, weights * result.target_values(result.table, rows))
    sizes = np.bincount(positions, None if result.counts is None else weights).astype(int)
    return sizes, sums / np.bincount(positions, weights)


def _level_means(result: Result, feature: Feature) -> Means:
    entry, *others = terms_reading(result, [feature.name])
    if entry is result.coding.absorbed and not others:
        order = places_of(feature.levels, result.coding.levels[entry.variable])
        found = _absorbed_means(result, entry, feature)
        adjusted = Estimates(*(values[order] for values in vars(found).values()))
    else:
        adjusted = averages(result, {feature.name: np.array(list(feature.levels.values()))}).estimates()
    return Means(tuple(feature.levels), *sizes_and_means(result, feature), adjusted)


def with_sure_levels(means: Means, result: Result, feature: Feature) -> Means:
    """Followed by the levels that a logistic fit left out for having one outcome. They have no interval."""
    if (left_out := result.row_selection.separated) is None or result.event is None:
        return means
    column = feature.column.as_category
    codes, y = column.values[left_out], result.event.indicator(result.table, left_out)
    cases = None if result.counts is None else weights_of(result, left_out)
    sizes, events = np.bincount(codes, cases).astype(int), np.bincount(codes, y)
    shares = events / np.bincount(codes).clip(min=1)
    one_outcome = np.flatnonzero((sizes > 0) & np.isin(shares, (0, 1)))
    sure = [code for code in one_outcome.tolist() if column.levels[code] not in feature.levels]
    padded = (np.append(values, np.full(len(sure), np.nan)) for values in vars(means.adjusted).values())
    return Means(
        (*means.levels, *(column.levels[code] for code in sure)),
        np.append(means.n, sizes[sure]),
        np.append(means.raw, shares[sure]),
        replace(Estimates(*padded), estimate=np.append(means.adjusted.estimate, shares[sure])),
    )


def _absorbed_means(result: Result, entry: CodedTerm, feature: Feature) -> Estimates:
    """With no interaction a level only adds its own coefficient, so a few curves in that serve them all."""
    if not result.link.curved:
        others = mean_row(result).copy()
        others[entry.positions] = 0.0
        return result.each_level(others)
    rows = with_sure_rows(result, standing_for_all(result, 10 * ROWS_FOR_A_PLOT))
    heights = np.pad(result.solution.shifted[entry.positions], (entry.spare, 0))
    first = feature.levels[result.coding.levels[entry.variable][0]]
    with np.errstate(all="ignore"):
        design, at_first = changed_rows(result, rows, {feature.name: first})
    middle, reach = (heights.max() + heights.min()) / 2, np.ptp(heights) / 2 or 1.0
    nodes, chebvander = np.polynomial.chebyshev.chebpts1(_NODES), np.polynomial.chebyshev.chebvander
    linear = at_first - heights[0] + middle + reach * nodes[:, None]
    value, pulls, gradient = over_rows(result, design, linear, shares_of(result, rows))
    gradient[:, entry.positions] = 0.0
    mix = chebvander((heights - middle) / reach, _NODES - 1) @ np.linalg.inv(chebvander(nodes, _NODES - 1))
    se = result.each_level(gradient, mix @ pulls.sum(axis=1), mix).se
    return by_delta_method(result, result.link.inverse(mix @ result.link.apply(value)), se, False)


def commonest_levels(result: Result, feature: Feature, most: int) -> list[str]:
    """In the order of the levels."""
    names = list(feature.levels)
    if len(names) <= most:
        return names
    counts = np.bincount(feature.level_positions(result.rows))
    return [names[i] for i in np.sort(np.argsort(-counts, kind="stable")[:most])]


def pairwise_differences(result: Result, feature: Feature) -> Differences:
    names = commonest_levels(
        result, feature, min(_MOST_PAIRED, math.isqrt(2 * _MOST_CELLS // result.coding.width) + 1)
    )
    a, b = np.triu_indices(len(names), 1)
    means = averages(result, {feature.name: np.array([feature.levels[name] for name in names])})
    found = means.differences(a, b).estimates()
    return Differences(
        tuple(names[i] for i in a), tuple(names[i] for i in b), found, holm(found.p), len(names)
    )


def holm(p: np.ndarray) -> np.ndarray:
    order = np.argsort(p)[: np.count_nonzero(np.isfinite(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted
