"""The rows of the periods to come, with a value for every column that the model asks for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.shaping.new_cases import CaseRecipes
from linreg_gui.model.shaping.values import blank, picked
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Column, Table
from linreg_gui.model.time.periods import month_number, month_start, week_of_year

from .series import Series
from .typical_rows import describe_inputs

_MOST_RECALLED, _MOST_STALE = 100_000, 14


class Plan(NamedTuple):
    """A typed value, which holds from its period on. The first period to come is 0."""

    period: int
    value: float | str
    # One of the series' codes, or None for every group.
    group: int | None = None


Plans = Mapping[str, Sequence[Plan]]


def dated_plans(
    series: Series, typed: Mapping[str, Sequence[tuple[str, float, float | str]]] | None
) -> Plans:
    """From values typed for a group and a time. Those whose time the data has since reached are spent."""
    lasts = {series.group_name(row): row for row in series.last_rows.tolist()} if typed else {}

    def plans(values: Sequence[tuple[str, float, float | str]]) -> Iterator[Plan]:
        for group, time, value in (each for each in values if each[0] in lasts):
            period = series.period.numbers(np.array([time]))[0] - series.numbers[lasts[group]] - 1
            if period >= 0:
                yield Plan(int(period), value, int(series.codes[lasts[group]]))

    return {name: list(plans(values)) for name, values in (typed or {}).items()}


@dataclass(frozen=True, eq=False)
class FutureRows:
    """Each group's periods in turn."""

    table: Table
    times: np.ndarray
    # The columns that the calendar does not decide, and so can be typed.
    free: tuple[str, ...]
    # Those of them for which some period only keeps an earlier or a typical value.
    held: tuple[str, ...]
    # Those that come and go, such as a holiday, for which some period takes the usual value instead.
    passing: tuple[str, ...]
    # Those of them for which a value was typed.
    typed: tuple[str, ...]
    # The columns that have always kept step with the calendar, and go on doing so.
    in_step: tuple[str, ...]


def future_rows(
    result: Result, series: Series, recipes: CaseRecipes, last_rows: np.ndarray, count: int, plans: Plans
) -> FutureRows:
    """A typed value comes first, then one in a row of the table that has no target yet, then a guess."""
    ends, which = np.unique(series.times[last_rows], return_inverse=True)
    times = np.array([series.period.after(end, count) for end in ends])[which].ravel()
    latest = np.repeat(last_rows, count)
    columns = [*(picked(group, latest) for group in series.groups), *_time_columns(series, times)]
    planned = (
        _rows_at(series, series.codes[latest], times) if series.one_a_period else np.full(len(times), -1)
    )
    target = CaseRecipes.for_file(result.table, result.target.columns)
    outcomes = {*result.target.columns, *target.columns}
    free, held, passing, in_step, placed = [], [], [], [], {column.name for column in columns}
    for name, column in (recipes.columns | recipes.optional).items():
        if name in placed:
            continue
        if name in outcomes and name in recipes.optional:
            # Only forecasts can stand in for what is still to be observed.
            columns.append(blank(column, len(times)))
        elif (following := _by_calendar(series, column, times)) is not None:
            columns.append(column.holding(following.astype(column.values.dtype)))
            in_step.append(name)
        else:
            given = _typed(picked(column, planned), plans.get(name, ()), series.codes[last_rows])
            free.append(name)
            if (usual := _usual(series, column, times)) is not None:
                columns.append(replace(given, values=np.where(given.missing, usual, given.values)))
                passing += [name] if given.n_missing else []
            else:
                columns.append(_filled(result, series, column, given, latest, count))
                held += [name] if given.n_missing else []
    groups = {None, *series.codes[last_rows].tolist()}
    typed = tuple(name for name in free if any(plan.group in groups for plan in plans.get(name, ())))
    return FutureRows(
        Table(tuple(columns)), times, tuple(free), tuple(held), tuple(passing), typed, tuple(in_step)
    )


def _time_columns(series: Series, times: np.ndarray) -> list[Column]:
    if series.part is None:
        return [series.time.holding(times)]
    part, values = series.part
    whole, place = np.divmod(np.round(times * len(values)).astype(np.int64), len(values))
    return [series.time.holding(whole.astype(float)), part.holding(values[place])]


