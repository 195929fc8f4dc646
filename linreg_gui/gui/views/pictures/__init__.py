"""The Fit tab's pictures other than the points, in the order in which they are offered."""

from __future__ import annotations

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.series import forecast_recipes, time_column
from linreg_gui.present.scenes.choosing import FEW_LEVELS, asks_for_forecast, level_count, usual_picture
from linreg_gui.view_settings import ViewSettings

from .picture import Picture

# With more features than this, their panels would be too small to read.
_MOST_PANELS = 3
# Up to this many rows, looking for a table's time takes less than a frame.
_QUICK_ROWS = 20_000
# Up to this many it is worth a few frames, once for each table, if the model goes by years.
_SEARCHED_ROWS = 250_000


def _has_time(result: Result, view: ViewSettings) -> bool:
    recipes, table = forecast_recipes(result), result.table
    if recipes.looks_back or any(column.is_date for column in recipes.columns.values()):
        return time_column(result, view.focus, search=False) is not None
    if table.n_rows > _QUICK_ROWS:
        has_years = any(column.is_years for column in recipes.columns.values())
        return has_years and time_column(result, search=table.n_rows <= _SEARCHED_ROWS) is not None
    return time_column(result) is not None


PICTURES = (
    Picture(
        "groups", "Groups", "estimates", lambda result, view: view.by is not None and view.by in result.table
    ),
    Picture(
        "overview",
        "Overview",
        "overview",
        lambda result, view: (
            result.spec.formula.subject(view.focus) is None and len(result.feature_names) > 2
        ),
    ),
    Picture("means", "Means", "estimates", lambda result, view: level_count(result, view.focus) > 0),
    Picture(
        "differences",
        "Differences",
        "estimates",
        lambda result, view: level_count(result, view.focus) > FEW_LEVELS,
    ),
    Picture("forecast", "Forecast", "forecast", _has_time),
    Picture(
        "threshold",
        "Right or wrong",
        "threshold",
        lambda result, view: result.link.curved and view.focus not in result.feature_names,
    ),
    Picture("tables", "All tables", "tables", lambda _, view: view.picture == "tables"),
)
# The view settings that the pictures read.
PICTURE_KEYS = ("focus", "picture", "by", "ahead", "forecast_group", "plans", "threshold", "table")


def chosen_picture(result: Result, view: ViewSettings) -> Picture | None:
    """The one that the user asked for, or else the one that suits the question. None is the points."""
    if view.picture == "points":
        return None
    offered = {picture.key: picture for picture in PICTURES if picture.applies(result, view)}
    for key in (view.picture, "groups", usual_picture(result, view.focus, _MOST_PANELS)):
        if key in offered:
            return offered[key]
    return offered["forecast"] if "forecast" in offered and asks_for_forecast(result, view) else None
