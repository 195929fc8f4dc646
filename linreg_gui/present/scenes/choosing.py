"""Which picture answers the question, for the window and the report alike."""

from __future__ import annotations

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.series import forecast_recipes
from linreg_gui.view_settings import ViewSettings

from .grouping import is_split

FEW_LEVELS = 10


def usual_picture(result: Result, focus: str | None, most_panels: int) -> str:
    """The overview, the means or the points, for a question that is about neither groups nor time."""
    features, name = result.feature_names, result.spec.formula.subject(focus)
    of_chances = result.link.curved
    if name is None:
        # Small panels of yes and no, from 0% to 100%, show next to nothing.
        return "overview" if len(features) > (2 if of_chances else most_panels) else "points"
    levels = level_count(result, focus)
    # Rows of yes and no show nothing that the shares do not.
    wanted = (focus == name or of_chances) and not is_split(result, name)
    return "means" if levels > FEW_LEVELS or (levels and wanted) else "points"


def level_count(result: Result, focus: str | None) -> int:
    """Of the feature in focus. This is asked on the GUI thread, so it makes no pass over the rows."""
    name = result.spec.formula.subject(focus)
    counts = [len(levels) for variable, levels in result.coding.levels.items() if name in variable.columns]
    return max(counts, default=2 if name and result.table[name].is_yes_no else 0)


def asks_for_forecast(result: Result, view: ViewSettings) -> bool:
    """Whether the user has chosen the forecast, or a date is in focus or is all that the model goes by."""
    name = result.spec.formula.subject(view.focus)
    columns = [result.table[name]] if name else list(forecast_recipes(result).columns.values())
    is_dated = bool(columns) and all(column.is_date for column in columns)
    # A month or a weekday alone asks how they compare.
    has_trend = any(result.table[each].is_date for each in result.feature_names)
    return view.picture == "forecast" or (is_dated and has_trend)
