import numpy as np
import pytest

from linreg_gui.model import Table
from linreg_gui.model.roles import first_formula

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
