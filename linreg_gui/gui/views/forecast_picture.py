"""The Fit tab's picture for a date: actual and fitted over time, and what comes next."""

from __future__ import annotations

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.series import forecast_recipes, time_column
from linreg_gui.model.table import Kind
from linreg_gui.present.scenes.forecast import asks_for_forecast, forecast_scene
from linreg_gui.view_settings import ViewSettings

from .forecast_drawing import ForecastControls, draw_forecast
from .picture import Picture

# Up to this many rows, looking for a table's time takes less than a frame.
_QUICK_ROWS = 20_000


def _applies(result: Result, view: ViewSettings) -> bool:
    recipes, table = forecast_recipes(result), result.table
    if recipes.looks_back or any(column.kind is Kind.DATE for column in recipes.columns.values()):
        return time_column(result, view.focus, search=False) is not None
    likely = view.focus or any(column.kind is Kind.DATE or column.is_years for column in table.columns)
    return bool(likely) and table.n_rows <= _QUICK_ROWS and time_column(result) is not None


FORECAST_PICTURE = Picture(
    "forecast",
    "Forecast",
    _applies,
    lambda seen, progress: forecast_scene(seen.result, seen.view, progress),
    draw_forecast,
    asks_for_forecast,
    ForecastControls,
    ("ahead", "forecast_group", "plans"),
)
