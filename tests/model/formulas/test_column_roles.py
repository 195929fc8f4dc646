import numpy as np
import pytest

from linreg_gui.model import Table, fit
from linreg_gui.model.formulas.column_roles import first_formula
from linreg_gui.model.formulas.forms import Form, form_of, with_form
from linreg_gui.model.formulas.formula import Formula

ROW = np.arange(90)


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"age": np.cos(ROW), "rating": np.sin(ROW), "teacher": ROW % 45 + 1}, "rating"),
        ({"age": np.cos(ROW), "rating": np.sin(ROW), "shop_id": ROW % 9 * 100}, "rating"),
        ({"age": np.cos(ROW), "stars": ROW % 5 + 1}, "stars"),
        ({"Price": np.cos(ROW), "Weight": np.sin(ROW)}, "Price"),
        ({"Weight": np.cos(ROW), "Height": np.sin(ROW)}, "Weight"),
    ],
)
def test_the_first_target_is_the_likeliest_outcome(columns, target):
    assert first_formula(Table.from_mapping(columns)).target.name == target


@pytest.mark.parametrize("hours", [2, 8, 100, 1_000])
def test_a_clicked_cube_of_a_date_is_fitted_over_any_span(hours):
    steps = np.arange(60)
    table = Table.from_mapping(
        {"at": np.datetime64("2024-03-01") + steps * np.timedelta64(hours, "h"), "y": (steps - 30) ** 3}
    )
    formula = with_form(Formula.of("y", ["at"]), table["at"], Form.CUBE)
    assert form_of(formula, table["at"]) is Form.CUBE
    assert fit(table, formula).summary.r2 == pytest.approx(1)
