"""A model's rows as series in time: which column is the time, its period, and the groups of a panel."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.fitting.row_selection import meets
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.following import part_period_mask
from linreg_gui.model.shaping.new_cases import CaseRecipes
from linreg_gui.model.shaping.recipes import Computed
from linreg_gui.model.shaping.shaped_table import groups_of
from linreg_gui.model.shaping.values import joint_codes
from linreg_gui.model.subsample import ENOUGH_ROWS, subsample
from linreg_gui.model.table import Column
from linreg_gui.model.time.order import TimeOrder, time_order
from linreg_gui.model.time.periods import Period, period_of

from .back_transform import original_units

_DISTINCT_SHARE, _MOST_TRIED = 0.98, 100_000


def forecast_recipes(result: Result) -> CaseRecipes:
    """A computed target is fed back to its lags as it is."""
    return CaseRecipes.for_file(result.table, result.feature_names, result.target.columns)


def own_past(result: Result) -> list[str]:
    """The features that are made from the target's earlier values."""
    target = set(result.target.columns)
    lags = {name: CaseRecipes.for_file(result.table, [name]).looks_back for name in result.feature_names}
    return [name for name, nodes in lags.items() if any(target & {*node.args[0].columns} for node in nodes)]


def forecasting_aids(result: Result) -> list[str]:
    """The target's past and the calendar beside it. They split the trend and seasons between them."""
    if not (past := own_past(result)):
        return []
    order = time_order(result.table)
    times = [column.name for column in order.times] if order else []
    sources = {name: CaseRecipes.for_file(result.table, [name]).columns for name in result.feature_names}
    return [
        name
        for name, columns in sources.items()
        if name in past or all(column.is_date or column.name in times for column in columns.values())
    ]


def time_column(result: Result, focus: str | None = None, search: bool = True) -> str | None:
    """The date in focus, or that which lags go by, or the table's own time, or any date of the model.

    Unless it may `search` the table, it passes over the fitted rows alone, and only if they are few.
    """
    table, recipes = result.table, forecast_recipes(result)
    focus = result.spec.formula.subject(focus)
    dates = [name for name, column in recipes.columns.items() if column.is_date]
    lagged = [node.args[2].name for node in recipes.looks_back if node.args[2].is_column]
    order = time_order(table) if search else None
    own = [order.time.name] if order and (order.is_series or order.time.name in dates) else []
    # An official table has many rows a year, until a filter or the ticked categories tell them apart.
    tried = recipes.columns.values() if search or result.n_used <= ENOUGH_ROWS else ()
    years = [column.name for column in tried if column.is_years and series_keys(result, column) is not None]
    names = (*lagged, *(name for name in dates if name == focus), *own, *dates, *years)
    return next((name for name in names if name not in result.target.columns), None)


def fitted_order(result: Result) -> TimeOrder | None:
    """The table's order, or that of the series or panel which the filter cuts out of it.

    None if the time is what is to be explained.
    """
    order = time_order(result.table)
    if result.spec.conditions and not (order and order.is_series):
        name = order.time.name if order else time_column(result)
        groups = series_keys(result, result.table[name]) if name else None
        if name and groups is not None and len(groups) < 2 and period_of(result.table[name]).regular:
            order = TimeOrder(result.table[name], next(iter(groups), None))
    return None if order and order.time.name in result.target.columns else order


def series_keys(result: Result, time: Column) -> tuple[Column, ...] | None:
    """The fewest of the model's categories that leave one fitted row a period. None if they all do not."""
    rows = result.rows[subsample(result.n_used, _MOST_TRIED)]

    def separate(groups: list[Column]) -> bool:
        codes = joint_codes([column.take(rows) for column in (time, *groups)], len(rows))
        return bool(codes.max() + 1 == len(rows))

    groups = [column for column in forecast_recipes(result).columns.values() if column.is_category]
    if not separate(groups):
        return None
    for column in groups[::-1]:
        rest = [other for other in groups if other is not column]
        groups = rest if separate(rest) else groups
    # A group seen once or twice is no series.
    n_series = joint_codes([column.take(rows) for column in groups], len(rows)).max() + 1
    return tuple(groups) if len(rows) >= 3 * n_series else None