def _rows_at(series: Series, codes: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The table's row for each group and time, or -1."""
    wanted = codes + 1j * series.period.numbers(times)
    later = np.flatnonzero(series.numbers >= wanted.imag.min())
    keys = series.codes[later] + 1j * series.numbers[later]
    order = np.argsort(keys)
    at = np.searchsorted(keys[order], wanted)
    return np.where(np.append(keys[order], np.nan)[at] == wanted, np.append(later[order], -1)[at], -1)


def _cycles(series: Series, times: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Ways to split each time into whole turns of a cycle and a place in it."""
    numbers = series.period.numbers(times).astype(np.int64)
    for length in dict.fromkeys((1, series.period.season or 1)):
        yield np.divmod(numbers, length)
    if series.time.is_date:
        months = month_number(times)
        yield np.divmod(months, 12)
        yield months, np.floor(times) - month_start(months)


def _by_calendar(series: Series, column: Column, times: np.ndarray) -> np.ndarray | None:
    """The coming values of a column that has kept step with time, as a file's own Month or Year has."""
    rows = series.history_of(column)
    rows = rows[subsample(len(rows))]
    values = column.values[rows].astype(float)
    if not len(rows) or not np.ptp(values):
        return None
    for (turn, place), (next_turn, next_place) in zip(
        _cycles(series, series.times[rows]), _cycles(series, times), strict=True
    ):
        places, first, which = np.unique(place, return_index=True, return_inverse=True)
        turns, rise = turn - turn[first][which], values - values[first][which]
        if np.count_nonzero(turns) < 3 or not np.isin(next_place, places).all():
            continue
        step = 0.0 if column.is_category else float(rise @ turns / (turns @ turns))
        if np.abs(rise - step * turns).max() <= 1e-3 * abs(step):
            like = first[np.searchsorted(places, next_place)]
            return np.round(values[like] + step * (next_turn - turn[like]), 9)
    return None


def _usual(series: Series, column: Column, times: np.ndarray) -> np.ndarray | None:
    """A flag's or a label's commonest value in each coming season, if that beats keeping its latest.

    It does for a holiday or a working day. It does not for a law that came in, or a shop's region.
    """
    rows = series.history_of(column)[-_MOST_RECALLED:]
    if not (series.one_a_period and len(rows) and (column.is_category or column.is_yes_no)):
        return None
    values, which = np.unique(column.values[rows], return_inverse=True)
    past, coming = _seasons(series, series.times[rows]), _seasons(series, times)
    counts = np.zeros((max(past.max(), coming.max()) + 1, len(values)))
    np.add.at(counts, (past, which), 1)
    # A season seen once says nothing, and a tie goes to the commonest of all.
    counts[counts.sum(axis=1) < 2] = 0
    commonest = (counts + np.bincount(which) / (len(rows) + 1)).argmax(axis=1)
    codes = series.codes[rows]
    stale = [
        np.count_nonzero((which[back:] != which[:-back]) & (codes[back:] == codes[:-back]))
        for back in range(1, min(series.usual_horizon, _MOST_STALE) + 1)
    ]
    return values[commonest[coming]] if np.count_nonzero(commonest[past] != which) < np.mean(stale) else None


def _seasons(series: Series, times: np.ndarray) -> np.ndarray:
    if series.noun == "week":
        return week_of_year(times)
    return series.period.numbers(times).astype(np.int64) % (series.period.season or 1)


def _typed(column: Column, plans: Sequence[Plan], codes: np.ndarray) -> Column:
    """A value that the column cannot hold is passed over."""
    values = column.values.reshape(len(codes), -1).copy()
    for period, value, group in sorted(plans, key=lambda plan: plan.period):
        which = slice(None) if group is None else codes == group
        if column.is_category and value in column.levels:
            values[which, period:] = column.levels.index(str(value))
        elif not (column.is_category or isinstance(value, str)):
            values[which, period:] = value
    return replace(column, values=values.ravel())


def _filled(
    result: Result, series: Series, column: Column, given: Column, latest: np.ndarray, count: int
) -> Column:
    """A series keeps its latest value. Rows that are merely dated have none, so they take a typical one."""
    if series.one_a_period:
        known = series.history_of(column)
        place = np.searchsorted(series.codes[known], series.codes[latest[::count]], side="right") - 1
        rows = np.append(known, -1)[place]
        start = picked(column, np.where(series.codes[rows] == series.codes[latest[::count]], rows, -1)).values
    else:
        feature = describe_inputs(result, [column])[column.name]
        typical = np.flatnonzero(feature.column.values == feature.typical)[:1]
        start = np.full(
            len(latest) // count, column.values[typical[0]] if feature.levels else feature.typical
        )
    values = np.column_stack([start, given.values.reshape(-1, count)]).astype(column.values.dtype)
    source = np.where(given.missing.reshape(-1, count), 0, np.arange(1, count + 1))
    return replace(given, values=np.take_along_axis(values, np.maximum.accumulate(source, axis=1), 1).ravel())
