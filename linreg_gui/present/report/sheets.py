"""What an exported workbook holds beside the rows."""

from linreg_gui.model.answers.features import features_of
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.predictor import Predictor, rows_without_target
from linreg_gui.model.table import Table
from linreg_gui.present.predicting.new_cases import predict_cases
from linreg_gui.present.results.all_tables import TABLES
from linreg_gui.present.results.answer_tables import differences_table, means_table
from linreg_gui.present.results.tables import TextTable

# The coefficients come last, as they can be thousands.
_TABLES = ("fit", "importance", "anova2", "descriptives", "coefficients")


def result_tables(result: Result, focus: str | None) -> list[TextTable]:
    feature, found = features_of(result).get(focus or ""), Diagnostics(result)
    answers = (
        [means_table(result, feature), differences_table(result, feature)]
        if feature and feature.levels
        else []
    )
    return [*answers, *(TABLES[key](found) for key in _TABLES if TABLES[key].applies(result))]


def prediction_sheets(result: Result) -> dict[str, Table]:
    """The rows that have no target, with their predictions."""
    rows = rows_without_target(result)
    return (
        {"Predictions": predict_cases(Predictor(result), result.table.take(rows)).table} if len(rows) else {}
    )