def _series_groups(result: Result, time: Column, order: TimeOrder | None) -> tuple[Column, ...]:
    """The columns that tell the series apart: those that lags go by, or the panel's, or ticked categories."""
    lags = forecast_recipes(result).looks_back
    if named := dict.fromkeys(column for node in lags for arg in node.args[3:] for column in arg.columns):
        return tuple(map(result.table.__getitem__, named))
    if order and order.is_series:
        return (order.panel,) if order.panel else ()
    return series_keys(result, time) or ()


@dataclass(frozen=True, eq=False)
class Series:
    """Arrays have a value for each row of the table."""

    time: Column
    # Where time takes two columns, the finer one and its values in order. `times` then has fractions.
    part: tuple[Column, np.ndarray] | None
    times: np.ndarray
    period: Period
    numbers: np.ndarray
    groups: tuple[Column, ...]
    codes: np.ndarray
    # The rows that have a target and pass the filter, by group and then by time.
    history: np.ndarray
    # False if periods repeat, as the dates of orders do.
    one_a_period: bool

    @classmethod
    def of(cls, result: Result, name: str) -> Series:
        table, order = result.table, time_order(result.table)
        time, order = table[name], order if order and order.time.name == name else None
        groups = _series_groups(result, time, order)
        codes, times, part = joint_codes(groups, table.n_rows), time.values, None
        if order and order.part:
            part = order.part, np.unique(order.part.present)
            within = np.searchsorted(part[1], order.part.values) / len(part[1])
            times = np.where(order.part.missing, np.nan, times + within)
        if groups_of(table) is not None:
            # The total of a part of a period is neither a past to go on from nor a plan.
            times = np.where(part_period_mask(table) & result.spec.excluded(table.n_rows), np.nan, times)
        period = period_of(Column(name, time.kind, times), codes + 1 if groups else None)
        numbers = period.numbers(times)
        known = np.isfinite(numbers) & (codes >= 0)
        for column in original_units(result).quantity.columns:
            known &= ~table[column].missing
        for rule in result.spec.conditions:
            known &= meets(table[rule.column], rule)
        rows = np.flatnonzero(known)
        if not (known & result.row_selection.train).any():
            raise Refusal(f"No fitted row has a value for {name}.")
        rows = rows[
            np.argsort(codes[rows] * (np.ptp(numbers[rows]) + 1) + (numbers[rows] - numbers[rows].min()))
        ]
        distinct = 1 + np.count_nonzero((np.diff(numbers[rows]) != 0) | (np.diff(codes[rows]) != 0))
        one_a_period = bool(distinct >= _DISTINCT_SHARE * len(rows))
        return cls(time, part, times, period, numbers, groups, codes, rows, one_a_period)

    @property
    def last_rows(self) -> np.ndarray:
        """Each group's latest row."""
        return self.history[np.diff(self.codes[self.history], append=-1) != 0]

    def history_of(self, column: Column) -> np.ndarray:
        """The rows of the history that have a value in a column."""
        return self.history[~column.missing[self.history]]

    @property
    def time_columns(self) -> tuple[Column, ...]:
        return (self.time, self.part[0]) if self.part else (self.time,)

    def group_name(self, row: int) -> str:
        return ", ".join(c.text(row) if c.is_category else f"{c.name} {c.text(row)}" for c in self.groups)

    @property
    def noun(self) -> str:
        """Such as "month". Times that are years with fractions count in months or quarters."""
        if self.time.is_date:
            return self.period.noun
        years = "year" if self.time.is_years and self.period.step == 1 else "period"
        return {12: "month", 4: "quarter"}.get(self.period.season, years)

    @property
    def usual_horizon(self) -> int:
        """A cycle of seasons or a dozen periods, cut down until it is within a third of the past."""
        past, season = int(np.ptp(self.numbers[self.history])) + 1, self.period.season
        count = season * -(-12 // season) if season else 12
        while count > max(1, past // 3):
            count = count - season if count > season > 0 else count // 2
        return count

    def level(self, result: Result) -> Expr | None:
        """What the target is the change in, from each period of this series to the next, if it is that."""
        target = result.target
        stages = CaseRecipes.for_file(result.table, [target.name]).stages if target.is_column else ()
        last = stages[-1].recipe if stages and self.one_a_period and not result.event else None
        if not isinstance(last, Computed) or last.tree.operator.name != "change":
            return None
        level, periods, _, *groups = last.tree.args
        is_own = periods.value == 1 and {g.name for g in groups} == {g.name for g in self.groups}
        column = original_units(result, level).column
        return level if is_own and column and column.is_number else None
