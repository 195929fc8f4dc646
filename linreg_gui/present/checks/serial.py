"""Independence over time: linked neighbours, seasons, and series that merely trend together."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linreg_gui.model.checks.serial import FEWEST_CLUSTERS, ResidualSeries, Season, along_a_feature
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import as_feature
from linreg_gui.model.formulas.spec import ErrorKind, Errors
from linreg_gui.model.predicting.forecast import WANDERING
from linreg_gui.model.predicting.series import fitted_order, series_keys
from linreg_gui.model.shaping.ideas import date_from_parts
from linreg_gui.model.shaping.shaped_table import shaped
from linreg_gui.model.shaping.values import joint_codes
from linreg_gui.model.table import Column, Kind
from linreg_gui.model.time.order import TimeOrder
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.numbers import fixed, percent
from linreg_gui.present.tables.text_table import errors_name

from .check import Check, Remedy, Status, Topic, not_judged
from .groups import overturning
from .remedies import changing, clustering
from .time_remedies import adding_lag, adding_season, making_date, modelling_changes

_MANY_RETURNS = 50


def check_serial(result: Result) -> Check:
    order = fitted_order(result)
    if undated := _dated_in_parts(result, order):
        return undated
    told = order or result.spec.errors.kind is ErrorKind.NEWEY_WEST
    if (series := ResidualSeries(result, order) if told else along_a_feature(result)) is None:
        return not_judged(Topic.SERIAL, "No column gives the rows an order in time.", applies=False)
    if series.is_too_short:
        return not_judged(Topic.SERIAL, "There are too few periods to tell.")
    found, linked = series.neighbours, _link(series)
    if order and (cause := _cause(series, order, linked)):
        return cause
    if found.serious:
        return _linked(series)
    if order and not order.is_series and (stacked := _stacked(result, order.time)):
        return stacked
    if found.suggestive:
        return not_judged(Topic.SERIAL, f"{linked}, but there are too few rows to tell.")
    return Check(Topic.SERIAL, Status.FINE, "No pattern over time", f"{linked}: no clear pattern.")


def _link(series: ResidualSeries, time: str = "") -> str:
    order, r = series.order, fixed(series.neighbours.figure, 2)
    where = f"In order of {time or order.time.name}" if order else "In row order"
    within = f" within {order.panel.name}" if order and order.panel and series.n_groups > 1 else ""
    return f"{where}{within}, each residual has a correlation of {r} with the next"


def _stacked(result: Result, time: Column) -> Check | None:
    """Linked rows in a table of series that only several categories tell apart, such as state and sex."""
    if not (keys := series_keys(result, time)):
        return None
    codes = joint_codes(keys, result.n_total)
    panel = Column(listed([key.name for key in keys]), Kind.NUMBER, np.where(codes < 0, np.nan, codes))
    series = ResidualSeries(result, TimeOrder(time, panel))
    if series.is_too_short or not series.neighbours.serious:
        return None
    check, widest = _linked(series), max(keys, key=lambda key: len(key.levels))
    # Its usual remedies would name the joined column, which the table lacks.
    can_cluster = check.status is Status.WARNING and len(widest.levels) >= FEWEST_CLUSTERS
    return replace(check, remedies=(clustering(widest.name),) if can_cluster else ())


def _dated_in_parts(result: Result, own: TimeOrder | None) -> Check | None:
    """A series whose time is spread over a year, a month and a day, and whose rows turn out to be linked."""
    date = date_from_parts(result.table)
    if date is None or set(date.reads) & {*result.target.columns}:
        return None
    # An order by month and day is right only within one year.
    if own is not None and own.time.name not in date.reads[1:]:
        return None
    order = fitted_order(replace(result, table=shaped(result.table, [date])))
    if order is None or not order.is_series or order.time.name != date.name:
        return None
    series = ResidualSeries(result, order)
    if series.is_too_short or not series.neighbours.serious:
        return None
    detail = f"{_link(series, listed(date.reads))}. Lags and forecasts need them as one date."
    verdict, ways = "Neighbouring rows are linked", (making_date(date),)
    return Check(Topic.SERIAL, Status.WARNING, verdict, detail, ways, date.reads, is_cause=True)


def _cause(series: ResidualSeries, order: TimeOrder, linked: str) -> Check | None:
    """What the model lacks, where no kind of standard errors could make up for it."""
    result, found, season = series.result, series.neighbours, series.season
    target = result.target.label
    shift = series.shared_trend()
    ways: list[Remedy | None]
    # Residuals that come back to the line this often show a real tie between the series (Engle and Granger).
    returns = found.figure < WANDERING and series.n_pairs * (1 - found.figure) > _MANY_RETURNS
    if series.trending and found.serious and found.figure >= 0.5 and not returns and series.n_groups == 1:
        verdict = f"{listed([target, series.trending[0].label])} both trend"
        detail = f"{linked}. Any two trending series look related, and Newey-West errors cannot mend that."
        ways = [modelling_changes(result, order), *_trend(result, order.time), adding_lag(result, order)]
    elif season.finding.serious:
        verdict, detail = _seasonal(season, order)
        ways = [adding_season(result, order, season)]
    elif shift:
        verb, figures = overturning(shift)
        verdict = f"{shift.variable.label} {verb} beside a trend"
        detail = f"{figures} once {order.time.name} is allowed for: both may simply drift over time."
        if found.serious and not result.spec.errors.columns:
            detail += f" {linked}, so the intervals are off too."
        ways = [*_trend(result, order.time)]
    elif series.wanders:
        verdict = "The residuals wander"
        detail = f"{linked}. That is too much for Newey-West errors: model each period from the one before."
        ways = [adding_lag(result, order), modelling_changes(result, order)]
    else:
        return None
    offered = tuple(filter(None, ways))
    return Check(Topic.SERIAL, Status.WARNING, verdict, detail, offered, (order.time.name,), is_cause=True)


def _seasonal(season: Season, order: TimeOrder) -> tuple[str, str]:
    column = order.part or season.column
    name = "week of the year" if season.name == "week" else season.name
    cycle = column.name if column else f"The {name}" if name else f"A cycle of {season.periods} periods"
    verdict = f"A pattern by {column.name if column else name or 'season'} remains"
    return verdict, f"{cycle} would explain {percent(season.finding.size, 2)} of the pattern left."


def _trend(result: Result, time: Column) -> Iterator[Remedy]:
    if time.name not in result.feature_names:
        yield changing("Add a trend", formula=result.spec.formula.with_terms((as_feature(time),)))


def _linked(series: ResidualSeries) -> Check:
    result, order, errors = series.result, series.order, series.result.spec.errors
    columns, detail = (order.time.name,) if order else (), _link(series)
    in_time = errors.kind is ErrorKind.NEWEY_WEST and (order is None or order.time.name in errors.time)
    # A lag counts rows, so among several series it reaches a row's own past only within groups.
    groups = errors.panel if in_time else errors.cluster
    if (in_time and series.n_groups == 1) or (groups and series.runs_within(result.table[groups])):
        detail += f". The standard errors allow for it: {errors_name(result)}."
        return Check(Topic.SERIAL, Status.ALLOWED, "Linked rows, allowed for", detail, columns=columns)
    detail += f", so the intervals are probably too {'narrow' if series.neighbours.figure > 0 else 'wide'}."
    ways: list[Remedy | None]
    if order is None:
        ways = [changing("Use Newey-West errors", errors=Errors(ErrorKind.NEWEY_WEST))]
    elif not order.is_series and not np.median(np.diff(order.time.values[result.rows[series.positions]])):
        # Most rows share their date.
        ways = [*_trend(result, order.time), None if errors.cluster else clustering(order.time.name)]
    elif order.panel and series.n_groups >= FEWEST_CLUSTERS:
        # Clusters say nothing of how sure their own levels are.
        has_others = bool({*result.feature_names} - {order.panel.name})
        ways = [clustering(order.panel.name) if has_others else None, adding_lag(result, order)]
    else:
        ways = [changing("Use Newey-West errors", errors=order.newey_west()), adding_lag(result, order)]
    offered = tuple(filter(None, ways))
    return Check(Topic.SERIAL, Status.WARNING, "Neighbouring rows are linked", detail, offered, columns)
