"""A forecast as rows, as a table and in words."""

from __future__ import annotations

import math

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import words
from linreg_gui.model.predicting.forecast import Forecast
from linreg_gui.model.predicting.series import Series
from linreg_gui.model.shaping.recipes import RollUp
from linreg_gui.model.shaping.shaped_table import stages_of
from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.model.wording import counted, listed
from linreg_gui.present.formatting.numbers import fixed, percent
from linreg_gui.present.formatting.quantities import estimated_date
from linreg_gui.present.tables.fit_tables import ResultTable
from linreg_gui.present.tables.glossary import NO_EXCEL, Explanation

from .new_cases import PredictedCases, summary_of
from .predictions import prediction_columns, typical_note
from .scale import Scale, cell_text

# Below this, linked errors are not worth a mention.
_NOTABLE_RHO = 0.3
_SUMMED = {"sales", "revenue", "takings", "profit", "cost", "spend", "demand", "volume", "count", "quantity"}
_FORECAST = Explanation(
    "Forecast",
    "What the model gives for a period to come. The interval allows for errors that linger.",
    "the prediction, with an interval from AR(1) errors, averaged over their likely correlations",
    NO_EXCEL,
    "predict(fit, newdata)",
)


def forecast_cases(result: Result, series: Series, forecast: Forecast) -> PredictedCases:
    predictor, found = forecast.predictor, forecast.found
    naming = [column.name for column in (*series.groups, *series.time_columns)]
    sentences = [
        summary_of(found, "forecast"),
        assumptions(result, series, forecast),
        typical_note(predictor),
    ]
    return PredictedCases(
        Table(tuple(forecast.rows.table[name] for name in (*naming, *forecast.rows.free))),
        prediction_columns(predictor, found),
        found,
        Scale.of(predictor),
        " ".join(filter(None, sentences)),
        percent(result.spec.level),
        means=predictor.means(found.fit),
    )


def period_name(series: Series, forecast: Forecast, row: int) -> str:
    time, season = float(forecast.rows.times[row]), series.period.season
    if series.time.kind is Kind.DATE:
        date = estimated_date(time, series.time)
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


def forecast_table(result: Result, series: Series, forecast: Forecast) -> ResultTable:
    """For one group. The free columns come last."""
    predictor, found, rows = forecast.predictor, forecast.found, forecast.rows
    scale, means = Scale.of(predictor), predictor.means(found.fit)
    lines = tuple(
        (
            period_name(series, forecast, i),
            scale.text(found.fit[i]),
            scale.interval(*found.widest[:, i].tolist()),
            *([] if means is None else [scale.text(means[i])]),
            *(cell_text(rows.table[name], i, result.table) for name in rows.free),
        )
        for i in range(len(found.fit))
    )
    figures = (
        predictor.name,
        f"{percent(result.spec.level)} interval",
        *([] if means is None else ["Mean"]),
    )
    return ResultTable(
        "Forecast", (series.time.name, *figures, *rows.free), lines, data={}, explain=lambda _: _FORECAST
    )


def total(result: Result, series: Series, forecast: Forecast) -> str:
    """One group's periods together. Sales and counts add up, and anything else is averaged."""
    predictor, fit = forecast.predictor, forecast.found.fit
    means = predictor.means(fit) if predictor.units.steps else fit
    scale, margin = Scale.of(predictor), forecast.total_margin
    is_amount = not (scale.is_chance or (scale.column and scale.column.kind is Kind.DATE))
    if (
        means is None
        or len(fit) < 2
        or not (is_amount and series.one_a_period and math.isfinite(means.sum()))
    ):
        return ""
    verb, parts = ("add up to", 1) if _adds_up(result, scale.column) else ("average", len(fit))
    figure, low, high = ((float(means.sum()) + side) / parts for side in (0, -margin, margin))
    within = f" ({scale.interval(low, high)})" if math.isfinite(margin) else ""
    return f"The {counted(len(fit), series.noun)} {verb} {scale.text(figure)}{within}."


def _adds_up(result: Result, column: Column | None) -> bool:
    if column is None or column.percent_sign:
        return False
    if steps := [stage.recipe for stage in stages_of(result.table) if isinstance(stage.recipe, RollUp)]:
        return column.name in (*steps[-1].totals, steps[-1].name)
    # Whole numbers of things, such as births or calls, as against whole degrees.
    is_count = column.is_whole and not column.unit and column.name.lower().endswith("s")
    return is_count or bool({*words(column)} & _SUMMED)


def assumptions(result: Result, series: Series, forecast: Forecast) -> str:
    sentences, noun, held = [], series.noun, forecast.rows.held
    if not series.one_a_period:
        sentences.append(
            f"A {noun} has several rows, so this is for one of them. Roll up to forecast totals."
        )
    if typed := forecast.rows.typed:
        sentences.append(f"Values were typed for {listed(typed, 3)}.")
    if held:
        stays = "latest" if series.one_a_period else "typical"
        otherwise = " otherwise" if set(held) & set(typed) else ""
        sentences.append(f"The {stays} value is assumed for {listed(held, 3)}{otherwise}.")
    if passing := forecast.rows.passing:
        sentences.append(f"Each {noun}'s usual value is assumed for {listed(passing, 3)}.")
    if in_step := forecast.rows.in_step:
        sentences.append(f"The calendar sets {listed(in_step, 3)}, as in the past.")
    if forecast.level:
        sentences.append(f"The changes are added up from the latest {forecast.predictor.label}.")
    if forecast.feeds_back:
        sentences.append("Each forecast feeds the lags of the next.")
    if math.isfinite(forecast.rho) and abs(forecast.rho) >= _NOTABLE_RHO:
        r = fixed(forecast.rho, 2)
        if forecast.carries_over:
            sentences.append(f"The series wanders (r\xa0=\xa0{r}), so this starts from its latest value.")
        else:
            sentences.append(f"Intervals allow for errors that carry into the next {noun} (r\xa0=\xa0{r}).")
    if result.spec.split:
        sentences.append("Held-out rows are not fitted, so put them back for the final forecast.")
    return " ".join(sentences)
