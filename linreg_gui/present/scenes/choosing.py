"""Which picture answers the question, for the window and the report alike."""

from __future__ import annotations

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.series import forecast_recipes
from linreg_gui.model.table import Kind
from linreg_gui.view_settings import ViewSettings

FEW_LEVELS = 10


def asks_for_forecast(result: Result, view: ViewSettings) -> bool:
    """Whether the user has chosen the forecast, or a date is in focus or is all that the model goes by."""
    name = result.spec.formula.subject(view.focus)
    columns = [result.table[name]] if name else list(forecast_recipes(result).columns.values())
    is_dated = bool(columns) and all(column.kind is Kind.DATE for column in columns)
    # A month or a weekday alone asks how they compare.
    has_trend = any(result.table[each].kind is Kind.DATE for each in result.spec.formula.features)
    return view.picture == "forecast" or (is_dated and has_trend)
