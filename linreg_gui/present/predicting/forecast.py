"""A forecast as rows, as a table and in words."""

from __future__ import annotations

import math
from collections.abc import Iterator

from linreg_gui.model.formulas.column_roles import words
from linreg_gui.model.predicting.forecast import Forecast
from linreg_gui.model.shaping.recipes import roll_ups
from linreg_gui.model.shaping.shaped_table import recipes_of
from linreg_gui.model.table import Column, Table
from linreg_gui.model.time import periods
from linreg_gui.model.wording import counted, listed
from linreg_gui.present.formatting.numbers import fixed
from linreg_gui.present.formatting.quantities import estimated_date
from linreg_gui.present.tables.fit_tables import ResultTable
from linreg_gui.present.tables.glossary import NO_EXCEL, Explanation
from linreg_gui.present.tables.text_table import interval_name

from .new_cases import PredictedCases, answered
from .predictions import typical_note
from .scale import Scale, cell_text

# Below this, linked errors are not worth a mention.
_NOTABLE_RHO = 0.3
_SUMMED = {"sales", "revenue", "takings", "profit", "cost", "spend", "demand", "volume", "count", "quantity"}
_FORECAST = Explanation(
    "Forecast",
    "What the model gives for a period to come. The interval allows for errors that linger.",
    "the prediction, plus what lingers of the last error if the series wanders, with an AR(1) interval",
    NO_EXCEL,
    "predict(fit, newdata)",
)


def forecast_cases(forecast: Forecast) -> PredictedCases:
    predictor, series, rows = forecast.predictor, forecast.series, forecast.rows
    naming = [column.name for column in (*series.groups, *series.time_columns)]
    given = Table(tuple(rows.table[name] for name in (*naming, *rows.free)))
    return answered(
        predictor, given, forecast.found, "forecast", [assumptions(forecast), typical_note(predictor)]
    )


def period_name(forecast: Forecast, row: int) -> str:
    series = forecast.series
    time, season = float(forecast.rows.times[row]), series.period.season
    if series.time.is_date:
        date = estimated_date(time, series.time)
        if series.period.scale is periods.Scale.SECOND and series.period.step < 60:
            return f"{series.time.spell(time)} 00:00:00"[: len("2024-01-31 12:00:00")]
        if series.noun == "quarter":
            return f"{date[:4]} Q{(int(date[5:7]) + 2) // 3}"
        if series.noun == "hour" and " " not in date:
            return f"{date} 00:00"
        return date[: len("2024-01") if series.noun == "month" else None]
    if season and not (series.part and (series.part[0].is_category or not series.time.is_years)):
        # Years with fractions.
        year, place = divmod(math.floor(time * season + 0.1), season)
        return f"{year}-{place + 1:02}" if season == 12 else f"{year} Q{place + 1}"
    columns = (forecast.rows.table[column.name] for column in series.time_columns)
    return " ".join(c.text(row) if c.is_category else f"{c.values[row]:.10g}" for c in columns)


def forecast_table(forecast: Forecast) -> ResultTable:
    """For one group. The free columns come last."""
    predictor, found, rows = forecast.predictor, forecast.found, forecast.rows
    scale, means = Scale.of(predictor), predictor.means(found.fit, found.scatter)
    lines = tuple(
        (
            period_name(forecast, i),
            scale.text(found.fit[i]),
            scale.interval(*found.widest[:, i].tolist()),
            *([] if means is None else [scale.text(means[i])]),
            *(cell_text(rows.table[name], i, predictor.result.table) for name in rows.free),
        )
        for i in range(len(found.fit))
    )
    figures = ("Forecast", interval_name(predictor.result), *([] if means is None else ["Mean"]))
    header = (forecast.series.time.name, *figures, *rows.free)
    return ResultTable("Forecast", header, lines, data={}, explain=lambda _: _FORECAST)


def total(forecast: Forecast) -> str:
    """One group's periods together. Sales and counts add up, and anything else is averaged."""
    predictor, series, fit = forecast.predictor, forecast.series, forecast.found.fit
    means = predictor.means(fit, forecast.found.scatter) if predictor.units.steps else fit
    scale, margin = Scale.of(predictor), forecast.total_margin
    can_be_added = scale.is_amount and series.one_a_period and len(fit) > 1
    if not can_be_added or means is None or not math.isfinite(means.sum()):
        return ""
    verb, parts = (
        ("add up to", 1) if _adds_up(predictor.result.table, scale.column) else ("average", len(fit))
    )
    figure, low, high = ((float(means.sum()) + side) / parts for side in (0, -margin, margin))
    within = f" ({scale.interval(low, high)})" if math.isfinite(margin) else ""
    return f"The {counted(len(fit), series.noun)} {verb} {scale.text(figure)}{within}."


def _adds_up(table: Table, column: Column | None) -> bool:
    if column is None or column.percent_sign:
        return False
    if steps := roll_ups(recipes_of(table)):
        return column.name in (*steps[-1].totals, steps[-1].name)
    # Whole numbers of things, such as births or calls, as against whole degrees.
    is_count = column.is_whole and not column.unit and column.name.lower().endswith("s")
    return is_count or bool({*words(column)} & _SUMMED)


def assumptions(forecast: Forecast) -> str:
    return " ".join([*_about_the_features(forecast), *_about_the_method(forecast)])


def _about_the_features(forecast: Forecast) -> Iterator[str]:
    series, noun, held = forecast.series, forecast.series.noun, forecast.rows.held
    if not series.one_a_period:
        yield f"A {noun} has several rows, so this is for one of them. Roll up to forecast totals."
    if typed := forecast.rows.typed:
        yield f"Values were typed for {listed(typed, 3)}."
    if held:
        stays = "latest" if series.one_a_period else "typical"
        otherwise = " otherwise" if set(held) & set(typed) else ""
        yield f"The {stays} value is assumed for {listed(held, 3)}{otherwise}."
    if passing := forecast.rows.passing:
        yield f"Each {noun}'s usual value is assumed for {listed(passing, 3)}."
    if in_step := forecast.rows.in_step:
        yield f"The calendar sets {listed(in_step, 3)}, as in the past."


def _about_the_method(forecast: Forecast) -> Iterator[str]:
    if forecast.level:
        yield f"The changes are added up from the latest {forecast.predictor.label}."
    if forecast.feeds_back:
        yield "Each forecast feeds the lags of the next."
    r = f"(r\xa0=\xa0{fixed(forecast.rho, 2)})"
    if forecast.carries_over:
        yield f"The series wanders {r}, so this starts from its latest value, and not on the line."
    elif forecast.wanders:
        yield f"This is the line, but the series wanders {r}: --from-latest starts where it is now."
    elif abs(forecast.rho) >= _NOTABLE_RHO:
        yield f"Intervals allow for errors that carry into the next {forecast.series.noun} {r}."
