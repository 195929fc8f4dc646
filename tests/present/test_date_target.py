"""What a model says of a date is a date, wherever it shows."""

import numpy as np
import pytest

from linreg_gui.files.export.rows import exported_rows
from linreg_gui.model import fit
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.progress import unwatched
from linreg_gui.present.checks.checks import run_checks
from linreg_gui.present.formatting.row_names import describe_row
from linreg_gui.present.results.equation import equation
from linreg_gui.present.scenes.data_table import model_columns
from linreg_gui.present.scenes.residuals import PLOTS
from linreg_gui.present.tables.answer_tables import means_table

# The line is 1 March plus 10 days for each x, and the last row has no date.
DUE = np.array(["2024-03-02", "2024-02-29", "2024-03-10", "2024-03-12", "NaT"], "M8[D]")
DATA = {"x": [0, 0, 1, 1, 2.075], "due": DUE}


def test_in_the_data_view_and_under_the_pointer():
    result = fit(DATA, "due ~ x")
    fitted, residual = model_columns(result, unwatched).shown
    assert [fitted.text(row) for row in (0, 2)] == ["2024-03-01", "2024-03-11"]
    assert (residual.kind_line, float(residual.text(0))) == ("days", 1)
    assert fitted.text(4) == "2024-03-22" and residual.text(4).count("2024-") == 2
    assert describe_row(result, 1)[-1].startswith("Fitted 2024-03-01, residual")


@pytest.mark.parametrize(("target", "name"), [("due", "Fitted due"), ("years(due)", "Predicted due")])
def test_in_exported_rows(target, name):
    rows = exported_rows(fit(DATA, f"{target} ~ x"))
    assert [rows[name].text(row) for row in (0, 4)] == ["2024-03-01", "2024-03-21 18:00:00"]


def test_in_the_checks():
    days = np.arange(40) + np.resize([1, -1, -1, 1], 40) + 300 * (np.arange(40) == 39)
    result = fit({"x": np.arange(40), "due": np.datetime64("2024-01-01") + days}, "due ~ x")
    details = " ".join(check.detail for check in run_checks(Diagnostics(result), unwatched))
    assert "due is 2024-12-06 where the model expects 2024-03-" in details
    assert PLOTS["residuals"].make(Diagnostics(result), None).x_axis.is_date


def test_an_equation_without_an_intercept_is_right_to_the_day():
    start = np.datetime64("2024-01-01") + np.arange(30)
    slope = equation(fit({"start": start, "due": start + 7}, "due ~ start - 1")).split()[3]
    assert float(slope) * 19_737 == pytest.approx(19_744, abs=0.1)


def test_the_mean_of_whole_days_is_a_day():
    days = np.datetime64("2024-01-01") + np.array([0, 1, 3, 10, 11, 13])
    result = fit({"due": days, "kind": list("aaabbb")}, "due ~ kind")
    rows = means_table(result, features_of(result)["kind"]).rows
    assert [row[2] for row in rows] == ["2024-01-12", "2024-01-02"]
