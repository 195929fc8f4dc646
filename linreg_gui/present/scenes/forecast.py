"""Actual and fitted values over time, and the periods to come."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.model.design.matrix import evaluate
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.forecast import Forecast, forecast
from linreg_gui.model.predicting.future_rows import dated_plans
from linreg_gui.model.predicting.series import Series, time_column
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import counted, listed
from linreg_gui.present.formatting.axes import Axis, Range, span
from linreg_gui.present.formatting.numbers import percent
from linreg_gui.present.predicting.forecast import assumptions, forecast_table, period_name, total
from linreg_gui.present.predicting.predictions import flag_message
from linreg_gui.present.predicting.scale import Scale
from linreg_gui.present.tables.fit_tables import ResultTable
from linreg_gui.view_settings import ViewSettings

from .cloud import Cloud, point_styles

MOST_JOINED = 1_500
_AVERAGED_STRETCHES = 120
_MOST_GROUPS = 2_000
_FEWEST_TO_SEE_BIAS = 8
# The past on show is at most this many times the forecast, which would otherwise be a sliver.
_PAST_PER_PERIOD = 40
# More rounds of the seasons than this run together.
_MOST_CYCLES = 16


@dataclass(frozen=True, eq=False)
class ForecastScene:
    result: Result
    series: Series
    forecast: Forecast
    groups: list[str]
    group: str
    x_axis: Axis
    y_axis: Axis
    x_range: Range
    y_range: Range
    # In order of time.
    cloud: Cloud
    fitted: tuple[np.ndarray, np.ndarray]
    table: ResultTable
    title: str
    # The forecast in words, in plain and bold stretches by turns.
    answer: tuple[str, ...]
    total: str
    caption: str
    wanders: bool


def forecast_scene(result: Result, view: ViewSettings, progress: Progress = unwatched) -> ForecastScene:
    if (time := time_column(result, view.focus)) is None:
        raise Refusal("A forecast needs a column of dates or periods, and this data has none.")
    series, points = Series.of(result, time), result.points
    lasts = {series.group_name(row): row for row in series.last_rows[:_MOST_GROUPS].tolist()}
    group = view.forecast_group if view.forecast_group in lasts else next(iter(lasts))
    count = max(view.ahead or series.usual_horizon, 1)
    ahead = forecast(
        result,
        series,
        count,
        dated_plans(series, view.plans),
        np.array([lasts[group]]),
        progress,
        literal=False,
    )
    predictor = ahead.predictor

    place = np.full(result.n_total, -1)
    place[points.rows] = np.arange(len(points.rows))
    rows = series.history[
        (series.codes[series.history] == series.codes[lasts[group]]) & (place[series.history] >= 0)
    ]
    at, x, styles, restore = place[rows], series.times[rows], point_styles(points), predictor.units.restore
    misses = points.actual[at] - points.fitted[at]
    actual = evaluate(ahead.level, result.table, rows) if ahead.level else points.actual[at]
    actual, fitted = restore(actual), restore(actual - misses)
    cloud = Cloud.of(x, actual, rows, None if styles is None else styles[at], actual - fitted)
    past = _PAST_PER_PERIOD * count
    if series.period.season and result.coding.levels:
        past = min(past, max(_MOST_CYCLES * series.period.season, 4 * count))
    recent = series.numbers[rows] >= series.numbers[lasts[group]] - past
    recent |= not series.one_a_period
    if not series.one_a_period:
        line = _averaged(x, fitted, _AVERAGED_STRETCHES)
    else:
        # What is on show keeps its detail.
        pieces = (_averaged(x[part], fitted[part], MOST_JOINED) for part in (~recent, recent))
        line = tuple(map(np.concatenate, zip(*pieces, strict=True)))
    found, scale, level = ahead.found, Scale.of(predictor), percent(result.spec.level)
    seen = span(cloud.subset(cloud.x >= x[recent].min(initial=np.inf)).y_ends, found.fit)
    # An interval that runs away must not flatten the data.
    y_range = span(seen, found.widest.clip(*span(seen, margin=1)), margin=0.03)

    of = f" for {group}" if group else ""
    last, together = count - 1, total(ahead)
    # One group may have left a line that the others keep to.
    lately = misses[-_FEWEST_TO_SEE_BIAS:] / (result.residuals.std() or np.inf)
    has_left = (
        len(lately) == _FEWEST_TO_SEE_BIAS and np.isfinite(ahead.rho) and max(lately.min(), -lately.max()) > 1
    )
    wanders = bool(has_left) and not (ahead.level or ahead.feeds_back or ahead.carries_over)
    when = f"{period_name(ahead, last)}, {counted(count, series.noun)} ahead"
    answer = (
        f"{predictor.name}{of} at {when}: ",
        scale.text(found.fit[last]),
        f" ({level} interval {scale.interval(*found.widest[:, last].tolist())}). {together}".rstrip(),
    )
    remarks = [flag_message(predictor, flag) for flag in found.flags[:1]]
    if wanders:
        remarks.append(
            f"The latest value is {scale.text(actual[-1])}, and the series is slow to come back to the line."
        )
    if result.spec.split:
        remarks.append("The forecast is from a fit to all rows, the held-out ones too.")
    unticked = [column.name for column in series.groups if column.name not in result.feature_names]
    if unticked and len(misses) >= _FEWEST_TO_SEE_BIAS and abs(misses.mean()) > misses.std():
        remarks.append(
            f"The model runs too {'low' if misses.mean() > 0 else 'high'}{of}. "
            f"Tick {listed(unticked)} to give each its own level."
        )
    return ForecastScene(
        result,
        series,
        ahead,
        list(lasts) if series.groups else [],
        group,
        Axis.of(series.time),
        scale.axis,
        span(x[recent], ahead.rows.times, margin=0.02),
        y_range,
        cloud,
        (line[0], line[1]),
        forecast_table(ahead),
        f"{scale.label}{of}: the next {counted(count, series.noun).removeprefix('1 ')}",
        answer if np.isfinite(found.fit[last]) else (),
        together,
        " ".join([assumptions(ahead), *remarks]).strip(),
        wanders,
    )


def _averaged(x: np.ndarray, y: np.ndarray, most: int) -> tuple[np.ndarray, ...]:
    """The mean at each time, or over `most` stretches of time if there are more than that."""
    known = np.isfinite(y)
    x, y = x[known], y[known]
    starts = np.flatnonzero(np.diff(x, prepend=-np.inf))
    if len(starts) > most:
        starts = np.unique(np.searchsorted(x, np.linspace(x[0], x[-1], most, endpoint=False)))
    counts = np.diff(starts, append=len(x))
    return tuple(np.add.reduceat(values, starts) / counts if len(x) else x for values in (x, y))
