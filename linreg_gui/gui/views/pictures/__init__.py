"""The Fit tab's pictures other than the points, in the order in which they are offered."""

from __future__ import annotations

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.series import forecast_recipes, time_column
from linreg_gui.model.table import Kind
from linreg_gui.model.time.order import in_years
from linreg_gui.present.scenes.choosing import FEW_LEVELS, asks_for_forecast
from linreg_gui.present.scenes.grouping import is_split
from linreg_gui.view_settings import ViewSettings

from .picture import Picture

# With more features than this, their panels would be too small to read.
_MOST_PANELS = 3
# Up to this many rows, looking for a table's time takes less than a frame.
_QUICK_ROWS = 20_000


def _level_count(result: Result, view: ViewSettings) -> int:
    """Of the feature in focus. This is asked on the GUI thread, so it makes no pass over the rows."""
    name = result.spec.formula.subject(view.focus)
    reading = [variable for variable in result.spec.formula.variables if name in variable.columns]
    counts = [len(result.coding.levels[variable]) for variable in reading if variable in result.coding.levels]
    return max(counts, default=2 if name and result.table[name].is_yes_no else 0)


def _has_time(result: Result, view: ViewSettings) -> bool:
    recipes, table = forecast_recipes(result), result.table
    if recipes.looks_back or any(column.kind is Kind.DATE for column in recipes.columns.values()):
        return time_column(result, view.focus, search=False) is not None
    likely = view.focus or any(column.kind is Kind.DATE or in_years(column) for column in table.columns)
    return bool(likely) and table.n_rows <= _QUICK_ROWS and time_column(result) is not None


PICTURES = (
    Picture(
        "groups", "Groups", "estimates", lambda result, view: view.by is not None and view.by in result.table
    ),
    Picture(
        "overview",
        "Overview",
        "overview",
        lambda result, view: (
            result.spec.formula.subject(view.focus) is None and len(result.spec.formula.features) > 2
        ),
        leads=lambda result, _: len(result.spec.formula.features) > _MOST_PANELS,
    ),
    Picture(
        "means",
        "Means",
        "estimates",
        lambda result, view: _level_count(result, view) > 0,
        leads=lambda result, view: (
            _level_count(result, view) > FEW_LEVELS
            # Rows of yes and no show nothing that the shares do not.
            or (result.link.curved and len(result.spec.formula.features) == 1)
            or (view.focus in result.spec.formula.features and not is_split(result, str(view.focus)))
        ),
    ),
    Picture(
        "differences",
        "Differences",
        "estimates",
        lambda result, view: _level_count(result, view) > FEW_LEVELS,
        leads=lambda *_: False,
    ),
    Picture(
        "forecast",
        "Forecast",
        "forecast",
        _has_time,
        leads=asks_for_forecast,
        view_keys=("ahead", "forecast_group", "plans"),
    ),
    Picture(
        "threshold",
        "Right or wrong",
        "threshold",
        lambda result, view: result.link.curved and view.focus not in result.spec.formula.features,
        leads=lambda *_: False,
        view_keys=("threshold",),
    ),
    Picture("tables", "All tables", "tables", lambda _, view: view.picture == "tables", view_keys=("table",)),
)
