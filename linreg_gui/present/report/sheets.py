"""What an exported workbook holds beside the rows."""

from linreg_gui.model.answers.features import features_of
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.forecast import forecast
from linreg_gui.model.predicting.future_rows import dated_plans
from linreg_gui.model.predicting.predictor import rows_without_target
from linreg_gui.model.predicting.series import Series, time_column
from linreg_gui.model.table import Table
from linreg_gui.present.predicting.forecast import forecast_cases
from linreg_gui.present.predicting.new_cases import predict_missing_targets
from linreg_gui.present.scenes.choosing import asks_for_forecast
from linreg_gui.present.tables.all_tables import TABLES
from linreg_gui.present.tables.answer_tables import level_tables
from linreg_gui.present.tables.text_table import TextTable
from linreg_gui.view_settings import ViewSettings

# The coefficients come last, as they can be thousands.
_TABLES = ("fit", "importance", "anova2", "descriptives", "coefficients")


def beside_rows(result: Result, view: ViewSettings) -> tuple[dict[str, Table], list[TextTable]]:
    return _prediction_sheets(result, view), _result_tables(result, view.focus)


def _result_tables(result: Result, focus: str | None) -> list[TextTable]:
    answers = level_tables(result, features_of(result).get(focus or ""))
    return [*answers, *(TABLES[key](result) for key in _TABLES if TABLES[key].applies(result))]


def _prediction_sheets(result: Result, view: ViewSettings) -> dict[str, Table]:
    """The rows that have no target with their predictions, and any forecast on show, for every group."""
    sheets = {}
    if len(rows_without_target(result)):
        sheets["Predictions"] = predict_missing_targets(result).table
    if asks_for_forecast(result, view) and (time := time_column(result, view.focus)):
        series = Series.of(result, time)
        found = forecast(result, series, view.ahead or series.usual_horizon, dated_plans(series, view.plans))
        sheets["Forecast"] = forecast_cases(found).table
    return sheets
