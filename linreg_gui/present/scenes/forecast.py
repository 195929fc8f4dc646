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
from linreg_gui.present.predicting.forecast import assumptions, forecast_table, period_name, total
from linreg_gui.present.predicting.predictions import below_zero_note, flag_message
from linreg_gui.present.predicting.scale import Scale
from linreg_gui.present.tables.fit_tables import ResultTable
from linreg_gui.present.tables.text_table import interval_name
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


def forecast_scene(result: Result, view: ViewSettings, progress: Progress = unwatched) -> ForecastScene:
    if (time := time_column(result, view.focus)) is None:
        raise Refusal("A forecast needs a column of dates or periods, and this data has none.")
    series = Series.of(result, time)
    lasts = {series.group_name(row): row for row in series.last_rows[:_MOST_GROUPS].tolist()}
    group = view.forecast_group if view.forecast_group in lasts else next(iter(lasts))
    count, plans = max(view.ahead or series.usual_horizon, 1), dated_plans(series, view.plans)
    ahead = forecast(result, series, count, plans, np.array([lasts[group]]), progress)
    found, scale = ahead.found, Scale.of(ahead.predictor)

    rows, cloud, fitted, misses = _history(result, ahead, lasts[group])
    x, recent = series.times[rows], _is_recent(ahead, rows, lasts[group])
    seen = span(cloud.subset(cloud.x >= x[recent].min(initial=np.inf)).y_ends, found.fit)
    of = f" for {group}" if group else ""
    return ForecastScene(
        result=result,
        series=series,
        forecast=ahead,
        groups=list(lasts) if series.groups else [],
        group=group,
        x_axis=Axis.of(series.time),
        y_axis=scale.axis,
        x_range=span(x[recent], ahead.rows.times, margin=0.02),
        # An interval that runs away must not flatten the data.
        y_range=span(seen, found.widest.clip(*span(seen, margin=1)), margin=0.03),
        cloud=cloud,
        fitted=_fitted_line(series, x, fitted, recent),
        table=forecast_table(ahead),
        title=f"{scale.label}{of}: the next {counted(count, series.noun).removeprefix('1 ')}",
        answer=_answer(ahead, of),
        total=total(ahead),
        caption=" ".join([assumptions(ahead), *_remarks(result, ahead, misses, of)]).strip(),
    )


def _history(
    result: Result, ahead: Forecast, last_row: int
) -> tuple[np.ndarray, Cloud, np.ndarray, np.ndarray]:
    """One group's plotted rows in order of time: their positions, points, fitted values and residuals."""
    series, restore = ahead.series, ahead.predictor.units.restore
    points, place = result.points, np.full(result.n_total, -1)
    place[points.rows] = np.arange(len(points.rows))
    rows = series.history[
        (series.codes[series.history] == series.codes[last_row]) & (place[series.history] >= 0)
    ]
    at, styles = place[rows], point_styles(points)
    misses = points.residual[at]
    actual = evaluate(ahead.level, result.table, rows) if ahead.level else points.actual[at]
    actual, fitted = restore(actual), restore(actual - misses)
    cloud = Cloud.of(
        series.times[rows], actual, rows, None if styles is None else styles[at], actual - fitted
    )
    return rows, cloud, fitted, misses


def _is_recent(ahead: Forecast, rows: np.ndarray, last_row: int) -> np.ndarray:
    """A mask of the rows that are on show at first."""
    series, count = ahead.series, len(ahead.found.fit)
    past = _PAST_PER_PERIOD * count if series.one_a_period else np.inf
    if series.one_a_period and series.period.season and ahead.predictor.result.coding.levels:
        past = min(past, max(_MOST_CYCLES * series.period.season, 4 * count))
    return series.numbers[rows] >= series.numbers[last_row] - past


def _fitted_line(
    series: Series, x: np.ndarray, fitted: np.ndarray, recent: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """What is on show is averaged apart from the rest, so that it keeps its detail."""
    most = MOST_JOINED if series.one_a_period else _AVERAGED_STRETCHES
    times, heights = np.hstack([_averaged(x[part], fitted[part], most) for part in (~recent, recent)])
    return times, heights


def _answer(ahead: Forecast, of: str) -> tuple[str, ...]:
    predictor, found, count = ahead.predictor, ahead.found, len(ahead.found.fit)
    if not np.isfinite(found.fit[-1]):
        return ()
    scale, when = Scale.of(predictor), period_name(ahead, count - 1)
    ends = scale.interval(*found.widest[:, -1].tolist())
    return (
        f"{predictor.name}{of} at {when}, {counted(count, ahead.series.noun)} ahead: ",
        scale.text(found.fit[-1]),
        f" ({interval_name(predictor.result)} {ends}). {total(ahead)}".rstrip(),
    )


def _remarks(result: Result, ahead: Forecast, misses: np.ndarray, of: str) -> list[str]:
    remarks = [flag_message(ahead.predictor, flag) for flag in ahead.found.flags[:1]]
    if floor := below_zero_note(ahead.predictor, ahead.found.figures):
        remarks.append(floor)
    if result.spec.split:
        remarks.append("The forecast is from a fit to all rows, the held-out ones too.")
    unticked = [c.name for c in ahead.series.groups if c.name not in result.feature_names]
    if unticked and len(misses) >= _FEWEST_TO_SEE_BIAS and abs(misses.mean()) > misses.std():
        remarks.append(
            f"The model runs too {'low' if misses.mean() > 0 else 'high'}{of}. "
            f"Tick {listed(unticked)} to give each its own level."
        )
    return remarks


def _averaged(x: np.ndarray, y: np.ndarray, most: int) -> tuple[np.ndarray, ...]:
    """The mean at each time, or over `most` stretches of time if there are more than that."""
    known = np.isfinite(y)
    x, y = x[known], y[known]
    starts = np.flatnonzero(np.diff(x, prepend=-np.inf))
    if len(starts) > most:
        starts = np.unique(np.searchsorted(x, np.linspace(x[0], x[-1], most, endpoint=False)))
    counts = np.diff(starts, append=len(x))
    return tuple(np.add.reduceat(values, starts) / counts if len(x) else x for values in (x, y))
