"""Are the residuals linked over time: to their neighbours, by season, or through a shared trend?"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.model.answers.features import once_a_fit
from linreg_gui.model.fitting.fit import refit
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import as_feature, group_codes, repeats
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import DAYS_A_YEAR
from linreg_gui.model.formulas.spline import spline
from linreg_gui.model.numerics.distributions import t_p_value
from linreg_gui.model.numerics.group_means import less_group_means, one_way
from linreg_gui.model.predicting.forecast import WANDERING
from linreg_gui.model.predicting.series import fitted_order, own_past
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, count_distinct
from linreg_gui.model.time.order import TimeOrder, in_years
from linreg_gui.model.time.periods import month_number, week_of_year

from .finding import Finding
from .groups import MANY_LEVELS
from .residual_tests import standard_scores
from .trials import Shift, enough_of, numeric_effects, overturned

NEIGHBOURS, SEASONS = 0.2, 0.1
FEWEST_CLUSTERS = 15
_MOST_ROWS, _FEW_ROWS, _FEWEST_ALONG, _FEWEST_PAIRS = 100_000, 2_000, 20, 8
# Each cycle of the calendar in days, and the length of its seasons.
_CYCLES = {
    "hour": (1, 1 / 24),
    "weekday": (7, 1),
    "month": (DAYS_A_YEAR, DAYS_A_YEAR / 12),
    "week": (DAYS_A_YEAR, 7),
}


@dataclass(frozen=True)
class Season:
    # "hour", "weekday", "week", "month" or "quarter", or empty for a cycle that the calendar does not name.
    name: str
    # The number of periods after which it comes round again.
    periods: int
    finding: Finding
    # The table's own column for it, if it has one.
    column: Column | None = None


@dataclass(frozen=True, eq=False)
class ResidualSeries:
    """The fitted rows in order of time, within each group of a panel. No order stands for the sheet's."""

    result: Result
    order: TimeOrder | None

    @cached_property
    def positions(self) -> np.ndarray:
        n = self.result.n_used
        if self.order is None:
            return np.arange(min(n, _MOST_ROWS))
        if self.order.is_series:
            return self.order.sort(self.result.rows)[:_MOST_ROWS]
        # Rows of one date may be sorted by anything, the target included, so they are shuffled.
        shuffled = np.random.default_rng(0).choice(n, min(n, _MOST_ROWS), replace=False)
        return shuffled[self.order.sort(self.result.rows[shuffled])]

    @cached_property
    def _groups(self) -> np.ndarray:
        rows = self.result.rows[self.positions]
        panel = self.order.panel if self.order else None
        return np.zeros(len(rows), np.intp) if panel is None else group_codes(panel, rows)

    @cached_property
    def _follows(self) -> np.ndarray:
        """For each row but the first, whether the one before is of the same group."""
        return self._groups[1:] == self._groups[:-1]

    @property
    def n_pairs(self) -> int:
        return int(np.count_nonzero(self._follows))

    @property
    def n_groups(self) -> int:
        return len(self.positions) - self.n_pairs

    def runs_within(self, groups: Column) -> bool:
        """Whether most rows are of the same group as the one before."""
        values = groups.values[self.result.rows[self.positions]]
        return bool((values[1:] == values[:-1])[self._follows].mean() >= 0.5)

    def correlation(self, values: np.ndarray) -> float:
        """Of each value with the next. Taking out a group's mean biases it downwards, which is put back."""
        centred = less_group_means(values[self.positions], self._groups)
        r = (centred[1:] * centred[:-1])[self._follows].mean() / (np.mean(centred * centred) or math.inf)
        return float(np.clip(r + self.n_groups / self.n_pairs, -1, 1))

    @cached_property
    def neighbours(self) -> Finding:
        r = self.correlation(self.result.scaled_residuals)
        p = t_p_value(r * math.sqrt(self.n_pairs), self.result.df_resid)
        # Taking out the means of many short series hides much of a link that lasts.
        least = NEIGHBOURS / 2 if self.n_groups >= MANY_LEVELS else NEIGHBOURS
        return Finding(abs(r), least, p, figure=r)

    @cached_property
    def season(self) -> Season:
        """The cycle that explains most of what is new in each residual."""
        residuals = less_group_means(self.result.scaled_residuals[self.positions], self._groups)
        news = (residuals[1:] - max(self.neighbours.figure, 0) * residuals[:-1])[self._follows]
        cycles, found = self._cycles(), [Season("", 0, Finding())]
        for name, periods, codes in cycles:
            splits = (one_way(news, codes[1:][self._follows]), one_way(residuals, codes))
            # A slow season looks like linked neighbours, and hardly shows in the news.
            size = max(split.share for split in splits)
            p = splits[0].p
            if self.order and self.order.panel and not (name or self.order.part):
                # A shock to every group at once is one sign of a guessed cycle, and not many.
                times = group_codes(self.order.time, self.result.rows[self.positions])[1:][self._follows]
                _, first, at = np.unique(times, return_index=True, return_inverse=True)
                p = one_way(np.bincount(at, news) / np.bincount(at), codes[1:][self._follows][first]).p
            found.append(Season(name, periods, Finding(size, SEASONS, p * 2 * len(cycles))))
        best = max(found, key=lambda season: (season.finding.serious, round(season.finding.size, 1)))
        if not best.finding.serious:
            return best
        return replace(best, column=self._marking(cycles[found.index(best) - 1][2]))

    def _marking(self, seasons: np.ndarray) -> Column | None:
        """A column that has one value for each season, and another for every other."""
        rows, count = self.result.rows[self.positions], count_distinct(seasons)
        for column in (c for c in self.result.table.columns if not c.doubt and repeats(c)):
            values = column.values[rows]
            if count_distinct(values) == count == count_distinct(values, seasons):
                return column
        return None

    def _cycles(self) -> list[tuple[str, int, np.ndarray]]:
        """Each cycle that comes round twice or more, with every row's season in it."""
        if self.order is None:
            return []
        rows, time = self.result.rows[self.positions], self.order.time
        if self.order.part is not None:
            codes = group_codes(self.order.part, rows)
            return [("", int(codes.max()) + 1, codes)]
        times = time.values[rows]
        gaps = np.diff(times)
        step = float(np.median(gaps[gaps > 0])) if (gaps > 0).any() else math.inf
        if time.is_date:
            return [
                ("quarter" if step > 2 * season else name, round(cycle / step), _seasons(times, name))
                for name, (cycle, season) in _CYCLES.items()
                if 2 * step < cycle <= np.ptp(times) / 1.9 and (name != "week" or step == season)
            ]
        counted = np.rint((times - times.min()) / step).astype(np.intp)
        names = {4: "quarter", 12: "month"} if in_years(time) else {}
        usual = (round(1 / step),) if names else (4, 7, 12, 24, 52)
        return [(names.get(k, ""), k, counted % k) for k in usual if 1 < k <= counted.max() / 1.9]

    @cached_property
    def trending(self) -> list[Expr]:
        """The features that wander or trend, if the target does too. Time itself and lags do not count."""
        result, order = self.result, self.order
        if order is None or not order.is_series or self.correlation(result.y) < WANDERING:
            return []
        times = {*(column.name for column in order.columns), *own_past(result)}
        features = (v for v in numeric_effects(result) if not times & {*v.columns})
        return [v for v in features if self.correlation(result.design.values[v]) >= WANDERING]

    @property
    def is_too_short(self) -> bool:
        # Two rows a group are always on opposite sides of their mean.
        return self.n_pairs < max(_FEWEST_PAIRS, 1.5 * self.n_groups)

    @property
    def wanders(self) -> bool:
        # Clustered errors allow for any link within a group, but they take many groups.
        clustered = self.order and self.order.panel and self.result.spec.errors.cluster
        if clustered or self.n_groups >= FEWEST_CLUSTERS or self.is_too_short:
            return False
        return self.neighbours.serious and self.neighbours.figure >= WANDERING

    def shared_trend(self) -> Shift | None:
        """An effect that a plain trend would reverse or erase."""
        if self.order is None or self.order.time.name in self.result.feature_names:
            return None
        times = standard_scores(self.order.time.values[self.result.rows[self.positions]])
        drift = abs(times @ standard_scores(self.result.scaled_residuals[self.positions])) / math.sqrt(
            len(times)
        )
        if len(times) > _FEW_ROWS and drift < 2:
            return None
        try:
            before = enough_of(self.result, np.sort(self.positions))
            after = refit(before, before.spec.formula.with_terms((as_feature(self.order.time),)))
        except Refusal:
            return None
        return overturned(before, after)


def along_a_feature(result: Result) -> ResidualSeries | None:
    """The sheet's own order, if it is sorted by a feature without ties, as readings along a depth are.

    The feature is given a curve, so that a missed bend does not pass for linked rows.
    """
    for variable in numeric_effects(result) if result.df_resid >= _FEWEST_ALONG else ():
        values = result.design.values[variable]
        if all(abs(np.sign(np.diff(part)).sum()) == len(part) - 1 for part in (values[:50], values)):
            try:
                curved = result.spec.formula.with_terms((spline(Expr.column(variable.columns[0]), 5),))
                return ResidualSeries(refit(result, curved, among=slice(_MOST_ROWS)), None)
            except Refusal:
                continue
    return None


def _seasons(days: np.ndarray, name: str) -> np.ndarray:
    if name == "month":
        return month_number(days) % 12
    if name == "week":
        return week_of_year(days)
    cycle, season = _CYCLES[name]
    return (days % cycle / season + 1e-6).astype(np.intp)


@once_a_fit
def residuals_wander(result: Result) -> bool:
    """Then the effects' intervals are meaningless, and not merely somewhat off."""
    order = fitted_order(result) if result.dispersion > 0 else None
    return order is not None and ResidualSeries(result, order).wanders
